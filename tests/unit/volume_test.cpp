// Volumes as the window keeps them. tests/python/test_rasters.py holds the figures to geometry.

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "document/document.hpp"
#include "document/live_volume.hpp"
#include "document/session_file.hpp"
#include "support/clouds.hpp"
#include "support/counting_device.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// A point in each of 40 by 40 cells, at height 10, with a block on the cells from 10 to 20 each way.
Table yard(double block) {
  std::vector<Point> points;
  for (int y = 0; y < 40; ++y) {
    for (int x = 0; x < 40; ++x) points.push_back({x + 0.5, y + 0.5, x / 10 == 1 && y / 10 == 1 ? 10 + block : 10});
  }
  return table_of(points);
}

std::vector<std::array<double, 2>> rectangle(double west, double east) {
  return {{west, 5}, {east, 5}, {east, 25}, {west, 25}};
}

class LiveVolumes : public InEachMode {
 protected:
  void SetUp() override {
    InEachMode::SetUp();
    if (IsSkipped()) return;
    const auto engine = std::make_shared<Engine>(GetParam(), Graphics::opengl);
    Layers layers;
    for (const double block : {3, 1}) {
      layers.push_back(std::make_shared<Layer>(make_pipeline(engine, yard(block))));
      layers.back()->id = layers.size() - 1;
      layers.back()->files = {"sample"};
    }
    document_.reset(layers, {});
  }

  /// Cut, fill, area and what has no data, once they have come.
  std::vector<double> figures(const MarkedVolume& marked) {
    for (int frame = 0; frame == 0 || (frame < 20 && !live_.is_current()); ++frame) {
      live_.update(document_.layers, *document_.layers[0], marked);
      document_.layers[0]->pipeline->cloud().engine().device->wait();
    }
    EXPECT_TRUE(live_.is_current());
    const auto& volume = live_.volume();
    if (!volume) return {};
    return {volume->above, volume->below, volume->area, volume->area_unmatched};
  }

  Document document_;
  LiveVolume live_;
};
RUN_IN_EACH_MODE(LiveVolumes);

TEST_P(LiveVolumes, FollowTheOutlineTheStepsAndTheMatrix) {
  MarkedVolume marked{.spec = {.outline = rectangle(5, 25)}};
  EXPECT_THAT(figures(marked), ElementsAre(300, 0, 400, 0));
  marked.spec = {.base = Base::level, .level = 11, .outline = rectangle(15, 50)};
  EXPECT_THAT(figures(marked), ElementsAre(100, 450, 500, 200));
  Layer& layer = *document_.layers[0];
  layer.pipeline->set_steps(steps({"range z::12"}));
  EXPECT_THAT(figures(marked), ElementsAre(0, 450, 450, 250));
  layer.matrix = glm::translate(glm::dmat4(1), {10, 0, 2});
  EXPECT_THAT(figures(marked), ElementsAre(600, 0, 600, 100));
  EXPECT_EQ(layer.pipeline->steps().size(), 1);
}

TEST_P(LiveVolumes, FollowTheirBaseAndSayWhenItIsClosed) {
  const MarkedVolume marked{.spec = {.base = Base::surface}, .base_layer = 1};
  EXPECT_THAT(figures(marked), ElementsAre(200, 0, 1600, 0));
  document_.layers[1]->pipeline->set_steps(steps({"range x:15:"}));
  EXPECT_THAT(figures(marked), ElementsAre(100, 0, 1000, 600));
  document_.history.record();
  document_.close(1);
  EXPECT_THAT(figures(marked), testing::IsEmpty());
  EXPECT_THAT(live_.problem(), HasSubstr("base is closed"));
  document_.history.undo();
  EXPECT_THAT(figures(marked), ElementsAre(100, 0, 1000, 600));
}

TEST_P(LiveVolumes, AreWorkToSaveAndNameTheirBaseByItsPlace) {
  Layers& layers = document_.layers;
  layers[1]->volumes = {{"Heap", {.base = Base::surface}, 0}};
  EXPECT_TRUE(document_.has_unsaved_work());
  std::swap(layers[0], layers[1]);
  EXPECT_EQ(document_.session().layers[0].volumes[0].base_layer, 1);
  document_.close(0);
  EXPECT_EQ(document_.session().layers[0].volumes[0].spec.base, Base::rim);
  EXPECT_THAT(document_.session_warnings(), ElementsAre(HasSubstr("Heap will open with its rim")));
}

TEST(Volumes, ADraggedOutlineNeitherReadsBackNorWaits) {
  auto owned = std::make_unique<CountingDevice>();
  const CountingDevice& device = *owned;
  const Layers layers{std::make_shared<Layer>(make_pipeline(std::make_shared<Engine>(std::move(owned)), yard(3)))};
  LiveVolume live;
  const auto drag_to = [&](double east) {
    live.update(layers, *layers[0], {.spec = {.base = Base::level, .level = 10, .outline = rectangle(5, east)}});
    return live.volume().value_or(Volume()).above;
  };
  EXPECT_EQ(drag_to(12), 60);
  const CountingDevice::Counts before = device.counts;
  for (int east = 13; east < 40; ++east) EXPECT_EQ(drag_to(east), 30 * (std::min(east, 20) - 10));
  EXPECT_EQ(device.counts.readbacks, before.readbacks);
  EXPECT_EQ(device.counts.waits, before.waits);
}

TEST(Volumes, StartWithCellsOfAFewPointsInDegreesToo) {
  const auto engine = std::make_shared<Engine>(Backend::cpu, Graphics::none);
  const Layer layer(make_pipeline(engine, yard(30)));
  EXPECT_EQ(usual_cell(layer), 2);
  layer.pipeline->set_steps(steps({"matrix 1e-5,0,0,0,0,1e-5,0,0,0,0,1,0"}));
  EXPECT_EQ(usual_cell(layer), 2e-5);
}

TEST(Volumes, ABadOneInASessionIsRefusedByName) {
  const ScratchDir scratch;
  for (const auto& [volume, complaint] : {std::pair{R"("cell": 1, "base": "layer:1")", "layer:1, is not another layer"},
                                          {R"("cell": 1, "base": "layer:9")", "layer:9, is not another layer"},
                                          {R"("cell": 1, "base": "floor")", R"("volumes": expected "base")"},
                                          {R"("cell": 0, "base": 2)", "expected a length above 0"},
                                          {R"("cell": 1, "base": 2, "outline": [[0, 0], [1, 1]])", "3 to 1000 corners"},
                                          {R"("cell": 1, "base": 2, "outline": [[0, 0, 0]])", "a list of [x, y]"}}) {
    const auto file = scratch.write(
        "s.json",
        fmt::format(
            R"({{"cloudsieve_session": 3, "layers": [{{"files": [{{"path": "sample"}}], "volumes": [{{{}}}]}}]}})",
            volume));
    EXPECT_THAT(error_of([&] { read_session(file); }), HasSubstr(complaint));
  }
}

}  // namespace
}  // namespace cloudsieve
