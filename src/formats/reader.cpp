#include "formats/reader.hpp"

#include <sys/sysinfo.h>

#include <atomic>

#include "core/container.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {

void check_limits(std::uint64_t points, std::size_t fields) {
  if (points > max_points) {
    throw Error("{} points are more than the limit of {}", with_commas(points), with_commas(max_points));
  }
  if (fields > max_fields) {
    throw Error("{} fields are more than the limit of {}", with_commas(fields), with_commas(max_fields));
  }
}

std::size_t bytes_per_point(std::span<const Field> fields) {
  std::size_t bytes = 0;
  for (const Field& field : fields) bytes += size_of(field.encoding.type);
  return bytes;
}

void require_memory(std::uint64_t points, std::uint64_t bytes) {
  // Linux would grant each column, and kill the program as they fill.
  static const std::optional<std::uint64_t> allowed = container_limits().memory;
  if (allowed && bytes > *allowed) {
    throw Error("{} points need {:.1f} GB of memory, and this container allows {:.1f} GB", with_commas(points),
                bytes / 1e9, *allowed / 1e9);
  }
  struct sysinfo machine{};
  const std::uint64_t memory = sysinfo(&machine) == 0 ? (machine.totalram + machine.totalswap) * machine.mem_unit : 0;
  if (memory != 0 && bytes > memory) {
    throw Error("{} points need {:.1f} GB of memory, and this machine has {:.1f} GB", with_commas(points), bytes / 1e9,
                memory / 1e9);
  }
}

Table make_table(std::span<const Field> fields, std::uint64_t size) {
  check_limits(size, fields.size());
  require_memory(size, size * bytes_per_point(fields));
  Table table{.size = size};
  for (const Field& field : fields) table.add(field);
  return table;
}

void parallel_jobs(std::size_t count, const Progress& progress, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> done = 0;
  parallel_for(count, [&](std::size_t index) {
    job(index);
    if (progress) progress(static_cast<double>(++done) / count);
  });
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 60;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

}  // namespace cloudsieve::formats
