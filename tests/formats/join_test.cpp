// Fields that mean different things in the files, or the scans, that are read as one cloud.

#include "formats/join.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

using std::int16_t, std::uint16_t;

Table joined(const std::vector<SampleFile>& files) {
  const ScratchDir folder;
  std::vector<std::filesystem::path> paths;
  paths.reserve(files.size());
  for (const auto& [name, bytes] : files) paths.push_back(folder.write(name, bytes));
  return read_cloud(paths);
}

Table through_las(const Table& table) { return load("a.las", save(table, "a.las").bytes); }

std::string legacy(char degrees, double time, uint16_t encoding) {
  return patched(LasFile{2, 1}.add(std::string(16, '\0') + bytes_of(degrees, char{}, uint16_t{}, time)).bytes(), 6,
                 encoding);
}

std::string modern(int16_t steps, double time, uint16_t encoding) {
  return patched(LasFile{4, 6}.add(std::string(18, '\0') + bytes_of(steps, uint16_t{}, time)).bytes(), 6, encoding);
}

int time_flag(const Table& table) { return save(table, "a.las").bytes[6] & 1; }

TEST(Join, KeepsTheScanAnglesOfBothFamiliesOfFormats) {
  const Table table =
      joined({{"a.las", legacy(-10, 0, 0)}, {"b.las", modern(2600, 0, 0)}, {"c.las", legacy(90, 0, 0)}});
  EXPECT_TRUE(holds(table, "scan_angle", {-1667, 2600, 15000}));
  EXPECT_TRUE(holds(table, "scan_angle_rank", {-10, 16, 90}));
  EXPECT_TRUE(holds(table, "scan_angle_degrees", {-10, 15.6, 90}, 1e-12));
  EXPECT_FALSE(contains(warnings_of(table), "scan_angle"));
  const Table written = through_las(table);
  EXPECT_TRUE(holds(written, "scan_angle", {-1667, 2600, 15000}));
  EXPECT_FALSE(contains(fields_of(written), "rank"));
}

TEST(Join, KeepsTheScanAnglesOfLargeFiles) {
  constexpr std::size_t points = 30'000;
  LasFile many{2, 1};
  for (std::size_t i = 0; i < points; ++i) many.add(std::string(16, '\0') + bytes_of(char{-10}));
  const Table table = joined({{"a.las", many.bytes()}, {"b.las", modern(2500, 0, 0)}});
  std::vector<double> degrees(points, -10);
  std::vector<double> files(points, 0);
  degrees.push_back(15);
  files.push_back(1);
  EXPECT_TRUE(holds(table, "scan_angle_degrees", degrees, 1e-12));
  EXPECT_TRUE(holds(table, "file", files));
}

