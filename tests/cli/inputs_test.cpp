// Each row of the corpus's inputs/EXPECTED.tsv: a file as people have it, the flags to give it, and the right answer.
// A row's "or" allows a warning instead of the answer; no row needs that.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using nlohmann::json;

/// What `info` says of a file after the arguments, or of the file OUT that they write.
json info_after(const std::filesystem::path& file, std::string arguments) {
  const ScratchDir folder;
  std::string input = word(file);
  if (const std::size_t at = arguments.find("-o OUT"); at != arguments.npos) {
    const std::string output = word(folder.path() / arguments.substr(at + 3));
    const Outcome filtered = run_program(fmt::format("filter {} {} -o {}", input, arguments.substr(0, at), output));
    EXPECT_EQ(filtered.status, 0) << filtered.error;
    input = output;
    arguments.clear();
  }
  const Outcome outcome = run_program(fmt::format("info {} {} --json", input, arguments));
  EXPECT_EQ(outcome.status, 0) << outcome.error;
  return json::parse(outcome.out);
}

/// Null if there is none.
json field_named(const json& info, const std::string& name) {
  for (const json& field : info["fields"]) {
    if (field["name"] == name) return field;
  }
  return nullptr;
}

void expect_right(const json& info, const json& right) {
  const double tolerance = right.value("tolerance", 0.0006);  // The answers have three decimals.
  EXPECT_EQ(info["kept"], right["points"]);
  for (const char* end : {"min", "max"}) {
    for (int axis = 0; axis < 3; ++axis)
      EXPECT_NEAR(info["bounds"][end][axis].get<double>(), right[end][axis].get<double>(), tolerance);
  }
  const json ranges = right.value("fields", json::object());
  for (const auto& [name, range] : ranges.items()) {
    EXPECT_NEAR(field_named(info, name).at("min").get<double>(), range[0].get<double>(), 1e-6) << name;
    EXPECT_NEAR(field_named(info, name).at("max").get<double>(), range[1].get<double>(), 1e-6) << name;
  }
  EXPECT_TRUE(field_named(info, right.value("absent", "")).is_null());
  if (!right.contains("not_crs")) return;
  EXPECT_THAT(info.value("crs", ""), Not(testing::HasSubstr(right["not_crs"].get<std::string>())));
}

TEST(Corpus, FilesAsPeopleHaveThemGiveTheRightAnswers) {
  const std::filesystem::path folder = corpus_dir() / "inputs";
  if (!exists(folder)) GTEST_SKIP() << "no corpus at " << folder;
  const auto rows = read_tsv(folder / "EXPECTED.tsv");
  ASSERT_FALSE(rows.empty());
  for (const auto& row : rows) {
    SCOPED_TRACE(row.at("file"));
    expect_right(info_after(folder / row.at("file"), row.at("args")), json::parse(row.at("right")));
  }
}

}  // namespace
}  // namespace cloudsieve
