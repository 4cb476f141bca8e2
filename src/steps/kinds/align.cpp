#include <fmt/ranges.h>

#include "steps/alignment/icp.hpp"
#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "D",
              .label = "Reach",
              .type = Parameter::Type::length,
              .initial = "1",
              .help = "D: how far apart two points may be and still be paired. About as far as the clouds are off"},
    Parameter{.name = "whole",
              .label = "Move the whole layer",
              .type = Parameter::Type::word,
              .help = "The steps before only choose the points to fit on, and those that they drop come back",
              .is_optional = true,
              .words = "whole",
              .only_selects = true},
};

/// With less, a wrong place may fit as well as the right one.
constexpr double least_overlap = 0.1;

std::string in_words(const Freedom& freedom) {
  constexpr std::array names{"turn about x",  "turn about y",  "turn about z",
                             "shift along x", "shift along y", "shift along z"};
  std::vector<std::string_view> ways;
  for (const std::size_t i : {3, 4, 5, 0, 1, 2}) {
    if (freedom.shares[i] > 0.8) ways.emplace_back(names[i]);
  }
  if (std::ssize(ways) == freedom.ways) return fmt::format("its {}", fmt::join(ways, ", "));
  return fmt::format("{} of its 6 ways to move", freedom.ways);
}

std::vector<std::string> warnings_for(const Alignment& alignment, const std::string& cloud,
                                      const std::string& reference, double reach) {
  if (alignment.outcome == Alignment::Outcome::unpaired) {
    return {fmt::format(
        "{} has not moved: it has no surface within {} of one of {}; raise the reach, or bring it closer first", cloud,
        reach, reference)};
  }
  std::vector<std::string> warnings;
  if (alignment.outcome != Alignment::Outcome::converged) {
    const char* cause =
        alignment.outcome == Alignment::Outcome::still_moving ? "it was still moving" : "most surfaces are still apart";
    warnings.push_back(
        fmt::format("aligning {} has not converged: {}; bring it closer first, or try another reach", cloud, cause));
  }
  if (alignment.freedom.ways > 0) {
    warnings.push_back(fmt::format("{} can slide on {}: the surfaces that they share do not fix {}", cloud, reference,
                                   in_words(alignment.freedom)));
  }
  if (alignment.overlap < least_overlap) {
    warnings.push_back(fmt::format("only {:.2g}% of {} lies within {} of {}, so the fit may be a wrong one",
                                   100 * alignment.overlap, cloud, reach, reference));
  }
  return warnings;
}

std::string suggest(const Bounds& bounds) {
  const double across = distance_between(bounds.min, bounds.max);
  return across > 0 ? to_text(parse_number(fmt::format("{:.1g}", across / 50)).value_or(1)) : "1";
}

Plan plan(const Step& step, const Incoming& incoming) {
  Plan plan = plan_found_motion(incoming);
  plan.compares = true;
  plan.brings_back = step.has(1);
  plan.search = [reach = step.number(0), name = incoming.name](const Search& search) {
    const Alignment alignment =
        align(search.device, search.points, search.reference->points, reach, search.show_pose, search.progress);
    const bool has_converged = alignment.outcome == Alignment::Outcome::converged;
    return Findings{.values = {{"matrix", numbers_of(alignment.pose)},
                               {"rms", alignment.rms.value_or(NAN)},
                               {"overlap", alignment.overlap},
                               {"shift", alignment.shift},
                               {"degrees", degrees_turned(alignment.pose)},
                               {"converged", has_converged ? 1.0 : 0.0},
                               {"unfixed", static_cast<double>(alignment.freedom.ways)}},
                    .warnings = warnings_for(alignment, name, search.reference->name, reach),
                    .moves = alignment.pose};
  };
  return plan;
}

}  // namespace

extern constinit const StepKind align_kind{
    .name = "align",
    .form = "D[:whole]",
    .title = "Align",
    .help =
        "Move the points rigidly onto the reference, pairing those up to D apart; whole also brings back and moves "
        "those that earlier steps dropped",
    .parameters = parameters,
    .reach = the_whole_cloud,
    .plan = plan,
    .suggest = suggest,
};

}  // namespace cloudsieve
