#include <algorithm>
#include <cmath>

#include "compute/spatial/voxels.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{
        .name = "S", .label = "Size", .type = Parameter::Type::length, .initial = "0.1", .help = "The side of a cube"},
    Parameter{.name = "centroid",
              .label = "Move to the centroid",
              .type = Parameter::Type::word,
              .help = "Otherwise the real point nearest to the cube's centre stays",
              .is_optional = true,
              .words = "centroid"},
};

Reach reach(const Step& step) { return {Reach::Kind::radius, std::sqrt(3.0) * step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const double size = step.number(0);
  const bool to_centroid = step.has(1);
  Plan plan{.writes = {{"", {ScalarType::uint8}}}, .needs_file_order = true, .spacing = 0.7 * size};
  if (to_centroid) std::ranges::copy(moved_position(), std::back_inserter(plan.writes));
  plan.search = [=](const Search& search) {
    std::array<double*, 3> centroids{};
    for (std::size_t axis = 0; axis < 3 && to_centroid; ++axis) centroids[axis] = search.written<double>(1 + axis);
    algorithms_for<Voxels>(search.device)
        ->pick_voxels(search.points, size, search.file_order, search.written<std::uint8_t>(0), centroids,
                      search.progress);
    return Findings{};
  };
  plan.test = [](const Columns& columns) { return PointTest{.clauses = {{columns.writes[0], {1, 1}}}}; };
  return plan;
}

}  // namespace

extern constinit const StepKind voxel_kind{
    .name = "voxel",
    .form = "S[:centroid]",
    .title = "Voxels",
    .help = "Keep one point in each cube of side S",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
    .kept_class = 8,
};

}  // namespace cloudsieve
