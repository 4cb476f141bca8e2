#pragma once

#include <mutex>
#include <optional>

namespace cloudsieve::tiling {

/// A value that whichever thread first asks for it makes.
template <class T>
class Once {
 public:
  template <class Make>
  const T& get(Make make) const {
    const std::scoped_lock lock(mutex_);
    if (!value_) value_.emplace(make());
    return *value_;
  }

 private:
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace cloudsieve::tiling
