#include "compute/labelling.hpp"

#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

/// A Label, for a column of one encoding.
struct Change {
  std::array<std::uint64_t, 4> from{};  ///< A bit for each class.
  bool from_any = false;
  Key bits = 0;  ///< Of the new class, as it is stored.

  Change(const std::optional<Label>& label, const Encoding& encoding) {
    if (!label) return;
    for (const std::uint8_t code : label->from) from[code / 64] |= std::uint64_t{1} << code % 64;
    from_any = label->from.empty();
    bits = KeyCodec<Key>(encoding.type).bits(keys_passing(encoding, Side::low, static_cast<double>(label->code)).low);
  }

  /// A code above 255 stands for a value that is no class.
  [[nodiscard]] constexpr bool applies_to(std::uint32_t code) const {
    // A computed index would move the words out of a GPU's registers.
    const std::uint64_t word = code < 128 ? (code < 64 ? from[0] : from[1]) : (code < 192 ? from[2] : from[3]);
    return from_any || (code < 256 && (word >> code % 64 & 1) != 0);
  }
};

template <class Bits>
struct Relabel {
  Relabelled classes;
  MaskView selected;
  Change kept;
  Change rejected;
  ColumnView score;

  [[nodiscard]] HOST_DEVICE std::uint32_t code_of(Bits bits) const {
    const Encoding& encoding = classes.after.encoding;
    if (encoding.type == ScalarType::uint8 && !encoding.is_scaled()) return bits;
    const double value = value_of(encoding, KeyCodec<Key>(encoding.type).key(bits));
    return value >= 0 && value < 256 && value == std::trunc(value) ? static_cast<std::uint32_t>(value) : 256;
  }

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
      const std::uint32_t code = code_of(values[i]);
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
