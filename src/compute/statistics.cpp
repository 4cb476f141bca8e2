#include "compute/statistics.hpp"

#include "compute/lanes.hpp"
#include "compute/moments.hpp"

namespace cloudsieve {
namespace {

using Extents = Statistics::Extents;

struct Join {
  HOST_DEVICE KeyRange operator()(KeyRange a, KeyRange b) const { return a.joined(b); }
  HOST_DEVICE Extents operator()(const Extents& a, const Extents& b) const {
    return {a[0].joined(b[0]), a[1].joined(b[1]), a[2].joined(b[2]), a[3].joined(b[3])};
  }
};

/// The extent of some of a lane's points, NaN and all. Thrust inlines a reduction's functor many times over, and this
/// is most of it.
HOST_DEVICE OUT_OF_LINE KeyRange scan_keys(const std::byte* block, ScalarType type, std::uint32_t index,
                                           LaneBits bits) {
  return visit_width(size_of(type), [&](auto stored) {
    const KeyReader<decltype(stored)> reader(block, type);
    using Word = typename decltype(reader)::Word;
    Word low = ~Word{0};
    Word high = 0;
    const auto take = [&](Word key) {
      low = std::min(low, key);
      high = std::max(high, key);
    };
    constexpr std::uint32_t batch = sizeof stored == 8 ? 4 : 8;
    if (bits == all_points) {
      reader.template for_each<batch>(Lane{0, index}, all_points, take);
    } else {
      reader.template for_each<batch / 2>(Lane{0, index}, bits, take);
    }
    return low <= high ? KeyRange{low, high} : KeyRange{};
  });
}

/// The extent of those that are finite. `all_finite` is cleared if one is not.
HOST_DEVICE KeyRange scan_extent(const ColumnView& column, Lane lane, LaneBits bits, bool& all_finite) {
  const KeyRange finite = finite_keys(column.encoding.type);
  KeyRange extent = scan_keys(start_of(column, lane.block), column.encoding.type, lane.index, bits);
  if (finite.holds(extent)) return extent;
  // The others lie at the two ends, and are rare enough to be worth a second reading.
  all_finite = false;
  extent = {};
  for_each_point(lane, bits, [&](std::uint32_t point, LaneBits) {
    if (const Key key = column.key_at(point); finite.holds(key)) extent = extent.joined({key, key});
  });
  return extent;
}

struct IndexBlock {
  ColumnView column;
  MaskView mask;

  HOST_DEVICE void operator()(std::uint32_t block) const {
    BlockRange range{.points = mask.counts[block]};
    for (Lane lane{block, 0}; lane.index < Lane::per_block && range.points > 0; ++lane.index) {
      range.finite = range.finite.joined(scan_extent(column, lane, load_bits(mask, lane), range.all_finite));
    }
    column.blocks[block] = range;
  }
};

/// The same in two passes, for a cloud with too few blocks to occupy a GPU.
struct IndexLane {
  static constexpr std::uint32_t most_blocks = 1024;

  ColumnView column;
  MaskView mask;
  BlockRange* lanes;

  HOST_DEVICE void operator()(Lane lane) const {
    BlockRange range{.points = mask.counts[lane.block]};
    if (range.points > 0) range.finite = scan_extent(column, lane, load_bits(mask, lane), range.all_finite);
    lanes[lane.block * Lane::per_block + lane.index] = range;
  }
};

struct JoinLanes {
  const BlockRange* lanes;
  BlockRange* blocks;

  HOST_DEVICE void operator()(std::uint32_t block) const {
    const BlockRange* own = lanes + block * Lane::per_block;
    BlockRange range = own[0];
    for (std::uint32_t lane = 1; lane < Lane::per_block; ++lane) {
      range.finite = range.finite.joined(own[lane].finite);
      range.all_finite &= own[lane].all_finite;
    }
    blocks[block] = range;
  }
};

struct RangeOf {
  const BlockRange* blocks;
  HOST_DEVICE KeyRange operator()(std::uint32_t block) const { return blocks[block].finite; }
};

/// Up to four columns; an unused one has no segments.
using Columns = std::array<ColumnView, Statistics::max_extents>;

/// Keys that are certainly reached: a wholly kept block's range, and one kept point of any other block.
struct CertainExtents {
  Columns columns;
  MaskView mask;

