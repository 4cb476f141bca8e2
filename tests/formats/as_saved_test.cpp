// Files that are packed, wrapped or escaped give what the plain ones do.
#include <fmt/format.h>

#include <cmath>

#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

void expect_same(const Table& table, const Table& expected) {
  ASSERT_EQ(fields_of(table), fields_of(expected));
  for (const Field& field : expected.fields()) EXPECT_TRUE(holds(table, field.name, values_of(expected, field.name)));
}

TEST(Gzip, EveryFormatIsReadThroughIt) {
  for (const auto& [name, bytes] : sample_files()) {
    SCOPED_TRACE(name);
    if (!name.ends_with(".gz")) expect_same(load(name + ".GZ", gzipped(bytes)), load(name, bytes));
  }
}

TEST(Gzip, MembersAreJoinedAndPaddingIsPassedOver) {
  std::string rows;
  for (int i = 0; i < 100'000; ++i) rows += fmt::format("{} 2 3\n", i);
  const std::string file = gzipped(rows.substr(0, 1001)) + gzipped("") + gzipped(rows.substr(1001));
  expect_same(load("a.xyz", file + std::string(512, '\0')), load("a.xyz", rows));
}

TEST(Gzip, DamageIsNamed) {
  const std::string file = gzipped("1 2 3\n4 5 6\n");
  EXPECT_TRUE(contains(load_error("a.xyz.gz", file.substr(0, file.size() - 3)), "a.xyz.gz: the file ends inside"));
  EXPECT_TRUE(contains(load_error("a.xyz.gz", patched(file, file.size() - 8, 0)), "incorrect data check"));
  EXPECT_TRUE(contains(load_error("a.tar.gz", gzipped(std::string(257, 'a') + "ustar  ")), "tar archive"));
}

TEST(Gzip, AFileThatUnpacksPastTheLimitIsRefused) {
  const std::string member = gzipped(std::string(std::size_t{1} << 20, '\n'));
  std::string file;
  for (int i = 0; i < 260; ++i) file += member;
  EXPECT_TRUE(contains(load_error("a.xyz.gz", file), "past the limit of 200 times its size"));
}

TEST(AsciiPly, AVertexMayBeBrokenOverLinesOrShareOne) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
      "property uchar red\nelement face 1\nproperty list uchar int i\nend_header\n";
  const Table plain = load("a.ply", header + "1 2 3 4\n5 6 7 8\n3 0 1 0\n");
  for (const char* body : {"1 2 3 \n4 \n5 6 7 \n8 \n3 0 1 0\n", "1\r\n2\r\n3\r\n4\r\n5\r\n6\r\n7\r\n8\r\n3\r\n0 1 0",
                           "1 2 3 4 5 6 7 8 3 0 1 0\n"}) {
    SCOPED_TRACE(body);
    expect_same(load("a.ply", header + body), plain);
  }
  // The values come out even, but one has moved to the next line.
  EXPECT_TRUE(contains(load_error("a.ply", header + "1 2 3\n4 5 6 7 8\n3 0 1 0\n"), "line 11: it has 3 values"));
  EXPECT_TRUE(contains(load_error("a.ply", header + "1 2 3\n4\n5 six 7\n8\n3 0 1 0\n"), "line 13: the value \"six\""));
}

TEST(Csv, ACellInQuotesMayHoldLineBreaks) {
  // Long enough for cells to run over the borders of the blocks that are parsed apart.
  std::string text = "x,y,z,\"a\nnote\"\n";
  Values expected(60'000);
  for (std::size_t i = 0; i < expected.size(); ++i) {
    expected[i] = i;
    text += fmt::format("{},2,3,\"see \"\"A\"\"\n7,8,9,no point\r\n\nof it, at all\"\n", i);
  }
  EXPECT_TRUE(holds(load("a.csv", text), "x", expected));
  EXPECT_TRUE(contains(load_error("a.csv", text + "1,two,3,\n"), "line 240,003: "));
  EXPECT_TRUE(holds(load("a.csv", "x,y,z,note\n1,2,3,pipe 12\"\n4,5,6,pipe 8\"\n"), "x", {1, 4}));
}

TEST(Csv, ASpreadsheetsErrorIsAMissingValueAndNoComment) {
  const Table table = load(
      "a.csv", "x;y;z;q\n#NOTE! by hand\n1;2;3;#WERT!\n#DIV/0!;5;6;1\n#7;7;7;7\n#NV;#NAME?;9;2\n1;2;3;4\n5;6;7;8\n");
  EXPECT_TRUE(holds(table, "x", {1, NAN, NAN, 1, 5}));
  EXPECT_TRUE(holds(table, "q", {NAN, 1, 2, 4, 8}));
}

TEST(Npy, EscapesInNamesMeanWhatTheyDoInPython) {
  const std::string dtype = R"([('xyz', '<f4', (3,)), ('h\xf6he\'s', 'u1'), (u'\u9ad8\t\\', 'u1'), ("\101\q", 'u1')])";
  const Table table = load("a.npy", npy_file("{'descr': " + dtype + ", 'fortran_order': False, 'shape': (1,), }",
                                             bytes_of(1.F, 2.F, 3.F) + "abc"));
  EXPECT_EQ(fields_of(table), "x:float32 y:float32 z:float32 höhe's:uint8 高\t\\:uint8 A\\q:uint8");
  expect_same(load("b.npy", save(table, "b.npy").bytes), table);
}

}  // namespace
}  // namespace cloudsieve
