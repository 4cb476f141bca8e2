#pragma once

#include <atomic>
#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include "core/progress.hpp"

namespace cloudsieve {

/// A line on standard error that shows how far a job is, if that is a terminal and the job is slow. It is rubbed out at
/// the end of its scope.
class ProgressLine {
 public:
  /// `start` is when the job began, for a line that takes over from another.
  explicit ProgressLine(std::string label,
                        std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now())
      : label_(std::move(label)), start_(start) {}
  ~ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  [[nodiscard]] Progress progress();

 private:
  std::string label_;
  std::chrono::steady_clock::time_point start_;
  std::atomic<int> percent_shown_ = -1;
};

/// Throws if anything printed so far did not reach standard output.
void flush_output();

/// To standard error, after the program's name, with no control character but its line ends.
void print_message(std::string_view message);

void print_warnings(std::span<const std::string> warnings);

}  // namespace cloudsieve
