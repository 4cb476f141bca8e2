#include "compute/spatial/normals.hpp"

#include "compute/spatial/eigen.hpp"
#include "compute/spatial/nearest.hpp"

namespace cloudsieve {
namespace {

/// Up to a factor, which keeps it from overflowing.
template <class Real, class Nearest>
DEVICE Square<Real> covariance_of(const Nearest& nearest) {
  const std::array<Real, 3> last = nearest.template offset<Real>(nearest.size() - 1);
  const Real gain = 1 / (std::abs(last[0]) + std::abs(last[1]) + std::abs(last[2]));
  std::array<Real, 3> sum{};
  Square<Real> products{};
  for (int rank = 1; rank < nearest.size(); ++rank) {
    std::array<Real, 3> offset = nearest.template offset<Real>(rank);
    for (std::size_t i = 0; i < 3; ++i) {
      offset[i] *= gain;
      sum[i] += offset[i];
      for (std::size_t j = 0; j <= i; ++j) products[i][j] += offset[i] * offset[j];
    }
  }
  for (std::size_t i = 0; i < 3; ++i) {
    const Real mean = sum[i] / static_cast<Real>(nearest.size());
    for (std::size_t j = 0; j <= i; ++j) products[j][i] = products[i][j] -= mean * sum[j];
  }
  return products;
}

/// Writes the normals or the scores. It is one functor, so that the search is compiled once.
struct FitNeighbourhood {
  /// With a smaller gap, floats could be off by more than 10⁻⁴ radians.
  static constexpr float close_call = 1.0F / 256;
  /// A line's breadth is 0, but for the rounding of doubles.
  static constexpr float least_breadth = 1e-13F;

  bool has_viewpoint;
  Position viewpoint;
  std::array<float*, 3> normals;
  ShapeScores scores;

  template <class Nearest>
  DEVICE void operator()(std::uint32_t place, const Nearest& nearest) const {
    Plane plane = fit_plane(covariance_of<float>(nearest));
    if (!(plane.gap > close_call)) plane = fit_plane(covariance_of<double>(nearest));
    scores.linearity != nullptr ? describe(place, plane) : orient(place, plane, nearest.from());
  }

  DEVICE void describe(std::uint32_t place, const Plane& plane) const {
    // Each processor makes NaNs with bits of its own.
    const auto if_known = [](bool is_known, float score) {
      return is_known ? score : std::numeric_limits<float>::quiet_NaN();
    };
    const bool has_extent = !std::isnan(plane.breadth);
    const float breadth = std::max(plane.breadth, 0.0F);
    const float thickness = std::max(plane.thickness, 0.0F);
    scores.linearity[place] = if_known(has_extent, 1 - breadth);
    scores.planarity[place] = if_known(has_extent, breadth - thickness);
    scores.curvature[place] = if_known(has_extent, thickness / (1 + breadth + thickness));
    scores.verticality[place] = if_known(breadth > least_breadth, std::max(1 - std::abs(plane.normal[2]), 0.0F));
  }

  DEVICE void orient(std::uint32_t place, const Plane& plane, const Position& position) const {
    const auto [x, y, z] = plane.normal;
    float facing = 0;
    for (std::size_t axis = 0; axis < 3 && has_viewpoint; ++axis)
      facing += plane.normal[axis] * static_cast<float>(viewpoint[axis] - position[axis]);
    if (facing == 0) facing = z != 0 ? z : y != 0 ? y : x;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      // Subtracting from 0 makes no -0.
      const float turned = facing < 0 ? 0 - plane.normal[axis] : plane.normal[axis];
      normals[axis][place] = plane.breadth > least_breadth ? turned : std::numeric_limits<float>::quiet_NaN();
    }
  }
};

struct ThrustNormals final : Normals {
  using Normals::Normals;

  void estimate(PointSet& set, int k, const std::optional<Position>& viewpoint, std::array<float*, 3> normals,
                const Progress& progress) override {
    for_each_neighbourhood(device_, set.storage(), k, progress,
                           FitNeighbourhood{viewpoint.has_value(), viewpoint.value_or(Position{}), normals, {}});
  }

  void describe(PointSet& set, int k, const ShapeScores& scores, const Progress& progress) override {
    for_each_neighbourhood(device_, set.storage(), k, progress, FitNeighbourhood{false, {}, {}, scores});
  }
};

}  // namespace

template <>
std::unique_ptr<Normals> make_algorithms<Normals, this_system>(Device& device) {
  return std::make_unique<ThrustNormals>(device);
}

}  // namespace cloudsieve
