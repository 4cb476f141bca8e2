#include "formats/withheld.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/writer.hpp"

namespace cloudsieve {

std::uint64_t count_withheld(const Table& table) {
  const auto index = find_field(table.fields(), withheld_field);
  if (!index) return 0;
  const Column& flags = table.columns[*index];
  // The window waits for this, so it takes all cores.
  constexpr std::size_t run = std::size_t{1} << 22;
  std::atomic<std::uint64_t> count = 0;
  parallel_for((flags.size() + run - 1) / run, [&](std::size_t i) {
    visit_type(flags.field.encoding.type, [&]<class T>(T) {
      const auto some = flags.stored<T>().subspan(i * run, std::min(run, flags.size() - i * run));
      count += std::ranges::count_if(some, [](T flag) { return flag > 0; });
    });
  });
  return count;
}

std::uint64_t count_withheld(const Column& flags, const Selection& kept) {
  return visit_type(flags.field.encoding.type, [&]<class T>(T) {
    const auto stored = flags.stored<T>();
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < stored.size(); ++i) count += stored[i] > 0 && formats::is_kept(kept, i) ? 1 : 0;
    return count;
  });
}

std::string withheld_warning(const std::string& name, std::uint64_t count) {
  return fmt::format("{}: {} {} flagged as withheld, and kept like any other; --range {}:0:0 leaves {} out", name,
                     with_commas(count), count == 1 ? "point is" : "points are", withheld_field,
                     count == 1 ? "it" : "them");
}

}  // namespace cloudsieve
