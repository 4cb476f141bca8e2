// The scales and offsets that LAS gets for points that have moved.

#include <cmath>

#include "formats/cloud_output.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

using Stored = std::vector<std::array<int, 3>>;

/// With the right bounds.
std::string las_of(const Stored& points, double scale, double offset) {
  LasFile file{.scale = scale, .offset = offset};
  for (const auto& point : points) file.add(bytes_of(point));
  return save(load("a.las", file.bytes()), "a.las").bytes;
}

Matrix scaling(double factor) { return {{{factor, 0, 0, 0}, {0, factor, 0, 0}, {0, 0, factor, 0}}}; }

/// As the steps leave a table.
Table moved(Table table, const Matrix& matrix) {
  const std::array old{values_of(table, "x"), values_of(table, "y"), values_of(table, "z")};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    table.columns[axis] = Column({table.columns[axis].field.name, {ScalarType::float64}}, table.size);
    const auto& [x, y, z, shift] = matrix[axis];
    for (std::size_t i = 0; i < table.size; ++i)
      table.columns[axis].stored<double>()[i] = x * old[0][i] + y * old[1][i] + z * old[2][i] + shift;
  }
  table.moved = matrix;
  return table;
}

/// One point at a time.
std::string saved_in_slices(const Table& table, const WriteOptions& options = {}) {
  const ScratchDir folder;
  formats::CloudOutput output(folder.path() / "a.las", options);
  for (std::uint32_t row = 0; row < table.size; ++row) {
    Table slice = table;
    slice.size = 1;
    slice.columns = formats::make_table(table.fields(), 1).columns;
    formats::copy_rows(table, {&row, 1}, slice, 0);
    output.append(slice, {1}, row + 1 == table.size, {});
  }
  output.commit();
  return read_bytes(folder.path() / "a.las");
}

/// Checks that slices give the same file as the whole, and that it holds the positions. Returns its scales.
Values scales_of(const Table& table, double tolerance, const WriteOptions& options = {}) {
  const std::string whole = save(table, "a.las", Selection(table.size, 0xFF), options).bytes;
  EXPECT_TRUE(saved_in_slices(table, options) == whole);
  const Table written = load("a.las", whole);
  for (const char* axis : {"x", "y", "z"}) EXPECT_TRUE(holds(written, axis, values_of(table, axis), tolerance));
  return {number_at<double>(whole, 131), number_at<double>(whole, 139), number_at<double>(whole, 147)};
}

const Stored site{{-3771, 7038, 2}, {3168, 12939, -2335}, {1, 2, 4847}};

TEST(LasGrid, FollowsAChangeOfUnit) {
  const Table millimetres = moved(load("a.las", las_of(site, 1, 123.5)), scaling(0.001));
  EXPECT_EQ(scales_of(millimetres, 1e-12), Values(3, 0.001));
  EXPECT_EQ(save(millimetres, "a.las").warnings, "");
  const Table feet = load("a.las", las_of(site, 0.01, 612'000));
  EXPECT_EQ(scales_of(moved(feet, scaling(0.3048)), 0.000501), Values(3, 0.001));
  EXPECT_EQ(scales_of(moved(feet, scaling(1000)), 1e-6), Values(3, 0.01));
}

TEST(LasGrid, OfALongFineFileGrowsWithThePoints) {
  const Table road = load("a.las", las_of({{-2'000'000'000, 0, 1}, {7, 5, 3}, {2'000'000'001, 9, 2}}, 0.0001, 500'000));
  const Table feet = moved(road, scaling(3.28084));
  EXPECT_EQ(scales_of(feet, 0.0000501), (Values{0.000328084, 0.0001, 0.0001}));
  EXPECT_TRUE(holds(load("a.las", save(feet, "a.las").bytes), "x", values_of(feet, "x"), 1e-8));
}

TEST(LasGrid, KeepsItsScaleThroughTurnsAndShifts) {
  const Table table = load("a.las", patched(las_of(site, 0.01, 5e6), 147, 0.001));
  Matrix far = rotation(2, 33);
  far[0][3] = 7e8;
  EXPECT_EQ(scales_of(moved(load("a.las", save(table, "a.las").bytes), far), 0.00501), (Values{0.01, 0.01, 0.001}));
  EXPECT_EQ(scales_of(moved(table, rotation(0, 90)), 1e-8), (Values{0.01, 0.001, 0.001}));
}

TEST(LasGrid, ComesOutRightOrIsRefusedWhereTheHeadersBoundsAreWrong) {
  for (const double bound : {0.0, 1e300, double{NAN}}) {
    const std::string las =
        patched(las_of(site, 0.001, 5e6), 179, std::array{bound, bound, bound, bound, bound, bound});
    EXPECT_EQ(scales_of(moved(load("a.las", las), rotation(2, 60)), 0.000501), Values(3, 0.001));
  }
  // The bounds are those of the first point alone.
  const std::string las = patched(las_of({{0, 0, 0}, {2'000'000'000, 0, 0}}, 0.001, 0), 179, 0.0);
  const Table table = moved(load("a.las", las), scaling(3));
  EXPECT_TRUE(holds(load("a.las", save(table, "a.las").bytes), "x", {0, 6e6}));
  EXPECT_TRUE(contains(error_of([&] { saved_in_slices(table); }), "the bounds in the input's header"));
}

TEST(LasGrid, TakesTheScaleThatIsAskedFor) {
  const Table table = load("a.las", las_of(site, 0.001, 5e6));
  EXPECT_EQ(scales_of(table, 0.0501, {.las_scale = {0.1}}), Values(3, 0.1));
  EXPECT_EQ(scales_of(moved(table, scaling(2)), 1e-8, {.las_scale = {1e-7, 1e-6, 0.002}}), (Values{1e-7, 1e-6, 0.002}));
  const Table text = load("a.xyz", "500000.126 2 3\n500100 5 6\n");
  EXPECT_TRUE(
      holds(load("a.las", save(text, "a.las", {3}, {.las_scale = {0.01}}).bytes), "x", {500000.13, 500100}, 1e-9));
  const auto refusal = [&](const std::string& name, const Values& scale) {
    return error_of([&] { save(text, name, {3}, {.las_scale = scale}); });
  };
  EXPECT_TRUE(contains(refusal("a.las", {1e-9}), "give a larger --las-scale"));
  EXPECT_TRUE(contains(refusal("a.ply", {0.1}), "--las-scale does not apply to PLY"));
  for (const Values& scale : {Values{0}, {-1}, {NAN}, {1e300}, {1, 1}})
    EXPECT_TRUE(contains(refusal("a.las", scale), "--las-scale takes"));
}

}  // namespace
}  // namespace cloudsieve
