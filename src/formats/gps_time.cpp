#include "formats/gps_time.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "formats/conventions.hpp"

namespace cloudsieve::formats {
namespace {

constexpr double week = 7 * 24 * 3600;
constexpr Encoding doubles{ScalarType::float64};

/// A point that was never measured has the time 0, on every clock.
template <class Change>
Column changed(const Column& times, const std::string& name, Change change) {
  Column result({name, doubles}, times.size());
  std::ranges::transform(times.stored<double>(), result.stored<double>().begin(),
                         [&](double time) { return time == 0 ? 0 : change(time); });
  return result;
}

}  // namespace

std::optional<GpsClock> clock_of(const Table& table) {
  const std::optional<GpsClock>& stated = origin_of(table).clock;
  const auto index = column_named(table, "gps_time");
  if (!stated || !index || table.columns[*index].field.encoding != doubles) return std::nullopt;
  const auto [least, greatest] = stored_extremes(table.columns[*index]);
  if (least > greatest || (least == 0 && greatest == 0)) return std::nullopt;
  // Many writers leave the flag clear whatever the times are. A flight over the week's end may count on past it.
  return stated->is_of_week && (least < -week || greatest > 2 * week) ? GpsClock::adjusted() : stated;
}

std::optional<GpsClock> common_clock(std::span<const Table> files, const std::optional<GpsClock>& stated,
                                     std::vector<std::string>& warnings) {
  const Table* of_week = nullptr;
  const Table* standard = nullptr;
  bool all_as_stated = true;
  bool offsets_differ = false;
  for (const Table& file : files) {
    const auto clock = clock_of(file);
    if (!clock) continue;
    all_as_stated = all_as_stated && clock == stated;
    (clock->is_of_week ? of_week : standard) = &file;
    offsets_differ = offsets_differ || (!clock->is_of_week && clock != GpsClock::adjusted());
  }
  if (all_as_stated) return stated;
  if (of_week != nullptr && standard != nullptr) {
    warnings.push_back(
        fmt::format("{} has GPS week time and {} standard GPS time, so gps_time is week time for all points; the "
                    "standard times are in {}",
                    of_week->name, standard->name, adjusted_time_name));
  } else if (offsets_differ) {
    warnings.emplace_back("the GPS times count from different offsets, and were all brought to adjusted standard time");
  }
  return of_week != nullptr ? GpsClock::week() : GpsClock::adjusted();
}

void set_clock(Table& table, const GpsClock& clock) {
  const auto own = clock_of(table);
  if (!own || own == clock) return;
  if (own->is_of_week) {
    throw Error("{} has GPS week time, but the other files have standard time; save the files one by one", table.name);
  }
  const std::size_t index = *column_named(table, "gps_time");
  const Column times = table.columns[index];
  const auto counted_from = [&](double offset) {
    return [shift = own->offset - offset](double time) { return time + shift; };
  };
  if (!clock.is_of_week) {
    table.columns[index] = changed(times, times.field.name, counted_from(clock.offset));
    return;
  }
  // Whole weeks go first, since their sum with a time would round it.
  table.columns[index] = changed(times, times.field.name, [start = std::fmod(own->offset, week)](double time) {
    return std::fmod(std::fmod(time, week) + start + (time < 0 ? week : 0), week);
  });
  if (!column_named(table, adjusted_time_name))
    table.columns.push_back(changed(times, adjusted_time_name, counted_from(GpsClock::adjusted().offset)));
}

}  // namespace cloudsieve::formats
