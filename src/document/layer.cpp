#include "document/layer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <glm/common.hpp>

#include "core/box_algebra.hpp"
#include "core/crs/systems.hpp"
#include "core/rigid.hpp"
#include "document/references.hpp"

namespace cloudsieve {
namespace {

void include(std::optional<Bounds>& whole, const Bounds& part) {
  cloudsieve::include(whole ? *whole : whole.emplace(no_bounds), part);
}

}  // namespace

Matrix matrix_rows(const glm::dmat4& transform) {
  Matrix matrix;
  // Adding 0 leaves no -0.
  for (int i = 0; i < 12; ++i) matrix[i / 4][i % 4] = transform[i % 4][i / 4] + 0.0;
  return matrix;
}

glm::dmat4 transform_of(const Matrix& matrix) {
  glm::dmat4 transform(1);
  for (int i = 0; i < 12; ++i) transform[i % 4][i / 4] = matrix[i / 4][i % 4];
  return transform;
}

Step matrix_step(const glm::dmat4& transform) {
  return parse_step("matrix", fmt::to_string(fmt::join(numbers_of(matrix_rows(transform)), ",")));
}

Layer::Layer(std::shared_ptr<Pipeline> opened, const SavedLayer& saved, std::size_t number, const Progress& progress)
    : pipeline(std::move(opened)),
      id(number),
      files(saved.files),
      columns(saved.columns),
      frame(saved.frame),
      choice(saved.choice),
      trail(saved.trail),
      given_name(saved.name),
      visible(saved.visible),
      matrix(saved.matrix),
      volumes(saved.volumes) {
  if (!frame && files.size() > 1) pipeline->hide(saved.hidden);
  pipeline->set_steps(saved.steps);
  set_colours(saved.colours, progress);
  mark_saved();
}

const std::string& Layer::name() const { return given_name.empty() ? pipeline->cloud().header().name : given_name; }

SavedLayer Layer::saved() const {
  return {.files = files,
          .columns = columns,
          .hidden = pipeline->stack().hidden(),
          .frame = frame,
          .steps = pipeline->all_steps(),
          .colours = colours(),
          .matrix = matrix,
          .name = given_name,
          .visible = visible,
          .choice = choice,
          .trail = trail,
          .volumes = volumes};
}

Colours Layer::colours() const {
  return {pipeline->colouring().name, pipeline->is_by_rank(), pipeline->colour_range(), colour_map, brightness, tint};
}

void Layer::set_colours(const Colours& colours, const Progress& progress) {
  pipeline->set_colouring(colours.field, colours.by_rank, progress);
  pipeline->set_colour_range(colours.range);
  colour_map = colours.map;
  brightness = colours.brightness;
  tint = colours.tint;
}

std::vector<ColumnPtr> Layer::normals() const {
  const Schema& schema = pipeline->stack().schema();
  const std::vector<Field> fields = schema.fields();
  for (const std::string_view prefix : {"n", "normal_", "normal"}) {
    std::vector<ColumnPtr> columns;
    for (const char axis : {'x', 'y', 'z'}) {
      if (const auto index = find_field(fields, std::string(prefix) + axis)) columns.push_back(schema.columns[*index]);
    }
    if (columns.size() == 3) return columns;
  }
  return {};
}

Bounds Layer::placed(const Bounds& bounds) const {
  std::optional<Bounds> whole;
  for (int i = 0; i < 8; ++i) {
    const glm::bvec3 is_high((i & 1) != 0, (i & 2) != 0, (i & 4) != 0);
    const glm::dvec3 corner = placed(glm::mix(vector_of(bounds.min), vector_of(bounds.max), is_high));
    include(whole, {{corner.x, corner.y, corner.z}, {corner.x, corner.y, corner.z}});
  }
  return whole.value_or(bounds);
}

std::vector<Step> Layer::all_steps() const {
  std::vector<Step> steps = pipeline->all_steps();
  if (is_moved()) steps.push_back(matrix_step(matrix));
  return steps;
}

void Layer::with_matrix_as_step(const std::function<void(Pipeline&)>& action) const {
  const std::vector<Step> own = pipeline->steps();
  std::vector<Step> steps = own;
  if (is_moved()) steps.push_back(matrix_step(matrix));
  pipeline->set_steps(std::move(steps));
  try {
    action(*pipeline);
  } catch (...) {
    pipeline->set_steps(own);
    throw;
  }
  // Apply leaves none.
  if (!pipeline->steps().empty()) pipeline->set_steps(own);
}

void Layer::apply(const Progress& progress) {
  with_matrix_as_step([&](Pipeline& moved) {
    moved.set_steps(pinned_steps(moved));
    moved.apply(progress);
  });
  matrix = glm::dmat4(1);
}

LayerPtr borrowed_layer(Pipeline& pipeline) {
  return std::make_shared<Layer>(std::shared_ptr<Pipeline>(std::shared_ptr<void>(), &pipeline));
}

Layer* find_layer(std::span<const LayerPtr> layers, std::size_t id) {
  const auto layer = std::ranges::find(layers, id, &Layer::id);
  return layer != layers.end() ? layer->get() : nullptr;
}

std::uint64_t kept_in(std::span<const LayerPtr> layers) {
  std::uint64_t kept = 0;
  for (const LayerPtr& layer : layers) kept += layer->visible ? layer->pipeline->numbers().kept : 0;
  return kept;
}

const Layer* in_another_system(std::span<const LayerPtr> layers, const Layer& layer) {
  const auto first = std::ranges::find_if(layers, &CoordinateSystem::is_understood, &Layer::final_crs);
  return layer.final_crs().is_understood() && first != layers.end() && !agree((*first)->final_crs(), layer.final_crs())
             ? first->get()
             : nullptr;
}

std::shared_ptr<Pipeline> make_pipeline(std::shared_ptr<Engine> engine, Source source, const Progress& progress) {
  struct Owner {
    Owner(std::shared_ptr<Engine> shared, Source source, const Progress& progress)
        : engine(std::move(shared)), pipeline(*engine, std::move(source), {}, progress) {}
    std::shared_ptr<Engine> engine;
    Pipeline pipeline;
  };
  const auto owner = std::make_shared<Owner>(std::move(engine), std::move(source), progress);
  return {owner, &owner->pipeline};
}

Bounds framed_bounds(Pipeline& pipeline, const std::optional<Bounds>& bounds) {
  return bounds ? *bounds : pipeline.footprint().bounds.value_or(Bounds{});
}

Bounds framed_bounds(std::span<const LayerPtr> layers) {
  std::optional<Bounds> kept;
  std::optional<Bounds> whole;
  for (const LayerPtr& layer : layers) {
    if (!layer->visible) continue;
    if (const auto& bounds = layer->pipeline->numbers().bounds) {
      include(kept, layer->placed(*bounds));
    } else if (const auto all = layer->pipeline->footprint().bounds) {
      include(whole, layer->placed(*all));
    }
  }
  return kept.value_or(whole.value_or(Bounds{}));
}

}  // namespace cloudsieve
