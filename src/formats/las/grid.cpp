#include "formats/las/grid.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <optional>
#include <vector>

#include "core/error.hpp"
#include "formats/las/crs.hpp"
#include "formats/las/values.hpp"

namespace cloudsieve::formats::las {
namespace {

/// The least and the greatest coordinate along an axis.
using Span = std::pair<double, double>;

/// A grid still serves points whose steps have shrunk to this share of its own, as in a map projection.
constexpr double slack = 0.85;
/// How many steps points are taken to lie from the first, where the header does not tell: a quarter of the way.
constexpr double unknown_reach = 0x1p29;

/// A step of so many degrees is about a metre.
constexpr double coarsest_degrees = 9e-6;

Encoding grid(double scale, double offset) { return {ScalarType::int32, scale, offset}; }

bool holds(const Encoding& grid, const Span& span) {
  const Slot slot{{"", grid}};
  return slot.can_hold(span.first) && slot.can_hold(span.second);
}

double middle_of(const Span& span) { return span.first / 2 + span.second / 2; }

/// `grid`, shifted by whole multiples of so many steps to lie about `middle`.
Encoding centred(Encoding grid, double middle, double steps) {
  const double stride = steps * grid.scale;
  grid.offset += std::rint((middle - grid.offset) / stride) * stride;
  return grid;
}

/// 0.001 for 0.0010000000000000002.
double tidied(double number) {
  if (!std::isnormal(number)) return number;
  const double power = std::pow(10.0, 14 - std::floor(std::log10(std::abs(number))));
  return power >= 1 && power <= 1e22 ? std::rint(number * power) / power : number;
}

double metres_in(const Unit& unit) {
  constexpr double earth_radius = 6.371e6;
  return unit.is_angle ? unit.size * earth_radius : unit.size;
}

/// What one LAS file's header says of an axis, once the steps have moved its points.
struct Forecast {
  Encoding old;     ///< The file's grid along this axis.
  double base{};    ///< The file's scale along the axis that this one mostly was.
  double gain{};    ///< By which lengths have grown.
  double origin{};  ///< Where a point of the file's grid now is.
  Span span;
  double finest = HUGE_VAL;  ///< The scale to try first, if that is finer than the step calls for.

