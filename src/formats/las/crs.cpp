#include "formats/las/crs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/crs/definition.hpp"
#include "core/crs/geo_keys.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr RecordKind key_directory{wkt_record.user, 34735};
constexpr RecordKind key_numbers{wkt_record.user, 34736};
constexpr RecordKind key_texts{wkt_record.user, 34737};
constexpr std::size_t longest_record = 65535;

/// A key's number, the record that has its value or 0 if it is here, how many values, and the value or its index.
using KeyEntry = std::array<std::uint16_t, 4>;

std::string_view data_of(const Header& header, const RecordKind& kind) {
  const auto records = header.find(kind);
  return records.empty() ? std::string_view() : records.front()->data;
}

std::string_view wkt_of(const Header& header) { return padded_text(data_of(header, wkt_record)); }
bool has_wkt_bit(const Header& header) { return (header.get(at::global_encoding) & wkt_bit) != 0; }

/// A key that points outside its record is left out.
GeoKeys read_keys(const Header& header) {
  const std::string_view directory = data_of(header, key_directory).substr(0, longest_record);
  const std::string_view numbers = data_of(header, key_numbers);
  const std::string_view texts = data_of(header, key_texts);
  constexpr std::size_t most_numbers = 7;
  GeoKeys keys;
  for (std::size_t at = sizeof(KeyEntry); at + sizeof(KeyEntry) <= directory.size(); at += sizeof(KeyEntry)) {
    const auto [key, place, count, value] = load<KeyEntry>(&directory[at]);
    if (place == 0) keys.codes[key] = value;
    if (place == key_texts.id && value < texts.size())
      keys.texts[key] = padded_text(texts.substr(value, std::min<std::size_t>(count, longest_system_name)));
    if (place != key_numbers.id || count > most_numbers || (value + count) * sizeof(double) > numbers.size()) continue;
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) values[i] = load<double>(&numbers[(value + i) * sizeof(double)]);
    if (std::ranges::all_of(values, [](double each) { return std::isfinite(each); })) keys.numbers[key] = values;
  }
  return keys;
}

void add_keys(Header& header, const GeoKeys& keys) {
  std::map<std::uint16_t, KeyEntry> entries;
  std::string numbers;
  std::string texts;
  const auto enter = [&](std::uint16_t key, std::uint16_t place, std::size_t count, std::size_t value) {
    entries[key] = {key, place, static_cast<std::uint16_t>(count), static_cast<std::uint16_t>(value)};
  };
  for (const auto& [key, code] : keys.codes) enter(key, 0, 1, code);
  for (const auto& [key, values] : keys.numbers) {
    enter(key, key_numbers.id, values.size(), numbers.size() / sizeof(double));
    for (const double value : values) append(numbers, value);
  }
  for (const auto& [key, text] : keys.texts) {
    enter(key, key_texts.id, text.size() + 1, texts.size());
    texts += text + '|';
  }
  std::string directory;
  append(directory, KeyEntry{1, 1, 0, static_cast<std::uint16_t>(entries.size())});
  for (const auto& [key, entry] : entries) append(directory, entry);
  header.vlrs.push_back(make_vlr(key_directory, "GeoTIFF GeoKeyDirectoryTag", directory));
  if (!numbers.empty()) header.vlrs.push_back(make_vlr(key_numbers, "GeoTIFF GeoDoubleParamsTag", numbers));
  if (!texts.empty()) header.vlrs.push_back(make_vlr(key_texts, "GeoTIFF GeoAsciiParamsTag", texts + '\0'));
}

/// Also the copies that libLAS and PDAL add, which some readers prefer.
void remove_system(Header& header) {
  const auto states_system = [](const Vlr& record) {
    return record.user() == wkt_record.user || record.is({"liblas", wkt_record.id}) || record.is({"PDAL", 4225});
  };
  std::erase_if(header.vlrs, states_system);
  std::erase_if(header.evlrs, states_system);
}

void set_wkt_bit(Header& header) { header.set(at::global_encoding, header.get(at::global_encoding) | wkt_bit); }

}  // namespace

CoordinateSystem coordinate_system(const Header& header) {
  CoordinateSystem wkt = stated_system(wkt_of(header));
  if (has_wkt_bit(header) && !wkt.name().empty()) return wkt;
  if (header.find(key_directory).empty()) return wkt;
  CoordinateSystem keys = from_geo_keys(read_keys(header));
  if (wkt.name().empty()) return keys;
  if (!keys.is_understood()) return wkt;
  if (!wkt.is_understood() || !agree(keys, wkt)) return keys;
  // The keys count, but the WKT beside them has a better name than a code.
  CoordinateSystem::Definition named = keys.definition();
  named.name = wkt.name();
  return CoordinateSystem(std::move(named));
}

void set_coordinate_system(Header& header, const CoordinateSystem& crs, int old_format,
                           std::vector<std::string>& warnings) {
  const auto usual = likely_height_unit(crs.horizontal_unit(), {});
  if (const auto& up = height_unit(crs); crs.is_understood() && !crs.vertical_unit() && up && usual && up != usual) {
    warnings.push_back(
        fmt::format("z is in {}, but {} has no vertical part to say so, and readers will take z for {}; "
                    "--crs declares one, as in EPSG:26910+5703",
                    symbol_of(*up), in_words(crs), symbol_of(*usual)));
  }
  const bool needs_wkt = header.point_format() >= 6;
  const CoordinateSystem stated = coordinate_system(header);
  if (stated == with_files(crs, {})) {
    if (!needs_wkt || (stated.name().empty() && old_format >= 6)) return;
    if (stated.name().empty() || stated == stated_system(wkt_of(header))) {
      set_wkt_bit(header);
      return;
    }
    if (!crs.is_understood()) {
      if (const auto& obstacle = obstacle_to_proj(); obstacle && old_format < 6)
        throw Error("point format {} calls for WKT, but {}", header.point_format(), *obstacle);
      warnings.push_back(
          fmt::format("point format {} calls for WKT, but PROJ does not understand the GeoTIFF keys of "
                      "{}, so they were kept; --crs declares a system",
                      header.point_format(), in_words(crs)));
      return;
    }
  }

  remove_system(header);
  if (needs_wkt) set_wkt_bit(header);
  if (crs.name().empty()) return;
  const std::string wkt = plainest_wkt(crs);
  if (wkt.empty() || wkt.size() >= longest_record) {
    warnings.push_back(fmt::format("the coordinate system {} is {}, and was left out", in_words(crs),
                                   wkt.empty() ? "not WKT" : "too long for LAS"));
    return;
  }
  // Older readers know only keys. Others, laspy among them, take no more than a code from them, and need the WKT.
  if (const auto keys = has_wkt_bit(header) && header.minor_version() >= 4 ? std::nullopt : to_geo_keys(crs)) {
    add_keys(header, *keys);
  } else if (const int minor = header.minor_version(); minor < 4) {
    header.block.resize(block_size(minor));
    header.block.resize(block_size(4));
    header.set(at::version_minor, 4);
    warnings.push_back(fmt::format("LAS 1.{} cannot hold {}, so it became LAS 1.4", minor, in_words(crs)));
  }
  if (header.find(key_directory).empty()) set_wkt_bit(header);
  header.vlrs.push_back(make_vlr(wkt_record, "OGC WKT", wkt + '\0'));
}

}  // namespace cloudsieve::formats::las
