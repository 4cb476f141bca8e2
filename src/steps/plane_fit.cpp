// Candidates come from random triples of a small sample, on the host. Only the best few meet the whole set, for a count
// and a least-squares fit, so the time hardly grows with the number of points.

#include "steps/plane_fit.hpp"

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <map>
#include <random>
#include <span>

#include "compute/spatial/planes.hpp"

namespace cloudsieve {
namespace {

using Vector = glm::dvec3;

constexpr std::uint32_t sample_points = 4096;
constexpr int least_triples = 128;
constexpr int most_triples = 20'000;
/// Of missing a plane that holds as many points as the best so far.
constexpr double acceptable_risk = 1e-8;
constexpr std::size_t most_rivals = 4;
constexpr int most_refits = 3;
/// A difference between two counts is taken for chance up to so many standard deviations.
constexpr double chance = 3;

/// Two tilts of a fitted plane and a lift along its normal, in units of the surface's roughness.
using Nudge = glm::dvec3;
/// Any further, and the plane would hold more of what stands on the surface at the cost of being true to it.
const Nudge greatest_nudge(1, 1, 2);

Nudge within(Nudge nudge, Nudge range) {
  const double tilt = length(glm::dvec2(nudge));
  return {glm::dvec2(nudge) * (tilt > range.x ? range.x / tilt : 1), std::clamp(nudge.z, -range.z, range.z)};
}

/// Positions are from the sample's median, where floats are precise.
struct Candidate {
  Vector normal;
  Vector point;
  std::int64_t held = 0;

  [[nodiscard]] double height_of(Vector position) const { return dot(normal, position - point); }
};

class Subsample {
 public:
  Subsample(const std::vector<std::array<double, 3>>& positions, const std::array<double, 3>& origin) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      axes_[axis].reserve(positions.size());
      for (const auto& position : positions) axes_[axis].push_back(static_cast<float>(position[axis] - origin[axis]));
    }
  }

  [[nodiscard]] std::size_t size() const { return axes_[0].size(); }
  Vector operator[](std::size_t i) const { return {axes_[0][i], axes_[1][i], axes_[2][i]}; }

  /// Among the first `count` points.
  [[nodiscard]] std::int64_t held_by(const Candidate& plane, double distance, std::size_t count = sample_points) const {
    const Holds holds(*this, plane, distance);
    int held = 0;
    for (std::size_t i = 0, end = std::min(count, size()); i < end; ++i) held += holds(i) ? 1 : 0;
    return held;
  }

  /// How many points one of the two holds and the other does not.
  [[nodiscard]] double disputed(const Candidate& a, const Candidate& b, double distance) const {
    const Holds first(*this, a, distance);
    const Holds second(*this, b, distance);
    int count = 0;
    for (std::size_t i = 0, end = size(); i < end; ++i) count += first(i) != second(i) ? 1 : 0;
    return count;
  }

 private:
  /// In floats and over plain arrays, so that the loops become vector instructions.
  struct Holds {
    Holds(const Subsample& sample, const Candidate& plane, double distance)
        : x(sample.axes_[0].data()),
          y(sample.axes_[1].data()),
          z(sample.axes_[2].data()),
          normal(plane.normal),
          offset(static_cast<float>(dot(plane.normal, plane.point))),
          limit(static_cast<float>(distance)) {}
    bool operator()(std::size_t i) const {
      return std::abs(normal.x * x[i] + normal.y * y[i] + normal.z * z[i] - offset) <= limit;
    }

    const float* x;
    const float* y;
    const float* z;
    glm::vec3 normal;
    float offset;
    float limit;
  };

  std::array<std::vector<float>, 3> axes_;
};

std::array<double, 3> median_of(const std::vector<std::array<double, 3>>& positions) {
  std::array<double, 3> median{};
  // They are shuffled, so the first few will do.
  std::vector<double> values(std::min<std::size_t>(positions.size(), 63));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = positions[i][axis];
    std::ranges::sort(values);
    median[axis] = values[values.size() / 2];
  }
  return median;
}

