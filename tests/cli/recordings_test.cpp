#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using nlohmann::json;

json info(const std::string& arguments) {
  const Outcome outcome = run_program("info --json --backend cpu " + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.error;
  return json::parse(outcome.out);
}

TEST(RecordingsCorpus, EveryTopicIsAsRosbagsReadsIt) {
  const std::filesystem::path folder = corpus_dir() / "bags";
  if (!exists(folder)) GTEST_SKIP() << "needs " << folder;
  const auto rows = read_tsv(folder / "EXPECTED.tsv");
  ASSERT_FALSE(rows.empty());
  for (auto row : rows) {
    SCOPED_TRACE(row["recording"] + " " + row["topic"]);
    const std::string recording = word(folder / row["recording"]);
    if (row["frames"] == "0") {
      const Outcome outcome = run_program("info " + recording);
      EXPECT_EQ(outcome.status, 1);
      EXPECT_THAT(outcome.error,
                  testing::AllOf(testing::HasSubstr("no point clouds"), testing::HasSubstr("/tf_static")));
      continue;
    }
    const std::string input = recording + " --topic " + word(row["topic"]);
    const json first = info(input);
    EXPECT_EQ(first["frames"], std::stoi(row["frames"]));
    EXPECT_THAT(first["topics"].get<std::vector<std::string>>(), testing::Contains(row["topic"]));
    EXPECT_EQ(first["frame_id"], row["frame_id"]);
    EXPECT_EQ(first["stamp"], row["first_stamp"]);
    EXPECT_EQ(fmt::format("{}x1", first["points"].get<int>()), row["width_x_height"]);
    EXPECT_EQ(first["finite"], std::stoi(row["first_finite"]));
    EXPECT_EQ(first["finite"].get<int>() - info(input + " --drop-zero-range")["kept"].get<int>(),
              std::stoi(row["first_at_origin"]));
    EXPECT_EQ(info(input + " --frame :")["points"], std::stoi(row["points_total"]));

    const auto fields = split(row["fields(name:type@offset)"], ',');
    ASSERT_EQ(first["fields"].size(), fields.size());
    for (std::size_t i = 0; i < fields.size(); ++i) {
      EXPECT_THAT(fields[i], testing::StartsWith(first["fields"][i]["name"].get<std::string>() + ":f4@"));
      EXPECT_EQ(first["fields"][i]["type"], "float32");
    }
    for (const std::string end : {"min", "max"}) {
      const auto corner = split(row["first_" + end + "_xyz"], ',');
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const double expected = std::stod(std::string(corner[axis]));
        EXPECT_NEAR(first["bounds"][end][axis], expected, 1e-6 * std::abs(expected));
      }
    }
  }
}

}  // namespace
}  // namespace cloudsieve
