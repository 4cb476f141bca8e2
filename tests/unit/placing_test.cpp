#include "document/placing.hpp"

#include <gmock/gmock.h>

#include <glm/ext/matrix_transform.hpp>
#include <glm/geometric.hpp>

#include "core/rigid.hpp"
#include "document/convergence.hpp"
#include "document/picked_pairs.hpp"
#include "document/references.hpp"
#include "support/clouds.hpp"
#include "support/modes.hpp"

namespace cloudsieve {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;

glm::dmat4 shift(double x, double y, double z) { return glm::translate(glm::dmat4(1), {x, y, z}); }

/// A scan, and then the site that it is of. The scan is 0.5 too high.
class Placing : public InEachMode {
 protected:
  void SetUp() override {
    InEachMode::SetUp();
    if (IsSkipped() || HasFatalFailure()) return;
    engine_.emplace(GetParam(), Graphics::opengl);
    for (const double rise : {0.5, 0.0}) {
      std::vector<Point> points;
      for (int x = 0; x < 40; ++x) {
        for (int y = 0; y < 40; ++y)
          points.push_back({1.0 * x, 1.0 * y, rise + 2 * std::sin(0.2 * x) + std::cos(0.3 * y)});
      }
      layers_.push_back(std::make_shared<Layer>(std::make_shared<Pipeline>(*engine_, table_of(points))));
      layers_.back()->id = layers_.size() - 1;
    }
  }

  Layer& scan() { return *layers_[0]; }
  /// Where the scan's origin is drawn.
  glm::dvec3 origin() { return scan().placed(vector_of(moved_by(scan().pipeline->moved(), {}))); }
  glm::dvec3 settled_origin() {
    link_layers(layers_);
    scan().pipeline->finish();
    return origin();
  }
  std::vector<std::string_view> kinds() {
    std::vector<std::string_view> names;
    for (const Step& each : scan().pipeline->steps()) names.push_back(each.kind->name);
    return names;
  }

  std::optional<Engine> engine_;
  Layers layers_;
};
RUN_IN_EACH_MODE(Placing);

TEST_P(Placing, AMoveChangesTheMatrixUntilThereIsAFitAndThenItsStart) {
  move_layer(scan(), shift(100, 0, 0));
  move_layer(scan(), shift(-99.7, 0, 0));
  EXPECT_THAT(kinds(), ElementsAre());
  EXPECT_EQ(add_fit(scan(), step("align 2"), "layer:2"), 2);
  EXPECT_THAT(kinds(), ElementsAre("matrix", "against", "align"));
  EXPECT_FALSE(scan().is_moved());
  EXPECT_LT(glm::distance(settled_origin(), {0, 0, -0.5}), 1e-6);

  move_layer(scan(), shift(0, 0, 50));
  EXPECT_THAT(kinds(), ElementsAre("matrix", "against", "align"));
  EXPECT_LT(glm::distance(settled_origin(), {0, 0, 49.5}), 1e-6);
  move_layer(scan(), shift(0.2, 0, -50));
  EXPECT_LT(glm::distance(settled_origin(), {0, 0, -0.5}), 1e-6);
  EXPECT_LT(distance_between(moved_by(whole_motion(scan()), {}), {0, 0, -0.5}), 1e-6);
}

TEST_P(Placing, AFitGoesAfterWhatChoosesItsPointsAndBeforeWhatMeasures) {
  scan().pipeline->set_steps(steps({"range x::30", "against layer:2", "distance"}));
  move_layer(scan(), shift(0, 0.2, 0));
  EXPECT_EQ(add_fit(scan(), step("align 2:whole"), "layer:2"), 3);
  EXPECT_THAT(kinds(), ElementsAre("range", "matrix", "against", "align", "distance"));
  settled_origin();
  scan().pipeline->set_steps([&] {
    std::vector<Step> all = scan().pipeline->steps();
    all.push_back(step("range distance::0.0001"));
    return all;
  }());
  EXPECT_EQ(scan().pipeline->wait_for_numbers().kept, 1600);
}

TEST_P(Placing, TheLayerGlidesToItsFitAndDoesNotJumpWhenThePointsMove) {
  Pipeline& pipeline = *scan().pipeline;
  pipeline.stack().work_in_background();
  add_fit(scan(), step("align 2"), "layer:2");
  link_layers(layers_);
  Convergence convergence;
  std::vector<double> heights;
  for (int frame = 0; frame < 3 || convergence.is_moving(); ++frame) {
    convergence.update(layers_, frame / 50.0);
    heights.push_back(origin().z);
    pipeline.stack().wait({});
    // One frame sees the last pose of a fit that is still under way.
    if (frame > 0) pipeline.poll();
  }
  EXPECT_EQ(heights.front(), 0);
  EXPECT_NEAR(heights.back(), -0.5, 1e-6);
  EXPECT_EQ(scan().fitting, glm::dmat4(1));
  for (std::size_t i = 1; i < heights.size(); ++i) {
    EXPECT_LT(heights[i], heights[i - 1]) << i;
    EXPECT_GT(heights[i], heights[i - 1] - 0.1) << i;
  }
}

TEST_P(Placing, PairsGiveTheirResidualsAndFollowTheirLayers) {
  PickedPairs pairs;
  // A square, and one that is turned, far off and 1% larger.
  for (const auto& [x, y] : {std::pair{3.0, 4.0}, {-4.0, 3.0}, {-3.0, -4.0}, {4.0, -3.0}}) {
    EXPECT_EQ(pairs.fit().has_value(), pairs.all().size() == 3);
    pairs.add(scan(), point_on(*layers_[1], {652'000 - 1.01 * y, 6'861'000 + 1.01 * x, 9}),
              point_on(scan(), {x, y, 0}));
  }
  const PickedPairs::Fit fit = pairs.fit().value();
  EXPECT_THAT(fit.residuals, Each(DoubleNear(0.05, 1e-8)));
  EXPECT_NEAR(fit.rms, 0.05, 1e-8);
  move_layer(scan(), fit.motion);
  pairs.follow(layers_);
  for (const auto& [from, to] : pairs.all()) EXPECT_NEAR(glm::distance(from.position, to.position), 0.05, 1e-8);

  EXPECT_THROW(pairs.add(scan(), point_on(scan(), {0, 0, 0}), point_on(scan(), {1, 0, 0})), Error);
  pairs.follow(std::span(layers_).first(1));
  EXPECT_TRUE(pairs.all().empty());
}

}  // namespace
}  // namespace cloudsieve
