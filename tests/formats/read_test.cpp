#include <algorithm>
#include <atomic>
#include <cmath>
#include <random>

#include "core/crs/systems.hpp"
#include "core/error.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

using std::uint16_t, std::uint8_t;

const std::string xyz = "property float x\nproperty float y\nproperty float z\n";

std::string ply(std::string_view format, std::string_view elements, std::string_view data) {
  return fmt::format("ply\nformat {} 1.0\n{}end_header\n{}", format, elements, data);
}

std::string pcd(std::string_view fields, std::size_t points, std::string_view kind, std::string_view data) {
  return fmt::format("VERSION 0.7\n{}WIDTH {}\nHEIGHT 1\nPOINTS {}\nDATA {}\n{}", fields, points, points, kind, data);
}

std::string npy(std::string_view dtype, std::string_view shape, const std::string& data, bool fortran = false) {
  return npy_file(
      fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': ({}), }}", dtype, fortran ? "True" : "False", shape),
      data);
}

Table load_together(const std::vector<SampleFile>& samples) {
  const ScratchDir folder;
  std::vector<std::filesystem::path> files;
  files.reserve(samples.size());
  for (const SampleFile& sample : samples) files.push_back(folder.write(sample.name, sample.bytes));
  return read_cloud(files);
}

TEST(Ply, AllThreeEncodingsAgreeWithListsAndFacesFirst) {
  const std::string elements =
      "element face 2\nproperty list uchar short i\nelement vertex 2\nproperty short z\nproperty list ushort uchar "
      "l\nproperty double X\nproperty uchar y\n";
  const auto binary = [](bool big) {
    std::string bytes;
    const auto put = [&](auto... values) {
      for (std::string value : {bytes_of(values)...}) bytes += big ? std::string(value.rbegin(), value.rend()) : value;
    };
    put(char{2}, short{0}, short{1}, char{0}, short{-300}, uint16_t{1}, char{9}, 1.5, char{7}, short{2}, uint16_t{0},
        2.5, char{8});
    return bytes;
  };
  for (const std::string& file :
       {ply("ascii", elements, "2 0 1\n0\n-300 1 9 1.5 7\n\n2 0 2,5 8.0"),
        ply("binary_little_endian", elements, binary(false)), ply("binary_big_endian", elements, binary(true))}) {
    const Table table = load("a.ply", file);
    EXPECT_EQ(fields_of(table), "x:float64 y:uint8 z:int16");
    EXPECT_TRUE(holds(table, "x", {1.5, 2.5}));
    EXPECT_TRUE(holds(table, "y", {7, 8}));
    EXPECT_TRUE(holds(table, "z", {-300, 2}));
    EXPECT_EQ(warnings_of(table), "");
    EXPECT_TRUE(contains(save(table, "a.ply").warnings, "lacks 2 \"face\" elements, the list \"l\""));
  }
}

TEST(Ply, DataThatStartsWithALineEndIsData) {
  const float value = number_at<float>("\n\n\n?", 0);
  for (const char* end : {"\n", "\r\n", "\r"}) {
    const std::string file = fmt::format(
        "ply{0}format binary_little_endian 1.0{0}element vertex 1{0}property float x{0}property float y{0}property "
        "float z{0}end_header{0}{1}",
        end, bytes_of(value, 2.F, 3.F));
    EXPECT_TRUE(holds(load("a.ply", file), "x", {value}));
  }
}