  /// What a step of the file's grid has become.
  [[nodiscard]] double step() const { return base * gain; }
};

/// Nothing if the header's bounds cannot be those of any points.
std::optional<Span> stated_span(const Header& header, std::size_t axis) {
  const Span span{header.get(at::bounds)[2 * axis + 1], header.get(at::bounds)[2 * axis]};
  const bool possible =
      span.first <= span.second && holds(grid(header.get(at::scale)[axis], header.get(at::offset)[axis]), span);
  return possible ? std::optional(span) : std::nullopt;
}

Forecast by_matrix(const Header& header, std::size_t axis, const std::array<double, 4>& row, double first) {
  const auto scales = header.get(at::scale);
  const auto offsets = header.get(at::offset);
  const auto size = [](double factor) { return std::abs(factor); };
  const auto main_axis = std::ranges::max_element(row.begin(), row.begin() + 3, {}, size) - row.begin();
  Forecast forecast{grid(scales[axis], offsets[axis]), std::abs(scales[main_axis]), std::hypot(row[0], row[1], row[2]),
                    row[3]};
  if (!std::isnormal(forecast.step())) forecast.gain = 1;

  Span span{row[3] - forecast.step(), row[3] + forecast.step()};
  bool credible = true;
  for (std::size_t from = 0; from < 3; ++from) {
    if (row[from] == 0) continue;
    forecast.origin += row[from] * offsets[from];
    const auto stated = stated_span(header, from);
    credible = credible && stated;
    if (!stated) continue;
    span.first += std::min(row[from] * stated->first, row[from] * stated->second);
    span.second += std::max(row[from] * stated->first, row[from] * stated->second);
  }
  const double reach = unknown_reach * forecast.step();
  forecast.span = credible && first >= span.first && first <= span.second ? span : Span{first - reach, first + reach};
  return forecast;
}

/// Within `reach` degrees of arc of a point. Over a pole or the antimeridian, that is all of them.
Span longitudes_near(double longitude, double latitude, double reach) {
  const double width = reach / std::cos(std::min(std::abs(latitude) + reach, 90.0) * std::numbers::pi / 180);
  if (std::abs(longitude) + width < 180) return {longitude - width, longitude + width};
  return {-180, longitude > 180 ? 360 : 180};
}

/// For points that no matrix has moved, such as reprojected ones. `latitude` is the first point's y.
Forecast by_units(const Header& header, std::size_t axis, const CoordinateSystem& crs, double first, double latitude) {
  const auto scales = header.get(at::scale);
  Forecast forecast{grid(scales[axis], header.get(at::offset)[axis]), std::abs(scales[axis]), 1};
  const CoordinateSystem old_crs = coordinate_system(header);
  const auto& from = axis < 2 ? old_crs.horizontal_unit() : old_crs.vertical_unit();
  const auto& to = axis < 2 ? crs.horizontal_unit() : crs.vertical_unit();
  if (from && to) forecast.gain = metres_in(*from) / metres_in(*to);
  // The file's unit may have been any, so its scale says nothing, and a step becomes a millimetre.
  if (!from && to && axis < 2) forecast.gain = 0.001 / forecast.base / metres_in(*to);
  if (!std::isnormal(forecast.step())) forecast.gain = 1;
  if (forecast.gain == 1) forecast.origin = forecast.old.offset;

  double steps = 0;
  for (std::size_t each = 0; each < 3; ++each) {
    const auto stated = stated_span(header, each);
    steps = std::max(steps, stated ? (stated->second - stated->first) / std::abs(scales[each]) : unknown_reach / 2);
  }
  const double reach = 2 * steps * forecast.step();  // A diagonal, and the projection's stretch.
  forecast.span = {first - reach, first + reach};
  // Degrees and lengths share no grid, so theirs is as fine as is usual: 0.1 mm or 1 mm.
  if (to && to->is_angle != (from && from->is_angle)) forecast.finest = to->is_angle ? 1e-9 : 0.001;
  if (axis == 0 && crs.is_geographic()) forecast.span = longitudes_near(first, latitude, reach);
  return forecast;
}

/// With the file's offset, or one that keeps the moved points on the grid, or else one near their middle.
std::optional<Encoding> placed(double scale, const Forecast& forecast, bool keeps_offset) {
  const Encoding own = grid(scale, keeps_offset ? forecast.old.offset : forecast.origin);
  const double middle = middle_of(forecast.span);
  for (const Encoding& candidate : {own, centred(own, middle, 1e6), centred(own, middle, 1)}) {
    if (holds(candidate, forecast.span)) return candidate;
  }
  return std::nullopt;
}

/// The file's scale, or that times a power of ten, where it is fine enough and has room. Else the step itself, which
/// always has room for points that were only scaled; else a coarser one.
std::optional<Encoding> planned(const Forecast& forecast, bool by_matrix) {
  const double old = forecast.old.scale;
  const double decimal = tidied(forecast.base * std::pow(10.0, std::floor(std::log10(forecast.gain / slack))));
  std::vector<double> scales;
  if (forecast.gain == 1 ? std::abs(old) <= forecast.base : by_matrix && std::abs(old) <= decimal)
    scales.push_back(old);
  for (const double factor : {1.0, 10.0, 100.0}) {
    if (forecast.finest * factor < decimal) scales.push_back(tidied(forecast.finest * factor));
  }
  scales.push_back(decimal);
  if (by_matrix) scales.push_back(tidied(forecast.step()));
  for (int digits = 1; digits <= 12; ++digits) scales.push_back(tidied(decimal * std::pow(10.0, digits)));
  for (const double scale : scales) {
    if (const auto found = placed(scale, forecast, by_matrix && scale == old)) return found;
  }
  return std::nullopt;
}

/// Chooses the grid of one axis.
class Chooser {
 public:
  Chooser(const WriteRequest& request, const Header& header, std::size_t axis)
      : request_(request), axis_(axis), values_(request, axis), span_(values_.extremes()) {
    if (!std::isfinite(span_.second - span_.first))
      throw Error("LAS cannot hold {} from {} to {}", axis_names[axis], span_.first, span_.second);
    const Table& table = request.table;
    if (!request.is_rewrite() || !header_foretells_position(table)) return;
    by_matrix_ = std::ranges::all_of(table.moved[axis], [](double factor) { return std::isfinite(factor); });
    forecast_ = by_matrix_ ? by_matrix(header, axis, table.moved[axis], values_.first())
                           : by_units(header, axis, table.crs, values_.first(), Values(request, 1).first());
  }

  [[nodiscard]] Encoding with_scale(double scale) const {
    if (forecast_) {
      // The kept points may fit where all of the file's would not.
      const Encoding plan =
          placed(scale, *forecast_, by_matrix_).value_or(centred(grid(scale, 0), values_.first(), 1e6));
      if (holds(plan, span_)) return plan;
    }
    for (const double steps : {1e6, 1.0}) {
      if (const Encoding fit = centred(grid(scale, 0), middle_of(span_), steps); holds(fit, span_)) return fit;
    }
    throw Error("{} runs from {} to {}, which is more than LAS's 2^32 steps of {}; give a larger --las-scale",
                axis_names[axis_], span_.first, span_.second, scale);
  }

