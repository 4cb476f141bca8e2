#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/mailbox.hpp"
#include "scene/cloud.hpp"
#include "scene/colouring.hpp"
#include "scene/stack.hpp"

namespace cloudsieve {

/// The host's copy of what the device has worked out.
struct Numbers {
  struct OfStep : StepResult {
    Field field;  ///< What the keys and histograms are of.
  };

  std::uint64_t revision = 0;  ///< Of the scene they describe.
  std::uint64_t kept = 0;
  std::optional<Bounds> bounds;
  std::array<double, 2> colour_range{};
  std::vector<OfStep> steps;
};

struct FieldExtent {
  Field field;
  KeyRange keys;  ///< The finite values of the kept points.
};

/// A cloud, its steps and their results. The results stay in an OpenGL buffer, which starts with a Summary.
class Scene {
 public:
  Scene(Engine& engine, Source source, CloudOptions options = {});

  [[nodiscard]] Cloud& cloud() { return cloud_; }
  [[nodiscard]] Stack& stack() { return stack_; }
  /// Grows with every change that can alter the picture or the numbers.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// Grows when points move or their colouring changes.
  [[nodiscard]] std::uint64_t paint_revision() const { return paint_revision_; }
  [[nodiscard]] const Footprint& footprint();

  [[nodiscard]] const std::vector<Step>& steps() const { return stack_.steps(); }
  void set_steps(std::vector<Step> steps);
  [[nodiscard]] const Colouring& colouring() const { return colouring_; }
  void set_colouring(const std::string& name);
  void enable_histograms();

  /// Queues whatever is out of date: masks, counts, the box, the colour range and histograms. It does not wait for the
  /// device, and allocates only for a field or a step that is new.
  void evaluate();
  /// For OpenGL, after evaluate().
  GLuint results_vbo() { return results_.vbo(); }

  /// Starts copying the numbers to the host, unless they are there or a copy is under way. Never waits.
  void request_numbers();
  /// The latest numbers to have arrived. Never waits.
  const Numbers& numbers();
  /// The current numbers. This and the next wait for the device.
  const Numbers& wait_for_numbers();
  std::vector<FieldExtent> field_extents();

  /// Makes the kept points the cloud, and empties the stack.
  void apply();
  /// The steps of every Apply that stands, in order.
  [[nodiscard]] std::vector<Step> applied_steps() const;
  [[nodiscard]] bool can_undo() const { return !history_.empty(); }
  /// Brings back the points and the steps of the latest Apply.
  void undo();

 private:
  struct AppliedSteps {
    std::vector<Step> steps;
    Cloud::Applied points;
  };

  [[nodiscard]] std::size_t result_bytes() const { return sizeof(Summary) + steps().size() * sizeof(StepResult); }
  void summarise();
  void points_moved();

  Engine& engine_;
  Cloud cloud_;
  Stack stack_{cloud_};
  std::vector<AppliedSteps> history_;
  Colouring colouring_;
  std::optional<Footprint> footprint_;
  bool with_histograms_ = false;

  Buffer results_;
  Buffer paint_limits_;  ///< A KeyRange that leaves out the colour field's strays.
  Mailbox mailbox_;
  Numbers posted_;  ///< All but the contents of the message in flight.
  Numbers numbers_;

  std::uint64_t revision_ = 1;
  std::uint64_t evaluated_revision_ = 0;
  std::uint64_t paint_revision_ = 1;
  std::uint64_t limits_revision_ = 0;
};

}  // namespace cloudsieve
