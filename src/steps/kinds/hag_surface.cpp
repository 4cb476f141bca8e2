#include "steps/terrain_cells.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{cell_parameter};

Plan plan(const Step& step, const Incoming& incoming) {
  const Field& classes = incoming.require(class_field);
  const auto measure = [cells = terrain_cells(step, incoming), cloud = incoming.name](const Search& search) {
    const auto* is_ground = reinterpret_cast<const std::uint8_t*>(search.reads[0]);
    if (search.points.size() > 0 &&
        !algorithms_for<Terrain>(search.device)
             ->heights_above(search.points, cells, is_ground, search.written<float>(0), search.progress))
      throw Error("--hag-surface needs ground, but no point of class 2 reaches it in {}; put --ground before it",
                  cloud);
    return Findings{};
  };
  Plan plan{.reads = {classes.name}, .writes = {{"hag", {ScalarType::float32}}}, .search = measure};
  plan.searched_with = {step.number(0)};
  plan.flagged_keys = keys_between(classes.encoding, ground_class, ground_class);
  return plan;
}

}  // namespace

extern constinit const StepKind hag_surface_kind{
    .name = "hag-surface",
    .form = "auto|cell=C",
    .title = "Height above terrain",
    .help = "Add the field hag, the height above a surface through the points of class 2",
    .parameters = parameters,
    .separator = ',',
    .is_named = true,
    .reach = the_whole_cloud,
    .plan = plan,
    .leads_to = "hag",
};

}  // namespace cloudsieve
