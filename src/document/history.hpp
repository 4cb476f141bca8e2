#pragma once

#include <vector>

#include "document/layer.hpp"

namespace cloudsieve {

/// Undo and redo for a list of layers: of adding, replacing and closing one, of edits to its steps, its matrix and
/// its volumes, and of Apply. A method that throws leaves the layers as they were.
class History {
 public:
  /// A closed layer keeps its memory for undo. Beyond so many such points, all but the latest edit may be forgotten.
  static constexpr std::uint64_t max_closed_points = 200'000'000;

  explicit History(Layers& layers, std::uint64_t closed_points = max_closed_points)
      : layers_(&layers), closed_points_(closed_points), recorded_(present()) {}

  /// Makes all edits since the last call one step back. Call it between drags, not during one.
  void record();
  /// Takes back the edits since the last record(), for good.
  void revert() { restore(recorded_); }
  void apply(Layer& layer, const Progress& progress = {});

  /// Whether an Apply that stands judged the layer's points among other files than are now shown, so that its steps
  /// would keep other points if they ran again.
  [[nodiscard]] bool was_applied_among_other_files(const Layer& layer) const;

  [[nodiscard]] bool can_undo() const { return !past_.empty() || !is_recorded(); }
  [[nodiscard]] bool can_redo() const { return !future_.empty(); }
  void undo(const Progress& progress = {});
  void redo(const Progress& progress = {});

 private:
  struct LayerState {
    LayerPtr layer;
    std::vector<Step> steps;
    glm::dmat4 matrix;
    std::vector<MarkedVolume> volumes;
  };
  using State = std::vector<LayerState>;
  /// A step whose argument begins as that of one in the next state does. It keeps only the rest, and no values, so a
  /// long argument that grows with each edit costs no more than its growth.
  struct Shortened {
    std::size_t layer;
    std::size_t step;
    std::size_t next_layer;
    std::size_t next_step;
    std::size_t bytes;
  };
  struct Edit {
    State state;                      ///< On its other side.
    Layer* applied = nullptr;         ///< One of the state's, if the edit is an Apply.
    std::vector<std::size_t> hidden;  ///< That layer's hidden files at the time.
    std::vector<Shortened> shortened;
  };

  [[nodiscard]] State present() const;
  [[nodiscard]] bool is_recorded() const;
  static void shorten(Edit& edit, const State& next);
  /// Of an edit that is the latest of its list, so that the recorded state is its next.
  [[nodiscard]] State whole_state(const Edit& edit) const;
  void restore(const State& state);
  /// Keeps the recorded state among `edits`, and records the present one.
  void push(std::vector<Edit>& edits, Layer* applied);
  void travel(std::vector<Edit>& from, std::vector<Edit>& to, const Progress& progress);
  void forget_closed_layers();

  Layers* layers_;
  std::uint64_t closed_points_;
  State recorded_;
  std::vector<Edit> past_;
  std::vector<Edit> future_;
};

}  // namespace cloudsieve
