#include "pipeline/raster_sink.hpp"

#include <utility>

#include "formats/geotiff/geotiff.hpp"
#include "formats/records.hpp"
#include "pipeline/rasterising.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

/// A column on the host, as the CPU's algorithms read it.
class HostColumn {
 public:
  explicit HostColumn(const Column& column) : encoding_(column.field.encoding) {
    for (std::size_t first = 0; first < column.size(); first += std::size_t{1} << shift)
      segments_.push_back(column.bytes().data() + first * size_of(encoding_.type));
  }
  [[nodiscard]] ColumnView view() const {
    return {.segments = segments_.data(), .encoding = encoding_, .segment_shift = shift};
  }

 private:
  static constexpr std::uint32_t shift = Layout{}.segment_shift;
  Encoding encoding_;
  std::vector<std::byte*> segments_;
};

/// With half as much again on each side that has grown, so that a scan which advances is copied only a few times.
CellRange with_slack(const CellRange& old, const CellRange& needed) {
  if (old.empty()) return needed;
  const std::int64_t across = needed.columns() / 2;
  const std::int64_t along = needed.rows() / 2;
  return {needed.west < old.west ? needed.west - across : old.west,
          needed.south < old.south ? needed.south - along : old.south,
          needed.east > old.east ? needed.east + across : old.east,
          needed.north > old.north ? needed.north + along : old.north};
}

}  // namespace

void RasterSink::check(std::span<const std::filesystem::path> inputs) const {
  spec_.check();
  if (output_.path.empty()) return;
  check_is_no_input("-o", output_.path, inputs);
  check_geotiff_path(output_.path, output_.force);
}

void RasterSink::take(Pipeline& pipeline) {
  ResidentCloud& cloud = pipeline.cloud();
  name_ = cloud.header().name;
  if (tallied_.empty()) check_is_no_reference(output_.path, pipeline.all_steps());
  if (!is_sliced_) {
    raster_ = rasterise(pipeline, spec_);
    return;
  }
  raster_ = blank_raster(pipeline, spec_, pipeline.wait_for_numbers().bounds);
  taken_ = {raster_.cells};
  if (taken_.cells.empty()) return;
  const Schema& schema = pipeline.stack().schema();
  for (const ColumnPtr& column : {schema.position[0], schema.position[1], schema.require(spec_.value, name_)})
    taken_.columns.push_back(cloud.download(*column));
  taken_.kept = cloud.in_file_order(pipeline.stack().mask());
}

void RasterSink::make_room(const CellRange& cells, const Encoding& values) {
  Tallies larger;
  try {
    larger = plan_tallies(spec_, with_slack(tallies_.cells, cells), values);
  } catch (const Error&) {
    try {
      larger = plan_tallies(spec_, cells, values);
    } catch (const Error& error) {
      throw Error("{}: for the points read so far, {}; the rest may need a larger one still", name_, error.what());
    }
  }
  const std::size_t width = larger.words_per_cell();
  std::vector<std::uint64_t> words(larger.cells.size() * width);
  larger.words = words.data();
  gridding_->clear(larger);
  for (std::int64_t y = tallied_.south; y < tallied_.north; ++y) {
    std::copy_n(&words_[tallies_.cells.index(tallied_.west, y) * width], tallied_.columns() * width,
                &words[larger.cells.index(tallied_.west, y) * width]);
  }
  words_ = std::move(words);
  tallies_ = larger;
}

void RasterSink::tally(const Slice& slice) {
  const Field& value = slice.columns[2].field;
  if (!tallied_.empty() && value.encoding != tallies_.encoding)
    throw formats::ValueDoesNotFit("{}: \"{}\" changes its type along the way", name_, value.name);
  const CellRange cells = tallied_.joined(slice.cells);
  if (!tallies_.cells.holds(cells)) make_room(cells, value.encoding);
  tallied_ = cells;
  const HostColumn x(slice.columns[0]);
  const HostColumn y(slice.columns[1]);
  const HostColumn values(slice.columns[2]);
  gridding_->add({x.view(), y.view(), values.view(), slice.kept.data(), static_cast<std::uint32_t>(slice.kept.size())},
                 tallies_);
}

void RasterSink::add(bool is_last, const Progress& progress) {
  if (const Slice slice = std::exchange(taken_, {}); !slice.cells.empty()) tally(slice);
  if (!is_last) return;
  if (!tallied_.empty()) {
    raster_.cells = tallied_;
    raster_.values.resize(tallied_.size());
    finish_raster(*gridding_, tallies_, spec_, tallied_, raster_.values.data());
    words_ = std::vector<std::uint64_t>();
    host_->arena().trim();
  }
  if (output_.path.empty()) return;
  require_cells(raster_, name_);
  warnings_ = write_geotiff(raster_, file_.emplace(output_.path, output_.force), progress);
}

bool RasterSink::restart() {
  is_sliced_ = false;
  taken_ = {};
  tallied_ = {};
  tallies_ = {};
  words_ = std::vector<std::uint64_t>();
  return true;
}

std::vector<std::string> RasterSink::commit() {
  if (file_) file_->commit();
  if (spec_.fill > 0 && spec_.reach() == 0) {
    warnings_.emplace_back(is_count(spec_.reduction) ? "--fill was ignored, since a cell with no point counts 0"
                                                     : "--fill was ignored, since it is shorter than a cell");
  }
  return warnings_;
}

}  // namespace cloudsieve
