#include "pipeline/region.hpp"

#include <algorithm>

#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

std::optional<Bounds> region_of(std::span<const Step> steps) {
  const auto first = std::ranges::find_if(steps, &Step::enabled);
  if (first == steps.end() || first->kind->confines == nullptr || first->inverted || first->labels.any())
    return std::nullopt;
  return first->kind->confines(*first);
}

/// Whether a step knows of the points that the first drops.
bool counts_dropped(const Table& model, std::span<const Step> steps) try {
  return std::ranges::any_of(plan_all(model, steps).first, [](const Planned& step) {
    return step.plan.brings_back || std::ranges::count(step.plan.reads, place_in_file) != 0;
  });
} catch (const Error&) {
  return true;
}

}  // namespace

Survey confine(Files& files, std::span<const Step> steps, const Sinks& sinks) {
  const std::vector<std::filesystem::path> paths(files.names.begin(), files.names.end());
  if (files.left_out.empty()) files.read.region = region_of(steps);
  Survey survey(paths, files.read);
  const std::uint64_t all = survey.touched.source_points();
  // A GPU decodes a whole file sooner than the cores do half of it.
  const bool saves = survey.points() < (survey.remotes.empty() ? all / 2 : all);
  if (saves && survey.is_exact && !counts_dropped(survey.model, steps) &&
      std::ranges::all_of(sinks, &Sink::can_do_with_part)) {
    for (Sink* sink : sinks) sink->expect_part(survey.touched);
    return survey;
  }
  files.read.region.reset();
  for (Subset::File& file : survey.touched.files) file = {file.path, file.written, file.points, file.points};
  return survey;
}

}  // namespace cloudsieve
