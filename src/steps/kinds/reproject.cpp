#include <algorithm>
#include <cmath>

#include "compute/spatial/point_set.hpp"
#include "core/crs/file_reprojections.hpp"
#include "core/crs/systems.hpp"
#include "core/table.hpp"
#include "steps/plan.hpp"
#include "steps/transforms.hpp"

namespace cloudsieve {
namespace {

constexpr std::array parameters{
    Parameter{.name = "CRS",
              .label = "Into",
              .type = Parameter::Type::text,
              .initial = "EPSG:4326",
              .help = "A code such as EPSG:2154+5720, WKT, or a PROJ string"},
};

/// PROJ works on the host, where so many points are held at a time.
constexpr std::size_t batch_points = std::size_t{1} << 23;

template <class T>
std::vector<T> values_of(const Search& search, std::size_t read, const Field& field, std::size_t first,
                         std::size_t count) {
  Column column(field, count);
  const std::size_t width = size_of(field.encoding.type);
  search.device.download(column.data(), search.reads[read] + first * width, count * width);
  std::vector<T> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<T>(column.value(i));
  return values;
}

/// `fields` are those read: x, y, z and, if the files differ, the file's number.
Findings move_points(const Search& search, const FileReprojections& ways, const std::vector<Field>& fields) {
  Findings findings;
  const std::size_t size = search.points.size();
  for (std::size_t first = 0; first < size; first += batch_points) {
    const std::size_t count = std::min(batch_points, size - first);
    const auto axis = [&](std::size_t read) { return values_of<double>(search, read, fields[read], first, count); };
    std::array axes{axis(0), axis(1), axis(2)};
    std::vector<std::uint32_t> files;
    if (ways.differ()) files = values_of<std::uint32_t>(search, 3, fields[3], first, count);
    const auto progress = [&](double done) {
      if (search.progress) search.progress((first + done * count) / size);
    };
    std::ranges::move(ways.apply({axes[0], axes[1], axes[2]}, files, progress), std::back_inserter(findings.warnings));
    for (std::size_t i = 0; i < 3; ++i)
      search.device.copy(search.written<double>(i) + first, axes[i].data(), count * sizeof(double));
  }
  return findings;
}

void check(const Step& step) {
  if (!parse_system(step.get<std::string>(0)).is_understood())
    throw UsageError("points cannot be moved into no system; --crs none removes theirs");
}

Plan plan(const Step& step, const Incoming& incoming) {
  const FileReprojections ways(incoming.crs, parse_system(step.get<std::string>(0)));
  Plan plan{.crs = ways.result(), .findings = {.warnings = ways.warnings()}};
  if (ways.moves_nothing()) return plan;

  std::vector fields(incoming.fields.begin(), incoming.fields.begin() + 3);
  if (ways.differ()) {
    fields.push_back(incoming.require("file"));
    if (!fields.back().on_request)
      throw Error("{}: a field \"file\" hides which file each point is from; reproject with --each", incoming.name);
  }
  for (const Field& field : fields) plan.reads.push_back(field.name);
  plan.writes = moved_position();
  plan.search = [ways, fields](const Search& search) { return move_points(search, ways, fields); };
  // A crop before it then saves the time, and gets past points that no projection can take.
  plan.follows_mask = true;
  plan.moves = no_matrix;
  for (const char* direction : {"nx", "normal_x", "normalx", "x_t"}) {
    if (const auto index = find_field(incoming.fields, direction)) {
      plan.findings.warnings.push_back(
          fmt::format("--reproject does not turn directions, so {} keeps the old axes", incoming.fields[*index].name));
    }
  }
  return plan;
}

/// Points in degrees are mostly wanted in their UTM zone.
std::string suggest(const Bounds& bounds) {
  const bool in_degrees = bounds.min[0] >= -180 && bounds.max[0] <= 360 && bounds.min[1] >= -90 && bounds.max[1] <= 90;
  if (!in_degrees) return std::string(parameters[0].initial);
  return utm_zone(bounds.min[0] / 2 + bounds.max[0] / 2, bounds.min[1] / 2 + bounds.max[1] / 2);
}

}  // namespace

extern constinit const StepKind reproject_kind{
    .name = "reproject",
    .form = "CRS",
    .title = "Reproject",
    .help = "Move the points into this coordinate system, such as EPSG:25832",
    .parameters = parameters,
    .reach = only_the_point,
    .plan = plan,
    .check = check,
    .suggest = suggest,
};

}  // namespace cloudsieve
