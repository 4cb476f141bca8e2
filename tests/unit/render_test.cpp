#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_projection.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <random>

#include "render/renderer.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

constexpr Size size{400, 300};
const glm::dvec3 footprint_tracker(512'000, 5'403'000, 200);
constexpr std::array<Encoding, 3> encodings{
    {{ScalarType::int32, 0.01, 0}, {ScalarType::float32}, {ScalarType::float64}}};

/// Where a point falls, by GLM's matrices rather than the camera's own; z is the distance ahead of the eye.
glm::dvec3 pixel_of(const Camera& camera, glm::dvec3 point) {
  const glm::dvec3 back(std::sin(camera.heading) * std::cos(camera.tilt),
                        -std::cos(camera.heading) * std::cos(camera.tilt), std::sin(camera.tilt));
  const glm::dmat4 view = glm::lookAt(camera.distance * back, glm::dvec3(0), glm::dvec3(0, 0, 1));
  const glm::dmat4 lens =
      glm::perspective(2 * std::atan(Camera::half_height), 1.0 * size.width / size.height, 0.1, 1e4);
  const glm::dvec3 pixel = glm::project(point - camera.target, view, lens, glm::dvec4(0, 0, size.width, size.height));
  return {pixel.x, pixel.y, -(view * glm::dvec4(point - camera.target, 1)).z};
}

bool is_amber(const Image& image, glm::ivec2 pixel) {
  const std::uint8_t* rgb = &image.rgb[3 * ((image.size.height - 1 - pixel.y) * image.size.width + pixel.x)];
  return rgb[0] > 90 && rgb[0] > rgb[1] + 15 && rgb[1] > rgb[2] + 25;
}

std::vector<glm::dvec2> amber_pixels(const Image& image) {
  std::vector<glm::dvec2> pixels;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      if (is_amber(image, {x, y})) pixels.emplace_back(x + 0.5, y + 0.5);
    }
  }
  return pixels;
}

/// Grey points, so that only the box is amber.
Table grey_table(const std::vector<Point>& points, Encoding encoding) {
  Table table = table_of(points, encoding);
  for (const char* channel : {"red", "green", "blue"})
    add_column(table, {channel, {ScalarType::uint8}}, std::vector<double>(points.size(), 128));
  table.colour.emplace();
  return table;
}

Point at(glm::dvec3 point) { return {point.x, point.y, point.z}; }

class RenderTest : public InEachMode {};
RUN_IN_EACH_MODE(RenderTest);

TEST_P(RenderTest, TheBoxsEdgesJoinTheCornersThatGeometryPredicts) {
  // An octahedron touches its box only in the middle of each face. The threshold drops the far point.
  const glm::dvec3 half(30, 20, 10);
  std::vector<Point> points{at(footprint_tracker + glm::dvec3(0, 0, 25)), {NAN, 1, 1}, {0, HUGE_VAL, 200}};
  for (int face = 0; face < 6; ++face) {
    points.push_back(at(footprint_tracker));
    points.back()[face / 2] += (face % 2 == 0 ? 1 : -1) * half[face / 2];
  }
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, grey_table(points, {ScalarType::float64}));
  pipeline.set_steps({step("range z::215")});
  Renderer renderer(pipeline);
  const Camera camera{.target = footprint_tracker + 2.0, .distance = 140, .heading = 0.4, .tilt = 0.5};
  renderer.draw(camera, {.point_scale = 0.01F}, size);
  const Image image = renderer.read();
  EXPECT_EQ(pipeline.numbers().revision, 0) << "the box was drawn without the host learning it";

  const auto corner = [&](int i) {
    return glm::dvec2(
        pixel_of(camera, footprint_tracker + half * glm::dvec3(i % 2 * 2 - 1, i / 2 % 2 * 2 - 1, i / 4 * 2 - 1)));
  };
  std::vector<glm::dvec2> strays = amber_pixels(image);
  for (int i = 0; i < 8; ++i) {
    EXPECT_TRUE(is_amber(image, corner(i))) << "corner " << i;
    for (const int axis : {1, 2, 4}) {
      const glm::dvec2 run = corner(i ^ axis) - corner(i);
      EXPECT_TRUE(is_amber(image, corner(i) + 0.3 * run)) << "edge from corner " << i;
      std::erase_if(strays, [&](glm::dvec2 pixel) {
        const double along = std::clamp(glm::dot(pixel - corner(i), run) / glm::dot(run, run), 0.0, 1.0);
        return glm::distance(pixel, corner(i) + along * run) < 1;
      });
    }
  }
  EXPECT_EQ(strays.size(), 0);

  pipeline.set_steps({step("range z:1000:")});
  renderer.draw(camera, {}, size);
  EXPECT_EQ(amber_pixels(renderer.read()).size(), 0) << "no survivors, no box";
}

