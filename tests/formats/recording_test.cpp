#include "formats/recording.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "core/error.hpp"
#include "formats/expect.hpp"
#include "formats/recording_fixtures.hpp"
#include "formats/sequence.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

const FrameChoice all_in_map{.frames = FrameRange{}, .fixed_frame = "map"};

Table decoded(const CloudMessage& cloud, const FrameChoice& choice = {}) {
  return load_frames("a.mcap", mcap_file({cloud.logged(Wire::cdr)}, Wire::cdr), choice);
}

std::string refusal(const std::string& name, const std::string& bytes, const FrameChoice& choice = all_in_map) {
  return error_of([&] { load_frames(name, bytes, choice); });
}

std::string reversed(std::string bytes) {
  std::ranges::reverse(bytes);
  return bytes;
}

TEST(Recording, EveryStorageGivesTheSameFrames) {
  for (const auto& [name, bytes] : sample_recordings()) {
    SCOPED_TRACE(name);
    const Table table = load_frames(name, bytes, all_in_map);
    EXPECT_TRUE(holds(table, "x", {0, 0, 11, 11, 22, 22, 33, 33}));
    EXPECT_TRUE(holds(table, "z", Values(8, 3)));
    EXPECT_TRUE(holds(table, "frame", {0, 0, 1, 1, 2, 2, 3, 3}));
    EXPECT_EQ(warnings_of(table), "");
    if (name.ends_with(".zstd")) continue;
    EXPECT_TRUE(holds(load_frames(name + ".gz", gzipped(bytes), {.frames = FrameRange{2, 2}}), "x", {2, 2}));
    EXPECT_EQ(load_frames("unnamed", bytes).size, 8);
  }
}

TEST(Recording, TheDefaultIsTheFirstFrameWithANoticeAndOthersMustExist) {
  const std::string bag = bag_file(short_drive(Wire::ros1));
  const Table first = load_frames("a.bag", bag, {});
  EXPECT_TRUE(holds(first, "x", {0, 0}));
  EXPECT_TRUE(contains(warnings_of(first), "this is the first of 4 frames"));
  EXPECT_TRUE(holds(load_frames("a.bag", bag, {.frames = parse_frames("2:")}), "x", {2, 2, 3, 3}));
  EXPECT_TRUE(contains(refusal("a.bag", bag, {.frames = parse_frames("1:4")}), "no frame 4; the frames are 0 to 3"));
  for (const char* text : {"", "-1", "1.5", "3:2", "1:2:3", "a"}) EXPECT_THROW(parse_frames(text), UsageError) << text;
  for (const char* text : {"7", "2:5", "2:", ":"}) EXPECT_EQ(to_text(parse_frames(text)), text);
}

TEST(Recording, FramesAreInTheOrderThatTheyWereLoggedAndTopicsAreListed) {
  std::vector<Logged> messages;
  for (const float i : {2.0F, 0.0F, 3.0F, 1.0F})
    messages.push_back(CloudMessage{std::llround(i) + 1}.add(i, 0, 1).logged(Wire::cdr, "/a"));
  messages.push_back(CloudMessage{}.add(9, 0, 1).logged(Wire::cdr, "b"));
  const std::string file = db3_file(messages);
  EXPECT_TRUE(holds(load_frames("a.db3", file, {"a", FrameRange{}}), "x", {0, 1, 2, 3}));
  EXPECT_TRUE(holds(load_frames("a.db3", file, {"/b"}), "x", {9}));
  EXPECT_TRUE(contains(refusal("a.db3", file), "--topic chooses among /a (4 frames), b (1 frame)"));
  EXPECT_TRUE(contains(refusal("a.db3", file, {"c"}), "no topic \"c\" holds clouds"));
}

