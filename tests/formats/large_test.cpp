// Previews and subsets: the two ways in which a large file is read in part.

#include <algorithm>
#include <array>
#include <random>
#include <set>

#include "core/error.hpp"
#include "formats/expect.hpp"
#include "formats/preview.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// x is each point's index, from `first` on, and y is three times that.
Table counting_table(std::size_t size, std::size_t first = 0) {
  Table table{.size = size};
  for (const char* axis : {"x", "y", "z"}) table.add({axis, {ScalarType::float64}});
  for (std::size_t i = 0; i < size; ++i) {
    table.columns[0].stored<double>()[i] = static_cast<double>(first + i);
    table.columns[1].stored<double>()[i] = 3.0 * static_cast<double>(first + i);
  }
  return table;
}

fs::path counting_file(const ScratchDir& folder, const std::string& name, std::size_t size, std::size_t first = 0) {
  return folder.write(name, save(counting_table(size, first), name).bytes);
}

std::string counting_lines(std::size_t size) {
  std::string lines;
  for (std::size_t i = 0; i < size; ++i) lines += fmt::format("{} {} 0.000000000000000000000000000000\n", i, 3 * i);
  return lines;
}

std::optional<Table> preview_of(const std::vector<fs::path>& files, std::uint64_t points) {
  return preview_cloud(files, {}, {points, std::chrono::hours(1)});
}

/// Checks that the points are whole, real and not repeated, and returns which quarters of `size` they come from.
std::set<std::size_t> quarters_of(const Table& table, std::size_t size) {
  const Values xs = values_of(table, "x");
  Values ys;
  std::set<std::size_t> quarters;
  for (const double x : xs) {
    ys.push_back(3 * x);
    quarters.insert(4 * static_cast<std::size_t>(x) / size);
  }
  EXPECT_TRUE(holds(table, "y", ys, 1e-6));
  EXPECT_EQ(std::set<double>(xs.begin(), xs.end()).size(), xs.size());
  return quarters;
}

const std::set<std::size_t> every_quarter{0, 1, 2, 3};

