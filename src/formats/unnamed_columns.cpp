#include "formats/unnamed_columns.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/error.hpp"
#include "formats/conventions.hpp"
#include "formats/merge.hpp"

namespace cloudsieve::formats {
namespace {

constexpr std::size_t sampled_points = 4096;
/// A guess looks no further.
constexpr std::size_t sampled_columns = 16;

using Values = std::vector<double>;

bool is_whole(double value) { return value == std::rint(value); }
/// NaN is neither.
bool is_fraction(double value) { return std::abs(value - std::rint(value)) > 0; }

double reach_of(const Values& values) {
  double reach = 0;
  for (const double value : values) reach = std::max(reach, std::abs(value));
  return reach;
}

double mean_gap(const Values& a, const Values& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum / static_cast<double>(a.size());
}

class Guesser {
 public:
  explicit Guesser(const Table& table)
      : columns_(std::min(table.columns.size(), sampled_columns)),
        guess_{std::vector<std::string>(table.columns.size())} {
    for (std::size_t i = 0; i < table.size; i += table.size / sampled_points + 1) {
      for (std::size_t c = 0; c < columns_.size(); ++c) columns_[c].push_back(table.columns[c].value(i));
    }
  }

  Guess run() {
    name_leading_columns();
    name_three(start_, axis_names);
    for (std::size_t first = start_ + 3; first < start_ + 9; ++first) {
      if (!is_free(first) || !is_normal(first)) continue;
      name_three(first, {"nx", "ny", "nz"});
      break;
    }
    name_colour();
    std::vector<std::string>& names = guess_.names;
    if (const auto free = std::ranges::find(names, ""); free != names.end() && std::ranges::count(names, "") <= 2)
      *free = "intensity";
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i].empty()) names[i] = fmt::format("column_{}", i + 1);
    }
    return guess_;
  }

 private:
  [[nodiscard]] std::size_t width() const { return guess_.names.size(); }
  [[nodiscard]] std::size_t rows() const { return columns_[0].size(); }
  [[nodiscard]] bool has_fractions(std::size_t column) const {
    return std::ranges::any_of(columns_[column], is_fraction);
  }
  [[nodiscard]] bool is_counting(std::size_t column) const {
    return std::ranges::all_of(columns_[column], [](double value) { return value >= 0 && is_whole(value); });
  }
  [[nodiscard]] bool is_free(std::size_t first) const {
    return first + 3 <= columns_.size() && guess_.names[first].empty() && guess_.names[first + 2].empty();
  }
  [[nodiscard]] bool is_measured(std::size_t first) const {
    return is_free(first) && has_fractions(first) && has_fractions(first + 1) && has_fractions(first + 2);
  }
  void name_three(std::size_t first, const std::array<const char*, 3>& three) {
    std::ranges::copy(three, &guess_.names[first]);
  }

  [[nodiscard]] bool is_normal(std::size_t first) const {
    bool any = false;
    for (std::size_t i = 0; i < rows(); ++i) {
      const double length = std::hypot(columns_[first][i], columns_[first + 1][i], columns_[first + 2][i]);
      if (length > 0 && std::abs(length - 1) >= 0.02) return false;
      any = any || length > 0;
    }
    return any;
  }

  [[nodiscard]] bool is_colour(std::size_t first, double greatest) const {
    const auto is_level = [&](double value) {
      return std::isnan(value) || (value >= 0 && value <= greatest && (greatest == 1 || is_whole(value)));
    };
    return std::ranges::all_of(std::span(columns_).subspan(first, 3),
                               [&](const Values& channel) { return std::ranges::all_of(channel, is_level); });
  }

  /// Survey lists start with a point's number, logs with a time, and scanners' exports with a row and a column.
  void name_leading_columns() {
    if (rows() < 3 || width() < 4) return;
    if (is_free(3) && (is_normal(3) || is_colour(3, 255) || is_colour(3, 1))) return;
    const Values& first = columns_[0];
    const bool rises = std::ranges::adjacent_find(first, std::greater_equal()) == first.end();
    // No height is so great, so it is a northing or an easting.
    const bool third_is_far = reach_of(columns_[2]) > 1e5 && reach_of(columns_[3]) < 1e4;
    const auto lead = [&](std::initializer_list<const char*> names, const char* doubt) {
      std::ranges::copy(names, guess_.names.begin());
      start_ = names.size();
      guess_.doubt = doubt;
    };
    const bool all_far = reach_of(first) > 1e5 && reach_of(columns_[1]) > 1e5;  // As from the Earth's centre.
    if (std::ranges::is_sorted(first) && reach_of(first) > 1e8 && reach_of(columns_[1]) < 1e7 && is_measured(1)) {
      lead({"time"}, "the first looks like times");
    } else if (is_counting(0) && ((rises && is_measured(1)) || (third_is_far && (!all_far || has_fractions(1))))) {
      lead({"id"}, "the first looks like point numbers");
    } else if (is_counting(0) && is_counting(1) && is_measured(2) &&
               std::max(reach_of(first), reach_of(columns_[1])) < 1e5) {
      lead({"row", "column"}, "the first two look like places in a scan's grid");
    } else if (is_counting(0) && has_fractions(3) && (rises || (rows() >= 8 && is_measured(1)))) {
      guess_.doubt = "the first has only whole numbers, and looks like point numbers or labels";
    } else if (rises && rows() >= 8 && (third_is_far || std::ranges::min(columns_[3]) < 0)) {
      // The fourth is then more like a height than an intensity.
      guess_.doubt = "the first only rises, and may be a time or a point's number";
    }
  }

  /// Whether the last of four columns is too coarse to be a channel beside the other three.
  [[nodiscard]] bool ends_in_label(std::size_t first) const {
    if (!is_counting(first + 3)) return false;
    const double channels =
        std::min({reach_of(columns_[first]), reach_of(columns_[first + 1]), reach_of(columns_[first + 2])});
    return is_measured(first) || (channels > 64 && reach_of(columns_[first + 3]) < std::min(64.0, channels / 2));
  }

  /// Four columns that are all in a colour's range. The intensity comes first, as in PTS, unless the values say not.
  void name_four(std::size_t first) {
    const Values& last = columns_[first + 3];
    const bool alpha = rows() > 1 && last[0] != 0 && std::ranges::count(last, last[0]) == std::ssize(last);
    // A point's channels are more like one another than like anything else.
    const double front = mean_gap(columns_[first], columns_[first + 1]);
    const double back = mean_gap(columns_[first + 2], last);
    const bool label = ends_in_label(first);
    const bool colour_first = label || alpha || (rows() >= 8 && back > 2 * front);
    name_three(colour_first ? first : first + 1, colour_names);
    if (label || alpha) guess_.names[first + 3] = label ? "label" : "alpha";
    const bool clear = colour_first ? alpha && !label : front >= 2 * back;
    if (!clear && rows() >= 8)
      guess_.doubt += fmt::format("{}the colour may be one column {}", guess_.doubt.empty() ? "" : ", and ",
                                  colour_first ? "later" : "earlier");
  }

  /// A lidar's intensity, ring and return are in a colour's range too.
  void name_lone_colour(std::size_t first) {
    name_three(first, colour_names);
    const auto [least, greatest] =
        std::minmax({reach_of(columns_[first]), reach_of(columns_[first + 1]), reach_of(columns_[first + 2])});
    if (rows() >= 8 && least > 0 && 16 * least < greatest)
      guess_.doubt +=
          fmt::format("{}the colour's channels are unlike one another", guess_.doubt.empty() ? "" : ", and ");
  }

  void name_colour() {
    // More columns follow no convention.
    if (width() - start_ > 10 || std::ranges::count(guess_.names, "") > 4) return;
    for (const double greatest : {255, 1, 65535}) {
      for (const std::size_t first : {start_ + 3, start_ + 6}) {
        const bool early = is_free(first) && is_colour(first, greatest);
        const bool late = is_free(first + 1) && is_colour(first + 1, greatest);
        if (early && late) return name_four(first);
        if (early || late) return name_lone_colour(early ? first : first + 1);
      }
    }
  }

  std::vector<Values> columns_;
  Guess guess_;
  std::size_t start_ = 0;  ///< The column of x.
};

}  // namespace

