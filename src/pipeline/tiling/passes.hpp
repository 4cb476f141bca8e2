#pragma once

#include <map>
#include <memory>

#include "formats/file_set.hpp"
#include "pipeline/tiling/pass.hpp"

namespace cloudsieve::tiling {

/// The first step that cannot work in tiles, or null.
const Step* untileable(std::span<const Step> steps);
/// It, as the subject of an error.
std::string as_untileable(const Step& step);

/// Tasks that may run in any order, and more than once, when all those of the rounds before have.
struct Round {
  std::function<std::size_t()> tasks;
  std::function<void(std::size_t task, SharedEngine& engine, const Progress& progress)> run;
  std::size_t at_once = 1;  ///< How many one process has the memory for.
  double weight = 1;        ///< Its share of the time, roughly.
};

/// Finds out, for files that are one cloud, all that the steps need to know beyond each point itself. After that any
/// slice can go through them alone, and fares as it would in the whole. Any thread may use it.
class Passes {
 public:
  /// Throws for steps that do not fit the files, or that cannot work in tiles. Its names in the scratch space start
  /// with `name`.
  Passes(std::shared_ptr<const FileSet> files, std::vector<Step> steps, std::shared_ptr<References> references,
         std::shared_ptr<ScratchSpace> scratch, const Budget& budget, std::string name = "step");
  ~Passes();
  Passes(const Passes&) = delete;
  Passes& operator=(const Passes&) = delete;

  [[nodiscard]] const std::shared_ptr<const FileSet>& files() const { return files_; }
  [[nodiscard]] std::size_t slice_points() const { return budget_.slice; }
  /// Of the steps on the files together, which one file alone may not bring.
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  /// None if every step looks only at the point itself.
  [[nodiscard]] std::span<const Round> rounds() const { return rounds_; }
  /// Before the rounds. Only these files' slices will be asked for, which may save work.
  void want_only(std::vector<bool> files) { wanted_ = std::move(files); }

  /// After the rounds: the steps for so many points of a file, which begin and end where slices do.
  [[nodiscard]] std::vector<Step> steps_for(std::size_t file, std::uint64_t first, std::uint64_t count) const {
    return steps_before(steps_.size(), file, first, count);
  }

 private:
  struct SpilledReference;

  std::function<TiledReference()> add_reference(const Step& against, const Incoming& cloud);
  void add_rounds(std::size_t step, const Pass& pass);
  [[nodiscard]] std::vector<Step> steps_before(std::size_t step, std::size_t file, std::uint64_t first,
                                               std::uint64_t count) const;
  /// A round in which each file's points that reach a step are given to `take`.
  [[nodiscard]] Round gathering(std::size_t step, std::function<void(std::size_t file, const GiveSlices&)> take) const;

  std::shared_ptr<const FileSet> files_;
  std::vector<Step> steps_;
  std::shared_ptr<References> references_;
  std::shared_ptr<ScratchSpace> scratch_;
  Budget budget_;
  std::string name_;
  std::map<std::size_t, Pass> passes_;  ///< By their steps.
  std::map<std::string, std::unique_ptr<SpilledReference>> spilled_;
  std::vector<Round> rounds_;
  std::vector<std::string> warnings_;
  std::vector<bool> wanted_;  ///< If empty, all are.
};

}  // namespace cloudsieve::tiling
