#include <gmock/gmock.h>

#include <glm/geometric.hpp>
#include <numbers>
#include <random>
#include <set>

#include "pipeline/inspect.hpp"
#include "render/picture.hpp"
#include "render/renderer.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

constexpr Size size{200, 200};
using Rgb = std::array<int, 3>;

Rgb colour_at(const Image& image, glm::ivec2 pixel) {
  const std::uint8_t* rgb = &image.rgb[3 * ((image.size.height - 1 - pixel.y) * image.size.width + pixel.x)];
  return {rgb[0], rgb[1], rgb[2]};
}

Rgb colour_in(const Palette& palette, std::size_t index) {
  return {palette[index][0], palette[index][1], palette[index][2]};
}

/// From above, with a unit of length to a pixel and the origin at the image's corner.
Camera plan_view() {
  Camera camera{.target = {100, 100, 0}, .distance = 100 / Camera::half_height};
  camera.look(View::top);
  return camera;
}

/// A point in the middle of each pixel of plan_view(), `copies` times over.
std::vector<Point> grid(int copies = 1) {
  std::vector<Point> points;
  points.reserve(std::size_t{40'000} * copies);
  for (int i = 0; i < 40'000 * copies; ++i) {
    const int row = i / 200 % 200;
    points.push_back({i % 200 + 0.5, row + 0.5, 0});
  }
  return points;
}

void show_in_grey(Renderer& renderer, Pipeline& pipeline) {
  const LayerPtr layer = borrowed_layer(pipeline);
  layer->colour_map = ColourMap::grey;
  renderer.show({&layer, 1});
}

class Looks : public InEachMode {
 protected:
  static constexpr Look flat{.box = false, .point_scale = 0.1F, .eye_dome = 0};
};
RUN_IN_EACH_MODE(Looks);

TEST_P(Looks, OnlyThePointsThatTheChosenStepDropsAreRed) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(grid()));
  std::vector<Step> chain = steps({"range x:50:", "range y::100"});
  chain[1].shows_rejected = true;
  pipeline.set_steps(chain);
  EXPECT_EQ(pipeline.wait_for_numbers().kept, 150 * 100);
  Renderer renderer(pipeline);
  for (const Raster raster : {Raster::splat, Raster::points}) {
    Look look = flat;
    look.raster = raster;
    renderer.draw(plan_view(), look, size);
    const Image image = renderer.read();
    EXPECT_EQ(colour_at(image, {150, 150}), (Rgb{255, 41, 36}));
    EXPECT_EQ(colour_at(image, {150, 50}), colour_in(palette_of(ColourMap::lagoon), 128));
    EXPECT_FALSE(renderer.pick({20, 150}, 0));
  }
}

TEST_P(Looks, RejectedPointsAreLitLikeTheOthers) {
  std::vector<Point> points = grid();
  for (Point& point : points) point[2] = point[0] < 100 ? 0 : 30;
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(points));
  std::vector<Step> chain = steps({"range y::100"});
  chain[0].shows_rejected = true;
  pipeline.set_steps(chain);
  pipeline.set_colouring("z");
  Look look = flat;
  look.eye_dome = 1;
  const Image image = take_picture(Layers{borrowed_layer(pipeline)}, plan_view(), look, size);
  // At the foot of the cliff, as a share of the open ground.
  const auto light = [&](int row, int channel) {
    return 1.0 * colour_at(image, {99, row})[channel] / colour_at(image, {50, row})[channel];
  };
  EXPECT_EQ(colour_at(image, {50, 150}), colour_in({rejected_colour}, 0));
  EXPECT_LT(light(150, 0), 0.6);
  EXPECT_NEAR(light(150, 0), light(50, 2), 0.01);
}

TEST_P(Looks, TheGhostIsNeverBrighterThanThePoints) {
  // Each column has a grey of its own, from just above the background to white.
  Table table = table_of(grid());
  std::vector<double> greys;
  for (const Point& point : grid()) greys.push_back(40 + std::floor(point[0]));
  for (const char* channel : {"red", "green", "blue"}) add_column(table, {channel, {ScalarType::uint8}}, greys);
  table.colour = ColourFields{};
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table);
  pipeline.set_steps(steps({"range y::100"}));
  Renderer renderer(pipeline);
  Look look = flat;
  look.ghost = true;
  const auto luma = [](const Rgb& rgb) { return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2]; };
  for (const char* colouring : {"x", "rgb", "x"}) {
    pipeline.set_colouring(colouring);
    renderer.draw(plan_view(), look, size);
    const Image image = renderer.read();
    for (int x = 0; x < size.width; ++x) {
      const double ghost = luma(colour_at(image, {x, 101}));
      ASSERT_LT(ghost, luma(colour_at(image, {x, 98}))) << colouring << " at " << x;
      ASSERT_GT(ghost, colouring[0] == 'x' ? 40 : 25) << colouring << " at " << x;
    }
  }
}

