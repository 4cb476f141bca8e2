#include "document/references.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <glm/matrix.hpp>
#include <set>

#include "pipeline/reference.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

/// A larger copy gives its memory back between searches.
constexpr std::uint32_t max_idle_points = 20'000'000;

std::optional<std::size_t> layer_of(const Step& step) {
  const auto text = reference_of(step);
  return text ? layer_named(*text) : std::nullopt;
}

std::vector<std::size_t> layers_used_by(std::span<const Step> steps) {
  std::vector<std::size_t> ids;
  for (const Step& step : steps) {
    if (const auto id = layer_of(step); id && step.enabled) ids.push_back(*id);
  }
  return ids;
}

/// `used_by(id)` gives the layers that one names.
template <class UsedBy>
bool leads_to(std::size_t from, std::size_t to, const UsedBy& used_by) {
  std::set<std::size_t> seen{from};
  for (std::vector waiting{from}; !waiting.empty();) {
    const std::size_t id = waiting.back();
    waiting.pop_back();
    for (const std::size_t next : used_by(id)) {
      if (seen.insert(next).second) waiting.push_back(next);
    }
  }
  return seen.contains(to);
}

/// All that decides which points a pipeline keeps, and where they are.
struct Recipe {
  explicit Recipe(Pipeline& pipeline) : steps(pipeline.all_steps()), hidden(pipeline.stack().hidden()) {
    std::erase_if(steps, [](const Step& step) { return !step.enabled; });
    if (pipeline.cloud().is_writable()) contents = pipeline.cloud().schema().position_stamp();
    for (const Stage& stage : pipeline.stack().stages()) {
      if (stage.reference() != nullptr) references.emplace_back(stage.output().reference);
    }
  }

  bool operator==(const Recipe& other) const {
    const auto is_same = [](const auto& a, const auto& b) { return !a.owner_before(b) && !b.owner_before(a); };
    return std::ranges::equal(steps, other.steps, same_effect) && hidden == other.hidden &&
           contents == other.contents && std::ranges::equal(references, other.references, is_same);
  }

  std::vector<Step> steps;
  std::vector<std::size_t> hidden;
  std::uint64_t contents = 0;  ///< The stamp of points that a program writes.
  std::vector<std::weak_ptr<Reference>> references;
};

/// A layer as it was at one time. While it still is so, its points are copied on the device; after that, they are read
/// from its files.
class LayerReference final : public Reference {
 public:
  LayerReference(const Layer& layer, const Matrix& matrix, std::string text, std::string obstacle)
      : Reference(std::move(text), layer.name()),
        pipeline_(layer.pipeline),
        recipe_(*layer.pipeline),
        matrix_(matrix),
        obstacle_(std::move(obstacle)) {}

  [[nodiscard]] bool is_of(const Layer& layer, const Matrix& matrix) const {
    return matrix == matrix_ && unchanged() == layer.pipeline;
  }
  /// Why its text gives other points, if it does.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  bool is_ready() override {
    const auto pipeline = unchanged();
    if (held() || !pipeline) return true;
    // Nothing else does this for a layer that is hidden or closed.
    pipeline->poll();
    pipeline->evaluate();
    const Stack& stack = pipeline->stack();
    return stack.done() == stack.steps().size() && std::ranges::none_of(stack.stages(), &Stage::is_outdated);
  }
  void wait(const Progress& progress) override {
    if (const auto pipeline = unchanged()) pipeline->finish(progress);
  }
  void prepare() override {
    if (held()) return;
    if (const auto pipeline = unchanged()) return take(*pipeline, matrix_);
    if (!obstacle_.empty()) throw Error("the reference is no longer open, and {}", obstacle_);
  }
  void rest() override {
    if (held() > max_idle_points && unchanged()) release();
  }

 private:
  [[nodiscard]] std::shared_ptr<Pipeline> unchanged() const {
    std::shared_ptr<Pipeline> pipeline = pipeline_.lock();
    return pipeline && Recipe(*pipeline) == recipe_ ? pipeline : nullptr;
  }

  std::weak_ptr<Pipeline> pipeline_;
  Recipe recipe_;
  Matrix matrix_;
  std::string obstacle_;
};

