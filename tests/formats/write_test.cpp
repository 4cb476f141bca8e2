#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "core/error.hpp"
#include "formats/expect.hpp"
#include "formats/output_file.hpp"
#include "formats/streaming.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::array output_names{"a.las", "a.laz", "a.ply", "a.pcd", "a.csv", "a.npy"};

/// Survey positions, and a field of random bits in each type.
Table random_table(std::size_t size) {
  Table table{.size = size};
  for (const char* axis : {"x", "y", "z"}) {
    const auto values = table.add({axis, {ScalarType::float64}}).stored<double>();
    for (std::size_t i = 0; i < size; ++i) values[i] = 5e6 + 0.125 * (i * i % 9973) + *axis;
  }
  for (int type = 0; type < 10; ++type) {
    Column& column = table.add({fmt::format("f{}", type), {static_cast<ScalarType>(type)}});
    const std::string bytes = random_bytes(size * size_of(column.field.encoding.type), type);
    bytes.copy(reinterpret_cast<char*>(column.data()), bytes.size());
  }
  return table;
}

std::size_t files_in(const ScratchDir& folder) { return std::distance(fs::directory_iterator(folder.path()), {}); }

TEST(Writing, EveryTypeComesBackFromEveryFormat) {
  for (const std::size_t size : {0, 1, 1025, 20'000}) {
    const Table table = random_table(size);
    for (const std::string name : output_names) {
      SCOPED_TRACE(fmt::format("{} points as {}", size, name));
      const Saved saved = save(table, name, selection_of(size, [](std::size_t i) { return i % 7 != 3; }));
      const Table again = load(name, saved.bytes);
      for (const Field& field : table.fields()) {
        Values expected = values_of(table, field.name);
        std::erase_if(expected, [i = 0](double) mutable { return i++ % 7 == 3; });
        Values read = values_of(again, field.name);
        // Text has the shortest digits that give the float back.
        if (field.encoding.type == ScalarType::float32)
          std::ranges::for_each(read, [](double& value) { value = static_cast<float>(value); });
        EXPECT_TRUE(std::ranges::equal(read, expected, [](double a, double b) {
          return a == b || (std::isnan(a) && std::isnan(b));
        })) << field.name;
      }
      if (size == 0) continue;
      if (name == "a.ply") {
        EXPECT_TRUE(contains(saved.warnings, "64-bit integers of \"f7\" were rounded"));
      } else {
        EXPECT_EQ(again.columns[*find_field(again.fields(), "f7")].stored<std::uint64_t>()[0],
                  table.columns[10].stored<std::uint64_t>()[0]);
      }
    }
  }
}

TEST(Writing, TheSameFormatKeepsOrderNamesAndBytes) {
  const std::string properties =
      "element vertex 1\nproperty uchar diffuse_red\nproperty uchar diffuse_green\nproperty uchar "
      "diffuse_blue\nproperty float z\nproperty double x\nproperty short y\nend_header\n";
  const std::string ply = fmt::format("comment by someone\n{}{}", properties, random_bytes(17, 1));
  EXPECT_TRUE(
      save(load("a.ply", fmt::format("ply\nformat binary_little_endian 1.0\n{}", ply)), "a.ply").bytes.ends_with(ply));

  for (const char* colour : {"rgb", "rgba"}) {
    for (const unsigned second : {0xFF010203, 0x07010203U}) {
      const std::string pcd = fmt::format(
          "FIELDS x y z {} h\nSIZE 4 4 4 4 1\nTYPE F F F F U\nCOUNT 1 1 1 1 2\nWIDTH 2\nHEIGHT 1\nVIEWPOINT 1 2 3 0 1 "
          "0 0\nPOINTS 2\nDATA binary\n{}",
          colour, bytes_of(1.F, 2.F, 3.F, 0xFFA00001, short{258}, 4.F, 5.F, 6.F, second, short{3}));
      EXPECT_TRUE(save(load("a.pcd", pcd), "a.pcd").bytes.ends_with(pcd));
    }
  }
  const std::string numbers = bytes_of(1.F, 2.F, 3.F, 4.F);
  const std::string npy =
      save(load("a.npy", npy_file("{'descr': '<f4', 'fortran_order': False, 'shape': (1, 4)}", numbers)), "a.npy")
          .bytes;
  EXPECT_TRUE(contains(npy, "{'descr': '<f4', 'fortran_order': False, 'shape': (1, 4), }"));
  EXPECT_EQ(npy.substr(128), numbers);
}

TEST(Writing, DeepColourIsShownInBytesAndKeptBeside) {
  const Table table =
      load("a.las", LasFile{2, 2}
                        .add(std::string(20, '\0') + bytes_of(std::array<std::uint16_t, 3>{65535, 250 * 256, 51 * 257}))
                        .bytes());
  for (const char* name : {"a.ply", "a.pcd"}) {
    const Table again = load(name, save(table, name).bytes);
    EXPECT_EQ(colour_of(again, 0), (Values{255, 250, 51}));
    EXPECT_TRUE(contains(fields_of(again), "red:uint8"));
    EXPECT_TRUE(holds(again, "green_raw", {64000}));
  }
}

TEST(Writing, CsvHasTheDigitsOfTheSource) {
  const Table table = load("a.las", LasFile{2, 0, 0, 0.01, 0}.add(bytes_of(84893520, 30, 50'000'000)).bytes());
  EXPECT_TRUE(contains(save(table, "a.csv").bytes, "\n848935.2,0.3,500000,0,"));
  EXPECT_EQ(save(load("a.bin", bytes_of(512700.875F, 0.F, 0.F, 0.1F)), "a.csv").bytes,
            "x,y,z,intensity\n512700.875,0,0,0.1\n");
}

TEST(Writing, NamesStayText) {
  Table table = load("a.xyz", "1 2 3\n");
  const std::vector<std::string> names{"=1+1", "a\nend_header", "a end_header", "end_header", "_",
                                       "rgb",  "say \"1,2\"",   "it's\\",       "höhe",       std::string(400, 'n'),
                                       "\t"};
  for (const std::string& name : names)
    table.add({name, {ScalarType::uint32}}).stored<std::uint32_t>()[0] = table.columns.size();
  for (const char* name : output_names) {
    const Table again = load(name, save(table, name).bytes);
    ASSERT_GE(again.columns.size(), table.columns.size()) << name;
    for (std::size_t back = 1; back <= names.size(); ++back) {
      EXPECT_EQ(again.columns.end()[-back].value(0), table.columns.end()[-back].value(0)) << name;
    }
  }
  const std::string csv = save(table, "a.csv").bytes;
  EXPECT_TRUE(csv.starts_with("x,y,z,'=1+1,a end_header,"));
  EXPECT_TRUE(contains(fields_of(load("a.csv", csv)), " =1+1:"));
  EXPECT_TRUE(contains(fields_of(load("a.csv", csv)), " say \"1,2\":"));
  EXPECT_EQ(load("a.npy", save(table, "a.npy").bytes).fields(), table.fields());
}

TEST(Writing, AGridKeepsItsShapeAndIndicesListTheSurvivors) {
  const ScratchDir folder;
  const Table table =
      load("a.pcd", "FIELDS x y z i\nWIDTH 2\nHEIGHT 2\nDATA ascii\n1 1 1 1\n2 2 2 2\n3 3 3 3\n4 4 4 4\n");
  const Saved grid = save(table, "a.pcd", {0b1010}, {.keep_organized = true, .indices = folder.path() / "kept.txt"});
  EXPECT_TRUE(contains(grid.bytes, "WIDTH 2\nHEIGHT 2\n"));
  EXPECT_TRUE(holds(load("a.pcd", grid.bytes), "z", {NAN, 2, NAN, 4}));
  EXPECT_EQ(read_bytes(folder.path() / "kept.txt"), "1\n3\n");
  EXPECT_TRUE(
      contains(save(table, "a.pcd", {0b1010}, {.indices = folder.path() / "kept.npy"}).bytes, "WIDTH 2\nHEIGHT 1\n"));
  EXPECT_TRUE(contains(read_bytes(folder.path() / "kept.npy"), "'<u4', 'fortran_order': False, 'shape': (2,)"));
  EXPECT_EQ(read_bytes(folder.path() / "kept.npy").substr(128), bytes_of(1, 3));
}

TEST(Writing, BadRequestsAreRefusedAtOnce) {
  const ScratchDir folder;
  const fs::path fresh = folder.path() / "new.ply";
  const fs::path old = folder.write("old.ply", "old");
  EXPECT_THROW(check_output(folder.path() / "a.obj", {}), UsageError);
  EXPECT_THROW(check_output(fresh, {.keep_organized = true}), UsageError);
  EXPECT_THROW(check_output(fresh, {.indices = folder.path() / "." / "new.ply"}), UsageError);
  EXPECT_TRUE(contains(error_of([&] { check_output(old, {}); }), "old.ply: it already exists; --force"));
  EXPECT_TRUE(contains(error_of([&] { check_output(fresh, {.indices = old}); }), "already exists"));
  EXPECT_TRUE(contains(error_of([&] { check_output(folder.path() / "no/a.ply", {}); }), "does not exist"));
}

TEST(Writing, AFullDiskOrACancelLeavesTheOldFileAndNothingElse) {
  const Table table = random_table(5000);
  const Selection all(table.size, 0xFF);
  for (const char* name : output_names) {
    const ScratchDir folder;
    const fs::path path = folder.write(name, "old");
    EXPECT_THROW(write_cloud(table, all, path, {.force = true, .progress = [](double) { throw Cancelled(); }}),
                 Cancelled);

    rlimit usual{};
    getrlimit(RLIMIT_FSIZE, &usual);
    const rlimit small{10'000, usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const std::string error =
        error_of([&] { write_cloud(table, all, path, {.force = true, .indices = folder.path() / "i"}); });
    setrlimit(RLIMIT_FSIZE, &usual);
    std::signal(SIGXFSZ, handler);
    EXPECT_TRUE(contains(error, "cannot write it: File too large"));
    EXPECT_EQ(read_bytes(path), "old");
    EXPECT_EQ(files_in(folder), 1U);
  }
}

TEST(OutputFileDeathTest, AKillLeavesTheOldFile) {
  const ScratchDir folder;
  const fs::path path = folder.write("a", "old");
  const auto die_while_writing = [&] {
    OutputFile file(path, true);
    file.write("new");
    std::raise(SIGKILL);
  };
  EXPECT_EXIT(die_while_writing(), testing::KilledBySignal(SIGKILL), "");
  EXPECT_EQ(read_bytes(path), "old");
}

TEST(OutputFile, ReplacesThroughALinkAndKeepsPermissions) {
  const ScratchDir folder;
  const fs::path path = folder.write("a", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink(path, folder.path() / "link");
  OutputFile file(folder.path() / "link", true);
  file.write("new");
  file.commit();
  EXPECT_EQ(read_bytes(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(files_in(folder), 2U);

  OutputFile late(folder.path() / "b", false);
  folder.write("b", "came first");
  EXPECT_TRUE(contains(error_of([&] { late.commit(); }), "already exists"));
}

/// Keeps nothing at first, and adds a field.
Selection odd_points_after_the_first_thousands(Table& table) {
  const Values x = values_of(table, "x");
  std::ranges::copy(x, table.add({"copy", {ScalarType::float64}}).stored<double>().begin());
  return selection_of(table.size, [&](std::size_t i) { return x[i] > 20'000 && std::fmod(x[i], 2) == 1; });
}

TEST(Streaming, GivesTheSameBytesAsReadingWhole) {
  LasFile file{4, 7, 0, 1, 0};
  // Only the last points show that the colour is 16 bits deep.
  for (int i = 0; i < 130'000; ++i)
    file.add(bytes_of(i, i % 99, i % 7) + std::string(18, '\1') + bytes_of<std::uint16_t>(i < 129'000 ? 9 : 999));
  const Table source = load("a.las", file.bytes());
  for (const auto& [input, output] :
       {std::pair{"a.laz", "b.laz"}, {"a.las", "b.las"}, {"a.laz", "b.ply"}, {"a.ply", "b.pcd"}, {"a.npy", "b.csv"}}) {
    SCOPED_TRACE(fmt::format("{} to {}", input, output));
    const ScratchDir folder;
    const fs::path path = folder.write(input, save(source, input).bytes);
    Table whole = load(path);
    const Selection kept = odd_points_after_the_first_thousands(whole);
    const Saved expected = save(whole, output, kept, {.indices = folder.path() / "whole"});

    const StreamOptions options{.write = {.indices = folder.path() / "sliced"}, .slice_points = 17'001};
    ASSERT_TRUE(can_stream(path, folder.path() / output, options));
    const StreamResult result = stream_cloud(path, folder.path() / output, options, [](Table& slice) {
      EXPECT_LE(slice.size, 17'001U);
      return odd_points_after_the_first_thousands(slice);
    });
    EXPECT_EQ(result.points, 130'000U);
    EXPECT_EQ(result.kept, 55'000U);
    EXPECT_TRUE(read_bytes(folder.path() / output) == expected.bytes);
    EXPECT_TRUE(read_bytes(folder.path() / "sliced") == read_bytes(folder.path() / "whole"));
  }
}

TEST(Streaming, MayReplaceItsInputAndRefusesWhatALaterSliceCannotFit) {
  const ScratchDir folder;
  const fs::path path = folder.write("a.las", LasFile{}.add(bytes_of(0)).add(bytes_of(100)).bytes());
  const StreamOptions options{.write = {.force = true}, .slice_points = 1};
  const auto classify = [](Table& slice) {
    slice.columns[*find_field(slice.fields(), "classification")].stored<std::uint8_t>()[0] =
        slice.columns[0].value(0) > 1000 ? 64 : 2;
    return Selection{1};
  };
  EXPECT_TRUE(contains(error_of([&] { stream_cloud(path, path, options, classify); }),
                       "64 does not fit the output's field \"classification\""));
  stream_cloud(path, path, options, [](Table& slice) {
    return selection_of(1, [&](std::size_t) { return slice.columns[0].value(0) > 1000; });
  });
  EXPECT_TRUE(holds(load(path), "x", {1001}));
  EXPECT_FALSE(can_stream(folder.write("a.xyz", "1 2 3\n"), "b.ply", {}));
  EXPECT_FALSE(can_stream(folder.write("a.bin", bytes_of(1.F, 2.F, 3.F, 4.F)), "b.las", {}));
}

}  // namespace
}  // namespace cloudsieve
