#include "compute/spatial/planes.hpp"

#include "compute/spatial/storage.hpp"
#include "compute/system.hpp"

namespace cloudsieve {
namespace {

/// A PlaneFrame over stored numbers, in floats.
template <class T>
class StoredFrame {
 public:
  StoredFrame(const Points& points, const PlaneFrame& frame) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const double stored = (frame.origin[axis] - points.offset[axis]) / points.scale[axis];
      origin_[axis] = static_cast<T>(std::is_integral_v<T> ? std::rint(stored) : stored);
      for (std::size_t row = 0; row < 3; ++row)
        rows_[row][axis] = static_cast<float>(frame.rows[row][axis] * points.scale[axis]);
      rows_[axis][3] = static_cast<float>(frame.rows[axis][3]);
    }
  }

  [[nodiscard]] HOST_DEVICE float along(std::size_t row, const Stored<T>& point) const {
    float sum = rows_[row][3];
    for (std::size_t axis = 0; axis < 3; ++axis)
      sum += rows_[row][axis] * static_cast<float>(point[axis] - origin_[axis]);
    return sum;
  }

 private:
  Stored<T> origin_{};
  std::array<std::array<float, 4>, 3> rows_{};
};

constexpr std::uint64_t no_hash = ~std::uint64_t{0};

struct Sampled {
  std::uint64_t hash;
  Position position;
};

/// Each slot takes the point with the least hash. A first pass finds that hash, and a second the point.
template <class T>
struct FillSlots {
  Points points;
  StoredFrame<T> frame;
  bool has_frame;
  float lift;
  std::uint32_t slot_count;
  Sampled* slots;
  bool is_second = false;

  [[nodiscard]] HOST_DEVICE bool is_near_a_face(const Stored<T>& point) const {
    const float u = frame.along(0, point);
    const float v = frame.along(1, point);
    const float beyond = std::abs(std::abs(frame.along(2, point)) - 1) - lift;
    return beyond <= 0 || beyond * beyond <= u * u + v * v;
  }

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const Stored<T> point = points.stored<T>(i);
    if (has_frame && !is_near_a_face(point)) return;
    std::uint64_t hash = 0;
    for (const T coordinate : point) {
      hash += std::bit_cast<std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>(coordinate) + 1;
      hash = (hash ^ hash >> 32) * 0x9E37'79B9'7F4A'7C15;
      hash = (hash ^ hash >> 29) * 0xD6E8'FEB8'6659'FD93;
    }
    hash = (hash ^ hash >> 32) >> 1;
    // A small set is taken whole.
    Sampled& slot = slots[points.count <= slot_count ? i : (hash >> 31) * slot_count >> 32];
    if (!is_second) return lower_to(&slot.hash, hash);
    // Duplicates all write the same.
    if (slot.hash == hash) slot.position = points.position(point);
  }
};

struct AddSums {
  HOST_DEVICE PlaneSums operator()(PlaneSums a, const PlaneSums& b) const {
    a.held += b.held;
    a.count += b.count;
    for (std::size_t i = 0; i < a.sums.size(); ++i) a.sums[i] += b.sums[i];
    for (std::size_t i = 0; i < a.products.size(); ++i) a.products[i] += b.products[i];
    return a;
  }
};

/// The set's type is looked at here, so that the reduction is compiled once.
struct SumsOfPoint {
  Points points;
  StoredFrame<std::int32_t> of_integers;
  StoredFrame<float> of_floats;
  StoredFrame<double> of_doubles;

  template <class T>
  [[nodiscard]] HOST_DEVICE PlaneSums sums(const StoredFrame<T>& frame, std::uint32_t i) const {
    const Stored<T> point = points.stored<T>(i);
    const float across = frame.along(2, point);
    if (!(std::abs(across) <= 1)) return {};
    const std::array along{frame.along(0, point), frame.along(1, point)};
    if (!(std::abs(along[0]) <= 1 && std::abs(along[1]) <= 1)) return {1};
    // Adding this rounds to a whole number.
    constexpr float rounder = 0x1.8p23F;
    const auto units = [](float value) { return static_cast<int>(value * PlaneSums::units + rounder - rounder); };
    const std::int64_t u = units(along[0]);
    const std::int64_t v = units(along[1]);
    const std::int64_t w = units(across);
    return {1, 1, {u, v, w}, {u * u, u * v, v * v, u * w, v * w, w * w}};
  }

  HOST_DEVICE PlaneSums operator()(std::uint32_t i) const {
    if (points.type == ScalarType::int32) return sums(of_integers, i);
    return points.type == ScalarType::float32 ? sums(of_floats, i) : sums(of_doubles, i);
  }
};

template <class T>
StoredFrame<T> stored_frame(const Points& points, const PlaneFrame& frame, ScalarType type) {
  return points.type == type ? StoredFrame<T>(points, frame) : StoredFrame<T>({}, {});
}

struct ThrustPlanes final : Planes {
  using Planes::Planes;

  std::vector<Position> sample(const PointSet& set, std::uint32_t most, const PlaneFrame* near_faces,
                               double lift) override {
    const Points& points = set.storage().points;
    std::vector<Sampled> sampled(std::min(most, points.count));
    if (sampled.empty()) return {};
    const Scratch<Sampled> slots(device_.arena(), most);
    device_.fill(slots.data(), 0xFF, sampled.size() * sizeof(Sampled));
    visit_coordinate(points.type, [&](auto zero) {
      using T = decltype(zero);
      const auto frame = near_faces != nullptr ? StoredFrame<T>(points, *near_faces) : StoredFrame<T>({}, {});
      for (const bool is_second : {false, true})
        for_each_index(device_, points.count,
                       FillSlots<T>{points, frame, near_faces != nullptr, static_cast<float>(lift), most, slots.data(),
                                    is_second});
    });
    device_.download(sampled.data(), slots.data(), sampled.size() * sizeof(Sampled));
    if (points.count <= most)
      std::sort(sampled.begin(), sampled.end(), [](const Sampled& a, const Sampled& b) { return a.hash < b.hash; });
    std::vector<Position> positions;
    positions.reserve(sampled.size());
    for (const auto& [hash, position] : sampled) {
      if (hash != no_hash) positions.push_back(position);
    }
    return positions;
  }

  PlaneSums add_up(const PointSet& set, const PlaneFrame& frame) override {
    const Points& points = set.storage().points;
    const SumsOfPoint of_point{points, stored_frame<std::int32_t>(points, frame, ScalarType::int32),
                               stored_frame<float>(points, frame, ScalarType::float32),
                               stored_frame<double>(points, frame, ScalarType::float64)};
    const Scratch<PlaneSums> total(device_.arena(), 1);
    reduce_indices(device_, points.count, of_point, PlaneSums{}, AddSums{}, total.data());
    return device_.download(total.data());
  }
};

}  // namespace

template <>
std::unique_ptr<Planes> make_algorithms<Planes, this_system>(Device& device) {
  return std::make_unique<ThrustPlanes>(device);
}

}  // namespace cloudsieve
