#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "cloudsieve/types.hpp"

namespace cloudsieve::v1 {

class Cloud;
namespace detail {
class LentCloud;
}

/// A flag of the command line without its dashes, and its argument: {"sor", "8:2"}, {"range", "z:p5:p95"}.
struct Step {
  std::string name;
  std::string argument{};
  bool inverted = false;
  bool enabled = true;
  /// The arguments of --label-kept and --label-rejected, or nothing.
  std::string label_kept{};
  std::string label_rejected{};
  /// The points that the argument stands for, in a step that steps::against() made of a cloud.
  std::shared_ptr<detail::LentCloud> lent{};

  /// A structured binding names the first four.
  template <std::size_t I>
  [[nodiscard]] auto& get() {
    return std::get<I>(std::tie(name, argument, inverted, enabled));
  }
  template <std::size_t I>
  [[nodiscard]] const auto& get() const {
    return std::get<I>(std::tie(name, argument, inverted, enabled));
  }
};

/// Keeps low <= value <= high, with no digit lost. An infinite bound is open.
Step range(const std::string& field, double low, double high);
/// Moves the points by a 4x4 matrix, given row by row.
Step transform(const std::array<double, 16>& matrix);

/// A function for each step, under its flag's name. No digit is lost, and a malformed step throws a UsageError.
namespace steps {

using Vector = std::array<double, 3>;

/// A bound is empty, a number, a percentile such as "p95", or "mean+2sd".
Step range(const std::string& field, const std::string& low, const std::string& high);
using v1::range;
/// Keeps the points whose classification is listed.
Step classes(const std::vector<int>& codes);
Step crop(const Vector& corner, const Vector& opposite);
/// Keeps the points in a box that is turned about z.
Step box(const Vector& centre, const Vector& size, double degrees = 0);
Step slab(const Vector& point, const Vector& normal, double thickness);
/// Keeps the points inside a polygon of (x, y), seen from above.
Step lasso(const std::vector<std::array<double, 2>>& corners);
Step where(const std::string& expression);
/// Keeps one point in each cube.
Step voxel(double size, bool centroid = false);
/// Drops the points whose mean distance to their neighbours is so many deviations above the mean.
Step sor(int neighbours, double deviations);
/// Keeps the points with at least so many others within the radius.
Step radius(double radius, std::size_t neighbours);
/// Adds the field "hag", the height above the nearest point of class 2.
Step hag();
/// The same, but above a surface through those points, in cells of this size or of a metre.
Step hag_surface(std::optional<double> cell = {});
/// In the cloud's units. One that is left out has its default, which is converted from metres.
struct GroundOptions {
  std::optional<double> cell{};    ///< The side of the cells that the ground is modelled in.
  std::optional<double> window{};  ///< Half the width of the largest building.
  std::optional<double> slope{};   ///< How steeply a bump may rise and still be ground.
  std::optional<double> height{};  ///< How far from level ground a point may be and still be of it.
};
/// Of classes 0, 1 and 2, makes the ground 2 and the rest 1. Adds the field "above_ground".
Step ground(const GroundOptions& options = {});
/// Adds the fields "nx", "ny" and "nz", from a plane through each point and its neighbours. They face the viewpoint, or
/// else upward.
Step normals(int neighbours);
Step normals(int neighbours, const Vector& viewpoint);
/// Adds the fields "linearity", "planarity", "curvature" and "verticality", of each point with its neighbours.
Step shape(int neighbours);
/// Keeps the points within `distance` of the plane that holds the most, among those at most `degrees` from level.
Step plane(double distance, double degrees = 90);
/// Joins points up to `radius` apart, keeps the groups of `fewest` to `most` points, and numbers them in the field
/// "cluster", the largest first. With 0 for `most` there is no limit.
Step cluster(double radius, std::size_t fewest, std::size_t most = 0);
/// Gives a field the value of an expression. One that exists keeps its type, and a new one is float64.
Step set(const std::string& field, const std::string& expression);
/// A line in a section, and the class for the section's points inside, above or below it.
struct Stroke {
  enum class Side : std::uint8_t { inside, above, below };

  int label = 0;
  Side side = Side::inside;
  /// Chainage and elevation in an upright section, or x and y in a level one.
  std::vector<std::array<double, 2>> line;
  /// {x0, y0, x1, y1, thickness} for an upright one, or {z, thickness} for a level one.
  std::vector<double> section;
  /// The classes that may change. With none, any may.
  std::vector<int> only{};
};
/// Classifies by each in turn, and keeps every point.
Step strokes(const std::vector<Stroke>& strokes);
Step translate(const Vector& shift);
Step scale(const Vector& factors);
/// `axis` is 'x', 'y' or 'z'.
Step rotate(char axis, double degrees);
/// Given row by row.
Step matrix(const std::array<double, 16>& matrix);
/// From a text file of 3 or 4 rows of 4 numbers, or of all of them in one row.
Step matrix_from(const std::filesystem::path& file);
/// Declares the coordinate system, and moves nothing: "EPSG:2154+5720", WKT, a PROJ string, or "none".
Step crs(const std::string& system);
/// Moves the points into that system. x is east or longitude. Heights change only if both systems have a vertical part.
Step reproject(const std::string& system);
/// Names the reference for the steps after it: a file, after these steps of its own.
Step against(const std::filesystem::path& file, const std::vector<Step>& its_steps = {});
/// The same for the points that a cloud keeps now. They are copied on its device, and indexed once for all the clouds,
/// on any thread, that are given this step or a copy of it. Waits for the device.
Step against(const Cloud& cloud);
/// Adds the field "distance", to the nearest point of the reference. Its findings have "mean", "rms" and percentiles.
Step distance();
/// Adds the fields "m3c2", the signed change from the reference along the normal, and "m3c2_lod", its 95% level of
/// detection. With `significant_only`, it keeps the points whose change is beyond that.
Step m3c2(double normal_radius, double cylinder_radius, double reach, bool significant_only = false);
/// Moves the points rigidly onto the reference, pairing those up to `reach` apart. With `whole`, the steps before it
/// only choose the points to fit on. Its findings have "matrix", "rms" and "overlap".
Step align(double reach, bool whole = false);

/// The step that keeps what this one drops.
Step inverted(Step step);
/// The step that drops nothing, and gives this class to the points that it would keep, or drop. With `from`, only the
/// points of those classes change.
Step label_kept(Step step, int code, const std::vector<int>& from = {});
Step label_rejected(Step step, int code, const std::vector<int>& from = {});

}  // namespace steps

/// Throws a UsageError if the step is malformed.
void check(const Step& step);

/// The first refuses a recipe that names an http or https address.
std::vector<Step> read_recipe(const std::filesystem::path& file);
std::vector<Step> read_recipe_with_addresses(const std::filesystem::path& file);
void write_recipe(const std::vector<Step>& steps, const std::filesystem::path& file, bool force = false);

}  // namespace cloudsieve::v1

template <>
struct std::tuple_size<cloudsieve::v1::Step> : std::integral_constant<std::size_t, 4> {};
template <std::size_t I>
struct std::tuple_element<I, cloudsieve::v1::Step>
    : std::tuple_element<I, std::tuple<std::string, std::string, bool, bool>> {};
