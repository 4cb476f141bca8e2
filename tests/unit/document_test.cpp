#include "document/document.hpp"

#include <gmock/gmock.h>

#include <glm/ext/matrix_transform.hpp>

#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/counting_device.hpp"

namespace cloudsieve {
namespace {

using testing::ElementsAre;

/// Point i is at (i % 50, i / 50, i % 10).
Table terraces(int count) {
  std::vector<Point> points(count);
  for (int i = 0; i < count; ++i) points[i] = {1.0 * (i % 50), std::floor(i / 50.0), 1.0 * (i % 10)};
  return table_of(points, {ScalarType::int32, 0.001, 0});
}

glm::dmat4 shift(glm::dvec3 by) { return glm::translate(glm::dmat4(1), by); }

/// Two layers, of 3,000 and 1,000 points, on a device whose memory can be made to run out.
struct Desk {
  Desk() { document.reset({make(3000, 0), make(1000, 1)}, {}); }

  LayerPtr make(int points, std::size_t id) {
    return std::make_shared<Layer>(make_pipeline(engine, terraces(points)), SavedLayer{.files = {"a"}}, id);
  }
  Layer& layer(std::size_t place) { return *document.layers.at(place); }

  /// Each layer as it would be saved, and its kept points as they are drawn.
  [[nodiscard]] auto contents() const {
    std::vector<std::pair<SavedLayer, std::vector<glm::dvec3>>> all;
    for (const LayerPtr& layer : document.layers) {
      const auto [table, bits] = take_snapshot(*layer->pipeline);
      auto& points = all.emplace_back(layer->saved(), 0).second;
      const std::vector<bool> kept = unpacked(bits, table.size);
      for (std::size_t i = 0; i < table.size; ++i) {
        const auto& columns = table.columns;
        if (kept[i])
          points.push_back(layer->placed(glm::dvec3(columns[0].value(i), columns[1].value(i), columns[2].value(i))));
      }
    }
    return all;
  }

