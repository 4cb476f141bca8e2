// What --against can name: a file, files with steps, and another layer.

#include "document/references.hpp"

#include <gmock/gmock.h>

#include <glm/gtc/matrix_transform.hpp>

#include "core/crs/systems.hpp"
#include "document/document.hpp"
#include "document/session_file.hpp"
#include "pipeline/file_sink.hpp"
#include "pipeline/runner.hpp"
#include "steps/against.hpp"
#include "steps/recipe.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// Points on the z axis, so that every distance is a difference of heights.
class AgainstTest : public InEachMode {
 protected:
  void SetUp() override {
    InEachMode::SetUp();
    if (!IsSkipped()) engine_ = std::make_shared<Engine>(GetParam(), Graphics::opengl);
  }

  std::string column(const std::string& name, const std::vector<double>& heights, const char* crs = "none") {
    std::vector<Point> points;
    points.reserve(heights.size());
    for (const double height : heights) points.push_back({0, 0, height});
    Table table = table_of(points, {ScalarType::int32, 0.25, 0});
    table.crs = parse_system(crs);
    write_cloud(table, Selection(table.size, 0xFF), folder_.path() / name, {});
    return folder_.path() / name;
  }

  LayerPtr opened(const SavedLayer& saved, std::size_t id) {
    const auto pipeline = make_pipeline(engine_, read_source(saved.files));
    pipeline->stack().work_in_background();
    return std::make_shared<Layer>(pipeline, saved, id);
  }

  void open(const Session& session) {
    Layers layers;
    for (const SavedLayer& saved : session.layers) layers.push_back(opened(saved, layers.size()));
    document_.reset(layers, session);
  }

  /// "before" has the heights 1, 2 and 3, and "now" compares its 10 and 20 with them.
  void open_two() {
    open({{{.files = {column("before.las", {1, 2, 3})}},
           {.files = {column("now.las", {10, 20})}, .steps = steps({"against layer:1", "distance"})}}});
    before_ = document_.layers[0];
    now_ = document_.layers[1];
  }

  static std::vector<double> distances(Pipeline& pipeline) {
    const Table table = take_snapshot(pipeline).table;
    const std::span values = reference::column_named(table, "distance").stored<float>();
    return {values.begin(), values.end()};
  }
  std::vector<double> distances(const Layer& layer) {
    link_layers(document_.layers);
    return distances(*layer.pipeline);
  }
  /// With no window.
  std::vector<double> distances(const std::string& file, const std::vector<Step>& steps) {
    Pipeline pipeline(*engine_, read_source({{file}}));
    pipeline.set_steps(steps);
    return distances(pipeline);
  }
  std::vector<double> distances_by_recipe(const Layer& layer) {
    const auto recipe = folder_.write("recipe.json", recipe_text(written_in(folder_.path(), standalone_steps(layer))));
    return distances(layer.files[0], read_recipe(recipe));
  }
  std::vector<double> distances_by_session() {
    write_session(document_.session(), folder_.path() / "session.json", true);
    open(read_session(folder_.path() / "session.json"));
    return distances(*document_.layers.back());
  }

  ScratchDir folder_;
  std::shared_ptr<Engine> engine_;
  Document document_;
  LayerPtr before_;
  LayerPtr now_;
};

TEST_P(AgainstTest, AFileIsReadOnceForEveryRunAndIsNeverReplaced) {
  const std::string before = column("before.las", {1, 2, 3});
  const std::string now = column("now.las", {10});
  Runner runner({GetParam(), {parse_step("against", before), step("distance")}});
  FileSink over({before, {.force = true}});
  EXPECT_THAT(error_of([&] { runner.run(Files{{now}}, {&over}); }), HasSubstr("would replace the reference"));
  EXPECT_EQ(read_cloud({{before}}).size, 3);

  fs::remove(before);
  FileSink file({folder_.path() / "out.csv", {.fields = {"x", "y", "z", "distance"}}});
  runner.run(Files{{now}}, {&file});
  EXPECT_THAT(read_bytes(folder_.path() / "out.csv"), testing::EndsWith(",7\n"));
}

TEST_P(AgainstTest, ARecipeFindsItsReferenceBesideItself) {
  fs::create_directory(folder_.path() / "site");
  column("site/before.las", {1, 2, 3});
  const std::string now = column("now.las", {10});
  const auto with = [&](const std::string& reference) {
    const std::string text =
        R"({"cloudsieve_recipe": 1, "steps": [{"against": )" + reference + R"(}, {"distance": true}]})";
    return distances(now, read_recipe(folder_.write("site/recipe.json", text)));
  };
  EXPECT_THAT(with(R"("before.las")"), ElementsAre(7));
  EXPECT_THAT(with(R"({"files": ["before.las"], "steps": [{"range": "z::2"}]})"), ElementsAre(8));
  EXPECT_THAT(error_of([&] { with(R"("gone.las")"); }), HasSubstr("site/gone.las"));
  EXPECT_THAT(error_of([&] { with(R"({"file": "before.las"})"); }), HasSubstr(R"(there is no key "file")"));
  EXPECT_THAT(error_of([&] { with(R"("layer:1")"); }), HasSubstr("no such cloud is open"));
  EXPECT_THAT(error_of([&] { distances(now, {step("distance")}); }), HasSubstr("put --against FILE before it"));
}

