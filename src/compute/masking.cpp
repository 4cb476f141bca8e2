#include "compute/masking.hpp"

#include "compute/block_verdicts.hpp"
#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

/// Which of the lane's points have a key in `range`, which is not empty.
HOST_DEVICE LaneBits points_within(const ColumnView& column, Lane lane, KeyRange range) {
  return read_keys(column, lane.block, [&](const auto& reader) {
    LaneBits bits = 0;
    UNROLL
    for (std::uint32_t step = 0; step < Lane::groups; ++step) {
      const auto group = reader.group(lane.group(step));
      std::uint32_t byte = 0;
      UNROLL
      for (std::uint32_t i = 0; i < group_points; ++i) byte |= (is_within(reader.key(group[i]), range) ? 1U : 0U) << i;
      bits |= LaneBits{byte} << 8 * step;
    }
    return bits;
  });
}

HOST_DEVICE LaneBits points_passing(const Clause& clause, Lane lane) {
  const KeyRange range = clause.computed != nullptr ? *clause.computed : clause.keys;
  const BlockRange block = clause.column.blocks[lane.block];
  if (range.empty() || (block.all_finite && range.common(block.finite).empty())) return 0;
  if (block.all_finite && range.holds(block.finite)) return all_points;
  return points_within(clause.column, lane, range);
}

template <class T>
struct Slice {
  const T* first;
  std::uint32_t count;

  [[nodiscard]] constexpr const T* begin() const { return first; }
  [[nodiscard]] constexpr const T* end() const { return first + count; }
};

/// A PointTest as the device holds it.
struct Test {
  Slice<Clause> clauses;
  bool any_clause;
  Slice<Instruction> program;
  Slice<Corner> polygon;
  Matrix polygon_view;
  Slice<Band> bands;
  PositionView position;
  bool inverted;
  MaskView output;
};

HOST_DEVICE Verdict verdict_on(const Test& test, std::uint32_t block) {
  if (test.position[0].blocks == nullptr) return Verdict::open;
  if (test.bands.count == 0 && test.program.count > 0) return Verdict::open;
  const BlockBox box = box_of(test.position, keys_of(test.position, block));
  const Verdict of_bands = judge_bands(box, test.bands.first, test.bands.count);
  if (of_bands == Verdict::none_pass || test.polygon.count == 0) return of_bands;
  const Verdict of_polygon = judge_polygon(box, test.polygon.first, test.polygon.count, test.polygon_view);
  return of_polygon == Verdict::all_pass ? of_bands : of_polygon;
}

HOST_DEVICE bool passes(const Test& test, std::uint32_t point) {
  const bool has_program = test.program.count > 0;
  if (has_program && !is_true(evaluate(test.program.begin(), test.program.end(), point))) return false;
  if (has_program && test.polygon.count == 0) return true;
  const std::array<double, 3> values = values_at(test.position, point);
  return (has_program || is_in_bands(test.bands.first, test.bands.count, values)) &&
         (test.polygon.count == 0 || is_in_polygon(test.polygon.first, test.polygon.count, test.polygon_view, values));
}

/// A pass of clauses alone is compiled apart, so that it does not pay for the interpreter's registers and stack.
template <bool PointByPoint>
struct RunTests {
  MaskView input;
  Slice<Test> tests;

  HOST_DEVICE void operator()(Lane lane) const {
    LaneBits kept = load_bits(input, lane);
    for (const Test& test : tests) {
      // The points whose fate is open: those that have failed no clause, or with any_clause passed none.
      LaneBits open = kept;
      for (const Clause& clause : test.clauses) {
        if (open != 0) open &= points_passing(clause, lane) ^ (test.any_clause ? all_points : 0);
      }
      LaneBits passing = test.any_clause ? kept & ~open : open;
      if (PointByPoint && passing != 0 && test.program.count + test.polygon.count + test.bands.count > 0) {
        const Verdict verdict = verdict_on(test, lane.block);
        if (verdict == Verdict::none_pass) passing = 0;
        for_each_point(lane, verdict == Verdict::open ? passing : 0, [&](std::uint32_t point, LaneBits bit) {
          if (!passes(test, point)) passing ^= bit;
        });
      }
      kept = test.inverted ? kept & ~passing : passing;
      store_bits(test.output, lane, kept);
    }
  }
};

