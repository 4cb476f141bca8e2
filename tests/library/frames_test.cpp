#include "library/fixture.hpp"
#include "support/files.hpp"

namespace library_test {
namespace {

using testing::ElementsAre;

TEST(Frames, AFolderIsReadOneByOneOrTogether) {
  const cs::ScratchDir folder;
  folder.write("1700000000.5.xyz", "1 0 0\n");
  folder.write("1700000001.0.xyz", "2 0 0\n3 0 0\n");
  folder.write("1700000001.5.xyz", "4 0 0\n");
  const cs::FrameReader frames(folder.path(), {}, {.backend = cs::Backend::cpu});
  std::vector<std::size_t> sizes;
  for (const cs::FrameReader::Frame& frame : frames) {
    EXPECT_EQ(frame.stamp, 1'700'000'000'500'000'000 + 500'000'000 * static_cast<std::int64_t>(frame.number));
    sizes.push_back(frame.cloud.size());
  }
  EXPECT_THAT(sizes, ElementsAre(1, 2, 1));
  EXPECT_THAT(frames.together(1, 2).cloud.values<double>("x").download(), ElementsAre(2, 3, 4));
  EXPECT_EQ(frames.filter(0, 1, {{"range", "x:2:"}}, folder.path() / "out.ply").kept, 2);
  EXPECT_THAT(refusal<cs::Error>([&] { return frames.at(3); }), HasSubstr("the frames are 0 to 2"));
  EXPECT_THAT(refusal<cs::Error>([&] { return cs::cloud_topics(folder.path()); }), HasSubstr("it is no recording"));
}

}  // namespace
}  // namespace library_test