  CountingDevice* device = new CountingDevice;
  std::shared_ptr<Engine> engine = std::make_shared<Engine>(std::unique_ptr<Device>(device));
  Document document;
};

TEST(Document, AddingAndClosingALayerTouchNoOtherAndAreUndone) {
  Desk desk;
  History& history = desk.document.history;
  desk.layer(0).pipeline->set_steps(steps({"range z:5:"}));
  history.record();
  const Layers before = desk.document.layers;
  const std::uint64_t revision = desk.layer(0).pipeline->revision();

  const LayerPtr third = desk.make(100, desk.document.new_layer_id());
  const CountingDevice::Counts counts = desk.device->counts;
  desk.document.put(third);
  history.record();
  desk.document.close(1);
  history.record();
  EXPECT_THAT(desk.document.layers, ElementsAre(before[0], third));
  history.undo();
  EXPECT_THAT(desk.document.layers, ElementsAre(before[0], before[1], third));
  history.undo();
  EXPECT_EQ(desk.document.layers, before);
  history.redo();
  EXPECT_EQ(desk.document.layers.back(), third);
  EXPECT_EQ(desk.device->counts, counts) << "nothing was read or worked out again";
  EXPECT_EQ(desk.layer(0).pipeline->revision(), revision);
  EXPECT_EQ(desk.layer(0).pipeline->wait_for_numbers().kept, 1500);
}

TEST(Document, ClosedLayersBeyondTheLimitAreLetGo) {
  Desk desk;
  History& history = desk.document.history = History(desk.document.layers, 1500);
  const std::weak_ptr<Layer> first = desk.document.layers.emplace_back(desk.make(1000, 2));
  history.record();
  for (const std::size_t id : {2, 1}) {
    desk.document.close(id);
    history.record();
  }
  EXPECT_TRUE(first.expired());
  history.undo();
  EXPECT_EQ(desk.document.layers.size(), 2);
  EXPECT_FALSE(history.can_undo());
}

TEST(Document, AMatrixReachesTheColumnsOnlyByApplyOrExport) {
  Desk desk;
  Layer& layer = desk.layer(1);
  layer.matrix = shift({100, 0, 0});
  EXPECT_EQ(layer.pipeline->wait_for_numbers().bounds->min[0], 0);
  EXPECT_EQ(framed_bounds({&desk.document.layers[1], 1}), (Bounds{{100, 0, 0}, {149, 19, 9}}));
  EXPECT_TRUE(desk.document.has_unsaved_work());
  layer.with_matrix_as_step(
      [](Pipeline& pipeline) { EXPECT_EQ(take_snapshot(pipeline).table.columns[0].value(3), 103); });
  EXPECT_TRUE(layer.pipeline->steps().empty());

  desk.document.history.apply(layer);
  EXPECT_FALSE(layer.is_moved());
  EXPECT_EQ(layer.pipeline->wait_for_numbers().bounds->min[0], 100);
  desk.document.history.undo();
  EXPECT_EQ(layer.matrix, shift({100, 0, 0}));
  EXPECT_TRUE(layer.pipeline->steps().empty());
  EXPECT_EQ(layer.pipeline->wait_for_numbers().bounds->min[0], 0);
}

TEST(Document, AMeasurementGoesWhereItsLayersPointsGo) {
  Desk desk;
  Document& document = desk.document;
  document.measurements = {{point_on(desk.layer(0), {3, 0, 3}), point_on(desk.layer(1), {7, 1, 7})}};
  const auto ends = [&] {
    for (const LayerPtr& layer : document.layers) layer->pipeline->finish();
    document.move_measurements();
    return std::array{document.measurements[0][0].position, document.measurements[0][1].position};
  };
  desk.layer(0).pipeline->set_steps(steps({"rotate z:90", "scale 2"}));
  desk.layer(1).matrix = shift({0, 0, 10});
  const std::array moved{glm::dvec3(0, 6, 6), glm::dvec3(7, 1, 17)};
  EXPECT_EQ(ends(), moved);
  document.history.apply(desk.layer(0));
  EXPECT_EQ(ends(), moved);
  document.history.undo();
  document.history.undo();
  EXPECT_THAT(ends(), ElementsAre(glm::dvec3(3, 0, 3), glm::dvec3(7, 1, 7)));

  document.close(1);
  EXPECT_TRUE(document.session().measurements.empty());
  document.history.undo();
  EXPECT_EQ(document.session().measurements.size(), 1);
}

TEST(Document, AMeasurementHeedsMixedUnitsAndWaitsOutAReprojection) {
  Desk desk;
  Document& document = desk.document;
  Pipeline& pipeline = *desk.layer(0).pipeline;
  // Oregon's plane in feet, with heights in metres. 12.192 m is 40 ft.
  pipeline.set_steps(steps({"crs EPSG:2992+5703"}));
  pipeline.finish();
  document.measurements = {{point_on(desk.layer(0), {0, 0, 0}), point_on(desk.layer(0), {30, 0, 12.192})}};
  const auto values = [&] {
    std::vector<std::string> texts;
    for (const Reading& reading : readings_of(document.measurements[0], {0, 0, 1}, document.layers))
      texts.push_back(reading.value);
    return texts;
  };
  EXPECT_THAT(values(), ElementsAre("50.000 ft", "30.000 ft", "12.192 m", "53.1° (133.3%)", "90.0°"));
  EXPECT_EQ(unit_of({document.layers.data(), 1}), "");

  for (const bool is_reprojected : {true, false}) {
    pipeline.set_steps(is_reprojected ? steps({"crs EPSG:2992+5703", "reproject EPSG:26910"})
                                      : steps({"crs EPSG:2992+5703"}));
    pipeline.finish();
    document.move_measurements();
    EXPECT_EQ(is_shown(document.measurements[0], document.layers), !is_reprojected);
  }
  EXPECT_EQ(values()[0], "50.000 ft");
}

TEST(Document, WarnsOfWhatItsSessionCannotBringBack) {
  Desk desk;
  Table table = terraces(1000);
  table.parts = {{"a", 0, 400}, {"b", 400, 600}};
  desk.document.put(std::make_shared<Layer>(make_pipeline(desk.engine, table), SavedLayer{.files = {"a", "b"}}, 0));
  Pipeline& pipeline = *desk.layer(0).pipeline;
  pipeline.set_steps(steps({"range y:p20:"}));
  desk.document.history.apply(desk.layer(0));
  EXPECT_THAT(desk.document.session_warnings(), ElementsAre());
  pipeline.hide({1});
  EXPECT_THAT(desk.document.session_warnings(), ElementsAre(testing::HasSubstr("other points")));
  desk.document.history.undo();
  EXPECT_THAT(desk.document.session_warnings(), ElementsAre());

  desk.document.measurements = {{point_on(desk.layer(1), {0, 0, 0}), point_on(desk.layer(1), {1, 0, 1})}};
  desk.layer(1).pipeline->set_steps(steps({"set z=z * z"}));
  desk.layer(1).pipeline->finish();
  desk.document.move_measurements();
  EXPECT_THAT(desk.document.session_warnings(), ElementsAre(testing::HasSubstr("Measurements")));
}

TEST(Document, AFailureAtEachAllocationLeavesItAsItWas) {
  const auto set_steps = [](std::size_t place, const std::vector<std::string>& texts) {
    return [=](Desk& desk) { desk.layer(place).pipeline->set_steps(steps(texts)); };
  };
  const auto undo = [](Desk& desk) { desk.document.history.undo(); };
  const auto redo = [](Desk& desk) { desk.document.history.redo(); };
  const std::vector<std::function<void(Desk&)>> edits{
      set_steps(0, {"range z:p10:", "rotate z:90", "radius 1.1:2"}),
      [](Desk& desk) { desk.document.put(desk.make(200, 2)); },
      [](Desk& desk) { desk.layer(0).matrix = shift({0, 0, 4}); },
      [](Desk& desk) { desk.document.history.apply(desk.layer(0)); },
      undo,
      redo,
      set_steps(1, {"voxel 3"}),
      set_steps(1, {}),
      undo,
      [](Desk& desk) { desk.document.close(1); },
      undo,
  };
  const auto make = [&](Desk& desk, std::size_t edit) {
    edits[edit](desk);
    for (const LayerPtr& layer : desk.document.layers) layer->pipeline->wait_for_numbers();
    desk.document.history.record();
  };
  Desk unharmed;
  const auto opened = unharmed.contents();
  std::size_t failures = 0;
  for (std::size_t last = 0; last < edits.size(); ++last) {
    const auto before = unharmed.contents();
    make(unharmed, last);
    const auto after = unharmed.contents();
    for (std::size_t allowed = 0;; ++allowed) {
      SCOPED_TRACE(testing::Message() << "edit " << last << ", allocation " << allowed);
      Desk desk;
      for (std::size_t i = 0; i < last; ++i) make(desk, i);
      desk.device->allocations_left = allowed;
      bool is_edited = false;
      try {
        edits[last](desk);
        is_edited = true;
        for (const LayerPtr& layer : desk.document.layers) layer->pipeline->wait_for_numbers();
      } catch (const std::bad_alloc&) {
        ++failures;
      }
      if (std::exchange(desk.device->allocations_left, std::nullopt)) break;
      if (!is_edited) {
        ASSERT_TRUE(desk.contents() == before);
        make(desk, last);
      }
      ASSERT_TRUE(desk.contents() == after);
      while (desk.document.history.can_undo()) desk.document.history.undo();
      ASSERT_TRUE(desk.contents() == opened) << "the history is whole";
    }
  }
  EXPECT_GT(failures, 50);
}

}  // namespace
}  // namespace cloudsieve
