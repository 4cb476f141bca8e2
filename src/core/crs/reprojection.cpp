#include "core/crs/reprojection.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/memo.hpp"
#include "core/crs/proj.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"
#include "core/parallel.hpp"

namespace cloudsieve {
namespace {

using proj::context;
using proj::Object;
using proj::Parts;

constexpr std::size_t chunk_points = 16384;

/// It takes and gives x east and y north, whatever order the systems list their axes in.
Object east_first_operation(const Object& source, const Object& target) {
  const Object operation(PROJ(create_crs_to_crs_from_pj)(context(), source.get(), target.get(), nullptr, nullptr));
  return Object(operation ? PROJ(normalize_for_visualization)(context(), operation.get()) : nullptr);
}

/// With z as the height above the ellipsoid, unless it has heights of its own.
Object with_heights(const Parts& parts) {
  return parts.has_heights() ? parts.joined()
                             : Object(PROJ(crs_promote_to_3D)(context(), nullptr, parts.horizontal.get()));
}

std::string accuracy_in_words(const Object& operation) {
  const double metres = PROJ(coordoperation_get_accuracy)(context(), operation.get());
  return metres < 0 ? "of unknown accuracy" : fmt::format("good to {} m", metres);
}

/// The transformation that would be used at a point if every grid were installed.
Object best_operation(const Object& source, const Object& target, const PJ_COORD& point) {
  const std::unique_ptr<PJ_OPERATION_FACTORY_CONTEXT, proj::Destroy> search(
      PROJ(create_operation_factory_context)(context(), nullptr));
  PROJ(operation_factory_context_set_grid_availability_use)(context(), search.get(), PROJ_GRID_AVAILABILITY_IGNORED);
  PROJ(operation_factory_context_set_spatial_criterion)(context(), search.get(),
                                                        PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION);
  if (const Object to_degrees = east_first_operation(source, proj::from_epsg(4326))) {
    const PJ_XY place = PROJ(trans)(to_degrees.get(), PJ_FWD, point).xy;
    constexpr double margin = 1e-4;
    if (std::abs(place.x) < 180 - margin && std::abs(place.y) < 90 - margin) {
      PROJ(operation_factory_context_set_area_of_interest)(context(), search.get(), place.x - margin, place.y - margin,
                                                           place.x + margin, place.y + margin);
    }
  }
  const proj::List found(PROJ(create_operations)(context(), source.get(), target.get(), search.get()));
  const bool any = found && PROJ(list_get_count)(found.get()) > 0;
  return Object(any ? PROJ(list_get)(context(), found.get(), 0) : nullptr);
}

std::vector<std::string> missing_grids(const Object& operation) {
  std::vector<std::string> names;
  const int count = operation ? PROJ(coordoperation_get_grid_used_count)(context(), operation.get()) : 0;
  for (int i = 0; i < count; ++i) {
    const char* name = nullptr;
    int available = 0;
    PROJ(coordoperation_get_grid_used)(context(), operation.get(), i, &name, nullptr, nullptr, nullptr, nullptr,
                                       nullptr, &available);
    if (available == 0 && name != nullptr) names.push_back(fmt::format("{:?}", name));
  }
  return names;
}

/// An operation that PROJ chose, and a point that it chose it for.
struct Choice {
  PJ_COORD point;
  bool is_ballpark;
  std::string accuracy;
};

/// What to tell of a choice; empty if it is as good as any.
std::string caveat(const Object& source, const Object& target, const Choice& choice) {
  const Object best = best_operation(source, target, choice.point);
  const std::vector<std::string> grids = missing_grids(best);
  if (!choice.is_ballpark && grids.empty()) return "";
  std::string text = fmt::format(
      "the transformation from {:?} to {:?} is {}", proj::name_of(source), proj::name_of(target),
      choice.is_ballpark ? "only a ballpark one, which ignores a change of datum and may be off by many metres"
                         : choice.accuracy);
  if (grids.empty()) return text;
  return fmt::format("{}; the best one, {}, lacks the grid {}: put it in a folder that PROJ_DATA names", text,
                     accuracy_in_words(best), fmt::join(grids, " and "));
}

}  // namespace

Reprojection::Reprojection(const CoordinateSystem& from, const CoordinateSystem& to) : from_(from) {
  if (from.name().empty()) throw Error("the points have no coordinate system to start from; declare it with --crs");
  const Parts source(from);
  if (!source.horizontal) {
    throw Error("PROJ does not understand the coordinate system {}; declare it with --crs", in_words(from));
  }
  Parts target(to);
  if (!target.horizontal) throw UsageError("points cannot be reprojected to {}", in_words(to));

  changes_heights_ = (source.has_heights() && target.has_heights()) || source.is_geocentric() || target.is_geocentric();
  source_wkt_ = proj::to_wkt(changes_heights_ ? with_heights(source) : source.flat());
  target_wkt_ = proj::to_wkt(changes_heights_ ? with_heights(target) : target.flat());
  CoordinateSystem::Definition result = to.definition();
  if (changes_heights_) {
    if (!target.has_heights()) result.height_unit = metre();
    if (!source.has_heights()) warnings_.emplace_back("z was taken for metres above the ellipsoid");
    result_ = CoordinateSystem(std::move(result));
    return;
  }

  if (target.has_heights()) {
    warnings_.push_back(
        fmt::format("{} has no vertical part, so heights were not changed, and the result has none; declare one with "
                    "--crs",
                    in_words(from)));
  }
  if (target.has_heights() || source.vertical) {
    target.horizontal = target.flat();
    target.vertical = proj::copy(source.vertical);
    if (const Object joined = target.joined()) result = proj::definition_of(joined);
  }
  result.height_unit = height_unit(from);
  if (const auto &up = result.height_unit, usual = likely_height_unit(result.horizontal_unit, {});
      !result.vertical_unit && up && usual && std::abs(up->size / usual->size - 1) > 1e-5) {
    warnings_.push_back(
        fmt::format("heights were not changed, and no unit is stated for them; if they are still in {}, --scale "
                    "1,1,{:.12g} gives {}",
                    symbol_of(*up), up->size / usual->size, symbol_of(*usual)));
  }
  result_ = CoordinateSystem(std::move(result));
}

bool Reprojection::moves_points() const { return !agree(stated_system(source_wkt_), stated_system(target_wkt_)); }

std::vector<std::string> Reprojection::apply(const std::array<std::span<double>, 3>& axes,
                                             const Progress& progress) const {
  const Object source = proj::from_wkt(source_wkt_);
  const Object target = proj::from_wkt(target_wkt_);
  const Object prototype = east_first_operation(source, target);
  if (!prototype) throw Error("PROJ knows no way from {} to {}", in_words(from_), in_words(result_));

  // A height that does not change still has a part in a shift of datum: a centimetre for some hundred metres.
  const double to_metres = changes_heights_ ? 1 : height_unit(from_).value_or(metre()).size;
  const auto& [x, y, z] = axes;
  const std::size_t chunks = (x.size() + chunk_points - 1) / chunk_points;
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::map<std::string, Choice> choices;
  const auto note_choice = [&](const Object& operation, const PJ_COORD& point) {
    const Object used(PROJ(trans_get_last_used_operation)(operation.get()));
    if (!used) return;
    const Choice choice{point, PROJ(coordoperation_has_ballpark_transformation)(context(), used.get()) != 0,
                        accuracy_in_words(used)};
    const std::scoped_lock lock(mutex);
    choices.try_emplace(PROJ(get_name)(used.get()), choice);
  };
  const auto move_chunks = [&, &x = x, &y = y, &z = z] {
    std::unique_lock lock(mutex);
    const Object operation = proj::copy(prototype);
    lock.unlock();
    const auto transform = PROJ(trans);
    for (std::size_t chunk = next++; chunk < chunks; chunk = next++) {
      std::optional<PJ_COORD> last;
      for (std::size_t i = chunk * chunk_points; i < std::min(x.size(), (chunk + 1) * chunk_points); ++i) {
        if (!std::isfinite(x[i] + y[i] + z[i])) continue;
        last = {.v = {x[i], y[i], z[i] * to_metres, HUGE_VAL}};
        const PJ_XYZ moved = transform(operation.get(), PJ_FWD, *last).xyz;
        if (!std::isfinite(moved.x + moved.y + moved.z)) {
          throw Error("the point {}, {} cannot be reprojected from {} to {}; is that the system that it is in?", x[i],
                      y[i], in_words(from_), in_words(result_));
        }
        x[i] = moved.x;
        y[i] = moved.y;
        if (changes_heights_) z[i] = moved.z;
      }
      if (last) note_choice(operation, *last);
      if (progress) progress(static_cast<double>(chunk + 1) / static_cast<double>(chunks));
    }
  };
  parallel_for(std::min(chunks, core_count()), [&](std::size_t) {
    try {
      move_chunks();
    } catch (...) {
      next = chunks;
      throw;
    }
  });

  std::vector<std::string> warnings;
  for (const auto& choice : choices) {
    // The search takes longer than moving a slice of a file does.
    static Memo<std::string, std::string> memo;
    const auto& point = choice.second.point.xy;
    const double cell = from_.is_geographic() ? 0.1 : 1e4;
    const std::string key = fmt::format("{}{}{}{},{}", source_wkt_, target_wkt_, choice.first,
                                        std::floor(point.x / cell), std::floor(point.y / cell));
    std::string text = memo.get(key, [&] { return caveat(source, target, choice.second); });
    if (!text.empty() && std::ranges::count(warnings, text) == 0) warnings.push_back(std::move(text));
  }
  return warnings;
}

std::string utm_zone(double longitude, double latitude) {
  const int zone = static_cast<int>(std::fmod(std::remainder(longitude, 360) + 180, 360) / 6) + 1;
  return fmt::format("EPSG:{}", (latitude < 0 ? 32700 : 32600) + zone);
}

}  // namespace cloudsieve
