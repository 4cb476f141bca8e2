#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "support/files.hpp"
#include "support/program.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

class Messages : public testing::Test {
 protected:
  /// In the scratch folder.
  [[nodiscard]] Outcome run(const std::string& arguments) const {
    return run_shell(fmt::format("cd {} && ({} {})", word(scratch_.path()), program(), arguments));
  }

  ScratchDir scratch_;
  std::filesystem::path input_ = scratch_.write("in.csv", "x,y,z\n1,2,3\n4,5,6\n");
};

TEST_F(Messages, CarryNoControlCharacterToTheTerminal) {
  const std::string name = "a\x1B[2J\xC2\x9B.csv";
  scratch_.write(name, "x,y,z,red\x1B[31m\a\x7F\xC2\x9Bm,words\x1B[0m\n1,2,3,4,oak\n");
  const auto is_control = [](unsigned char letter) {
    return (letter < ' ' && letter != '\n') || letter == 0x7F || letter == 0x9B;
  };
  for (const std::string arguments :
       {"info {}", "info {} --json", "info {} --range rde:0:1", "filter {0} -o b{0}", "filter {} --each -o out"}) {
    const Outcome outcome = run(fmt::format(fmt::runtime(arguments), word(name)));
    EXPECT_THAT(outcome.out + outcome.error, HasSubstr("[2J")) << arguments;
    EXPECT_TRUE(std::ranges::none_of(outcome.out + outcome.error, is_control)) << arguments;
  }
  EXPECT_THAT(run(fmt::format("info {} --json", word(name))).out, HasSubstr(R"(red\u001b[31m\u0007\u007f\u009bm)"));
}

TEST_F(Messages, NameAFlagThatDoesNotApply) {
  ASSERT_EQ(run("filter in.csv -o in.laz").status, 0);
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"info in.laz --columns z,y,x", "in.laz: --columns was ignored"},
           {"info sample:10 --columns z,y,x", "--columns was ignored"},
           {"--point-size 3 info in.csv", "--point-size was ignored, since it does not apply to info"},
           {"filter in.csv -o a.ply --scores", "--scores was ignored"},
           {"filter in.csv -o b.ply --mark 7 --fields z", "--mark needs classification among the --fields"},
           {"filter in.csv -o c.laz --float32", "--float32 does not apply"},
           {"filter in.csv -o d.ply --las-scale 0.1", "--las-scale does not apply"}}) {
    EXPECT_THAT(run(arguments).error, HasSubstr(message));
  }
  EXPECT_EQ(run("--backend cpu filter in.csv -o e.ply --columns z,y,x --radius 9:1 --scores").error, "");
}

TEST_F(Messages, EachNamesAPackedFileAsIfItWereUnpacked) {
  ASSERT_EQ(run_shell("gzip " + word(input_)).status, 0);
  EXPECT_THAT(run("filter in.csv.gz --each -o out").out, HasSubstr("out/in.csv\""));
  EXPECT_THAT(run("filter in.csv.gz --each --format ply -o out").out, HasSubstr("out/in.ply\""));
}

}  // namespace
}  // namespace cloudsieve
