#include "formats/file_set.hpp"

#include <algorithm>
#include <limits>

#include "core/address.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/conventions.hpp"
#include "formats/join.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

/// Two points that have each field's least and greatest value so far. Joining files asks no more of their points.
class Extremes {
 public:
  void add(const Table& slice) {
    if (table_.size == 0) {
      table_ = slice;
      table_.size = slice.size == 0 ? 0 : 2;
      table_.columns = make_table(slice.fields(), table_.size).columns;
    }
    // A dark slice understates the colours' depth.
    if (slice.colour && (!table_.colour || slice.colour->gain < table_.colour->gain)) table_.colour = slice.colour;
    for (std::size_t i = 0; i < slice.columns.size() && slice.size != 0; ++i) {
      visit_type(slice.columns[i].field.encoding.type, [&]<class T>(T) {
        const std::span<T> ends = table_.columns[i].stored<T>();
        T least = is_new_ ? std::numeric_limits<T>::max() : ends[0];
        T greatest = is_new_ ? std::numeric_limits<T>::lowest() : ends[1];
        for (const T value : slice.columns[i].stored<T>()) {
          least = std::min(least, value);
          greatest = std::max(greatest, value);
        }
        ends[0] = least <= greatest ? least : T{};
        ends[1] = least <= greatest ? greatest : T{};
      });
    }
    is_new_ = table_.size == 0;
  }
  [[nodiscard]] const Table& table() const { return table_; }

 private:
  Table table_;
  bool is_new_ = true;
};

bool are_alike(const Table& a, const Table& b) {
  const auto same_kind = [](const Column& one, const Column& other) {
    return one.field.name == other.field.name && one.field.encoding.type == other.field.encoding.type;
  };
  return origin_of(a).format == origin_of(b).format && std::ranges::equal(a.columns, b.columns, same_kind) &&
         origin_of(a).clock == origin_of(b).clock;
}

/// Whether more of its points could change how it is written.
bool is_open_to_doubt(const Table& table) {
  const auto red = column_named(table, colour_names[0]);
  const bool may_be_deeper = red && table.columns[*red].field.encoding.type != ScalarType::uint8 &&
                             !(table.colour && table.colour->gain == 1.0F / 65535);
  return may_be_deeper || table.columns[0].field.encoding.type == ScalarType::float32;
}

}  // namespace

FileSet::FileSet(std::span<const std::filesystem::path> paths, ReadOptions options, std::vector<std::size_t> left_out,
                 Use use)
    : left_out_(std::move(left_out)), options_(std::move(options)), files_(paths.size()) {
  const Progress progress = std::exchange(options_.progress, {});
  options_.needed_fields = nullptr;
  ReadOptions on_cores = options_;
  on_cores.coprocessor = nullptr;
  std::vector<Extremes> extremes(paths.size());
  std::vector<std::uint8_t> is_sliced(paths.size());
  parallel_jobs(paths.size(), part_of(progress, 0, 0), [&](std::size_t i) {
    const CloudFile file(paths[i], on_cores);
    files_[i] = {paths[i], time_written(paths[i]), file.reader().size};
    if (is_address(paths[i].native())) files_[i].remote.emplace(paths[i]);
    is_sliced[i] = file.reader().sliced ? 1 : 0;
    if (file.reader().sliced) extremes[i].add(file.read(0, std::min<std::uint64_t>(file.reader().size, 1), {}));
  });
  for (std::size_t i = 0; i < paths.size(); ++i)
    are_alike_ = are_alike_ && is_sliced[i] != 0 && are_alike(extremes[i].table(), extremes[0].table());

  std::vector<Table> tokens;
  const auto count = static_cast<double>(paths.size());
  for (std::size_t i = 0; i < paths.size(); ++i) {
    const auto wants_more = [&] {
      return !are_alike_ || (use == Use::output && is_open_to_doubt(extremes[i].table()));
    };
    const Progress part = part_of(progress, i / count, (i + 1) / count);
    if (is_sliced[i] == 0) {
      const Table whole = CloudFile(paths[i], options_).read_all(part);
      files_[i].points = whole.size;
      extremes[i].add(whole);
    } else if (wants_more()) {
      const CloudFile file(paths[i], options_);
      const std::uint64_t size = files_[i].points;
      for (std::uint64_t first = 0, run = 50'000; first < size && wants_more();
           first += std::exchange(run, file.usual_slice()))
        extremes[i].add(
            file.read(first, std::min(run, size - first), part_of(part, 1.0 * first / size, 1.0 * first / size)));
    }
    Table& token = tokens.emplace_back(extremes[i].table());
    if (use == Use::steps) token.colour.reset();
    files_[i].colour = token.colour;
  }
  for (const std::size_t file : left_out_) files_.at(file).points = 0;
  model_ = join_files(tokens);
  model_.size = 0;
  model_.columns = make_table(model_.fields(), 0).columns;
  model_.parts.clear();
}

std::uint64_t FileSet::points() const {
  std::uint64_t points = 0;
  for (const File& file : files_) points += file.points;
  return points;
}

FileSet FileSet::for_output(const Progress& progress) const {
  std::vector<std::filesystem::path> paths;
  for (const File& file : files_) require_unchanged(paths.emplace_back(file.path), file.written);
  ReadOptions options = options_;
  options.progress = progress;
  return {paths, options, left_out_, Use::output};
}

void FileSet::each_slice(std::size_t file, std::size_t points, const NeededFields& needed, const Progress& progress,
                         const Visitor& visit) const {
  if (files_[file].points == 0) return;
  // Where files differ, joining makes some fields of others.
  auto names = needed && are_alike_ ? needed(model_) : std::nullopt;
  Table model = model_;
  std::uint64_t first = 0;
  const auto conform = [&](Table& read, bool /*is_last*/, const Progress& rest) {
    std::erase_if(model.columns, [&](const Column& column) {
      return names && !column_named(read, column.field.name) && std::ranges::count(*names, column.field.name) == 0;
    });
    if (names && model.colour && !column_named(model, model.colour->names[0])) model.colour.reset();
    read.colour = model.colour ? files_[file].colour : std::nullopt;
    const std::vector<std::string> warnings = std::move(read.warnings);
    Table slice = joined_like(std::move(read), file, model);
    slice.warnings.insert(slice.warnings.end(), warnings.begin(), warnings.end());
    const std::uint64_t place = std::exchange(first, first + slice.size);
    visit(slice, place, rest);
  };
  require_unchanged(files_[file].path, files_[file].written);
  ReadOptions options = options_;
  options.needed_fields = [&](const Table& /*own*/) { return names; };
  CloudFile(files_[file].path, options).each_slice(points, progress, conform);
}

}  // namespace cloudsieve
