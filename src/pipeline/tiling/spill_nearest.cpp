// The second search, on the host, for the few points whose neighbours may lie beyond their tile's margin.

#include <algorithm>
#include <map>
#include <mutex>
#include <queue>

#include "pipeline/tiling/stored_slice.hpp"

namespace cloudsieve::tiling {

/// Opens slices and blocks by their distance. It keeps the last few, since one position's serve the next.
class Spill::Seeker {
 public:
  Seeker(const Spill& spill, std::size_t count)
      : spill_(spill), count_(count), axes_(spill.format_.flagged_keys ? 2 : 3) {}

  void add_nearest(const Position& from, std::vector<PointId>& found) {
    near_.clear();
    bound_ = HUGE_VAL;
    std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting;
    for (std::uint32_t slice = 0; slice < spill_.slices_.size(); ++slice)
      waiting.push({squared_distance(from, spill_.slices_[slice].box), slice, whole_slice});
    while (!waiting.empty() && waiting.top().distance <= bound_) {
      const Waiting next = waiting.top();
      waiting.pop();
      if (next.block != whole_slice) {
        scan(from, next.slice, next.block);
        continue;
      }
      const std::span blocks = stored(next.slice).blocks();
      for (std::uint32_t block = 0; block < blocks.size(); ++block) {
        const Bounds& box = blocks[block].flagged;
        if (const double distance = squared_distance(from, box); box.min[0] <= box.max[0] && distance <= bound_)
          waiting.push({distance, next.slice, block});
      }
    }
    for (const auto& [distance, point] : near_) found.push_back(point);
  }

 private:
  static constexpr std::uint32_t whole_slice = ~0U;
  static constexpr std::size_t most_kept = 64;
  /// Of squared distances. The device measures some of them in floats.
  static constexpr double slack = 1 + 1e-5;

  struct Waiting {
    double distance;
    std::uint32_t slice;
    std::uint32_t block;
    auto operator<=>(const Waiting&) const = default;
  };
  using Points = std::vector<std::pair<Position, PointId>>;

  [[nodiscard]] double squared_distance(const Position& from, const Bounds& box) const {
    double sum = 0;
    for (std::size_t axis = 0; axis < axes_; ++axis) {
      const double gap = std::max({box.min[axis] - from[axis], from[axis] - box.max[axis], 0.0});
      sum += gap * gap;
    }
    return sum;
  }

  const Stored& stored(std::uint32_t slice) {
    if (slices_.size() >= most_kept && !slices_.contains(slice)) slices_.clear();
    return slices_.try_emplace(slice, spill_, slice).first->second;
  }

  /// Of a heap in one spot, as many as could be wanted.
  Points read(std::uint32_t slice, const Block& block) {
    const auto& flagged_keys = spill_.format_.flagged_keys;
    const std::vector<Column> columns = stored(slice).read(block, flagged_keys ? 4 : 3);
    const std::array axes{values_of(columns[1]), values_of(columns[2]), values_of(columns[3])};
    const bool is_heap = block.flagged.min == block.flagged.max;
    Points points;
    for (std::uint32_t i = 0; i < block.size && !(is_heap && points.size() == count_); ++i) {
      if (!flagged_keys || is_flagged(columns[4], i, *flagged_keys))
        points.push_back({{axes[0][i], axes[1][i], axes[2][i]}, PointId{slice} << 32 | (block.first + i)});
    }
    return points;
  }

  void scan(const Position& from, std::uint32_t slice, std::uint32_t block) {
    const std::pair key(slice, block);
    if (!blocks_.contains(key)) {
      if (blocks_.size() >= most_kept) blocks_.clear();
      blocks_[key] = read(slice, stored(slice).blocks()[block]);
    }
    const double of_height = axes_ == 3 ? 1 : 0;
    for (const auto& [at, point] : blocks_[key]) {
      const Position way{at[0] - from[0], at[1] - from[1], of_height * (at[2] - from[2])};
      const double distance = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
      if (distance <= bound_) near_.emplace_back(distance, point);
    }
    if (near_.size() < count_) return;
    const auto last = near_.begin() + static_cast<std::ptrdiff_t>(count_ - 1);
    std::ranges::nth_element(near_, last);
    bound_ = slack * last->first;
    std::erase_if(near_, [&](const auto& other) { return other.first > bound_; });
  }

  const Spill& spill_;
  std::size_t count_;
  std::size_t axes_;
  std::map<std::uint32_t, Stored> slices_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Points> blocks_;
  std::vector<std::pair<double, PointId>> near_;
  double bound_ = HUGE_VAL;
};

std::vector<Spill::PointId> Spill::nearest(std::span<const Position> positions, std::size_t count,
                                           const Progress& progress) const {
  constexpr std::size_t run = 256;
  std::mutex mutex;
  std::vector<PointId> all;
  formats::parallel_jobs((positions.size() + run - 1) / run, progress, [&](std::size_t index) {
    Seeker seeker(*this, count);
    std::vector<PointId> found;
    for (const Position& from : positions.subspan(index * run, std::min(run, positions.size() - index * run)))
      seeker.add_nearest(from, found);
    std::ranges::sort(found);
    const std::scoped_lock lock(mutex);
    std::ranges::unique_copy(found, std::back_inserter(all));
  });
  return all;
}

}  // namespace cloudsieve::tiling
