#include <gmock/gmock.h>
#include <malloc.h>

#include <random>

#include "core/stroke.hpp"
#include "document/document.hpp"
#include "document/session_file.hpp"
#include "pipeline/export.hpp"
#include "render/renderer.hpp"
#include "steps/recipe.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;
using enum ScalarType;

Step strokes(const std::string& text) { return parse_step("strokes", text); }

std::vector<double> classes_of(Pipeline& pipeline) {
  const Snapshot snapshot = take_snapshot(pipeline);
  const Column& column = reference::column_named(snapshot.table, "classification");
  std::vector<double> classes(column.size());
  for (std::size_t i = 0; i < column.size(); ++i) classes[i] = column.value(i);
  return classes;
}

/// By lengths and signed areas, with none of the step's matrices. An outline is a triangle, and a line has two ends.
bool picks(const Stroke& stroke, const Point& point) {
  const auto& [from, to, thickness, level] = stroke.section;
  const auto area = [](auto a, auto b, auto c) {
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  };
  const double length = std::hypot(to[0] - from[0], to[1] - from[1]);
  const double aside = area(from, to, point) / length;
  if (std::abs(aside) > thickness / 2) return false;
  const double chainage =
      ((point[0] - from[0]) * (to[0] - from[0]) + (point[1] - from[1]) * (to[1] - from[1])) / length;
  if (chainage < 0 || chainage > length) return false;
  const std::array place{chainage, point[2]};
  const auto& line = stroke.line;
  const bool is_left = area(line[0], line[1], place) > 0;
  if (stroke.side == Stroke::Side::inside)
    return is_left == (area(line[1], line[2], place) > 0) && is_left == (area(line[2], line[0], place) > 0);
  return chainage >= line[0][0] && chainage < line[1][0] && is_left == (stroke.side == Stroke::Side::above);
}

class Strokes : public InEachMode {
 protected:
  /// Heights 0 to 3 at x = 1 in the plane y = 0; then the second of them moved out of the plane, and along it.
  static Table few_points() {
    Table table = table_of({{1, 0, 0}, {1, 0, 1}, {1, 0, 2}, {1, 0, 3}, {1, 5, 1}, {12, 0, 1}});
    add_column(table, {"Classification", {int16}}, {1, 1, 6, 1, 1, 1});
    return table;
  }

  std::vector<double> after(const std::vector<Step>& list, const Table& table = few_points()) {
    Pipeline pipeline(engine(), table);
    pipeline.set_steps(list);
    return classes_of(pipeline);
  }

  Engine& engine() { return engine_ ? *engine_ : engine_.emplace(GetParam(), Graphics::opengl); }

 private:
  std::optional<Engine> engine_;
};

TEST_P(Strokes, ChangeOnlyThePointsInTheSection) {
  EXPECT_THAT(after({strokes("2 inside 0,0.5,20,0.5,20,2.5,0,2.5 in 0,0,10,0,1")}), ElementsAre(1, 2, 2, 1, 1, 1));
  EXPECT_THAT(after({strokes("5:1 above 0,0.5,20,0.5 in 0,0,10,0,1")}), ElementsAre(1, 5, 6, 5, 1, 1));
  EXPECT_THAT(after({strokes("7 below 10,3,8,0 in 10,0,0,0,1")}), ElementsAre(7, 7, 6, 1, 1, 1));
  EXPECT_THAT(after({strokes("9 inside 0,-1,5,-1,0,20 in 1,0.5")}), ElementsAre(1, 9, 6, 1, 9, 1));
  EXPECT_THAT(after({strokes("9 above 0,10.5,2,10.5 in 0,0,2,0,1 after 1,0,0,0,0,1,0,-5,0,0,1,10")}),
              ElementsAre(1, 1, 6, 1, 9, 1));
}

TEST_P(Strokes, SeeThoseBeforeThemAndOnlyThePointsThatReachThem) {
  const Step twice = strokes("2 above 0,1.5,2,1.5 in 0,0,2,0,1; 3:2 below 0,2.5,2,2.5 in 0,0,2,0,1");
  EXPECT_THAT(after({twice}), ElementsAre(1, 1, 3, 2, 1, 1));
  EXPECT_THAT(after({step("class 1"), twice}), ElementsAre(1, 1, 6, 2, 1, 1));
  EXPECT_THAT(after({twice}, table_of({{1, 0, 0}, {1, 0, 3}})), ElementsAre(0, 2));
}

