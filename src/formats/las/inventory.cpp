#include "formats/las/inventory.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "core/text.hpp"
#include "formats/las/fields.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr std::size_t returns_at = 14;

/// Without NaN and the slot's no_data.
StoredRange range_of(const Slot& slot, std::string_view records, std::size_t record_size) {
  return visit_type(slot.field.encoding.type, [&]<class T>(T) {
    T least = std::numeric_limits<T>::max();
    T greatest = std::numeric_limits<T>::lowest();
    for (std::size_t at = slot.offset; at < records.size(); at += record_size) {
      if (slot.no_data && std::memcmp(&records[at], &*slot.no_data, sizeof(T)) == 0) continue;
      least = std::min(least, load<T>(&records[at]));
      greatest = std::max(greatest, load<T>(&records[at]));
    }
    return least <= greatest ? StoredRange{static_cast<long double>(least), static_cast<long double>(greatest)}
                             : StoredRange{};
  });
}

}  // namespace

Inventory::Inventory(const Header& header)
    : record_size_(header.get(at::record_size)), return_mask_(header.point_format() >= 6 ? 15 : 7) {
  const std::vector<Slot> standard = standard_layout(header).slots;
  slots_.assign(standard.begin(), standard.begin() + 3);
  std::vector<std::string> told_on_reading;
  extras_ = extra_bytes(header, told_on_reading);
  std::erase_if(extras_, [](const ExtraBytes& extra) { return !extra.states_range(); });
  for (const ExtraBytes& extra : extras_) slots_.insert(slots_.end(), extra.slots.begin(), extra.slots.end());
  if (header.minor_version() >= 5) {
    slots_.push_back(*std::ranges::find_if(standard, [](const Slot& slot) { return slot.field.name == "gps_time"; }));
    slots_.back().no_data = 0;  // A point that was never measured has the time 0.
  }
  ranges_.resize(slots_.size());
}

void Inventory::add(std::string_view records) {
  std::vector<StoredRange> ranges;
  ranges.reserve(slots_.size());
  for (const Slot& slot : slots_) ranges.push_back(range_of(slot, records, record_size_));
  std::array<std::uint64_t, 16> by_return{};
  for (std::size_t at = returns_at; at < records.size(); at += record_size_) ++by_return[records[at] & return_mask_];

  const std::scoped_lock lock(mutex_);
  count_ += records.size() / record_size_;
  for (std::size_t i = 0; i < by_return.size(); ++i) by_return_[i] += by_return[i];
  for (std::size_t i = 0; i < ranges.size(); ++i)
    ranges_[i] = {std::min(ranges_[i].least, ranges[i].least), std::max(ranges_[i].greatest, ranges[i].greatest)};
}

void Inventory::enter_in(Header& header) const {
  enter_counts(header);
  std::array<double, 6> bounds{};
  for (std::size_t axis = 0; axis < 3 && count_ != 0; ++axis) {
    const Encoding& grid = slots_[axis].field.encoding;
    const auto value = [&](long double stored) { return static_cast<double>(stored) * grid.scale + grid.offset; };
    const auto [least, greatest] = ranges_[axis];
    bounds[2 * axis] = std::max(value(least), value(greatest));
    bounds[2 * axis + 1] = std::min(value(least), value(greatest));
  }
  header.set(at::bounds, bounds);

  std::span<const StoredRange> rest = std::span(ranges_).subspan(3);
  for (ExtraBytes extra : extras_) {
    extra.set_ranges(rest.first(extra.slots.size()));
    update(header, extra);
    rest = rest.subspan(extra.slots.size());
  }
  if (header.minor_version() < 5) return;
  const StoredRange times = rest[0].empty() ? StoredRange{0, 0} : rest[0];
  header.set(at::time_bounds, {static_cast<double>(times.greatest), static_cast<double>(times.least)});
}

void Inventory::enter_counts(Header& header) const {
  const bool modern = header.minor_version() >= 4;
  if (!modern && count_ > UINT32_MAX) {
    throw Error("LAS 1.{} cannot count {} points; write COPC, or a file for each tile", header.minor_version(),
                with_commas(count_));
  }
  const bool legacy = !modern || (header.point_format() < 6 && count_ <= UINT32_MAX);
  std::array<std::uint32_t, 5> first_five{};
  if (legacy) std::copy_n(by_return_.begin() + 1, 5, first_five.begin());
  header.set(at::legacy_count, legacy ? count_ : 0);
  header.set(at::legacy_by_return, first_five);
  if (!modern) return;
  header.set(at::count, count_);
  header.set(at::by_return, load<std::array<std::uint64_t, 15>>(&by_return_[1]));
}

}  // namespace cloudsieve::formats::las
