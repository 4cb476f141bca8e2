#include <cmath>

#include "core/text.hpp"
#include "formats/withheld.hpp"
#include "steps/terrain_cells.hpp"

namespace cloudsieve {
namespace {

enum : std::uint8_t { cell, window, slope, height };

constexpr std::array parameters{
    cell_parameter,
    Parameter{.name = "window",
              .label = "Window",
              .type = Parameter::Type::length,
              .initial = "18",
              .help = "Half the width of the largest building",
              .is_optional = true,
              .along = Parameter::Along::ground,
              .usual = {2, 100}},
    Parameter{.name = "slope",
              .label = "Slope",
              .type = Parameter::Type::number,
              .initial = "0.15",
              .help = "How steeply a bump may rise and still be ground. Less takes off more",
              .is_optional = true,
              .usual = {0.02, 1}},
    Parameter{.name = "height",
              .label = "Height",
              .type = Parameter::Type::number,
              .initial = "0.5",
              .help = "How far from level ground a point may be and still be of it. Slopes allow more",
              .is_optional = true,
              .moves = Side::high,
              .along = Parameter::Along::height,
              .usual = {0, 3}},
};

constexpr std::array<Number, 2> noise_classes{7, 18};

void check(const Step& step) {
  for (const std::size_t index : {slope, height}) {
    if (step.has(index) && step.number(index) < 0) throw UsageError("{} must be at least 0", parameters[index].name);
  }
}

/// The search for walls sees nine windows far. An opening sees two, and the passes around it add cells. Only the
/// filling of a wide hole looks further, and what it takes from there fades. Until the defaults are in the file's
/// units, there is no telling.
Reach reach(const Step& step) {
  if (!step.has(cell) || !step.has(window)) return the_whole_cloud(step);
  return {Reach::Kind::radius, std::max(10 * step.number(window), 2 * step.number(window) + 128 * step.number(cell))};
}

GroundFilter filter_of(const Step& step, const Incoming& incoming) {
  const double cells = std::max(std::round(step.number(window) / step.number(cell)), 1.0);
  if (cells > max_window_cells) {
    throw Error(
        "--ground takes a window of at most {} cells, but {:.6g} is {:.6g} of {:.6g}; give a larger cell or a "
        "smaller window",
        with_commas(max_window_cells), step.number(window), cells, step.number(cell));
  }
  return {terrain_cells(step, incoming), static_cast<int>(cells), step.number(slope)};
}

Plan plan(const Step& step, const Incoming& incoming) {
  const GroundFilter filter = filter_of(step, incoming);
  const Encoding floats{ScalarType::float32};
  const Field score{.name = "off_ground", .encoding = floats, .on_request = true};
  const std::vector<std::uint8_t> open_classes{0, 1, 2};
  Plan plan{.writes = {{.name = "above_ground", .encoding = floats, .on_request = true}, score}};
  plan.searched_with = {step.number(cell), step.number(window), step.number(slope)};
  plan.slider = score.name;
  plan.slider_end = {Bound::Kind::value, in_units_of(incoming.crs, parameters[height], parameters[height].usual[1])};
  plan.labels = {Label{2, open_classes}, Label{1, open_classes}};

  // Each with the place, in what is read, of its values.
  std::vector<std::pair<std::size_t, PointsWithKeys>> tests;
  const auto leave_out = [&](std::string_view name, std::span<const Number> values, bool is_inverted) {
    const auto index = find_field(incoming.fields, name);
    if (!index) return;
    const Encoding& encoding = incoming.fields[*index].encoding;
    for (const Number value : values)
      tests.push_back({plan.reads.size(), {nullptr, encoding.type, keys_between(encoding, value, value), is_inverted}});
    plan.reads.push_back(incoming.fields[*index].name);
  };
  leave_out(class_field, noise_classes, false);
  leave_out(withheld_field, std::array<Number, 1>{0}, true);

  plan.search = [=, cloud = incoming.name](const Search& search) {
    std::vector<PointsWithKeys> left_out;
    for (const auto& [read, points] : tests) left_out.emplace_back(points).values = search.reads[read];
    const std::uint32_t unplaced = algorithms_for<Terrain>(search.device)
                                       ->find_ground(search.points, filter, left_out, search.written<float>(0),
                                                     search.written<float>(1), search.progress);
    Findings findings;
    if (unplaced > 0) {
      findings.warnings.push_back(fmt::format(
          "--ground leaves out {} of the points of {}, which are too far from the origin for cells of {:.6g}",
          with_commas(unplaced), cloud, filter.cells.size));
    }
    return findings;
  };
  return plan;
}

}  // namespace

extern constinit const StepKind ground_kind{
    .name = "ground",
    .form = "auto|cell=C,window=W,slope=S,height=H",
    .title = "Ground",
    .help = "Of classes 0, 1 and 2, make the ground 2 and the rest 1",
    .parameters = parameters,
    .separator = ',',
    .is_named = true,
    .reach = reach,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve
