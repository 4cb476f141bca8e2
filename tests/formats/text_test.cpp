#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

TEST(Text, EveryWayOfSavingGivesTheSamePoints) {
  for (const char* text : {
           "x,y,z,intensity\n1.5,-2.25,3,10\n4,5.5,6,20\n",
           "1.5 -2.25 3 10\n4 5.5 6 20",
           "  1.5 \t -2.25   3.0 10  \r\n\r\n+4 55e-1 6 20.0\r\n\x1A",
           "X\tY\tZ\tIntensity\r1,5\t-2,25\t3\t10\r4\t5,5\t6\t20\r",
           "1,5 -2,25 3 10\n4 5,5 6 20\n",
           "1.5, -2.25, 3, 10,\n4, 5.5, 6, 20,\n",
           "\xEF\xBB\xBFsep=;\nX;Y;Z;INTENSITY;;\n1,5;-2,25;3;10;;\n;;;;;\n4;5,5;6;20;;\n",
           "\"x\",\"y\",\"z\",\"intensity\"\n\"1,5\",\"-2,25\",\"3\",\"10\"\n\"4\",\"5,5\",\"6\",\"20\"\n",
           "Site 12,,,\n2024-06-01 12:00,,,\n,,,\nx,y,z,intensity\nm,m,m,\n1.5,-2.25,3,10\n4,5.5,6,20\n",
           "x,y,z,intensity\n-,-,-,-\n1.5,-2.25,3,10\n4,5.5,6,20\n",
           "Export of X Y Z from scan 4\n1.5 -2.25 3 10\n4 5.5 6 20\n",
           "# a comment\n# intensity z y x\n10 3 -2.25 1.5\n# another\n20 6 5.5 4\n",
           "//X Y Z Intensity\n2\n1.5 -2.25 3 10\n4 5.5 6 20\n",
           "1\n1.5 -2.25 3 10\n1\n4 5.5 6 20\n",
           "X (m) Y (m) Z (m) Intensity\n1.5 -2.25 3 10\n4 5.5 6 20\n",
           "x, y, z, intensity\n1.5 -2.25 3 10\n4 5.5 6 20\n",
           "Northing|Easting|Elevation|intensity\n-2.25|1.5|3|10\n5.5|4|6|20\n",
           "x,y,z,intensity\n1.5,-2.25,3,10\nx,y,z,intensity\n4,5.5,6,20\n",
           "name,x,y,z,when,intensity\n\"oak, old\",1.5,-2.25,3,2024-06-01,10\nash,4,5.5,6,2024-06-02,20\n",
           ",0,1,2,3\n0,1.5,-2.25,3,10\n1,4,5.5,6,20\n",
       }) {
    SCOPED_TRACE(text);
    const Table table = load("a.TXT", text);
    EXPECT_EQ(lower_case(fields_of(table)), "x:float64 y:float64 z:float64 intensity:uint8");
    EXPECT_TRUE(holds(table, "x", {1.5, 4}));
    EXPECT_TRUE(holds(table, "y", {-2.25, 5.5}));
    EXPECT_TRUE(holds(table, "z", {3, 6}));
    EXPECT_TRUE(holds(table, "intensity", {10, 20}));
  }
}

TEST(Text, WhatIsAmbiguousOrBrokenNamesItsCause) {
  const std::string long_line(1'100'000, '1');
  std::string wide;
  for (int i = 0; i < 5000; ++i) wide += "1 ";
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"x,y,z\n1,5,2,5,3,5\n",
            "line 1 names 3 columns, but line 2 has 6 values (are its commas also decimal marks?)"},
           {"x;y;z\n1,234.5;2;3\n", R"(line 2: the value "1,234.5" of "x" is not a number)"},
           {"1,234.5 2.5 3.5 7\n2,234.5 2.5 3.5 7\n", "line 1: the value \"1,234.5\""},
           {"1.5;2.5;3.5\n1,234;2.5;3.5\n",
            "line 2: the value \"1,234\" of \"column_1\" is not a number with a decimal point"},
           {"1 2 3\n4 5 6\n7 8\n", "line 3: it has 2 values where 3 were expected"},
           {"1 2 3\n4 5 6\n7\n", "line 3: it has 1 values"},
           {"1 2\n4 5 6\n7 8 9\n", "line 1: it has 2 values"},
           {"1 2 x3\n4 5 6\n7 8 9\n", "line 1: the value \"x3\""},
           {"1 2 3\n4 5 6\n7 8 9 10\n", "line 3: it has 4 values"},
           {"5\n1 2 3\n", "count line promises 5 points, but the file ends after 1"},
           {"id,a,b,c\n1,2,3,4\n", "line 1 names no x, y and z"},
           {"1m 2m 3m\n", "without units or thousands separators; line 1"},
           {"ncols 3\nnrows 1\n1 2 3\n", "Esri ASCII grid"},
           {std::string("\xFF\xFE"
                        "1\0 \0",
                        6),
            "UTF-16"},
           {fmt::format("1 2 3\n{}\n", long_line), "past the limit of 1 MiB"},
           {wide, "5,000 fields are more than the limit"},
       }) {
    EXPECT_TRUE(contains(load_error("a.csv", text), cause));
  }
  EXPECT_TRUE(contains(warnings_of(load("a.xyz", "1,234;2,345;3,456\n")), "not as thousands"));
  EXPECT_TRUE(contains(warnings_of(load("a.xyz", "1 5.5 6.5 7.5\n2 5 6 7.25\n3 5 6 7\n")), "looks like point numbers"));
}

