#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <utility>

#include "core/error.hpp"
#include "core/progress.hpp"

namespace cloudsieve {

/// Long work on a thread of its own. The work is given a Progress to report to, which throws Cancelled once the job has
/// been cancelled. Its result or its error reaches the owner through take().
///
/// The end of a job cancels it and waits for it. An owner that cannot wait calls cancel(), and keeps the job until it
/// is_done().
template <class Result>
class Job {
 public:
  template <class Work>
  explicit Job(Work work)
      : result_(std::async(std::launch::async, [state = state_.get(), work = std::move(work)]() mutable -> Result {
          return work(Progress([state](double fraction) {
            state->progress = fraction;
            if (state->cancelled) throw Cancelled();
          }));
        })) {}
  Job(Job&&) noexcept = default;
  /// The job that was here ends with `other`.
  Job& operator=(Job&& other) noexcept {
    std::swap(state_, other.state_);
    std::swap(result_, other.result_);
    return *this;
  }
  ~Job() { cancel(); }

  void cancel() {
    if (state_) state_->cancelled = true;
  }
  [[nodiscard]] double progress() const { return state_->progress; }
  /// Whether take() would not have to wait, after waiting for at most `patience`.
  [[nodiscard]] bool is_done(std::chrono::milliseconds patience = {}) const {
    return !result_.valid() || result_.wait_for(patience) == std::future_status::ready;
  }
  /// Waits for the work, and returns what it returned or throws what it threw. Only once.
  Result take() { return result_.get(); }

 private:
  struct State {
    std::atomic<double> progress = 0;
    std::atomic<bool> cancelled = false;
  };

  std::unique_ptr<State> state_ = std::make_unique<State>();
  std::future<Result> result_;  ///< Last, so that it is waited for while the state is alive.
};

}  // namespace cloudsieve