  [[nodiscard]] Encoding with_any_scale() const {
    const auto plan = forecast_ ? planned(*forecast_, by_matrix_) : std::nullopt;
    const Encoding chosen = plan && (request_.is_slice || holds(*plan, span_)) ? *plan : fitted(plan);
    if (forecast_ && chosen.scale * slack > forecast_->step()) {
      request_.warnings.push_back(fmt::format("{} no longer fits the scale {}, which became {}", axis_names[axis_],
                                              forecast_->old.scale, chosen.scale));
    }
    return chosen;
  }

  /// Whether each kept value is on `grid`, to within the noise of the arithmetic that made it.
  [[nodiscard]] bool lie_on(const Encoding& grid) const {
    const double noise = 1e-15 * std::max({std::abs(span_.first), std::abs(span_.second),
                                           forecast_ ? std::abs(grid.offset) + std::abs(forecast_->origin) : 0.0});
    return values_.all([&](double value) {
      return std::abs(std::rint((value - grid.offset) / grid.scale) * grid.scale + grid.offset - value) <= noise;
    });
  }

 private:
  /// The grid that the values had or were meant for; or the coarsest decimal one that they are on; or else the finest
  /// that has room for them.
  [[nodiscard]] Encoding fitted(std::optional<Encoding> known) const {
    const Encoding& own = request_.table.columns[axis_].field.encoding;
    if (own.is_scaled()) known = grid(own.scale, own.offset);
    const double middle = std::rint(middle_of(span_));
    if (known && holds(*known, span_)) return *known;
    if (known && holds(centred(*known, middle, 1), span_)) return centred(*known, middle, 1);
    const auto decimal = [&](int digits) { return grid(1 / std::pow(10.0, digits), middle); };
    for (int digits = 2; digits <= 9; ++digits) {
      if (holds(decimal(digits), span_) && lie_on(decimal(digits))) return decimal(digits);
    }
    // No projection is truer than 0.1 mm, and more digits would only swell the file.
    const bool is_projected = std::isnan(request_.table.moved[axis_][0]) && request_.table.crs.is_understood() &&
                              (axis_ == 2 || !request_.table.crs.is_geographic());
    for (int digits = is_projected ? 4 : 9;; --digits) {
      if (holds(decimal(digits), span_)) return decimal(digits);
    }
  }

  const WriteRequest& request_;
  std::size_t axis_;
  Values values_;
  Span span_;  ///< Of the kept points.
  bool by_matrix_ = false;
  std::optional<Forecast> forecast_;
};

}  // namespace

void choose_grid(const WriteRequest& request, Header& header) {
  std::array<double, 3> scales{};
  std::array<double, 3> offsets{};
  double rounding = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::span<const double> asked = request.options.las_scale;
    const double scale = asked.empty() ? 0 : asked[axis % asked.size()];
    Encoding chosen = request.table.columns[axis].field.encoding;
    if (chosen.type != ScalarType::int32 || (scale != 0 && scale != chosen.scale)) {
      const Chooser chooser(request, header, axis);
      chosen = scale != 0 ? chooser.with_scale(scale) : chooser.with_any_scale();
      if (scale == 0 && !chooser.lie_on(chosen)) rounding = std::max(rounding, std::abs(chosen.scale));
    }
    if (axis == 0 && scale > coarsest_degrees && request.table.crs.is_geographic()) {
      request.warnings.push_back(
          fmt::format("--las-scale {} rounds degrees to steps of about {:.0f} m; 1e-8,1e-8,0.001 keeps millimetres",
                      scale, scale * metres_in(*request.table.crs.horizontal_unit())));
    }
    scales[axis] = chosen.scale;
    offsets[axis] = chosen.offset;
  }
  header.set(at::scale, scales);
  header.set(at::offset, offsets);
  if (rounding != 0)
    request.warnings.push_back(fmt::format("positions were rounded to LAS's grid, in steps of {}", rounding));
}

std::string_view grid_remedy(const WriteRequest& request) {
  if (!request.options.las_scale.empty()) return "give a larger --las-scale";
  return "the grid was planned from the bounds in the input's header, which do not hold this point; a copy made by "
         "`cloudsieve filter` with no steps has the right ones, or give a larger --las-scale";
}

}  // namespace cloudsieve::formats::las