// GPS week 2,000 began at 1,209,600,000 s, and week 1,500 at 907,200,000 s.
TEST(Join, BringsStandardTimeToWeekTimeAndKeepsItBeside) {
  const Table table = joined({{"a.las", modern(0, 209'600'100.5, 1)},
                              {"b.las", legacy(0, 345'600.25, 0)},
                              {"c.las", modern(0, -92'799'992.5, 1)}});
  EXPECT_TRUE(contains(warnings_of(table), "b.las has GPS week time"));
  EXPECT_EQ(time_flag(table), 0);
  const Table written = through_las(table);
  EXPECT_TRUE(holds(written, "gps_time", {100.5, 345'600.25, 7.5}));
  EXPECT_TRUE(holds(written, "adjusted_gps_time", {209'600'100.5, NAN, -92'799'992.5}));
}

TEST(Join, FlagsTheTimesThatThePointsHave) {
  const SampleFile standard{"s.las", modern(0, 3e8, 1)};
  const SampleFile no_times{"a.las", LasFile{0, 0}.add("").bytes()};
  const SampleFile zeros{"a.las", modern(0, 0, 0)};
  const SampleFile wrong_flag{"a.las", modern(0, 2e8, 0)};
  for (const SampleFile& first : {no_times, zeros, wrong_flag, SampleFile{"a.xyz", "1 2 3\n"}}) {
    const Table table = joined({first, standard});
    EXPECT_EQ(values_of(table, "gps_time")[1], 3e8);
    EXPECT_EQ(time_flag(table), 1);
  }
}

TEST(Join, NumbersTheFilesOnRequest) {
  const Table table = joined({{"a.xyz", "1 2 3\n4 5 6\n"}, {"b.xyz", "7 8 9\n"}});
  EXPECT_TRUE(holds(table, "file", {0, 0, 1}));
  EXPECT_TRUE(table.columns.back().field.is_category);
  EXPECT_EQ(save(table, "a.csv").bytes, "x,y,z\n1,2,3\n4,5,6\n7,8,9\n");
  EXPECT_TRUE(contains(save(table, "a.csv", {0b100}, {.fields = {"file"}}).bytes, "7,8,9,1"));
  EXPECT_TRUE(holds(joined({{"a.csv", "x,y,z,File\n1,2,3,8\n"}, {"b.xyz", "7 8 9\n"}}), "file", {8, 0}));
  EXPECT_EQ(values_of(joined(std::vector<SampleFile>(300, {"a.xyz", "1 2 3\n"})), "file").back(), 299);
}

TEST(Join, GivesALaterSliceWhatItGaveTheFirst) {
  const std::vector<SampleFile> files{{"a.las", legacy(7, 100, 0)}, {"b.las", modern(-50, 3e8, 1)}};
  const Table whole = joined(files);
  for (std::size_t file = 0; file < 2; ++file) {
    const Table slice = formats::joined_like(load(files[file].name, files[file].bytes), file, whole);
    ASSERT_EQ(slice.fields(), whole.fields());
    for (const Field& field : whole.fields())
      EXPECT_TRUE(holds(slice, field.name, {values_of(whole, field.name)[file]}));
  }
}

/// Points at the origin, with one more field of doubles for each of `fields`.
E57Scan scan_of(const std::vector<std::pair<std::string, Values>>& fields, const std::string& xml = "") {
  E57Scan scan{"", fields[0].second.size(), {"", "", ""}, xml};
  for (const char axis : {'X', 'Y', 'Z'})
    scan.prototype += fmt::format(R"(<cartesian{} type="Integer" minimum="0" maximum="0"/>)", axis);
  for (const auto& [name, values] : fields) {
    const bool is_float = name == "intensity" && values[0] != std::rint(values[0]);
    scan.prototype +=
        fmt::format("<{} type={}/>", name, is_float ? R"("Float")" : R"("Integer" minimum="-32768" maximum="32767")");
    std::string& stream = scan.streams.emplace_back();
    for (const double value : values)
      stream += is_float ? bytes_of(value) : bytes_of(static_cast<uint16_t>(value + 32768));
  }
  return scan;
}

std::string limits(double least, double greatest) {
  return fmt::format(
      "<intensityLimits><intensityMinimum>{}</intensityMinimum><intensityMaximum>{}</intensityMaximum></"
      "intensityLimits>",
      least, greatest);
}

TEST(E57, IntensityGoesIntoLasByItsLimits) {
  const Table table = load("a.e57", e57_file({scan_of({{"intensity", {-1000, 0, 600}}}, limits(-2000, 3000))}));
  EXPECT_TRUE(holds(table, "intensity", {-1000, 0, 600}));
  EXPECT_TRUE(holds(through_las(table), "intensity", {13107, 26214, 34078}));
  EXPECT_TRUE(holds(through_las(table), "intensity_raw", {-1000, 0, 600}));
  // Limits that the values break are careless ones.
  const Table careless = load("a.e57", e57_file({scan_of({{"intensity", {3, 200}}}, limits(0, 1))}));
  EXPECT_TRUE(holds(through_las(careless), "intensity", {3, 200}));
}

TEST(E57, EachScanAndFileHasItsOwnIntensityLimits) {
  const E57Scan fractions = scan_of({{"intensity", {0.2}}}, limits(0, 1));
  const E57Scan counts = scan_of({{"intensity", {819}}}, limits(0, 4095));
  const SampleFile las{"c.las", LasFile{}.add(bytes_of(0, 0, 0, uint16_t{251})).bytes()};
  const Table scans = load("a.e57", e57_file({fractions, counts}));
  EXPECT_TRUE(holds(scans, "intensity", {0.2, 819}));
  EXPECT_TRUE(holds(through_las(scans), "intensity", {13107, 13107}));
  const Table files = joined({{"a.e57", e57_file({fractions, counts})}, {"b.e57", e57_file({counts})}, las});
  EXPECT_TRUE(holds(through_las(files), "intensity", {13107, 13107, 13107, 251}));
  EXPECT_FALSE(contains(fields_of(load("a.e57", e57_file({counts, counts}))), "level"));
}

TEST(Intensity, InLasDoesNotDependOnWhichPointsAreKept) {
  for (const char* rows : {"0,0,0,1\n0,0,0,0.2\n0,0,0,0\n", "0,0,0,200\n0,0,0,-3.5\n0,0,0,71.25\n"}) {
    const Table table = load("a.csv", std::string("x,y,z,intensity\n") + rows);
    const Values all = values_of(through_las(table), "intensity");
    EXPECT_EQ(all[0], 65535);
    for (std::size_t i = 0; i < 3; ++i)
      EXPECT_TRUE(holds(load("a.las", save(table, "a.las", {std::uint8_t(1 << i)}).bytes), "intensity", {all[i]}));
  }
}

TEST(E57, InvalidValuesAreNoValues) {
  const Values flags{0, 1, 0};
  const Table table = load("a.e57", e57_file({scan_of({{"intensity", {20, 9999, 100}},
                                                       {"isIntensityInvalid", flags},
                                                       {"colorRed", {255, 9999, 0}},
                                                       {"colorGreen", {51, 9999, 0}},
                                                       {"colorBlue", {0, 9999, 0}},
                                                       {"isColorInvalid", flags}},
                                                      limits(0, 100))}));
  EXPECT_TRUE(holds(table, "intensity", {20, NAN, 100}));
  EXPECT_TRUE(holds(through_las(table), "intensity", {13107, 0, 65535}));
  EXPECT_EQ(colour_of(table, 0), (Values{255, 51, 0}));
  EXPECT_EQ(colour_of(table, 1), (Values{0, 0, 0}));
}

TEST(E57, ReturnsCountFromOneInLas) {
  const Table table =
      through_las(load("a.e57", e57_file({scan_of({{"returnIndex", {0, 1, 0}}, {"returnCount", {2, 2, 1}}})})));
  EXPECT_TRUE(holds(table, "return_number", {1, 2, 1}));
  EXPECT_TRUE(holds(table, "number_of_returns", {2, 2, 1}));
}

TEST(E57, NumbersItsScansOnRequest) {
  const E57Scan two = scan_of({{"rowIndex", {0, 1}}});
  const Table table = load("a.e57", e57_file({two, scan_of({{"rowIndex", {}}}), two}));
  EXPECT_TRUE(holds(table, "scan", {0, 0, 2, 2}));
  EXPECT_FALSE(contains(save(table, "a.csv").bytes, "scan"));
}

}  // namespace
}  // namespace cloudsieve
