#include "formats/merge.hpp"

#include <malloc.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "formats/conventions.hpp"
#include "formats/records.hpp"

namespace cloudsieve::formats {
namespace {

/// One field's column in each part, or null.
using Pieces = std::vector<Column*>;

/// How the stored integers of one grid become those of a finer one: stored * factor + shift.
struct Regrid {
  double factor;
  double shift;
};

std::optional<Regrid> regrid(const Encoding& from, const Encoding& to) {
  const double factor = from.scale / to.scale;
  const double shift = (from.offset - to.offset) / to.scale;
  // Decimal scales and offsets are whole multiples only to within their own rounding.
  const double slack = 4e-16 * (std::abs(from.offset) + std::abs(to.offset)) / to.scale;
  const bool whole =
      std::abs(factor - std::rint(factor)) <= 4e-16 * factor && std::abs(shift - std::rint(shift)) <= slack;
  if (!whole) return std::nullopt;
  return Regrid{std::rint(factor), std::rint(shift)};
}

/// Whether every value is an integer that a double holds, or NaN or a fraction that it already is.
bool fits_double(const Column& column) {
  const auto [least, greatest] = stored_extremes(column);
  return is_float(column.field.encoding.type) || (least > -0x1p53 && greatest < 0x1p53);
}

Encoding common_encoding(const Pieces& pieces) {
  Pieces present = pieces;
  std::erase(present, nullptr);
  const Encoding first = present.front()->field.encoding;
  if (std::erase_if(present, [](const Column* piece) { return piece->size() == 0; }); present.empty()) return first;
  Encoding grid = present.front()->field.encoding;
  if (std::ranges::all_of(present, [&](const Column* piece) { return piece->field.encoding == grid; })) return grid;

  constexpr Encoding doubles{ScalarType::float64};
  for (const Column* piece : present) {
    if (is_float(piece->field.encoding.type)) return doubles;
    if (piece->field.encoding.scale < grid.scale) grid = piece->field.encoding;
  }
  double least = 0;
  double greatest = 0;
  for (const Column* piece : present) {
    const auto change = regrid(piece->field.encoding, grid);
    if (!change || (grid.is_scaled() && !fits_double(*piece))) return doubles;
    const auto [low, high] = stored_extremes(*piece);
    least = std::min(least, low * change->factor + change->shift);
    greatest = std::max(greatest, high * change->factor + change->shift);
  }
  const Slot slot{{"", grid}};
  if (slot.can_hold(least * grid.scale + grid.offset) && slot.can_hold(greatest * grid.scale + grid.offset))
    return grid;
  if (grid.is_scaled()) return doubles;
  return {integer_type_for(least, greatest)};
}

void copy_piece(const Column& piece, Column& column, std::size_t first) {
  const Encoding& from = piece.field.encoding;
  const Encoding& to = column.field.encoding;
  if (from == to) {
    std::memcpy(column.data() + first * size_of(to.type), piece.data(), piece.size() * size_of(to.type));
  } else if (is_float(to.type)) {
    for (std::size_t i = 0; i < piece.size(); ++i) column.stored<double>()[first + i] = piece.value(i);
  } else if (piece.size() != 0) {
    // Unsigned arithmetic wraps, and so is exact for every integer type once cut to the column's width.
    const Regrid change = *regrid(from, to);
    const auto factor = static_cast<std::uint64_t>(std::llrint(change.factor));
    const auto shift = static_cast<std::uint64_t>(std::llrint(change.shift));
    const std::size_t width = size_of(to.type);
    visit_type(from.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < piece.size(); ++i) {
        const std::uint64_t stored = static_cast<std::uint64_t>(piece.stored<T>()[i]) * factor + shift;
        std::memcpy(column.data() + (first + i) * width, &stored, width);
      }
    });
  }
}

void fill_with_nan(Column& column, std::size_t first, std::size_t count) {
  visit_type(column.field.encoding.type, [&]<class T>(T) {
    std::ranges::fill(column.stored<T>().subspan(first, count), std::numeric_limits<T>::quiet_NaN());  // 0 in integers.
  });
}

bool same_colour(const ColourFields& a, const ColourFields& b) {
  return a.names == b.names && a.gain == b.gain && a.bias == b.bias;
}

/// To 16 bits.
void widen_colour(Table& part) {
  for (std::size_t channel = 0; part.colour && channel < 3; ++channel) {
    const Column& from = part.columns[*column_named(part, part.colour->names[channel])];
    Column to({colour_names[channel], {ScalarType::uint16}}, part.size);
    for (std::size_t i = 0; i < part.size; ++i) {
      const double level = from.value(i) * part.colour->gain + part.colour->bias;
      to.stored<std::uint16_t>()[i] = level > 0 ? std::lrint(std::min(level, 1.0) * 65535) : 0;
    }
    if (const auto index = column_named(part, to.field.name)) {
      part.columns[*index] = std::move(to);
    } else {
      part.columns.push_back(std::move(to));
    }
  }
}

/// Gives every coloured part the same colour fields and range.
std::optional<ColourFields> common_colour(std::vector<Table>& parts, std::vector<std::string>& warnings) {
  std::optional<ColourFields> common;
  bool alike = true;
  for (const Table& part : parts) {
    if (!part.colour) continue;
    if (!common) common = part.colour;
    alike = alike && same_colour(*part.colour, *common);
  }
  if (alike) return common;
  warnings.emplace_back("the colours differ in depth, and were all brought to 16 bits");
  for (Table& part : parts) widen_colour(part);
  return ColourFields{.gain = 1.0F / 65535};
}

