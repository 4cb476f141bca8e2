// The typed function of each step.

#include <fmt/ranges.h>

#include "cloudsieve/detail/lent_cloud.hpp"
#include "cloudsieve/detail/translation.hpp"
#include "cloudsieve/steps.hpp"
#include "steps/against.hpp"
#include "steps/matrix_file.hpp"

namespace cloudsieve::v1::steps {
namespace {

template <class... Args>
Step checked(const char* name, fmt::format_string<Args...> argument, Args&&... args) {
  Step step{name, fmt::format(argument, std::forward<Args>(args)...)};
  check(step);
  return step;
}

std::string listed(const auto& numbers) { return fmt::to_string(fmt::join(numbers, ",")); }

Step labelled(Step step, std::string Step::* side, int code, const std::vector<int>& from) {
  step.*side = fmt::format("{}{}{}", code, from.empty() ? "" : ":", listed(from));
  check(step);
  return step;
}

/// NAME=VALUE for each that has a value, or else "auto".
std::string named(std::initializer_list<std::pair<const char*, std::optional<double>>> values) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : values) {
    if (value) parts.push_back(fmt::format("{}={}", name, *value));
  }
  return parts.empty() ? "auto" : listed(parts);
}

}  // namespace

Step range(const std::string& field, const std::string& low, const std::string& high) {
  return checked("range", "{}:{}:{}", field, low, high);
}

Step classes(const std::vector<int>& codes) { return checked("class", "{}", codes.empty() ? "none" : listed(codes)); }

Step crop(const Vector& corner, const Vector& opposite) {
  return checked("crop", "{},{}", listed(corner), listed(opposite));
}

Step box(const Vector& centre, const Vector& size, double degrees) {
  return checked("box", "{},{},{}", listed(centre), listed(size), degrees);
}

Step slab(const Vector& point, const Vector& normal, double thickness) {
  return checked("slab", "{}:{}:{}", listed(point), listed(normal), thickness);
}

Step lasso(const std::vector<std::array<double, 2>>& corners) {
  std::vector<double> numbers;
  for (const auto& corner : corners) numbers.insert(numbers.end(), corner.begin(), corner.end());
  return checked("lasso", "{}", listed(numbers));
}

Step where(const std::string& expression) { return checked("where", "{}", expression); }

Step voxel(double size, bool centroid) { return checked("voxel", "{}{}", size, centroid ? ":centroid" : ""); }

Step sor(int neighbours, double deviations) { return checked("sor", "{}:{}", neighbours, deviations); }

Step radius(double radius, std::size_t neighbours) { return checked("radius", "{}:{}", radius, neighbours); }

Step hag() { return checked("hag", ""); }

Step hag_surface(std::optional<double> cell) { return checked("hag-surface", "{}", named({{"cell", cell}})); }

Step ground(const GroundOptions& options) {
  const auto& [cell, window, slope, height] = options;
  return checked("ground", "{}", named({{"cell", cell}, {"window", window}, {"slope", slope}, {"height", height}}));
}

Step normals(int neighbours) { return checked("normals", "{}", neighbours); }

Step normals(int neighbours, const Vector& viewpoint) {
  return checked("normals", "{}:{}", neighbours, listed(viewpoint));
}

Step shape(int neighbours) { return checked("shape", "{}", neighbours); }

Step plane(double distance, double degrees) {
  return degrees == 90 ? checked("plane", "{}", distance) : checked("plane", "{}:{}", distance, degrees);
}

Step cluster(double radius, std::size_t fewest, std::size_t most) {
  return most == 0 ? checked("cluster", "{}:{}", radius, fewest) : checked("cluster", "{}:{}:{}", radius, fewest, most);
}

Step set(const std::string& field, const std::string& expression) { return checked("set", "{}={}", field, expression); }

Step strokes(const std::vector<Stroke>& strokes) {
  constexpr std::array sides{"inside", "above", "below"};
  std::vector<std::string> texts;
  for (const auto& [label, side, line, section, only] : strokes) {
    std::vector<double> numbers;
    for (const auto& corner : line) numbers.insert(numbers.end(), corner.begin(), corner.end());
    texts.push_back(fmt::format("{}{}{} {} {} in {}", label, only.empty() ? "" : ":", listed(only),
                                sides.at(static_cast<std::size_t>(side)), listed(numbers), listed(section)));
  }
  return checked("strokes", "{}", fmt::join(texts, "; "));
}

Step translate(const Vector& shift) { return checked("translate", "{}", listed(shift)); }

Step scale(const Vector& factors) { return checked("scale", "{}", listed(factors)); }

Step rotate(char axis, double degrees) { return checked("rotate", "{}:{}", axis, degrees); }

Step matrix(const std::array<double, 16>& matrix) { return checked("matrix", "{}", listed(matrix)); }

Step matrix_from(const std::filesystem::path& file) {
  return checked("matrix", "{}", listed(detail::translating([&] { return read_matrix(file); })));
}

Step crs(const std::string& system) { return checked("crs", "{}", system); }

Step reproject(const std::string& system) { return checked("reproject", "{}", system); }

Step against(const std::filesystem::path& file, const std::vector<Step>& its_steps) {
  if (std::ranges::any_of(its_steps, [](const Step& step) { return step.lent != nullptr; }))
    detail::refuse("the steps of a file cannot have a cloud as their reference; read the file, and give that cloud");
  const auto text = [&] { return to_text(ReferenceFiles{.files = {file}, .steps = detail::parsed(its_steps)}); };
  return checked("against", "{}", detail::translating(text));
}

Step against(const Cloud& cloud) {
  auto lent = detail::LentCloud::copy_of(cloud);
  return {.name = "against", .argument = lent->text(), .lent = std::move(lent)};
}

Step distance() { return checked("distance", ""); }

Step m3c2(double normal_radius, double cylinder_radius, double reach, bool significant_only) {
  return checked("m3c2", "{}:{}:{}{}", normal_radius, cylinder_radius, reach, significant_only ? ":significant" : "");
}

Step align(double reach, bool whole) { return checked("align", "{}{}", reach, whole ? ":whole" : ""); }

Step inverted(Step step) {
  step.inverted = !step.inverted;
  return step;
}

Step label_kept(Step step, int code, const std::vector<int>& from) {
  return labelled(std::move(step), &Step::label_kept, code, from);
}

Step label_rejected(Step step, int code, const std::vector<int>& from) {
  return labelled(std::move(step), &Step::label_rejected, code, from);
}

}  // namespace cloudsieve::v1::steps
