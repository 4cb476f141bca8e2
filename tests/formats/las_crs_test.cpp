#include <fmt/format.h>

#include <array>
#include <map>

#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

using std::uint16_t;
using Codes = std::map<uint16_t, uint16_t>;
using Numbers = std::map<uint16_t, double>;

constexpr std::size_t encoding_at = 6;
constexpr std::size_t minor_at = 25;
constexpr std::size_t format_at = 104;
constexpr uint16_t wkt_bit = 16;

LasFile with_keys(const Codes& codes, const Numbers& numbers = {}) {
  std::string directory =
      bytes_of(std::array<uint16_t, 4>{1, 1, 0, static_cast<uint16_t>(codes.size() + numbers.size())});
  std::string doubles;
  for (const auto& [key, code] : codes) directory += bytes_of(std::array<uint16_t, 4>{key, 0, 1, code});
  for (const auto& [key, number] : numbers) {
    directory += bytes_of(std::array<uint16_t, 4>{key, 34736, 1, static_cast<uint16_t>(doubles.size() / 8)});
    doubles += bytes_of(number);
  }
  return LasFile{.vlrs = {las_vlr("LASF_Projection", 34735, directory), las_vlr("LASF_Projection", 34736, doubles)}}
      .add("");
}

CoordinateSystem system_of(const LasFile& file) { return load("a.las", file.bytes()).crs; }

/// UTM zone 32 on ETRS89, spelt out, if its central meridian is 9.
LasFile own_mercator(double meridian) {
  return with_keys({{1024, 1}, {2048, 4258}, {3072, 32767}, {3074, 32767}, {3075, 1}, {3076, 9001}},
                   {{3080, meridian}, {3081, 0}, {3082, 500'000}, {3083, 0}, {3092, 0.9996}});
}

/// With a class that formats 0 to 5 have no room for.
Saved promoted(const LasFile& file) {
  Table table = load("a.las", file.bytes());
  table.columns[*find_field(table.fields(), "classification")].stored<std::uint8_t>()[0] = 64;
  return save(table, "a.las");
}

bool has_wkt_bit(const std::string& file) { return (number_at<uint16_t>(file, encoding_at) & wkt_bit) != 0; }
bool has_record(const std::string& file, uint16_t id) {
  return file.find(std::string("LASF_Projection\0", 16) + bytes_of(id)) != std::string::npos;
}

TEST(LasSystem, KeysGiveTheCodeAndTheUnits) {
  const CoordinateSystem crs = system_of(with_keys({{1024, 1}, {3072, 2263}, {4096, 5703}}));
  EXPECT_EQ(crs.name(), "EPSG:2263+5703");
  EXPECT_EQ(crs.epsg(), 2263);
  EXPECT_EQ(crs.horizontal_unit()->name, "US survey foot");
  EXPECT_EQ(crs.vertical_unit(), metre());
  EXPECT_EQ(system_of(with_keys({{3072, 2992}})).horizontal_unit()->name, "foot");
  EXPECT_EQ(system_of(with_keys({{3072, 2992}})).vertical_unit(), std::nullopt);
  EXPECT_TRUE(system_of(with_keys({{1024, 2}, {2048, 4326}})).is_geographic());
}

TEST(LasSystem, AUnitKeyOverridesTheCodesOwnUnit) {
  const CoordinateSystem crs = system_of(with_keys({{3072, 32118}, {3076, 9003}, {4096, 5703}, {4099, 9003}}));
  EXPECT_EQ(system_text(crs), "EPSG:2263+6360");
  EXPECT_FALSE(agree(crs, parse_system("EPSG:32118")));
}

TEST(LasSystem, UserDefinedKeysAreComparedByWhatTheyMean) {
  EXPECT_TRUE(agree(system_of(own_mercator(9)), parse_system("EPSG:25832")));
  EXPECT_EQ(system_of(own_mercator(9)).epsg(), 25832);
  EXPECT_FALSE(agree(system_of(own_mercator(9)), system_of(own_mercator(10))));
  EXPECT_EQ(system_of(own_mercator(10.5)).epsg(), std::nullopt);
}

TEST(LasSystem, ADatumWithNoNameIsKnownByItsShift) {
  const auto shifted = [](const char* shift) {
    return stated_system(fmt::format(R"(GEOGCS["a",DATUM["unknown",SPHEROID["b",6377397,299],TOWGS84[{},0,0,0,0]],)"
                                     R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]])",
                                     shift));
  };
  EXPECT_TRUE(agree(shifted("600,70,420"), shifted("600.0,70,420")));
  EXPECT_FALSE(agree(shifted("600,70,420"), shifted("500,70,420")));
}

