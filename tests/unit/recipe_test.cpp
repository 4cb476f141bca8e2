#include "steps/recipe.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/clouds.hpp"
#include "support/files.hpp"

namespace cloudsieve {
namespace {

using testing::HasSubstr;

TEST(Recipe, VersionOneOpensWholeAndSurvivesSaving) {
  const std::vector<Step> list = read_recipe(source_dir() / "tests/fixtures/recipe-v1.json");
  EXPECT_EQ(flags_of(list),
            " --range z:p1:mean+2sd --class 2,6 --invert --box 1,2,3,4,5,6,30 --slab 0,0,0:0,1,0:2 --lasso 0,0,9,0,0,9"
            " --where '\"Local spread\" < 2' --voxel 0.25 --sor 8:2 --radius 0.5:4 --hag --translate 1,-2,3 --scale 2"
            " --rotate z:90 --matrix 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1");
  EXPECT_EQ(to_text(list[2]), "crop 0,0,0,9,9,9 (off)");
  const ScratchDir scratch;
  EXPECT_EQ(read_recipe(scratch.write("again.json", recipe_text(list))), list);
  EXPECT_EQ(read_recipe(scratch.write("marked.json", "\xEF\xBB\xBF" + recipe_text({}))).size(), 0);
}

TEST(Recipe, AMistakeIsPointedAt) {
  const ScratchDir scratch;
  const auto error_in = [&](const std::string& text) {
    return error_of([&] { read_recipe(scratch.write("r.json", text)); });
  };
  const auto error_in_steps = [&](const std::string& text) {
    return error_in(R"({"cloudsieve_recipe": 1, "steps": [)" + text + "]}");
  };
  EXPECT_THAT(error_in("{\n\n oops"), testing::AllOf(HasSubstr("r.json"), HasSubstr("line 3")));
  EXPECT_THAT(error_in(R"({"steps": []})"), HasSubstr("not a recipe"));
  EXPECT_THAT(error_in(R"({"cloudsieve_recipe": 2, "steps": []})"), HasSubstr("version is 2"));
  EXPECT_THAT(error_in(std::string(100'000, '[')), HasSubstr("nested"));
  EXPECT_THAT(error_in_steps(R"({"hag": true}, {"sor": "257:1"})"),
              HasSubstr("step 2: --sor 257:1: K must be a whole number from 1 to 256"));
  EXPECT_THAT(error_in_steps(R"({"voxel": 1, "invret": true})"), HasSubstr(R"(no step "invret")"));
  EXPECT_THAT(error_in_steps(R"({"voxel": 1, "sor": "8:2"})"), HasSubstr("two steps"));
  EXPECT_THAT(error_in_steps(R"({"range": "x:1:", "range": "y:1:"})"), HasSubstr("twice"));
  std::string many_steps = R"({"hag": true})";
  std::string many_keys = R"({"hag": true)";
  for (int i = 0; i < 40'000; ++i) {
    many_steps += R"(, {"hag": true})";
    many_keys += fmt::format(R"(, "{}": 1)", i);
  }
  EXPECT_THAT(error_in_steps(many_steps), HasSubstr("at most 256 steps"));
  EXPECT_THAT(error_in_steps(many_keys + "}"), HasSubstr("at most 256 keys"));
  EXPECT_THAT(error_of([&] { read_recipe(scratch.path() / "absent.json"); }), HasSubstr("No such file"));
}

TEST(Expression, AMistakeIsPointedAt) {
  const auto error_in = [](const std::string& text) { return error_of([&] { parse_expression(text); }); };
  EXPECT_EQ(error_in("z < 3 && (x >"),
            "expected a field, a number or a bracket (character 14)\n  z < 3 && (x >\n               ^");
  EXPECT_THAT(error_in("z = 3"), HasSubstr("write == to compare (character 3)"));
  EXPECT_THAT(error_in("1 < z < 3"), HasSubstr("do not chain"));
  EXPECT_THAT(error_in("z > 1,5"), HasSubstr("character 6"));
  EXPECT_THAT(error_in("tan(z) > 1"), HasSubstr("the functions are"));
  EXPECT_THAT(error_in(std::string(2000, '(')), HasSubstr("nested more than 32"));
  EXPECT_THAT(error_in(std::string(5000, ' ')), HasSubstr("at most 4096"));
}

}  // namespace
}  // namespace cloudsieve
