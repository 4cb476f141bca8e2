#pragma once

#include <memory>

#include "cloudsieve/cloud.hpp"

namespace cloudsieve::v1 {

/// A cloud's box in a buffer of the caller's own OpenGL 4.5 context, which must be current for every call and at the
/// end. With interop the box gets there without passing through the host.
class BoxBuffer {
 public:
  /// Each is three doubles, and each two are an edge, for GL_LINES. All are zero while no point is kept.
  static constexpr int vertices = 24;

  explicit BoxBuffer(const Cloud& cloud);
  ~BoxBuffer();
  BoxBuffer(const BoxBuffer&) = delete;
  BoxBuffer& operator=(const BoxBuffer&) = delete;

  /// Brings the buffer up to date, and returns its name, which never changes.
  unsigned update();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace cloudsieve::v1
