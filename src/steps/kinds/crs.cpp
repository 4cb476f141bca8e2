#include "core/crs/systems.hpp"
#include "steps/plan.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "CRS",
              .label = "System",
              .type = Parameter::Type::text,
              .initial = "none",
              .help = "A code such as EPSG:2154+5720, WKT, a PROJ string, or none"},
};

void check(const Step& step) { parse_system(step.get<std::string>(0)); }

Plan plan(const Step& step, const Incoming& /*incoming*/) { return {.crs = parse_system(step.get<std::string>(0))}; }

}  // namespace

extern constinit const StepKind crs_kind{
    .name = "crs",
    .form = "CRS",
    .title = "Coordinate system",
    .help = "Declare the coordinate system, such as EPSG:2154+5720 or none, and move nothing",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
};

}  // namespace cloudsieve
