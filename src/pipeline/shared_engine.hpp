#pragma once

#include <functional>
#include <mutex>
#include <optional>

#include "compute/engine.hpp"

namespace cloudsieve {

/// One run's turns at an engine that several threads use.
class SharedEngine {
 public:
  /// With `may_fall_back`, the CPU does what the GPU has no room for, and all after that.
  SharedEngine(Engine& engine, std::mutex& turn, bool may_fall_back)
      : engine_(engine), turn_(turn), may_fall_back_(may_fall_back) {}

  /// `work` may be started a second time, on the CPU. Any thread may call it.
  void run(const std::function<void(Engine&)>& work);
  [[nodiscard]] bool has_fallen_back() const { return fallback_.has_value(); }

 private:
  Engine& engine_;
  std::mutex& turn_;
  bool may_fall_back_;
  std::mutex mutex_;
  std::optional<Engine> fallback_;
};

}  // namespace cloudsieve
