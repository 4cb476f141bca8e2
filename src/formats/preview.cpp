#include "formats/preview.hpp"

#include <algorithm>
#include <iterator>

#include "core/error.hpp"
#include "formats/cloud_file.hpp"
#include "formats/join.hpp"

namespace cloudsieve {
namespace {

using namespace formats;
using Clock = std::chrono::steady_clock;

/// Each stays open until all are read.
constexpr std::size_t most_files = 256;

struct Candidate {
  CloudFile file;
  std::uint64_t points;  ///< A guess, for text.
};

}  // namespace

std::optional<Table> preview_cloud(std::span<const std::filesystem::path> files,
                                   const std::vector<std::string>& columns, const PreviewOptions& options) try {
  const Clock::time_point start = Clock::now();
  std::vector<Candidate> candidates;
  std::uint64_t total = 0;
  for (const std::size_t index : spread_order(files.size())) {
    if (candidates.size() == most_files || (!candidates.empty() && Clock::now() > start + options.time / 3)) break;
    CloudFile file(files[index], {columns}, Purpose::preview);
    const std::uint64_t size = file.reader().size;
    const std::uint64_t points = size != 0 ? size : InputFile(files[index]).size() / typical_line_bytes;
    candidates.push_back({std::move(file), points});
    total += points;
  }
  if (total == 0 || total * files.size() / candidates.size() < 2 * options.points) return std::nullopt;

  const Clock::time_point deadline = start + options.time;
  std::vector<Table> parts;
  std::ptrdiff_t left = std::ssize(candidates);
  for (const auto& [file, points] : candidates) {
    const Clock::time_point now = Clock::now();
    if (now > deadline && !parts.empty()) break;
    const std::uint64_t share = std::min(points / 2, points * options.points / total);
    const PreviewBudget budget{share, now + (deadline - now) / left--};
    if (share != 0 && file.can_preview()) parts.push_back(file.preview(budget));
  }
  if (parts.empty()) return std::nullopt;
  Table table = join_files(parts);
  table.name = name_of_files(files[0].filename(), files.size());
  table.warnings.clear();
  return table;
} catch (const Error&) {
  return std::nullopt;
}

}  // namespace cloudsieve