struct FindFirst {
  Clause clause;
  MaskView mask;
  ColumnView source_index;
  std::uint64_t* result;

  HOST_DEVICE void operator()(Lane lane) const {
    if (mask.counts[lane.block] == 0) return;
    LaneBits bits = points_passing(clause, lane) & load_bits(mask, lane);
    if (source_index.segments == nullptr) bits &= -bits;
    for_each_point(lane, bits, [&](std::uint32_t point, LaneBits) {
      const std::uint64_t source = source_index.segments != nullptr ? source_index.at<std::uint32_t>(point) : point;
      lower_to(result, source << 32 | point);
    });
  }
};

struct KeepFinite {
  PositionView position;
  std::uint64_t points;
  MaskView output;

  HOST_DEVICE void operator()(Lane lane) const {
    LaneBits bits = 0;
    for (std::uint32_t step = 0; step < Lane::groups; ++step) {
      const std::uint64_t left = points - std::min<std::uint64_t>(points, lane.first_point(step));
      bits |= (left >= group_points ? LaneBits{0xFF} : (LaneBits{1} << left) - 1) << 8 * step;
    }
    for (const ColumnView& axis : position) {
      if (is_float(axis.encoding.type)) bits &= points_within(axis, lane, finite_keys(axis.encoding.type));
    }
    store_bits(output, lane, bits);
  }
};

struct AddDropped {
  MaskView before;
  MaskView after;
  MaskView dropped;

  HOST_DEVICE void operator()(Lane lane) const {
    store_bits(dropped, lane, load_bits(dropped, lane) | (load_bits(before, lane) & ~load_bits(after, lane)));
  }
};

struct CountOf {
  const std::uint16_t* counts;
  HOST_DEVICE std::uint64_t operator()(std::uint32_t block) const { return counts[block]; }
};

struct ThrustMasking final : Masking {
  using Masking::Masking;

  void keep_finite(const PositionView& position, std::uint64_t points, const MaskView& output) override {
    for_each_lane(device_, output.blocks, KeepFinite{position, points, output});
    count_blocks(device_, output);
  }

  void filter(const MaskView& input, std::span<const PointTest> tests) override {
    if (tests.empty()) return;
    std::vector<Scratch<std::byte>> copies;
    const auto copy = [&]<class T>(const std::vector<T>& items) {
      if (items.empty()) return Slice<T>{};
      copies.push_back(to_device(device_, std::as_bytes(std::span(items))));
      return Slice<T>{reinterpret_cast<const T*>(copies.back().data()), static_cast<std::uint32_t>(items.size())};
    };
    std::vector<Test> list;
    bool point_by_point = false;
    for (const PointTest& test : tests) {
      list.push_back({copy(test.clauses), test.any_clause, copy(test.program), copy(test.polygon), test.polygon_view,
                      copy(test.bands), test.position, test.inverted, test.output});
      point_by_point |= !test.program.empty() || !test.polygon.empty() || !test.bands.empty();
    }
    if (point_by_point) {
      for_each_lane(device_, input.blocks, RunTests<true>{input, copy(list)});
    } else {
      for_each_lane(device_, input.blocks, RunTests<false>{input, copy(list)});
    }
    for (const PointTest& test : tests) count_blocks(device_, test.output);
  }

  void add_dropped(const MaskView& before, const MaskView& after, const MaskView& dropped) override {
    for_each_lane(device_, dropped.blocks, AddDropped{before, after, dropped});
    count_blocks(device_, dropped);
  }

  void recount(const MaskView& mask) override { count_blocks(device_, mask); }

  void find_first(const ColumnView& column, Key key, const MaskView& mask, const ColumnView& source_index,
                  std::uint64_t* result) override {
    device_.fill(result, 0xFF, sizeof *result);
    for_each_lane(device_, mask.blocks, FindFirst{{column, {key, key}}, mask, source_index, result});
  }

  void count(const MaskView& mask, std::uint64_t* result) override {
    reduce_indices(device_, mask.blocks, CountOf{mask.counts}, std::uint64_t{0}, cuda::std::plus<>{}, result);
  }
};

}  // namespace

template <>
std::unique_ptr<Masking> make_algorithms<Masking, this_system>(Device& device) {
  return std::make_unique<ThrustMasking>(device);
}

}  // namespace cloudsieve
