#include <algorithm>
#include <cmath>

#include "cloud/error.hpp"
#include "cloud/parallel.hpp"
#include "io/conventions.hpp"
#include "io/text/layout.hpp"
#include "io/unnamed_columns.hpp"

namespace cloudsieve::io {
namespace {

/// The smallest integer type that holds a column of whole numbers, or else float64.
ScalarType natural_type(const Column& column) {
  const auto is_whole = [](double value) { return std::isfinite(value) && value == std::rint(value); };
  if (column.size() == 0 || !std::ranges::all_of(column.stored<double>(), is_whole)) return ScalarType::float64;
  const auto [least, greatest] = stored_extremes(column);
  return integer_type_for(least, greatest);
}

Table read_text(const InputFile& file, const TextLayout& layout, const Progress& progress) {
  const TextRows rows(file, layout.start, layout.format, part_of(progress, 0, 0.1));
  const std::uint64_t promised = layout.promised.value_or(0) + rows.promised();
  if (promised > rows.size()) {
    throw Error("its count line promises {} points, but the file ends after {}", with_commas(promised),
                with_commas(rows.size()));
  }
  std::vector<Field> fields(std::ranges::count(layout.format.cells, CellKind::number));
  for (std::size_t i = 0; i < fields.size(); ++i) {
    fields[i] = {layout.names.empty() ? fmt::format("column_{}", i + 1) : layout.names[i], {ScalarType::float64}};
  }
  Table table = rows.read(fields, 0, rows.size(), part_of(progress, 0.1, 1));

  // Text has no types. Positions stay float64, and whole numbers become integers.
  const Triple position = find_position(layout.names).value_or(Triple{0, 1, 2});
  parallel_for(fields.size(), [&](std::size_t i) {
    if (std::ranges::count(position, i) == 0) fields[i].encoding.type = natural_type(table.columns[i]);
  });
  const auto is_long = [](const Field& field) {
    return !is_float(field.encoding.type) && size_of(field.encoding.type) == 8;
  };
  if (std::ranges::any_of(fields, is_long)) {
    // Nanosecond times have more digits than float64 kept.
    table = {};
    table = rows.read(fields, 0, rows.size(), part_of(progress, 1, 1));
  }
  for (std::size_t i = 0; i < fields.size(); ++i) convert_column(table.columns[i], fields[i].encoding.type);

  if (layout.names.empty()) guess_names(table);
  if (layout.promised && promised < rows.size()) {
    table.warnings.push_back(
        fmt::format("its count line says {} points, but it has {}", with_commas(promised), with_commas(rows.size())));
  }
  return table;
}

}  // namespace

Source open_text(const OpenRequest& request) {
  const TextLayout layout = find_layout(request.file, request.columns);
  Source source;
  source.origin.format = Format::text;
  source.warnings = layout.warnings;
  source.read = [file = request.file, layout](auto, auto, const Progress& progress) {
    return read_text(file, layout, progress);
  };
  return source;
}

}  // namespace cloudsieve::io
