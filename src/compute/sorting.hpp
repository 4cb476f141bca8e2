#pragma once

// Only the algorithms' source files include this.

#include <thrust/sort.h>

#include "compute/system.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {

template <class Code>
struct WordOfCode {
  Code code;
  std::uint32_t first;
  bool is_high;
  std::uint32_t* words;
  std::uint32_t* order;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    if (!is_high) order[i] = first + i;
    words[i] = code(order[i]) >> (is_high ? 32 : 0);
  }
};

/// Fills `order` with the `count` numbers from `first` on, sorted stably by their 64-bit `code(number)`.
template <class Code>
void order_by_code(Device& device, std::uint32_t first, std::uint32_t count, Code code, std::uint32_t* order) {
  if constexpr (this_system == System::cuda) {
    // A word at a time needs 12 bytes of scratch for each number, where whole codes would need 20.
    const Scratch<std::uint32_t> words(device.arena(), count);
    for (const bool is_high : {false, true}) {
      for_each_index(device, count, WordOfCode<Code>{code, first, is_high, words.data(), order});
      thrust::stable_sort_by_key(policy(device, count), words.data(), words.data() + count, order);
    }
  } else {
    const Scratch<std::uint64_t> codes(device.arena(), count);
    for_each_index(device, count, [=, codes = codes.data()](std::uint32_t i) {
      codes[i] = code(first + i);
      order[i] = first + i;
    });
    thrust::stable_sort_by_key(policy(device, count), codes.data(), codes.data() + count, order);
  }
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE
