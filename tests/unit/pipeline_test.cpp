#include "pipeline/pipeline.hpp"

#include <cstring>
#include <numeric>
#include <random>

#include "pipeline/export.hpp"
#include "pipeline/extremes.hpp"
#include "pipeline/value_text.hpp"
#include "support/clouds.hpp"
#include "support/files.hpp"
#include "support/modes.hpp"
#include "unit/reference.hpp"

namespace cloudsieve {
namespace {

using enum ScalarType;
using reference::Kept;

/// Segments of two blocks.
constexpr CloudOptions small_segments{.segment_shift = 12};
constexpr std::array<std::size_t, 6> sizes{0, 1, 1025, 4096, 4097, 11'003};

enum class Values : std::uint8_t { mixed, with_nan, equal, negative };

/// A field of every type. "slope" follows x, so that thresholds on it settle whole blocks.
Table random_table(std::size_t size, Values kind, Encoding position, std::mt19937& random) {
  const auto draw = [&](double low, double high, bool is_real) {
    std::vector<double> values(size);
    for (double& value : values) {
      value = kind == Values::equal ? low / 4 + high / 3 : std::uniform_real_distribution(low, high)(random);
      if (kind == Values::negative && low < 0) value = -std::abs(value) - 1;
      if (kind == Values::with_nan && is_real && random() % 40 == 0) {
        value = std::array{double{NAN}, -double{NAN}, HUGE_VAL, -HUGE_VAL, -0.0, 0.0}[random() % 6];
      }
    }
    return values;
  };
  Table table{.name = "random", .size = size};
  for (const char* axis : {"x", "y", "z"})
    add_column(table, {axis, position}, draw(-100, 100, is_float(position.type)));
  for (const ScalarType type : {int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float64}) {
    const double reach = is_float(type) ? 1e6 : std::min(std::exp2(8.0 * size_of(type) - 1) - 2, 1e15);
    const bool is_signed = is_float(type) || is_signed_integer(type);
    add_column(table, {std::string(name_of(type)), {type}},
               draw(is_signed ? -reach : 0, is_signed ? reach : 2 * reach, is_float(type)));
  }
  std::vector<double> slope(size);
  for (std::size_t i = 0; i < size; ++i) slope[i] = 2 * table.columns[0].value(i);
  add_column(table, {"slope", {float32}}, slope);
  return table;
}

Step random_range(const Table& table, std::mt19937& random) {
  const Column& column = table.columns[random() % table.columns.size()];
  const auto bound = [&](int direction) -> Bound {
    const auto amount = static_cast<double>(random() % 160) / 4;
    switch (random() % 5) {
      case 0: return {};
      case 1: return {Bound::Kind::percentile, 50 + direction * (10 + amount)};
      case 2: return {Bound::Kind::deviations, direction * (0.31 + amount / 20)};
      default: {
        // A point's own value, or one just beside it, from the outer two fifths.
        const auto values = reference::sorted_values(column, reference::finite(table));
        if (values.empty()) return {Bound::Kind::value, 0};
        const double value = values[static_cast<std::size_t>((50 + direction * (9 + amount)) / 100 * values.size())];
        return {Bound::Kind::value,
                std::isinf(value) ? 0 : value + (random() % 2 == 0 ? 0 : 0.3 * column.field.encoding.scale)};
      }
    }
  };
  return range_step({column.field.name, bound(-1), bound(1)});
}

std::vector<std::uint32_t> histogram(const Column& column, const Kept& live, const Kept& kept) {
  const auto finite_values = [&](const Kept& points) {
    auto values = reference::sorted_values(column, points);
    std::erase_if(values, [](double value) { return std::isinf(value); });
    return values;
  };
  const std::vector<double> all = finite_values(live);
  const Encoding& encoding = column.field.encoding;
  std::vector<std::uint32_t> bins(histogram_bins);
  for (const double value : finite_values(kept)) {
    const double span = (all.back() - all.front()) / encoding.scale;
    double place = (value - all.front()) / encoding.scale;
    if (is_float(encoding.type)) {
      place = span > 0 ? std::min(place / span * histogram_bins, histogram_bins - 1.0) : 0;
    } else {
      double width = 1;
      while (std::rint(span) / width >= histogram_bins) width *= 2;
      place = std::rint(place) / width;
    }
    ++bins[static_cast<std::size_t>(place)];
  }
  return bins;
}

/// A float within rounding of a bin's edge may fall on either side of it.
void expect_histogram(std::span<const std::uint32_t> found, const std::vector<std::uint32_t>& expected,
                      ScalarType type) {
  std::int64_t lead = 0;
  for (std::size_t bin = 0; bin < histogram_bins; ++bin) {
    lead += std::int64_t{found[bin]} - expected[bin];
    ASSERT_LE(std::abs(lead), is_float(type) ? 2 : 0) << "bin " << bin;
  }
  EXPECT_EQ(lead, 0);
}

/// Checks all that the pipeline computes, given the points that reach its first step, and returns the survivors.
Kept expect_matches_reference(Pipeline& pipeline, const Table& table, const Kept& live) {
  const Numbers& numbers = pipeline.wait_for_numbers();
  std::vector<Kept> masks{live};
  for (const Step& step : pipeline.steps()) masks.push_back(reference::range(table, threshold_of(step), masks.back()));
  const Kept& kept = masks.back();
  EXPECT_TRUE(unpacked(take_snapshot(pipeline).kept, table.size) == kept);
  EXPECT_EQ(numbers.kept, std::ranges::count(kept, true));
  EXPECT_EQ(numbers.bounds, reference::bounds(table, kept));
  for (std::size_t i = 0; i < pipeline.steps().size(); ++i) {
    SCOPED_TRACE(to_text(pipeline.steps()[i]));
    const Numbers::OfStep& step = numbers.steps[i];
    const Column& column = reference::column_named(table, step.field.name);
    EXPECT_EQ(step.kept, std::ranges::count(masks[i + 1], true));
    expect_histogram(step.incoming, histogram(column, live, masks[i]), step.field.encoding.type);
    expect_histogram(step.surviving, histogram(column, live, kept), step.field.encoding.type);
  }
  return kept;
}

void expect_field_extents(Pipeline& pipeline, const Table& table, const Kept& kept) {
  for (const auto& [field, keys, holders] : field_extents(pipeline)) {
    auto values = reference::sorted_values(reference::column_named(table, field.name), kept);
    std::erase_if(values, [](double value) { return std::isinf(value); });
    ASSERT_EQ(keys.empty(), values.empty()) << field.name;
    if (values.empty()) continue;
    EXPECT_EQ(value_of(field.encoding, keys.low), values.front()) << field.name;
    EXPECT_EQ(value_of(field.encoding, keys.high), values.back()) << field.name;
    const Column& column = reference::column_named(table, field.name);
    std::size_t first = 0;
    while (!kept[first] || column.value(first) != values.back()) ++first;
    EXPECT_EQ(holders[1].source_index, first) << field.name;
    EXPECT_EQ(holders[1].position[2], table.columns[2].value(first)) << field.name;
  }
}

/// A column as it lies in the VBOs.
std::vector<std::uint32_t> resident_numbers(Pipeline& pipeline, const std::string& name) {
  ResidentCloud& cloud = pipeline.cloud();
  const Mapping mapping(*cloud.engine().device);
  ResidentColumn& column = *cloud.schema().require(name, "");
  cloud.view(column);
  std::vector<std::uint32_t> numbers(cloud.layout().points);
  for (std::uint32_t i = 0; i < cloud.layout().segments(); ++i) {
    cloud.engine().device->download(&numbers[cloud.layout().first_of(i)], column.segment(i).data(),
                                    4 * cloud.layout().points_in(i));
  }
  return numbers;
}

class SceneTest : public InEachMode {
 protected:
  std::uint64_t kept_by(const Table& table, const std::string& text) {
    Engine engine(GetParam(), Graphics::none);
    Pipeline pipeline(engine, table, {.order = Order::file});
    pipeline.set_steps({step(text)});
    return pipeline.wait_for_numbers().kept;
  }
};
RUN_IN_EACH_MODE(SceneTest);

TEST_P(SceneTest, ThresholdsMatchBruteForceAsTheyAreEdited) {
  Engine engine(GetParam(), Graphics::opengl);
  constexpr std::array<Encoding, 4> positions{{{float32}, {int32, 0.01, -5000}, {float64}, {int16}}};
  unsigned seed = 0;
  for (const std::size_t size : sizes) {
    for (const Values kind : {Values::mixed, Values::with_nan, Values::equal, Values::negative}) {
      std::mt19937 random(++seed);
      SCOPED_TRACE(testing::Message() << "size " << size << ", seed " << seed);
      const Table table = random_table(size, kind, positions[(seed + seed / 4) % 4], random);
      Pipeline pipeline(engine, table, {seed % 3 == 0 ? Order::file : Order::spatial, small_segments.segment_shift});
      pipeline.enable_histograms();
      const Kept live = reference::finite(table);
      EXPECT_EQ(pipeline.cloud().finite_points(), std::ranges::count(live, true));
      std::vector<Step> list;
      Kept kept;
      for (int edit = 0; edit < 10; ++edit) {
        if (edit < 3 || edit == 8) list.emplace_back();
        if (edit == 6) list.erase(list.begin());
        (edit < 3 || edit == 8 ? list.back() : list[random() % list.size()]) = random_range(table, random);
        pipeline.set_steps(list);
        kept = expect_matches_reference(pipeline, table, live);
      }
      expect_field_extents(pipeline, table, kept);
    }
  }
}

TEST_P(SceneTest, ApplyIsAStablePartitionOfEachSegmentAndUndoReversesIt) {
  Engine engine(GetParam(), Graphics::opengl);
  for (const std::size_t size : sizes) {
    SCOPED_TRACE(size);
    std::mt19937 random(size);
    Table table = random_table(size, Values::with_nan, {float32}, random);
    std::vector<double> ids(size);
    std::iota(ids.begin(), ids.end(), 0);
    add_column(table, {"id", {uint32}}, ids);
    Pipeline pipeline(engine, table, small_segments);
    pipeline.enable_histograms();

    std::vector<Kept> live{reference::finite(table)};
    std::vector<std::vector<std::uint32_t>> orders{resident_numbers(pipeline, "id")};
    const std::vector<std::string> texts{"range slope:p20:", "range uint8::200", "range z:1000:"};
    for (const std::string& text : texts) {
      pipeline.set_steps({step(text)});
      live.push_back(expect_matches_reference(pipeline, table, live.back()));
      pipeline.apply();
      auto expected = orders.back();
      for (std::size_t first = 0; first < size; first += 4096) {
        std::stable_partition(&expected[first], expected.data() + std::min(first + 4096, size),
                              [&](std::uint32_t id) { return live.back()[id]; });
      }
      EXPECT_TRUE(resident_numbers(pipeline, "id") == expected);
      orders.push_back(expected);
      EXPECT_TRUE(pipeline.steps().empty());
      expect_matches_reference(pipeline, table, live.back());
    }
    for (std::size_t i = texts.size(); i-- > 0;) {
      pipeline.undo();
      EXPECT_EQ(pipeline.steps(), steps({texts[i]}));
      EXPECT_TRUE(resident_numbers(pipeline, "id") == orders[i]);
      // Most fields first reach the device here, in a cloud that is still partitioned.
      expect_field_extents(pipeline, table, expect_matches_reference(pipeline, table, live[i]));
    }
    EXPECT_FALSE(pipeline.can_undo());
  }
}

TEST_P(SceneTest, APrintedValueMatchesItsPoint) {
  Table table = table_of({{0.1, 0, 0}, {0.2, 0, 0}, {-0.0, 0, 0}}, {float32});
  add_column(table, {"fine", {int32, 1.16451354e-06, 1692500.352}}, {1694038.4456, 1694038.4457, 1694539.677});
  add_column(table, {"grid", {int32, 0.01, 0}}, {848935.2, 848935.21, 848935.19});
  std::ranges::copy(std::array{~0ULL, ~0ULL - 1, 0ULL},
                    table.add({"nanoseconds", {uint64}}).stored<std::uint64_t>().begin());
  EXPECT_EQ(kept_by(table, "range x:0.1:0.1"), 1);
  EXPECT_EQ(kept_by(table, "range x:0:0"), 1);
  EXPECT_EQ(kept_by(table, "range grid:848935.2:848935.2"), 1);
  EXPECT_EQ(kept_by(table, "range grid:848935.2001:848935.2099"), 0);
  EXPECT_EQ(kept_by(table, "range grid:-1e300:1e300"), 3);
  EXPECT_EQ(kept_by(table, "range grid:1e300:"), 0);
  EXPECT_EQ(kept_by(table, "range nanoseconds:18446744073709551615:"), 1);
  EXPECT_EQ(kept_by(table, "range nanoseconds::-1"), 0);
  for (std::size_t i = 0; i < table.size; ++i) {
    const Column& fine = table.columns[3];
    const std::string text = value_text(fine.field.encoding, fine.stored<std::uint32_t>()[i] ^ 0x8000'0000U);
    EXPECT_EQ(kept_by(table, fmt::format("range fine:{0}:{0}", text)), 1) << text;
  }
}

TEST_P(SceneTest, APercentilesRankIsExact) {
  std::vector<Point> line(100);
  for (std::size_t i = 0; i < line.size(); ++i) line[i][0] = static_cast<double>(i);
  for (const int percent : {1, 7, 14, 28, 55, 100})
    EXPECT_EQ(kept_by(table_of(line), fmt::format("range x::p{}", percent)), percent);
  EXPECT_EQ(kept_by(table_of(line), "range x::p0"), 1);
}

TEST_P(SceneTest, StepsThatDoNotFitChangeNothing) {
  Engine engine(GetParam(), Graphics::opengl);
  Pipeline pipeline(engine, table_of({{0, 0, 1}, {0, 0, 2}}));
  pipeline.set_steps({step("range z:2:")});
  EXPECT_EQ(error_of([&] { pipeline.set_steps(steps({"range z::", "range w::"})); }),
            R"(no field "w" in test; it has x, y, z)");
  EXPECT_EQ(pipeline.wait_for_numbers().kept, 1);
}

TEST_P(SceneTest, TheSampleIsTheSameOnEveryDeviceAndInAnyOrder) {
  const auto generate = [](Backend backend, Graphics graphics, Sample sample, CloudOptions options) {
    Engine engine(backend, graphics);
    Pipeline pipeline(engine, sample, options);
    return take_snapshot(pipeline).table;
  };
  const Table expected = generate(Backend::cpu, Graphics::none, {300'000}, {.order = Order::file});
  const Table table = generate(GetParam(), Graphics::opengl, {300'000}, {.segment_shift = 18});
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const std::size_t bytes = table.size * size_of(table.columns[i].field.encoding.type);
    EXPECT_EQ(std::memcmp(table.columns[i].data(), expected.columns[i].data(), bytes), 0)
        << table.columns[i].field.name;
  }
  const auto classes =
      reference::sorted_values(reference::column_named(table, "classification"), reference::finite(table));
  for (const double kind : {2, 5, 6, 7, 9, 18}) EXPECT_TRUE(std::ranges::binary_search(classes, kind)) << kind;
  const Table reseeded = generate(GetParam(), Graphics::none, {300'000, 2}, {.order = Order::file});
  EXPECT_NE(std::memcmp(reseeded.columns[2].data(), expected.columns[2].data(), 4 * table.size), 0);
}

}  // namespace
}  // namespace cloudsieve
