#include "formats/las/extra_bytes.hpp"

#include <algorithm>
#include <bit>
#include <locale>
#include <optional>

#include "core/error.hpp"
#include "formats/conventions.hpp"
#include "formats/las/fields.hpp"

namespace cloudsieve::formats::las {
namespace {

using enum ScalarType;

/// Data types 1 to 10 of an entry. 11 to 30 are pairs and triples of these, and 0 is plain bytes.
constexpr std::array extra_types{uint8, int8, uint16, int16, uint32, int32, uint64, int64, float32, float64};

constexpr std::size_t descriptor_size = 192;
/// Places in an entry. From no_data to the offset, each has three numbers of 8 bytes.
constexpr std::size_t type_at = 2, options_at = 3, name_at = 4, no_data_at = 40, min_at = 64, max_at = 88;
constexpr std::size_t scale_at = 112, offset_at = 136, description_at = 160;
constexpr std::uint8_t has_no_data = 1, has_min = 2, has_max = 4, has_scale = 8, has_offset = 16;

/// An entry widens its stored numbers to 8 bytes. Returns the field's own bits, if the number is one of its type.
std::optional<std::uint64_t> narrowed(ScalarType type, const char* wide) {
  if (type == float32) return std::bit_cast<std::uint32_t>(static_cast<float>(load<double>(wide)));
  if (size_of(type) == 8) return load<std::uint64_t>(wide);
  const std::size_t bits = 8 * size_of(type);
  // Writers differ on the sign: -1 and 65,535 both stand for the last uint16.
  const std::int64_t rest = load<std::int64_t>(wide) >> bits;
  if (rest != 0 && rest != -1) return std::nullopt;
  return load<std::uint64_t>(wide) & ((std::uint64_t{1} << bits) - 1);
}

void store_widened(char* wide, ScalarType type, long double number) {
  if (is_float(type)) {
    store(wide, static_cast<double>(number));
  } else if (is_signed_integer(type)) {
    store(wide, static_cast<std::int64_t>(number));
  } else {
    store(wide, static_cast<std::uint64_t>(number));
  }
}

/// The slots of one entry, not yet placed; nothing for a type that the specification does not define.
std::optional<std::vector<Slot>> declared_slots(const ExtraBytes& extra) {
  const std::string_view entry = extra.descriptor;
  const auto type = load<std::uint8_t>(&entry[type_at]);
  const auto options = load<std::uint8_t>(&entry[options_at]);
  if (type > 3 * extra_types.size()) return std::nullopt;
  const std::string name(extra.name().empty() ? "extra" : extra.name());
  std::vector<Slot> slots(type == 0 ? options : (type - 1) / extra_types.size() + 1);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    slots[i].field = {slots.size() == 1 ? name : fmt::format("{}_{}", name, i), {uint8}};
    if (type == 0) continue;
    Encoding& encoding = slots[i].field.encoding;
    encoding.type = extra_types[(type - 1) % extra_types.size()];
    const auto scale = load<double>(&entry[scale_at + 8 * i]);
    const auto offset = load<double>(&entry[offset_at + 8 * i]);
    if ((options & has_scale) != 0 && std::isnormal(scale)) encoding.scale = scale;
    if ((options & has_offset) != 0 && std::isfinite(offset)) encoding.offset = offset;
    if ((options & has_no_data) != 0) slots[i].no_data = narrowed(encoding.type, &entry[no_data_at + 8 * i]);
  }
  return slots;
}

void add_raw_slots(ExtraBytes& extra, UniqueNames& names) {
  for (const Slot& slot : extra.slots) {
    const ScalarType type = slot.field.encoding.type;
    if (slot.no_data && (type == int64 || type == uint64))
      extra.raw_slots.push_back({{names.claim(slot.field.name + "_raw"), {type}}, slot.offset});
  }
}

}  // namespace

std::string_view ExtraBytes::name() const {
  return descriptor.empty() ? "" : padded_text(std::string_view(descriptor).substr(name_at, longest_extra_name));
}

void ExtraBytes::rename(std::string_view name) { store_padded(&descriptor[name_at], longest_extra_name, name); }

bool ExtraBytes::states_range() const {
  // Plain bytes have their number in place of the options.
  return !descriptor.empty() && descriptor[type_at] != 0 && (descriptor[options_at] & (has_min | has_max)) != 0;
}

void ExtraBytes::set_ranges(std::span<const StoredRange> ranges) {
  char& options = descriptor[options_at];
  if (std::ranges::any_of(ranges, &StoredRange::empty)) {
    options = static_cast<char>(options & ~(has_min | has_max));
    std::fill(&descriptor[min_at], &descriptor[scale_at], '\0');
  }
  for (std::size_t i = 0; i < slots.size(); ++i) {
    const ScalarType type = slots[i].field.encoding.type;
    if ((options & has_min) != 0) store_widened(&descriptor[min_at + 8 * i], type, ranges[i].least);
    if ((options & has_max) != 0) store_widened(&descriptor[max_at + 8 * i], type, ranges[i].greatest);
  }
}

