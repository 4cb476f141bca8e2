// Which column is which, where a file names them in its own way or not at all.
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "formats/expect.hpp"
#include "formats/first_rows.hpp"

namespace cloudsieve {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t count = 60;

/// A room of 60 points, by column: x, y, z, red, green, blue, a fraction and a label.
const std::vector<Values>& room() {
  static const std::vector<Values> columns = [] {
    std::mt19937 random(1);
    const auto sixteenths = [&](int from, int span) { return from + static_cast<double>(random() % (16 * span)) / 16; };
    std::vector<Values> made(8);
    for (std::size_t i = 0; i < count; ++i) {
      const auto grey = static_cast<double>(random() % 220);
      const Values point{sixteenths(-4, 8), sixteenths(7, 6), sixteenths(20, 3), grey + 30,
                         grey + 20,         grey + 5,         sixteenths(0, 1),  static_cast<double>(random() % 13)};
      for (std::size_t c = 0; c < made.size(); ++c) made[c].push_back(point[c]);
    }
    return made;
  }();
  return columns;
}

/// A line for each point of the room. The pattern's arguments are its columns, and then its index, row and column.
std::string lines_of(const std::string& pattern) {
  const auto& c = room();
  std::string text;
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format(fmt::runtime(pattern + '\n'), c[0][i], c[1][i], c[2][i], c[3][i], c[4][i], c[5][i], c[6][i],
                        c[7][i], i, i % 6, i / 6);
  }
  return text;
}

std::string floats_by_point(const std::vector<int>& columns) {
  std::string bytes;
  for (std::size_t i = 0; i < count; ++i) {
    for (const int column : columns) bytes += bytes_of(static_cast<float>(room()[column][i]));
  }
  return bytes;
}

/// In each of `batches`, a run of each column.
std::string floats_by_column(std::size_t columns, std::size_t batches) {
  const std::size_t run = count / batches;
  std::string bytes;
  for (std::size_t first = 0; first < count; first += run) {
    for (std::size_t column = 0; column < columns; ++column) {
      for (std::size_t i = first; i < first + run; ++i) bytes += bytes_of(static_cast<float>(room()[column][i]));
    }
  }
  return bytes;
}

std::string array_of(const std::string& shape, const std::string& floats) {
  return npy_file(fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}), }}", shape), floats);
}

void expect_room(const Table& table, bool coloured = false) {
  const Names names{"x", "y", "z", "red", "green", "blue"};
  for (std::size_t i = 0; i < (coloured ? 6 : 3); ++i) EXPECT_TRUE(holds(table, names[i], room()[i]));
}

TEST(Columns, APositionIsKnownUnderOtherNames) {
  for (const std::string header :
       {"id,Z_TVDSS,Y_UTMN,X_UTME", "id,Point:2,Point:1,Point:0", "id,cartesianZ,cartesianY,cartesianX",
        "Nr,Höhe,Hochwert,Rechtswert", "vel_x,map z,map y,map x", "id,Ellipsoid height,Grid northing,Grid easting",
        "Point,RL,Northing,Easting", "t,Points_m_XYZ:2,Points_m_XYZ:1,Points_m_XYZ:0"}) {
    SCOPED_TRACE(header);
    expect_room(load("a.csv", header + '\n' + lines_of("{8},{2},{1},{0}")));
  }
  const std::string two = "gps_x,gps_y,gps_z,map_x,map_y,map_z\n" + lines_of("{0},{1},{2},{0},{1},{2}");
  EXPECT_TRUE(contains(load_error("a.csv", two), "--columns"));
}

TEST(Columns, AnIndexThatTheHeaderLeavesOutIsPassedOver) {
  expect_room(load("a.xyz", " X Y Z R G B\n" + lines_of("{8} {0} {1} {2} {3} {4} {5}")), true);
  expect_room(load("a.csv", ",x,y,z\n" + lines_of("{8},{0},{1},{2}")));
  expect_room(load("a.txt", "\"x\" \"y\" \"z\"\n" + lines_of("\"1{8}\" {0} {1} {2}")));
}

TEST(Columns, WhatStandsBeforeThePositionIsNamedInAWarning) {
  for (const auto& [pattern, names] : std::vector<std::pair<std::string, std::string>>{
           {"{8} {0} {1} {2}", "id,x,y,z;"},
           {"1{8:03},{0},{1},{2},{3},{4},{5}", "id,x,y,z,red,green,blue;"},
           {"{9} {10} {0} {1} {2} {3} {4} {5}", "row,column,x,y,z,red,green,blue;"},
           {"17000000{8:02}.5 {0} {1} {2} {6}", "time,x,y,z,intensity;"}}) {
    SCOPED_TRACE(pattern);
    const Table table = load("a.xyz", lines_of(pattern));
    expect_room(table, names.find("red") != names.npos);
    EXPECT_TRUE(contains(warnings_of(table), names));
    EXPECT_TRUE(contains(warnings_of(table), "--columns"));
  }
}

TEST(Columns, AFirstThatOnlyRisesIsDoubted) {
  for (const char* pattern : {"{8}.5 {1} {2} {0}", "{8} {3} {4} -{5}"})
    EXPECT_TRUE(contains(warnings_of(load("a.xyz", lines_of(pattern))), "the first only rises")) << pattern;
}

TEST(Columns, ThePlainOrdersNeedNoWarning) {
  for (const char* pattern : {"{0} {1} {2}", "{0} {1} {2} {6}", "{0} {1} {2} {3} {4} {5}",
                              "{0} {1} {2} {6} {3} {4} {5}", "{0} {1} {2} {7} {3} {4} {5}"}) {
    const Table table = load("a.xyz", lines_of(pattern));
    expect_room(table, table.columns.size() > 4);
    EXPECT_EQ(warnings_of(table), "") << pattern;
  }
  // A raster's cells have whole positions.
  EXPECT_TRUE(holds(load("a.xyz", lines_of("{9} {10} {2}")), "z", room()[2]));
}

