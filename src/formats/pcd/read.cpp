#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/conventions.hpp"
#include "formats/limits.hpp"
#include "formats/pcd/details.hpp"
#include "formats/pcd/pcd.hpp"
#include "formats/records.hpp"
#include "formats/text/rows.hpp"

extern "C" {
#include <liblzf/lzf.h>
}

namespace cloudsieve::formats {
namespace pcd {
namespace {

/// Three bytes of LZF repeat at most 264.
constexpr std::uint64_t greatest_lzf_ratio = 88;

struct Declared {
  std::string name;
  ScalarType type = ScalarType::float32;
  std::size_t count = 1;

  [[nodiscard]] bool is_padding() const { return name == "_"; }
  [[nodiscard]] std::size_t bytes() const { return count * size_of(type); }
};

struct Header {
  std::vector<Declared> fields;
  std::uint64_t points = 0;
  std::string data;
  Details details;
  LinePlace end;
};

using Words = std::vector<std::string_view>;

ScalarType parse_type(std::string_view name, std::string_view letter, std::string_view size) {
  const std::string kind = lower_case(letter);
  for (auto type = ScalarType::int8; type <= ScalarType::float64; type = ScalarType(static_cast<int>(type) + 1)) {
    if (kind == name_of(type).substr(0, 1) && size == std::to_string(size_of(type))) return type;
  }
  throw Error("the field {} has TYPE {} and SIZE {}, which is no number", excerpt(name), excerpt(letter),
              excerpt(size));
}

std::vector<Declared> declared_fields(const Words& names, const Words& types, const Words& sizes,
                                      const std::vector<std::uint64_t>& counts) {
  if (names.empty()) throw Error("the header has no FIELDS");
  check_limits(0, names.size());
  for (const auto& [key, length] :
       {std::pair{"TYPE", types.size()}, {"SIZE", sizes.size()}, {"COUNT", counts.size()}}) {
    if (length != 0 && length != names.size())
      throw Error("the header has {} FIELDS, but {} in {}", names.size(), length, key);
  }
  std::vector<Declared> fields;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::uint64_t count = counts.empty() ? 1 : counts[i];
    if (count > max_record_bytes) check_limits(0, count);
    if (count == 0) continue;
    // The oldest files leave out TYPE and SIZE, and hold floats.
    fields.push_back({std::string(names[i]),
                      parse_type(names[i], types.empty() ? "F" : types[i], sizes.empty() ? "4" : sizes[i]), count});
  }
  return fields;
}

Header read_header(const InputFile& file, std::vector<std::string>& warnings) {
  HeadLines lines(file);
  Header header;
  Words names, types, sizes;
  std::vector<std::uint64_t> counts;
  std::optional<std::uint64_t> width, points;
  while (header.data.empty()) {
    Words words = lines.next_words("DATA");
    const std::string key = lower_case(words[0]);
    words.erase(words.begin());
    if (key.starts_with('#') || key == "version") continue;
    if (words.empty()) lines.fail("a header line needs a value");
    if (key == "fields" || key == "columns") {
      names = words;
    } else if (key == "type") {
      types = words;
    } else if (key == "size") {
      sizes = words;
    } else if (key == "count") {
      for (const std::string_view word : words) counts.push_back(lines.count(word));
    } else if (key == "width") {
      width = lines.count(words[0]);
    } else if (key == "height") {
      header.details.height = lines.count(words[0]);
    } else if (key == "points") {
      points = lines.count(words[0]);
    } else if (key == "viewpoint") {
      const auto is_number = [](std::string_view word) { return parse_number(word, DecimalMark::point).has_value(); };
      if (words.size() == 7 && std::ranges::all_of(words, is_number))
        header.details.viewpoint = fmt::to_string(fmt::join(words, " "));
    } else if (key == "data") {
      header.data = lower_case(words[0]);
      if (header.data != "ascii" && header.data != "binary" && header.data != "binary_compressed") {
        lines.fail("DATA must be ascii, binary or binary_compressed");
      }
    } else {
      lines.fail("this is no PCD header line");
    }
  }
  header.end = lines.place();
  header.fields = declared_fields(names, types, sizes, counts);
  if (!width && !points) throw Error("the header has neither POINTS nor WIDTH");
  std::uint64_t cells = 0;
  if (__builtin_mul_overflow(width.value_or(0), header.details.height, &cells)) cells = ~std::uint64_t{0};
  header.points = points.value_or(0) != 0 ? *points : cells;
  header.details.width = width.value_or(0);
  if (cells != header.points) {
    if (width)
      warnings.push_back(fmt::format("WIDTH times HEIGHT is not the {} of POINTS, so the grid was ignored",
                                     with_commas(header.points)));
    header.details.width = header.points;
    header.details.height = 1;
  }
  return header;
}

RecordLayout layout_of(std::span<const Declared> fields) {
  RecordLayout layout;
  for (const Declared& field : fields) {
    if (field.is_padding()) layout.size += field.bytes();
    for (std::size_t i = 0; i < field.count && !field.is_padding(); ++i) {
      layout.add({field.count == 1 ? field.name : fmt::format("{}_{}", field.name, i), {field.type}});
    }
  }
  require_records(0, layout.size, 0);
  return layout;
}

RowFormat row_format(const InputFile& file, const Header& header) {
  const RecordLayout layout = layout_of(header.fields);
  // PCL leaves padding out of the rows that it writes, but expects it in those that it reads.
  const std::string start = file.read_up_to(header.end.offset, max_line_bytes);
  const bool padded =
      split_cells(std::string_view(start).substr(0, start.find(header.end.line_end)), 0).size() > layout.slots.size();
  RowFormat format;
  for (const Declared& field : header.fields) {
    if (padded || !field.is_padding()) {
      format.cells.insert(format.cells.end(), field.count, field.is_padding() ? CellKind::skipped : CellKind::number);
    }
  }
  return format;
}

Table read_ascii(const InputFile& file, const Header& header, const Progress& progress) {
  const TextRows rows(file, header.end, row_format(file, header), part_of(progress, 0, 0.1));
  Table table = rows.read(layout_of(header.fields).column_fields(), 0, header.points, part_of(progress, 0.1, 1));
  if (rows.size() > header.points) {
    table.warnings.push_back(fmt::format("the {} lines after the header's {} points were ignored",
                                         with_commas(rows.size() - header.points), with_commas(header.points)));
  }
  return table;
}

/// The data is one LZF block, which has each field's values together.
Table read_compressed(const InputFile& file, Header header, const Progress& progress) {
  if (header.points == 0) return make_table(layout_of(header.fields).column_fields(), 0);
  const auto [packed_size, size] = load<std::array<std::uint32_t, 2>>(file.read(header.end.offset, 8).data());
  check_limits(header.points, 0);
  if (size != header.points * layout_of(header.fields).size)
    std::erase_if(header.fields, std::mem_fn(&Declared::is_padding));
  const RecordLayout layout = layout_of(header.fields);
  if (size != header.points * layout.size || size > packed_size * greatest_lzf_ratio) {
    throw Error("the header promises {} points, but the data is {} bytes, compressed to {}", with_commas(header.points),
                with_commas(size), with_commas(packed_size));
  }
  std::string values;
  {
    const std::string packed = file.read(header.end.offset + 8, packed_size);
    values.resize(size);
    if (lzf_decompress(packed.data(), packed_size, values.data(), size) != size) {
      throw Error("the compressed points, from byte {}, are corrupt", with_commas(header.end.offset));
    }
  }
  Table table = make_table(layout.column_fields(), header.points);
  const char* from = values.data();
  auto column = table.columns.begin();
  for (const Declared& field : header.fields) {
    const std::size_t width = size_of(field.type);
    for (std::size_t i = 0; i < field.count && !field.is_padding(); ++i, ++column) {
      for (std::size_t point = 0; point < table.size; ++point) {
        std::memcpy(column->data() + point * width, from + (point * field.count + i) * width, width);
      }
    }
    from += table.size * field.bytes();
    if (progress) progress(static_cast<double>(from - values.data()) / size);
  }
  return table;
}

/// The packed colour, unless the file also has the channels as fields.
std::optional<PackedColour> find_packed_colour(std::span<const Declared> fields) {
  std::optional<PackedColour> colour;
  for (const Declared& field : fields) {
    const std::string name = lower_case(field.name);
    if (name == "red") return std::nullopt;
    if (!colour && (name == "rgb" || name == "rgba") && field.count == 1 && size_of(field.type) == 4)
      colour = {field.name, field.type};
  }
  return colour;
}

void unpack_colour(Table& table, PackedColour& colour) {
  const auto place = table.columns.begin() + *column_named(table, colour.name);
  std::vector<Column> channels;
  for (const auto& [name, byte] : {std::pair{"red", 2}, {"green", 1}, {"blue", 0}, {"alpha", 3}}) {
    Column& channel = channels.emplace_back(Field{name, {ScalarType::uint8}}, table.size);
    for (std::size_t i = 0; i < table.size; ++i) channel.data()[i] = place->data()[4 * i + byte];
  }
  const auto [least, greatest] = stored_extremes(channels.back());
  colour.last_byte.reset();
  if (colour.name.size() == 3 && least >= greatest) {
    colour.last_byte = static_cast<std::uint8_t>(greatest);
    channels.pop_back();
  }
  table.columns.insert(table.columns.erase(place), std::move_iterator(channels.begin()),
                       std::move_iterator(channels.end()));
}

}  // namespace
}  // namespace pcd

