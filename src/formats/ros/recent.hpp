#pragma once

#include <algorithm>
#include <future>
#include <list>
#include <memory>
#include <mutex>

namespace cloudsieve::formats::ros {

/// The values that were asked for last, within a budget. Threads may make different ones at once, and wait for each
/// other for the same one. A failure is not remembered.
template <class Key, class Value>
class Recent {
 public:
  explicit Recent(std::size_t budget) : budget_(budget) {}

  /// `cost` tells how much of the budget a value takes. The latest stays, whatever it takes.
  template <class Make, class Cost>
  std::shared_ptr<const Value> get(const Key& key, const Make& make, const Cost& cost) {
    std::unique_lock lock(mutex_);
    if (const auto found = std::ranges::find(slots_, key, &Slot::key); found != slots_.end()) {
      slots_.splice(slots_.begin(), slots_, found);
      const auto value = found->value;
      lock.unlock();
      return value.get();
    }
    std::promise<std::shared_ptr<const Value>> promise;
    const auto own = slots_.insert(slots_.begin(), {key, promise.get_future()});
    lock.unlock();
    try {
      const std::shared_ptr<const Value> value(new Value(make()));  // It need not be movable.
      lock.lock();
      own->cost = std::max(cost(*value), budget_ / most_values + 1);
      promise.set_value(value);
      trim();
      return value;
    } catch (...) {
      if (!lock) lock.lock();
      promise.set_exception(std::current_exception());
      slots_.erase(own);
      throw;
    }
  }

 private:
  static constexpr std::size_t most_values = 512;

  struct Slot {
    Key key;
    std::shared_future<std::shared_ptr<const Value>> value;
    std::size_t cost = 0;  ///< 0 while it is being made.
  };

  void trim() {
    std::size_t total = 0;
    slots_.remove_if([&](const Slot& slot) {
      const bool is_latest = total == 0;
      total += slot.cost;
      return slot.cost != 0 && !is_latest && total > budget_;
    });
  }

  std::size_t budget_;
  std::mutex mutex_;
  std::list<Slot> slots_;  ///< The latest first.
};

}  // namespace cloudsieve::formats::ros
