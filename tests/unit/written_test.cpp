// What the types, grids and flags of a written file owe to the steps, in slices and whole.

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "pipeline/file_sink.hpp"
#include "pipeline/report.hpp"
#include "pipeline/runner.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using enum ScalarType;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::size_t points = 100;

/// The first slice lies about the origin, and the last point 49.5 from it.
std::vector<Point> spiral() {
  std::vector<Point> all(points);
  for (std::size_t i = 0; i < points; ++i) all[i] = {0.5 * i, std::sin(0.1 * i), 0.125 * (i % 3)};
  return all;
}

class Written : public InEachMode {
 protected:
  void read(const Table& table, const std::string& name) {
    input_ = folder_.path() / name;
    write_cloud(table, Selection(table.size, 0xFF), input_, {.force = true});
  }

  /// The output, which must be the same in slices of ten points and in one.
  Table filtered(const std::vector<std::string>& texts, const std::string& name, const SnapshotOptions& options = {}) {
    const Output output{folder_.path() / name, {.force = true}, options};
    std::vector<std::string> bytes;
    for (const std::size_t slice : {points, std::size_t{10}}) {
      FileSink file(output);
      ReportSink sink(ReportSink::Detail::counts);
      warnings_ = Runner({GetParam(), steps(texts), slice}).run(Files{{input_}}, {&file, &sink});
      report_ = sink.report();
      EXPECT_EQ(report_.points, points);
      bytes.push_back(read_bytes(output.path));
    }
    EXPECT_TRUE(bytes[0] == bytes[1]);
    return read_cloud(std::array{output.path});
  }

  ScalarType type_after(const std::vector<std::string>& texts, const std::string& name = "out.pcd") {
    return filtered(texts, name).columns[0].field.encoding.type;
  }

  ScratchDir folder_;
  std::filesystem::path input_;
  std::vector<std::string> warnings_;
  Report report_;
};

TEST_P(Written, Float32StaysWhereItHoldsTheResult) {
  read(table_of(spiral(), {float32}), "in.ply");
  for (const char* name : {"out.pcd", "out.ply", "out.npy"}) EXPECT_EQ(type_after({"rotate z:30"}, name), float32);
  EXPECT_EQ(type_after({"scale 0.001"}), float32);
  EXPECT_EQ(type_after({"voxel 2:centroid"}), float32);
  EXPECT_EQ(type_after({"translate 5000000,0,0", "translate -5000000,0,0"}), float32);

  const Table shifted = filtered({"translate 0,0,100.1"}, "out.pcd");
  EXPECT_EQ(shifted.columns[2].field.encoding.type, float32);
  EXPECT_EQ(shifted.columns[2].value(1), 100.225F);
  EXPECT_THAT(warnings_, ElementsAre());
}

TEST_P(Written, Float32WidensWhereItWouldLoseDigits) {
  read(table_of(spiral(), {float32}), "in.pcd");
  EXPECT_EQ(filtered({"translate 0,0,5000000"}, "out.pcd").columns[2].value(1), 5'000'000.125);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("--float32")));
  EXPECT_EQ(type_after({"scale 0.001", "translate 0,0,100"}), float64);
  EXPECT_EQ(type_after({"scale 1e38"}), float64);
  EXPECT_EQ(filtered({"translate 0,0,0.1"}, "out.csv").columns[2].value(1), 0.125 + 0.1);

  read(table_of(spiral(), {float64}), "in.pcd");
  EXPECT_EQ(type_after({"rotate z:30"}), float64);
}

TEST_P(Written, LasGetsAGridThatFitsTheMovedPoints) {
  read(table_of(spiral(), {int32, 0.125, 0}), "in.las");
  const Table metres = filtered({"scale 0.001"}, "out.laz");
  EXPECT_NEAR(metres.columns[0].value(99), 0.0495, 1e-15);
  EXPECT_NEAR(metres.columns[2].value(1), 0.000125, 1e-15);
  EXPECT_NEAR(filtered({"scale 0.001", "set z=z+1"}, "out.las").columns[2].value(1), 1.000125, 1e-12);
  EXPECT_NEAR(filtered({"rotate z:90", "translate 0,1e9,0"}, "out.las").columns[1].value(99), 1e9 + 49.5, 1e-6);
}

TEST_P(Written, LasFindsRoomForAClassThatFirstComesInALaterSlice) {
  Table table = table_of(spiral(), {int32, 0.125, 0});
  table.add({"scan_angle_rank", {int8}});  // So that its point format has five bits for the class.
  read(table, "in.las");
  const Table marked = filtered({"range x::40"}, "out.las", {.mark = 64});
  const Column& classes = marked.columns[require_field(marked.fields(), "classification", "")];
  EXPECT_EQ(classes.value(80), 0);
  EXPECT_EQ(classes.value(81), 64);
  EXPECT_EQ(report_.kept, 81);
}

TEST_P(Written, WithheldPointsAreCountedWhereTheyAreKept) {
  Table table = table_of(spiral(), {int32, 0.125, 0});
  const auto flags = table.add({"withheld", {uint8}}).stored<std::uint8_t>();
  flags[3] = flags[50] = flags[99] = 1;
  read(table, "in.las");
  filtered({"range x::40"}, "out.las");
  EXPECT_EQ(report_.withheld, 2);
  EXPECT_THAT(warnings_, ElementsAre(HasSubstr("2 points are flagged as withheld")));
  EXPECT_EQ(filtered({"range withheld:0:0"}, "out.las").size, 97);
  EXPECT_THAT(warnings_, ElementsAre());
}

RUN_IN_EACH_MODE(Written);

}  // namespace
}  // namespace cloudsieve