std::array<Vector, 2> axes_along(Vector normal) {
  const Vector u = normalize(cross(normal, std::abs(normal.x) < 0.6 ? Vector(1, 0, 0) : Vector(0, 1, 0)));
  return {u, cross(normal, u)};
}

/// A plane through the centroid of the points that it was fitted to.
struct Fit {
  Candidate plane;
  double roughness = 0;  ///< Their distance from it, in the root mean square.
  /// Added to the normal, each moves the plane over those points by as much.
  std::array<Vector, 2> tilts{};
};

class PlaneSearch {
 public:
  PlaneSearch(Planes& planes, const PointSet& set, const std::vector<std::array<double, 3>>& sampled, double distance,
              double degrees)
      : planes_(planes),
        set_(set),
        origin_(median_of(sampled)),
        sample_(sampled, origin_),
        distance_(distance),
        least_rise_(degrees < 90 ? std::cos(glm::radians(degrees)) : 0),
        most_lean_(std::sin(glm::radians(degrees))) {}

  std::optional<std::array<double, 4>> run(const Progress& progress) {
    std::optional<Fit> best;
    for (const Candidate& rival : rivals()) {
      if (progress) progress(0.5);
      const Fit fit = refitted(climbed(rival));
      if (!best || fit.plane.held > best->plane.held) best = fit;
    }
    if (!best) return std::nullopt;
    const Candidate plane = fullest_near(*best);
    const Vector normal = plane.normal;
    // Adding to 0 makes no -0.
    return std::array{0 + normal.x, 0 + normal.y, 0 + normal.z,
                      0 - dot(normal, plane.point + Vector(origin_[0], origin_[1], origin_[2]))};
  }

 private:
  /// The nearest unit normal that points upward and is level enough.
  [[nodiscard]] Vector allowed(Vector normal) const {
    normal = normalize(normal);
    if ((normal.z != 0 ? normal.z : normal.y != 0 ? normal.y : normal.x) < 0) normal = -normal;
    return normal.z >= least_rise_ || normal.x * normal.x + normal.y * normal.y == 0
               ? normal
               : Vector(most_lean_ * normalize(glm::dvec2(normal)), least_rise_);
  }

  [[nodiscard]] static bool is_near(double held, double best) { return held >= best - 2 * chance * std::sqrt(best); }

  /// The planes through three points that hold the most of the sample, or too nearly so for the sample to tell.
  [[nodiscard]] std::vector<Candidate> rivals() const {
    const std::size_t glance = std::min<std::size_t>(256, sample_.size());
    const auto size = static_cast<double>(sample_.size());
    std::mt19937 random;  // NOLINT(bugprone-random-generator-seed): every run must give the same plane.
    const auto any_point = [&] { return sample_[random() % sample_.size()]; };
    std::multimap<std::int64_t, Candidate, std::greater<>> tried;
    double best = 0;
    double needed = most_triples;
    for (int triple = 0; triple < std::clamp<double>(needed, least_triples, most_triples); ++triple) {
      const Vector a = any_point();
      const Vector to_b = any_point() - a;
      const Vector to_c = any_point() - a;
      const Vector normal = cross(to_b, to_c);
      // Floats put the points of a line off it by less.
      if (!(length(normal) > 1e-6 * length(to_b) * length(to_c))) continue;
      Candidate plane{allowed(normal), a};
      const double expected = best / size * static_cast<double>(glance);
      if (static_cast<double>(sample_.held_by(plane, distance_, glance)) < expected - chance * std::sqrt(expected))
        continue;
      plane.held = sample_.held_by(plane, distance_);
      tried.emplace(plane.held, plane);
      if (static_cast<double>(plane.held) <= best) continue;
      best = static_cast<double>(plane.held);
      needed = std::log(acceptable_risk) / std::log1p(-std::min(std::pow(best / size, 3), 0.5));
    }
    std::vector<Candidate> rivals;
    for (const auto& [held, plane] : tried) {
      if (rivals.size() == most_rivals || !is_near(static_cast<double>(plane.held), best)) break;
      const auto is_alike = [&](const Candidate& rival) { return sample_.disputed(plane, rival, distance_) < best; };
      if (std::ranges::none_of(rivals, is_alike)) rivals.push_back(plane);
    }
    return rivals;
  }

