#include "library/fixture.hpp"

namespace library_test {
namespace {

std::string text_of(const cs::Step& step) { return step.name + " " + step.argument + (step.inverted ? " invert" : ""); }

TEST(StepFunctions, GiveTheFlagsOwnText) {
  namespace steps = cs::steps;
  const std::vector<std::pair<cs::Step, std::string>> cases{
      {steps::range("z", "p5", ""), "range z:p5:"},
      {steps::range("z", 0.1, 5403000.123), "range z:0.1:5403000.123"},
      {steps::inverted(steps::classes({7, 18})), "class 7,18 invert"},
      {steps::crop({0, 1, 2}, {3, 4, 5.5}), "crop 0,1,2,3,4,5.5"},
      {steps::box({0, 1, 2}, {3, 4, 5}, 30), "box 0,1,2,3,4,5,30"},
      {steps::slab({0, 1, 2}, {0, 0, 1}, 0.2), "slab 0,1,2:0,0,1:0.2"},
      {steps::lasso({{0, 0}, {1, 0}, {0, 1}}), "lasso 0,0,1,0,0,1"},
      {steps::where("z < 1"), "where z < 1"},
      {steps::voxel(0.1, true), "voxel 0.1:centroid"},
      {steps::sor(8, 2), "sor 8:2"},
      {steps::radius(0.5, 4), "radius 0.5:4"},
      {steps::hag(), "hag "},
      {steps::crs("none"), "crs none"},
      {steps::reproject("EPSG:2154+5720"), "reproject EPSG:2154+5720"},
      {steps::normals(16), "normals 16"},
      {steps::normals(8, {0, 0, 1.5}), "normals 8:0,0,1.5"},
      {steps::set("a", "z + 1"), "set a=z + 1"},
      {steps::strokes({{5, steps::Stroke::Side::above, {{0, 1}, {9, 2.5}}, {0, 0, 9, 0, 2}, {1, 2}},
                       {2, steps::Stroke::Side::inside, {{0, 0}, {1, 0}, {0, 1}}, {3, 0.5}}}),
       "strokes 5:1,2 above 0,1,9,2.5 in 0,0,9,0,2; 2 inside 0,0,1,0,0,1 in 3,0.5"},
      {steps::translate({1, 2, 3}), "translate 1,2,3"},
      {steps::scale({1, 1, 2}), "scale 1,1,2"},
      {steps::rotate('z', 90), "rotate z:90"},
      {steps::matrix({1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}), "matrix 1,0,0,5,0,1,0,0,0,0,1,0,0,0,0,1"},
  };
  for (const auto& [step, text] : cases) EXPECT_EQ(text_of(step), text);
  EXPECT_THAT(refusal([] { return steps::sor(0, 2); }), HasSubstr("K must be a whole number"));
}

}  // namespace
}  // namespace library_test