/// Null if the step names no layer, or one that has not been lent.
std::shared_ptr<LayerReference> lent_for(Pipeline& pipeline, const Step& step) {
  if (!layer_of(step)) return nullptr;
  return std::dynamic_pointer_cast<LayerReference>(pipeline.cloud().references()->find(step.argument));
}

/// Sets `obstacle` if that gives other points.
std::vector<Step> spelt_out(Pipeline& pipeline, std::vector<Step> steps, std::string& obstacle) {
  for (Step& step : steps) {
    const auto lent = lent_for(pipeline, step);
    if (!lent) continue;
    if (step.enabled && obstacle.empty()) obstacle = lent->obstacle();
    step = with_argument(step, lent->text());
  }
  return steps;
}

std::string obstacle_to_reading(const Layer& layer) {
  if (layer.choice == FrameChoice{} && !(layer.frame && layer.files.size() == 1)) return "";
  return fmt::format("{} is a choice of frames; save its points, and compare with that file", layer.name());
}

std::shared_ptr<LayerReference> reference_to(const Layer& layer, const Matrix& matrix) {
  const SavedLayer saved = layer.saved();
  std::string obstacle = obstacle_to_reading(layer);
  ReferenceFiles source{.columns = saved.columns, .steps = spelt_out(*layer.pipeline, saved.steps, obstacle)};
  const std::span files = saved.files_to_read();
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (std::ranges::count(saved.hidden, i) == 0) source.files.push_back(files[i]);
  }
  if (source.files.empty()) {
    source.files = {layer.name()};
    obstacle = layer.name() + (files.empty() ? " is in no file" : " shows no file");
  }
  // The window gives every new layer a slider on z.
  std::erase_if(source.steps, [](const Step& step) { return !step.enabled || same_effect(step, range_step({"z"})); });
  if (matrix != identity) {
    source.steps.push_back(parse_step("matrix", fmt::format("{},{},{},0,0,0,1", fmt::join(matrix[0], ","),
                                                            fmt::join(matrix[1], ","), fmt::join(matrix[2], ","))));
  }
  return std::make_shared<LayerReference>(layer, matrix, to_text(source), std::move(obstacle));
}

/// From where the steps of `other` leave its points to the frame that those of a layer with this matrix work in.
Matrix matrix_between(const Layer& other, const glm::dmat4& own) {
  if (other.matrix == own) return identity;
  return matrix_rows(glm::inverse(own) * other.matrix);
}

/// Those that it names come first, since their own references are part of what they are.
void link(std::span<const LayerPtr> layers, const Layer& layer, std::set<std::size_t>& linked) {
  if (!linked.insert(layer.id).second) return;
  Pipeline& pipeline = *layer.pipeline;
  References& references = *pipeline.cloud().references();
  for (const Step& step : pipeline.steps()) {
    const auto id = layer_of(step);
    const Layer* other = id && step.enabled ? find_layer(layers, *id) : nullptr;
    if (other == nullptr) continue;
    link(layers, *other, linked);
    const Matrix matrix = matrix_between(*other, layer.matrix);
    if (const auto lent = lent_for(pipeline, step); !lent || !lent->is_of(*other, matrix))
      references.lend(step.argument, reference_to(*other, matrix));
  }
  pipeline.follow_references();
  references.release_all_but(pipeline.steps());
}

void check_stands_alone(const std::string& obstacle) {
  if (!obstacle.empty()) throw Error("outside this window the numbers would differ, since the reference {}", obstacle);
}

}  // namespace

bool can_refer(std::span<const LayerPtr> layers, const Layer& layer, const Layer& other) {
  return !leads_to(other.id, layer.id, [&](std::size_t id) {
    const Layer* found = find_layer(layers, id);
    return found != nullptr ? layers_used_by(found->pipeline->steps()) : std::vector<std::size_t>{};
  });
}

void require_no_cycle(std::span<const LayerPtr> layers, const Layer& layer, const Layer& other) {
  if (!can_refer(layers, layer, other))
    throw Error("{} cannot be compared with {}: each would depend on the other", layer.name(), other.name());
}