TEST_P(Looks, LayersHideOneAnotherByDepthAndKeepTheirOwnColoursAndIds) {
  const auto engine = std::make_shared<Engine>(GetParam(), Graphics::opengl);
  const auto layer = [&](const std::string& step, Encoding encoding, const Colours& colours) {
    const SavedLayer saved{.steps = steps({step}), .colours = colours};
    return std::make_shared<Layer>(make_pipeline(engine, table_of(grid(), encoding)), saved, 0);
  };
  const Layers layers{layer("range x::150", {ScalarType::int32, 0.5, 0}, {.map = ColourMap::grey}),
                      layer("range x::100", {ScalarType::float64}, {.tint = Tint::orange})};
  const Rgb grey = colour_in(palette_of(ColourMap::grey), 128);
  const Rgb orange = colour_in({colour_of(Tint::orange)}, 0);
  Renderer renderer(*engine->device);
  renderer.show(layers);
  for (const auto& [raster, smooth] :
       {std::pair{Raster::splat, false}, {Raster::points, false}, {Raster::splat, true}}) {
    Look look = flat;
    look.raster = raster;
    look.smooth = smooth;
    const auto row = [&] {
      renderer.draw(plan_view(), look, size);
      const Image image = renderer.read();
      return std::array{colour_at(image, {50, 30}), colour_at(image, {120, 30}), colour_at(image, {170, 30})};
    };
    // A quarter turn, which takes (x, y) to (300 - y, x): the second layer covers the lower right quarter.
    layers[1]->matrix = {0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 300, 0, 20, 1};
    EXPECT_THAT(row(), testing::ElementsAre(grey, orange, orange));
    const Pick pick = renderer.pick({120, 30}, 0).value_or(Pick{});
    ASSERT_EQ(pick.layer, layers[1]);
    EXPECT_EQ(facts_of(*pick.layer->pipeline, pick.point).position, (Point{30.5, 179.5, 0}));
    EXPECT_NEAR(pick.ahead, -20, 1e-3);
    EXPECT_FALSE(renderer.pick({170, 130}, 0));

    layers[1]->matrix[3].z = -20;
    EXPECT_THAT(row(), testing::ElementsAre(grey, grey, orange));
    layers[0]->visible = false;
    EXPECT_THAT(row(), testing::ElementsAre(testing::Ne(grey), orange, orange));
    layers[1]->visible = false;
    EXPECT_THAT(row(), testing::Each(testing::Ne(orange)));
    EXPECT_FALSE(renderer.pick({120, 30}, 0));
    layers[0]->visible = layers[1]->visible = true;
  }
}

TEST_P(Looks, AnyCategoryHasColoursOfItsOwnAndALegend) {
  Engine engine(GetParam(), Graphics::opengl);
  Table table = table_of(grid());
  std::vector<double> codes;
  for (const Point& point : grid()) codes.push_back(point[0] < 100 ? 254 : 257);
  add_column(table, {.name = "object", .encoding = {ScalarType::int32}, .is_category = true}, codes);
  Pipeline pipeline(engine, table);
  pipeline.set_colouring("object");
  const Layers layers{borrowed_layer(pipeline)};
  const Image image = take_picture(layers, plan_view(), flat, size);
  EXPECT_EQ(colour_at(image, {50, 30}), colour_in(category_palette(), 254));
  EXPECT_EQ(colour_at(image, {150, 30}), colour_in(category_palette(), 1));

  // With the points out of sight, all that has their colours is the legend.
  Camera away = plan_view();
  away.target.x = 1000;
  const Image legend = take_picture(layers, away, {.legend = true}, size);
  std::set<Rgb> colours;
  for (int i = 0; i < 200 * 200; ++i) colours.insert(colour_at(legend, {i % 200, i / 200}));
  EXPECT_THAT(colours, testing::IsSupersetOf({colour_in(category_palette(), 254), colour_in(category_palette(), 1)}));
}