TEST_P(RenderTest, BothRasterisersGiveEachPixelToItsNearestKeptPoint) {
  Engine engine(GetParam(), Graphics::opengl);
  for (const Encoding& encoding : encodings) {
    std::mt19937 random(7);
    std::uniform_real_distribution<double> spread(-50, 50);
    const glm::dvec3 centre = encoding.type == ScalarType::float32 ? glm::dvec3(-80) : footprint_tracker;
    std::vector<Point> points(30'000);
    for (Point& point : points) point = at(centre + glm::dvec3{spread(random), spread(random), spread(random)});
    const Table table = table_of(points, encoding);
    Pipeline pipeline(engine, table, {.segment_shift = 13});
    pipeline.set_steps({step(fmt::format("range x::{}", centre.x + 20))});
    // From inside the cloud, so that blocks lie behind the eye and beyond every side.
    const Camera camera{.target = centre, .distance = 45, .heading = 2, .tilt = -0.3};

    std::vector<double> nearest(size.width * size.height, HUGE_VAL);
    for (std::size_t i = 0; i < table.size; ++i) {
      const glm::dvec3 point(table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i));
      const glm::dvec3 pixel = pixel_of(camera, point);
      if (point.x > centre.x + 20 || pixel.z <= 0 || pixel.x < 0 || pixel.y < 0 || pixel.x >= size.width ||
          pixel.y >= size.height)
        continue;
      double& depth = nearest[static_cast<int>(pixel.y) * size.width + static_cast<int>(pixel.x)];
      depth = std::min(depth, pixel.z);
    }
    ASSERT_GT(std::ranges::count_if(nearest, [](double depth) { return depth < HUGE_VAL; }), 2000);
    Renderer renderer(pipeline);
    for (const Raster raster : {Raster::splat, Raster::points}) {
      renderer.draw(camera, {.raster = raster, .point_scale = 1e-6F}, size);
      std::vector<float> depths(nearest.size());
      glGetTextureImage(renderer.textures().depth.name(), 0, GL_RED, GL_FLOAT, 4 * depths.size(), depths.data());
      int wrong = 0;
      for (std::size_t i = 0; i < depths.size(); ++i)
        wrong += std::abs(depths[i] - (nearest[i] < HUGE_VAL ? nearest[i] : 0)) > 1e-3 ? 1 : 0;
      EXPECT_LE(wrong, 4) << "only a point within float rounding of a pixel's edge may cross it; "
                          << name_of(encoding.type);
    }
  }
}

TEST_P(RenderTest, MillimetresStayApartAtSurveyCoordinates) {
  Engine engine(GetParam(), Graphics::opengl);
  const glm::dvec3 first(2'000'000.001, 2'100'000.001, 0);
  const std::vector<Point> points{at(first), at(first + glm::dvec3(0.001, 0, 0)), {-2'100'000, -2'100'000, 0}};
  for (const Encoding encoding : {Encoding{ScalarType::int32, 0.001, 0}, {ScalarType::float64}}) {
    // An int32 cloud that spans more than 2^31 steps cannot put its origin at the target.
    Pipeline pipeline(engine, table_of({points.begin(), points.end() - (encoding.is_scaled() ? 1 : 0)}, encoding));
    Renderer renderer(pipeline);
    const Camera camera{.target = first, .distance = 0.01, .tilt = 1};
    for (const Raster raster : {Raster::splat, Raster::points}) {
      renderer.draw(camera, {.raster = raster}, size);
      const auto one = renderer.pick(pixel_of(camera, first), 0);
      const auto other = renderer.pick(pixel_of(camera, first + glm::dvec3(0.001, 0, 0)), 0);
      ASSERT_TRUE(one && other);
      EXPECT_NE(one->point, other->point);
    }
  }
}

TEST_P(RenderTest, AnUnchangedSceneDoesNoWorkAndApplyLeavesThePicture) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, Sample{300'000}, {.segment_shift = 18});
  pipeline.set_steps({step("range intensity:1000:")});
  Renderer renderer(pipeline);
  const Camera camera = frame_view(pipeline, std::nullopt, View::iso, size);
  for (const Raster raster : {Raster::splat, Raster::points}) {
    const Look look{.raster = raster, .point_scale = 1e-3F};
    EXPECT_TRUE(renderer.draw(camera, look, size));
    EXPECT_FALSE(renderer.draw(camera, look, size));
    const Image before = renderer.read();
    pipeline.apply();
    EXPECT_TRUE(renderer.draw(camera, look, size));
    EXPECT_TRUE(compare(renderer.read(), before).matches());
    pipeline.undo();
  }
}

TEST(Camera, ZoomKeepsThePointUnderTheCursorAndFitShowsEveryCorner) {
  Camera camera;
  camera.look(View::iso);
  camera.fit({at(footprint_tracker), at(footprint_tracker + glm::dvec3(90, 40, 10))}, size);
  double widest = 0;
  for (int i = 0; i < 8; ++i) {
    const glm::dvec3 pixel = pixel_of(camera, footprint_tracker + glm::dvec3(i % 2 * 90, i / 2 % 2 * 40, i / 4 * 10));
    widest = std::max({widest, std::abs(2 * pixel.x / size.width - 1), std::abs(2 * pixel.y / size.height - 1)});
  }
  EXPECT_NEAR(widest, 0.9, 1e-6);

  const glm::dvec3 point = camera.unproject(size, {70, 220}, 12);
  camera.zoom(point, 0.5);
  EXPECT_LT(glm::distance(glm::dvec2(pixel_of(camera, point)), glm::dvec2(70, 220)), 1e-5);
  camera.pan(size, {30, -10}, 0);
  EXPECT_LT(glm::distance(glm::dvec2(pixel_of(camera, point)), glm::dvec2(100, 210)), 1e-5);
}

}  // namespace
}  // namespace cloudsieve
