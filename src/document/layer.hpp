#pragma once

#include <functional>
#include <glm/mat4x4.hpp>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "document/camera.hpp"
#include "document/look.hpp"
#include "document/marked_volume.hpp"
#include "formats/read.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

inline constexpr std::size_t max_layers = 64;

/// One affine map, as the steps hold it and as the view does.
Matrix matrix_rows(const glm::dmat4& transform);
glm::dmat4 transform_of(const Matrix& matrix);
Step matrix_step(const glm::dmat4& transform);
inline std::array<double, 3> position_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

/// How a layer is coloured.
struct Colours {
  std::string field;  ///< As choose_colouring() takes it.
  bool by_rank = false;
  std::optional<ColourRange> range;
  ColourMap map = ColourMap::automatic;
  float brightness = 1;    ///< Of the file's own colours: they are raised to the power of its inverse.
  Tint tint = Tint::none;  ///< One colour for every point, in place of all the above.

  bool operator==(const Colours&) const = default;
};

/// All that a layer is made from, as plain data.
struct SavedLayer {
  std::vector<std::string> files;
  std::vector<std::string> columns;
  std::vector<std::size_t> hidden;   ///< Places in `files`, in order.
  std::optional<std::size_t> frame;  ///< If set, the files are frames or a recording, and this one is shown.
  std::vector<Step> steps;
  Colours colours;
  glm::dmat4 matrix{1};
  std::string name;  ///< If empty, the cloud's.
  bool visible = true;
  FrameChoice choice;     ///< Its frames are shown together, unless `frame` is set.
  std::size_t trail = 1;  ///< Each frame is shown with those before it, so many in all.
  std::vector<MarkedVolume> volumes;

  /// The trail included. Nothing if no frames were chosen.
  [[nodiscard]] std::optional<FrameRange> frames_to_read() const;
  /// The files that make the cloud: all of them, or those that are its frames.
  [[nodiscard]] std::span<const std::string> files_to_read() const;
  /// How to read those.
  [[nodiscard]] ReadOptions read_options() const;
  bool operator==(const SavedLayer&) const = default;
};

/// How much of what is in sight a layer has, if its points follow the view.
enum class Detail : std::uint8_t { filling, thinned, full, fixed };

/// A cloud with its own steps, colours and place among the others.
struct Layer {
  /// With the pipeline's own steps and colours.
  explicit Layer(std::shared_ptr<Pipeline> opened) : pipeline(std::move(opened)) {}
  /// `opened` is of the saved layer's files. Throws if the steps or the colours do not fit it.
  Layer(std::shared_ptr<Pipeline> opened, const SavedLayer& saved, std::size_t number, const Progress& progress = {});

  std::shared_ptr<Pipeline> pipeline;
  std::size_t id = 0;              ///< A layer that is read again, with other files, keeps it.
  std::vector<std::string> files;  ///< None for a pipeline that a program lent.
  std::vector<std::string> columns;
  std::optional<std::size_t> frame;
  FrameChoice choice;
  std::size_t trail = 1;
  std::string given_name;
  bool visible = true;
  ColourMap colour_map = ColourMap::automatic;
  float brightness = 1;
  Tint tint = Tint::none;
  /// Moves what the steps leave. It is affine and has an inverse, and no column holds it until Apply or export.
  glm::dmat4 matrix{1};
  std::vector<MarkedVolume> volumes;
  /// Motions on their way, which are only drawn: a fit's, before the matrix, and a handle's, after it.
  glm::dmat4 fitting{1};
  glm::dmat4 dragged{1};
  Detail detail = Detail::filling;
  std::vector<Step> saved_steps;  ///< all_steps(), as they were last opened or saved.

  [[nodiscard]] const std::string& name() const;
  [[nodiscard]] SavedLayer saved() const;
  [[nodiscard]] Colours colours() const;
  void set_colours(const Colours& colours, const Progress& progress = {});
  /// The system that its points are in once all its steps are done.
  [[nodiscard]] const CoordinateSystem& final_crs() const { return pipeline->stack().final_schema().crs; }
  /// nx, ny and nz as the steps so far leave them, or none.
  [[nodiscard]] std::vector<ColumnPtr> normals() const;

  [[nodiscard]] bool is_moved() const { return matrix != glm::dmat4(1); }
  [[nodiscard]] glm::dmat4 drawn_matrix() const { return dragged * matrix * fitting; }
  /// Where a position that the steps leave is drawn.
  [[nodiscard]] glm::dvec3 placed(glm::dvec3 position) const { return drawn_matrix() * glm::dvec4(position, 1); }
  [[nodiscard]] Bounds placed(const Bounds& bounds) const;

  /// All that leads from the files to the points as they are drawn. The matrix is the last.
  [[nodiscard]] std::vector<Step> all_steps() const;
  void mark_saved() { saved_steps = all_steps(); }
  /// Runs `action` while the pipeline has the matrix as its last step.
  void with_matrix_as_step(const std::function<void(Pipeline&)>& action) const;
  /// Makes the kept points, where they are drawn, the cloud.
  void apply(const Progress& progress = {});
};

using LayerPtr = std::shared_ptr<Layer>;
using Layers = std::vector<LayerPtr>;

/// The pipeline must outlive it.
LayerPtr borrowed_layer(Pipeline& pipeline);
/// Null if there is none with this id.
Layer* find_layer(std::span<const LayerPtr> layers, std::size_t id);
/// The visible layers' kept points, by their latest numbers.
std::uint64_t kept_in(std::span<const LayerPtr> layers);

/// The layer before this one whose coordinate system it should be in and is not, or null.
const Layer* in_another_system(std::span<const LayerPtr> layers, const Layer& layer);

/// A pipeline that keeps its engine alive.
std::shared_ptr<Pipeline> make_pipeline(std::shared_ptr<Engine> engine, Source source, const Progress& progress = {});

/// The box, or where there is none that of the pipeline's whole cloud.
Bounds framed_bounds(Pipeline& pipeline, const std::optional<Bounds>& bounds);
/// Round the visible layers' kept points, by their latest numbers, or while none is kept round their whole clouds.
Bounds framed_bounds(std::span<const LayerPtr> layers);

}  // namespace cloudsieve