/// Whether copy_piece() gives every value back.
bool fits(const Column& piece, const Encoding& to) {
  const Encoding& from = piece.field.encoding;
  if (from == to || piece.size() == 0 || to == Encoding{ScalarType::float64}) return true;
  const auto change = is_float(from.type) || is_float(to.type) ? std::nullopt : regrid(from, to);
  if (!change) return false;
  const Slot slot{{"", {to.type}}};
  const auto [low, high] = stored_extremes(piece);
  return slot.can_hold(low * change->factor + change->shift) && slot.can_hold(high * change->factor + change->shift);
}

/// Groups the parts' columns by name. Names that differ only in case go together, unless one part has both.
std::vector<Pieces> match_columns(std::vector<Table>& parts) {
  std::vector<Field> fields;
  std::vector<Pieces> groups;
  for (std::size_t p = 0; p < parts.size(); ++p) {
    for (Column& column : parts[p].columns) {
      auto index = find_field(fields, column.field.name);
      const bool inexact = index && fields[*index].name != column.field.name;
      if (inexact && (groups[*index][p] != nullptr || column_named(parts[p], fields[*index].name))) index.reset();
      if (!index) {
        index = fields.size();
        check_limits(0, fields.size() + 1);
        fields.push_back(column.field);
        groups.emplace_back(parts.size());
      }
      groups[*index][p] = &column;
    }
  }
  return groups;
}

}  // namespace

Table merge(std::vector<Table>& parts) {
  std::vector<std::string> warnings;
  std::uint64_t size = 0;
  std::vector<std::size_t> firsts;
  for (const Table& part : parts) {
    warnings.insert(warnings.end(), part.warnings.begin(), part.warnings.end());
    firsts.push_back(std::exchange(size, size + part.size));
  }
  const auto colour = common_colour(parts, warnings);
  const std::vector<Pieces> groups = match_columns(parts);
  std::vector<Field> fields;
  std::string partial;
  for (const Pieces& pieces : groups) {
    const Column* first = *std::ranges::find_if(pieces, [](const Column* piece) { return piece != nullptr; });
    Field& field = fields.emplace_back(first->field);
    field.encoding = common_encoding(pieces);
    field.on_request =
        std::ranges::all_of(pieces, [](const Column* piece) { return piece == nullptr || piece->field.on_request; });
    bool lacking = false;
    bool rounded = false;
    for (std::size_t p = 0; p < parts.size(); ++p) {
      lacking = lacking || (pieces[p] == nullptr && parts[p].size != 0);
      rounded = rounded || (pieces[p] != nullptr && is_float(field.encoding.type) && !fits_double(*pieces[p]));
    }
    if (lacking && !field.on_request) partial += (partial.empty() ? "" : ", ") + excerpt(first->field.name);
    if (rounded)
      warnings.push_back(fmt::format("the integers of {} were rounded to float64", excerpt(first->field.name)));
  }
  if (!partial.empty())
    warnings.push_back(fmt::format("only some points have {}; the rest got 0, or NaN in floats", partial));

  Table table = make_table(fields, size);
  const Column nothing({}, 0);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    parallel_for(parts.size(), [&](std::size_t p) {
      if (Column* piece = groups[i][p]) {
        copy_piece(*piece, table.columns[i], firsts[p]);
        *piece = nothing;
      } else {
        fill_with_nan(table.columns[i], firsts[p], parts[p].size);
      }
    });
    malloc_trim(0);  // Or the pieces of small parts would stay in the heap, beside the whole table.
  }
  table.colour = colour;
  table.warnings = std::move(warnings);
  return table;
}

void add_number(Table& part, const std::string& name, std::size_t number) {
  if (find_field(part.fields(), name)) return;
  const ScalarType type = number <= UINT8_MAX    ? ScalarType::uint8
                          : number <= UINT16_MAX ? ScalarType::uint16
                                                 : ScalarType::uint32;
  Column& column = part.add({.name = name, .encoding = {type}, .is_category = true, .on_request = true});
  if (number == 0) return;  // Zeros take no memory.
  visit_type(type, [&]<class T>(T) { std::ranges::fill(column.stored<T>(), static_cast<T>(number)); });
}

Table conformed(Table part, const Table& model) {
  if (part.colour && model.colour) {
    const auto in_floats = [](const Table& table) {
      return is_float(table.columns[*column_named(table, table.colour->names[0])].field.encoding.type);
    };
    if (!same_colour(*part.colour, *model.colour) || (in_floats(part) && !in_floats(model))) widen_colour(part);
  }
  const std::vector<Field> fields = model.fields();
  Pieces pieces(fields.size());
  for (Column& piece : part.columns) {
    const auto index = find_field(fields, piece.field.name);
    if (!index || !fits(piece, fields[*index].encoding)) {
      throw Error("the field {} of {} does not fit the type that it has in the other files; save the files one by one",
                  excerpt(piece.field.name), part.name);
    }
    pieces[*index] = &piece;
  }
  Table table = model;
  table.size = part.size;
  table.columns.clear();
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (pieces[i] == nullptr) {
      fill_with_nan(table.add(fields[i]), 0, part.size);
    } else if (pieces[i]->field.encoding == fields[i].encoding) {
      table.columns.emplace_back(*pieces[i]).field = fields[i];
    } else {
      copy_piece(*pieces[i], table.add(fields[i]), 0);
    }
  }
  return table;
}

}  // namespace cloudsieve::formats
