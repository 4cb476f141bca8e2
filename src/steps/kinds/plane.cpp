#include "steps/conditions.hpp"
#include "steps/plane_fit.hpp"

namespace cloudsieve {
namespace {

constexpr double any_slope = 90;

constexpr std::array parameters{
    Parameter{.name = "D",
              .label = "Distance",
              .type = Parameter::Type::length,
              .initial = "0.2",
              .help = "D: how far from the plane a point may be",
              .moves = Side::high},
    Parameter{.name = "DEG",
              .label = "Tilt",
              .type = Parameter::Type::number,
              .help = "DEG: how far from level the plane may be, in degrees",
              .is_optional = true},
};

double degrees_of(const Step& step) { return step.has(1) ? step.number(1) : any_slope; }

void check(const Step& step) {
  if (degrees_of(step) < 0 || degrees_of(step) > any_slope) throw UsageError("DEG must be from 0 to {}", any_slope);
}

/// NaN where no plane was found.
void measure_distances(const Columns& columns) {
  std::string text = "0 / 0 + x + y + z";
  if (!columns.found.values.empty()) {
    const auto& plane = std::get<std::vector<double>>(columns.found.values[0].value);
    text = fmt::format("abs({} * x + {} * y + {} * z + {})", plane[0], plane[1], plane[2], plane[3]);
  }
  columns.deriving.assign(program_of({text, parse_expression(text)}, columns.position), columns.live, {},
                          columns.writes[0], columns.faults);
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const Field score{.name = "plane_distance", .encoding = {ScalarType::float32}, .on_request = true};
  const auto fit = [distance = step.number(0), degrees = degrees_of(step)](const Search& search) {
    const auto plane = fit_dominant_plane(search.device, search.points, distance, degrees, search.progress);
    if (!plane)
      return Findings{
          .warnings = {"--plane found no plane, since the points that reach it lie on one line or are too few"}};
    return Findings{{{"plane", std::vector(plane->begin(), plane->end())}}};
  };
  return {.writes = {score},
          .derive = measure_distances,
          .search = fit,
          .searched = 0,
          .searched_with = {step.number(0), degrees_of(step)},
          .slider = score.name,
          .slider_end = {Bound::Kind::percentile, 85}};
}

/// Not from the points' spacing, which in a lidar frame is far more than the road's roughness.
std::string suggest(const Bounds& bounds) {
  const auto side = [&](std::size_t axis) { return bounds.max[axis] - bounds.min[axis]; };
  const auto [least, greatest] = std::minmax({side(0), side(1), side(2)});
  return greatest > 0 ? fmt::format("{:.1g}", std::max(least / 50, greatest / 2000)) : "0.2";
}

}  // namespace

extern constinit const StepKind plane_kind{
    .name = "plane",
    .form = "D[:DEG]",
    .title = "Plane",
    .help = "Keep the points within D of the plane that holds the most, at most DEG from level",
    .parameters = parameters,
    .reach = the_whole_cloud,
    .plan = plan,
    .check = check,
    .suggest = suggest,
    .kept_class = 2,
};

}  // namespace cloudsieve