TEST(Ply, ColourIsRightInEveryDepth) {
  const auto shown = [](const char* type, const std::array<const char*, 3>& names, const std::string& values) {
    const std::string colour =
        fmt::format("property {0} {1}\nproperty {0} {2}\nproperty {0} {3}\n", type, names[0], names[1], names[2]);
    return colour_of(load("a.ply", ply("ascii", fmt::format("element vertex 1\n{}{}", xyz, colour),
                                       fmt::format("0 0 0 {}", values))),
                     0);
  };
  const Values expected{255, 51, 0};
  EXPECT_EQ(shown("uchar", {"diffuse_red", "diffuse_green", "diffuse_blue"}, "255 51 0"), expected);
  EXPECT_EQ(shown("ushort", {"red", "green", "blue"}, "65535 13107 0"), expected);
  EXPECT_EQ(shown("ushort", {"Red", "Green", "Blue"}, "255 51 0"), expected);
  EXPECT_EQ(shown("float", {"r", "g", "b"}, "1 0.2 0"), expected);
  EXPECT_EQ(shown("float", {"r", "g", "b"}, "255 51 0"), expected);
  EXPECT_EQ(shown("float", {"f_dc_0", "f_dc_1", "f_dc_2"}, "1.7725 -1.0635 -9"), expected);
  EXPECT_EQ(shown("uchar", {"red", "green", "blue"}, "0 0 0"), Values{});
}

TEST(Ply, SurveyDigitsOutrankADeclaredFloat) {
  const Table table =
      load("a.ply", ply("ascii", fmt::format("element vertex 1\n{}", xyz), "712345.678 6123456.789 41.25\n"));
  EXPECT_TRUE(holds(table, "y", {6123456.789}));
  EXPECT_TRUE(contains(warnings_of(table), "read as float64"));
}

TEST(Ply, DamageIsNamed) {
  const std::string two = fmt::format("element vertex 2\n{}", xyz);
  EXPECT_TRUE(contains(load_error("a.ply", ply("binary_little_endian", two, bytes_of(1.F, 2.F, 3.F, 4.F))),
                       "promises 2 points, but the file ends after 1"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", fmt::format("element vertex 4000000000\n{}", xyz), "1 2 3\n")),
                       "promises 4,000,000,000 points"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", two, "1 2 3\n4 five 6\n")),
                       R"(line 9: the value "five" of "y" is not a number)"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", two, "1 2 3\n4 5\n")), "line 9: it has 2 values where 3"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", two + "property uchar c\n", "1 2 3 256\n4 5 6 0\n")),
                       "does not fit its type, uint8"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", "element vertex -1\n", "")), "line 3: a count must be"));
  EXPECT_TRUE(contains(load_error("a.ply", ply("ascii", "element vertex 0\nproperty int u\n", "")), "no x, y and z"));
  EXPECT_TRUE(contains(load_error("a.ply", "ply\nformat ascii 1.0\n"), "before end_header"));
  EXPECT_TRUE(
      contains(warnings_of(load("a.ply", ply("ascii", two + "element face 1\nproperty int a\n", "1 2 3\n4 5 6\n"))),
               "ends inside its \"face\""));
}

TEST(Pcd, AllThreeEncodingsAgreeWithPaddingArraysAndPackedColour) {
  const std::string fields = "FIELDS x y z _ rgb none h\nSIZE 4 4 4 1 4 4 2\nTYPE f F F U U F I\nCOUNT 1 1 1 2 1 0 2\n";
  const short s = 1;
  for (const std::string& file :
       {pcd(fields, 2, "ascii", "1 2 3 16724736 -1 1\n4 5 6 255 1 1\n"),
        pcd(fields, 2, "ascii", "1 2 3 0 0 16724736 -1 1\n4 5 6 0 0 255 1 1\n"),
        pcd(fields, 2, "binary", bytes_of(1.F, 2.F, 3.F, s, 0xFF3300, short{-1}, s, 4.F, 5.F, 6.F, s, 255, s, s)),
        pcd(fields, 2, "binary_compressed",
            pcd_compressed(bytes_of(1.F, 4.F, 2.F, 5.F, 3.F, 6.F, 0xFF3300, 255, short{-1}, s, s, s)))}) {
    const Table table = load("a.pcd", file);
    EXPECT_EQ(fields_of(table), "x:float32 y:float32 z:float32 red:uint8 green:uint8 blue:uint8 h_0:int16 h_1:int16");
    EXPECT_TRUE(holds(table, "z", {3, 6}));
    EXPECT_TRUE(holds(table, "h_0", {-1, 1}));
    EXPECT_EQ(colour_of(table, 0), (Values{255, 51, 0}));
  }
}