TEST(PointCloud2, StepsByteOrderArraysAndPackedColourAreHeeded) {
  for (const bool big : {false, true}) {
    const auto put = [&](auto value) { return big ? reversed(bytes_of(value)) : bytes_of(value); };
    CloudMessage cloud{.height = 2, .width = 2, .is_bigendian = big, .point_step = 31, .row_step = 70};
    cloud.fields = {{"echo", 1, 3, 2}, {"z", 5, 8}, {"_", 13, 2, 2}, {"y", 15}, {"x", 19, 7, 0}, {"rgb", 23}};
    for (int i = 0; i < 4; ++i) {
      cloud.data += "?" + put(static_cast<std::int16_t>(-i)) + put(std::int16_t{300}) + put(0.1 * i) + "??" +
                    put(2.0F) + put(static_cast<float>(i)) + put(0xFF'10'20'30U + i) + "????" +
                    (i == 1 ? "????????" : "");
    }
    const Table table = decoded(cloud);
    EXPECT_TRUE(holds(table, "x", {0, 1, 2, 3}));
    EXPECT_TRUE(holds(table, "z", {0, 0.1, 0.2, 0.1 * 3}));
    EXPECT_TRUE(holds(table, "echo_0", {0, -1, -2, -3}));
    EXPECT_TRUE(holds(table, "echo_1", Values(4, 300)));
    EXPECT_EQ(colour_of(table, 3), (Values{0x10, 0x20, 0x33}));
    const Saved grid =
        save(table, "b.pcd", selection_of(4, [](std::size_t i) { return i != 1; }), {.keep_organized = true});
    EXPECT_TRUE(contains(grid.bytes, "WIDTH 2\nHEIGHT 2\n"));
  }
}

TEST(PointCloud2, ALayoutThatItsDataDoesNotFillIsRefused) {
  const auto error_after = [](const std::function<void(CloudMessage&)>& change) {
    CloudMessage cloud = CloudMessage{}.add(1, 2, 3).add(4, 5, 6);
    change(cloud);
    return error_of([&] { decoded(cloud); });
  };
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.width = 3; }), "frame 0 of /points: 3 by 1 points"));
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.width = cloud.height = UINT32_MAX; }), "do not fit"));
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.point_step = 11; }), "\"z\" ends past the point_step"));
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.fields[1].datatype = 0; }), "unknown datatype 0"));
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.fields[0].name = "range"; }), "no x, y and z"));
  EXPECT_TRUE(contains(error_after([](auto& cloud) { cloud.fields.resize(5000); }), "more than the limit of 4,096"));
  EXPECT_EQ(error_after([](auto& cloud) { cloud.row_step = 0; }), "no error");
  EXPECT_EQ(decoded({.height = 0, .fields = {}, .point_step = 0}).size, 0);
}

TEST(PointCloud2, ZeroRangeReturnsAreFoundBeforeTheFrameIsMovedAndKeepTheirPlaces) {
  std::vector<Logged> messages = short_drive(Wire::cdr, 1);
  messages.back() = CloudMessage{100 * one_second}.add(0, 0, 0).add(0, 0, -2).logged(Wire::cdr);
  const Table table = load_frames("a.db3", db3_file(messages), {.fixed_frame = "map", .drop_zero = true});
  EXPECT_TRUE(std::isnan(values_of(table, "z")[0]));
  EXPECT_EQ(values_of(table, "z")[1], 0);
  EXPECT_EQ(frame_info_of(table)->zero_returns, 1);
}

TEST(PointCloud2, ACameraIsKnownByItsFramesNameOrByItsGrid) {
  const auto is_camera = [](const Table& table) { return sensor_of(table).value_or(Sensor{}).is_camera; };
  EXPECT_TRUE(is_camera(decoded(CloudMessage{.frame_id = "camera_depth_optical_frame"}.add(0, 0, 1))));
  CloudMessage image;
  for (int i = 0; i < 48; ++i) {
    const auto depth = static_cast<float>(1 + i * 7 % 5);
    const std::div_t pixel = std::div(i, 8);
    image.add(depth * static_cast<float>(pixel.rem - 4) / 8, depth * static_cast<float>(pixel.quot - 3) / 8, depth);
  }
  EXPECT_FALSE(is_camera(decoded(image)));
  image.width = 8;
  image.height = 6;
  const Table table = decoded(image);
  EXPECT_TRUE(is_camera(table));
  const Selection all = selection_of(48, [](std::size_t) { return true; });
  EXPECT_TRUE(is_camera(load("b.pcd", save(table, "b.pcd", all, {.keep_organized = true}).bytes)));
  std::swap(image.fields[0].offset, image.fields[2].offset);
  EXPECT_FALSE(is_camera(decoded(image)));
}

