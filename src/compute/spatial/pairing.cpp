#include "compute/spatial/pairing.hpp"

#include "compute/sorting.hpp"
#include "compute/spatial/nearest.hpp"
#include "compute/spatial/patches.hpp"

namespace cloudsieve {
namespace {

constexpr std::uint32_t glimpse_pairs = 2048;
/// One thread sums so many in their order, and the host adds up the threads' sums in theirs.
constexpr std::uint32_t chunk_pairs = 128;

struct MovePoints {
  Points points;
  Matrix pose;
  Position* moved;
  HOST_DEVICE void operator()(std::uint32_t i) const { moved[i] = moved_by(pose, points.position(i)); }
};

/// From a moved point's nearest in the reference.
struct NoteOffset {
  const Pair* only_for;  ///< If set, points that have no pair here are passed over.
  Position* offsets;

  [[nodiscard]] DEVICE bool asks(std::uint32_t i) const { return only_for == nullptr || only_for[i].trust > 0; }
  template <class Nearest>
  DEVICE void operator()(std::uint32_t i, const Nearest& nearest) const {
    const Position& from = nearest.from();
    const Position to = nearest.position(0);
    offsets[i] = {from[0] - to[0], from[1] - to[1], from[2] - to[2]};
  }
};

struct NormalsView {
  const float* values;
  std::size_t count;

  explicit NormalsView(const Patches& patches) : values(data_of<float>(patches.normals)), count(patches.count) {}
  HOST_DEVICE Floats operator[](std::uint32_t i) const { return {values[i], values[count + i], values[2 * count + i]}; }
};

/// Generalised ICP (Segal, Haehnel and Thrun, 2009) gives each patch the covariance of a thin disc. The inverse of two
/// of those added is, but for a faint pull along the surface, a weight on the gap along the mean of their normals.
struct MakePair {
  /// The discs' squared thickness over their squared breadth, twice. Normals 11° apart halve a pair's weight.
  static constexpr float thickness = 0.02F;

  const Floats* centroids;
  NormalsView own_normals;
  NormalsView reference_normals;
  std::array<Floats, 3> turn;
  Floats shift;
  Pair* pairs;
  std::uint32_t* partners;

  [[nodiscard]] HOST_DEVICE Floats moved(std::uint32_t i) const {
    return {dot(turn[0], centroids[i]) + shift[0], dot(turn[1], centroids[i]) + shift[1],
            dot(turn[2], centroids[i]) + shift[2]};
  }

  /// `offset` is from the partner.
  [[nodiscard]] HOST_DEVICE Pair with(std::uint32_t i, const Floats& offset) const {
    Pair pair{.place = moved(i)};
    Floats own{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      own[axis] = dot(turn[axis], own_normals[i]);
      // Midway, where a turn about the middle of a sphere changes no gap.
      pair.place[axis] -= offset[axis] / 2;
    }
    const Floats other = reference_normals[partners[i]];
    const float cosine = dot(own, other);
    // A patch on a line has a normal of NaNs.
    if (!(std::abs(cosine) < 2)) return {};
    const float side = cosine < 0 ? -1 : 1;
    const float to_unit = 1 / std::sqrt(2 + 2 * std::abs(cosine));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      pair.normal[axis] = (own[axis] + side * other[axis]) * to_unit;
      pair.discord[axis] = (own[axis] - side * other[axis]) * to_unit;
    }
    pair.gap = dot(offset, pair.normal);
    pair.trust = thickness / (1 + thickness - std::abs(cosine));
    return pair;
  }
};

struct PairPatch {
  MakePair make;
  Tree<float> tree;
  const Floats* reference_centroids;
  float squared_reach;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const Floats from = make.moved(i);
    NearestPatch nearest{squared_reach};
    if (const std::uint32_t last = make.partners[i]; last != NearestPatch::none)
      nearest.offer(squared_length(difference(from, reference_centroids[last])), last);
    const std::uint32_t partner = make.partners[i] = nearest_patch(tree, from, nearest).patch;
    make.pairs[i] =
        partner != NearestPatch::none ? make.with(i, difference(from, reference_centroids[partner])) : Pair{};
  }
};

struct PairPoint {
  MakePair make;
  const Position* offsets;
  double gain;  ///< From their units to the local frame's.

  HOST_DEVICE void operator()(std::uint32_t i) const {
    if (make.pairs[i].trust == 0) return;
    const auto along = [&](std::size_t axis) { return static_cast<float>(offsets[i][axis] * gain); };
    make.pairs[i] = make.with(i, {along(0), along(1), along(2)});
  }
};

