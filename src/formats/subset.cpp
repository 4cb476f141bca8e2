#include "formats/subset.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "core/address.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/cloud_file.hpp"
#include "formats/join.hpp"
#include "formats/recording.hpp"
#include "formats/records.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

/// a * b / c, rounded down, where the product may pass 64 bits.
std::uint64_t scaled(std::uint64_t a, std::uint64_t b, std::uint64_t c) { return __uint128_t{a} * b / c; }

/// Gathers a file's share from its slices, which come in order.
class Thinner {
 public:
  explicit Thinner(const Subset::File& file) : file_(file) {}

  void add(const Table& slice) {
    if (table_.columns.empty()) {
      table_ = slice;
      table_.size = file_.taken;
      table_.columns = make_table(slice.fields(), file_.taken).columns;
    }
    // A dark slice understates the colours' depth.
    if (slice.colour && (!table_.colour || slice.colour->gain < table_.colour->gain)) table_.colour = slice.colour;
    for (const std::string& warning : slice.warnings) {
      if (std::ranges::count(table_.warnings, warning) == 0) table_.warnings.push_back(warning);
    }
    std::vector<std::uint32_t> rows;
    while (taken_ + rows.size() < file_.taken) {
      const std::uint64_t row = file_.place_of(taken_ + rows.size()) - seen_;
      if (row >= slice.size) break;
      rows.push_back(row);
    }
    copy_rows(slice, rows, table_, taken_);
    taken_ += rows.size();
    seen_ += slice.size;
  }
  Table finish() { return std::move(table_); }

 private:
  const Subset::File& file_;
  Table table_;
  std::uint64_t seen_ = 0;
  std::uint64_t taken_ = 0;
};

}  // namespace

std::uint64_t Subset::Run::place_of(std::uint64_t point) const {
  if (taken == points) return first + point;
  const std::uint64_t start = scaled(point, points, taken);
  const std::uint64_t length = scaled(point + 1, points, taken) - start;
  // Multiples of the golden ratio, squared to break their own rhythm.
  const std::uint64_t turn = (point + 1) * 0x9E37'79B9'7F4A'7C15;
  return first + start + static_cast<std::uint64_t>(__uint128_t{turn * (turn >> 32 | 1)} * length >> 64);
}

void Subset::File::add_run(std::uint64_t first, std::uint64_t count, std::uint64_t given) {
  runs.push_back({first, count, given, std::exchange(taken, taken + given)});
}

std::uint64_t Subset::File::place_of(std::uint64_t point) const {
  const Run run =
      runs.empty() ? Run{0, points, taken} : *(std::ranges::upper_bound(runs, point, {}, &Run::taken_before) - 1);
  return run.place_of(point - run.taken_before);
}

std::uint64_t Subset::source_points() const {
  std::uint64_t points = 0;
  for (const File& file : files) points += file.points;
  return points;
}

std::uint64_t Subset::source_index(std::uint64_t point) const {
  std::uint64_t before = 0;
  for (const File& file : files) {
    if (point < file.taken) return before + file.place_of(point);
    point -= file.taken;
    before += file.points;
  }
  throw std::out_of_range("the subset has no such point");
}

std::filesystem::file_time_type time_written(const std::filesystem::path& file) {
  std::error_code gone;
  return last_write_time(file, gone);
}

void require_unchanged(const std::filesystem::path& file, std::filesystem::file_time_type written) {
  if (time_written(file) != written)
    throw Error("{}: it has changed or gone since it was opened; open it again", file.native());
}

const Subset* subset_of(const Table& table) { return origin_of(table).subset.get(); }

Table read_within(std::span<const std::filesystem::path> files, const ReadOptions& options, const Capacity& capacity) {
  if (files.empty()) throw UsageError("no file to read");
  if (are_recordings(files)) return read_cloud(files, options);
  const auto subset = std::make_shared<Subset>(Subset{.columns = options.columns});
  const ReadOptions opening{.columns = options.columns, .coprocessor = options.coprocessor, .choice = options.choice};
  std::vector<bool> sliced;
  // One point of zeros for each file. Joined, they have the fields and about the types that the whole will have.
  std::vector<Table> tokens;
  for (const auto& path : files) {
    const CloudFile file(path, opening);
    subset->files.push_back({absolute_name(path), time_written(path), file.reader().size});
    sliced.push_back(file.reader().sliced);
    if (sliced.back()) tokens.push_back(make_table(file.read(0, 0, {}).fields(), 1));
  }
  double done = 0;
  const auto next_progress = [&] {
    ++done;
    return part_of(options.progress, (done - 1) / files.size(), done / files.size());
  };
  // Only reading these tells their fields, and perhaps their size.
  std::vector<Table> parts(files.size());
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (sliced[i]) continue;
    parts[i] = CloudFile(files[i], opening).read_all(next_progress());
    subset->files[i].points = parts[i].size;
    tokens.push_back(make_table(parts[i].fields(), 1));
  }

  const std::uint64_t room = std::min(capacity(join_files(tokens).fields()), max_points);
  const std::uint64_t total = subset->source_points();
  std::uint64_t before = 0;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Subset::File& share = subset->files[i];
    if (total <= room) {
      if (sliced[i]) parts[i] = CloudFile(files[i], opening).read_all(next_progress());
      continue;
    }
    share.taken = scaled(before + share.points, room, total) - scaled(before, room, total);
    // A file's fields take part in the joint table's only if it has points there.
    if (share.points != 0) share.taken = std::max<std::uint64_t>(share.taken, 1);
    before += share.points;
    Thinner thinner(share);
    if (sliced[i]) {
      CloudFile(files[i], opening).each_slice(0, next_progress(), [&](Table& slice, bool, const Progress&) {
        thinner.add(slice);
      });
    } else {
      thinner.add(parts[i]);
    }
    parts[i] = thinner.finish();
  }
  Table table = join_files(parts);
  if (total <= room) return table;

  Origin origin = origin_of(table);
  origin.subset = subset;
  table.origin = std::move(origin);
  table.warnings.push_back(fmt::format("{}: its {} points do not fit in memory, so it is open as an even subset of {}",
                                       table.name, with_commas(total), with_commas(table.size)));
  return table;
}

}  // namespace cloudsieve
