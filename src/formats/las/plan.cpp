#include "formats/las/plan.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <set>

#include "core/error.hpp"
#include "formats/conventions.hpp"
#include "formats/intensity.hpp"
#include "formats/las/crs.hpp"
#include "formats/las/extra_bytes.hpp"
#include "formats/las/fields.hpp"
#include "formats/las/global_encoding.hpp"
#include "formats/las/grid.hpp"
#include "formats/las/values.hpp"
#include "formats/scan_angle.hpp"

namespace cloudsieve::formats::las {
namespace {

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
  Planner(const WriteRequest& request, Kind kind)
      : request_(request),
        is_copc_(kind == Kind::copc),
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
    const int old_format = plan_.header.point_format();
    if (is_copc_) suit_to_copc(request_, plan_.header);
    choose_point_format();
    if (origin_.clock && clock_of(plan_.header)) set_clock(plan_.header, *origin_.clock);
    settle_waveforms(request_, plan_.header);
    choose_grid(request_, plan_.header);  // While the header still has the system of its old grid.
    set_coordinate_system(plan_.header, table_.crs, old_format, request_.warnings);
    layout_ = standard_layout(plan_.header);
    plan_.blank_record.resize(layout_.size);
    for (std::size_t axis = 0; axis < 3; ++axis)
      place({.column = axis, .slot = layout_.slots[axis], .rounds = true, .remedy = grid_remedy(request_)});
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
      if (!index || table_.columns[*index].field.encoding != slot.column_field().encoding) return false;
      // The other files' values may have had another grid, or another no_data.
      return !slot.no_data || !origin_.merged ||
             Values(request_, *index).all([&](double value) { return slot.gives_back(value); });
    };
    extras_changed_ = std::erase_if(extras_, [&](const ExtraBytes& extra) {
                        return !std::ranges::all_of(extra.slots, is_unchanged);
                      }) != 0;
    for (const ExtraBytes& extra : extras_) {
      for (const Slot& slot : extra.slots) placed_[*column_named(table_, slot.field.name)] = true;
    }
  }

  /// The lowest that has room for the fields, of the source's family if that has one.
  void choose_point_format() {
    Header& header = plan_.header;
    const int old_number = header.point_format();
    PointFormat format{.extended = old_number >= 6 && (from_las_ || !column_for("scan_angle_rank"))};
    const auto overflows = [&](const char* name, std::uint8_t bits) {
      const auto column = column_for(name);
      return column && !Values(request_, *column).fit({{name, {ScalarType::uint8}}, 0, bits});
    };
    // LAS 1.5 has only the formats from 6 on.
    format.extended = format.extended || is_copc_ || header.minor_version() >= 5 || column_for("scan_angle") ||
                      overflows("classification", 5) || overflows("return_number", 3) ||
                      overflows("number_of_returns", 3);
    format.time = column_for("gps_time").has_value();
    format.colour = (!from_las_ && table_.colour) || column_for("red");
    format.nir = column_for("nir").has_value();
    format.wave = from_las_ && !is_copc_ && column_for("wavepacket_index");
    const int number = format.number();
    header.set(at::point_format, number);
    int minor = header.minor_version();
    if (const int needed = number >= 6 ? 4 : number >= 4 ? 3 : 2; number != old_number && needed > minor) {
      header.block.resize(block_size(minor));
      header.block.resize(block_size(needed));
      minor = needed;
    }
    header.set(at::version_minor, minor);
    if (from_las_ && !is_copc_ && !PointFormat::numbered(old_number).covers(format)) {
      request_.warnings.push_back(fmt::format(
          "point format {} has no room for the fields, so it became {}, in LAS 1.{}", old_number, number, minor));
    }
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

  /// Intensity is spread from its limits over 16 bits. Those are of all the points, whichever are kept. Unless that
  /// changes no value, the column goes to the extra bytes as well.
  void place_intensity(const Slot& slot, std::size_t column) {
    const Column& intensity = table_.columns[column];
    const auto [least, greatest, field] = limits_of(table_, intensity, origin_.intensity_limits);
    const std::size_t levels = *column_named(table_, field);
    if (least == 0 && greatest == UINT16_MAX && levels == column && Values(intensity).fit(slot)) {
      place({column, slot});
    } else if (std::isnormal(greatest - least)) {
      plan_.transfers.push_back({levels, slot, 1 / (greatest - least), -least / (greatest - least)});
      if (levels != column) placed_[levels] = true;
    }
  }

  void place_standard(const Slot& slot) {
    const std::string& name = slot.field.name;
    if (place_colour(slot)) return;
    const auto column = column_for(name);
    if (column && name == "intensity") {
      place_intensity(slot, *column);
    } else if (column && Values(request_, *column).fit(slot)) {
      place({*column, slot});
    } else if (const auto rank = column_for("scan_angle_rank"); !column && rank && name == "scan_angle") {
      Slot degrees = slot;
      degrees.field.encoding.scale = scan_angle_step;
      if (Values(request_, *rank).fit({{"", {ScalarType::int8}}}))
        place({.column = *rank, .slot = degrees, .rounds = true});
    } else if (name == "return_number" || name == "number_of_returns") {
      plan_.blank_record[slot.offset] = static_cast<char>(plan_.blank_record[slot.offset] | 1 << slot.shift);
    }
  }

  /// `name`, or the nearest that an entry can hold and no other has.
  std::string claim_extra_name(const std::string& name) {
    std::string text = valid_utf8(name);
    std::ranges::replace(text, '\0', '_');
    std::string unique = extra_names_.claim(text);
    if (unique.size() <= longest_extra_name) return unique;
    return extra_names_.claim(shortened(text, longest_extra_name - 5));
  }

  void place_old_extra(const ExtraBytes& extra) {
    for (std::size_t i = 0; i < extra.slots.size(); ++i) {
      const Slot& slot = extra.slots[i];
      Transfer transfer{.column = *column_named(table_, slot.field.name),
                        .slot = layout_.append(slot),
                        .rounds = !slot.no_data || !origin_.merged};
      if (i < extra.raw_slots.size()) {
        const Field& raw = extra.raw_slots[i].field;
        if (const auto index = column_named(table_, raw.name);
            index && table_.columns[*index].field.encoding == raw.encoding) {
          transfer.raw_column = index;
          placed_[*index] = true;
        }
      }
      place(transfer);
      extra_names_.claim(slot.field.name);
    }
  }

  /// The entry of an old field, with its text in UTF-8.
  std::string old_descriptor(ExtraBytes extra) {
    if (extra.descriptor.empty()) return describe(extra.slots[0].field);
    extras_changed_ = mend_description(extra) || extras_changed_;
    if (const std::string name(extra.name()); valid_utf8(name) != name) {
      extra.rename(claim_extra_name(name));
      warn_of_new_name(name, extra.name());
      extras_changed_ = true;
    }
    return extra.descriptor;
  }

  void warn_of_new_name(std::string_view name, std::string_view new_name) {
    request_.warnings.push_back(
        fmt::format("the field {} does not fit LAS as it is; its exact values are in the extra field {}", excerpt(name),
                    excerpt(new_name)));
  }

  void place_extras() {
    std::set<std::string> standard{"bitfields", "classificationflags", "rawclassification"};  // laspy's own.
    for (const Slot& slot : layout_.slots) standard.insert(plain_name(slot.field.name));
    for (const ExtraBytes& extra : extras_) place_old_extra(extra);
    std::string descriptors;
    for (const ExtraBytes& extra : extras_) descriptors += old_descriptor(extra);
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      if (placed_[i]) continue;
      Field field = table_.columns[i].field;
      field.name =
          claim_extra_name(standard.contains(plain_name(valid_utf8(field.name))) ? field.name + "_raw" : field.name);
      if (field.name != table_.columns[i].field.name) warn_of_new_name(table_.columns[i].field.name, field.name);
      descriptors += describe(field);
      place({i, layout_.add(field)});
      extras_changed_ = true;
    }
    if (extras_changed_) declare(plan_.header, descriptors);
  }

  const WriteRequest& request_;
  bool is_copc_;
  const Table& table_;
  const Origin& origin_;
  bool from_las_;
  std::vector<bool> placed_;  ///< By column.
  std::vector<ExtraBytes> extras_;
  bool extras_changed_ = false;
  UniqueNames extra_names_;
  RecordLayout layout_;
  Plan plan_;
};

}  // namespace

std::string Plan::records_of(const Table& table, Rows rows) const {
  const std::size_t width = blank_record.size();
  std::string records(rows.size() * width, '\0');
  if (blank_record.find_first_not_of('\0') != std::string::npos) {
    for (std::size_t i = 0; i < rows.size(); ++i) blank_record.copy(&records[i * width], width);
  }
  pack(table, rows, transfers, width, records.data());
  return records;
}

Plan make_plan(const WriteRequest& request, Kind kind) { return Planner(request, kind).run(); }

}  // namespace cloudsieve::formats::las