TEST(Preview, HasPointsFromAllOverEachFormat) {
  constexpr std::size_t size = 200'000;
  const ScratchDir folder;
  const std::string lines = counting_lines(size);
  std::vector<fs::path> files{
      folder.write("b.xyz", lines),
      folder.write("b.ply",
                   "ply\nformat ascii 1.0\nelement vertex 200000\nproperty float x\nproperty float y\nproperty float "
                   "z\nend_header\n" +
                       lines),
      folder.write(
          "b.pcd",
          "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 200000\nHEIGHT 1\nPOINTS 200000\nDATA ascii\n" + lines)};
  for (const char* name : {"a.las", "a.laz", "a.ply", "a.pcd", "a.npy"})
    files.push_back(counting_file(folder, name, size));
  std::vector<E57Scan> scans(
      4, {R"(<cartesianX type="Float"/><cartesianY type="Float"/><cartesianZ type="Float"/>)", size / 4, {"", "", ""}});
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      scans[4 * i / size].streams[axis] += bytes_of(std::array{1.0, 3.0, 0.0}[axis] * i);
  }
  files.push_back(folder.write("a.e57", e57_file(scans, "", 16'000)));
  for (const fs::path& file : files) {
    SCOPED_TRACE(file);
    const std::optional<Table> preview = preview_of({file}, 20'000);
    ASSERT_TRUE(preview);
    EXPECT_EQ(preview->name, file.filename());
    EXPECT_LE(preview->size, 20'000);
    EXPECT_GE(preview->size, 18'000);
    EXPECT_EQ(quarters_of(*preview, size), every_quarter);
    EXPECT_FALSE(preview_of({file}, size));
  }
}

TEST(Preview, DecodesTheStartsOfChunksInBothKindsOfLaz) {
  for (const int format : {3, 7}) {
    const Table whole = load("a.las", LasFile{.minor = 4, .format = format}.add_random(60'000).bytes());
    const ScratchDir folder;
    const auto preview = preview_of({folder.write("a.laz", save(whole, "a.laz").bytes)}, 2000);
    ASSERT_TRUE(preview);
    for (const char* field : {"x", "intensity", "blue"}) {
      const Values all = values_of(whole, field);
      Values expected(all.begin(), all.begin() + 1000);
      expected.insert(expected.end(), all.begin() + 50'000, all.begin() + 51'000);
      EXPECT_TRUE(holds(*preview, field, expected));
    }
  }
}

TEST(Preview, TakesNoFaceForAVertex) {
  std::string mesh =
      "ply\nformat ascii 1.0\nelement vertex 100\nproperty float x\nproperty float y\nproperty float z\n"
      "element face 50000\nproperty list uchar int vertex_indices\nend_header\n" +
      counting_lines(100);
  for (int face = 0; face < 50'000; ++face) mesh += "2 5 6\n";
  const ScratchDir folder;
  const auto preview = preview_of({folder.write("a.ply", mesh)}, 2000);
  ASSERT_TRUE(preview);
  EXPECT_EQ(preview->size, 100);
  EXPECT_EQ(quarters_of(*preview, 100), every_quarter);
}

TEST(Preview, CoversSeveralFilesAndLeavesErrorsToTheFullRead) {
  const ScratchDir folder;
  std::vector<fs::path> files(4);
  for (std::size_t i = 0; i < 4; ++i) files[i] = counting_file(folder, fmt::format("{}.ply", i), 5000, 5000 * i);
  EXPECT_EQ(quarters_of(preview_of(files, 4000).value(), 20'000), every_quarter);
  EXPECT_EQ(preview_cloud(files, {}, {2000, std::chrono::milliseconds(0)}).value().size, 1000);
  files.push_back(folder.write("cut.ply", read_bytes(files[0]).substr(0, 999)));
  EXPECT_FALSE(preview_of(files, 4000));
}

TEST(Preview, OfAMutatedFileNeverThrows) {
  std::mt19937 random(1);
  const ScratchDir folder;
  int previews = 0;
  for (const auto& sample : sample_files()) {
    for (int round = 0; round < 30; ++round) {
      std::string bytes = sample.bytes;
      bytes[random() % bytes.size()] = round % 2 == 0 ? static_cast<char>(random()) : "09 \n,-\xFF"[random() % 7];
      if (sample.name.ends_with(".e57")) bytes = with_e57_checksums(bytes);
      EXPECT_NO_THROW(previews += preview_of({folder.write(sample.name, bytes)}, 1) ? 1 : 0) << sample.name;
    }
  }
  EXPECT_GT(previews, 30);
}

Table read_at_most(const std::vector<fs::path>& files, std::uint64_t points) {
  return read_within(files, {}, [=](std::span<const Field>) { return points; });
}

TEST(Subset, IsEvenAndKnowsWhereEachPointCameFrom) {
  const ScratchDir folder;
  // The first takes two slices, and the text is read whole.
  const std::vector files{counting_file(folder, "a.ply", 2'100'000), counting_file(folder, "b.npy", 0),
                          counting_file(folder, "c.csv", 60'000, 2'100'000),
                          counting_file(folder, "d.laz", 40'000, 2'160'000)};
  const Table table = read_at_most(files, 22'000);
  const Subset* subset = subset_of(table);
  ASSERT_NE(subset, nullptr);
  ASSERT_EQ(table.size, 22'000);
  EXPECT_EQ(subset->source_points(), 2'200'000);
  EXPECT_TRUE(contains(warnings_of(table),
                       "its 2,200,000 points do not fit in memory, so it is open as an even subset of 22,000"));
  EXPECT_EQ(table.parts.at(2).first, 21'000);
  std::array<int, 4> phases{};
  for (std::size_t i = 0; i < table.size; ++i) {
    ASSERT_EQ(subset->source_index(i), std::llrint(table.columns[0].value(i)));
    ASSERT_EQ(subset->source_index(i) / 100, i);
    ++phases[subset->source_index(i) % 4];
  }
  // A scanner with four beams loses none.
  for (const int count : phases) EXPECT_NEAR(count, 5500, 300);
}

TEST(Subset, IsNotTakenOfWhatFits) {
  const ScratchDir folder;
  const Table table =
      read_at_most({counting_file(folder, "a.las", 700), counting_file(folder, "b.csv", 300, 700)}, 1000);
  EXPECT_EQ(subset_of(table), nullptr);
  EXPECT_TRUE(holds(table, "x", values_of(counting_table(1000), "x"), 1e-9));
}

TEST(Subset, AsksForRoomForTheFieldsOfAllFilesTogether) {
  const ScratchDir folder;
  // Their grids do not line up, so their positions become float64.
  const std::vector files{folder.write("a.las", LasFile{.offset = 0}.add_random(50).bytes()),
                          folder.write("b.las", LasFile{.format = 1, .offset = 0.005}.add_random(50).bytes())};
  std::vector<Field> asked;
  const Table table = read_within(files, {}, [&](std::span<const Field> fields) {
    asked.assign(fields.begin(), fields.end());
    return 10;
  });
  EXPECT_EQ(asked, table.fields());
  EXPECT_EQ(asked.at(0).encoding.type, ScalarType::float64);
}

TEST(Subset, CountsPastThirtyTwoBits) {
  const Subset subset{{{.points = 30'000'000'000, .taken = 3'000'000'000}, {.points = 50, .taken = 5}}};
  EXPECT_EQ(subset.source_index(2'999'999'999) / 10, 2'999'999'999);
  EXPECT_EQ(subset.source_index(3'000'000'004) / 10, 3'000'000'004);
}

}  // namespace
}  // namespace cloudsieve
