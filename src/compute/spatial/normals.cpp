#include "compute/spatial/normals.hpp"

#include "compute/spatial/nearest.hpp"

namespace cloudsieve {
namespace {

template <class Real>
using Square = std::array<std::array<Real, 3>, 3>;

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

struct Plane {
  std::array<float, 3> normal;
  /// (λ2 − λ3) / λ1, and λ2 / λ1, for eigenvalues λ1 ≥ λ2 ≥ λ3. NaN if all points are one.
  float gap;
  float breadth;
};

/// By Jacobi's rotations, which need only operations that every device rounds alike.
template <class Real>
DEVICE Plane fit_plane(Square<Real> a) {
  Square<Real> vectors{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  const Real negligible = std::numeric_limits<Real>::epsilon() / 64 * (a[0][0] + a[1][1] + a[2][2]);
  KEEP_LOOP
  for (int sweep = 0; sweep < 8; ++sweep) {
    UNROLL
    for (std::size_t p = 0; p < 3; ++p) {
      const std::size_t q = (p + 1) % 3;
      const std::size_t r = (p + 2) % 3;
      if (!(std::abs(a[p][q]) > negligible)) continue;
      const Real half = (a[q][q] - a[p][p]) / 2;
      const Real tangent = a[p][q] / (half + std::copysign(std::sqrt(half * half + a[p][q] * a[p][q]), half));
      const Real cosine = 1 / std::sqrt(tangent * tangent + 1);
      const auto rotate = [&](Real& u, Real& v) {
        const Real turned = cosine * (u - tangent * v);
        v = cosine * (v + tangent * u);
        u = turned;
      };
      a[p][p] -= tangent * a[p][q];
      a[q][q] += tangent * a[p][q];
      a[p][q] = a[q][p] = 0;
      rotate(a[r][p], a[r][q]);
      a[p][r] = a[r][p];
      a[q][r] = a[r][q];
      for (std::size_t axis = 0; axis < 3; ++axis) rotate(vectors[p][axis], vectors[q][axis]);
    }
  }
  const auto order = [&](std::size_t i, std::size_t j) {
    if (a[j][j] >= a[i][i]) return;
    std::swap(a[i][i], a[j][j]);
    std::swap(vectors[i], vectors[j]);
  };
  order(0, 1);
  order(1, 2);
  order(0, 1);
  const auto narrow = [](Real value) { return static_cast<float>(value); };
  return {{narrow(vectors[0][0]), narrow(vectors[0][1]), narrow(vectors[0][2])},
          narrow(a[1][1] - a[0][0]) / narrow(a[2][2]),
          narrow(a[1][1]) / narrow(a[2][2])};
}

struct EstimateNormal {
  /// With a smaller gap, floats could be off by more than 10⁻⁴ radians.
  static constexpr float close_call = 1.0F / 256;
  /// A line's breadth is 0, but for the rounding of doubles.
  static constexpr float least_breadth = 1e-13F;

  bool has_viewpoint;
  Position viewpoint;
  std::array<float*, 3> normals;

  template <class Nearest>
  DEVICE void operator()(std::uint32_t place, const Nearest& nearest) const {
    Plane plane = fit_plane(covariance_of<float>(nearest));
    if (!(plane.gap > close_call)) plane = fit_plane(covariance_of<double>(nearest));
    const auto [x, y, z] = plane.normal;
    float facing = 0;
    for (std::size_t axis = 0; axis < 3 && has_viewpoint; ++axis)
      facing += plane.normal[axis] * static_cast<float>(viewpoint[axis] - nearest.from()[axis]);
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
                           EstimateNormal{viewpoint.has_value(), viewpoint.value_or(Position{}), normals});
  }
};

}  // namespace

template <>
std::unique_ptr<Normals> make_algorithms<Normals, this_system>(Device& device) {
  return std::make_unique<ThrustNormals>(device);
}

}  // namespace cloudsieve
