#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "compute/gridding.hpp"
#include "formats/output_file.hpp"
#include "formats/write.hpp"
#include "pipeline/sink.hpp"

namespace cloudsieve {

struct RasterOutput {
  std::filesystem::path path;  ///< If empty, no file is written.
  bool force = false;
};

/// Makes a raster of the kept points, and may write it as a GeoTIFF. A whole cloud's is made on its device. Slices are
/// tallied on the host, where the cells grow with the points' extent and outlast a device that fails.
class RasterSink final : public Sink {
 public:
  explicit RasterSink(RasterSpec spec, RasterOutput output = {}) : spec_(std::move(spec)), output_(std::move(output)) {}

  void check(std::span<const std::filesystem::path> inputs) const override;
  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override { return std::vector{spec_.value}; }
  bool accept(SliceReader& /*slices*/) override { return is_sliced_ = true; }
  void take(Pipeline& pipeline) override;
  void add(bool is_last, const Progress& progress) override;
  bool restart() override;
  std::vector<std::string> commit() override;

  /// After commit(). With no file to write, it may have no cells.
  [[nodiscard]] RasterGrid& raster() { return raster_; }
  [[nodiscard]] const std::string& cloud_name() const { return name_; }

 private:
  struct Slice {
    CellRange cells;
    std::vector<Column> columns;  ///< x, y and the value.
    Selection kept;
  };

  void tally(const Slice& slice);
  void make_room(const CellRange& cells, const Encoding& values);

  RasterSpec spec_;
  RasterOutput output_;
  bool is_sliced_ = false;
  std::string name_;
  RasterGrid raster_;

  Slice taken_;
  CellRange tallied_;  ///< The cells of the slices so far. The tallies have room for more.
  Tallies tallies_;
  std::vector<std::uint64_t> words_;
  std::unique_ptr<Device> host_ = open_device(Backend::cpu, Graphics::none);
  std::unique_ptr<Gridding> gridding_ = algorithms_for<Gridding>(*host_);

  std::optional<OutputFile> file_;
  std::vector<std::string> warnings_;
};

}  // namespace cloudsieve