TEST_P(Looks, ShadingFollowsTheCosineOfEachNormalToTheLamp) {
  Engine engine(GetParam(), Graphics::opengl);
  // A band of 40 pixels for each. The lamp is along (-2, 2, 3).
  const std::array<glm::dvec3, 5> normals{{{0, 0, 1}, {0, 0, -1}, {-0.6, 0, 0.8}, {0.96, 0, 0.28}, glm::dvec3(NAN)}};
  const std::array<double, 5> cosines{3 / std::sqrt(17), 3 / std::sqrt(17), 3.6 / std::sqrt(17), 0, 0.875};
  Table table = table_of(grid());
  for (int axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    for (const Point& point : grid()) values.push_back(normals[static_cast<std::size_t>(point[0] / 40)][axis]);
    add_column(table, {std::string("n") + "xyz" [axis], { ScalarType::float32 }}, values);
  }
  Pipeline pipeline(engine, table, {.segment_shift = 13});
  Renderer renderer(pipeline);
  show_in_grey(renderer, pipeline);
  const double grey = palette_of(ColourMap::grey)[128][0];
  for (const Raster raster : {Raster::splat, Raster::points}) {
    Look look = flat;
    look.raster = raster;
    look.shaded = true;
    renderer.draw(plan_view(), look, size);
    const Image image = renderer.read();
    for (int band = 0; band < 5; ++band) {
      for (const int y : {10, 190})
        EXPECT_NEAR(colour_at(image, {40 * band + 20, y})[0], grey * (0.3 + 0.8 * cosines[band]), 2) << band;
    }
  }
}

TEST_P(Looks, SmoothGivesAPixelTheMeanOfTheSurfaceInFront) {
  // Each pixel holds greys of 40 and 200 on one surface, and white far beneath it.
  std::vector<Point> points = grid(3);
  std::vector<double> greys(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    greys[i] = std::array{40, 200, 255}[i / 40'000];
    points[i][2] = std::array{0.0, -0.5, -30.0}[i / 40'000];
  }
  Table table = table_of(points);
  for (const char* channel : {"red", "green", "blue"}) add_column(table, {channel, {ScalarType::uint8}}, greys);
  table.colour.emplace();
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, std::move(table));
  Renderer renderer(pipeline);
  Look look = flat;
  renderer.draw(plan_view(), look, size);
  EXPECT_EQ(colour_at(renderer.read(), {70, 90}), (Rgb{40, 40, 40}));
  look.smooth = true;
  renderer.draw(plan_view(), look, size);
  EXPECT_EQ(colour_at(renderer.read(), {70, 90}), (Rgb{120, 120, 120}));
}

TEST_P(Looks, SmoothStillsTheShimmerOfADenseCloud) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, Sample{1'000'000});
  Renderer renderer(pipeline);
  const auto pixels_that_jump = [&](bool smooth) {
    Camera camera = frame_view(pipeline, std::nullopt, View::iso, size);
    renderer.draw(camera, {.box = false, .smooth = smooth}, size);
    const Image before = renderer.read();
    camera.pan(size, {0.1, 0.05}, 0);
    renderer.draw(camera, {.box = false, .smooth = smooth}, size);
    return compare(renderer.read(), before).pixels;
  };
  EXPECT_LT(pixels_that_jump(true), pixels_that_jump(false) / 3);
}

TEST_P(Looks, AFixedColourRangeSetsWhereTheMapStartsAndEnds) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(grid()));
  pipeline.set_colouring("x");
  pipeline.set_colour_range(ColourRange{50.5, 101.5});
  Renderer renderer(pipeline);
  show_in_grey(renderer, pipeline);
  for (const bool smooth : {false, true}) {
    Look look = flat;
    look.smooth = smooth;
    renderer.draw(plan_view(), look, size);
    const Image image = renderer.read();
    for (const auto& [x, index] : {std::pair{10, 0}, {60, 50}, {90, 200}, {180, 255}})
      EXPECT_EQ(colour_at(image, {x, 30}), colour_in(palette_of(ColourMap::grey), index));
  }
}

TEST_P(Looks, AColourRangePastWhatFloatsHoldStillBlendsToAColourOfTheMap) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(grid()));
  pipeline.set_colouring("x");
  pipeline.set_colour_range(ColourRange{-1e308, 1e308});
  Renderer renderer(pipeline);
  show_in_grey(renderer, pipeline);
  renderer.draw(plan_view(), {.eye_dome = 0, .smooth = true}, size);
  const Rgb colour = colour_at(renderer.read(), {70, 90});
  EXPECT_THAT(palette_of(ColourMap::grey),
              testing::Contains(testing::ElementsAre(colour[0], colour[1], colour[2], 255)));
}

