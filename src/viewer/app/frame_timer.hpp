#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <optional>

#include "gl/handles.hpp"

namespace cloudsieve {

/// Times frames without waiting for them: the longer of the host's part and the GPU's, which OpenGL's timestamps
/// bracket because it waits for CUDA to unmap.
class FrameTimer {
 public:
  /// `frame` returns whether it did any work. One that starts while an earlier is still being timed is not timed.
  template <class Frame>
  void time(const Frame& frame) {
    if (is_pending_) {
      frame();
      return;
    }
    const auto start = std::chrono::steady_clock::now();
    glQueryCounter(stamps_[0].name(), GL_TIMESTAMP);
    is_pending_ = frame();
    glQueryCounter(stamps_[1].name(), GL_TIMESTAMP);
    host_milliseconds_ = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }

  [[nodiscard]] bool is_pending() const { return is_pending_; }

  /// Of the latest frame known to have finished.
  double milliseconds() {
    const auto query = [&](std::size_t stamp, GLenum what) {
      GLuint64 value = 0;
      glGetQueryObjectui64v(stamps_[stamp].name(), what, &value);
      return value;
    };
    if (is_pending_ && query(1, GL_QUERY_RESULT_AVAILABLE) != 0) {
      const auto nanoseconds = static_cast<double>(query(1, GL_QUERY_RESULT) - query(0, GL_QUERY_RESULT));
      milliseconds_ = std::max(host_milliseconds_, nanoseconds / 1e6);
      is_pending_ = false;
      is_new_ = true;
    }
    return milliseconds_;
  }

  /// The same, once for each frame that was timed.
  std::optional<double> take_timed() {
    return std::exchange(is_new_, false) ? std::optional(milliseconds_) : std::nullopt;
  }

 private:
  std::array<gl::Handle, 2> stamps_{gl::make_timestamp(), gl::make_timestamp()};
  bool is_pending_ = false;
  bool is_new_ = false;
  double host_milliseconds_ = 0;
  double milliseconds_ = 0;
};

}  // namespace cloudsieve
