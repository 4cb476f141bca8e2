#include "compute/stroking.hpp"

#include "compute/block_verdicts.hpp"
#include "compute/class_change.hpp"
#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

/// A block has a bit for each prism of a batch, so the working memory does not grow with their number.
constexpr std::uint32_t batch_words = 16;
constexpr std::uint32_t word_bits = 64;
constexpr std::size_t batch_prisms = std::size_t{batch_words} * word_bits;

/// A Prism as the device holds it, but for its box.
struct Cutter {
  std::uint32_t first_corner;
  std::uint32_t corners;
  Matrix view;
  std::array<Band, 3> bands;
  ClassChange change;
};

HOST_DEVICE bool overlap(const KeyBox& a, const KeyBox& b) {
  return !a[0].common(b[0]).empty() && !a[1].common(b[1]).empty() && !a[2].common(b[2]).empty();
}

struct Batch {
  const KeyBox* boxes;
  const Cutter* cutters;
  const Corner* corners;
  std::uint32_t count;
  PositionView position;
  MaskView mask;
  std::uint64_t* touching;  ///< For each block, the prisms that may hold a point of it.

  /// Those of the prisms in one word that may reach into a box. Integers turn most away, and doubles the rest.
  [[nodiscard]] HOST_DEVICE std::uint64_t narrowed(std::uint32_t word, std::uint64_t prisms, const KeyBox& box) const {
    std::uint64_t near = 0;
    for (; prisms != 0; prisms &= prisms - 1) {
      const std::uint32_t prism = word * word_bits + lowest_one(prisms);
      if (overlap(boxes[prism], box) &&
          judge_bands(box_of(position, box), cutters[prism].bands.data(), 3) != Verdict::none_pass)
        near |= prisms & -prisms;
    }
    return near;
  }
};

struct CullBlocks : Batch {
  HOST_DEVICE void operator()(std::uint32_t item) const {
    const std::uint32_t block = item / batch_words;
    const std::uint32_t word = item % batch_words;
    const std::uint32_t left = mask.counts[block] == 0 ? 0 : count - std::min(count, word * word_bits);
    const std::uint64_t all = left >= word_bits ? ~std::uint64_t{0} : (std::uint64_t{1} << left) - 1;
    touching[item] = all == 0 || position[0].blocks == nullptr ? all : narrowed(word, all, keys_of(position, block));
  }
};

struct LabelLanes : Batch {
  ColumnView classes;

  [[nodiscard]] HOST_DEVICE KeyBox box_at(std::uint32_t point) const {
    KeyBox box;
    UNROLL
    for (std::size_t axis = 0; axis < 3; ++axis) box[axis].low = box[axis].high = position[axis].key_at(point);
    return box;
  }

  HOST_DEVICE void cut(const Cutter& cutter, std::uint32_t point) const {
    const std::array<double, 3> values = values_at(position, point);
    if (!is_in_bands(cutter.bands.data(), 3, values) ||
        !is_in_polygon(corners + cutter.first_corner, cutter.corners, cutter.view, values))
      return;
    visit_width(size_of(classes.encoding.type), [&](auto zero) {
      auto& bits = classes.at<decltype(zero)>(point);
      if (cutter.change.applies_to(class_of(classes.encoding, bits)))
        bits = static_cast<decltype(zero)>(cutter.change.bits);
    });
  }

  HOST_DEVICE void operator()(Lane lane) const {
    const std::uint64_t* words = touching + std::size_t{lane.block} * batch_words;
    std::uint64_t any = 0;
    for (std::uint32_t word = 0; word < batch_words; ++word) any |= words[word];
    const LaneBits points = any != 0 ? load_bits(mask, lane) : 0;
    if (points == 0) return;

    // In a file's own order a block may span the tile, while a core's lane is a short piece of one scan line.
    KeyBox lane_box;
    for_each_point(lane, points, [&](std::uint32_t point, LaneBits) {
      const KeyBox box = box_at(point);
      UNROLL
      for (std::size_t axis = 0; axis < 3; ++axis) lane_box[axis] = lane_box[axis].joined(box[axis]);
    });
    for (std::uint32_t word = 0; word < batch_words; ++word) {
      const std::uint64_t near = narrowed(word, words[word], lane_box);
      for_each_point(lane, near != 0 ? points : 0, [&](std::uint32_t point, LaneBits) {
        const KeyBox box = box_at(point);
        for (std::uint64_t left = near; left != 0; left &= left - 1) {
          const std::uint32_t prism = word * word_bits + lowest_one(left);
          if (overlap(boxes[prism], box)) cut(cutters[prism], point);
        }
      });
    }
  }
};

struct ThrustStroking final : Stroking {
  using Stroking::Stroking;

  /// With room to grow, so that one more prism seldom takes a new piece of the arena.
  template <class T>
  Scratch<T> upload(const std::vector<T>& items) {
    Scratch<T> copy(device_.arena(), std::bit_ceil(items.size()));
    device_.copy(copy.data(), items.data(), items.size() * sizeof(T));
    return copy;
  }

  void label(std::span<const Prism> prisms, const PositionView& position, const MaskView& mask,
             const ColumnView& classes) override {
    std::vector<KeyBox> boxes;
    std::vector<Cutter> cutters;
    std::vector<Corner> corners;
    for (const Prism& prism : prisms) {
      KeyBox& box = boxes.emplace_back();
      for (std::size_t axis = 0; axis < 3; ++axis) {
        box[axis] = keys_passing(position[axis].encoding, Side::low, prism.box.min[axis])
                        .common(keys_passing(position[axis].encoding, Side::high, prism.box.max[axis]));
      }
      cutters.push_back({static_cast<std::uint32_t>(corners.size()), static_cast<std::uint32_t>(prism.outline.size()),
                         prism.view, prism.bands, ClassChange(prism.label, classes.encoding)});
      corners.insert(corners.end(), prism.outline.begin(), prism.outline.end());
    }
    const Scratch<KeyBox> all_boxes = upload(boxes);
    const Scratch<Cutter> all_cutters = upload(cutters);
    const Scratch<Corner> all_corners = upload(corners);
    const std::size_t words = std::size_t{mask.blocks} * batch_words;
    const Scratch<std::uint64_t> touching(device_.arena(), words);
    for (std::size_t first = 0; first < prisms.size(); first += batch_prisms) {
      const auto count = static_cast<std::uint32_t>(std::min(prisms.size() - first, batch_prisms));
      const Batch batch{all_boxes.data() + first, all_cutters.data() + first, all_corners.data(), count, position, mask,
                        touching.data()};
      for_each_index(device_, words, CullBlocks{batch});
      for_each_lane(device_, mask.blocks, LabelLanes{batch, classes});
    }
  }
};

}  // namespace

template <>
std::unique_ptr<Stroking> make_algorithms<Stroking, this_system>(Device& device) {
  return std::make_unique<ThrustStroking>(device);
}

}  // namespace cloudsieve
