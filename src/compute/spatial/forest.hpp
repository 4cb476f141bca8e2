#pragma once

// Only the algorithms' source files include this.

#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

/// An atomic minimum, as for 64 bits.
DEVICE inline void lower_to(std::uint32_t* target, std::uint32_t value) {
#ifdef __CUDACC__
  if (value < *target) atomicMin(target, value);
#else
  const std::atomic_ref shared(*target);
  std::uint32_t seen = shared.load(std::memory_order_relaxed);
  while (value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed)) {
  }
#endif
}

/// Disjoint sets that any number of threads may join at once (Jaiganesh and Burtscher, 2018). A parent is never greater
/// than its child, so each set's root is its least member, whatever the order of the joins.
struct Forest {
  std::uint32_t* parents;

  /// It halves the path on its way. Any ancestor is as good a parent as another, so a lost race does no harm.
  [[nodiscard]] DEVICE std::uint32_t root_of(std::uint32_t member) const {
    for (std::uint32_t parent = parent_of(member); parent != member; parent = parent_of(member)) {
      const std::uint32_t grandparent = parent_of(parent);
      if (grandparent == parent) return parent;
      set_parent(member, grandparent);
      member = grandparent;
    }
    return member;
  }

  /// Returns the root of the two.
  [[nodiscard]] DEVICE std::uint32_t join(std::uint32_t a, std::uint32_t b) const {
    for (a = root_of(a), b = root_of(b); a != b;) {
      const std::uint32_t greater = std::max(a, b);
      a = std::min(a, b);
      const std::uint32_t parent = replace_if(parents + greater, greater, a);
      b = parent == greater ? a : root_of(parent);
    }
    return a;
  }

  // A multiprocessor's own cache would go on showing sets apart that others have joined.
  [[nodiscard]] DEVICE std::uint32_t parent_of(std::uint32_t member) const {
#ifdef __CUDACC__
    return static_cast<const volatile std::uint32_t*>(parents)[member];
#else
    return std::atomic_ref(parents[member]).load(std::memory_order_relaxed);
#endif
  }
  DEVICE void set_parent(std::uint32_t member, std::uint32_t parent) const {
#ifdef __CUDACC__
    static_cast<volatile std::uint32_t*>(parents)[member] = parent;
#else
    std::atomic_ref(parents[member]).store(parent, std::memory_order_relaxed);
#endif
  }
};

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE
