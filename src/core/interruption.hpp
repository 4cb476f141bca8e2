#pragma once

#include <functional>

#include "core/progress.hpp"

namespace cloudsieve {

/// While it lasts, long work that this thread does with no Progress of its own calls `check` now and then, and always
/// on this thread. What that throws stops the work. It is for an interpreter, which hears of Ctrl+C only by asking.
class Interruptible {
 public:
  explicit Interruptible(std::function<void()> check);
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

 private:
  Progress before_;
};

/// That of this thread's Interruptible, or an empty one.
Progress interruption();

}  // namespace cloudsieve