std::string Guess::warning() const {
  const std::size_t shown = std::min(names.size(), sampled_columns);
  return fmt::format("its columns have no names, and were read as {}{}; {}; --columns can say otherwise",
                     fmt::join(std::span(names).first(shown), ","), shown < names.size() ? ",..." : "", doubt);
}

Guess guess_names(const Table& table) {
  if (table.columns.size() < 3) throw Error("a point needs three numbers, but has {}", table.columns.size());
  return Guesser(table).run();
}

Table sample_of(const Reader& reader) {
  constexpr std::uint64_t runs = 8;
  constexpr std::uint64_t run = sampled_points / runs - 1;
  if (reader.size <= runs * run) return reader.read(0, reader.size, {});
  std::vector<Table> parts;
  parts.reserve(runs);
  for (std::uint64_t i = 0; i < runs; ++i) parts.push_back(reader.read(reader.size / runs * i, run, {}));
  for (Table& part : parts) {
    // Columns are matched by name.
    for (std::size_t i = 0; i < part.columns.size(); ++i) part.columns[i].field.name = std::to_string(i);
  }
  return merge(parts);
}

void name_columns(Reader& reader, const std::vector<std::string>& names) {
  reader.takes_columns = true;
  reader.read = [read = reader.read, names](std::uint64_t first, std::uint64_t count, const Progress& progress) {
    Table table = read(first, count, progress);
    for (std::size_t i = 0; i < names.size(); ++i) table.columns[i].field.name = names[i];
    std::erase_if(table.columns, [](const Column& column) { return column.field.name == "_"; });
    return table;
  };
}