/// A PCD file has no signature, only its header lines.
bool starts_like_pcd(std::string_view start) {
  const auto has_line = [&](const std::string& word) {
    return start.starts_with(word) || start.find('\n' + word) != start.npos || start.find('\r' + word) != start.npos;
  };
  return start.starts_with("# .pcd") || ((has_line("fields ") || has_line("columns ")) && has_line("data "));
}

Reader open_pcd(const OpenRequest& request) {
  using namespace pcd;
  const InputFile& file = request.file;
  Reader reader;
  Header header = read_header(file, reader.warnings);
  if (header.data == "binary") {
    const RecordLayout layout = layout_of(header.fields);
    read_records_from(reader, file, header.end.offset, header.points, layout);
    // PCL pads its files with zeros.
    const std::uint64_t end = header.end.offset + header.points * layout.size;
    if (file.size_from(end) >= layout.size &&
        file.read_up_to(end, 1 << 16).find_first_not_of('\0') != std::string::npos) {
      reader.warnings.push_back(fmt::format("the {} bytes after the header's {} points were ignored",
                                            with_commas(file.size_from(end)), with_commas(header.points)));
    }
  } else {
    reader.read = [=](auto, auto, const Progress& progress) {
      return header.data == "ascii" ? read_ascii(file, header, progress) : read_compressed(file, header, progress);
    };
  }
  for (const Declared& field : header.fields) {
    if (field.count > 1 && !field.is_padding()) header.details.arrays[field.name] = field.count;
  }
  header.details.colour = find_packed_colour(header.fields);
  if (header.details.colour) {
    reader.sliced =
        reader.sliced && header.details.colour->name.size() == 4;  // Whether "rgb" has an alpha depends on every point.
    reader.read = [read = reader.read, whole = header.details](auto first, auto count, const Progress& progress) {
      Table table = read(first, count, progress);
      Details details = whole;
      unpack_colour(table, *details.colour);
      table.origin = details;
      return table;
    };
  }
  if (header.data == "ascii") {
    reader.preview = [=](const PreviewBudget& budget) {
      Table table = preview_rows(file, header.end, file.size(), row_format(file, header),
                                 layout_of(header.fields).column_fields(), budget);
      if (auto colour = header.details.colour) unpack_colour(table, *colour);
      return table;
    };
  }
  reader.origin.rows = header.details.height;
  reader.origin.details = header.details;
  return reader;
}

}  // namespace cloudsieve::formats
