#include "compute/spatial/comparing.hpp"
#include "steps/change.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

Plan plan(const Step& /*step*/, const Incoming& /*incoming*/) {
  const Field distance{"distance", {ScalarType::float32}};
  const auto measure = [](const Search& search) {
    algorithms_for<Comparing>(search.device)
        ->distances(search.points, search.reference->points, search.written<float>(0), search.progress);
    return summary_of(search.device, search.written<float>(0), search.points.size());
  };
  return {.writes = {distance},
          .search = measure,
          // It has no numbers, but its result is to stand in while the reference is edited.
          .searched_with = {0},
          .sum_up = [](const Scan& searched, const std::string& /*reference*/) { return summary_of(searched); },
          .slider = distance.name,
          .slider_end = {Bound::Kind::deviations, 4},
          .compares = true};
}

}  // namespace

extern constinit const StepKind distance_kind{
    .name = "distance",
    .title = "Distance",
    .help = "Add the field distance, to the nearest point of the reference",
    .reach = the_nearest,
    .plan = plan,
};

}  // namespace cloudsieve