std::vector<std::vector<std::string>> first_cells(const Reader& reader, std::size_t count) {
  const Table table = reader.read(0, std::min<std::uint64_t>(count, reader.size), {});
  std::vector<std::vector<std::string>> rows(table.size);
  for (std::size_t i = 0; i < table.size; ++i) {
    for (const Column& column : table.columns) {
      const bool single = column.field.encoding.type == ScalarType::float32;
      rows[i].push_back(single ? fmt::to_string(column.stored<float>()[i]) : fmt::to_string(column.value(i)));
    }
  }
  return rows;
}

// Pearson's chi-squared of column against octile, less twice what chance would give.
double contrast(std::span<const double> values, std::size_t columns,
                const std::function<std::size_t(std::size_t)>& column_of) {
  constexpr std::size_t bins = 8;
  Values sorted(values.begin(), values.end());
  std::erase_if(sorted, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted);
  std::vector<std::array<double, bins>> counts(columns);
  std::array<double, bins> in_bin{};
  Values in_column(columns);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i])) continue;
    const std::size_t rank = std::ranges::lower_bound(sorted, values[i]) - sorted.begin();
    const std::size_t bin = rank * bins / sorted.size();
    ++counts[column_of(i)][bin];
    ++in_bin[bin];
    ++in_column[column_of(i)];
  }
  double sum = 0;
  for (std::size_t column = 0; column < columns; ++column) {
    for (std::size_t bin = 0; bin < bins; ++bin) {
      const double expected = in_column[column] * in_bin[bin] / static_cast<double>(sorted.size());
      if (expected > 0) sum += std::pow(counts[column][bin] - expected, 2) / expected;
    }
  }
  return sum - 2.0 * static_cast<double>((columns - 1) * (bins - 1));
}

bool is_clearly_above(double contrast, double other) { return contrast > 1.25 * std::max(other, 0.0) + 20; }

}  // namespace cloudsieve::formats
