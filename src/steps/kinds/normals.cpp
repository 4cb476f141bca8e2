#include "compute/spatial/normals.hpp"

#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "K",
              .label = "Neighbours",
              .type = Parameter::Type::whole,
              .initial = "16",
              .help = "K: how many neighbours to fit a plane to, with the point",
              .least = 2,
              .most = max_neighbours},
    Parameter{.name = "X,Y,Z",
              .label = "Viewpoint",
              .type = Parameter::Type::numbers,
              .help = "Where the normals face. Without it, they face upward",
              .is_optional = true,
              .counts = {3}},
};

Reach reach(const Step& step) { return {Reach::Kind::neighbours, step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  std::optional<std::array<double, 3>> viewpoint;
  if (step.has(1)) viewpoint = {step.numbers(1)[0], step.numbers(1)[1], step.numbers(1)[2]};
  const auto estimate = [k = static_cast<int>(step.number(0)), viewpoint](const Search& search) {
    const std::array normals{search.written<float>(0), search.written<float>(1), search.written<float>(2)};
    algorithms_for<Normals>(search.device)->estimate(search.points, k, viewpoint, normals, search.progress);
    return Findings{};
  };
  const Encoding floats{ScalarType::float32};
  return {.writes = {{"nx", floats}, {"ny", floats}, {"nz", floats}}, .search = estimate};
}

}  // namespace

extern constinit const StepKind normals_kind{
    .name = "normals",
    .form = "K[:X,Y,Z]",
    .title = "Normals",
    .help = "Add nx, ny and nz, from a plane through K neighbours, facing up or toward X,Y,Z",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
};

}  // namespace cloudsieve