TEST_P(Looks, ThinningDrawsItsShareOfThePointsAlikeByBothRasters) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(grid()));
  Renderer renderer(pipeline);
  renderer.thin(4);
  for (const Raster raster : {Raster::splat, Raster::points}) {
    Look look = flat;
    look.raster = raster;
    renderer.draw(plan_view(), look, size);
    std::vector<std::uint32_t> ids(40'000);
    glGetTextureImage(renderer.textures().id.name(), 0, GL_RED_INTEGER, GL_UNSIGNED_INT, 4 * ids.size(), ids.data());
    std::erase(ids, no_point);
    EXPECT_EQ(ids.size(), 40'000 / 16);
    EXPECT_TRUE(std::ranges::all_of(ids, [](std::uint32_t id) { return id % 16 == 0; }));
  }
}

TEST_P(Looks, AHiddenPartIsLeftOutBeforeTheStepsButIsAppliedToAsWell) {
  Table table = table_of(grid());
  table.parts = {{"south", 0, 10'000}, {"middle", 10'000, 20'000}, {"north", 30'000, 10'000}};
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, std::move(table));
  pipeline.set_steps(steps({"range x::100", "range y:p0:p100"}));
  pipeline.hide({0, 2});
  EXPECT_EQ(pipeline.wait_for_numbers().kept, 10'000);
  EXPECT_EQ(pipeline.numbers().bounds, (Bounds{{0.5, 50.5, 0}, {99.5, 149.5, 0}}));
  pipeline.apply();
  EXPECT_EQ(pipeline.wait_for_numbers().bounds, (Bounds{{0.5, 50.5, 0}, {99.5, 149.5, 0}}));
  pipeline.hide({1});
  EXPECT_EQ(pipeline.wait_for_numbers().bounds, (Bounds{{0.5, 0.5, 0}, {99.5, 199.5, 0}}));
  pipeline.undo();
  pipeline.set_steps({});
  EXPECT_EQ(pipeline.wait_for_numbers().kept, 20'000);
}

TEST_P(Looks, ClassesAreCountedWhateverTheirType) {
  for (const ScalarType type : {ScalarType::uint8, ScalarType::float32, ScalarType::float64}) {
    Table table = table_of(grid());
    std::vector<double> codes(40'000, 2);
    std::fill_n(codes.begin(), 300, 255);
    std::fill_n(codes.begin(), 100, 3);
    add_column(table, {"classification", {type}}, codes);
    Engine engine(GetParam(), Graphics::opengl);
    Pipeline pipeline(engine, std::move(table));
    pipeline.set_colouring("class");
    EXPECT_EQ(pipeline.wait_for_numbers().classes, (std::vector<ClassCount>{{2, 39'700}, {3, 100}, {255, 200}}));
  }
}

TEST_P(Looks, BlocksSettledByTheirBoxKeepWhatTheirPointsWould) {
  std::mt19937 random(5);
  std::uniform_real_distribution<double> place(-100, 100);
  std::vector<Point> points(300'000);
  for (Point& point : points) point = {place(random), place(random), place(random) / 20};
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of(points));
  const auto expect_kept = [&](const std::string& text, const auto& passes) {
    pipeline.set_steps({step(text)});
    EXPECT_EQ(pipeline.wait_for_numbers().kept, std::ranges::count_if(points, passes)) << text;
  };
  expect_kept("box 10,0,0,150,100,50,45", [](Point p) {
    return std::abs(p[0] - 10 + p[1]) <= 75 * std::numbers::sqrt2 &&
           std::abs(p[1] - p[0] + 10) <= 50 * std::numbers::sqrt2;
  });
  expect_kept("slab 0,5,0:3,4,0:70", [](Point p) { return std::abs(0.6 * p[0] + 0.8 * (p[1] - 5)) <= 35; });
  expect_kept("lasso -90,-90,90,-90,90,0,0,0,0,90,-90,90",
              [](Point p) { return std::max(std::abs(p[0]), std::abs(p[1])) < 90 && (p[0] < 0 || p[1] < 0); });
  // From an eye at x = -20 inside the cloud.
  expect_kept("lasso -1,-1,1,-1,1,1,-1,1:0,1,0,0,0,0,1,0,1,0,0,20",
              [](Point p) { return std::max(std::abs(p[1]), std::abs(p[2])) < p[0] + 20; });
}

TEST(Camera, EveryUpAxisGivesARightHandedViewAndOrbitsAboutItsPivot) {
  const std::array<glm::dvec3, 6> zeniths{{{0, 0, 1}, {0, 1, 0}, {1, 0, 0}, {0, 0, -1}, {0, -1, 0}, {-1, 0, 0}}};
  for (std::size_t i = 0; i < zeniths.size(); ++i) {
    Camera camera{.target = {512'000, 5'403'000, 200}, .distance = 50, .up_axis = static_cast<Up>(i)};
    EXPECT_EQ(camera.up(), zeniths[i]);
    const glm::dvec3 pivot = camera.target + glm::dvec3(3, -4, 5);
    const glm::dvec2 pixel = *camera.project(size, pivot);
    camera.orbit(pivot, 1.1, 0.7);
    EXPECT_LT(glm::distance(*camera.project(size, pivot), pixel), 1e-6);
    camera.aim({1, 2, 2});
    EXPECT_LT(glm::distance(camera.forward(), glm::dvec3(1, 2, 2) / 3.0), 1e-12);
  }
}

}  // namespace
}  // namespace cloudsieve
