#include "viewer/dialogs/raster_form.hpp"

#include "core/text.hpp"
#include "pipeline/value_text.hpp"
#include "pipeline/volume_text.hpp"
#include "viewer/app/command_text.hpp"
#include "viewer/app/wording.hpp"
#include "viewer/panels/new_steps.hpp"
#include "viewer/widgets/colour_bar.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

constexpr float controls_width = 270;

struct Product {
  const char* title;
  const char* suffix;
  const char* meaning;
  const char* field;
  Reduction reduction;
  ColourMap map;
  int fill_cells;  ///< To start with. Ground is missing under whole buildings.
  bool is_relief;
};

enum : std::uint8_t { terrain, surface, canopy };

constexpr std::array<Product, 5> products{{
    {"Terrain", "-terrain", "The mean height of the ground, class 2.", "z", Reduction::mean, ColourMap::lagoon, 20,
     true},
    {"Surface", "-surface", "The highest point of each cell, noise apart.", "z", Reduction::max, ColourMap::lagoon, 2,
     true},
    {"Canopy height", "-canopy", "The greatest height above the terrain, noise apart.", "hag", Reduction::max,
     ColourMap::lagoon, 2, true},
    {"Density", "-density", "Points for each unit of area, noise apart.", "z", Reduction::density, ColourMap::ember, 0,
     false},
    {"Intensity", "-intensity", "The mean intensity, noise apart.", "intensity", Reduction::mean, ColourMap::grey, 2,
     false},
}};

bool has_field(const Layer& layer, std::string_view name) {
  return find_field(layer.pipeline->stack().final_schema().fields(), name).has_value();
}

std::string with_unit(const std::string& number, const std::string& unit) {
  return unit.empty() ? number : number + " " + unit;
}

}  // namespace

RasterForm::RasterForm(const Layer& layer) : usual_cell_(usual_cell(layer)), cell_(usual_cell_) {
  choose(has_field(layer, "classification") ? terrain : surface);
}

void RasterForm::choose(std::size_t product) {
  product_ = product;
  fill_ = tidy_length(products[product].fill_cells * std::max(cell_, usual_cell_));
}

std::string_view RasterForm::suffix() const { return products[product_].suffix; }

RasterSpec RasterForm::spec() const {
  RasterSpec spec{cell_, products[product_].field, products[product_].reduction, fill_};
  if (spec.reach() == 0) spec.fill = 0;
  return spec;
}

std::vector<Step> RasterForm::last_steps(const Layer& layer) const {
  if (product_ == terrain) return {parse_step("class", "2")};
  if (!has_field(layer, "classification")) return {};
  Step no_noise = parse_step("class", "7,18");
  no_noise.inverted = true;
  return {no_noise};
}

SaveJob RasterForm::prepare(const Layer& layer, const RasterOutput& output, StepsForAll for_all) const {
  if (for_all) std::ranges::copy(last_steps(layer), std::back_inserter(*for_all));
  SaveJob job;
  with_last_steps(layer, last_steps(layer),
                  [&](Pipeline& pipeline) { job = prepare_raster(pipeline, spec(), output, for_all); });
  return job;
}

void RasterForm::follow(const Layer& layer) {
  if (!preview_.update(layer, spec(), last_steps(layer))) return;
  const RasterGrid& raster = preview_.raster();
  const Product& product = products[product_];
  range_ = usual_range(raster).value_or(ColourRange{});
  filled_ = raster.filled();
  texture_.paint(raster, {palette_of(product.map), range_, product.is_relief ? &raster : nullptr});
}

void RasterForm::draw_obstacle(const LayerEditor& editor) const {
  const bool lacks_ground =
      product_ == terrain && (preview_.problem().empty() || !has_field(editor.layer, "classification"));
  const bool lacks_heights = product_ == canopy && !has_field(editor.layer, "hag");
  const std::string why = lacks_ground                 ? "No kept point is of class 2, the ground."
                          : lacks_heights              ? "The points have no height above the terrain yet."
                          : preview_.problem().empty() ? "No point is kept."
                                                       : in_window_words(preview_.problem());
  wrapped_text(why, lacks_ground || lacks_heights ? colours::text : colours::problem);
  ui_report::note("raster problem", why);
  if (lacks_ground && button("Find the ground", "Adds that step to the layer")) add_new_step(editor, "ground");
  if (lacks_heights && button("Measure it", "Adds that step to the layer")) {
    // The surface cannot be made in tiles.
    const bool is_part = subset_of(editor.pipeline().cloud().header()) != nullptr;
    editor.add_step(is_part ? parse_step("hag", "") : parse_step("hag-surface", "auto"));
  }
}

