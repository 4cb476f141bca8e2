#include "compute/spatial/neighbours.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr Number ground_class = 2;

Plan plan(const Step& /*step*/, const Incoming& incoming) {
  const Field& classes = incoming.require("classification");
  const auto measure = [cloud = incoming.name](const Search& search) {
    const auto* is_ground = reinterpret_cast<const std::uint8_t*>(search.reads[0]);
    if (search.points.size() > 0 &&
        !algorithms_for<Neighbours>(search.device)
             ->heights_above(search.points, is_ground, search.written<float>(0), search.progress))
      throw Error("--hag needs ground, but no point of class 2 reaches it in {}; put --ground before it", cloud);
    return Findings{};
  };
  return {.reads = {classes.name},
          .writes = {{"hag", {ScalarType::float32}}},
          .search = measure,
          .flagged_keys = keys_between(classes.encoding, ground_class, ground_class)};
}

}  // namespace

extern constinit const StepKind hag_kind{
    .name = "hag",
    .title = "Height above ground",
    .help = "Add the field hag, the height above the nearest point of class 2",
    .reach = the_nearest,
    .plan = plan,
    .leads_to = "hag",
};

}  // namespace cloudsieve