TEST_P(Strokes, MoreThanAThousandMatchBruteForceInAnyOrderAndType) {
  std::mt19937 random(7);
  const auto within = [&](double size) { return std::uniform_real_distribution<double>(0, size)(random); };
  for (const auto& [encoding, corner, order] :
       {std::tuple{Encoding{int32, 0.01, 5e6}, 5e6, Order::spatial}, {Encoding{float32}, -100.0, Order::file}}) {
    std::vector<Point> points(9000);
    for (Point& point : points) point = {corner + within(200), corner + within(200), corner + within(20)};
    const Table table = table_of(points, encoding);
    std::vector<Stroke> list(1100);
    std::string text;
    for (Stroke& stroke : list) {
      const std::array from{corner + within(200), corner + within(200)};
      stroke = {{static_cast<std::uint8_t>(1 + random() % 5)},
                static_cast<Stroke::Side>(random() % 3),
                {{within(10) - 2, corner + within(20)}, {10 + within(30), corner + within(20)}},
                {from, {from[0] + within(60) - 30, from[1] + within(60) - 30}, 1 + within(4)}};
      if (stroke.side == Stroke::Side::inside) stroke.line.push_back({within(30), corner + within(20)});
      if (random() % 2 == 0) stroke.label.from = {0, 2};
      text += to_text(stroke) + "\n";
    }
    std::vector<double> expected(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Point point{table.columns[0].value(i), table.columns[1].value(i), table.columns[2].value(i)};
      for (const Stroke& stroke : list) {
        if ((stroke.label.from.empty() || expected[i] == 0 || expected[i] == 2) && picks(stroke, point))
          expected[i] = stroke.label.code;
      }
    }
    ASSERT_LT(std::ranges::count(expected, 0), 7000);
    Pipeline pipeline(engine(), table, {.order = order});
    pipeline.set_steps({strokes(text)});
    EXPECT_TRUE(classes_of(pipeline) == expected);
  }
}

TEST_P(Strokes, ALassoWithASlabLeavesWhatIsBehindIt) {
  std::vector<Point> points;
  for (int x = 0; x < 100; ++x) {
    for (int y = 0; y < 100; ++y) points.push_back({1.0 * x, 1.0 * y, 0});
  }
  Pipeline pipeline(engine(), table_of(points));
  const std::string lasso = "lasso -1,-1,70.5,-1,70.5,1,-1,1:1,0,0,0,0,0,1,0,0,0,0,1";
  for (const auto& [slab, kept] : {std::pair{"", 7100U}, {":0,1,0,-50,1", 213U}, {":0,1,0,-50,1,1,0,0,0,4", 15U}}) {
    pipeline.set_steps({step(lasso + slab)});
    EXPECT_EQ(pipeline.wait_for_numbers().kept, kept);
  }
  EXPECT_THROW(step(lasso + ":0,1,0,-50"), UsageError);
}

TEST_P(Strokes, EachIsUndoneAndTheHistoryKeepsNoCopiesOfThem) {
  Layers layers{std::make_shared<Layer>(std::make_shared<Pipeline>(engine(), few_points()))};
  Pipeline& pipeline = *layers[0]->pipeline;
  History history(layers);
  const auto with = [](int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += fmt::format("{} above 0,0,2,0 in 0,0,2,0,1.{:0<1000};", i, "");
    return std::vector{strokes(text)};
  };
  const auto allocated = [] { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); };
  const double before = allocated();
  for (int count = 1; count <= 100; ++count) {
    pipeline.set_steps(with(count));
    history.record();
  }
  // A copy of the text for each edit would be 5 MB, and another of its value as much again.
  EXPECT_LT(allocated() - before, 2e6);
  for (int i = 0; i < 3; ++i) history.undo();
  EXPECT_TRUE(pipeline.steps() == with(97));
  history.redo();
  history.apply(*layers[0]);
  EXPECT_EQ(classes_of(pipeline)[3], 97);
  for (int i = 0; i < 97; ++i) history.undo();
  EXPECT_TRUE(pipeline.steps() == with(2));
  EXPECT_EQ(classes_of(pipeline)[3], 1);
}

