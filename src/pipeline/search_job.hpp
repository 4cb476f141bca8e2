#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "compute/spatial/point_set.hpp"
#include "core/interruption.hpp"
#include "core/job.hpp"
#include "pipeline/resident_column.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {

/// The long part of a step. It works on private copies, since OpenGL cannot draw a mapped buffer.
class SearchJob {
 public:
  /// Copies what the plan reads. Within a Mapping; waits for the device.
  SearchJob(Device& device, std::shared_ptr<PointSet> points, const Plan& plan, std::span<const ColumnView> reads,
            const ColumnView& source_index, std::uint32_t cap);

  /// Does the work now, or starts it on a thread and a stream of its own.
  void run() { findings_ = work(device_, interruption()); }
  void start();
  /// Once started.
  [[nodiscard]] Job<Findings>& job() { return *job_; }

  [[nodiscard]] std::uint32_t cap() const { return cap_; }
  [[nodiscard]] const std::vector<double>& searched_with() const { return searched_with_; }
  /// What the search last told Search::show_pose.
  [[nodiscard]] std::optional<Matrix> pose_so_far() const;
  /// Waits for a started job, and throws what it threw.
  Findings take_findings() { return job_ ? job_->take() : std::move(findings_); }
  /// Writes the set's points of the columns that the plan writes. Within a Mapping; waits for the device.
  void deliver(std::span<const ColumnView> writes) const;

 private:
  Findings work(Device& device, const Progress& progress);

  Device& device_;
  std::shared_ptr<PointSet> points_;
  std::function<Findings(const Search&)> search_;
  std::uint32_t cap_;
  std::vector<double> searched_with_;
  std::vector<Allocation> reads_;
  std::vector<Allocation> writes_;
  Allocation file_order_;
  Findings findings_;
  mutable std::mutex pose_mutex_;
  std::optional<Matrix> pose_;
  std::optional<Job<Findings>> job_;  ///< Last, so that it is waited for while the rest is alive.
};

}  // namespace cloudsieve