TEST(LasSystem, TheBitSaysWhichRecordCounts) {
  LasFile file = with_keys({{3072, 2154}});
  file.minor = 4;
  file.vlrs.push_back(las_vlr("LASF_Projection", 2112, parse_system("EPSG:25832").wkt()));
  EXPECT_EQ(load("a.las", patched<uint16_t>(file.bytes(), encoding_at, 0)).crs.epsg(), 2154);
  EXPECT_EQ(load("a.las", patched(file.bytes(), encoding_at, wkt_bit)).crs.epsg(), 25832);
}

TEST(LasSystem, PromotionWritesWktAndSetsTheBit) {
  EXPECT_TRUE(has_wkt_bit(promoted(LasFile{}.add("")).bytes));
  for (const LasFile& file : {with_keys({{3072, 2263}, {4096, 5703}}), own_mercator(10.5)}) {
    const std::string bytes = promoted(file).bytes;
    EXPECT_EQ(bytes[format_at], 6);
    EXPECT_TRUE(has_wkt_bit(bytes));
    EXPECT_TRUE(has_record(bytes, 2112));
    EXPECT_FALSE(has_record(bytes, 34735));
    const CoordinateSystem crs = load("a.las", bytes).crs;
    EXPECT_TRUE(crs.is_understood());
    EXPECT_EQ(crs.vertical_unit(), system_of(file).vertical_unit());
    EXPECT_TRUE(agree(crs, system_of(file)));
  }
}

TEST(LasSystem, WhatProjCannotParseIsCarriedUntouched) {
  const std::string record = las_vlr("LASF_Projection", 2112, R"(PROJCS["Mine grid",NONSENSE[1,2)");
  const LasFile file = LasFile{.vlrs = {record}}.add("");
  EXPECT_EQ(system_of(file).name(), "Mine grid");
  EXPECT_FALSE(system_of(file).is_understood());
  EXPECT_TRUE(contains(promoted(file).bytes, record));

  const LasFile unknown = with_keys({{3072, 1025}});
  EXPECT_TRUE(contains(promoted(unknown).bytes, unknown.vlrs[0]));
  EXPECT_TRUE(contains(promoted(unknown).warnings, R"(does not understand the GeoTIFF keys of "EPSG:1025")"));
}

TEST(LasSystem, SaysWhatTheFileCannotKeep) {
  Table table = load("a.las", with_keys({{3072, 2992}}).add("").bytes());
  EXPECT_EQ(save(table, "a.las").warnings, "");
  std::vector<std::string> warnings;
  table.crs = moved_system(table.crs, {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0.3048, 0}}}, warnings);
  EXPECT_TRUE(contains(save(table, "a.las").warnings, "readers will take z for ft"));
  table.crs = parse_system("EPSG:4326");
  EXPECT_TRUE(contains(save(table, "a.las", {1}, {.las_scale = {0.001}}).warnings, "steps of about 111 m"));
}

TEST(LasSystem, AnOldVersionGetsKeysIfTheyCanSayIt) {
  Table table = load("a.las", with_keys({{3072, 25832}}).bytes());
  for (const char* text : {"EPSG:2154+5720", "EPSG:4326", "EPSG:4979", "EPSG:4978", "EPSG:2263+6360",
                           "+proj=lcc +lat_0=45 +lon_0=7 +lat_1=44 +lat_2=46 +x_0=1000 +datum=WGS84 +units=us-ft"}) {
    SCOPED_TRACE(text);
    table.crs = parse_system(text);
    const std::string bytes = save(table, "a.las").bytes;
    EXPECT_EQ(bytes[minor_at], 2);
    EXPECT_FALSE(has_wkt_bit(bytes));
    EXPECT_TRUE(has_record(bytes, 34735));
    const CoordinateSystem read = load("a.las", bytes).crs;
    EXPECT_TRUE(read.is_understood() && agree(read, table.crs));
    EXPECT_EQ(read.vertical_unit(), table.crs.vertical_unit());
  }
  table.crs = parse_system("+proj=robin +datum=WGS84");
  const Saved saved = save(table, "a.las");
  EXPECT_TRUE(contains(saved.warnings, "so it became LAS 1.4"));
  EXPECT_TRUE(has_wkt_bit(saved.bytes));
  EXPECT_TRUE(agree(load("a.las", saved.bytes).crs, table.crs));

  table.crs = {};
  EXPECT_FALSE(contains(save(table, "a.las").bytes, "LASF_Projection"));
}

}  // namespace
}  // namespace cloudsieve