void link_layers(std::span<const LayerPtr> layers) {
  for (const LayerPtr& layer : layers) {
    for (const Step& step : layer->pipeline->steps()) {
      const auto id = layer_of(step);
      if (!id || !step.enabled) continue;
      const Layer* other = find_layer(layers, *id);
      if (other == nullptr && !lent_for(*layer->pipeline, step))
        throw Error("--against {}: there is no such layer", step.argument);
      if (other != nullptr) require_no_cycle(layers, *layer, *other);
    }
  }
  std::set<std::size_t> linked;
  for (const LayerPtr& layer : layers) link(layers, *layer, linked);
}

void check_references(std::span<const SavedLayer> layers) {
  const auto used_by = [&](std::size_t id) {
    return id < layers.size() ? layers_used_by(layers[id].steps) : std::vector<std::size_t>{};
  };
  for (std::size_t id = 0; id < layers.size(); ++id) {
    for (const std::size_t other : used_by(id)) {
      if (other >= layers.size()) throw UsageError("--against {}: there is no such layer", layer_text(other));
      if (other == id) throw UsageError("layer {} cannot be its own reference", id + 1);
      if (leads_to(other, id, used_by))
        throw UsageError("layer {} cannot be compared with layer {}: each would depend on the other", id + 1,
                         other + 1);
    }
  }
}

void refer_to_layers(std::span<SavedLayer> layers) {
  for (SavedLayer& layer : layers) {
    for (Step& step : layer.steps) {
      if (!reference_of(step)) continue;
      const auto other = std::ranges::find_if(layers, [&](const SavedLayer& candidate) {
        std::error_code absent;
        return &candidate != &layer && candidate.files.size() == 1 &&
               (candidate.files[0] == step.argument ||
                std::filesystem::equivalent(candidate.files[0], step.argument, absent));
      });
      if (other != layers.end()) step = with_argument(step, layer_text(other - layers.begin()));
    }
  }
}

std::vector<Step> standalone_steps(const Layer& layer) {
  std::string obstacle;
  std::vector<Step> steps = spelt_out(*layer.pipeline, layer.all_steps(), obstacle);
  check_stands_alone(obstacle);
  return steps;
}

std::string standalone_reference(const Layer& layer) {
  const auto reference = reference_to(layer, matrix_between(layer, glm::dmat4(1)));
  check_stands_alone(reference->obstacle());
  return reference->text();
}

std::vector<Step> session_steps(std::span<const LayerPtr> layers, const Layer& layer) {
  std::vector<Step> steps = layer.pipeline->all_steps();
  for (Step& step : steps) {
    const auto id = layer_of(step);
    if (!id) continue;
    if (const auto open = std::ranges::find(layers, *id, &Layer::id); open != layers.end()) {
      step = with_argument(step, layer_text(open - layers.begin()));
    } else if (const auto lent = lent_for(*layer.pipeline, step)) {
      step = with_argument(step, lent->text());
    }
  }
  return steps;
}

std::vector<std::string> reference_warnings(std::span<const LayerPtr> layers) {
  std::vector<std::string> warnings;
  for (const LayerPtr& layer : layers) {
    for (const Step& step : layer->pipeline->all_steps()) {
      const auto lent = lent_for(*layer->pipeline, step);
      const auto id = layer_of(step);
      if (!lent || !id || lent->obstacle().empty() || find_layer(layers, *id) != nullptr) continue;
      warnings.push_back(fmt::format("{} will open with other numbers, since its closed reference {}", layer->name(),
                                     lent->obstacle()));
    }
  }
  return warnings;
}

std::vector<Step> pinned_steps(Pipeline& pipeline) {
  std::vector<Step> steps = pipeline.steps();
  for (Step& step : steps) {
    const auto lent = lent_for(pipeline, step);
    if (!lent || !lent->obstacle().empty()) continue;
    pipeline.cloud().references()->alias(lent->text(), lent);
    step = with_argument(step, lent->text());
  }
  return steps;
}

}  // namespace cloudsieve
