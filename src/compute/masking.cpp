#include "compute/masking.hpp"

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

/// A PointTest as the device holds it.
struct Test {
  const Clause* clauses;
  std::uint32_t clause_count;
  bool inverted;
  MaskView output;
};

struct RunTests {
  MaskView input;
  const Test* tests;
  std::uint32_t test_count;

  HOST_DEVICE void operator()(Lane lane) const {
    LaneBits kept = load_bits(input, lane);
    for (const Test* test = tests; test != tests + test_count; ++test) {
      LaneBits passing = kept;
      for (std::uint32_t i = 0; i < test->clause_count && passing != 0; ++i) {
        passing &= points_passing(test->clauses[i], lane);
      }
      kept = test->inverted ? kept & ~passing : passing;
      store_bits(test->output, lane, kept);
    }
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
    std::vector<Clause> clauses;
    for (const PointTest& test : tests) clauses.insert(clauses.end(), test.clauses.begin(), test.clauses.end());
    const auto device_clauses = to_device<Clause>(device_, clauses);
    std::vector<Test> list;
    const Clause* next = device_clauses.data();
    for (const PointTest& test : tests) {
      list.push_back({next, static_cast<std::uint32_t>(test.clauses.size()), test.inverted, test.output});
      next += test.clauses.size();
    }
    const auto device_tests = to_device<Test>(device_, list);
    for_each_lane(device_, input.blocks, RunTests{input, device_tests.data(), static_cast<std::uint32_t>(list.size())});
    for (const PointTest& test : tests) count_blocks(device_, test.output);
  }

  void recount(const MaskView& mask) override { count_blocks(device_, mask); }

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
