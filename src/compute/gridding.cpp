#include "compute/gridding.hpp"

#include <vector>

#include "compute/tally.hpp"
#include "core/grid_axis.hpp"

namespace cloudsieve {
namespace {

constexpr std::uint32_t outside = ~0U;
/// Even, so that the last leaves the values. Each looks a cell further.
constexpr int smoothing_passes = 8;

/// The least key of each cell from `first` to `last`, both included.
std::vector<Key> faces_of(const Encoding& encoding, double size, std::int64_t first, std::int64_t last) {
  const GridAxis axis(size, encoding);
  const KeyRange all = finite_keys(encoding.type);
  std::vector<Key> faces;
  Key low = all.low;
  for (std::int64_t cell = first; cell <= last; ++cell) {
    for (Key high = all.high + 1; low < high;) {
      const Key middle = low + (high - low) / 2;
      const double value = value_of(encoding, middle);
      if (axis.can_number(value) ? axis.cell(value) >= static_cast<double>(cell) : value > 0) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    faces.push_back(low);
  }
  return faces;
}

/// Finds a coordinate's cell without doubles: floats guess it, and the faces' keys settle it.
struct Locator {
  ColumnView column;
  const Key* faces;
  std::uint32_t cells;
  KeyRange keys;       ///< Of all the cells.
  float start;         ///< Where the least of those lies, in cells.
  float cells_a_step;  ///< Of the stored number.

  [[nodiscard]] HOST_DEVICE bool may_hold(std::uint32_t block) const {
    return column.blocks == nullptr || !column.blocks[block].finite.common(keys).empty();
  }

  [[nodiscard]] HOST_DEVICE std::uint32_t cell_of(std::uint32_t point) const {
    const Key key = column.key_at(point);
    if (!keys.holds(key)) return outside;
    const ScalarType type = column.encoding.type;
    const float steps = type == ScalarType::int32     ? static_cast<float>(static_cast<std::uint32_t>(key - keys.low))
                        : type == ScalarType::float32 ? float_of(key) - float_of(keys.low)
                                                      : static_cast<float>(double_of(key) - double_of(keys.low));
    const float guess = start + steps * cells_a_step;
    std::uint32_t cell = guess > 0 ? static_cast<std::uint32_t>(std::min(guess, static_cast<float>(cells - 1))) : 0;
    while (key < faces[cell]) --cell;
    while (key >= faces[cell + 1]) ++cell;
    return cell;
  }
};

/// Goes through the eight points of a group. Those that follow one another in a cell reach it together.
struct TallyGroup {
  TalliedPoints points;
  Tallies tallies;
  Locator x;
  Locator y;
  KeyRange finite;
  bool finds_levels;  ///< The pass before digits are summed.

  struct Run {
    std::uint32_t cell = outside;
    std::uint32_t count = 0;
    std::uint32_t level = 0;
    std::uint64_t word = 0;  ///< Or the high digit's sum.
    std::uint64_t low_digit = 0;
  };

  [[nodiscard]] HOST_DEVICE Run begin(std::uint32_t cell) const {
    if (tallies.sums_digits()) return {cell, 0, finds_levels ? 0 : *Tally(tallies, cell).level()};
    return {cell, 0, 0, tallies.reduction == Reduction::mean ? 0 : ~Key{0}};
  }

  HOST_DEVICE void extend(Run& run, Key key) const {
    ++run.count;
    if (tallies.sums_digits()) {
      const Digits digits(stored_as<double>(tallies.encoding.type, key));
      if (finds_levels) run.level = std::max(run.level, digits.level());
      const auto [high, low] = digits.at(run.level);
      run.word += high;
      run.low_digit += low;
    } else if (tallies.reduction == Reduction::mean) {
      run.word += key - KeyCodec<Key>(tallies.encoding.type).sign;
    } else {
      run.word = std::min(run.word, tallies.reduction == Reduction::max ? ~key : key);
    }
  }

  HOST_DEVICE void end(const Run& run) const {
    if (run.count == 0) return;
    const Tally tally(tallies, run.cell);
    if (finds_levels) return tally.raise_level(run.level);
    add_to(tally.count(), run.count);
    if (tallies.sums_digits()) {
      add_to(tally.digit(run.level), run.word);
      if (run.low_digit != 0) add_to(tally.digit(run.level - 1), run.low_digit);
    } else if (tallies.reduction == Reduction::mean) {
      add_to(tally.word(), run.word);
    } else if (!is_count(tallies.reduction)) {
      lower_to(tally.word(), run.word);
    }
  }

  HOST_DEVICE void operator()(std::uint32_t group) const {
    std::uint32_t bits = points.kept[group];
    if (bits == 0 || !x.may_hold(group / block_groups) || !y.may_hold(group / block_groups)) return;
    Run run;
    for (; bits != 0; bits &= bits - 1) {
      const std::uint32_t point = group * group_points + lowest_one(bits);
      const std::uint32_t column = x.cell_of(point);
      const std::uint32_t row = y.cell_of(point);
      const Key key = points.value.key_at(point);
      if (column == outside || row == outside || !finite.holds(key)) continue;
      if (const std::uint32_t cell = (y.cells - 1 - row) * x.cells + column; cell != run.cell) {
        end(run);
        run = begin(cell);
      }
      extend(run, key);
    }
    end(run);
  }
};

struct ReduceCell {
  Tallies tallies;
  CellRange cells;
  float* values;

  [[nodiscard]] HOST_DEVICE double value(const Tally& tally) const {
    const Encoding& encoding = tallies.encoding;
    const std::uint32_t count = *tally.count();
    if (tallies.reduction == Reduction::count) return count;
    if (tallies.reduction == Reduction::density) return count / (tallies.cell * tallies.cell);
    if (count == 0) return no_value;
    if (tallies.reduction != Reduction::mean)
      return value_of(encoding, tallies.reduction == Reduction::max ? ~*tally.word() : *tally.word());
    const auto sum = [](const std::uint64_t* word) { return static_cast<std::int64_t>(*word); };
    const std::uint32_t level = *tally.level();
    const double stored = tallies.sums_digits()
                              ? Digits::mean(level, sum(tally.digit(level)), sum(tally.digit(level - 1)), count)
                              : static_cast<double>(sum(tally.word())) / count;
    return encoding.is_scaled() ? stored * encoding.scale + encoding.offset : stored;
  }

  HOST_DEVICE void operator()(std::uint32_t index) const {
    const auto columns = static_cast<std::uint32_t>(cells.columns());
    const Tally tally(tallies, tallies.cells.index(cells.west + index % columns, cells.north - 1 - index / columns));
    const auto result = static_cast<float>(value(tally));
    // The back ends convert a NaN to different bits.
    values[index] = std::isnan(result) ? no_value : result;
  }
};

/// What an empty cell has learnt of the data around it.
struct Gap {
  static constexpr std::int32_t far = 1 << 30;

  float mean;
  float weight;
  std::int32_t rows_to_data;  ///< To the nearest in its column, southward; 0 if it has data itself.
};
static_assert(sizeof(Gap) == Gridding::fill_bytes_per_cell);

struct Holes {
  float* values;
  Gap* gaps;
  std::int32_t columns;
  std::int32_t rows;
};

struct MeasureColumn : Holes {
  HOST_DEVICE void operator()(std::uint32_t column) const {
    const auto index = [&](std::int32_t row) { return std::int64_t{row} * columns + column; };
    for (std::int32_t row = 0, last = -Gap::far; row < rows; ++row) {
      if (!std::isnan(values[index(row)])) last = row;
      gaps[index(row)] = {0, 0, last - row};
    }
    for (std::int32_t row = rows - 1, next = Gap::far + rows; row >= 0; --row) {
      std::int32_t& way = gaps[index(row)].rows_to_data;
      if (way == 0) next = row;
      if (next - row < -way) way = next - row;
    }
  }
};

/// Walks one of the lines that go `right` and `down` with each step.
struct BridgeLine : Holes {
  std::int32_t right;
  std::int32_t down;
  std::int32_t span;

  [[nodiscard]] constexpr std::uint32_t lines() const {
    return down == 0 ? rows : right == 0 ? columns : columns + rows - 1;
  }

  HOST_DEVICE void operator()(std::uint32_t line) const {
    // A line starts in the top row, or else at a side.
    const std::int32_t along_top = down == 0 ? 0 : columns;
    const bool is_at_top = static_cast<std::int32_t>(line) < along_top;
    std::int32_t column = is_at_top ? static_cast<std::int32_t>(line) : right > 0 ? 0 : columns - 1;
    std::int32_t row = is_at_top ? 0 : static_cast<std::int32_t>(line) - along_top + down;
    const std::int64_t stride = std::int64_t{down} * columns + right;
    const auto step_squared = static_cast<float>(right * right + down * down);
    float before = 0;
    for (std::int32_t steps = span + 1; row < rows && column >= 0 && column < columns;
         row += down, column += right, ++steps) {
      const std::int64_t index = std::int64_t{row} * columns + column;
      const float value = values[index];
      if (std::isnan(value)) continue;
      for (std::int32_t back = 1; back < steps && steps <= span; ++back) {
        Gap& gap = gaps[index - back * stride];
        const float between = value + (before - value) * (static_cast<float>(back) / static_cast<float>(steps));
        const float weight = 1 / (static_cast<float>(back) * static_cast<float>(steps - back) * step_squared);
        gap.weight += weight;
        gap.mean += (between - gap.mean) * (weight / gap.weight);
      }
      before = value;
      steps = 0;
    }
  }
};

struct FillCell : Holes {
  std::int64_t radius_squared;

  HOST_DEVICE void operator()(std::uint32_t index) const {
    const Gap own = gaps[index];
    if (own.rows_to_data == 0) return;
    const std::int64_t column = index % static_cast<std::uint32_t>(columns);
    std::int64_t best = radius_squared + 1;
    std::int64_t nearest = -1;
    const auto consider = [&](std::int64_t across) {
      if (column + across < 0 || column + across >= columns) return;
      const std::int64_t down = gaps[index + across].rows_to_data;
      if (across * across + down * down >= best) return;
      best = across * across + down * down;
      nearest = index + across + down * columns;
    };
    const bool is_bridged = own.weight > 0;
    for (std::int64_t across = 0; across * across < best && across < columns && !(is_bridged && nearest >= 0);
         ++across) {
      consider(-across);
      consider(across);
    }
    if (nearest >= 0) values[index] = is_bridged && !std::isnan(own.mean) ? own.mean : values[nearest];
  }
};

/// Lines that start from one odd cell leave rays across a gap. This evens a filled cell with those pairs of opposite
/// neighbours that have values, which changes nothing in a plane. It goes from the values to the gaps' means, or back.
struct SmoothCell : Holes {
  bool is_back;

  [[nodiscard]] HOST_DEVICE float at(std::int32_t column, std::int32_t row) const {
    if (column < 0 || column >= columns || row < 0 || row >= rows) return no_value;
    const std::int64_t index = std::int64_t{row} * columns + column;
    return is_back && gaps[index].rows_to_data != 0 ? gaps[index].mean : values[index];
  }

  HOST_DEVICE void operator()(std::uint32_t index) const {
    if (gaps[index].rows_to_data == 0) return;
    const auto column = static_cast<std::int32_t>(index % static_cast<std::uint32_t>(columns));
    const auto row = static_cast<std::int32_t>(index / static_cast<std::uint32_t>(columns));
    const float own = at(column, row);
    float even = own;
    for (std::int32_t line = 0; line < 4 && !std::isnan(own); ++line) {
      const std::int32_t right = line == 3 ? 1 : line - 1;
      const std::int32_t down = line == 3 ? 0 : 1;
      const float bend = (at(column + right, row + down) - own) + (at(column - right, row - down) - own);
      if (std::isfinite(bend)) even += bend / 9;
    }
    (is_back ? values[index] : gaps[index].mean) = even;
  }
};

struct ThrustGridding final : Gridding {
  using Gridding::Gridding;

  void clear(const Tallies& tallies) override {
    const std::size_t cells = tallies.cells.size();
    device_.fill(tallies.words, 0, cells * tallies.words_per_cell() * sizeof *tallies.words);
    if (tallies.reduction != Reduction::min && tallies.reduction != Reduction::max) return;
    for_each_index(device_, cells, [tallies] DEVICE(std::uint32_t cell) { *Tally(tallies, cell).word() = ~Key{0}; });
  }

  void add(const TalliedPoints& points, const Tallies& tallies) override {
    std::vector<Scratch<Key>> tables;
    const auto locator = [&](const ColumnView& column, std::int64_t first, std::int64_t end) {
      const std::vector<Key> faces = faces_of(column.encoding, tallies.cell, first, end);
      tables.push_back(to_device<Key>(device_, faces));
      return Locator{
          column,
          tables.back().data(),
          static_cast<std::uint32_t>(end - first),
          faces.front() < faces.back() ? KeyRange{faces.front(), faces.back() - 1} : KeyRange{},
          static_cast<float>(value_of(column.encoding, faces[0]) / tallies.cell - static_cast<double>(first)),
          static_cast<float>(column.encoding.scale / tallies.cell)};
    };
    const CellRange& cells = tallies.cells;
    TallyGroup pass{points,
                    tallies,
                    locator(points.x, cells.west, cells.east),
                    locator(points.y, cells.south, cells.north),
                    finite_keys(tallies.encoding.type),
                    true};
    if (tallies.sums_digits()) for_each_index(device_, points.groups, pass);
    pass.finds_levels = false;
    for_each_index(device_, points.groups, pass);
  }

  void reduce(const Tallies& tallies, const CellRange& cells, float* values) override {
    for_each_index(device_, cells.size(), ReduceCell{tallies, cells, values});
  }

  void fill(float* values, const CellRange& cells, double radius, std::int64_t reach) override {
    const Scratch<Gap> gaps(device_.arena(), cells.size());
    const Holes holes{values, gaps.data(), static_cast<std::int32_t>(cells.columns()),
                      static_cast<std::int32_t>(cells.rows())};
    for_each_index(device_, holes.columns, MeasureColumn{holes});
    for (const auto& [right, down] : {std::pair{1, 0}, {0, 1}, {1, 1}, {-1, 1}}) {
      const BridgeLine bridge{holes, right, down, static_cast<std::int32_t>(reach - smoothing_passes)};
      for_each_index(device_, bridge.lines(), bridge);
    }
    for_each_unevenly(device_, cells.size(), FillCell{holes, static_cast<std::int64_t>(radius * radius)});
    for (int pass = 0; pass < smoothing_passes; ++pass)
      for_each_index(device_, cells.size(), SmoothCell{holes, pass % 2 == 1});
  }
};

}  // namespace

template <>
std::unique_ptr<Gridding> make_algorithms<Gridding, this_system>(Device& device) {
  return std::make_unique<ThrustGridding>(device);
}

}  // namespace cloudsieve