TEST(Pcd, DamageIsNamed) {
  const std::string fields = "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\n";
  EXPECT_TRUE(contains(load_error("a.pcd", pcd(fields, 9, "binary", bytes_of(1.F, 2.F, 3.F))),
                       "promises 9 points, but the file ends after 1"));
  EXPECT_TRUE(
      contains(load_error("a.pcd", pcd(fields, 300'000'000, "binary_compressed", bytes_of(4, 3'600'000'000U, 0))),
               "compressed to 4"));
  EXPECT_TRUE(contains(load_error("a.pcd", pcd(fields, 1, "binary_compressed", bytes_of(4, 12, -1))), "are corrupt"));
  EXPECT_TRUE(
      contains(load_error("a.pcd", pcd("FIELDS x y z\nSIZE 4 4\n", 1, "ascii", "")), "3 FIELDS, but 2 in SIZE"));
  EXPECT_TRUE(contains(load_error("a.pcd", pcd(fields + "COUNT 1 1 5000\n", 1, "ascii", "")), "limit of 4,096"));
}

TEST(E57, IntegersOfEveryWidthCrossPacketsAndPages) {
  std::mt19937_64 random(1);
  for (unsigned bits = 1; bits <= 63; ++bits) {
    std::vector<std::uint64_t> stored(200);
    for (std::uint64_t& value : stored) value = random() >> (64 - bits);
    const std::string prototype = fmt::format(
        R"(<cartesianX type="ScaledInteger" minimum="3" maximum="3" scale="0.5" offset="1"/><note type="String"/><cartesianY type="Integer" minimum="0" maximum="0"/>)"
        R"(<cartesianZ type="Integer" minimum="0" maximum="0"/><v type="Integer" minimum="-1" maximum="{}"/>)",
        (1ULL << bits) - 2);
    const Table table = load("a.e57", e57_file({{prototype, 200, {"", "text", "", "", bit_packed(stored, bits)}}}));
    Values expected;
    for (const std::uint64_t value : stored)
      expected.push_back(static_cast<double>(static_cast<std::int64_t>(value) - 1));
    EXPECT_TRUE(holds(table, "v", expected)) << bits;
    EXPECT_TRUE(holds(table, "x", Values(200, 2.5)));
  }
}

TEST(E57, ScansArePosedAndInvalidPointsHaveNoPosition) {
  const E57Scan cartesian{
      R"(<cartesianX type="Float"/><cartesianY type="Float"/><cartesianZ type="Float"/><nor:normalX type="Float"/><nor:normalY type="Float"/><nor:normalZ type="Float"/>)",
      1,
      {bytes_of(1.0), bytes_of(2.0), bytes_of(3.0), bytes_of(1.0), bytes_of(0.0), bytes_of(0.0)},
      // A quarter turn about z, not normalised.
      "<pose><rotation><w>1</w><x/><y/><z>1</z></rotation><translation><x>100</x><y>200</y><z/></translation></pose>"};
  const E57Scan spherical{
      R"(<sphericalRange type="Float"/><sphericalAzimuth type="Float"/><sphericalElevation type="Float"/><sphericalInvalidState type="Integer" minimum="0" maximum="2"/>)",
      2,
      {bytes_of(2.0, 1.0), bytes_of(M_PI / 2, 0.0), bytes_of(M_PI / 6, 0.0), bit_packed({0, 1}, 2)}};
  const Table table = load("a.e57", e57_file({cartesian, spherical},
                                             R"(<coordinateMetadata><![CDATA[PROJCS["Site"]]]></coordinateMetadata>)"));
  EXPECT_TRUE(holds(table, "x", {98, 0, NAN}, 1e-12));
  EXPECT_TRUE(holds(table, "y", {201, std::sqrt(3), NAN}, 1e-12));
  EXPECT_TRUE(holds(table, "z", {3, 1, NAN}, 1e-12));
  EXPECT_TRUE(holds(table, "ny", {1, NAN, NAN}));
  EXPECT_EQ(load("a.las", save(table, "a.las").bytes).crs.name(), "Site");
}

TEST(E57, ColourFollowsUnusualLimits) {
  std::string prototype;
  for (const char* name : {"cartesianX", "cartesianY", "cartesianZ", "colorRed", "colorGreen", "colorBlue"}) {
    prototype += fmt::format(R"(<{} type="Integer" minimum="0" maximum="4095"/>)", name);
  }
  const auto value = [](std::uint64_t number) { return bit_packed({number}, 12); };
  const E57Scan scan{prototype,
                     1,
                     {value(0), value(0), value(0), value(4095), value(819), value(0)},
                     "<colorLimits><colorRedMaximum>4095</colorRedMaximum></colorLimits>"};
  EXPECT_EQ(colour_of(load("a.e57", e57_file({scan})), 0), (Values{255, 51, 0}));
}

TEST(E57, DamageIsNamed) {
  E57Scan scan{R"(<cartesianX type="Float"/><cartesianY type="Float"/><cartesianZ type="Float"/>)",
               1,
               {bytes_of(1.0), bytes_of(2.0), bytes_of(3.0)}};
  const std::string file = e57_file({scan});
  EXPECT_TRUE(contains(load_error("a.e57", patched(file, 95, 'x')), "the page at byte 0 fails its checksum"));
  EXPECT_TRUE(contains(load_error("a.e57", file.substr(0, 900)), "promises 1,024 bytes, but the file ends after 900"));
  std::string opened, closed;
  for (int i = 0; i < 100; ++i) {
    opened += "<a>";
    closed += "</a>";
  }
  EXPECT_TRUE(contains(load_error("a.e57", e57_file({scan}, opened + closed)), "limit of 64 levels"));
  EXPECT_TRUE(contains(load_error("a.e57", e57_file({scan}, opened)), "XML is corrupt"));
  scan.count = 2;
  EXPECT_TRUE(contains(load_error("a.e57", e57_file({scan})), "promises 2 points, but their section ends first"));
  scan.count = 4'000'000'000;
  EXPECT_TRUE(contains(load_error("a.e57", e57_file({scan})),
                       "promises 4,000,000,000 points, but their section has room for 2"));
}

TEST(Npy, ReadsEveryOrderAndLayout) {
  const std::string numbers = bytes_of(1.F, 2.F, 3.F, 4.F, 5.F, 6.F, 7.F, 8.F);
  EXPECT_TRUE(holds(load("a.npy", npy("'<f4'", "2, 4", numbers)), "intensity", {4, 8}));
  EXPECT_TRUE(holds(load("a.npy", npy("'<f4'", "2, 4", numbers, true)), "y", {3, 4}));
  EXPECT_TRUE(holds(load("a.npy", npy("'<f4'", "2L, 1L, 4L", numbers)), "z", {3, 7}));
  EXPECT_TRUE(holds(load("a.npy", npy("'<f4'", "2, 4", numbers), {"_", "z", "y", "x"}), "x", {4, 8}));
  EXPECT_TRUE(holds(load("a.npy", npy("'>i2'", "1, 3", "\1\2\3\4\5\6")), "x", {258}));
  EXPECT_TRUE(holds(load("a.npy", npy("'<f2'", "1, 3", bytes_of(uint16_t{0xC100}, 0))), "x", {-2.5}));
  EXPECT_TRUE(holds(load("a.npy", npy("'|u1'", "3, 20", std::string(40, 1) + std::string(20, 9))), "z", Values(20, 9)));
  const Table records = load("a.npy", npy("[('tag', '|S2'), ('', '|V2'), ('position', '<f4', (3,))]", "2,", numbers));
  EXPECT_TRUE(holds(records, "x", {2, 6}));
  EXPECT_TRUE(contains(warnings_of(records), "\"tag\" holds no real numbers"));
}

TEST(Npy, DamageIsNamed) {
  EXPECT_TRUE(contains(load_error("a.npy", npy("'<f8'", "5, 3", bytes_of(1.0, 2.0, 3.0))),
                       "promises 5 points, but the file ends after 1"));
  EXPECT_TRUE(contains(load_error("a.npy", npy("'<f8'", "3,", bytes_of(1.0, 2.0, 3.0))), "shape (N, 3)"));
  EXPECT_TRUE(contains(load_error("a.npy", npy("'|O'", "1, 3", "")), "pickled"));
  EXPECT_TRUE(contains(load_error("a.npy", npy_file(std::string(1000, '['), "")), "limit of 64 levels"));
}

TEST(RawFloats, TheNameOrTheRingsTellFourFromFive) {
  std::string sweep;
  for (int i = 0; i < 100; ++i) sweep += bytes_of(0.1F * i, 2.5F, 3.5F, 40.F, static_cast<float>(i % 32));
  EXPECT_EQ(fields_of(load("a.pcd.bin", sweep)), "x:float32 y:float32 z:float32 intensity:float32 ring:float32");
  EXPECT_TRUE(holds(load("renamed.bin", sweep), "y", Values(100, 2.5)));
  EXPECT_TRUE(holds(load("a.bin", sweep.substr(0, 16)), "intensity", {40}));
  EXPECT_TRUE(holds(load("a.bin", sweep.substr(0, 20), {"_", "x", "y", "z", "_"}), "z", {40}));
  EXPECT_TRUE(contains(load_error("a.bin", sweep.substr(0, 30)), "not a whole number of points"));
  EXPECT_TRUE(contains(load_error("a.bin", random_bytes(1600, 1)), "no positions"));
}

TEST(SeveralFiles, ShareAnIntegerGridWhereThereIsOne) {
  const std::string coarse = LasFile{2, 0, 0, 0.01, 500'000}.add(bytes_of(123)).bytes();
  const Table fine =
      load_together({{"a.las", coarse}, {"b.las", LasFile{4, 7, 0, 0.001, 501'000}.add(bytes_of(-4567)).bytes()}});
  EXPECT_EQ(fine.columns[0].field.encoding, (Encoding{ScalarType::int32, 0.001, 501'000}));
  EXPECT_TRUE(holds(fine, "x", {500'001.23, 500'995.433}, 1e-9));
  EXPECT_TRUE(holds(fine, "gps_time", {NAN, 0}));
  EXPECT_TRUE(contains(warnings_of(fine), "only some points have"));
  EXPECT_TRUE(holds(load("a.laz", save(fine, "a.laz").bytes), "x", {500'001.23, 500'995.433}, 1e-9));

  for (const double offset : {0.005, 9e7}) {
    const Table apart = load_together({{"a.las", coarse}, {"b.las", LasFile{2, 0, 0, 0.01, offset}.add("").bytes()}});
    EXPECT_EQ(apart.columns[0].field.encoding, Encoding{ScalarType::float64});
    EXPECT_TRUE(holds(apart, "x", {123 * 0.01 + 500'000, offset}));
  }
}

TEST(SeveralFiles, FieldsMatchByNameAndColoursByBrightness) {
  const Table table = load_together({{"a.csv", "x,y,z,Intensity,r,g,b\n1,2,3,200,255,51,0\n"},
                                     {"b.csv", "x,y,z,intensity,r,g,b\n4,5,6,-5,0,0.2,1\n"}});
  EXPECT_TRUE(contains(fields_of(table), "Intensity:int16"));
  EXPECT_TRUE(holds(table, "intensity", {200, -5}));
  EXPECT_EQ(colour_of(table, 0), (Values{255, 51, 0}));
  EXPECT_EQ(colour_of(table, 1), (Values{0, 51, 255}));
}

TEST(SeveralFiles, WarnOfOtherCoordinateSystemsAndOfDegrees) {
  const auto in = [](uint16_t id, const std::string& data) {
    return LasFile{.vlrs = {las_vlr("LASF_Projection", id, data)}}.add("").bytes();
  };
  const std::string keys = in(34735, bytes_of(std::array<uint16_t, 8>{1, 1, 0, 1, 3072, 0, 1, 2154}));
  const std::string wkt = in(2112, plainest_wkt(parse_system("EPSG:5698")));
  EXPECT_EQ(warnings_of(load_together({{"a.las", keys}, {"b.las", wkt}})), "");
  const std::string warnings =
      warnings_of(load_together({{"a.las", keys}, {"b.las", in(2112, parse_system("EPSG:4326").wkt())}}));
  EXPECT_TRUE(contains(warnings, R"(a.las is in "EPSG:2154", but b.las is in "WGS 84")"));
  EXPECT_TRUE(contains(warnings, "b.las: x and y are degrees"));
  EXPECT_TRUE(contains(warnings_of(load("a.xyz", "-94.681 31.036 39\n-94.672 31.047 78\n")), "seem to be degrees"));
}

TEST(Reading, ReportsProgressAndCanBeCancelled) {
  const ScratchDir folder;
  for (const SampleFile& sample : sample_files()) {
    const std::array files{folder.write(sample.name, sample.bytes)};
    std::atomic<bool> finished = false;
    read_cloud(files, {.progress = [&](double done) { finished = finished || done > 0.9; }});
    EXPECT_TRUE(finished) << sample.name;
    EXPECT_THROW(read_cloud(files, {.progress = [](double) { throw Cancelled(); }}), Cancelled) << sample.name;
  }
}

TEST(Reading, WhatIsNoCloudIsNamed) {
  const ScratchDir folder;
  EXPECT_TRUE(contains(error_of([&] { load(folder.path() / "gone.laz"); }), "gone.laz: cannot open it: No such file"));
  EXPECT_TRUE(contains(error_of([&] { load(folder.path()); }), "it is a folder"));
  EXPECT_TRUE(contains(load_error("a.ply", ""), "the file is empty"));
  EXPECT_TRUE(contains(load_error("a.laz", "version https://git-lfs.github.com/spec/v1\n"), "Git LFS"));
  EXPECT_TRUE(contains(load_error("a.obj", "v 1 2 3\n"), "format is unknown"));
  EXPECT_EQ(load("misnamed.txt", LasFile{}.add("").bytes()).size, 1U);
}

TEST(Reading, AMutatedFileLoadsOrGivesAnErrorThatNamesIt) {
  std::mt19937 random(1);
  for (const SampleFile& sample : sample_files()) {
    int refused = 0;
    for (int round = 0; round < 300; ++round) {
      std::string bytes = sample.bytes;
      const std::size_t place = random() % bytes.size();
      const char byte = round % 2 == 0 ? static_cast<char>(random()) : "09 \n,-\xFF"[random() % 8];
      if (round % 5 == 0) {
        bytes.resize(place);
      } else {
        bytes.replace(place, round % 5 == 1 ? random() % 4 : 1, 1, byte);
      }
      if (sample.name.ends_with(".e57")) bytes = with_e57_checksums(bytes);
      const std::string error = load_error(sample.name, bytes);
      if (error == "no error") continue;
      ++refused;
      EXPECT_TRUE(contains(error, sample.name + ": "));
    }
    EXPECT_GT(refused, 0) << sample.name;
  }
}

}  // namespace
}  // namespace cloudsieve