std::vector<ExtraBytes> extra_bytes(const Header& header, std::vector<std::string>& warnings) {
  RecordLayout layout = standard_layout(header);
  const std::size_t record_size = header.get(at::record_size);
  if (record_size < layout.size) {
    throw Error("the header is corrupt: point format {} needs {} bytes a point, not {}", header.point_format(),
                layout.size, record_size);
  }
  UniqueNames names;
  for (const Slot& slot : layout.slots) names.claim(slot.field.name);

  std::string entries;
  for (const Vlr* record : header.find(extra_bytes_record)) {
    entries += record->data.substr(0, record->data.size() / descriptor_size * descriptor_size);
  }
  std::vector<ExtraBytes> extras;
  for (std::size_t entry = 0; entry < entries.size() / descriptor_size; ++entry) {
    ExtraBytes extra{.descriptor = entries.substr(entry * descriptor_size, descriptor_size), .entry = entry};
    auto slots = declared_slots(extra);
    if (slots && slots->empty()) continue;
    if (!slots || layout.size + slots->size() * size_of(slots->front().field.encoding.type) > record_size) {
      warnings.push_back(fmt::format("the extra field {} and any after it {}, and were left out", excerpt(extra.name()),
                                     slots ? "are declared but not in the points" : "have an unknown type"));
      break;
    }
    for (Slot& slot : *slots) {
      slot.field.name = names.claim(slot.field.name);
      extra.slots.push_back(layout.append(slot));
    }
    extras.push_back(std::move(extra));
  }
  for (std::size_t i = 0; layout.size < record_size; ++i) {
    extras.push_back({"", {layout.add({names.claim(fmt::format("extra_{}", i)), {uint8}})}});
  }
  for (ExtraBytes& extra : extras) add_raw_slots(extra, names);
  return extras;
}

RecordLayout full_layout(const Header& header, std::vector<std::string>& warnings) {
  RecordLayout layout = standard_layout(header);
  const std::vector<ExtraBytes> extras = extra_bytes(header, warnings);
  for (const ExtraBytes& extra : extras) {
    for (const Slot& slot : extra.slots) layout.append(slot);
  }
  for (const ExtraBytes& extra : extras)
    layout.slots.insert(layout.slots.end(), extra.raw_slots.begin(), extra.raw_slots.end());
  return layout;
}

std::string describe(const Field& field) {
  std::string entry(descriptor_size, '\0');
  entry[type_at] = static_cast<char>(std::ranges::find(extra_types, field.encoding.type) - extra_types.begin() + 1);
  store_padded(&entry[name_at], longest_extra_name, field.name);
  if (field.encoding.is_scaled()) {
    entry[options_at] = has_scale | has_offset;
    store(&entry[scale_at], field.encoding.scale);
    store(&entry[offset_at], field.encoding.offset);
  }
  return entry;
}

void declare(Header& header, std::string_view descriptors) {
  const auto is_old = [](const Vlr& record) { return record.is(extra_bytes_record); };
  std::erase_if(header.vlrs, is_old);
  std::erase_if(header.evlrs, is_old);
  constexpr std::size_t most = UINT16_MAX / descriptor_size * descriptor_size;
  for (std::size_t start = 0; start < descriptors.size(); start += most) {
    header.vlrs.push_back(make_vlr(extra_bytes_record, "Extra Bytes", std::string(descriptors.substr(start, most))));
  }
}

void update(Header& header, const ExtraBytes& extra) {
  std::size_t entry = extra.entry;
  for (auto* records : {&header.vlrs, &header.evlrs}) {
    for (Vlr& record : *records) {
      const std::size_t entries = record.is(extra_bytes_record) ? record.data.size() / descriptor_size : 0;
      if (entry < entries) {
        record.data.replace(entry * descriptor_size, descriptor_size, extra.descriptor);
        return;
      }
      entry -= entries;
    }
  }
}

std::string valid_utf8(std::string text) {
  const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const auto* bytes = reinterpret_cast<const char8_t*>(text.data());
  for (std::size_t next = 0; next < text.size(); ++next) {
    std::mbstate_t state{};
    next += decoder.length(state, bytes + next, bytes + text.size(), text.size());
    if (next < text.size()) text[next] = '_';
  }
  return text;
}

bool mend_description(ExtraBytes& extra) {
  if (extra.descriptor.empty()) return false;
  const std::string old(padded_text(std::string_view(extra.descriptor).substr(description_at)));
  const std::string mended = valid_utf8(old);
  mended.copy(&extra.descriptor[description_at], mended.size());
  return mended != old;
}

}  // namespace cloudsieve::formats::las
