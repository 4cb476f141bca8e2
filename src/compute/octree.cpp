#include "compute/octree.hpp"

#include <thrust/sort.h>

#include "compute/morton.hpp"
#include "compute/system.hpp"

namespace cloudsieve {
namespace {

/// How many of some ascending keys are less than `key`.
HOST_DEVICE std::uint32_t count_below(const std::uint64_t* keys, std::uint32_t size, std::uint64_t key) {
  std::uint32_t low = 0;
  while (low < size) {
    const std::uint32_t middle = low + (size - low) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      size = middle;
    }
  }
  return low;
}

/// The coarsest level in whose grid a point is the first of its cell, from its code and that of the point before it.
HOST_DEVICE int level_after(std::uint64_t before, std::uint64_t code) {
  constexpr int deepest = morton_axis_bits;
  return before == code ? deepest : deepest - highest_one(before ^ code) / 3 - octree_grid_bits;
}

struct ThrustOctrees final : Octrees {
  using Octrees::Octrees;

  std::vector<std::uint32_t> place(std::span<const OctreeNode> all, std::span<const std::uint64_t> unsorted,
                                   std::optional<std::uint64_t> before, std::uint32_t* result) override {
    std::vector<std::uint64_t> leaf_codes;
    std::vector<std::uint32_t> leaf_numbers;
    for (std::uint32_t node = 0; node < all.size(); ++node) {
      if (!all[node].is_leaf) continue;
      leaf_codes.push_back(all[node].first_code);
      leaf_numbers.push_back(node);
    }
    const auto count = static_cast<std::uint32_t>(unsorted.size());
    const Scratch<OctreeNode> tree = to_device(device_, all);
    const Scratch<std::uint64_t> starts = to_device<std::uint64_t>(device_, leaf_codes);
    const Scratch<std::uint32_t> leaves = to_device<std::uint32_t>(device_, leaf_numbers);
    const Scratch<std::uint64_t> codes = to_device(device_, unsorted);
    const Scratch<std::uint64_t> keys(device_.arena(), count);
    const Scratch<std::uint32_t> order(device_.arena(), count);

    for_each_index(device_, count, [order = order.data()] DEVICE(std::uint32_t i) { order[i] = i; });
    thrust::stable_sort_by_key(policy(device_, count), codes.data(), codes.data() + count, order.data());
    for_each_index(
        device_, count,
        [nodes = tree.data(), starts = starts.data(), leaves = leaves.data(), codes = codes.data(), keys = keys.data(),
         order = order.data(), leaf_count = static_cast<std::uint32_t>(leaf_codes.size()), is_first = !before,
         last = before.value_or(0)] DEVICE(std::uint32_t i) {
          const int level = i == 0 && is_first ? 0 : level_after(i == 0 ? last : codes[i - 1], codes[i]);
          std::uint32_t node = leaves[count_below(starts, leaf_count, codes[i] + 1) - 1];
          while (nodes[node].level > 0 && nodes[node].level > level) node = nodes[node].parent;
          keys[i] = std::uint64_t{node} << 32 | (nodes[node].is_leaf ? order[i] : i);
        });
    thrust::stable_sort_by_key(policy(device_, count), keys.data(), keys.data() + count, order.data());

    std::vector<std::uint32_t> firsts(all.size() + 1);
    const Scratch<std::uint32_t> found(device_.arena(), firsts.size());
    for_each_index(device_, firsts.size(),
                   [found = found.data(), keys = keys.data(), count] DEVICE(std::uint32_t node) {
                     found[node] = count_below(keys, count, std::uint64_t{node} << 32);
                   });
    device_.download(firsts.data(), found.data(), firsts.size() * sizeof(std::uint32_t));
    device_.download(result, order.data(), count * sizeof(std::uint32_t));
    return firsts;
  }
};

}  // namespace

template <>
std::unique_ptr<Octrees> make_algorithms<Octrees, this_system>(Device& device) {
  return std::make_unique<ThrustOctrees>(device);
}

}  // namespace cloudsieve
