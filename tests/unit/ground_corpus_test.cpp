// The ground filter's defaults, against the labels of the ISPRS filter test and the classes of real deliveries.

#include <gtest/gtest.h>

#include "formats/read.hpp"
#include "pipeline/export.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

/// For each class that `field` has: how many points, and how many of those were taken for ground.
struct Tally {
  std::array<double, 256> points{};
  std::array<double, 256> ground{};
};

class GroundCorpus : public InEachMode {
 protected:
  static Tally tally(const std::filesystem::path& file, const std::string& field) {
    Engine engine(GetParam(), Graphics::opengl);
    Pipeline pipeline(engine, read_cloud({{file}}));
    pipeline.set_steps(steps({"set truth=" + field, "set classification=0", "ground auto"}));
    const Table table = take_snapshot(pipeline).table;
    const Column& truth = reference::column_named(table, "truth");
    const Column& found = reference::column_named(table, "classification");
    Tally tally;
    for (std::size_t i = 0; i < table.size; ++i) {
      const auto code = static_cast<std::size_t>(truth.value(i));
      tally.points[code] += 1;
      tally.ground[code] += found.value(i) == 2 ? 1 : 0;
    }
    return tally;
  }
};

TEST_P(GroundCorpus, MeetsItsAccuracyOnTheIsprsSamples) {
  const std::filesystem::path folder = corpus_dir() / "ground";
  if (!exists(folder)) GTEST_SKIP() << "no corpus";
  const std::array samples{11, 21, 23, 31, 42, 52, 54, 71};
  double error = 0;
  double kappa = 0;
  for (const int sample : samples) {
    const auto [points, ground] = tally(folder / fmt::format("samp{}.laz", sample), "user_data");
    const double all = points[1] + points[2];
    const double agreement = (ground[2] + points[1] - ground[1]) / all;
    const double found = (ground[1] + ground[2]) / all;
    const double by_chance = found * points[2] / all + (1 - found) * points[1] / all;
    error += (1 - agreement) / samples.size();
    kappa += (agreement - by_chance) / (1 - by_chance) / samples.size();
  }
  EXPECT_LE(error, 0.04);
  EXPECT_GE(kappa, 0.89);
}

TEST_P(GroundCorpus, FindsTheProducersGroundAndNoneOfTheirBuildings) {
  const std::filesystem::path folder = corpus_dir() / "las";
  if (!exists(folder)) GTEST_SKIP() << "no corpus";
  for (const char* name : {"ign_77060_627755.laz", "autzen_trim.laz"}) {
    const auto [points, ground] = tally(folder / name, "classification");
    EXPECT_GE(ground[2], 0.99 * points[2]) << name;
    EXPECT_LE(ground[5] + ground[6], 0.02 * (points[5] + points[6])) << name;
  }
}

RUN_IN_EACH_MODE(GroundCorpus);

}  // namespace
}  // namespace cloudsieve