void RasterForm::draw_preview(const LayerEditor& editor) const {
  if (const auto progress = editor.pipeline().stack().progress()) return progress_bar(*progress);
  if (!preview_.spec()) return;
  if (!has_raster()) return draw_obstacle(editor);
  const CellRange& cells = preview_.raster().cells;
  const ImVec2 space = ImGui::GetContentRegionAvail();
  const glm::vec2 shape(cells.columns(), cells.rows());
  const glm::vec2 size = shape * std::min(space.x / shape.x, space.y / shape.y);
  ImGui::SetCursorPos({std::round(ImGui::GetCursorPosX() + (space.x - size.x) / 2),
                       std::round(ImGui::GetCursorPosY() + (space.y - size.y) / 2)});
  ImGui::Image(texture_.name(), {std::max(std::floor(size.x), 1.0F), std::max(std::floor(size.y), 1.0F)});
  ui_report::note("raster preview");
}

void RasterForm::draw_lengths() {
  slider_row("raster cell", "Cell", "The side of a cell", cell_, {usual_cell_ / 2, 20 * usual_cell_, true});
  cell_ = tidy_length(cell_);
  if (is_count(products[product_].reduction)) return;
  slider_row("raster fill", "Close gaps", "Empty cells this near to data are interpolated", fill_,
             {0, 50 * usual_cell_, false, usual_cell_});
  fill_ = std::max(tidy_length(fill_), 0.0);
}

void RasterForm::draw_facts() const {
  const RasterGrid& raster = preview_.raster();
  const Product& product = products[product_];
  const VolumeUnits units(raster.crs);
  const std::string size =
      fmt::format("{} × {}", with_commas(raster.cells.columns()), with_commas(raster.cells.rows()));
  text("Cells of " + with_unit(fmt::to_string(raster.cell), units.length), colours::quiet);
  right_text(size, colours::text);
  ui_report::note("raster size", size);
  text("With a value", colours::quiet);
  const double share = static_cast<double>(filled_) / static_cast<double>(raster.cells.size());
  right_text(fmt::format("{:.1f}%", std::floor(1000 * share) / 10), colours::text);
  const std::string unit = product.is_relief                                    ? units.height
                           : is_count(product.reduction) && !units.area.empty() ? "per " + units.area
                                                                                : "";
  const auto end = [&](double value) { return with_unit(rounded_text(value, 10 * (range_[1] - range_[0])), unit); };
  ImGui::Dummy({0, dp(2)});
  colour_bar("raster range", palette_of(product.map), end(range_[0]), end(range_[1]));
}

void RasterForm::draw(const LayerEditor& editor, const std::filesystem::path& output, float height) {
  std::vector<std::string> titles;
  std::ranges::transform(products, std::back_inserter(titles), &Product::title);
  if (const auto chosen = segments("raster ", titles, product_)) choose(*chosen);

  ImGui::BeginChild("raster controls", {dp(controls_width), height});
  wrapped_text(products[product_].meaning, colours::quiet);
  draw_lengths();
  follow(editor.layer);
  if (has_raster()) draw_facts();
  if (has_raster() && !editor.layer.files.empty()) {
    const auto command = [&] { return raster_command(editor.layer, spec(), last_steps(editor.layer), output); };
    ImGui::Dummy({0, dp(4)});
    if (button("Copy as a command", "It writes the same file", room()))
      editor.notice.attempt([&] { editor.notice = copy_command(command()); });
  }
  // The dialog covers the notice.
  if (const Notice& notice = editor.notice; notice.time > opened_ && !notice.text.empty()) {
    const bool is_news = notice.kind == Notice::Kind::news;
    wrapped_text(is_news ? fitted(notice.text, room()) : in_window_words(notice.text),
                 is_news ? colours::quiet : colours::problem);
  }
  ImGui::EndChild();

  ImGui::SameLine(0, dp(16));
  ImGui::PushStyleColor(ImGuiCol_ChildBg, colours::well);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {dp(10), dp(10)});
  ImGui::BeginChild("raster picture", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding,
                    ImGuiWindowFlags_NoScrollbar);
  ImGui::PopStyleVar();
  ImGui::PopStyleColor();
  editor.notice.attempt([&] { draw_preview(editor); });
  ImGui::EndChild();
}

}  // namespace cloudsieve
