#pragma once

#include <deque>

#include "core/job.hpp"

namespace cloudsieve {

/// Work that goes on in the background, up to so many pieces at once. Errors reach the owner in the pieces' order.
class JobQueue {
 public:
  explicit JobQueue(std::size_t at_once) : at_once_(at_once) {}

  /// Waits for room. While any of these waits, `waiting` is told how many pieces are done, with a part of the next.
  template <class Work>
  void add(Work work, const Progress& waiting = {}) {
    wait_until(at_once_ - 1, waiting);
    jobs_.emplace_back(std::move(work));
  }
  void finish(const Progress& waiting = {}) { wait_until(0, waiting); }

 private:
  void wait_until(std::size_t left, const Progress& waiting) {
    for (; jobs_.size() > left; ++done_) {
      Job<void> job = std::move(jobs_.front());
      jobs_.pop_front();
      do {
        if (waiting) waiting(static_cast<double>(done_) + job.progress());
      } while (!job.is_done(std::chrono::milliseconds(50)));
      job.take();
    }
  }

  std::size_t at_once_;
  std::size_t done_ = 0;
  std::deque<Job<void>> jobs_;
};

}  // namespace cloudsieve
