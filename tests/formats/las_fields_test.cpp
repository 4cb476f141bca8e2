// What LAS's fields and flags mean: no_data, ranges, names, angles, versions and waveforms.

#include <cmath>

#include "formats/expect.hpp"
#include "formats/scan_angle.hpp"
#include "formats/withheld.hpp"

namespace cloudsieve {
namespace {

using std::int16_t, std::int64_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

constexpr uint8_t has_no_data = 1, has_range = 6, has_scale = 8;
constexpr std::size_t no_data_at = 40, min_at = 64, max_at = 88;
constexpr std::size_t first_entry_at = 375 + 54;

template <class Wide>
std::string entry(const std::string& name, uint8_t type, Wide no_data, uint8_t options = 0, double scale = 0) {
  return patched(las_extra_field(name, type, options | has_no_data, scale), no_data_at, no_data);
}

/// Point format 0, with one extra field.
template <class T>
LasFile with_extra(const std::string& entry, const std::vector<T>& values) {
  LasFile file{4, 0, sizeof(T)};
  file.vlrs = {las_vlr("LASF_Spec", 4, entry)};
  for (const T value : values) file.add(std::string(20, '\0') + bytes_of(value));
  return file;
}

void expect_round_trip(const LasFile& file, const Values& expected) {
  const Table table = load("a.las", file.bytes());
  EXPECT_TRUE(holds(table, "v", expected));
  const Saved laz = save(table, "a.laz");
  EXPECT_EQ(laz.warnings, "");
  EXPECT_TRUE(save(load("a.laz", laz.bytes), "a.las").bytes.substr(375) == file.bytes().substr(375));
}

TEST(NoData, IsNanAndIsWrittenBackInEveryType) {
  expect_round_trip(with_extra<uint8_t>(entry("v", 1, 255L), {0, 255, 254}), {0, NAN, 254});
  expect_round_trip(with_extra<int16_t>(entry("v", 4, -9999L), {-9999, -32768, 7}), {NAN, -32768, 7});
  expect_round_trip(with_extra<uint16_t>(entry("v", 3, -1L), {65535, 1}), {NAN, 1});
  expect_round_trip(with_extra<int>(entry("v", 6, 0L), {0, INT32_MAX - 1}), {NAN, INT32_MAX - 1});
  expect_round_trip(with_extra<uint16_t>(entry("v", 3, 65535L, has_scale, 0.1), {3, 65535, 65534}), {0.3, NAN, 6553.4});
  expect_round_trip(with_extra<float>(entry("v", 9, -9999.9), {-9999.9F, NAN, 1.5F}), {NAN, NAN, 1.5});
  expect_round_trip(with_extra<double>(entry("v", 10, 0.0), {0.0, -0.0, NAN, 1e300}), {NAN, 0, NAN, 1e300});
  expect_round_trip(with_extra<uint64_t>(entry("v", 7, UINT64_MAX), {UINT64_MAX, UINT64_MAX - 1, (1UL << 53) + 1}),
                    {NAN, 0x1p64, 0x1p53});
}

TEST(NoData, ThatIsNoNumberOfItsTypeMatchesNothing) {
  expect_round_trip(with_extra<int16_t>(entry("v", 4, -9999.0), {0, 5}), {0, 5});
}

TEST(NoData, BelongsToEachMemberOfAnArray) {
  const std::string pair = patched(entry("v", 11, 1L), no_data_at + 8, 2L);
  const Table table = load("a.las", with_extra<std::array<char, 2>>(pair, {{1, 1}, {2, 2}}).bytes());
  EXPECT_TRUE(holds(table, "v_0", {NAN, 2}));
  EXPECT_TRUE(holds(table, "v_1", {1, NAN}));
}

TEST(NoData, SurvivesAMergeWithOtherGridsAndOtherMarks) {
  const LasFile tenths = with_extra<int16_t>(entry("v", 4, -1L, has_scale, 0.1), {-1, 15});
  const auto merged_with = [&](const LasFile& other) {
    const ScratchDir folder;
    const std::array files{folder.write("a.las", tenths.bytes()), folder.write("b.las", other.bytes())};
    return save(read_cloud(files), "c.las").bytes;
  };
  const std::string lacking = merged_with(LasFile{}.add(""));
  EXPECT_EQ(las_records(lacking), tenths.records + tenths.records.substr(0, 22));
  const std::string finer = merged_with(with_extra<int16_t>(entry("v", 4, 0L, has_scale, 0.01), {0, 123}));
  EXPECT_TRUE(holds(load("c.las", finer), "v", {NAN, 1.5, NAN, 1.23}));
  const std::string clashing = merged_with(with_extra<int16_t>(entry("v", 4, 0L, has_scale, 0.1), {0, -1}));
  EXPECT_TRUE(holds(load("c.las", clashing), "v", {NAN, 1.5, NAN, -0.1}));
}

TEST(ExtraBytes, RangesAreOfTheStoredNumbersThatWereWritten) {
  const Table table = load(
      "a.las", with_extra<int16_t>(entry("v", 4, -9999L, has_range | has_scale, 0.5), {-7, -9999, 3, 900}).bytes());
  const std::string some = save(table, "a.laz", {0b0111}).bytes;
  EXPECT_EQ(number_at<int64_t>(some, first_entry_at + min_at), -7);
  EXPECT_EQ(number_at<int64_t>(some, first_entry_at + max_at), 3);
  EXPECT_EQ(save(table, "a.las", {0b0010}).bytes[first_entry_at + 3], has_no_data | has_scale);

  LasFile floats = with_extra<float>("", {NAN, 2.5F, -1.F});
  floats.vlrs.clear();
  floats.evlrs = {las_vlr("LASF_Spec", 4, las_extra_field("v", 9, has_range), true)};
  const std::string last = save(load("a.las", floats.bytes()), "a.las").bytes;
  EXPECT_EQ(number_at<double>(last, last.size() - 192 + min_at), -1);
  EXPECT_EQ(number_at<double>(last, last.size() - 192 + max_at), 2.5);
}

TEST(ExtraBytes, NamesAndDescriptionsAreWrittenInUtf8) {
  Table table = load("a.xyz", "1 2 3\n");
  for (const char* name : {"H\xF6he", "H\xE4he", "Größe", "cut\xE2\x82", "\xED\xA0\x80"})
    table.add({name, {ScalarType::uint8}});
  const Saved saved = save(table, "a.las");
  EXPECT_TRUE(
      contains(fields_of(load("a.las", saved.bytes)), "H_he:uint8 H_he_2:uint8 Größe:uint8 cut__:uint8 ___:uint8"));
  EXPECT_TRUE(contains(saved.warnings, R"(the field "H\xf6he")"));

  const LasFile old = with_extra<uint8_t>(patched(las_extra_field("H\xF6he", 1), 160, '\xB0'), {9});
  const std::string mended = save(load("a.las", old.bytes()), "a.las").bytes;
  EXPECT_TRUE(holds(load("a.las", mended), "H_he", {9}));
  EXPECT_EQ(mended[first_entry_at + 160], '_');
}

TEST(ScanAngle, IsOfferedInDegreesAndWrittenOnlyOnRequest) {
  const Table old = load("a.las", LasFile{2, 0}.add(std::string(16, '\0') + bytes_of(char{-9})).bytes());
  const Table modern = load("a.las", LasFile{4, 6}.add(std::string(18, '\0') + bytes_of(int16_t{-2500})).bytes());
  EXPECT_TRUE(holds(old, "scan_angle_degrees", {-9}));
  EXPECT_TRUE(holds(modern, "scan_angle", {-2500}));
  EXPECT_TRUE(holds(modern, "scan_angle_degrees", {-15}, 1e-12));
  EXPECT_FALSE(contains(save(modern, "a.csv").bytes, "degrees"));
  const Saved asked = save(modern, "a.las", {1}, {.fields = {"all", "scan_angle_degrees"}});
  EXPECT_TRUE(contains(fields_of(load("a.las", asked.bytes)) + "$", "gps_time:float64 scan_angle_degrees:int16$"));
}

TEST(ScanAngle, IsLabelledWhereItIsInSteps) {
  EXPECT_EQ(formats::label_of({"scan_angle", {ScalarType::int16}}), "scan_angle (0.006°)");
  EXPECT_EQ(formats::label_of({"scan_angle", {ScalarType::float64}}), "scan_angle");
  EXPECT_EQ(formats::label_of({"scan_angle_rank", {ScalarType::int8}}), "scan_angle_rank");
}

TEST(Withheld, PointsAreCountedInBothFamiliesOfFormats) {
  for (const auto& [format, flag] : {std::pair{0, '\x80'}, {6, '\x04'}}) {
    const std::string withheld = std::string(15, '\0') + flag;
    EXPECT_EQ(count_withheld(load("a.las", LasFile{4, format}.add(withheld).add("").add(withheld).bytes())), 2);
  }
  EXPECT_EQ(count_withheld(load("a.xyz", "1 2 3\n")), 0);
}

/// The header grows by the latest and the earliest time, and their offset in millions of seconds.
std::string as_version_5(const LasFile& file, uint16_t time_offset) {
  std::string bytes = file.bytes().insert(375, bytes_of(9e9, -9e9, time_offset));
  bytes = patched(patched(bytes, 6, uint16_t{0x51}), 25, char{5});
  return patched(patched(bytes, 94, uint16_t{393}), 96, number_at<uint32_t>(bytes, 96) + 18);
}

TEST(Las15, IsReadAndWrittenBackWithItsTimes) {
  LasFile file{4, 6};
  for (const double time : {0.0, 70.5, 20.25, 99.0}) file.add(bytes_of(100) + std::string(18, '\0') + bytes_of(time));
  const Table table = load("a.las", as_version_5(file, 1400));
  EXPECT_EQ(warnings_of(table), "");
  EXPECT_TRUE(holds(table, "gps_time", {0, 70.5, 20.25, 99}));
  const std::string las = save(load("a.laz", save(table, "a.laz", {0b0111}).bytes), "a.las").bytes;
  EXPECT_EQ(las[25], 5);
  EXPECT_EQ(number_at<uint16_t>(las, 6), 0x51);
  EXPECT_EQ(number_at<uint64_t>(las, 247), 3);
  EXPECT_EQ(las.substr(375), bytes_of(70.5, 20.25, uint16_t{1400}) + file.records.substr(0, 90));
  EXPECT_TRUE(contains(load_error("a.las", patched(las, 25, char{6})), "versions 1.0 to 1.5 are read"));
}

TEST(Las15, IsNeverWrittenInAPointFormatThatItLacks) {
  EXPECT_EQ(save(load("a.las", as_version_5(LasFile{4, 0}.add(""), 0)), "a.las").bytes[104], 6);
}

TEST(Las15, TimesWithAnotherOffsetMergeAsAdjustedStandardTime) {
  const std::string point = std::string(22, '\0') + bytes_of(5.5);
  const ScratchDir folder;
  const auto newer = folder.write("a.las", as_version_5(LasFile{4, 6}.add(point), 1400));
  const Table table =
      read_cloud(std::array{newer, folder.write("b.las", patched(LasFile{4, 6}.add(point).bytes(), 6, uint16_t{1}))});
  EXPECT_TRUE(holds(table, "gps_time", {400'000'005.5, 5.5}));
  EXPECT_TRUE(contains(warnings_of(table), "different offsets"));
  const std::string las = save(table, "c.las").bytes;
  EXPECT_EQ(number_at<uint16_t>(las, 6) & 0x41, 1);
  EXPECT_EQ(las.substr(375, 18), bytes_of(400'000'005.5, 5.5, uint16_t{0}));
  EXPECT_TRUE(holds(read_cloud(std::array{newer, newer}), "gps_time", {5.5, 5.5}));
}

int wave_bits(const std::string& las) { return number_at<uint16_t>(las, 6) & 6; }

TEST(Waveforms, InTheFileAreClaimedOnlyWhereTheyAreWrittenAndFit) {
  LasFile file{4, 9};
  const std::string bare = patched(file.add("").bytes(), 6, uint16_t{2});
  file.evlrs = {las_vlr("LASF_Spec", 65535, "the samples", true)};
  const std::string whole = patched(file.bytes(), 6, uint16_t{2});
  EXPECT_EQ(wave_bits(save(load("a.las", whole), "a.las").bytes), 2);
  EXPECT_EQ(wave_bits(save(load("a.las", bare), "a.las").bytes), 0);

  const ScratchDir folder;
  const Saved merged =
      save(read_cloud(std::array{folder.write("a.las", whole), folder.write("b.las", whole)}), "c.las");
  EXPECT_EQ(wave_bits(merged.bytes), 0);
  EXPECT_FALSE(contains(merged.bytes, "the samples"));
  EXPECT_TRUE(contains(merged.warnings, "it has no waveforms"));
}

TEST(Waveforms, BesideTheFileAreClaimedOnlyIfTheyAreBesideTheOutput) {
  const Table table = load("a.las", patched(LasFile{3, 4}.add("").bytes(), 6, uint16_t{4}));
  const Saved alone = save(table, "b.las");
  EXPECT_EQ(wave_bits(alone.bytes), 0);
  EXPECT_TRUE(contains(alone.warnings, "b.wdp"));
  const ScratchDir folder;
  const auto output = folder.write("b.wdp", "the samples").replace_extension(".las");
  EXPECT_TRUE(write_cloud(table, {1}, output).empty());
  EXPECT_EQ(wave_bits(read_bytes(output)), 4);
}

}  // namespace
}  // namespace cloudsieve