TEST_P(AgainstTest, OtherSystemsAreRefusedAndUnknownUnitsAreWarnedOf) {
  const std::string utm = column("utm.las", {10}, "EPSG:32631");
  const auto warnings = [&](const std::string& file, const std::string& other) {
    Pipeline pipeline(*engine_, read_source({{file}}));
    pipeline.set_steps({parse_step("against", other), step("distance")});
    pipeline.finish();
    return pipeline.stack().warnings();
  };
  EXPECT_THAT(error_of([&] { warnings(utm, column("lambert.las", {1}, "EPSG:2154")); }),
              AllOf(HasSubstr("UTM zone 31N"), HasSubstr("lambert.las"), HasSubstr("--reproject EPSG:2154")));
  const std::string plain = column("plain.las", {1});
  EXPECT_THAT(warnings(column("feet.las", {1}, "EPSG:2992"), plain), ElementsAre(HasSubstr("as if their units")));
  EXPECT_THAT(warnings(utm, plain), IsEmpty());
}

TEST_P(AgainstTest, ALayerCountsAsItIsDrawnAndItsEditsAreFollowed) {
  open_two();
  EXPECT_THAT(distances(*now_), ElementsAre(7, 17));
  before_->pipeline->set_steps(steps({"radius 1:2"}));
  before_->visible = false;
  EXPECT_THAT(distances(*now_), ElementsAre(8, 18));
  before_->matrix = glm::translate(glm::dmat4(1), {0, 0, 4});
  EXPECT_THAT(distances(*now_), ElementsAre(4, 14));
  // Upside down, at -10 and -20.
  now_->matrix = glm::scale(glm::dmat4(1), {1, -1, -1});
  EXPECT_THAT(distances(*now_), ElementsAre(16, 26));

  const std::uint64_t revision = now_->pipeline->revision();
  before_->set_colours({.field = "x"});
  link_layers(document_.layers);
  EXPECT_EQ(now_->pipeline->revision(), revision);

  EXPECT_THAT(distances_by_recipe(*now_), ElementsAre(16, 26));
  EXPECT_THAT(distances_by_session(), ElementsAre(16, 26));
  EXPECT_FALSE(document_.has_unsaved_work());
}

TEST_P(AgainstTest, AnEditGoesDownAChainAndACycleIsRefused) {
  open_two();
  // It keeps the points of "now" that are within 8 of "before".
  now_->pipeline->set_steps(steps({"against layer:1", "distance", "range distance::8"}));
  const LayerPtr last = opened({.files = {column("last.las", {100})}, .steps = steps({"against layer:2", "distance"})},
                               document_.new_layer_id());
  document_.put(last);
  EXPECT_THAT(distances(*last), ElementsAre(90));
  before_->pipeline->set_steps(steps({"translate 0,0,18"}));
  EXPECT_THAT(distances(*last), ElementsAre(80));
  EXPECT_THAT(distances_by_recipe(*last), ElementsAre(80));

  EXPECT_FALSE(can_refer(document_.layers, *before_, *last));
  EXPECT_TRUE(can_refer(document_.layers, *last, *before_));
  before_->pipeline->set_steps(steps({"against layer:3"}));
  EXPECT_THAT(error_of([&] { link_layers(document_.layers); }), HasSubstr("each would depend on the other"));
  EXPECT_THAT(error_of([&] { distances_by_session(); }), HasSubstr("each would depend on the other"));
}

TEST_P(AgainstTest, AClosedLayerGoesOnAsItWas) {
  open_two();
  before_->pipeline->set_steps(steps({"range z::2"}));
  link_layers(document_.layers);
  document_.close(before_->id);
  document_.history = History(document_.layers);
  before_.reset();
  EXPECT_THAT(distances(*now_), ElementsAre(8, 18));
  EXPECT_THAT(distances_by_session(), ElementsAre(8, 18));
}

TEST_P(AgainstTest, WhatIsAppliedNoLongerFollowsUntilThatIsUndone) {
  open_two();
  now_->matrix = glm::translate(glm::dmat4(1), {0, 0, 1});
  link_layers(document_.layers);
  document_.history.apply(*now_);
  before_->pipeline->set_steps(steps({"range z::1"}));
  EXPECT_THAT(distances(*now_), ElementsAre(8, 18));
  EXPECT_THAT(distances_by_recipe(*now_), ElementsAre(8, 18));
  document_.history.undo();
  document_.history.undo();
  before_->pipeline->set_steps(steps({"range z::2"}));
  EXPECT_THAT(distances(*now_), ElementsAre(9, 19));
}

TEST_P(AgainstTest, ARecipeIsRefusedWhereItWouldGiveOtherNumbers) {
  open_two();
  before_->choice.drop_zero = true;
  link_layers(document_.layers);
  EXPECT_THAT(error_of([&] { standalone_steps(*now_); }), HasSubstr("before.las is a choice of frames"));
  EXPECT_THAT(document_.session_warnings(), IsEmpty());
  document_.close(before_->id);
  EXPECT_THAT(document_.session_warnings(), ElementsAre(HasSubstr("will open with other numbers")));
}

RUN_IN_EACH_MODE(AgainstTest);

}  // namespace
}  // namespace cloudsieve
