#include "compute/labelling.hpp"

#include "compute/class_change.hpp"
#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

template <class Bits>
struct Relabel {
  Relabelled classes;
  MaskView selected;
  ClassChange kept;
  ClassChange rejected;
  ColumnView score;

  HOST_DEVICE void operator()(std::uint32_t group) const {
    const std::uint32_t first = group * group_points;
    Group<Bits> values{};
    if (classes.before.segments != nullptr) memcpy(&values, &classes.before.at<Bits>(first), sizeof values);
    const std::uint32_t reaching = classes.reaching.bits[group];
    const std::uint32_t passing = selected.bits[group];
    UNROLL
    for (std::uint32_t i = 0; i < group_points; ++i) {
      if ((reaching >> i & 1) == 0) continue;
      const bool is_kept = (passing >> i & 1) != 0;
      if (!is_kept && score.segments != nullptr && std::isnan(score.at<float>(first + i))) continue;
      const std::uint32_t code = class_of(classes.after.encoding, values[i]);
      if (is_kept ? kept.applies_to(code) : rejected.applies_to(code))
        values[i] = static_cast<Bits>(is_kept ? kept.bits : rejected.bits);
    }
    *reinterpret_cast<Group<Bits>*>(&classes.after.at<Bits>(first)) = values;
  }
};

struct ThrustLabelling final : Labelling {
  using Labelling::Labelling;

  void relabel(const Relabelled& classes, const MaskView& selected, const Labels& labels,
               const ColumnView& score) override {
    const Encoding& encoding = classes.after.encoding;
    const auto run = [&](auto bits) {
      for_each_index(
          device_, std::uint64_t{selected.blocks} * block_groups,
          Relabel<decltype(bits)>{classes, selected, {labels.kept, encoding}, {labels.rejected, encoding}, score});
    };
    switch (size_of(encoding.type)) {
      case 1: return run(std::uint8_t{});
      case 2: return run(std::uint16_t{});
      case 4: return run(std::uint32_t{});
      default: return run(std::uint64_t{});
    }
  }
};

}  // namespace

template <>
std::unique_ptr<Labelling> make_algorithms<Labelling, this_system>(Device& device) {
  return std::make_unique<ThrustLabelling>(device);
}

}  // namespace cloudsieve
