#include "compute/spatial/shortlist.hpp"

#include "compute/spatial/packets.hpp"

namespace cloudsieve::inline SYSTEM_NAMESPACE {
namespace {

// A candidate is one float: its rough squared distance, with the low bits given over to a tag that says which point
// it is. Keeping the best in order is then a minimum and a maximum for each, in registers and with no branch.
constexpr std::uint32_t tags = 1U << 12;
constexpr std::uint32_t run_tags = std::bit_ceil(leaf_points);
constexpr std::uint32_t max_runs = tags / run_tags;
/// For what the tags change, on both sides of a comparison.
constexpr float tag_margin = 1.0011F;
constexpr float no_candidate = 1e38F;

using Keys = Lanes<float>;

DEVICE Keys with_tag(Keys distance, std::uint32_t tag) {
  return std::bit_cast<Keys>((std::bit_cast<Lanes<std::uint32_t>>(distance) & ~(tags - 1)) | tag);
}

/// `Capacity` is the most points that may be wanted.
template <class T, int Capacity>
struct FillShortlist {
  /// One more than is listed, to show that no close call is missing.
  static constexpr int slots = Capacity + Shortlists::close_calls + 1;

  Tree<T> tree;
  std::uint32_t first;
  Shortlists lists;

  DEVICE void operator()(std::uint32_t i) const {
    const PacketProbe<T> probe = probe_packet(tree, first + i);
    const float margin = tree.points.margin * tag_margin;
    // Slots that are not wanted hold 0, so that the last that is has a fixed place.
    const int unused = Capacity - lists.wanted;
    std::array<Keys, slots> best;
    UNROLL_FULLY
    for (int slot = 0; slot < slots; ++slot) best[slot] = splat<Keys>(slot < unused ? 0 : no_candidate);
    Keys limit = splat<Keys>(no_candidate);

    // The packet's own stretch of the curve comes first, and gives every point a limit.
    const std::uint32_t packet = std::min((first + i) / packet_points * packet_points, tree.points.count - 1);
    const std::uint32_t reach = std::max<std::uint32_t>(lists.wanted, leaf_points / 2);
    const std::uint32_t own_begin = packet - std::min(packet, reach);
    const std::uint32_t own_end = std::min(packet + packet_points + reach, tree.points.count);

    std::array<std::uint32_t, max_runs> run_starts;
    std::uint32_t runs = 0;
    typename OutwardWalk<T>::Stack waiting;
    OutwardWalk<T> walk(tree.nodes, std::min(packet + packet_points / 2, own_end - 1), waiting);
    for (std::uint32_t begin = own_begin, end = own_end;;) {
      std::uint32_t tag = runs * run_tags;
      for (std::uint32_t start = begin; start < end; start += run_tags) run_starts[runs++] = start;
      for (const Stored<T>*point = &tree[begin], *last = &tree[end]; point < last; ++point, ++tag) {
        const Keys distance = probe.to(*point);
        if (!any_lane(distance < limit)) continue;
        const Keys key = with_tag(least(distance, splat<Keys>(no_candidate)), tag);
        UNROLL_FULLY
        for (int slot = slots - 1; slot > 0; --slot) best[slot] = least(best[slot], greatest(best[slot - 1], key));
        best[0] = least(best[0], key);
        limit = best[Capacity - 1] * margin;
      }

      // Once the close calls overflow, more of them are of no use.
      const Keys box_limit = least(limit, with_tag(best[slots - 1], 0));
      Node<T> leaf;
      if (!walk.next([&](const Node<T>& node) { return any_in_packet(probe.to(node.box) < box_limit); }, leaf)) break;
      if (runs == max_runs) {
        // Those that wanted this leaf give up.
        const auto gives_up = probe.to(leaf.box) < box_limit;
        best[slots - 1] = gives_up ? Keys{} : best[slots - 1];
        end = begin;
        continue;
      }
      begin = leaf.first;
      end = leaf.first + leaf.size;
      if (begin >= own_begin) begin = std::max(begin, own_end);
      if (end <= own_end) end = std::min(end, own_begin);
    }

    for (std::uint32_t lane = 0; lane < thread_lanes; ++lane) {
      std::uint32_t size = 0;
      if (lane_of(best[slots - 1], lane) > lane_of(limit, lane)) {
        UNROLL_FULLY
        for (int slot = 0; slot < slots - 1; ++slot) {
          const float key = lane_of(best[slot], lane);
          if (slot < unused || key > lane_of(limit, lane)) continue;
          const std::uint32_t tag = std::bit_cast<std::uint32_t>(key) % tags;
          lists.entry(i + lane, size++) = run_starts[tag / run_tags] + tag % run_tags;
        }
      }
      lists.size(i + lane) = size;
    }
  }
};

}  // namespace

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
