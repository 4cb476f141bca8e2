#include <cmath>

#include "compute/spatial/comparing.hpp"
#include "steps/change.hpp"
#include "steps/conditions.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "N",
              .label = "Normals",
              .type = Parameter::Type::length,
              .initial = "2",
              .help = "N: the normal is that of this cloud's points within so far. It should span the roughness"},
    Parameter{
        .name = "R",
        .label = "Cylinder",
        .type = Parameter::Type::length,
        .initial = "1",
        .help = "R: each cloud is averaged along the normal, within this radius. It should hold 20 points or more"},
    Parameter{.name = "H",
              .label = "Reach",
              .type = Parameter::Type::length,
              .initial = "10",
              .help = "H: how far the cylinder reaches each way, and so the greatest change that is found"},
    Parameter{.name = "significant",
              .label = "Significant only",
              .type = Parameter::Type::word,
              .help = "Keep only the points whose change is beyond its 95% level of detection",
              .is_optional = true,
              .words = "significant",
              .only_selects = true},
};

Reach reach(const Step& step) {
  return {Reach::Kind::radius, std::max(step.number(0), std::hypot(step.number(1), step.number(2)))};
}

Findings measure(const Search& search, const M3c2Scales& scales) {
  const Compared& reference = *search.reference;
  const std::uint32_t significant = algorithms_for<Comparing>(search.device)
                                        ->m3c2(search.points, reference.points, scales, search.written<float>(0),
                                               search.written<float>(1), search.progress);
  Findings findings = summary_of(search.device, search.written<float>(0), search.points.size());
  if (std::get<double>(findings.values[0].value) == 0 && search.points.size() > 0 && reference.points.size() > 0) {
    findings.warnings.push_back(
        fmt::format("--m3c2 measured no point: either no cylinder reaches {}, or N holds too few points for a normal",
                    reference.name));
  }
  findings.values.push_back({"significant", static_cast<double>(significant)});
  return findings;
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const M3c2Scales scales{step.number(0), step.number(1), step.number(2)};
  const std::string change(m3c2_field);
  Plan plan{.writes = {{change, {ScalarType::float32}}, {"m3c2_lod", {ScalarType::float32}}},
            .search = [scales](const Search& search) { return measure(search, scales); },
            .searched_with = {scales.normal_radius, scales.cylinder_radius, scales.reach},
            .slider = change,
            .compares = true};
  if (!step.has(3)) return plan;
  const std::string condition = "abs(m3c2) > m3c2_lod";
  plan.test = [is_significant = Expression{condition, parse_expression(condition)}](const Columns& columns) {
    return PointTest{.program = program_of(is_significant, columns.writes)};
  };
  return plan;
}

}  // namespace

extern constinit const StepKind m3c2_kind{
    .name = "m3c2",
    .form = "N:R:H[:significant]",
    .title = "Change (M3C2)",
    .help = "Add m3c2, the signed change from the reference along the normal, and m3c2_lod, its level of detection",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
};

}  // namespace cloudsieve
