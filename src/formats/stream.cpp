#include "formats/stream.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "formats/cloud_file.hpp"
#include "formats/cloud_output.hpp"
#include "formats/conventions.hpp"
#include "formats/float_position.hpp"
#include "formats/join.hpp"
#include "formats/merge.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

class FileSlices final : public SliceReader {
 public:
  explicit FileSlices(CloudFile file) : file_(std::move(file)) {}

  bool prepare_for(const std::filesystem::path& output, const WriteOptions& options) override {
    const Format& format = output_format(output);
    const bool is_rewrite = &format == file_.reader().origin.format;
    // A new grid needs the bounds and ranges of all the points before the first can be written.
    if (options.keep_organized || (format.quantised && !is_rewrite)) return false;
    if (!options.indices.empty()) check_limits(file_.reader().size, 0);
    narrows_colour_ = narrows_colour_ || (format.byte_colour && !is_rewrite && has_deep_colour());
    return true;
  }

  void each(std::size_t points, const Progress& progress, const Visitor& visit) override {
    if (points == 0) points = file_.usual_slice();
    const bool sets_colour = narrows_colour_ && file_.reader().size > points;
    const auto colour = sets_colour ? whole_colour(points, part_of(progress, 0, 0)) : std::nullopt;
    file_.each_slice(points, progress, [&](Table& slice, bool is_last, const Progress& rest) {
      if (sets_colour) slice.colour = colour;
      note_float32_position(slice, [&] { return whole_reach(points, part_of(progress, 0, 0)); });
      const std::uint64_t size = slice.size;
      visit(slice, is_last, rest);
      first_index_ += size;
    });
  }

 private:
  [[nodiscard]] bool has_deep_colour() const {
    const Table fields = file_.read(0, 0, {});
    const auto red = column_named(fields, colour_names[0]);
    return red && fields.columns[*red].field.encoding.type != ScalarType::uint8;
  }

  /// The whole file's colour depth, which one dark slice would understate.
  [[nodiscard]] std::optional<ColourFields> whole_colour(std::size_t slice, const Progress& progress) const {
    const std::uint64_t size = file_.reader().size;
    std::optional<ColourFields> deepest;
    for (std::uint64_t first = 0; first < size && (!deepest || deepest->gain != 1.0F / 65535); first += slice) {
      const auto colour = file_.read(first, std::min(slice, size - first), progress).colour;
      if (colour && (!deepest || colour->gain < deepest->gain)) deepest = colour;
    }
    return deepest;
  }

  [[nodiscard]] double whole_reach(std::size_t slice, const Progress& progress) const {
    double reach = 0;
    file_.each_slice(slice, progress,
                     [&](Table& table, bool, const Progress&) { reach = std::max(reach, reach_of(table)); });
    return reach;
  }

  CloudFile file_;
  bool narrows_colour_ = false;
};

class SourceSlices final : public SliceReader {
 public:
  SourceSlices(Table model, const std::vector<std::size_t>& left_out) : model_(std::move(model)) {
    for (std::size_t i = 0; i < subset().files.size(); ++i) {
      const Subset::File& file = subset().files[i];
      if (std::ranges::count(left_out, i) != 0) continue;
      if (std::error_code gone; last_write_time(file.path, gone) != file.written) {
        throw Error("{}: it has changed or gone since it was opened; open it again", file.path.native());
      }
      numbers_.push_back(i);
      points_ += file.points;
    }
  }

  bool prepare_for(const std::filesystem::path& /*output*/, const WriteOptions& options) override {
    return !options.keep_organized && options.indices.empty();
  }

  void each(std::size_t points, const Progress& progress, const Visitor& visit) override {
    // The rest is for a writer that has held the kept points back.
    constexpr double reading = 0.9;
    double done = 0;
    for (const std::size_t number : numbers_) {
      const Subset::File& file = subset().files[number];
      const double from = std::exchange(done, done + reading * file.points / std::max<double>(points_, 1));
      const auto conform = [&](Table& read, bool, const Progress& rest) {
        read.colour = file.colour;
        Table slice = joined_like(std::move(read), number, model_);
        const std::uint64_t size = slice.size;
        visit(slice, /*is_last=*/false, rest);
        first_index_ += size;
      };
      first_index_ = 0;
      CloudFile(file.path, {subset().columns}).each_slice(points, part_of(progress, from, done), conform);
    }
    Table last = model_;
    visit(last, /*is_last=*/true, part_of(progress, reading, 1));
  }

 private:
  [[nodiscard]] const Subset& subset() const { return *subset_of(model_); }

  Table model_;
  std::vector<std::size_t> numbers_;  ///< Of the files to read.
  std::uint64_t points_ = 0;
};

/// Whether the output can be planned from a first slice. The grid of LAS must otherwise be fitted to all the points.
bool plans_ahead(const Table& slice, const Format& output) {
  const Origin& origin = origin_of(slice);
  const auto is_on_grid = [](const Column& axis) { return axis.field.encoding.type == ScalarType::int32; };
  return !output.quantised ||
         (origin.format == &output &&
          (header_foretells_position(slice) || std::ranges::all_of(std::span(slice.columns).first(3), is_on_grid)));
}

Table kept_rows(const Table& table, const Selection& kept) {
  std::vector<std::uint32_t> rows;
  for (std::size_t row = 0; row < table.size; ++row) {
    if (is_kept(kept, row)) rows.push_back(row);
  }
  Table result = make_table(table.fields(), rows.size());
  copy_rows(table, rows, result, 0);
  return result;
}

}  // namespace

std::unique_ptr<SliceReader> slices_of(const std::filesystem::path& file, const ReadOptions& options) {
  CloudFile opened(file, options);
  return opened.reader().sliced ? std::make_unique<FileSlices>(std::move(opened)) : nullptr;
}

std::unique_ptr<SliceReader> slices_of_source(Table model, const std::vector<std::size_t>& left_out) {
  return std::make_unique<SourceSlices>(std::move(model), left_out);
}

SliceWriter::SliceWriter(const std::filesystem::path& path, const WriteOptions& options)
    : format_(output_format(path)), output_(std::make_unique<CloudOutput>(path, options)) {}

SliceWriter::~SliceWriter() = default;

void SliceWriter::append(const Table& slice, const Selection& kept, bool is_last, const Progress& progress) {
  if (held_.empty() && (is_last || plans_ahead(slice, format_))) {
    output_->append(slice, kept, is_last, progress);
    return;
  }
  held_points_ += held_.emplace_back(kept_rows(slice, kept)).size;
  require_memory(held_points_, 2 * held_points_ * bytes_per_point(slice.fields()));
  if (!is_last) return;
  Table whole = slice;
  whole.size = held_points_;
  whole.columns = merge(held_).columns;
  output_->append(whole, Selection((whole.size + 7) / 8, 0xFF), is_last, progress);
}

std::uint64_t SliceWriter::kept() const { return output_->kept(); }

std::vector<std::string> SliceWriter::commit() { return output_->commit(); }

}  // namespace cloudsieve