  /// The middle of the sample's points that the plane holds, and how far they reach from there.
  [[nodiscard]] std::pair<Vector, double> extent_of(const Candidate& plane) const {
    Vector low = plane.point;
    Vector high = plane.point;
    for (std::size_t i = 0; i < sample_.size(); ++i) {
      if (!(std::abs(plane.height_of(sample_[i])) <= distance_)) continue;
      low = min(low, sample_[i]);
      high = max(high, sample_[i]);
    }
    const Vector middle = 0.5 * (low + high);
    return {middle - plane.normal * plane.height_of(middle), std::max(0.5 * length(high - low), distance_)};
  }

  /// Shifts and tilts the plane in shrinking steps, for as long as it holds more of the sample.
  [[nodiscard]] Candidate climbed(Candidate plane) const {
    const double reach = extent_of(plane).second;
    double step = distance_;
    for (int round = 0; round < 16 && step > distance_ / 10; ++round) {
      const Candidate before = plane;
      const auto [u, v] = axes_along(before.normal);
      for (const double move : {-step, step}) {
        for (Candidate other : {Candidate{before.normal, before.point + 0.5 * move * before.normal},
                                Candidate{allowed(before.normal + 2 * move / reach * u), before.point},
                                Candidate{allowed(before.normal + 2 * move / reach * v), before.point}}) {
          other.held = sample_.held_by(other, distance_);
          if (other.held > plane.held) plane = other;
        }
      }
      if (plane.held == before.held) step /= 2;
    }
    return plane;
  }

  [[nodiscard]] PlaneFrame frame_of(const Candidate& plane, Vector u, Vector v) const {
    const auto row = [&](Vector axis) { return std::array{axis.x, axis.y, axis.z, -dot(axis, plane.point)}; };
    return {origin_, {row(u), row(v), row(plane.normal / distance_)}};
  }

  /// Counts the set's points that `plane` holds, and returns the least-squares plane of those.
  Fit fit_to_held(Candidate& plane) const {
    const auto [middle, sampled_reach] = extent_of(plane);
    // Points far beyond the sample's are few, and would have a long lever.
    const double reach = 2 * sampled_reach;
    const auto [u, v] = axes_along(plane.normal);
    const PlaneSums sums = planes_.add_up(set_, frame_of({plane.normal, middle}, u / reach, v / reach));
    plane.held = sums.held;
    if (sums.count == 0) return {plane};
    const double per_sum = 1 / (static_cast<double>(sums.count) * PlaneSums::units);
    const Vector units(reach, reach, distance_);
    const Vector mean = per_sum * units * Vector(sums.sums[0], sums.sums[1], sums.sums[2]);
    const auto covariance = [&](std::size_t product, int i, int j) {
      return per_sum / PlaneSums::units * units[i] * units[j] * static_cast<double>(sums.products[product]) -
             mean[i] * mean[j];
    };
    const Vector centroid = middle + mean.x * u + mean.y * v + mean.z * plane.normal;
    // Cholesky's factor of the covariance, whose last row is the regression of the height on u and v.
    const double uu = std::sqrt(covariance(0, 0, 0));
    const double vu = covariance(1, 0, 1) / uu;
    const double vv = std::sqrt(covariance(2, 1, 1) - vu * vu);
    if (!(std::min(uu, vv) > 4 * reach / PlaneSums::units)) return {{plane.normal, centroid}};
    const double wu = covariance(3, 0, 2) / uu;
    const double wv = (covariance(4, 1, 2) - wu * vu) / vv;
    const double roughness = std::sqrt(std::max(covariance(5, 2, 2) - wu * wu - wv * wv, 0.0));
    const Vector first = u / uu;
    const Vector second = (v - vu * first) / vv;
    return {{allowed(plane.normal - wu * first - wv * second), centroid},
            roughness,
            {roughness * first, roughness * second}};
  }