TEST(Transforms, AreHeldBrieflyWithAWarningAndOtherwiseTheErrorSaysWhatIsMissing) {
  const auto with_last_frame_at = [](Nanoseconds stamp) {
    std::vector<Logged> messages = short_drive(Wire::ros1, 2);
    messages.back() = CloudMessage{stamp}.add(1, 0, 0).logged(Wire::ros1);
    return bag_file(messages);
  };
  EXPECT_TRUE(holds(load_frames("a.bag", with_last_frame_at(100'250'000'000), all_in_map), "x", {0, 0, 3.5}));
  const Table held = load_frames("a.bag", with_last_frame_at(101'100'000'000), all_in_map);
  EXPECT_TRUE(holds(held, "x", {0, 0, 11}));
  EXPECT_TRUE(contains(warnings_of(held), "end just before a frame's stamp"));
  EXPECT_TRUE(contains(refusal("a.bag", with_last_frame_at(104 * one_second)), "is 3.000 s before its stamp"));
  EXPECT_TRUE(contains(refusal("a.bag", with_last_frame_at(0), {.fixed_frame = "odom"}),
                       "its transforms name \"base\", \"lidar\""));

  std::vector<Logged> loop = short_drive(Wire::ros1, 1);
  loop.push_back(transform_message(Wire::ros1, "/tf_static", 0, "lidar", "base", {0, 0, 0, 0, 0, 0, 1}));
  EXPECT_TRUE(contains(refusal("a.bag", bag_file(loop)), "form a loop"));
}

TEST(Transforms, AFarFixedFrameKeepsItsMillimetresAndNormalsTurn) {
  CloudMessage cloud{.stamp = 1, .width = 1, .point_step = 24, .data = bytes_of(0.125F, 0.0F, 0.0F, 1.0F, 0.0F, 0.0F)};
  for (const char* name : {"normal_x", "normal_y", "normal_z"})
    cloud.fields.push_back({name, 4 * static_cast<std::uint32_t>(cloud.fields.size())});
  const Logged half_turn = transform_message(Wire::cdr, "/tf_static", 0, "map", "lidar", {5e6, 0, 0, 0, 0, 1, 0});
  const Table table = load_frames("a.db3", db3_file({half_turn, cloud.logged(Wire::cdr)}), all_in_map);
  EXPECT_TRUE(holds(table, "x", {5e6 - 0.125}));
  EXPECT_TRUE(holds(table, "normal_x", {-1}));
}

TEST(Recording, OneThatIsCutAnywhereGivesTheFramesBeforeTheCutWithAWarning) {
  const Values whole{0, 0, 1, 1, 2, 2, 3, 3};
  for (const auto& [name, bytes] : sample_recordings()) {
    if (name.ends_with(".zstd")) continue;  // So small a file is one block.
    std::size_t most = 0;
    for (std::size_t size = 1; size < bytes.size() - 8; size += 13) {
      SCOPED_TRACE(fmt::format("{} of {} bytes", name, size));
      Table table;
      if (error_of([&] { table = load_frames(name, bytes.substr(0, size)); }) != "no error") {
        EXPECT_EQ(most, 0);
        continue;
      }
      EXPECT_GE(table.size, std::exchange(most, table.size));
      EXPECT_TRUE(holds(table, "x", Values(whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(table.size))));
      // A bag that lacks only some of its closing records has lost nothing.
      if (table.size < whole.size()) {
        EXPECT_TRUE(contains(warnings_of(table), "it was cut off"));
      }
    }
    EXPECT_GE(most, name.ends_with(".db3") ? 4 : 8) << name;
  }
}

TEST(Recording, ABagWhoseRecorderWasKilledGivesItsOpenChunk) {
  std::string bag = bag_file(short_drive(Wire::ros1), {.messages = 100, .indexed = false});
  const std::size_t index = bag.find("index_pos=") + 10;
  const std::size_t sizes = bag.find("size=") + 5;
  bag = patched(patched(bag.substr(0, number_at<std::uint64_t>(bag, index) - 5), index, 0UL), sizes, 0UL);
  const Table table = load_frames("a.bag.active", bag);
  EXPECT_TRUE(holds(table, "x", {0, 0, 1, 1, 2, 2}));
  EXPECT_TRUE(contains(warnings_of(table), "it was cut off"));
}

TEST(Recording, AZstdFileThatRosbag2LeftWithoutItsEndIsWhole) {
  // One raw block that is not marked as the last, as rosbag2 leaves a file whose size is a multiple of its buffer's.
  const std::string plain = db3_file(short_drive(Wire::cdr));
  const std::string header{"\x28\xB5\x2F\xFD\0\x50", 6};
  const Table table = load_frames("a.db3.zstd", header + bytes_of(plain.size() << 3).substr(0, 3) + plain);
  EXPECT_EQ(table.size, 8);
  EXPECT_EQ(warnings_of(table), "");
}

TEST(Recording, OnlyTheChunkOfAFrameIsUnpackedAndDamageToItIsNamed) {
  for (const std::string name : {"a.mcap", "a.bag"}) {
    std::string bytes = name == "a.bag" ? bag_file(short_drive(Wire::ros1), {"bz2"})
                                        : mcap_file(short_drive(Wire::cdr), Wire::cdr, {"zstd"});
    bytes[bytes.find(name == "a.bag" ? "BZh" : "\x28\xB5\x2F\xFD") + 40] ^= 0x55;
    EXPECT_TRUE(holds(load_frames(name, bytes, {.frames = FrameRange{3, 3}}), "x", {3, 3}));
    EXPECT_TRUE(contains(refusal(name, bytes, {}), "frame 0 of /points: the chunk at byte"));
  }
}

TEST(Recording, WhatIsPastALimitOrIsNoRecordingIsRefused) {
  const std::string mcap = mcap_file(short_drive(Wire::cdr), Wire::cdr, {"zstd"});
  const std::size_t plain_size = mcap.find("zstd") - 16;
  EXPECT_TRUE(contains(refusal("a.mcap", patched(mcap, plain_size, 1UL << 40), {}), "past the limit of 1,073,741,824"));
  EXPECT_TRUE(contains(refusal("a.mcap", patched(mcap, plain_size, 10UL), {}), "unpacks to more than 10 bytes"));
  EXPECT_TRUE(contains(refusal("a.mcap", patched(mcap, plain_size + 8, 1), {}), "its checksum is wrong"));
  EXPECT_TRUE(contains(refusal("a.bag", "#ROSBAG V1.2\n"), "only bags of version 2.0"));
  EXPECT_TRUE(contains(refusal("a.bag", "1 2 3\n"), "it is not what its name says"));
  EXPECT_TRUE(contains(refusal("a.db3", db3_file({}, "DROP TABLE topics")), "no database of rosbag2's"));
  const std::string endless =
      "DROP TABLE topics; CREATE VIEW topics AS WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT id FROM n) "
      "SELECT id, '' name, '' type, '' serialization_format FROM n WHERE id = 2";
  EXPECT_TRUE(contains(refusal("a.db3", db3_file({}, endless)), "no database of rosbag2's"));
}

TEST(Recording, AFoldersFilesAreOneRecordingThatIsOpenedOnce) {
  const ScratchDir folder;
  const std::vector<Logged> all = short_drive(Wire::cdr);
  folder.write("drive_10.db3.zstd", compressed("zstd", db3_file({all.begin() + 5, all.end()})));
  folder.write("drive_10.db3", "half unpacked");
  folder.write("drive_9.db3", db3_file({all.begin(), all.begin() + 5}));
  folder.write("drive_11.db3", "");
  folder.write("metadata.yaml", "  relative_file_paths:\n    - drive/drive_9.db3\n    - drive_8.db3\n");
  const std::vector paths{folder.path()};
  const Table table = read_cloud(paths, {.choice = all_in_map});
  EXPECT_TRUE(holds(table, "x", {0, 0, 11, 11, 22, 22, 33, 33}));
  EXPECT_TRUE(contains(warnings_of(table), "drive_11.db3: it was left out, since the file is empty"));
  EXPECT_TRUE(contains(warnings_of(table), "lists files that are not there: drive_8.db3\n"));
  EXPECT_EQ(Recording::open(paths), frame_info_of(table)->recording);
  fs::remove(folder.path() / "drive_11.db3");
  EXPECT_NE(Recording::open(paths), frame_info_of(table)->recording);
}

TEST(Recording, AMutatedOneLoadsOrGivesAnErrorThatNamesIt) {
  std::mt19937 random(1);
  for (const auto& [name, whole] : sample_recordings()) {
    int refused = 0;
    for (int round = 0; round < 100; ++round) {
      std::string bytes = whole;
      bytes[random() % bytes.size()] = round % 2 == 0 ? static_cast<char>(random()) : "\0\1\x7F\xFF"[random() % 4];
      const std::string error = refusal(name, bytes);
      if (error == "no error") continue;
      ++refused;
      EXPECT_TRUE(contains(error, name + ": "));
    }
    EXPECT_GT(refused, 0) << name;
  }
}

TEST(Sequence, FilesHaveTheTimesOfTheirNamesOrOfKittisLists) {
  const auto times_of = [](const std::vector<std::string>& files) {
    const Sequence sequence(files, {});
    return std::vector(sequence.times().begin(), sequence.times().end());
  };
  using Times = std::vector<Nanoseconds>;
  EXPECT_EQ(times_of({"1550125637.223826.pcd", "1550125637323.pcd", "1550125637423826001.pcd"}),
            (Times{1550125637'223826000, 1550125637'323000000, 1550125637'423826001}));
  const ScratchDir folder;
  const std::vector<std::string> files{folder.path() / "data/0000000000.bin", folder.path() / "data/0000000001.bin"};
  EXPECT_EQ(times_of(files), Times{});
  folder.write("timestamps.txt", "1970-01-02 00:01:05.250000001\r\n1970-01-02 00:01:06.5\r\n");
  EXPECT_EQ(times_of(files), (Times{86465'250000001, 86466'500000000}));
  folder.write("times.txt", "0.000000e+00\n1.037359e-01\n");
  EXPECT_EQ(times_of(files), (Times{0, 103'735'900}));
  EXPECT_EQ(Sequence(files, {}, 5).at(1).files, files);
  EXPECT_EQ(numbered("a/b.png", 12), "a/b-000012.png");
  EXPECT_EQ(numbered("100%/5%_%04d.png", 12), "100%/5%_0012.png");
}

}  // namespace
}  // namespace cloudsieve