struct Glimpse {
  const Pair* pairs;
  std::uint32_t stride;
  Pair* glimpse;
  HOST_DEVICE void operator()(std::uint32_t i) const { glimpse[i] = pairs[std::size_t{i} * stride]; }
};

struct SumChunk {
  const Pair* pairs;
  std::uint32_t count;
  std::array<float, 6> twist;
  Weights weights;
  float inverse_scale;
  PairSums<float>* sums;

  HOST_DEVICE void operator()(std::uint32_t chunk) const {
    PairSums<float> sum;
    for (std::uint32_t i = chunk * chunk_pairs; i < count && i < (chunk + 1) * chunk_pairs; ++i) {
      const Pair pair = pairs[i];
      const float gap = pair.gap_after(twist) * inverse_scale;
      const float square = pair.trust * gap * gap;
      const float within = greatest(1 - square, 0.0F);
      const float weight = pair.trust * (weights == Weights::cauchy ? 1 / (1 + square) : within * within);
      if (weight > 0) sum.add(pair, weight);
    }
    sums[chunk] = sum;
  }
};

class ThrustPairing final : public Pairing {
 public:
  using Pairing::Pairing;

  PointSample sample(const PointSet& set, const Bounds& region, std::uint32_t wanted) override {
    const Points& points = set.storage().points;
    const std::uint32_t most = std::min(wanted, points.count);
    // With so many slots, a small cloud loses few points.
    const std::uint32_t size = std::bit_ceil(2 * most + (1U << 14));
    const Scratch<std::uint64_t> slots(device_.arena(), size);
    const Scratch<std::uint32_t> count(device_.arena(), 1);
    const SampleTable table{points, slots.data(), size - 1, std::bit_ceil(std::uint64_t{points.count} + 1) - 1};
    PointSample sample{allocate<Position>(std::min(size, points.count))};
    // Where most points are in heaps or outside the region, it takes a larger share of them.
    for (double share = static_cast<double>(wanted) / points.count;; share *= wanted / (sample.count + 1.0)) {
      device_.fill(slots.data(), 0xFF, size * sizeof(std::uint64_t));
      device_.fill(count.data(), 0, sizeof(std::uint32_t));
      const std::uint64_t highest_hash = share < 1 ? static_cast<std::uint64_t>(0x1p64 * share) : ~std::uint64_t{0};
      for_each_index(device_, points.count, ContendForSlot{table, region, highest_hash});
      for_each_index(device_, size / ListHolders::run,
                     ListHolders{table, data_of<Position>(sample.positions), count.data()});
      sample.count = device_.download(count.data());
      if (share >= 1 || sample.count >= wanted / 2) return sample;
    }
  }

  SortedSample sort(PointSample sample, const LocalFrame& frame) override {
    const std::uint32_t count = sample.count;
    const Scratch<std::uint64_t> codes(device_.arena(), count);
    for_each_index(device_, count, EncodeSampled{data_of<Position>(sample.positions), FixedPoint(frame), codes.data()});
    Allocation order = allocate<std::uint32_t>(count);
    order_by_code(device_, 0, count, CodeOfSampled{codes.data()}, data_of<std::uint32_t>(order));
    const Scratch<std::uint8_t> levels(device_.arena(), count);
    for_each_index(device_, count, CountStartingLevels{codes.data(), data_of<std::uint32_t>(order), levels.data()});
    return {std::move(sample), std::move(order), download(levels, count)};
  }

  Patches patches_of(const SortedSample& sorted, const LocalFrame& frame,
                     std::span<const std::uint32_t> starts) override {
    const auto count = static_cast<std::uint32_t>(starts.size() - 1);
    Patches patches{.count = count, .centroids = allocate<Floats>(count), .points = allocate<Position>(count)};
    for_each_index(device_, count,
                   AverageSampled{data_of<Position>(sorted.sample.positions), data_of<std::uint32_t>(sorted.order),
                                  to_device(device_, starts).data(), FixedPoint(frame),
                                  data_of<Floats>(patches.centroids), data_of<Position>(patches.points)});
    device_.wait();
    return patches;
  }

  Patches patches_of(const Patches& finer, std::span<const std::uint32_t> starts) override {
    const auto count = static_cast<std::uint32_t>(starts.size() - 1);
    Patches patches{.count = count, .centroids = allocate<Floats>(count)};
    for_each_index(device_, count,
                   AverageFiner{data_of<Floats>(finer.centroids), to_device(device_, starts).data(),
                                data_of<Floats>(patches.centroids)});
    device_.wait();
    return patches;
  }

