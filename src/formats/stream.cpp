#include "formats/stream.hpp"

#include <algorithm>
#include <utility>

#include "formats/cloud_file.hpp"
#include "formats/cloud_output.hpp"
#include "formats/conventions.hpp"
#include "formats/float_position.hpp"
#include "formats/held_slices.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

class FileSlices final : public SliceReader {
 public:
  explicit FileSlices(CloudFile file) : source_(std::move(file)) {}

  bool prepare_for(const std::filesystem::path& output, const WriteOptions& options) override {
    const Format& format = output_format(output);
    const bool is_rewrite = &format == source_.reader().origin.format;
    // A new grid needs the bounds and ranges of all the points before the first can be written.
    if (options.keep_organized || (format.quantised && !is_rewrite)) return false;
    if (!options.indices.empty()) check_limits(source_.reader().size, 0);
    narrows_colour_ = narrows_colour_ || (format.byte_colour && !is_rewrite && has_deep_colour());
    return true;
  }

  void each(std::size_t points, const Progress& progress, const Visitor& visit) override {
    if (points == 0) points = source_.usual_slice();
    first_index_ = 0;
    const bool sets_colour = narrows_colour_ && source_.reader().size > points;
    const auto colour = sets_colour ? whole_colour(points, part_of(progress, 0, 0)) : std::nullopt;
    source_.each_slice(points, progress, [&](Table& slice, bool is_last, const Progress& rest) {
      if (sets_colour) slice.colour = colour;
      note_float32_position(slice, [&] { return whole_reach(points, part_of(progress, 0, 0)); });
      const std::uint64_t size = slice.size;
      visit(slice, is_last, rest);
      first_index_ += size;
    });
  }

 private:
  [[nodiscard]] bool has_deep_colour() const {
    const Table fields = source_.read(0, 0, {});
    const auto red = column_named(fields, colour_names[0]);
    return red && fields.columns[*red].field.encoding.type != ScalarType::uint8;
  }

  /// The whole file's colour depth, which one dark slice would understate.
  [[nodiscard]] std::optional<ColourFields> whole_colour(std::size_t slice, const Progress& progress) const {
    const std::uint64_t size = source_.reader().size;
    std::optional<ColourFields> deepest;
    for (std::uint64_t first = 0; first < size && (!deepest || deepest->gain != 1.0F / 65535); first += slice) {
      const auto colour = source_.read(first, std::min(slice, size - first), progress).colour;
      if (colour && (!deepest || colour->gain < deepest->gain)) deepest = colour;
    }
    return deepest;
  }

  [[nodiscard]] double whole_reach(std::size_t slice, const Progress& progress) const {
    double reach = 0;
    source_.each_slice(slice, progress,
                       [&](Table& table, bool, const Progress&) { reach = std::max(reach, reach_of(table)); });
    return reach;
  }

  CloudFile source_;
  bool narrows_colour_ = false;
};

/// Whether the output can be planned from a first slice. The grid of LAS must otherwise be fitted to all the points.
bool plans_ahead(const Table& slice, const Format& output) {
  const Origin& origin = origin_of(slice);
  const auto is_on_grid = [](const Column& axis) { return axis.field.encoding.type == ScalarType::int32; };
  return !output.quantised ||
         (origin.format == &output &&
          (header_foretells_position(slice) || std::ranges::all_of(std::span(slice.columns).first(3), is_on_grid)));
}

}  // namespace

std::unique_ptr<SliceReader> slices_of(const std::filesystem::path& file, const ReadOptions& options) {
  CloudFile opened(file, options);
  return opened.reader().sliced ? std::make_unique<FileSlices>(std::move(opened)) : nullptr;
}

SliceWriter::SliceWriter(const std::filesystem::path& path, const WriteOptions& options, Planning planning)
    : format_(output_format(path)),
      planning_(planning),
      has_indices_(!options.indices.empty()),
      output_(std::make_unique<CloudOutput>(path, options)) {}

SliceWriter::~SliceWriter() = default;

void SliceWriter::append(const Table& slice, const Selection& kept, bool is_last, const Progress& progress) {
  if (!held_ && (is_last || (planning_ == Planning::early && plans_ahead(slice, format_)))) {
    output_->append(slice, kept, is_last, progress);
    return;
  }
  if (!held_) held_ = std::make_unique<HeldSlices>(/*holds_all=*/has_indices_);
  held_->add(slice, kept);
  if (!is_last) return;
  const HeldSlices::Slice witnesses = held_->witnesses();
  output_->plan_from(witnesses.table, witnesses.kept);
  const auto count = static_cast<double>(held_->size());
  for (std::size_t i = 0; i < held_->size(); ++i) {
    const HeldSlices::Slice next = held_->at(i);
    output_->append(next.table, next.kept, i + 1 == held_->size(), part_of(progress, i / count, (i + 1) / count));
  }
  held_.reset();
}

std::uint64_t SliceWriter::kept() const { return output_->kept(); }

std::vector<std::string> SliceWriter::commit() { return output_->commit(); }

}  // namespace cloudsieve
