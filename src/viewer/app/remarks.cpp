#include "viewer/app/remarks.hpp"

#include <fmt/ranges.h>

#include <filesystem>

#include "core/crs/definition.hpp"
#include "core/crs/systems.hpp"
#include "core/text.hpp"
#include "formats/withheld.hpp"
#include "pipeline/report.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t max_warnings_shown = 3;

std::vector<std::string> warnings_of(const Layers& opened) {
  std::vector<std::string> lines;
  for (const LayerPtr& layer : opened) std::ranges::copy(all_warnings(*layer->pipeline), std::back_inserter(lines));
  for (const std::string& warning : lines) fmt::print(stderr, "cloudsieve: warning: {}\n", printable(warning));
  if (const std::size_t count = lines.size(); count > max_warnings_shown) {
    lines.resize(max_warnings_shown);
    lines.push_back(fmt::format("and {} more", count - max_warnings_shown));
  }
  return lines;
}

std::uint64_t withheld_in(Pipeline& pipeline) {
  Table table{.size = pipeline.cloud().header().size};
  for (const ColumnPtr& column : pipeline.cloud().schema().columns) {
    if (const auto& source = column->source()) table.columns.push_back(*source);
  }
  return count_withheld(table);
}

/// A step for each of some layers, by id.
using Additions = std::vector<std::pair<std::size_t, Step>>;

void add_steps(const Additions& additions, const Layers& layers, bool first) {
  for (const auto& [id, step] : additions) {
    const Layer* layer = find_layer(layers, id);
    if (layer == nullptr) continue;
    std::vector<Step> steps = layer->pipeline->steps();
    steps.insert(first ? steps.begin() : steps.end(), step);
    layer->pipeline->set_steps(std::move(steps));
  }
}

constexpr const char* columns_offer = "Name the columns…";

/// About the layer's first file, unless its format names its fields.
std::optional<ColumnsQuestion> question_about(const SavedLayer& layer) {
  if (layer.files.empty() || names_sample(layer.files[0])) return std::nullopt;
  const std::filesystem::path file = layer.files_to_read()[0];
  try {
    if (auto start = first_rows(file, layer.columns)) return ColumnsQuestion{file.filename(), std::move(*start)};
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): reading the file says what is wrong with it.
  }
  return std::nullopt;
}

}  // namespace

void ask_for_columns(const Layer& layer, Workspace& workspace) {
  auto question = question_about(layer.saved());
  if (!question) throw Error("{} names its own fields", layer.name());
  question->answer = [&workspace, id = layer.id](const std::vector<std::string>& names) {
    const Layer* named = find_layer(workspace.document.layers, id);
    if (named == nullptr) return;
    SavedLayer saved = named->saved();
    saved.columns = names;
    saved.colours = {.tint = named->tint};
    workspace.opener.replace(id, std::move(saved), true);
  };
  workspace.prompt.ask(std::move(*question));
}

std::vector<Notice::Offer> ways_past_failure(Workspace& workspace) {
  const SavedLayer& layer = workspace.opener.failed_layer();
  auto question = question_about(layer);
  if (!question || (question->start.doubt.empty() && layer.columns.empty())) return {};
  question->answer = [&workspace](const std::vector<std::string>& names) { workspace.opener.retry(names); };
  return {{columns_offer, [&workspace, asked = *question] { workspace.prompt.ask(asked); }}};
}

Notice remarks_on(const Layers& opened, Workspace& workspace) {
  std::vector<std::string> lines = warnings_of(opened);
  const Step without_withheld = parse_step("range", fmt::format("{}:0:0", withheld_field));
  Additions omissions;
  Additions reprojections;
  for (const LayerPtr& layer : opened) {
    const auto omits = [&](const Step& step) { return same_effect(step, without_withheld); };
    const std::uint64_t withheld =
        std::ranges::any_of(layer->pipeline->steps(), omits) ? 0 : withheld_in(*layer->pipeline);
    if (withheld > 0) {
      lines.push_back(fmt::format("{}: {} {} flagged as withheld", layer->name(), with_commas(withheld),
                                  withheld == 1 ? "point is" : "points are"));
      omissions.emplace_back(layer->id, without_withheld);
    }
    const CoordinateSystem& crs = layer->final_crs();
    if (const Layer* other = in_another_system(workspace.document.layers, *layer)) {
      lines.push_back(fmt::format("{} is in {}, but {} is in {}", layer->name(), in_words(crs), other->name(),
                                  in_words(other->final_crs())));
      reprojections.emplace_back(layer->id, parse_step("reproject", system_text(other->final_crs())));
    } else if (crs.is_understood() && !crs.definition().of_files.empty()) {
      // The reading has already warned of it.
      reprojections.emplace_back(layer->id, parse_step("reproject", system_text(crs)));
    }
  }

  Notice notice{fmt::to_string(fmt::join(lines, "\n")), Notice::Kind::warning};
  for (const LayerPtr& layer : opened) {
    const auto question = layer->columns.empty() ? question_about(layer->saved()) : std::nullopt;
    if (!question || question->start.doubt.empty()) continue;
    if (notice.text.empty()) notice.text = question->start.doubt;
    notice.offers.push_back({columns_offer, [&workspace, id = layer->id] {
                               if (const Layer* named = find_layer(workspace.document.layers, id))
                                 ask_for_columns(*named, workspace);
                             }});
    break;
  }
  if (!reprojections.empty()) {
    notice.offers.push_back({"Reproject", [&workspace, reprojections] {
                               add_steps(reprojections, workspace.document.layers, false);
                               workspace.fit_once_done();
                             }});
  }
  // First, so that they have no part in percentiles or neighbours.
  if (!omissions.empty())
    notice.offers.push_back(
        {"Leave them out", [&workspace, omissions] { add_steps(omissions, workspace.document.layers, true); }});
  return notice;
}

}  // namespace cloudsieve
