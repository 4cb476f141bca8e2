#pragma once

#include <chrono>
#include <filesystem>
#include <string>

#include "document/layer_raster.hpp"
#include "pipeline/saving.hpp"
#include "render/relief.hpp"
#include "viewer/app/layer_editor.hpp"

namespace cloudsieve {

/// The part of the save dialog that chooses a raster, beside a shaded preview of it.
class RasterForm {
 public:
  explicit RasterForm(const Layer& layer);

  void draw(const LayerEditor& editor, const std::filesystem::path& output, float height);

  /// What follows the cloud's name in the file's, such as "-terrain".
  [[nodiscard]] std::string_view suffix() const;
  /// Whether the preview is still to come.
  [[nodiscard]] bool is_working() const { return !preview_.is_current(); }
  [[nodiscard]] bool has_raster() const { return !preview_.raster().cells.empty(); }
  [[nodiscard]] SaveJob prepare(const Layer& layer, const RasterOutput& output, StepsForAll for_all) const;

 private:
  void choose(std::size_t product);
  [[nodiscard]] RasterSpec spec() const;
  [[nodiscard]] std::vector<Step> last_steps(const Layer& layer) const;
  void follow(const Layer& layer);
  void draw_preview(const LayerEditor& editor) const;
  void draw_obstacle(const LayerEditor& editor) const;
  void draw_lengths();
  void draw_facts() const;

  std::chrono::steady_clock::time_point opened_ = std::chrono::steady_clock::now();
  double usual_cell_;
  std::size_t product_ = 0;
  double cell_;
  double fill_ = 0;
  LayerRaster preview_;
  ReliefTexture texture_;
  ColourRange range_{};
  std::size_t filled_ = 0;
};

}  // namespace cloudsieve
