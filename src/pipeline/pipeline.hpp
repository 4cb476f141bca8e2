#pragma once

#include <optional>
#include <string>
#include <vector>

#include "memory/mailbox.hpp"
#include "pipeline/classes.hpp"
#include "pipeline/colouring.hpp"
#include "pipeline/resident_cloud.hpp"
#include "pipeline/stack.hpp"

namespace cloudsieve {

using ColourRange = std::array<double, 2>;

/// The host's copy of what the device has worked out.
struct Numbers {
  struct OfStep : StepResult {
    Field field;  ///< What the keys and histograms are of.
  };

  std::uint64_t revision = 0;  ///< Of the pipeline they describe.
  std::uint64_t kept = 0;
  std::optional<Bounds> bounds;
  ColourRange colour_range{};
  std::vector<ClassCount> classes;  ///< Of the kept points, while they are coloured by class.
  std::vector<OfStep> steps;        ///< Those that were done.
};

/// A cloud, its steps and their results. The results stay in an OpenGL buffer, which starts with a Summary.
class Pipeline {
 public:
  /// A Progress, here and below, is called as ResidentCloud calls it.
  Pipeline(Engine& engine, Source source, CloudOptions options = {}, const Progress& progress = {});

  [[nodiscard]] ResidentCloud& cloud() { return cloud_; }
  [[nodiscard]] Stack& stack() { return stack_; }
  /// Grows with every change that can alter the picture or the numbers.
  [[nodiscard]] std::uint64_t revision() const { return revision_; }
  /// Grows, in evaluate(), when points move or their colouring changes.
  [[nodiscard]] std::uint64_t paint_revision() const { return paint_revision_; }
  /// Waits for the device if the points have moved since it was last asked for.
  [[nodiscard]] Footprint footprint();

  [[nodiscard]] const std::vector<Step>& steps() const { return stack_.steps(); }
  void set_steps(std::vector<Step> steps);
  /// The system that the shown points are in, and how they have been moved since they were read, as Table has these.
  [[nodiscard]] const CoordinateSystem& crs() const { return stack_.schema().crs; }
  [[nodiscard]] const Matrix& moved() const { return stack_.schema().moved; }
  /// As Stack::follow_references().
  void follow_references() { revision_ += stack_.follow_references() ? 1 : 0; }
  /// As Stack::hide().
  void hide(std::vector<std::size_t> parts);
  /// As choose_colouring() takes it. While a step has yet to make the field, or no longer does, the default stands in.
  void set_colouring(const std::string& name, bool by_rank = false, const Progress& progress = {});
  /// The values that the colour map spans; with none, those of the kept points, less the cloud's strays.
  void set_colour_range(std::optional<ColourRange> range);
  [[nodiscard]] const std::optional<ColourRange>& colour_range() const { return colour_range_; }
  [[nodiscard]] bool has_colouring() const { return colour_name_.has_value(); }
  [[nodiscard]] bool is_by_rank() const { return by_rank_; }
  [[nodiscard]] const Colouring& colouring() const { return colouring_; }
  /// Within a Mapping, after evaluate().
  Paint paint();
  void enable_histograms();
  /// As Stage::set_zoom(). It lasts while the step stays in its place and its values are the same.
  void zoom_histogram(std::size_t step, std::optional<KeyRange> keys);

  /// For a writable cloud. Makes room for so many points, and keeps those there are; if it throws, nothing has changed.
  void reserve(std::uint64_t points);
  /// The cloud's first `points` points have been written, and are now all of it. It neither waits nor allocates.
  void contents_changed(std::uint64_t points);

  /// Queues whatever is out of date: masks, counts, the box, the colour range and histograms. It does not wait for the
  /// device, and allocates only for a field or a step that is new.
  void evaluate();
  /// With Stack::work_in_background(): takes in finished work, or throws its error. finish() waits until all is done.
  void poll(bool wait = false);
  void finish(const Progress& progress = {});
  /// Before these columns are read or reported. If one is a count that was capped, waits for it to be made again.
  void make_exact(std::span<const ColumnPtr> columns, const Progress& progress = {});
  /// For OpenGL, after evaluate().
  GLuint results_vbo() { return results_.vbo(); }
  /// For the device, within a Mapping.
  [[nodiscard]] const Summary* summary() const { return results_.data<Summary>(); }

  /// Starts copying the numbers to the host, unless they are there or a copy is under way. Never waits.
  void request_numbers();
  /// The latest numbers to have arrived. Never waits.
  const Numbers& numbers();
  /// The current numbers. Waits for the device, though not for work in the background.
  const Numbers& wait_for_numbers();

  /// Makes the kept points the cloud, and empties the stack. Hidden parts keep what they would if all were shown. If
  /// this or undo() throws, nothing has changed.
  void apply(const Progress& progress = {});
  /// The steps of every Apply that stands, and then the stack's: all that lead from the source to the kept points.
  [[nodiscard]] std::vector<Step> all_steps() const;
  [[nodiscard]] bool can_undo() const { return !history_.empty(); }
  /// Brings back the points and the steps of the latest Apply.
  void undo(const Progress& progress = {});

 private:
  struct AppliedSteps {
    std::vector<Step> steps;
    ResidentCloud::Applied points;
  };

  /// The results start with this, and go on with a StepResult for each step.
  struct Totals {
    Summary summary;
    KeyRange class_extent;
    Histogram classes;
  };

  static constexpr std::size_t result_bytes(std::size_t steps) { return sizeof(Totals) + steps * sizeof(StepResult); }
  void update_colouring();
  void summarise();
  void throw_fault();
  Mask kept_with_hidden(const Progress& progress);

  Engine& engine_;
  ResidentCloud cloud_;
  Stack stack_{cloud_};
  std::vector<AppliedSteps> history_;
  Colouring colouring_;
  std::optional<std::string> colour_name_;
  bool by_rank_ = false;
  std::optional<ColourRange> colour_range_;
  std::uint64_t colour_stamp_ = 0;
  Footprint footprint_;
  std::uint64_t footprint_stamp_ = 0;
  bool with_histograms_ = false;

  Buffer results_;
  Buffer paint_limits_;  ///< A KeyRange that leaves out the colour field's strays.
  Buffer sorted_values_;
  Mailbox mailbox_;
  Numbers posted_;  ///< All but the contents of the message in flight.
  std::optional<Encoding> posted_classes_;
  Numbers numbers_;

  std::uint64_t revision_ = 1;
  std::uint64_t evaluated_revision_ = 0;
  std::uint64_t paint_revision_ = 1;
};

}  // namespace cloudsieve
