#include "formats/las/plan.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "core/error.hpp"
#include "formats/conventions.hpp"
#include "formats/las/crs.hpp"
#include "formats/las/fields.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr double scan_angle_step = 0.006;  // Degrees, in formats 6 to 10.
constexpr std::size_t longest_vlr = 65535;

/// The kept values of a column.
class Values {
 public:
  Values(const WriteRequest& request, std::size_t column)
      : column_(request.table.columns[column]), kept_(request.kept) {}

  template <class Test>
  [[nodiscard]] bool all(Test test) const {
    for (std::size_t i = 0; i < column_.size(); ++i) {
      if (is_kept(kept_, i) && !test(column_.value(i))) return false;
    }
    return true;
  }

  /// 0 and 0 if there are none.
  [[nodiscard]] std::pair<double, double> extremes() const {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    std::ignore = all([&](double value) {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
      return true;
    });
    return least <= greatest ? std::pair(least, greatest) : std::pair(0.0, 0.0);
  }

  /// Whether an unscaled slot holds each of them exactly.
  [[nodiscard]] bool fit(const Slot& slot) const {
    const Encoding& encoding = slot.field.encoding;
    if (column_.field.encoding == encoding && (slot.bits == 0 || slot.can_hold(stored_extremes(column_).second)))
      return true;
    if (encoding.type == ScalarType::float32)
      return all([](double value) { return std::isnan(value) || value == static_cast<float>(value); });
    const bool from_float = is_float(column_.field.encoding.type);
    if (encoding.type == ScalarType::float64)
      return from_float || all([](double value) { return std::abs(value) < 0x1p53; });
    const auto [least, greatest] = extremes();
    return slot.can_hold(least) && slot.can_hold(greatest) && greatest < 0x1p53 &&
           all([](double value) { return value == std::rint(value); });
  }

 private:
  const Column& column_;
  const Selection& kept_;
};

struct Grid {
  Encoding encoding;
  double rounding = 0;  ///< The furthest that it moves a point.
};

/// `source` is the grid of the LAS file that the points came from, which is kept as far as they fit it. `margin` is
/// room for points that are not in this table.
Grid choose_grid(const WriteRequest& request, std::size_t axis, const std::optional<Encoding>& source, double margin) {
  const Encoding& own = request.table.columns[axis].field.encoding;
  if (own.type == ScalarType::int32) return {own};
  const Values values(request, axis);
  const auto [least, greatest] = values.extremes();
  if (!std::isfinite(greatest - least))
    throw Error("LAS cannot hold {} from {} to {}", axis_names[axis], least, greatest);
  const auto holds = [least = least, greatest = greatest](const Encoding& grid, double room = 0) {
    const Slot slot{{"", grid}};
    return slot.can_hold(least - room) && slot.can_hold(greatest + room);
  };
  const double noise = 1e-15 * std::max({std::abs(least), std::abs(greatest), source ? std::abs(source->offset) : 0.0});
  const auto error = [&](const Encoding& grid, double value) {
    const double distance = std::abs(std::rint((value - grid.offset) / grid.scale) * grid.scale + grid.offset - value);
    return distance > noise ? distance : 0;
  };
  const auto measured = [&](const Encoding& encoding) {
    Grid grid{encoding};
    std::ignore = values.all(
        [&](double value) { return (grid.rounding = std::max(grid.rounding, error(encoding, value))) >= 0; });
    return grid;
  };
  const double middle = std::rint(least / 2 + greatest / 2);
  if (const auto known = own.is_scaled() ? Encoding{ScalarType::int32, own.scale, own.offset} : source) {
    if (holds(*known, margin)) return measured(*known);
    const double offset = known->offset + std::rint((middle - known->offset) / known->scale) * known->scale;
    if (const Encoding shifted{ScalarType::int32, known->scale, offset}; holds(shifted)) return measured(shifted);
  }
  // The coarsest decimal grid that the values are on, or else the finest that has room for them.
  for (int digits = 2; digits <= 9; ++digits) {
    const Encoding grid{ScalarType::int32, 1 / std::pow(10.0, digits), middle};
    if (holds(grid, margin) && values.all([&](double value) { return error(grid, value) == 0; })) return {grid};
  }
  for (int digits = 9;; --digits) {
    if (const Encoding grid{ScalarType::int32, 1 / std::pow(10.0, digits), middle}; holds(grid, margin))
      return measured(grid);
  }
}

Header new_header() {
  Header header = blank_header(4);
  store_padded(&header.block[at::software.offset], 32, "cloudsieve");
  const std::time_t now = std::time(nullptr);
  std::tm date{};
  gmtime_r(&now, &date);
  header.set(at::creation_day, date.tm_yday + 1);
  header.set(at::creation_year, date.tm_year + 1900);
  header.set(at::global_encoding, wkt_bit);
  header.set(at::point_format, 6);
  header.set(at::record_size, standard_layout(header).size);
  return header;
}

