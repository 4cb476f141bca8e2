// Which fields an output gets, and the formats that have no place for all of them.
#include "core/error.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

Table survey() {
  Table table = load("a.csv",
                     "x,y,z,red,green,blue,intensity,classification,gps_time\n"
                     "1.5,2,3,65535,0,514,10,2,100.25\n4,5.25,-6,257,771,1028,20,6,101.5\n");
  table.add({.name = "scan", .encoding = {ScalarType::uint8}, .on_request = true}).stored<std::uint8_t>()[1] = 1;
  return table;
}

Saved save_fields(const Table& table, const std::string& name, const std::vector<std::string>& fields) {
  return save(table, name, {0b11}, {.fields = fields});
}

TEST(Fields, OnlyThoseNamedAreWrittenInTheirOrder) {
  EXPECT_EQ(save_fields(survey(), "a.csv", {"y", "X", "z", " intensity", "y"}).bytes,
            "y,x,z,intensity\n2,1.5,3,10\n5.25,4,-6,20\n");
  for (const char* name : {"a.ply", "a.pcd", "a.npy", "a.csv", "a.txt"}) {
    const Table again = load(name, save_fields(survey(), name, {"gps_time", "red"}).bytes);
    ASSERT_EQ(again.columns.size(), 5U) << name;
    EXPECT_TRUE(holds(again, "gps_time", {100.25, 101.5}));
    EXPECT_TRUE(holds(again, "red", {65535, 257}));
    EXPECT_TRUE(holds(load(name, save_fields(survey(), name, {"z", "y", "x"}).bytes), "z", {3, -6})) << name;
  }
  EXPECT_TRUE(contains(error_of([] { save_fields(survey(), "a.csv", {"intensty"}); }), "did you mean \"intensity\""));
}

TEST(Fields, LasGetsZerosForThoseNotNamed) {
  const Table las = load("a.las", save_fields(survey(), "a.las", {"all", "scan"}).bytes);
  EXPECT_TRUE(holds(las, "scan", {0, 1}));
  const Table again = load("a.las", save_fields(las, "a.las", {"classification"}).bytes);
  EXPECT_TRUE(holds(again, "classification", {2, 6}));
  EXPECT_TRUE(holds(again, "intensity", {0, 0}));
  EXPECT_FALSE(find_field(again.fields(), "scan"));
}

TEST(Fields, OneThatIsOnRequestIsWrittenOnlyIfNamed) {
  EXPECT_TRUE(contains(save(survey(), "a.csv").bytes, ",gps_time\n"));
  EXPECT_TRUE(contains(save_fields(survey(), "a.csv", {"all"}).bytes, ",gps_time\n"));
  EXPECT_TRUE(contains(save_fields(survey(), "a.csv", {"all", "scan"}).bytes, ",gps_time,scan\n"));
}

TEST(Fields, NoFileIsWrittenThatCouldNotBeRead) {
  const auto widened = [](std::size_t width, std::size_t name_length) {
    Table table = survey();
    table.columns.pop_back();
    while (table.columns.size() < width)
      table.add({fmt::format("f{:0{}}", table.columns.size(), name_length), {ScalarType::uint8}});
    return table;
  };
  for (const char* name : {"a.las", "a.ply", "a.pcd", "a.npy", "a.csv"})
    EXPECT_TRUE(contains(error_of([&] { save(widened(4097, 4), name); }), "more than the limit of 4,096")) << name;
  // Deep colour takes three more.
  EXPECT_TRUE(contains(error_of([&] { save(widened(4096, 4), "a.ply"); }), "4,099 fields"));
  for (const char* name : {"a.ply", "a.npy", "a.csv"})
    EXPECT_TRUE(contains(error_of([&] { save(widened(4090, 300), name); }), "past the limit of 1 MiB")) << name;
}

