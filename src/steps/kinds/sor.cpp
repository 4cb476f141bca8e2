#include "compute/spatial/neighbours.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "K",
              .label = "Neighbours",
              .type = Parameter::Type::whole,
              .initial = "8",
              .help = "K: how many neighbours to measure to",
              .least = 1,
              .most = max_neighbours},
    Parameter{.name = "M",
              .label = "Deviations",
              .type = Parameter::Type::deviations,
              .initial = "2",
              .help = "M: how far above the mean distance a point may be",
              .moves = Side::high},
};

Reach reach(const Step& step) { return {Reach::Kind::neighbours, step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const Field score{.name = "mean_distance", .encoding = {ScalarType::float32}, .on_request = true};
  const auto measure = [k = static_cast<int>(step.number(0))](const Search& search) {
    algorithms_for<Neighbours>(search.device)
        ->mean_distances(search.points, k, search.written<float>(0), search.progress);
    return Findings{};
  };
  return {.writes = {score}, .search = measure, .slider = score.name, .slider_end = {Bound::Kind::deviations, 6}};
}

}  // namespace

extern constinit const StepKind sor_kind{
    .name = "sor",
    .form = "K:M",
    .title = "Statistical outliers",
    .help = "Drop points whose mean distance to K neighbours is over M deviations above the mean",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
};

}  // namespace cloudsieve