class Planner {
 public:
  explicit Planner(const WriteRequest& request)
      : request_(request),
        table_(request.table),
        origin_(origin_of(table_)),
        from_las_(request.is_rewrite()),
        placed_(table_.columns.size()) {
    plan_.header = from_las_ ? std::any_cast<Header>(origin_.details) : new_header();
  }

  Plan run() {
    // These describe the old file's compression and the order of its points.
    const auto is_stale = [](const Vlr& record) {
      return record.is(laszip_record) || record.user() == "copc" || record.is({"LAStools", 30});
    };
    std::erase_if(plan_.header.vlrs, is_stale);
    std::erase_if(plan_.header.evlrs, is_stale);
    keep_old_extras();
    choose_point_format();
    set_coordinate_system(plan_.header, table_.crs, request_.warnings);
    place_position();
    layout_ = standard_layout(plan_.header);
    plan_.blank_record.resize(layout_.size);
    for (std::size_t axis = 0; axis < 3; ++axis) place({.column = axis, .slot = layout_.slots[axis], .rounds = true});
    for (const Slot& slot : std::span(layout_.slots).subspan(3)) place_standard(slot);
    place_extras();
    plan_.header.set(at::record_size, layout_.size);
    plan_.blank_record.resize(layout_.size);
    return std::move(plan_);
  }

 private:
  void place(const Transfer& transfer) {
    plan_.transfers.push_back(transfer);
    placed_[transfer.column] = true;
  }

  /// The free column with a standard field's name, in any program's spelling: "GpsTime", "scalar_Intensity".
  [[nodiscard]] std::optional<std::size_t> column_for(std::string_view name) const {
    if (const auto exact = column_named(table_, name); exact && !placed_[*exact]) return exact;
    const std::string plain = plain_name(name);
    for (std::size_t i = 3; i < table_.columns.size() && !from_las_; ++i) {
      const std::string other = plain_name(table_.columns[i].field.name);
      if (!placed_[i] && (other == plain || other == "scalar" + plain)) return i;
    }
    return std::nullopt;
  }

  void keep_old_extras() {
    std::vector<std::string> told_on_reading;
    extras_ = extra_bytes(plan_.header, told_on_reading);
    const auto is_unchanged = [&](const Slot& slot) {
      const auto index = column_named(table_, slot.field.name);
      return index && table_.columns[*index].field == slot.column_field();
    };
    extras_changed_ = std::erase_if(extras_, [&](const ExtraBytes& extra) {
                        return !std::ranges::all_of(extra.slots, is_unchanged);
                      }) != 0;
    for (const ExtraBytes& extra : extras_) {
      for (const Slot& slot : extra.slots) placed_[*column_named(table_, slot.field.name)] = true;
    }
  }

  /// The source's, or the next that has room for the fields.
  void choose_point_format() {
    Header& header = plan_.header;
    const int old_number = header.point_format();
    PointFormat format = PointFormat::numbered(!from_las_ && column_for("scan_angle_rank") ? 0 : old_number);
    const auto overflows = [&](const char* name, std::uint8_t bits) {
      const auto column = column_for(name);
      return column && !Values(request_, *column).fit({{name, {ScalarType::uint8}}, 0, bits});
    };
    format.extended = format.extended || column_for("scan_angle") || overflows("classification", 5) ||
                      overflows("return_number", 3) || overflows("number_of_returns", 3);
    format.time = format.time || column_for("gps_time");
    format.colour = format.colour || (!from_las_ && table_.colour) || column_for("red");
    format.nir = format.nir || column_for("nir");
    format.wave = format.wave || (from_las_ && column_for("wavepacket_index"));
    const int number = format.number();
    header.set(at::point_format, number);
    int minor = header.minor_version();
    if (const int needed = number >= 6 ? 4 : number >= 4 ? 3 : 2; number != old_number && needed > minor) {
      header.block.resize(block_size(minor));
      header.block.resize(block_size(needed));
      minor = needed;
    }
    header.set(at::version_minor, minor);
    if (from_las_ && number != old_number) {
      request_.warnings.push_back(fmt::format(
          "point format {} has no room for the fields, so it became {}, in LAS 1.{}", old_number, number, minor));
    }
    if (origin_.merged && format.wave)
      request_.warnings.emplace_back("the points still refer to the waveforms of their own files");
  }

