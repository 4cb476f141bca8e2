#include <algorithm>
#include <random>

#include "formats/expect.hpp"
#include "formats/las/chunk_table.hpp"

namespace cloudsieve {
namespace {

using std::int16_t, std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

Table load_las(const LasFile& file) { return load("a.las", file.bytes()); }
std::string compressed(const LasFile& file) { return save(load_las(file), "a.laz").bytes; }

/// Replaces a column with float64 values, as a step that moves the points does.
void replace(Table& table, std::size_t index, const Values& values) {
  table.columns[index] = Column({table.columns[index].field.name, {ScalarType::float64}}, table.size);
  std::ranges::copy(values, table.columns[index].stored<double>().begin());
}

TEST(Las, ReadsTheFieldsOfBothFamiliesOfFormats) {
  const Table old = load_las(
      LasFile{2, 3}.add(bytes_of(100, -200, 300, uint16_t{7}, uint8_t{0b10'101'011}, uint8_t{0b101'10010}, char{-9},
                                 char{4}, uint16_t{77}, 1.5, uint16_t{1}, uint16_t{2}, uint16_t{3})));
  const Table modern = load_las(LasFile{4, 8}.add(bytes_of(0, 0, 0, uint16_t{7}, uint8_t{0xC9}, uint8_t{0b01'10'1010},
                                                           uint8_t{200}, char{4}, int16_t{-3000}, uint16_t{77}, 1.5,
                                                           uint16_t{1}, uint16_t{2}, uint16_t{3}, uint16_t{9})));
  using Expected = std::map<std::string, double>;
  for (const auto& [name, value] : Expected{{"x", 1001},
                                            {"y", 998},
                                            {"z", 1003},
                                            {"intensity", 7},
                                            {"return_number", 3},
                                            {"number_of_returns", 5},
                                            {"scan_direction_flag", 0},
                                            {"edge_of_flight_line", 1},
                                            {"classification", 18},
                                            {"synthetic", 1},
                                            {"key_point", 0},
                                            {"withheld", 1},
                                            {"scan_angle_rank", -9},
                                            {"user_data", 4},
                                            {"point_source_id", 77},
                                            {"gps_time", 1.5},
                                            {"blue", 3}}) {
    EXPECT_TRUE(holds(old, name, {value}));
  }
  for (const auto& [name, value] : Expected{{"return_number", 9},
                                            {"number_of_returns", 12},
                                            {"synthetic", 0},
                                            {"key_point", 1},
                                            {"withheld", 0},
                                            {"overlap", 1},
                                            {"scanner_channel", 2},
                                            {"scan_direction_flag", 1},
                                            {"edge_of_flight_line", 0},
                                            {"classification", 200},
                                            {"scan_angle", -3000},
                                            {"point_source_id", 77},
                                            {"gps_time", 1.5},
                                            {"red", 1},
                                            {"nir", 9}}) {
    EXPECT_TRUE(holds(modern, name, {value}));
  }
}

TEST(Las, ReadsExtraBytesOfEveryKind) {
  LasFile file{4, 0, 12};
  file.vlrs = {las_vlr("LASF_Spec", 4, las_extra_field("depth", 4, 24, 0.5, 10) + las_extra_field("pair", 11)),
               las_vlr("LASF_Spec", 4, las_extra_field("intensity", 9, 8, -2) + las_extra_field("blob", 0, 2))};
  file.add(std::string(20, '\0') + bytes_of(int16_t{-4}, char{1}, char{2}, 1.5F, 0x06050403));
  const Table table = load_las(file);
  EXPECT_TRUE(contains(fields_of(table),
                       "depth:int16 pair_0:uint8 pair_1:uint8 intensity_2:float64 blob_0:uint8 blob_1:uint8 "
                       "extra_0:uint8 extra_1:uint8"));
  EXPECT_TRUE(holds(table, "depth", {8}));
  EXPECT_TRUE(holds(table, "intensity_2", {-3}));
  EXPECT_TRUE(holds(table, "extra_1", {6}));
  EXPECT_EQ(save(table, "a.las").bytes.substr(375), file.bytes().substr(375));
}

TEST(Las, SurvivorsKeepTheirBytesInEveryPointFormat) {
  for (int format = 0; format <= 10; ++format) {
    SCOPED_TRACE(format);
    LasFile file{format >= 6 ? 4 : format >= 4 ? 3 : format, format, 3};
    file.vlrs = {las_vlr("someone", 7, "their data")};
    if (format >= 4) file.evlrs = {las_vlr("LASF_Spec", 65535, random_bytes(format == 9 ? 2'500'000 : 20, 2), true)};
    file.add_random(300, format);
    LasFile expected = file;
    expected.records.clear();
    for (std::size_t i = 0; i < 300; i += 3)
      expected.add(file.records.substr(i * file.record_size(), file.record_size()));

    const Saved laz = save(load_las(file), "a.laz", selection_of(300, [](std::size_t i) { return i % 3 == 0; }));
    const std::string las = save(load("a.laz", laz.bytes), "a.las").bytes;
    const std::string reference = expected.bytes();
    const auto header_size = number_at<uint16_t>(reference, 94);
    EXPECT_EQ(laz.warnings, "");
    EXPECT_EQ(las.substr(0, 111), reference.substr(0, 111));
    EXPECT_EQ(las.substr(131, 48), reference.substr(131, 48));
    EXPECT_TRUE(las.substr(header_size) == reference.substr(header_size));
    if (format >= 4) {
      EXPECT_EQ(number_at<uint64_t>(las, 227), las.size() - file.evlrs[0].size());
    }
  }
}

TEST(Las, CountsAndBoundsDescribeTheSurvivors) {
  LasFile file{4, 1};
  for (const int i : {1, 2, 2, 3}) file.add(bytes_of(100 * i, -100 * i, 50, uint16_t{0}, char(i)));
  const std::string las = save(load_las(file), "a.las", {0b0111}).bytes;
  EXPECT_EQ(las.substr(107, 24), bytes_of(3, 1, 2, 0, 0, 0));
  EXPECT_EQ(las.substr(179, 48), bytes_of(1002.0, 1001.0, 999.0, 998.0, 1000.5, 1000.5));
  EXPECT_EQ(las.substr(247, 32), bytes_of(3L, 1L, 2L, 0L));
}

TEST(Las, CopcRecordsAreDropped) {
  LasFile file{4, 6, 0, 0.01, 0, {las_vlr("copc", 1, "info")}, {las_vlr("copc", 1000, "pages", true)}};
  EXPECT_FALSE(contains(compressed(file.add_random(3)), "copc"));
}

TEST(Las, MovedPointsKeepTheScaleAndNeverOverflow) {
  Table table = load_las(LasFile{}.add("").add(""));
  const auto saved_with = [&](const Values& x) {
    replace(table, 0, x);
    const Saved saved = save(table, "a.las");
    return std::pair(load("a.las", saved.bytes), saved.warnings);
  };
  const auto [near, near_warnings] = saved_with({5.25, 7.004});
  EXPECT_EQ(near.columns[0].field.encoding, (Encoding{ScalarType::int32, 0.01, 1000}));
  EXPECT_TRUE(holds(near, "x", {5.25, 7}, 1e-9));
  EXPECT_TRUE(contains(near_warnings, "rounded to LAS's grid, in steps of 0.01"));
  const auto [far, far_warnings] = saved_with({9e8 + 0.25, 9e8 + 3.5});
  EXPECT_EQ(far.columns[0].field.encoding.scale, 0.01);
  EXPECT_TRUE(holds(far, "x", {9e8 + 0.25, 9e8 + 3.5}, 1e-6));
  EXPECT_EQ(far_warnings, "");
  const auto [wide, wide_warnings] = saved_with({-1e9, 1e9});
  EXPECT_TRUE(holds(wide, "x", {-1e9, 1e9}));
  EXPECT_TRUE(contains(wide_warnings, "x no longer fits the scale 0.01"));
}

TEST(Las, NewFieldsAndHighClassesFindRoom) {
  Table table =
      load_las(LasFile{2, 0, 1}.add(std::string(16, '\0') + bytes_of(char{-30}, char{0}, uint16_t{0}, char{9})));
  table.add({"hag", {ScalarType::float32}}).stored<float>()[0] = 2.5;
  const Saved same = save(table, "a.las");
  EXPECT_EQ(same.bytes.substr(104, 3), bytes_of(char{0}, uint16_t{25}));
  EXPECT_TRUE(holds(load("a.las", same.bytes), "hag", {2.5}));
  EXPECT_TRUE(holds(load("a.las", same.bytes), "extra_0", {9}));

  table.columns[*find_field(table.fields(), "classification")].stored<uint8_t>()[0] = 64;
  const Saved grown = save(table, "a.laz");
  EXPECT_TRUE(contains(grown.warnings, "became 6, in LAS 1.4"));
  EXPECT_TRUE(holds(load("a.laz", grown.bytes), "classification", {64}));
  EXPECT_TRUE(holds(load("a.laz", grown.bytes), "scan_angle", {-5000}));
}

TEST(Las, OtherFormatsFieldsGoWhereLasHasThem) {
  const Saved saved =
      save(load("a.csv",
                "X,Y,Z,Intensity,GpsTime,R,G,B,Classification,a name that is far too long for LAS to hold\n"
                "500000.125,6000000.5,1,0.5,7.25,255,0,1,2,4\n500001,6000001,2,1,8,0,128,0,6,5\n"),
           "a.las");
  const Table table = load("a.las", saved.bytes);
  EXPECT_EQ(table.columns[0].field.encoding.scale, 0.001);
  EXPECT_TRUE(holds(table, "x", {500000.125, 500001}));
  EXPECT_TRUE(holds(table, "gps_time", {7.25, 8}));
  EXPECT_TRUE(holds(table, "classification", {2, 6}));
  EXPECT_TRUE(holds(table, "return_number", {1, 1}));
  EXPECT_TRUE(holds(table, "green", {0, 128 * 257}));
  EXPECT_TRUE(holds(table, "intensity", {32768, 65535}));
  EXPECT_TRUE(holds(table, "Intensity_raw", {0.5, 1}));
  EXPECT_TRUE(holds(table, "a name that is far too long", {4, 5}));
  EXPECT_TRUE(contains(saved.warnings, "Intensity_raw"));
  EXPECT_FALSE(contains(saved.warnings, "rounded"));
}

TEST(Las, BentHeadersLoadWithAWarning) {
  const std::string file = LasFile{}.add(bytes_of(1)).add(bytes_of(2)).bytes();
  for (const auto& [bytes, warning] : {std::pair{patched(file, 107, 0), "counts no points, but 2 follow"},
                                       {patched(file, 100, 3), "promises 3 VLRs"},
                                       {patched(file, 179, 0.0), "outside the header's bounds"},
                                       {patched(file, 25, char{4}), "too short for LAS 1.4"},
                                       {file + std::string(30, 'x'), "30 bytes after"}}) {
    const Table table = load("a.las", bytes);
    EXPECT_TRUE(holds(table, "x", {1000.01, 1000.02}, 1e-9));
    EXPECT_TRUE(contains(warnings_of(table), warning));
  }
  EXPECT_TRUE(holds(load("a.las", patched(file, 131, -0.5)), "x", {999.5, 999}));
}

TEST(Las, DamageIsNamed) {
  const std::string file = LasFile{}.add_random(5).bytes();
  EXPECT_TRUE(contains(load_error("a.las", file.substr(0, 290)),
                       "a.las: the header promises 5 points, but the file ends after 3"));
  EXPECT_TRUE(contains(load_error("a.las", file.substr(0, 100)), "inside the LAS header"));
  EXPECT_TRUE(contains(load_error("a.las", patched(file, 104, char{11})), "point format 11"));
  EXPECT_TRUE(contains(load_error("a.las", patched(file, 105, uint16_t{19})), "needs 20 bytes"));
  EXPECT_TRUE(contains(load_error("a.las", patched(file, 131, 0.0)), "x has the scale 0"));
  EXPECT_TRUE(contains(load_error("a.las", patched(file, 104, uint8_t{128})), "LASzip VLR is missing"));
  EXPECT_TRUE(contains(load_error("a.las", "<html>Not found"), "starts with \"<html>Not fo\""));
}

TEST(Laz, ChunksAreCheckedAndFoundWithoutTheirTable) {
  for (const int format : {0, 6}) {
    SCOPED_TRACE(format);
    LasFile file{4, format};
    for (int i = 0; i < 110'000; ++i) file.add(bytes_of(i, i * 7 % 1000, i % 13));
    const std::string laz = compressed(file);
    const auto table_offset = number_at<uint64_t>(laz, number_at<uint32_t>(laz, 96));
    EXPECT_EQ(number_at<uint32_t>(laz, table_offset + 4), 3U);
    EXPECT_TRUE(las_records(save(load("a.laz", laz), "a.las").bytes) == file.records);

    const Table tableless = load("a.laz", laz.substr(0, table_offset));
    EXPECT_TRUE(contains(warnings_of(tableless), "table of compressed chunks is missing"));
    EXPECT_TRUE(las_records(save(tableless, "a.las").bytes) == file.records);
    EXPECT_TRUE(contains(load_error("a.laz", laz.substr(0, table_offset - 40)), "truncated or corrupt after 100,000"));
    EXPECT_TRUE(contains(load_error("a.laz", patched(laz, 247, 4'000'000'000L)), "promises 4,000,000,000 points"));
    EXPECT_TRUE(contains(load_error("a.laz", patched(laz, 247, 60'000L)), "chunks hold more"));
    EXPECT_TRUE(contains(load_error("a.laz", patched(laz, 247, 120'000L)), "100,001 to 120,000"));
  }
}

TEST(Laz, ErasedBytesNeverCrashTheDecoder) {
  for (const int format : {3, 8}) {
    const std::string laz = compressed(LasFile{4, format, 2}.add_random(20));
    int refused = 0;
    for (std::size_t place = number_at<uint32_t>(laz, 96); place + 16 < laz.size() && refused < 150; ++place) {
      refused += load_error("a.laz", patched(laz, place, std::array{-1L, -1L})) != "no error" ? 1 : 0;
    }
    EXPECT_EQ(refused, 150);
  }
}

TEST(Laz, OtherWritersHabitsAreRead) {
  const LasFile file = LasFile{2, 4}.add_random(100);
  const std::string laz = compressed(file);
  const std::size_t start = number_at<uint32_t>(laz, 96);
  const std::string streamed = patched(laz, start, -1L) + laz.substr(start, 8);
  const std::string unchunked = patched(laz, 227 + 54, uint16_t{1}).erase(start, 8);
  const std::string wave_version_2 = patched(laz, start - 2, uint16_t{2});
  for (const std::string& bytes : {streamed, unchunked, wave_version_2}) {
    const Table table = load("a.laz", bytes);
    EXPECT_EQ(warnings_of(table), "");
    EXPECT_TRUE(las_records(save(table, "a.las").bytes) == file.records);
  }
}

TEST(Laz, TheChunkTableHoldsAnySizes) {
  std::mt19937 random(1);
  std::vector<uint32_t> sizes{0, 1, 1, 0x8000'0001, 0xFFFF'FFFF};
  while (sizes.size() < 100'000) sizes.push_back(sizes.size() % 2 == 0 ? sizes.back() : random() >> random() % 32);
  using namespace formats::las;
  std::vector<ChunkSize> chunks(sizes.size());
  for (size_t i = 0; i < sizes.size(); ++i) chunks[i] = {sizes[sizes.size() - 1 - i], sizes[i]};
  for (const bool with_points : {false, true}) {
    const auto decoded = decode_chunk_table(encode_chunk_table(chunks, with_points), with_points, sizes.size());
    ASSERT_TRUE(decoded);
    EXPECT_TRUE(std::ranges::equal(*decoded, sizes, {}, &ChunkSize::bytes));
    EXPECT_EQ(std::ranges::equal(*decoded, chunks, {}, &ChunkSize::points, &ChunkSize::points), with_points);
  }
}

}  // namespace
}  // namespace cloudsieve
