#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/merge.hpp"
#include "formats/text/layout.hpp"
#include "formats/text/text.hpp"
#include "formats/unnamed_columns.hpp"

namespace cloudsieve::formats {
namespace {

/// The smallest integer type that holds a column of whole numbers, or else float64.
ScalarType natural_type(const Column& column) {
  const auto is_whole = [](double value) { return std::isfinite(value) && value == std::rint(value); };
  if (column.size() == 0 || !std::ranges::all_of(column.stored<double>(), is_whole)) return ScalarType::float64;
  const auto [least, greatest] = stored_extremes(column);
  return integer_type_for(least, greatest);
}

std::vector<Field> fields_of(const TextLayout& layout) {
  std::vector<Field> fields(std::ranges::count(layout.format.cells, CellKind::number));
  check_limits(0, fields.size());
  UniqueNames names;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const bool named = !layout.names.empty() && !layout.names[i].empty();
    fields[i] = {names.claim(named ? layout.names[i] : fmt::format("column_{}", i + 1)), {ScalarType::float64}};
  }
  return fields;
}

/// Text has no types. Positions are float64, and other columns of whole numbers become integers.
void give_types(Table& table, const TextLayout& layout) {
  const Triple position = find_position(layout.names).value_or(Triple{0, 1, 2});
  parallel_for(table.columns.size(), [&](std::size_t i) {
    if (std::ranges::count(position, i) == 0) convert_column(table.columns[i], natural_type(table.columns[i]));
  });
}

/// Names the columns by their values, where nothing else does.
void give_names(Table& table, const TextLayout& layout) {
  if (!layout.names.empty()) return;
  const Guess guess = guess_names(table);
  for (std::size_t i = 0; i < guess.names.size(); ++i) table.columns[i].field.name = guess.names[i];
  // The first three were typed as the position.
  const std::size_t x = *column_named(table, "x");
  for (std::size_t i = 0; i < x + 3; ++i)
    convert_column(table.columns[i], i < x ? natural_type(table.columns[i]) : ScalarType::float64);
  if (!guess.doubt.empty()) table.warnings.push_back(guess.warning());
}

Table read_part(const TextRows& rows, const TextLayout& layout, std::uint64_t first, std::uint64_t count,
                const Progress& progress) {
  Table table = rows.read(fields_of(layout), first, count, progress);
  give_types(table, layout);
  const std::vector<Field> fields = table.fields();
  // Nanosecond times have more digits than float64 kept.
  const auto is_long = [](const Field& field) {
    return !is_float(field.encoding.type) && size_of(field.encoding.type) == 8;
  };
  return std::ranges::any_of(fields, is_long) ? rows.read(fields, first, count, {}) : table;
}

Table read_text(const InputFile& file, const TextLayout& layout, const Progress& progress) {
  const TextRows rows(file, layout.start, layout.format, part_of(progress, 0, 0.1));
  const std::uint64_t promised = layout.promised.value_or(0) + rows.promised();
  if (promised > rows.size()) {
    throw Error("its count line promises {} points, but the file ends after {}", with_commas(promised),
                with_commas(rows.size()));
  }
  const std::vector<Field> fields = fields_of(layout);
  check_limits(rows.size(), fields.size());

  // In parts, so that only one part's small integers are ever held as float64.
  const std::uint64_t part_rows = std::max<std::size_t>(8, core_count()) * 8'000'000 / (bytes_per_point(fields) + 1);
  const auto share = [&](std::uint64_t row) { return 0.1 + 0.9 * static_cast<double>(row) / (rows.size() + 0.001); };
  std::vector<Table> parts;
  for (std::uint64_t first = 0; first < rows.size() || parts.empty(); first += part_rows) {
    const std::uint64_t count = std::min(part_rows, rows.size() - first);
    parts.push_back(read_part(rows, layout, first, count, part_of(progress, share(first), share(first + count))));
    require_memory(rows.size(), rows.size() * bytes_per_point(parts.back().fields()));
  }
  Table table = parts.size() == 1 ? std::move(parts[0]) : merge(parts);

  give_names(table, layout);
  if (layout.promised && promised < rows.size()) {
    table.warnings.push_back(
        fmt::format("its count line says {} points, but it has {}", with_commas(promised), with_commas(rows.size())));
  }
  return table;
}

/// A name for each cell of a row, as --columns would take them.
void name_cells(const OpenRequest& request, FirstRows& first) {
  const TextLayout layout = find_layout(request.file, request.columns);
  Guess guess{layout.names};
  if (guess.names.empty()) {
    const TextRows rows(request.file, layout.start, layout.format, {}, max_text_header_bytes);
    guess = guess_names(rows.read(fields_of(layout), 0, rows.size(), {}));
  }
  auto name = guess.names.begin();
  for (const CellKind kind : layout.format.cells) first.names.push_back(kind == CellKind::number ? *name++ : "_");
  if (layout.format.open_ended) first.names.emplace_back(rest_of_row);
  first.doubt = layout.doubts.empty() ? guess.doubt : layout.doubts[0];
}

}  // namespace

std::optional<FirstRows> first_text_rows(const OpenRequest& request) {
  FirstRows first{first_text_cells(request.file, FirstRows::most)};
  if (first.rows.empty()) return std::nullopt;
  try {
    name_cells(request, first);
  } catch (const Error& error) {
    first.doubt = error.what();
    first.names.assign(axis_names.begin(), axis_names.end());
    first.names.resize(first.rows[0].size(), "_");
  }
  for (std::vector<std::string>& row : first.rows) row.resize(first.names.size());
  return first;
}

Reader open_text(const OpenRequest& request) {
  const TextLayout layout = find_layout(request.file, request.columns);
  Reader reader;
  reader.takes_columns = true;
  reader.warnings = layout.warnings;
  reader.warnings.insert(reader.warnings.end(), layout.doubts.begin(), layout.doubts.end());
  reader.read = [file = request.file, layout](auto, auto, const Progress& progress) {
    return read_text(file, layout, progress);
  };
  reader.preview = [file = request.file, layout](const PreviewBudget& budget) {
    Table table = preview_rows(file, layout.start, file.size(), layout.format, fields_of(layout), budget);
    give_types(table, layout);
    give_names(table, layout);
    return table;
  };
  return reader;
}

}  // namespace cloudsieve::formats