TEST(Float32, NarrowsThePositionsAndSaysWhatThatCosts) {
  for (const char* name : {"a.ply", "a.pcd", "a.npy"}) {
    const Saved near = save(load("a.xyz", "0.1 2 3\n"), name, {1}, {.float32 = true});
    EXPECT_EQ(fields_of(load(name, near.bytes)), "x:float32 y:float32 z:float32");
    EXPECT_EQ(near.warnings, "");
    // Floats are half a unit apart there.
    EXPECT_TRUE(
        contains(save(load("a.xyz", "1 5412302.2 3\n"), name, {1}, {.float32 = true}).warnings, "by up to 0.2;"));
  }
  EXPECT_THROW(check_output("a.laz", {.float32 = true}), UsageError);
  EXPECT_THROW(check_output("a.csv", {.float32 = true}), UsageError);
}

TEST(TextOutputs, EachEndingHasItsOwnCustom) {
  const Saved xyz = save(survey(), "a.xyz");
  EXPECT_EQ(xyz.bytes, "1.5 2 3\n4 5.25 -6\n");
  EXPECT_TRUE(contains(xyz.warnings, R"("classification" and 1 more fields; --fields)"));
  EXPECT_EQ(save_fields(survey(), "a.xyz", {"x", "y", "z", "intensity"}).bytes, "1.5 2 3 10\n4 5.25 -6 20\n");
  EXPECT_EQ(save_fields(survey(), "a.txt", {"intensity"}).bytes, "# x y z intensity\n1.5 2 3 10\n4 5.25 -6 20\n");
  const std::string count = "2" + std::string(19, ' ') + '\n';
  EXPECT_EQ(save(survey(), "a.pts").bytes, count + "1.5 2 3 10 255 0 2\n4 5.25 -6 20 1 3 4\n");
  EXPECT_EQ(save_fields(survey(), "a.pts", {"red", "green", "blue"}).bytes,
            count + "1.5 2 3 0 255 0 2\n4 5.25 -6 0 1 3 4\n");
  const Table spaced = load("a.csv", "x,y,z,GPS time\n1,2,3,4\n");
  EXPECT_TRUE(holds(load("a.txt", save(spaced, "a.txt").bytes), "GPS time", {4}));
}

TEST(KittiOutput, HasFourFloatsUnlessTheSourceOrTheUserSaysOtherwise) {
  EXPECT_EQ(save(survey(), "a.bin").bytes, bytes_of(1.5F, 2.F, 3.F, 10.F, 4.F, 5.25F, -6.F, 20.F));
  EXPECT_EQ(save(load("a.xyz", "1 2 3\n"), "a.bin").bytes, bytes_of(1.F, 2.F, 3.F, 0.F));
  EXPECT_EQ(save(load("a.xyz", "1 2 3 4\n"), "a.pcd.bin").bytes, bytes_of(1.F, 2.F, 3.F, 4.F, 0.F));
  EXPECT_EQ(save_fields(survey(), "a.bin", {"z", "y", "x"}).bytes, bytes_of(3.F, 2.F, 1.5F, -6.F, 5.25F, 4.F));
  const std::string sweep = bytes_of(1.F, 2.F, 3.F, 4.F, 5.F);
  Table table = load("a.pcd.bin", sweep);
  table.add({"score"});
  EXPECT_EQ(save(table, "b.bin").bytes, sweep);
}

TEST(DxfOutput, HasAPointEntityForEachOnTheLayerOfItsClass) {
  EXPECT_TRUE(contains(save(survey(), "a.dxf", {0b10}).bytes,
                       "ENTITIES\n  0\nPOINT\n  8\nCLASS_6\n 10\n4\n 20\n5.25\n 30\n-6\n  0\nENDSEC\n  0\nEOF\n"));
  EXPECT_TRUE(contains(save(load("a.xyz", "1 2 3\n"), "a.dxf").bytes, "POINT\n  8\n0\n 10\n1\n"));
  EXPECT_FALSE(has_cloud_ending("a.dxf"));
}

}  // namespace
}  // namespace cloudsieve
