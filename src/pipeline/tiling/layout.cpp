#include "pipeline/tiling/layout.hpp"

#include <optional>

namespace cloudsieve::tiling {
namespace {

constexpr double margin_share = 0.04;

/// The margin that holds that share of the tile's samples.
double margin_for(const Rectangle& own, std::size_t count, std::span<const Xy> all) {
  std::vector<double> outside;
  for (const Xy& sample : all) {
    if (!own.holds(sample)) outside.push_back(-own.depth_of(sample));
  }
  if (outside.empty()) return 0;
  const auto last = outside.begin() + std::min<std::ptrdiff_t>(margin_share * count, std::ssize(outside) - 1);
  std::ranges::nth_element(outside, last);
  return *last;
}

struct Cut {
  std::size_t axis;
  double at;
  double length;  ///< Of the samples' middle half, along the axis.
};

/// Across the longer side. It leaves samples on both sides.
std::optional<Cut> cut_of(std::span<const Xy> samples, double share) {
  std::optional<Cut> best;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    std::vector<double> values;
    for (const Xy& sample : samples) values.push_back(sample[axis]);
    std::ranges::sort(values);
    const auto least_cut = std::ranges::upper_bound(values, values[0]);
    if (least_cut == values.end()) continue;
    const Cut cut{axis, std::max(values[static_cast<std::size_t>(share * values.size())], *least_cut),
                  values[values.size() * 3 / 4] - values[values.size() / 4]};
    if (!best || cut.length > best->length) best = cut;
  }
  return best;
}

/// `seen` has the samples of the rectangle and its margin.
void divide(const Rectangle& own, std::span<const Xy> seen, std::span<const Xy> all, const TileRule& rule,
            std::vector<Tile>& tiles) {
  std::vector<Xy> inside;
  std::ranges::copy_if(seen, std::back_inserter(inside), [&](const Xy& sample) { return own.holds(sample); });
  const double load = static_cast<double>(seen.size()) * (rule.radius > 0 ? 1 : 1 + margin_share);
  const double parts = std::ceil(load / rule.most_samples);
  const auto cut = parts > 1 && !inside.empty() ? cut_of(inside, std::floor(parts / 2) / parts) : std::nullopt;
  // Tiles that are narrower than their margins would multiply the work, and hardly save memory.
  if (!cut || 2 * cut->length < rule.radius) {
    tiles.push_back(
        {own, own.grown(rule.radius > 0 ? rule.radius : margin_for(own, inside.size(), all), rule.precision)});
    return;
  }
  inside = {};
  for (const bool is_high : {false, true}) {
    Rectangle half = own;
    (is_high ? half.min : half.max)[cut->axis] = cut->at;
    const Rectangle wide = half.grown(rule.radius, rule.precision);
    std::vector<Xy> its;
    std::ranges::copy_if(seen, std::back_inserter(its), [&](const Xy& sample) { return wide.holds(sample); });
    divide(half, its, all, rule, tiles);
  }
}

}  // namespace

std::vector<Tile> lay_tiles(std::span<const Xy> samples, const TileRule& rule) {
  std::vector<Tile> tiles;
  divide({}, samples, samples, rule, tiles);
  return tiles;
}

}  // namespace cloudsieve::tiling
