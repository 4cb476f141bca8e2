#pragma once

#include <atomic>
#include <future>

#include "compute/spatial/point_set.hpp"
#include "pipeline/resident_cloud.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

/// Whether two actions' jobs give the same result, so that they differ at most in a threshold.
bool same_job(const Action& a, const Action& b);

/// The long part of a voxel, sor, radius or hag step. It works on a private list of the points, since OpenGL cannot
/// draw a mapped buffer.
class NeighbourJob {
 public:
  /// Lists the points of `mask`. Within a Mapping; waits for the device.
  NeighbourJob(ResidentCloud& cloud, const Schema& schema, const Mask& mask, Action action);
  /// Cancels, and waits for the thread to notice.
  ~NeighbourJob() { cancel(); }
  NeighbourJob(const NeighbourJob&) = delete;
  NeighbourJob& operator=(const NeighbourJob&) = delete;

  /// Does the work now, or starts it on a thread and a stream of its own.
  void run() { work(*cloud_.engine().device); }
  void start();
  void cancel() { cancelled_ = true; }
  [[nodiscard]] bool is_running() const;
  [[nodiscard]] double progress() const { return progress_; }
  /// Waits for a started job, and throws what it threw.
  void join();

  /// Writes the result into a column, and the points' positions too if asked. Within a Mapping.
  void deliver(const ColumnView& score, const PositionView* position) const;

 private:
  void work(Device& device);

  ResidentCloud& cloud_;
  Action action_;
  PointSet set_;
  Allocation is_ground_;
  Allocation score_;
  std::array<Allocation, 3> centroids_;
  std::atomic<double> progress_ = 0;
  std::atomic<bool> cancelled_ = false;
  std::future<void> thread_;  ///< Last, so that it is waited for while the rest is alive.
};

}  // namespace cloudsieve
