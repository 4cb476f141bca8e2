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

/// A moved point's nearest in the reference.
struct Match {
  Position offset;  ///< From there.
  std::uint32_t place;
};

struct NoteMatch {
  const Pair* only_for;  ///< If set, points that have no pair here are passed over.
  Match* matches;

  [[nodiscard]] DEVICE bool asks(std::uint32_t i) const { return only_for == nullptr || only_for[i].trust > 0; }
  template <class Nearest>
  DEVICE void operator()(std::uint32_t i, const Nearest& nearest) const {
    const Position& from = nearest.from();
    const Position to = nearest.position(0);
    matches[i] = {{from[0] - to[0], from[1] - to[1], from[2] - to[2]}, nearest.place(0)};
  }
};

struct NormalsView {
  const float* values;
  std::size_t count;

  explicit NormalsView(const Patches& patches) : values(data_of<float>(patches.normals)), count(patches.count) {}
  HOST_DEVICE Floats operator[](std::uint32_t i) const { return {values[i], values[count + i], values[2 * count + i]}; }
};

constexpr float dot(const Floats& a, const Floats& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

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
  const Match* matches;
  double gain;  ///< From the matches' units to the local frame's.
  float squared_reach;
  bool keeps_partners;
  std::uint32_t* partners;
  Pair* pairs;
  Pair* glimpse;
  std::uint32_t glimpse_stride;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    if (!keeps_partners) partners[i] = matches[i].place;
    if (!keeps_partners || pairs[i].trust > 0) pairs[i] = pair_at(i);
    if (i % glimpse_stride == 0) glimpse[i / glimpse_stride] = pairs[i];
  }

  [[nodiscard]] HOST_DEVICE Pair pair_at(std::uint32_t i) const {
    Pair pair{};
    Floats offset{};
    Floats own{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      offset[axis] = static_cast<float>(matches[i].offset[axis] * gain);
      own[axis] = dot(turn[axis], own_normals[i]);
      // Midway, where a turn about the middle of a sphere changes no gap.
      pair.place[axis] = dot(turn[axis], centroids[i]) + shift[axis] - offset[axis] / 2;
    }
    const Floats other = reference_normals[partners[i]];
    const float cosine = dot(own, other);
    // A patch on a line has a normal of NaNs.
    if (!(dot(offset, offset) <= squared_reach && std::abs(cosine) < 2)) return {};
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

struct SumChunk {
  const Pair* pairs;
  std::uint32_t count;
  std::array<float, 6> twist;
  float inverse_scale;
  PairSums<float>* sums;

  HOST_DEVICE void operator()(std::uint32_t chunk) const {
    PairSums<float> sum;
    for (std::uint32_t i = chunk * chunk_pairs; i < count && i < (chunk + 1) * chunk_pairs; ++i) {
      if (pairs[i].trust > 0) add(pairs[i], sum);
    }
    sums[chunk] = sum;
  }

  HOST_DEVICE void add(const Pair& pair, PairSums<float>& sum) const {
    const float gap = pair.gap_after(twist) * inverse_scale;
    const float weight = pair.trust / (1 + pair.trust * gap * gap);
    const std::array<float, 6> slopes = pair.slopes(pair.normal);
    const std::array<float, 6> discords = pair.slopes(pair.discord);
    UNROLL
    for (std::size_t row = 0; row < 6; ++row) {
      sum.pull[row] += weight * slopes[row] * pair.gap;
      UNROLL
      for (std::size_t column = 0; column <= row; ++column) {
        sum.stiffness[row * (row + 1) / 2 + column] += weight * slopes[row] * slopes[column];
        sum.noise[row * (row + 1) / 2 + column] += weight * discords[row] * discords[column];
      }
    }
    for (std::size_t axis = 0; axis < 3; ++axis) sum.moments[axis] += weight * pair.place[axis];
    sum.moments[3] += weight * dot(pair.place, pair.place);
    sum.moments[4] += weight;
  }
};

template <std::size_t N>
void add_all(std::array<double, N>& total, const std::array<float, N>& more) {
  for (std::size_t i = 0; i < N; ++i) total[i] += more[i];
}

class ThrustPairing final : public Pairing {
 public:
  using Pairing::Pairing;

  PointSample sample(const PointSet& set, const Bounds& region, std::uint32_t most) override {
    const Points& points = set.storage().points;
    // With four slots to a point, a small cloud loses few.
    const auto slots = static_cast<std::uint32_t>(
        std::min<std::uint64_t>(most, std::bit_ceil(4 * std::uint64_t{points.count} + (1U << 14))));
    const Scratch<std::uint64_t> table(device_.arena(), slots);
    const Scratch<std::uint32_t> count(device_.arena(), 1);
    device_.fill(table.data(), 0xFF, slots * sizeof(std::uint64_t));
    device_.fill(count.data(), 0, sizeof(std::uint32_t));
    Allocation drawn = allocate<Position>(std::min(slots, points.count));
    for (Position* list : {static_cast<Position*>(nullptr), data_of<Position>(drawn)})
      for_each_index(device_, points.count, DrawSample{points, region, table.data(), slots - 1, list, count.data()});
    return {std::move(drawn), device_.download(count.data())};
  }

  SortedSample sort(PointSample sample, const LocalFrame& frame) override {
    const std::uint32_t count = sample.count;
    const CodeOfSampled code{data_of<Position>(sample.positions), FixedPoint(frame)};
    Allocation order = allocate<std::uint32_t>(count);
    order_by_code(device_, 0, count, code, data_of<std::uint32_t>(order));
    const Scratch<std::uint8_t> levels(device_.arena(), count);
    for_each_index(device_, count, CountStartingLevels{code, data_of<std::uint32_t>(order), levels.data()});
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

  void pair(const Patches& moving, const Matrix& pose, Patches& reference, double reach, Pairs& pairs,
            const Progress& progress) override {
    const Points centroids{.coordinates = moving.centroids.get(), .count = moving.count};
    const Scratch<Match> matches = match(centroids, pose, *reference.indexed, nullptr, progress);
    make_pairs(moving, pose, reference, matches, 1, reach, pairs);
  }

  void pair_points(const Patches& moving, const Matrix& pose, const Matrix& world_pose, const Patches& patches,
                   PointSet& reference, const LocalFrame& frame, Pairs& pairs, const Progress& progress) override {
    const Scratch<Match> matches =
        match(positions(moving.points.get(), moving.count), world_pose, reference, pairs.pairs.data(), progress);
    make_pairs(moving, pose, patches, matches, 1 / frame.unit, std::nullopt, pairs);
  }

  PairSums<double> sum(const Pairs& pairs, const Twist& twist, double scale) override {
    const std::uint32_t chunks = (pairs.count + chunk_pairs - 1) / chunk_pairs;
    const Scratch<PairSums<float>> sums(device_.arena(), chunks);
    SumChunk sum_chunk{pairs.pairs.data(), pairs.count, {}, static_cast<float>(1 / scale), sums.data()};
    for (std::size_t i = 0; i < twist.size(); ++i) sum_chunk.twist[i] = static_cast<float>(twist[i]);
    for_each_index(device_, chunks, sum_chunk);
    PairSums<double> total;
    for (const PairSums<float>& chunk : download(sums, chunks)) {
      add_all(total.stiffness, chunk.stiffness);
      add_all(total.noise, chunk.noise);
      add_all(total.pull, chunk.pull);
      add_all(total.moments, chunk.moments);
    }
    return total;
  }

  std::vector<double> squared_distances(const PointSample& sample, const Matrix& pose, PointSet& reference,
                                        const Progress& progress) override {
    const Scratch<Match> matches =
        match(positions(sample.positions.get(), sample.count), pose, reference, nullptr, progress);
    std::vector<double> squares;
    squares.reserve(sample.count);
    for (const Match& each : download(matches, sample.count)) squares.push_back(squared_distance(each.offset, {}));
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

  Scratch<Match> match(const Points& points, const Matrix& pose, PointSet& reference, const Pair* only_for,
                       const Progress& progress) {
    const Scratch<Position> moved(device_.arena(), points.count);
    for_each_index(device_, points.count, MovePoints{points, pose, moved.data()});
    Scratch<Match> matches(device_.arena(), points.count);
    for_each_nearest<1>(device_, reference.storage(), {.points = positions(moved.data(), points.count)}, progress,
                        NoteMatch{only_for, matches.data()});
    return matches;
  }

  /// With no `reach`, the pairs that there are keep their partners.
  void make_pairs(const Patches& moving, const Matrix& pose, const Patches& reference, const Scratch<Match>& matches,
                  double gain, std::optional<double> reach, Pairs& pairs) {
    const Scratch<Pair> glimpse(device_.arena(), glimpse_pairs);
    MakePair make{.centroids = data_of<Floats>(moving.centroids),
                  .own_normals = NormalsView(moving),
                  .reference_normals = NormalsView(reference),
                  .matches = matches.data(),
                  .gain = gain,
                  .squared_reach = reach ? static_cast<float>(*reach * *reach) : HUGE_VALF,
                  .keeps_partners = !reach,
                  .partners = pairs.partners.data(),
                  .pairs = pairs.pairs.data(),
                  .glimpse = glimpse.data(),
                  .glimpse_stride = pairs.count / glimpse_pairs + 1};
    for (std::size_t i = 0; i < 12; ++i)
      (i % 4 < 3 ? make.turn[i / 4][i % 4] : make.shift[i / 4]) = static_cast<float>(pose[i / 4][i % 4]);
    for_each_index(device_, pairs.count, make);
    pairs.glimpse = download(glimpse, (pairs.count - 1) / make.glimpse_stride + 1);
  }
};

}  // namespace

template <>
std::unique_ptr<Pairing> make_algorithms<Pairing, this_system>(Device& device) {
  return std::make_unique<ThrustPairing>(device);
}

}  // namespace cloudsieve