TEST_P(Strokes, ASliceDrawsItsOwnPointsOfEveryLayerStretched) {
  Layers layers;
  for (int i = 0; i < 2; ++i)
    layers.push_back(std::make_shared<Layer>(std::make_shared<Pipeline>(engine(), few_points())));
  for (const LayerPtr& layer : layers) layer->pipeline->set_colouring("");
  layers[1]->matrix[3] = {2, -5, 0, 1};
  Renderer renderer(*engine().device);
  renderer.show(layers);
  renderer.slice({.section = {{0, 0}, {10, 0}, 1}, .stretch = 2});
  EXPECT_EQ(renderer.slice_bounds().value().max, (Point{3, 0, 3}));
  // Ten pixels to a unit across, and so twenty upward.
  const Camera camera{.target = {5, 0, 0}, .distance = 10 / Camera::half_height, .perspective = false};
  renderer.draw(camera, {.box = false}, {200, 200});
  EXPECT_EQ(renderer.pick({60, 160}, 1).value().layer, layers[0]);
  EXPECT_EQ(renderer.pick({80, 120}, 1).value().layer, layers[1]);
  EXPECT_FALSE(renderer.pick({80, 160}, 5));
  EXPECT_FALSE(renderer.pick({170, 120}, 5));
  layers[0]->pipeline->set_steps({step("range z::2")});
  renderer.draw(camera, {.box = false}, {200, 200});
  EXPECT_FALSE(renderer.pick({60, 160}, 5));
}

RUN_IN_EACH_MODE(Strokes);

TEST(StrokeText, IsReadAsPeopleTypeItAndWrittenBack) {
  const Stroke stroke{{5, {1, 2}}, Stroke::Side::above, {{0, 1.5}, {9, 2}}, {{1, 2}, {3, 4}, 0.5}};
  EXPECT_EQ(to_text(stroke), "5:1,2 above 0,1.5,9,2 in 1,2,3,4,0.5");
  EXPECT_THAT(parse_strokes("\r\n 5:1, 2  ABOVE 0,1.5, 9,2\tIn 1,2,3,4,.5;;\r\n"), ElementsAre(stroke));
  const Stroke level{{2}, Stroke::Side::inside, {{0, 0}, {1, 0}, {0, 1}}, {.level = -3}, rotation(0, 30)};
  EXPECT_EQ(parse_stroke(to_text(level)), level);
}

TEST(StrokeText, AFaultIsNamedWithItsStroke) {
  for (const auto& [text, message] : {std::pair{"2 beside 0,0,1,1 in 0,1", "expected CLASS"},
                                      {"300 above 0,0,1,1 in 0,1", "not a class"},
                                      {"2 inside 0,0,1,1 in 0,1", "3 to 1024 corners"},
                                      {"2 above 0,0 1,1 in 0,1", R"("0 1" is not a number)"},
                                      {"2 above 0,0,1,1 in 0,0,1", "expected X0,Y0,X1,Y1,T"},
                                      {"2 above 0,0,1,1 in 3,3,3,3,1", "ends must be apart"},
                                      {"2 above 0,0,1,1 in 0,0", "thickness"},
                                      {"2 above 0,0,1,1 in 0,1 after 1,0,0,0,1,0,0,0,0,0,1,0", "inverse"}}) {
    const std::string list = std::string("2 below 0,0,1,1 in 0,1; ") + text;
    EXPECT_THAT([&] { strokes(list); }, ThrowsMessage<UsageError>(AllOf(HasSubstr("stroke 2: "), HasSubstr(message))));
  }
  EXPECT_THROW(strokes(" ; "), UsageError);
  const std::string longest = fmt::format("{:<{}}", "2 below 0,0,1,1 in 0,1", max_strokes_bytes);
  EXPECT_THAT([&] { strokes(longest + " "); }, ThrowsMessage<UsageError>(HasSubstr("at most 3,145,728 bytes")));
  EXPECT_THAT([&] { recipe_text(std::vector(2, strokes(longest))); }, ThrowsMessage<Error>(HasSubstr("at most")));
}

TEST(ProfileInASession, IsSavedAndABadOneIsRefused) {
  const ScratchDir scratch;
  Session session{.layers = {{.files = {"sample"}}}};
  for (const std::optional<double> level : {std::optional<double>(), std::optional(2.5)}) {
    session.profile = {{{1, 2}, {30.1, 4}, 0.5, level}, 3};
    write_session(session, scratch.path() / "a.json", true);
    EXPECT_EQ(read_session(scratch.path() / "a.json").profile, session.profile);
  }
  for (const char* profile : {R"({"from": [0, 0], "to": [0, 0], "thickness": 1})", R"({"from": [0, 0], "to": [1, 0]})",
                              R"({"from": [0, 0, 0], "to": [1, 0], "thickness": 1})",
                              R"({"from": [0, 0], "to": [1, 0], "thickness": 1, "exaggeration": 0})"}) {
    const auto file = scratch.write(
        "b.json",
        fmt::format(R"({{"cloudsieve_session": 2, "layers": [{{"files": [{{"path": "a"}}]}}], "profile": {}}})",
                    profile));
    EXPECT_THAT([&] { read_session(file); }, ThrowsMessage<Error>(HasSubstr(R"("profile": )"))) << profile;
  }
}

}  // namespace
}  // namespace cloudsieve
