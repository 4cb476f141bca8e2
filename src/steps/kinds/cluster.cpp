#include "compute/spatial/clusters.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "R",
              .label = "Radius",
              .type = Parameter::Type::length,
              .initial = "0.5",
              .help = "R: points that are at most this far apart are in one cluster"},
    Parameter{.name = "MIN",
              .label = "Fewest",
              .type = Parameter::Type::whole,
              .initial = "10",
              .help = "MIN: the fewest points that a cluster may have",
              .moves = Side::low,
              .usual = {1, 1000}},
    Parameter{.name = "MAX",
              .label = "Most",
              .type = Parameter::Type::whole,
              .help = "MAX: the most points that a cluster may have",
              .is_optional = true,
              .moves = Side::high,
              .least = 1,
              .usual = {10, 1'000'000}},
};

using Sizes = std::vector<GroupsOfSize>;

/// The groups that are kept have ranks in a row.
struct SizeLimits {
  double least;
  double most;

  [[nodiscard]] static std::uint32_t groups_above(const Findings& found, double size) {
    const auto& sizes = found.kept_as<Sizes>();
    const auto end = std::ranges::partition_point(sizes, [&](const GroupsOfSize& run) { return run.size > size; });
    return end == sizes.begin() ? 0 : (end - 1)->last_rank;
  }
  [[nodiscard]] std::uint32_t too_large(const Findings& found) const { return groups_above(found, most); }
  [[nodiscard]] std::uint32_t kept(const Findings& found) const {
    return groups_above(found, least - 1) - too_large(found);
  }
};

void check(const Step& step) {
  if (step.has(2) && step.number(2) < step.number(1)) throw UsageError("MAX must not be less than MIN");
}

Reach reach(const Step& step) { return {Reach::Kind::links, step.number(0)}; }

Plan plan(const Step& step, const Incoming& /*incoming*/) {
  const Field size{.name = "cluster_size", .encoding = {ScalarType::uint32}, .on_request = true};
  const Field rank{.encoding = {ScalarType::uint32}};
  const Field number{.name = "cluster", .encoding = {ScalarType::int32}, .is_category = true};
  const SizeLimits limits{step.number(1), step.has(2) ? step.number(2) : HUGE_VAL};
  Plan plan{.writes = {size, rank, number}, .searched = 2, .needs_file_order = true, .slider = size.name};
  plan.searched_with = {step.number(0)};
  plan.search = [radius = step.number(0)](const Search& search) {
    return Findings{.kept = std::make_shared<Sizes>(algorithms_for<Clusters>(search.device)
                                                        ->find(search.points, radius, search.file_order,
                                                               search.written<std::uint32_t>(0),
                                                               search.written<std::uint32_t>(1), search.progress))};
  };
  plan.derive = [limits](const Columns& columns) {
    algorithms_for<Clusters>(columns.device)
        ->number(columns.writes[1], columns.live.blocks, limits.too_large(columns.found), limits.kept(columns.found),
                 columns.writes[2]);
  };
  plan.report = [limits](const Findings& found) { return Findings{{{"clusters", 1.0 * limits.kept(found)}}}; };
  return plan;
}

}  // namespace

extern constinit const StepKind cluster_kind{
    .name = "cluster",
    .form = "R:MIN[:MAX]",
    .title = "Clusters",
    .help = "Join points up to R apart, keep the groups of MIN to MAX points, and number them in the field cluster",
    .parameters = parameters,
    .reach = reach,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve
