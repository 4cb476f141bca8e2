#include "compute/spatial/shortlist.hpp"

#include "compute/spatial/candidates.hpp"

#ifdef __CUDACC__
#include "compute/spatial/warp_shortlist.hpp"
#endif

namespace cloudsieve::inline SYSTEM_NAMESPACE {

#ifndef __CUDACC__
namespace {

template <class T, int Capacity>
struct FillShortlist {
  Tree<T> tree;
  std::uint32_t first;
  Shortlists lists;

  void operator()(std::uint32_t i) const {
    const PacketProbe<T> probe = probe_packet(tree, first + i);
    const OwnStretch own(first + i, packet_points, lists.wanted, tree.points.count);
    Candidates<Capacity> candidates(lists.wanted, tree.points.margin);
    std::array<std::uint32_t, max_runs> run_starts;
    std::uint32_t runs = 0;
    typename OutwardWalk<T>::Stack waiting;
    OutwardWalk<T> walk(tree.nodes, own.middle, waiting);
    for (std::uint32_t begin = own.begin, end = own.end;;) {
      std::uint32_t tag = runs * run_tags;
      for (std::uint32_t start = begin; start < end; start += run_tags) run_starts[runs++] = start;
      for (std::uint32_t point = begin; point < end; ++point) candidates.offer(probe.to(tree[point]), tag++);

      const Lanes<float> limit = candidates.box_limit();
      Node<T> leaf;
      const bool has_more = walk.next([&](const Node<T>& node) { return any_lane(probe.to(node.box) < limit); }, leaf);
      if (!has_more || runs == max_runs) return candidates.write(lists, i, run_starts.data(), !has_more);
      begin = leaf.first;
      end = leaf.first + leaf.size;
      if (begin >= own.begin) begin = std::max(begin, own.end);
      if (end <= own.end) end = std::min(end, own.begin);
    }
  }
};

}  // namespace
#endif

void fill_shortlists(Device& device, const PointSet::Storage& set, std::uint32_t first, std::uint32_t count,
                     const Shortlists& lists) {
  visit_coordinate(set.points.type, [&](auto zero) {
    using T = decltype(zero);
    const Tree<T> tree(set);
    if (lists.wanted <= 9) return for_each_packet(device, count, FillShortlist<T, 9>{tree, first, lists});
    if (lists.wanted <= 17) return for_each_packet(device, count, FillShortlist<T, 17>{tree, first, lists});
    for_each_packet(device, count, FillShortlist<T, Shortlists::most_wanted>{tree, first, lists});
  });
}

}  // namespace cloudsieve::inline SYSTEM_NAMESPACE
