#include "compute/spatial/normals.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "K",
              .label = "Neighbours",
              .type = Parameter::Type::whole,
              .initial = "16",
              .help = "K: how many neighbours to take the shape of, with the point",
              .least = 2,
              .most = max_neighbours},
};

Reach reach(const Step& step) { return {Reach::Kind::neighbours, step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const auto describe = [k = static_cast<int>(step.number(0))](const Search& search) {
    const ShapeScores scores{search.written<float>(0), search.written<float>(1), search.written<float>(2),
                             search.written<float>(3)};
    algorithms_for<Normals>(search.device)->describe(search.points, k, scores, search.progress);
    return Findings{};
  };
  const Encoding floats{ScalarType::float32};
  return {.writes = {{"linearity", floats}, {"planarity", floats}, {"curvature", floats}, {"verticality", floats}},
          .search = describe};
}

}  // namespace

extern constinit const StepKind shape_kind{
    .name = "shape",
    .form = "K",
    .title = "Shape",
    .help = "Add linearity, planarity, curvature and verticality, from each point's K neighbours",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
    .leads_to = "planarity",
};

}  // namespace cloudsieve
