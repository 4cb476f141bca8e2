#pragma once

#include <cstddef>
#include <map>
#include <mutex>

namespace cloudsieve {

/// PROJ's recent answers. It takes milliseconds over each, and a survey's thousand tiles all ask the same.
template <class Key, class Value>
class Memo {
 public:
  template <class Compute>
  Value get(const Key& key, Compute compute) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = values_.find(key); known != values_.end()) return known->second;
    if (values_.size() == capacity) values_.clear();
    return values_.emplace(key, compute()).first->second;
  }

 private:
  static constexpr std::size_t capacity = 64;

  std::mutex mutex_;
  std::map<Key, Value> values_;
};

}  // namespace cloudsieve