  HOST_DEVICE Extents operator()(std::uint32_t block) const {
    Extents extents;
    const std::uint32_t count = mask.counts[block];
    if (count == 0) return extents;
    const auto* words = reinterpret_cast<const std::uint64_t*>(mask.bits);
    std::uint32_t word = block * (block_points / 64);
    while (count < block_points && words[word] == 0) ++word;
    const std::uint32_t point = word * 64 + (count < block_points ? lowest_one(words[word]) : 0);
    UNROLL
    for (std::size_t i = 0; i < Statistics::max_extents; ++i) {
      const ColumnView& column = columns[i];
      if (column.blocks == nullptr) continue;
      if (column.blocks[block].points == count) {
        extents[i] = column.blocks[block].finite;
      } else if (const Key key = column.key_at(point); finite_keys(column.encoding.type).holds(key)) {
        extents[i] = {key, key};
      }
    }
    return extents;
  }
};

/// For each column, the blocks whose range reaches beyond what is certain. They lie along the box's faces.
struct OpenBlocks {
  Columns columns;
  MaskView mask;
  const Extents* certain;
  std::uint32_t* lists;  ///< Each has room for every block.
  std::uint32_t* lengths;
};

struct ListOpenBlocks : OpenBlocks {
  HOST_DEVICE void operator()(std::uint32_t block) const {
    if (mask.counts[block] == 0) return;
    UNROLL
    for (std::size_t i = 0; i < Statistics::max_extents; ++i) {
      const ColumnView& column = columns[i];
      if (column.segments == nullptr || (column.blocks != nullptr && (*certain)[i].holds(column.blocks[block].finite)))
        continue;
      lists[i * mask.blocks + add_to(lengths + i, 1U)] = block;
    }
  }
};

/// The host does not know the lists' lengths, so each has a fixed number of readers, which a lane's block numbers. One
/// column to a reader takes half the registers that four do, so that enough readers run at once.
struct ReadOpenBlocks : OpenBlocks {
  std::uint32_t readers;
  Extents* found;  ///< With each high key inverted, so that both ends are minima.

  HOST_DEVICE void operator()(Lane reader) const {
    const std::uint32_t i = reader.block / readers;
    const ColumnView column = i == 0 ? columns[0] : i == 1 ? columns[1] : i == 2 ? columns[2] : columns[3];
    const KeyRange finite = finite_keys(column.encoding.type);
    const KeyRange start = (*certain)[i];
    KeyRange extent = start;
    for (std::uint32_t place = reader.block % readers; place < lengths[i]; place += readers) {
      const Lane lane{lists[i * mask.blocks + place], reader.index};
      read_keys(column, lane.block, [&](const auto& keys) {
        using Word = typename std::remove_reference_t<decltype(keys)>::Word;
        Word low = ~Word{0};
        Word high = 0;
        keys.for_each(lane, load_bits(mask, lane), [&](Word key) {
          if (!is_within(key, finite)) return;
          low = std::min(low, key);
          high = std::max(high, key);
        });
        if (low <= high) extent = extent.joined({low, high});
      });
    }
    if (extent.low < start.low) lower_to(&(*found)[i].low, extent.low);
    if (extent.high > start.high) lower_to(&(*found)[i].high, ~extent.high);
  }
};

/// For columns without the blocks' ranges.
struct LaneExtents {
  Columns columns;
  MaskView mask;