TEST(Columns, AColourMayStandBeforeALabel) {
  for (const Table& table : {load("a.txt", lines_of("{0} {1} {2} {3} {4} {5} {7}")),
                             load("a.npy", array_of("60, 7", floats_by_point({0, 1, 2, 3, 4, 5, 7})))}) {
    expect_room(table, true);
    EXPECT_TRUE(holds(table, "label", room()[7]));
    EXPECT_TRUE(contains(warnings_of(table), "--columns"));
  }
}

TEST(Columns, RawFloatsShowTheirWidth) {
  for (const std::vector<int>& columns : std::vector<std::vector<int>>{
           {0, 1, 2}, {0, 1, 2, 6}, {0, 1, 2, 6, 6}, {0, 1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5, 6, 7}}) {
    SCOPED_TRACE(columns.size());
    const Table table = load("a.bin", floats_by_point(columns));
    expect_room(table);
    EXPECT_EQ(table.columns.size(), columns.size());
    EXPECT_EQ(static_cast<bool>(contains(warnings_of(table), "--columns")), columns.size() != 4);
  }
}

TEST(Columns, AnArrayMayHaveItsFieldsOnAnyAxis) {
  expect_room(load("a.npy", array_of("3, 60", floats_by_column(3, 1))));
  expect_room(load("a.npy", array_of("3, 10, 6", floats_by_column(3, 1))));
  expect_room(load("a.npy", array_of("6, 15, 4", floats_by_column(6, 1))), true);
  expect_room(load("a.npy", array_of("2, 3, 30", floats_by_column(3, 2))));
  expect_room(load("a.npy", array_of("4, 15, 3", floats_by_point({0, 1, 2}))));
  const std::string image = array_of("3, 10, 6", floats_by_column(3, 1));
  EXPECT_TRUE(contains(warnings_of(load("a.npy", image)), "axis 0 was taken for the fields"));
  EXPECT_TRUE(holds(load("a.npy", image, {"z", "y", "x"}), "z", room()[0]));
}

TEST(Columns, RowsMayHaveTailsOfAnyLength) {
  std::string rows;
  for (std::size_t i = 0; i < count; ++i) {
    rows += fmt::format("{:.4f} {:.4f} {:.4f} {}\n", room()[0][i], room()[1][i], room()[2][i],
                        fmt::join(std::vector(i % 4, 7), " "));
  }
  const Table listed = load("a.txt", "# X, Y, Z, TRACK[] as (IMAGE, POINT)\n" + rows);
  expect_room(listed);
  EXPECT_EQ(warnings_of(listed), "");
  EXPECT_EQ(load("a.txt", "# ID, X, Y, Z, TRACK[] as (A, B)\n1 2.5 3.5 4.5 7 7\n").columns.back().field.name, "ID");
  const Table bare = load("a.txt", rows);
  expect_room(bare);
  EXPECT_TRUE(contains(warnings_of(bare), "from 3 to 6 values"));
  EXPECT_EQ(warnings_of(load("a.txt", rows, {"x", "y", "z", "..."})), "");
}

TEST(Columns, CloudComparesPrefixDoesNotHideAField) {
  const Table table = load("a.ply",
                           "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty "
                           "float z\nproperty float scalar_Classification\nend_header\n1 2 3 6\n");
  EXPECT_TRUE(holds(table, "classification", {6}));
  EXPECT_TRUE(contains(save(table, "b.ply").bytes, "property float scalar_Classification\n"));
  EXPECT_TRUE(holds(load("b.las", save(table, "b.las").bytes), "classification", {6}));
}

TEST(Columns, NamesForAFileThatHasItsOwnGetAWarning) {
  for (const SampleFile& sample : sample_files()) {
    const ScratchDir folder;
    if (first_rows(folder.write(sample.name, sample.bytes))) continue;
    EXPECT_TRUE(contains(warnings_of(load(sample.name, sample.bytes, {"x", "y", "z"})), "--columns was ignored"))
        << sample.name;
  }
}

TEST(FirstRows, TheirNamesReadTheFileAsItWasGuessed) {
  const ScratchDir folder;
  for (const auto& [name, bytes] : std::vector<SampleFile>{{"a.xyz", lines_of("{8} {0} {1} {2}")},
                                                           {"b.bin", floats_by_point({0, 1, 2, 3, 4, 5})},
                                                           {"c.npy", array_of("3, 60", floats_by_column(3, 1))}}) {
    SCOPED_TRACE(name);
    const FirstRows first = first_rows(folder.write(name, bytes)).value_or(FirstRows{});
    ASSERT_EQ(first.rows.size(), FirstRows::most);
    EXPECT_NE(first.doubt, "");
    EXPECT_EQ(std::stod(first.rows[1].at(std::ranges::find(first.names, "y") - first.names.begin())), room()[1][1]);
    const Table named = load(name, bytes, first.names);
    expect_room(named);
    EXPECT_EQ(warnings_of(named), "");
  }
}

TEST(FirstRows, AreThereForTextThatCannotBeRead) {
  const ScratchDir folder;
  const FirstRows first = first_rows(folder.write("a.csv", "id,a,b,c\n1,2,3,4\n")).value_or(FirstRows{});
  EXPECT_EQ(first.rows, (std::vector<Names>{{"1", "2", "3", "4"}}));
  EXPECT_EQ(first.names, (Names{"x", "y", "z", "_"}));
  EXPECT_TRUE(contains(first.doubt, "names no x, y and z"));
}

}  // namespace
}  // namespace cloudsieve