  void pair(const Patches& moving, const Matrix& pose, const Patches& reference, double reach, Pairs& pairs) override {
    for_each_unevenly(device_, pairs.count,
                      PairPatch{pair_maker(moving, pose, reference, pairs), Tree<float>(reference.indexed->storage()),
                                data_of<Floats>(reference.centroids), static_cast<float>(reach * reach)});
    take_glimpse(pairs);
  }

  void pair_points(const Patches& moving, const Matrix& pose, const Matrix& world_pose, const Patches& patches,
                   PointSet& reference, const LocalFrame& frame, Pairs& pairs, const Progress& progress) override {
    const Scratch<Position> offsets =
        offsets_from(reference, positions(moving.points.get(), moving.count), world_pose, pairs.pairs.data(), progress);
    for_each_index(device_, pairs.count,
                   PairPoint{pair_maker(moving, pose, patches, pairs), offsets.data(), 1 / frame.unit});
    take_glimpse(pairs);
  }

  PairSums<double> sum(const Pairs& pairs, const Twist& twist, Weights weights, double scale) override {
    const std::uint32_t chunks = (pairs.count + chunk_pairs - 1) / chunk_pairs;
    const Scratch<PairSums<float>> sums(device_.arena(), chunks);
    SumChunk sum_chunk{pairs.pairs.data(), pairs.count, {}, weights, static_cast<float>(1 / scale), sums.data()};
    for (std::size_t i = 0; i < twist.size(); ++i) sum_chunk.twist[i] = static_cast<float>(twist[i]);
    for_each_index(device_, chunks, sum_chunk);
    PairSums<double> total;
    for (const PairSums<float>& chunk : download(sums, chunks)) total.add(chunk);
    return total;
  }

  std::vector<double> squared_distances(const PointSample& sample, const Matrix& pose, PointSet& reference,
                                        const Progress& progress) override {
    const Scratch<Position> offsets =
        offsets_from(reference, positions(sample.positions.get(), sample.count), pose, nullptr, progress);
    std::vector<double> squares;
    squares.reserve(sample.count);
    for (const Position& offset : download(offsets, sample.count)) squares.push_back(squared_distance(offset, {}));
    return squares;
  }

 private:
  template <class T>
  Allocation allocate(std::size_t count) {
    return device_.allocate((count + 1) * sizeof(T));
  }

  template <class T>
  std::vector<T> download(const Scratch<T>& array, std::size_t count) {
    std::vector<T> values(count);
    device_.download(values.data(), array.data(), count * sizeof(T));
    return values;
  }

  static Points positions(const void* values, std::uint32_t count) {
    return {.coordinates = static_cast<const std::byte*>(values), .count = count, .type = ScalarType::float64};
  }

  Scratch<Position> offsets_from(PointSet& reference, const Points& points, const Matrix& pose, const Pair* only_for,
                                 const Progress& progress) {
    const Scratch<Position> moved(device_.arena(), points.count);
    for_each_index(device_, points.count, MovePoints{points, pose, moved.data()});
    Scratch<Position> offsets(device_.arena(), points.count);
    for_each_nearest<1>(device_, reference.storage(), {.points = positions(moved.data(), points.count)}, progress,
                        NoteOffset{only_for, offsets.data()});
    return offsets;
  }

  static MakePair pair_maker(const Patches& moving, const Matrix& pose, const Patches& reference, const Pairs& pairs) {
    MakePair make{.centroids = data_of<Floats>(moving.centroids),
                  .own_normals = NormalsView(moving),
                  .reference_normals = NormalsView(reference),
                  .pairs = pairs.pairs.data(),
                  .partners = pairs.partners.data()};
    for (std::size_t i = 0; i < 12; ++i)
      (i % 4 < 3 ? make.turn[i / 4][i % 4] : make.shift[i / 4]) = static_cast<float>(pose[i / 4][i % 4]);
    return make;
  }

  void take_glimpse(Pairs& pairs) {
    const std::uint32_t stride = pairs.count / glimpse_pairs + 1;
    const std::uint32_t count = (pairs.count - 1) / stride + 1;
    const Scratch<Pair> glimpse(device_.arena(), count);
    for_each_index(device_, count, Glimpse{pairs.pairs.data(), stride, glimpse.data()});
    pairs.glimpse = download(glimpse, count);
  }
};

}  // namespace

template <>
std::unique_ptr<Pairing> make_algorithms<Pairing, this_system>(Device& device) {
  return std::make_unique<ThrustPairing>(device);
}

}  // namespace cloudsieve