  HOST_DEVICE Extents operator()(Lane lane) const {
    Extents extents;
    const LaneBits bits = load_bits(mask, lane);
    bool unused = true;
    UNROLL
    for (std::size_t i = 0; i < Statistics::max_extents; ++i) {
      if (bits != 0 && columns[i].segments != nullptr) extents[i] = scan_extent(columns[i], lane, bits, unused);
    }
    return extents;
  }
};

struct Recount {
  Binning binning;
  Key least = 0;  ///< Of the span. A Binning places no key below it.
  /// The bins from the first up to the second, whose counts are known.
  std::uint32_t first_known = 0;
  std::uint32_t past_known = 0;

  [[nodiscard]] HOST_DEVICE bool knows(std::uint32_t low, std::uint32_t high) const {
    return first_known <= low && high < past_known;
  }
};

struct BinValues {
  ColumnView column;
  MaskView mask;
  const Recount* recount;

  template <class Add>
  HOST_DEVICE void operator()(Lane lane, Add add) const {
    const std::uint32_t count = mask.counts[lane.block];
    if (count == 0) return;
    const Binning binning = recount->binning;
    const Key least = recount->least;
    const auto raised = [least](auto key) { return std::max(key, static_cast<decltype(key)>(least)); };
    const BlockRange block = column.blocks[lane.block];
    if (block.finite.empty()) return;
    const std::uint32_t low = binning.bin(std::max(block.finite.low, least));
    const std::uint32_t high = binning.bin(std::max(block.finite.high, least));
    if (recount->knows(low, high)) return;
    if (block.all_finite && low == high) {
      if (lane.index == 0) add(low, count);
      return;
    }
    const LaneBits bits = load_bits(mask, lane);
    read_keys(column, lane.block, [&](const auto& reader) {
      if (!is_float(column.encoding.type)) {
        reader.for_each(lane, bits, [&](auto key) { add(binning.integer_bin(raised(key)), 1); });
      } else {
        reader.for_each(lane, bits, [&](auto key) {
          if (is_within(key, block.finite)) add(binning.bin(raised(key)), 1);
        });
      }
    });
  }
};

/// A radix selection: each round counts the next byte of the keys that are still candidates.
struct Selection {
  KeyRange candidates;
  std::uint64_t rank;  ///< Among the candidates.
};

struct CountDigits {
  ColumnView column;
  MaskView mask;
  const Selection* selection;
  std::uint32_t shift;

  template <class Add>
  HOST_DEVICE void operator()(Lane lane, Add add) const {
    const KeyRange candidates = selection->candidates;
    const BlockRange block = column.blocks[lane.block];
    if (candidates.empty() || (block.all_finite && candidates.common(block.finite).empty())) return;
    const LaneBits bits = load_bits(mask, lane);
    if (bits == 0) return;
    if (block.all_finite && block.finite.low >> shift == block.finite.high >> shift) {
      add(block.finite.low >> shift & 0xFF, count_ones(bits));
      return;
    }
    read_keys(column, lane.block, [&](const auto& reader) {
      reader.for_each(lane, bits, [&](auto key) {
        if (is_within(key, candidates)) add(key >> shift & 0xFF, 1);
      });
    });
  }
};

struct LaneMoments {
  ColumnView column;
  MaskView mask;
  const Extents* extents;

  HOST_DEVICE Moments operator()(Lane lane) const {
    Moments moments;
    const KeyRange extent = (*extents)[0];
    const LaneBits bits = load_bits(mask, lane);
    if (bits == 0 || extent.empty()) return moments;
    const Quantiser quantiser(column.encoding.type, extent);
    for_each_point(lane, bits, [&](std::uint32_t point, LaneBits) {
      if (const Key key = column.key_at(point); extent.holds(key)) moments.add(quantiser.units(key));
    });
    return moments;
  }
};

HOST_DEVICE void span_map(const ColumnView& painted, double low, double high, Summary& summary) {
  const double start = 0.5 * value_of(painted.encoding, painted.extent->low);
  const double span = 0.5 * value_of(painted.encoding, painted.extent->high) - start;
  summary.min[3] = low;
  summary.max[3] = high;
  // A field of one value has no span, and paints every point as 0.
  summary.paint_low = static_cast<float>((0.5 * low - start) / (span > 0 ? span : 1));
  summary.paint_high = static_cast<float>((0.5 * high - start) / (span > 0 ? span : 1));
}

struct ThrustStatistics final : Statistics {
  using Statistics::Statistics;

