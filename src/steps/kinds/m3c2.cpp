#include <atomic>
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

Findings completed(Findings summary, std::uint64_t significant, bool has_points, const std::string& reference) {
  if (std::get<double>(summary.values[0].value) == 0 && has_points) {
    summary.warnings.push_back(fmt::format(
        "--m3c2 measured no point: either no cylinder reaches {}, or N holds too few points for a normal", reference));
  }
  summary.values.push_back({"significant", static_cast<double>(significant)});
  return summary;
}

Findings measure(const Search& search, const M3c2Scales& scales) {
  const Compared& reference = *search.reference;
  const std::uint32_t significant = algorithms_for<Comparing>(search.device)
                                        ->m3c2(search.points, reference.points, scales, search.written<float>(0),
                                               search.written<float>(1), search.progress);
  return completed(summary_of(search.device, search.written<float>(0), search.points.size()), significant,
                   search.points.size() > 0 && reference.points.size() > 0, reference.name);
}

Findings sum_up(const Scan& searched, const std::string& reference) {
  std::atomic<std::uint64_t> points = 0;
  std::atomic<std::uint64_t> significant = 0;
  searched([&](Piece piece) {
    std::uint64_t own = 0;
    for (std::size_t i = 0; i < piece[0].size(); ++i)
      own += std::abs(piece[0].stored<float>()[i]) > piece[1].stored<float>()[i] ? 1 : 0;
    points += piece[0].size();
    significant += own;
  });
  return completed(summary_of(searched), significant, points > 0, reference);
}

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const M3c2Scales scales{step.number(0), step.number(1), step.number(2)};
  const std::string change(m3c2_field);
  Plan plan{.writes = {{change, {ScalarType::float32}}, {"m3c2_lod", {ScalarType::float32}}},
            .search = [scales](const Search& search) { return measure(search, scales); },
            .searched_with = {scales.normal_radius, scales.cylinder_radius, scales.reach},
            .sum_up = sum_up,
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