  /// The fit is repeated while it loses no points. Otherwise it would drift off a curved road.
  [[nodiscard]] Fit refitted(Candidate plane) const {
    Fit fit = fit_to_held(plane);
    Fit next = fit_to_held(fit.plane);
    for (int refit = 1; refit < most_refits; ++refit) {
      const Fit after = fit_to_held(next.plane);
      const auto lost = static_cast<double>(fit.plane.held - next.plane.held);
      if (lost > 0.1 * std::sqrt(static_cast<double>(fit.plane.held))) break;
      fit = std::exchange(next, after);
      if (lost == 0) break;
    }
    return fit;
  }

  [[nodiscard]] Candidate nudged(const Fit& fit, Nudge nudge) const {
    return {allowed(fit.plane.normal + nudge.x * fit.tilts[0] + nudge.y * fit.tilts[1]),
            fit.plane.point + nudge.z * fit.roughness * fit.plane.normal};
  }

  /// The nudge within `range` of `start` that holds the most of the points that it decides on, if it gains more than
  /// chance would.
  [[nodiscard]] std::optional<Nudge> better_nudge(const Fit& fit, Nudge start, Nudge range) const {
    static const std::array<Nudge, 10> ways{{{0, 0, 1},
                                             {0, 0, -1},
                                             {1, 0, 0},
                                             {-1, 0, 0},
                                             {0, 1, 0},
                                             {0, -1, 0},
                                             {0.7, 0.7, 0},
                                             {0.7, -0.7, 0},
                                             {-0.7, 0.7, 0},
                                             {-0.7, -0.7, 0}}};
    const Candidate first = nudged(fit, start);
    const double gain = range.x / distance_;
    const PlaneFrame frame = frame_of(first, gain * fit.tilts[0], gain * fit.tilts[1]);
    const Subsample doubtful(planes_.sample(set_, sample_points, &frame, range.z * fit.roughness / distance_), origin_);
    const std::int64_t at_first = doubtful.held_by(first, distance_);
    std::int64_t most = at_first;
    Nudge best = start;
    for (const double step : {1.0, 0.5, 0.25, 0.25, 0.12, 0.12, 0.06}) {
      const Nudge from = step < 0.5 ? best : start;
      for (const Nudge& way : std::span(ways).first(range.x > 0 ? ways.size() : 2)) {
        const Nudge nudge = within(start + within(from - start + step * range * way, range), greatest_nudge);
        const std::int64_t held = doubtful.held_by(nudged(fit, nudge), distance_);
        if (held > most) std::tie(most, best) = std::pair(held, nudge);
      }
    }
    const double by_chance = chance * std::sqrt(doubtful.disputed(nudged(fit, best), first, distance_));
    return static_cast<double>(most - at_first) > by_chance ? std::optional(best) : std::nullopt;
  }

  /// Least squares does not hold the most points. This moves the plane to hold more, by about the surface's
  /// roughness. The narrower a range, the fewer points it decides on, and the better a sample tells.
  [[nodiscard]] Candidate fullest_near(const Fit& fit) const {
    Candidate best = fit.plane;
    Nudge taken(0);
    for (const Nudge range : {Nudge(0, 0, greatest_nudge.z), Nudge(1, 1, 0.5), Nudge(0.2)}) {
      const std::optional<Nudge> nudge = better_nudge(fit, taken, range);
      if (!nudge) continue;
      Candidate plane = nudged(fit, *nudge);
      plane.held = planes_.add_up(set_, frame_of(plane, {}, {})).held;
      if (plane.held > best.held) std::tie(best, taken) = std::pair(plane, *nudge);
    }
    return best;
  }

  Planes& planes_;
  const PointSet& set_;
  std::array<double, 3> origin_;
  Subsample sample_;
  double distance_;
  double least_rise_;  ///< Of a unit normal, along z,
  double most_lean_;   ///< and across it.
};

}  // namespace

std::optional<std::array<double, 4>> fit_dominant_plane(Device& device, const PointSet& set, double distance,
                                                        double degrees, const Progress& progress) {
  const auto planes = algorithms_for<Planes>(device);
  const auto sampled = planes->sample(set, sample_points);
  if (sampled.size() < 3) return std::nullopt;
  return PlaneSearch(*planes, set, sampled, distance, degrees).run(progress);
}

}  // namespace cloudsieve
