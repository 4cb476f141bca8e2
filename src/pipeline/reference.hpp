#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "compute/spatial/point_set.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {

class Pipeline;

/// The cloud that --against names. Its points never change: an edit to what they came from makes another Reference.
/// They are read or copied when a search first needs them, and then kept, with their index.
class Reference {
 public:
  /// `text` is as in steps/against.hpp. With lent text, only take() can give it points.
  explicit Reference(std::string text, std::string name = {});
  virtual ~Reference();
  Reference(const Reference&) = delete;
  Reference& operator=(const Reference&) = delete;

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] const std::string& name() const { return name_; }

  // On the thread of the pipeline that compares.
  /// Whether prepare() would not have to wait for another pipeline's work in the background.
  [[nodiscard]] virtual bool is_ready();
  virtual void wait(const Progress& /*progress*/) {}
  /// Before each search. Throws if there are no points to be had.
  virtual void prepare();
  /// Once the steps are done. What can quickly be copied again may give its memory back.
  virtual void rest() {}

  /// Copies the points that `pipeline` keeps, moved by `matrix`, on its device. Waits for its steps.
  void take(Pipeline& pipeline, const Matrix& matrix = identity);
  /// Gives their memory back, unless a search has them.
  virtual void release();

  /// On any thread, one at a time: runs `work` with Search::reference set. Throws if the points of `cloud`, which are
  /// in `crs`, cannot be compared with these.
  Findings serve(Search search, const std::string& cloud, const CoordinateSystem& crs,
                 const std::function<Findings(const Search&)>& work);

 protected:
  /// How many points it holds, if it has been given any.
  [[nodiscard]] std::optional<std::uint32_t> held() const { return held_; }

 private:
  void copy_from(Pipeline& pipeline, const Matrix& matrix);
  void read(Backend backend, const Progress& progress);

  std::string text_;
  std::string name_;
  std::optional<std::uint32_t> held_;

  std::mutex mutex_;  ///< For the rest.
  std::optional<PointSet> points_;
  bool is_on_gpu_ = false;
  CoordinateSystem crs_;
  std::vector<std::string> warnings_;
};

/// What the texts in a pipeline's steps stand for. Pipelines that share one read a file once between them.
class References {
 public:
  /// The same one for the same text, for as long as anything holds it.
  std::shared_ptr<Reference> find(const std::string& text);
  /// From now on `text` stands for this. A pipeline that uses it must then follow_references().
  void lend(const std::string& text, std::shared_ptr<Reference> reference);
  /// As lend(), for only as long as something else holds it.
  void alias(const std::string& text, const std::shared_ptr<Reference>& reference);
  /// Holds those that the steps name, and lets go of all others.
  void hold_only(std::span<const Step> steps);
  /// Releases the points of those that are lent, and that none of these steps uses.
  void release_all_but(std::span<const Step> steps);

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<Reference>> known_;
  std::map<std::string, std::shared_ptr<Reference>> held_;
};

}  // namespace cloudsieve