TEST(Text, UnnamedColumnsAreKnownByTheirValues) {
  const auto names_after_position = [](const char* first, const char* second) {
    std::string names;
    for (const Field& field : load("a.xyz", fmt::format("1 2 3 {}\n4 5 6 {}\n", first, second)).fields())
      names += field.name + ' ';
    return names.substr(6, names.size() - 7);
  };
  EXPECT_EQ(names_after_position("10 20 30", "255 0 0"), "red green blue");
  EXPECT_EQ(names_after_position("0.1 0.2 0.3", "1 1 0"), "red green blue");
  EXPECT_EQ(names_after_position("0 0.6 -0.8", "1 0 0"), "nx ny nz");
  EXPECT_EQ(names_after_position("7 10 20 30", "9 40 50 60"), "intensity red green blue");
  EXPECT_EQ(names_after_position("10 20 30 0.5", "40 50 60 0.7"), "red green blue intensity");
  EXPECT_EQ(names_after_position("10 20 30 255", "40 50 60 255"), "red green blue alpha");
  EXPECT_EQ(names_after_position("10 20 30 0 0 1", "40 50 60 0.6 0.8 0"), "red green blue nx ny nz");
  EXPECT_EQ(names_after_position("-1.5 7 2", "3 8 -9"), "column_4 column_5 column_6");
}

TEST(Text, ColumnsCanBeNamedAndSkipped) {
  const Table table = load("a.csv", "id,a,b,c\nP1,2,3,4\n", {"_", "y", "x", "z"});
  EXPECT_EQ(fields_of(table), "x:float64 y:float64 z:float64");
  EXPECT_TRUE(holds(table, "x", {3}));
  EXPECT_TRUE(holds(load("a.csv", "x,y,z,450,550,650\n1,2,3,4,5,6\n"), "550", {5}));
  EXPECT_TRUE(
      contains(load_error("a.csv", "1,2,3,4\n", {"x", "y", "z"}), "--columns names 3 columns, but line 1 has 4"));
}

TEST(Text, MissingValuesAreNanAndLongIntegersAreExact) {
  const Table table = load("a.csv", "x,y,z,q,t\n1,,3,NA,1700000000000000001\n#N/A,5,6,nan,2\n7,8,9,0.5,3\n");
  EXPECT_TRUE(holds(table, "x", {1, NAN, 7}));
  EXPECT_TRUE(holds(table, "y", {NAN, 5, 8}));
  EXPECT_TRUE(holds(table, "q", {NAN, NAN, 0.5}));
  EXPECT_EQ(table.columns[4].stored<std::int64_t>()[0], 1700000000000000001);
  EXPECT_EQ(load("a.csv", "x,y,z,bands 1 2 3\n").size, 0U);
}

TEST(Text, ALateValueWidensItsWholeColumn) {
  // So many columns make the parts that are parsed at a time short.
  std::string middle;
  for (int i = 0; i < 1000; ++i) middle += " 1";
  std::string text;
  for (int i = 0; i < 9000; ++i) text += fmt::format("{}{} 7 7\n", i, middle);
  const Table table = load("a.xyz", text + fmt::format("9000{} -300 0.5\n", middle));
  EXPECT_TRUE(fields_of(table).ends_with("column_1001:uint8 column_1002:int16 column_1003:float64"));
  Values expected(9000, 7);
  expected.push_back(-300);
  EXPECT_TRUE(holds(table, "column_1002", expected));
  EXPECT_EQ(values_of(table, "x")[8500], 8500);
}

TEST(Text, RowsKeepTheirOrderAndLineNumbersAcrossBlocks) {
  std::string text = "x y z\n";
  Values expected(200'000);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = i * 0.25;
    text += fmt::format("{} 2.000 3.000\r\n{}", expected[i], i % 1000 == 0 ? "\r\n" : "");
  }
  EXPECT_TRUE(holds(load("a.xyz", text), "x", expected));
  EXPECT_TRUE(contains(load_error("a.xyz", text + "Total: 3 rows\n"), "line 200,202: the value \"Total:\""));
}

}  // namespace
}  // namespace cloudsieve
