#include <algorithm>
#include <cmath>
#include <sstream>

#include "formats/expect.hpp"
#include "formats/preview.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {
namespace {

class Corpus : public testing::Test {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(corpus_dir())) GTEST_SKIP() << "no corpus at " << corpus_dir();
  }
  static Table open(const std::string& file) { return load(corpus_dir() / file); }
};

/// Drops the points without a position.
std::array<Values, 3> positions_of(const Table& table) {
  std::array<Values, 3> positions;
  for (std::size_t i = 0; i < table.size; ++i) {
    const std::array point{table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
    for (std::size_t axis = 0; axis < 3 && std::isfinite(point[0] + point[1] + point[2]); ++axis)
      positions[axis].push_back(point[axis]);
  }
  return positions;
}

/// The field, or the first of its values, that another reader calls `name`.
bool has_attribute(const Table& table, const std::string& name) {
  const std::map<std::string, std::string> ours{{"rgb", "red"},
                                                {"rgba", "alpha"},
                                                {"colorRed", "red"},
                                                {"colorGreen", "green"},
                                                {"colorBlue", "blue"},
                                                {"diffuse_red", "red"},
                                                {"diffuse_green", "green"},
                                                {"diffuse_blue", "blue"},
                                                {"Rf", "red"},
                                                {"Gf", "green"},
                                                {"Bf", "blue"},
                                                {"intensity[4]", "intensity_3"}};
  const auto fields = table.fields();
  // laspy's name for the bytes that it has no description of.
  if (name == "ExtraBytes") return find_field(fields, "extra_0") || find_field(fields, "confidence");
  return find_field(fields, ours.contains(name) ? ours.at(name) : name) || find_field(fields, name + "_0");
}

/// The numbers after `label` in a note: "classes 1:789 2:276" gives 1, 789, 2, 276.
Values numbers_after(const std::string& note, const std::string& label) {
  const std::size_t start = note.find(label);
  std::string text = start == note.npos ? "" : note.substr(start + label.size());
  std::ranges::replace(text, ':', ' ');
  Values numbers;
  std::istringstream stream(text);
  for (double number = 0; stream >> number;) numbers.push_back(number);
  return numbers;
}

TEST_F(Corpus, PreviewsAndSubsetsHaveOnlyTheFilesOwnPoints) {
  int previews = 0;
  for (const auto& row : read_tsv(corpus_dir() / "EXPECTED.tsv")) {
    SCOPED_TRACE(row.at("file"));
    if (const auto points = std::stoull(row.at("points")); points < 5000 || points > 130'000) continue;
    const std::array files{corpus_dir() / row.at("file")};
    const Table whole = load(files[0]);
    const Table subset = read_within(files, {}, [](std::span<const Field>) { return 200; });
    ASSERT_EQ(subset.fields(), whole.fields());
    for (const Column& column : whole.columns) {
      Values expected(200);
      for (std::size_t i = 0; i < expected.size(); ++i) expected[i] = column.value(subset_of(subset)->source_index(i));
      EXPECT_TRUE(holds(subset, column.field.name, expected));
    }
    const auto preview = preview_cloud(files, {}, {2000, std::chrono::hours(1)});
    if (!preview) continue;
    ++previews;
    Values heights = positions_of(whole)[2];
    std::ranges::sort(heights);
    const auto positions = positions_of(*preview);
    for (const double z : positions[2]) ASSERT_TRUE(std::ranges::binary_search(heights, z)) << z;
  }
  EXPECT_GE(previews, 10);
}

TEST_F(Corpus, EveryFileHasItsExpectedPointsBoundsAndFields) {
  const auto rows = read_tsv(corpus_dir() / "EXPECTED.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    SCOPED_TRACE(row.at("file"));
    const Table table = open(row.at("file"));
    const auto positions = positions_of(table);
    EXPECT_EQ(table.size, std::stoull(row.at("points")));
    EXPECT_EQ(positions[0].size(), std::stoull(row.at("finite")));
    for (std::size_t axis = 0; axis < 3 && table.size != 0; ++axis) {
      const double least = std::stod(row.at(std::string("min_") + "xyz"[axis]));
      const double greatest = std::stod(row.at(std::string("max_") + "xyz"[axis]));
      EXPECT_NEAR(std::ranges::min(positions[axis]), least, 1e-9 * std::abs(least));
      EXPECT_NEAR(std::ranges::max(positions[axis]), greatest, 1e-9 * std::abs(greatest));
    }
    std::istringstream attributes(row.at("attributes"));
    for (std::string name; std::getline(attributes, name, ',');) EXPECT_TRUE(has_attribute(table, name)) << name;

    const std::string& note = row.at("note");
    const Values classes = numbers_after(note, "; classes ");
    for (std::size_t i = 0; i + 1 < classes.size(); i += 2) {
      EXPECT_EQ(std::ranges::count(values_of(table, "classification"), classes[i]), classes[i + 1]);
    }
    for (const double brightest : numbers_after(note, "rgb max ")) {
      const auto top = [&](const char* name) { return std::ranges::max(values_of(table, name)); };
      EXPECT_EQ(std::max({top("red"), top("green"), top("blue")}), brightest);
      EXPECT_EQ(table.colour ? table.colour->gain : 0, brightest == 0    ? 0
                                                       : brightest < 256 ? 1.0F / 255
                                                                         : 1.0F / 65535);
    }
    if (note.find("CRS WKT") != note.npos || note.find("+WKT") != note.npos) {
      EXPECT_NE(table.crs.name(), "");
    }
  }
}

TEST_F(Corpus, TheValuesInTheNotesHold) {
  for (const char* file : {"quirks/legacy_count_zero.las", "quirks/undeclared_extra_bytes.las"}) {
    EXPECT_TRUE(holds(open(file), "intensity", {100, 200, 300, 400, 500}));
    EXPECT_TRUE(holds(open(file), "classification", {2, 3, 4, 5, 6}));
  }
  const std::vector<Values> colours{{255, 0, 0}, {0, 200, 0}, {0, 0, 180}, {255, 255, 255}, {12, 34, 56}};
  for (std::size_t i = 0; i < colours.size(); ++i)
    EXPECT_EQ(colour_of(open("quirks/rgb_8bit_in_16.las"), i), colours[i]);
  EXPECT_TRUE(holds(open("quirks/lowercase_type.pcd"), "intensity", {5, 25, 45}));
  const Table ouster = open("quirks/ouster_padding_count0.pcd");
  EXPECT_TRUE(holds(ouster, "intensity", {10, 20, 30, 40, 50, 60}));
  EXPECT_TRUE(holds(ouster, "ring", {0, 0, 0, 1, 1, 1}));
  EXPECT_TRUE(holds(ouster, "range", {2000, 2001, 2002, 2003, 2004, 2005}));
  const Table fractions = open("quirks/slash_header_semicolons.pts");
  EXPECT_EQ(colour_of(fractions, 0), (Values{255, 0, 0}));
  EXPECT_EQ(colour_of(fractions, 2), (Values{51, 102, 255}));
  const Table footprint_tracker = open("quirks/big_coords_float_intensity.pts");
  EXPECT_TRUE(holds(footprint_tracker, "intensity", {-912, -15, 640}));
  EXPECT_TRUE(holds(footprint_tracker, "x", {712345.678901, 712345.679902, 712350.1}));
  EXPECT_TRUE(contains(warnings_of(open("las/epsg_4326.las")), "degrees"));
  EXPECT_TRUE(open("ply/splat_train_1000.ply").colour);
}

TEST_F(Corpus, LasRecordsSurviveCompression) {
  for (const auto& entry : std::filesystem::directory_iterator(corpus_dir() / "las")) {
    if (entry.path().extension() != ".las") continue;
    SCOPED_TRACE(entry.path());
    const std::string again = save(load("a.laz", save(load(entry.path()), "a.laz").bytes), "a.las").bytes;
    EXPECT_TRUE(las_records(again) == las_records(read_bytes(entry.path())));
  }
}

TEST_F(Corpus, SmallFilesKeepTheirPointsInEveryFormat) {
  for (const auto& row : read_tsv(corpus_dir() / "EXPECTED.tsv")) {
    if (std::stoull(row.at("points")) > 40'000) continue;
    const Table table = open(row.at("file"));
    const auto positions = positions_of(table);
    for (const char* name : {"a.laz", "a.ply", "a.pcd", "a.csv", "a.npy"}) {
      SCOPED_TRACE(row.at("file") + " as " + name);
      const Saved saved = save(table, name);
      const Table again = load(name, saved.bytes);
      const bool rounded = contains(saved.warnings, "positions were rounded");
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Field& field = again.columns[axis].field;
        EXPECT_TRUE(holds(again, field.name, positions[axis], rounded ? 0.501 * field.encoding.scale : 4e-9));
      }
      EXPECT_EQ(again.colour.has_value(), table.colour.has_value());
    }
  }
}

}  // namespace
}  // namespace cloudsieve