  void place_position() {
    Header& header = plan_.header;
    auto scales = header.get(at::scale);
    auto offsets = header.get(at::offset);
    const auto bounds = header.get(at::bounds);
    const double diagonal = std::hypot(bounds[0] - bounds[1], bounds[2] - bounds[3], bounds[4] - bounds[5]);
    double rounding = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::optional<Encoding> source;
      if (from_las_ && !origin_.merged) source = {ScalarType::int32, scales[axis], offsets[axis]};
      const Grid grid = choose_grid(request_, axis, source, request_.is_slice && diagonal < 1e12 ? diagonal : 0);
      if (source && grid.encoding.scale != source->scale) {
        request_.warnings.push_back(fmt::format("{} no longer fits the scale {}, which became {}", axis_names[axis],
                                                source->scale, grid.encoding.scale));
      }
      scales[axis] = grid.encoding.scale;
      offsets[axis] = grid.encoding.offset;
      if (grid.rounding != 0) rounding = std::max(rounding, std::abs(grid.encoding.scale));
    }
    header.set(at::scale, scales);
    header.set(at::offset, offsets);
    if (rounding != 0)
      request_.warnings.push_back(fmt::format("positions were rounded to LAS's grid, in steps of {}", rounding));
  }

  /// LAS's colours are 16 bits deep.
  bool place_colour(const Slot& slot) {
    const auto channel = std::ranges::find(colour_names, slot.field.name) - colour_names.begin();
    if (channel == 3 || !table_.colour) return false;
    const ColourFields& colour = *table_.colour;
    const auto column = column_named(table_, colour.names[channel]);
    if (!column || placed_[*column]) return false;
    const Values values(request_, *column);
    if ((from_las_ || colour.gain == 1.0F / 65535) && colour.bias == 0 && values.fit(slot)) return false;
    plan_.transfers.push_back({*column, slot, colour.gain, colour.bias});
    // Bytes widen without loss. Other values go to the extra bytes as well.
    placed_[*column] =
        colour.gain == ColourFields{}.gain && colour.bias == 0 && values.fit({{"", {ScalarType::uint8}}});
    return true;
  }

  void place_standard(const Slot& slot) {
    const std::string& name = slot.field.name;
    if (place_colour(slot)) return;
    const auto column = column_for(name);
    if (column && Values(request_, *column).fit(slot)) {
      place({*column, slot});
    } else if (column && name == "intensity") {
      // Viewers look here, so it gets a likeness: 0 to 1, or else the values' own range, spread over 16 bits.
      auto [least, greatest] = Values(request_, *column).extremes();
      if (least >= 0 && greatest <= 1) std::tie(least, greatest) = std::pair(0, 1);
      if (std::isnormal(greatest - least))
        plan_.transfers.push_back({*column, slot, 1 / (greatest - least), -least / (greatest - least)});
    } else if (const auto rank = column_for("scan_angle_rank"); !column && rank && name == "scan_angle") {
      Slot degrees = slot;
      degrees.field.encoding.scale = scan_angle_step;
      if (Values(request_, *rank).fit({{"", {ScalarType::int8}}}))
        place({.column = *rank, .slot = degrees, .rounds = true});
    } else if (name == "return_number" || name == "number_of_returns") {
      plan_.blank_record[slot.offset] = static_cast<char>(plan_.blank_record[slot.offset] | 1 << slot.shift);
    }
  }

  void place_extras() {
    std::set<std::string> standard{"bitfields", "classificationflags", "rawclassification"};  // laspy's own.
    UniqueNames names;
    for (const Slot& slot : layout_.slots) standard.insert(plain_name(slot.field.name));
    std::string descriptors;
    for (const ExtraBytes& extra : extras_) {
      descriptors += extra.descriptor.empty() ? describe(extra.slots[0].field) : extra.descriptor;
      for (const Slot& slot : extra.slots) {
        place({.column = *column_named(table_, names.claim(slot.field.name)),
               .slot = layout_.add(slot.field),
               .rounds = true});
      }
    }
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      if (placed_[i]) continue;
      Field field = table_.columns[i].field;
      if (standard.contains(plain_name(field.name))) field.name += "_raw";
      std::ranges::replace(field.name, '\0', '_');
      std::string name = names.claim(field.name);
      if (name.size() > longest_extra_name) name = names.claim(shortened(field.name, longest_extra_name - 5));
      if (name != table_.columns[i].field.name) {
        request_.warnings.push_back(
            fmt::format("the field {} does not fit LAS as it is; its exact values are in the extra field {}",
                        excerpt(table_.columns[i].field.name), excerpt(name)));
      }
      field.name = name;
      descriptors += describe(field);
      place({i, layout_.add(field)});
      extras_changed_ = true;
    }
    if (!extras_changed_) return;
    const auto is_old = [](const Vlr& record) { return record.is(extra_bytes_record); };
    std::erase_if(plan_.header.vlrs, is_old);
    std::erase_if(plan_.header.evlrs, is_old);
    constexpr std::size_t most = longest_vlr / descriptor_size * descriptor_size;
    for (std::size_t start = 0; start < descriptors.size(); start += most) {
      plan_.header.vlrs.push_back(make_vlr(extra_bytes_record, "Extra Bytes", descriptors.substr(start, most)));
    }
  }

  const WriteRequest& request_;
  const Table& table_;
  const Origin& origin_;
  bool from_las_;
  std::vector<bool> placed_;  ///< By column.
  std::vector<ExtraBytes> extras_;
  bool extras_changed_ = false;
  RecordLayout layout_;
  Plan plan_;
};

}  // namespace

Plan make_plan(const WriteRequest& request) { return Planner(request).run(); }

}  // namespace cloudsieve::formats::las
