#include "compute/spatial/neighbours.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "R",
              .label = "Radius",
              .type = Parameter::Type::length,
              .initial = "0.5",
              .help = "R: how far to look"},
    Parameter{.name = "N",
              .label = "Neighbours",
              .type = Parameter::Type::whole,
              .initial = "3",
              .help = "N: the least number of other points within it",
              .moves = Side::low},
};

Reach reach(const Step& step) { return {Reach::Kind::radius, step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const Field score{.name = "neighbours", .encoding = {ScalarType::uint32}, .on_request = true};
  const auto count = [radius = step.number(0)](const Search& search) {
    algorithms_for<Neighbours>(search.device)
        ->count_within(search.points, radius, search.written<std::uint32_t>(0), search.progress, search.cap);
    return Findings{};
  };
  return {.writes = {score},
          .search = count,
          .slider = score.name,
          .slider_end = {Bound::Kind::percentile, 90},
          .enough = static_cast<std::uint64_t>(step.number(1)) + 1};
}

}  // namespace

extern constinit const StepKind radius_kind{
    .name = "radius",
    .form = "R:N",
    .title = "Radius outliers",
    .help = "Keep the points with at least N others within R",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
};

}  // namespace cloudsieve