  void index_blocks(const ColumnView& column, const MaskView& mask) override {
    if (this_system == System::cuda && mask.blocks <= IndexLane::most_blocks) {
      const Scratch<BlockRange> lanes(device_.arena(), mask.blocks * Lane::per_block);
      for_each_lane(device_, mask.blocks, IndexLane{column, mask, lanes.data()});
      for_each_index(device_, mask.blocks, JoinLanes{lanes.data(), column.blocks});
    } else {
      for_each_index(device_, mask.blocks, IndexBlock{column, mask});
    }
    reduce_indices(device_, mask.blocks, RangeOf{column.blocks}, KeyRange{}, Join{}, column.extent);
  }

  void extents(std::span<const ColumnView> columns, const MaskView& mask, Extents* result) override {
    Columns all;
    std::copy(columns.begin(), columns.end(), all.begin());
    if (all[0].blocks == nullptr)
      return reduce_lanes(device_, mask.blocks, LaneExtents{all, mask}, Extents{}, Join{}, result);

    const Scratch<Extents> certain(device_.arena(), 1);
    const Scratch<std::uint32_t> lists(device_.arena(), max_extents * mask.blocks);
    const Scratch<std::uint32_t> lengths(device_.arena(), max_extents);
    device_.fill(lengths.data(), 0, max_extents * sizeof(std::uint32_t));
    device_.fill(result, 0xFF, sizeof *result);
    const OpenBlocks open{all, mask, certain.data(), lists.data(), lengths.data()};
    const std::uint32_t readers = std::min(mask.blocks, 16'384U);
    reduce_indices(device_, mask.blocks, CertainExtents{all, mask}, Extents{}, Join{}, certain.data());
    for_each_index(device_, mask.blocks, ListOpenBlocks{open});
    for_each_lane(device_, max_extents * readers, ReadOpenBlocks{open, readers, result});
    for_each_index(device_, max_extents, [result, certain = certain.data()] DEVICE(std::uint32_t i) {
      (*result)[i] = (*certain)[i].joined({(*result)[i].low, ~(*result)[i].high});
    });
  }

  void summarise(const PositionView& position, const ColumnView* painted, const KeyRange* paint_limits,
                 const MaskView& mask, Summary* summary) override {
    const Columns columns{position[0], position[1], position[2], painted != nullptr ? *painted : ColumnView{}};
    const Scratch<Extents> found(device_.arena(), 1);
    extents(columns, mask, found.data());
    run_once(device_, [columns, paint_limits, summary, found = found.data()] DEVICE {
      Extents keys = *found;
      if (paint_limits != nullptr) {
        const KeyRange limited = keys[3].common(*paint_limits);
        if (limited.low < limited.high) keys[3] = limited;
      }
      for (std::size_t i = 0; i < max_extents; ++i) {
        summary->min[i] = keys[i].empty() ? 0 : value_of(columns[i].encoding, keys[i].low);
        summary->max[i] = keys[i].empty() ? 0 : value_of(columns[i].encoding, keys[i].high);
      }
      summary->paint_low = summary->paint_high = 0;
      if (keys[3].empty()) return;
      const Binning binning(columns[3].encoding.type, *columns[3].extent);
      summary->paint_low = binning.fraction(keys[3].low);
      summary->paint_high = binning.fraction(keys[3].high);
    });
  }

  void span_colours(const ColumnView& painted, double low, double high, Summary* summary) override {
    run_once(device_, [=] DEVICE { span_map(painted, low, high, *summary); });
  }

  void centre_colours(const ColumnView& painted, Summary* summary) override {
    run_once(device_, [=] DEVICE {
      const double widest = std::max(-summary->min[3], summary->max[3]);
      const double end = widest > 0 ? widest : 1;
      span_map(painted, -end, end, *summary);
    });
  }

  void histogram(const ColumnView& column, const MaskView& mask, const KeyRange* span, std::uint32_t* bins) override {
    histogram_within(column, mask, span, nullptr, nullptr, bins);
  }

  void histogram_within(const ColumnView& column, const MaskView& mask, const KeyRange* span, const KeyRange* passing,
                        const std::uint32_t* whole, std::uint32_t* bins) override {
    const Scratch<Recount> plan(device_.arena(), 1);
    run_once(device_, [column, span, passing, recount = plan.data()] DEVICE {
      const Binning binning(column.encoding.type, *span);
      const KeyRange extent = *column.extent;
      const KeyRange keys = passing != nullptr ? passing->common(extent) : KeyRange{};
      *recount = {binning, span->low};
      if (keys.empty()) return;
      recount->first_known = keys.low == extent.low ? 0 : binning.bin(std::max(keys.low, span->low)) + 1;
      recount->past_known = keys.high == extent.high ? histogram_bins : binning.bin(std::max(keys.high, span->low));
    });
    tally_lanes(device_, mask.blocks, BinValues{column, mask, plan.data()}, bins);
    if (whole == nullptr) return;
    for_each_index(device_, histogram_bins, [whole, bins, recount = plan.data()] DEVICE(std::uint32_t bin) {
      if (recount->knows(bin, bin)) bins[bin] = whole[bin];
    });
  }

  void narrow_to_percentile(const ColumnView& column, const MaskView& mask, Side side, double percent,
                            KeyRange* range) override {
    const ScalarType type = column.encoding.type;
    const Selection start{number_keys(type), 0};
    const auto selection = to_device<Selection>(device_, {&start, 1});
    const Scratch<std::uint32_t> digits(device_.arena(), histogram_bins);
    for (std::uint32_t round = 0; round < size_of(type); ++round) {
      const std::uint32_t shift = 8 * (size_of(type) - 1 - round);
      tally_lanes(device_, mask.blocks, CountDigits{column, mask, selection.data(), shift}, digits.data());
      run_once(device_, [=, state = selection.data(), counts = digits.data()] DEVICE {
        Selection next = *state;
        std::uint64_t total = 0;
        for (std::uint32_t digit = 0; digit < 256; ++digit) total += counts[digit];
        if (total == 0) {
          *range = state->candidates = {};
          return;
        }
        if (round == 0) next.rank = nearest_rank(percent, total);
        Key digit = 0;
        while (next.rank >= counts[digit]) next.rank -= counts[digit++];
        const Key low = (next.candidates.low >> shift >> 8 << 8 | digit) << shift;
        next.candidates = next.candidates.common({low, low | ((Key{1} << shift) - 1)});
        *state = next;
        if (shift == 0) *range = range->common(keys_passing(type, side, low));
      });
    }
  }

  void measure_spread(const ColumnView& column, const MaskView& mask, Spread* spread) override {
    const Scratch<Extents> found(device_.arena(), 1);
    const Scratch<Moments> sums(device_.arena(), 1);
    extents({&column, 1}, mask, found.data());
    reduce_lanes(device_, mask.blocks, LaneMoments{column, mask, found.data()}, Moments{}, cuda::std::plus<>{},
                 sums.data());
    run_once(device_, [spread, encoding = column.encoding, found = found.data(), moments = sums.data()] DEVICE {
      *spread = {(*found)[0], 0, 0};
      if (spread->extent.empty()) return;
      *spread = spread_from(encoding, spread->extent, moments->mean(), moments->deviation());
    });
  }

  void narrow_to_deviations(const Encoding& encoding, const Spread* spread, Side side, double deviations,
                            KeyRange* range) override {
    run_once(device_, [=] DEVICE { *range = range->common(keys_within(encoding, *spread, side, deviations)); });
  }
};

}  // namespace

template <>
std::unique_ptr<Statistics> make_algorithms<Statistics, this_system>(Device& device) {
  return std::make_unique<ThrustStatistics>(device);
}

}  // namespace cloudsieve
