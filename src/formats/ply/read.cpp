#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/limits.hpp"
#include "formats/ply/details.hpp"
#include "formats/ply/ply.hpp"
#include "formats/ply/reflow.hpp"
#include "formats/records.hpp"
#include "formats/text/rows.hpp"

namespace cloudsieve::formats {
namespace ply {
namespace {

struct Header {
  bool ascii = false;
  bool big_endian = false;
  std::vector<Element> elements;
  Details details;
  LinePlace end;
};

ScalarType parse_type(const HeadLines& lines, std::string_view word) {
  const std::string name = lower_case(word);
  for (std::size_t i = 0; i < type_names.size(); ++i) {
    const auto type = static_cast<ScalarType>(i);
    if (name == type_names[i] || name == name_of(type)) return type;
  }
  lines.fail("the type is unknown");
}

std::string rest_of_line(std::span<const std::string_view> words) {
  return {words.front().begin(), words.back().end()};
}

Property parse_property(const HeadLines& lines, std::span<const std::string_view> words) {
  const bool list = words.size() > 1 && lower_case(words[1]) == "list";
  const std::size_t name = list ? 4 : 2;
  if (words.size() <= name) lines.fail("a property needs a type and a name");
  Property property{{rest_of_line(words.subspan(name)), {parse_type(lines, words[name - 1])}}};
  if (list) property.length_type = parse_type(lines, words[2]);
  if (list && is_float(*property.length_type)) lines.fail("a list's length must be an integer");
  return property;
}

Header read_header(const InputFile& file, std::vector<std::string>& warnings) {
  HeadLines lines(file);
  lines.next_words("end_header");
  Header header;
  std::string format;
  std::size_t unknown_lines = 0;
  for (;;) {
    const auto words = lines.next_words("end_header");
    const std::string keyword = lower_case(words[0]);
    if (keyword == "end_header") break;
    if (keyword == "format") {
      format = words.size() > 1 ? lower_case(words[1]) : "";
      header.ascii = format == "ascii";
      header.big_endian = format == "binary_big_endian";
      if (!header.ascii && !header.big_endian && format != "binary_little_endian") lines.fail("the format is unknown");
    } else if (keyword == "element") {
      if (words.size() != 3) lines.fail("an element needs a name and a count");
      header.elements.push_back({lower_case(words[1]), lines.count(words[2])});
    } else if (keyword == "property") {
      if (header.elements.empty()) lines.fail("a property must follow an element");
      header.elements.back().properties.push_back(parse_property(lines, words));
      check_limits(0, header.elements.back().properties.size());
    } else if (keyword == "comment" || keyword == "obj_info") {
      header.details.comments.push_back(keyword + rest_of_line(words).substr(keyword.size()));
    } else if (!header.elements.empty()) {
      lines.fail("expected an element, a property or end_header");
    } else if (unknown_lines++ == 0) {
      warnings.push_back(fmt::format("the header line {} was taken for a comment", excerpt(rest_of_line(words))));
    }
  }
  if (format.empty()) throw Error("the header has no format line");
  header.end = lines.place();
  return header;
}

/// The properties that are not lists.
RecordLayout scalars_of(const Element& element, bool big_endian) {
  RecordLayout layout;
  for (const Property& property : element.properties) {
    if (!property.length_type) layout.add(property.field).big_endian = big_endian;
  }
  return layout;
}

/// Steps through binary elements, whose lists make each a different size.
class Walker {
 public:
  Walker(InputFile file, std::uint64_t offset, bool big_endian)
      : file_(std::move(file)), offset_(offset), big_endian_(big_endian) {}

  [[nodiscard]] std::uint64_t offset() const { return offset_; }

  /// Passes one element, and appends its scalars to `record` if there is one. False if the file ends first.
  bool step(const Element& element, std::string* record) {
    for (const Property& property : element.properties) {
      const std::size_t size = size_of(property.length_type.value_or(property.field.encoding.type));
      const char* bytes = take(size);
      if (bytes == nullptr) return false;
      if (property.length_type) {
        std::uint64_t length = 0;
        for (std::size_t i = 0; i < size; ++i) {
          length = length << 8 | load<std::uint8_t>(bytes + (big_endian_ ? i : size - 1 - i));
        }
        if (!skip(length, size_of(property.field.encoding.type))) return false;
      } else if (record != nullptr) {
        record->append(bytes, size);
      }
    }
    return true;
  }

  /// Passes every element of one kind.
  bool pass(const Element& element, const Progress& progress) {
    if (!element.has_lists()) return skip(element.count, scalars_of(element, false).size);
    for (std::uint64_t i = 0; i < element.count; ++i) {
      if (!step(element, nullptr)) return false;
      if (progress && i % (1U << 20) == 0) progress(static_cast<double>(i) / element.count);
    }
    return true;
  }

 private:
  bool skip(std::uint64_t count, std::size_t size) {
    if (size != 0 && count > file_.size_from(offset_) / size) return false;
    offset_ += count * size;
    return true;
  }

  const char* take(std::size_t size) {
    if (size > file_.size_from(offset_)) return nullptr;
    if (offset_ + size > window_offset_ + window_.size()) {
      window_ = file_.read_up_to(offset_, std::size_t{1} << 16);
      window_offset_ = offset_;
    }
    return &window_[std::exchange(offset_, offset_ + size) - window_offset_];
  }

  InputFile file_;
  std::uint64_t offset_;
  bool big_endian_;
  std::string window_;
  std::uint64_t window_offset_ = 0;
};

std::string cut_short(const Element& element) {
  return fmt::format("the file ends inside its {} elements, after the points", excerpt(element.name));
}

RowFormat row_format(const Element& vertex) {
  RowFormat format;
  for (const Property& property : vertex.properties) {
    format.cells.push_back(property.length_type ? CellKind::list : CellKind::number);
  }
  return format;
}

/// The vertices come first. Where other lines follow, only counting would tell which is which, so it gives the start.
Table preview_ascii(const InputFile& file, const Header& header, const PreviewBudget& budget) {
  const Element& vertex = header.elements[0];
  const std::vector<Field> fields = scalars_of(vertex, false).column_fields();
  const auto has_lines = [](const Element& element) { return element.count != 0; };
  if (std::ranges::count_if(header.elements, has_lines) == 1) {
    return preview_rows(file, header.end, file.size(), row_format(vertex), fields, budget);
  }
  return read_runs(1, budget, [&](std::uint64_t, std::uint64_t count) {
    const TextRows rows(file, header.end, row_format(vertex), {}, count * typical_line_bytes);
    return rows.read(fields, 0, std::min({count, rows.size(), vertex.count}), {});
  });
}

Table read_lines(const InputFile& file, const Header& header, const Element& vertex, const Progress& progress) {
  const TextRows rows(file, header.end, row_format(vertex), part_of(progress, 0, 0.1));
  Table table;
  std::uint64_t row = 0;
  for (const Element& element : header.elements) {
    const std::uint64_t lines = element.properties.empty() ? 0 : element.count;
    if (&element == &vertex) {
      table = rows.read(scalars_of(vertex, false).column_fields(), row, vertex.count, part_of(progress, 0.1, 1));
    } else if (lines > rows.size() - row) {
      if (&element < &vertex)
        throw Error("the file ends inside its {} elements, before the points", excerpt(element.name));
      table.warnings.push_back(cut_short(element));
      return table;
    }
    row += lines;
  }
  if (row < rows.size()) {
    table.warnings.push_back(
        fmt::format("the {} lines after the last element were ignored", with_commas(rows.size() - row)));
  }
  return table;
}

/// Nearly every file has a line for each element, and can be parsed on all cores as it is.
Table read_ascii(const InputFile& file, Header header, std::size_t vertex, const Progress& progress) {
  try {
    return read_lines(file, header, header.elements[vertex], progress);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    const auto lines = reflowed(file, header.end, header.elements, part_of(progress, 0.1, 0.5));
    if (!lines) throw;
    header.end.offset = 0;
    return read_lines(*lines, header, header.elements[vertex], part_of(progress, 0.5, 1));
  }
}

Table read_listed_vertices(Walker& walker, const Element& vertex, const RecordLayout& layout,
                           const Progress& progress) {
  Table table = make_table(layout.column_fields(), vertex.count);
  const std::size_t block = max_record_bytes / layout.size;
  for (std::size_t first = 0; first < table.size; first += block) {
    const std::size_t count = std::min(block, table.size - first);
    std::string records;
    for (std::size_t i = 0; i < count; ++i) {
      if (!walker.step(vertex, &records)) require_records(vertex.count, 1, first + i);
    }
    unpack(layout, records.data(), count, table, first);
    if (progress) progress(static_cast<double>(first + count) / table.size);
  }
  return table;
}

/// Passes the elements after the vertices, to see whether the file ends where they do.
void check_rest(Walker walker, std::span<const Element> rest, const InputFile& file, Table& table,
                const Progress& progress) {
  for (const Element& element : rest) {
    if (walker.pass(element, part_of(progress, 1, 1))) continue;
    table.warnings.push_back(cut_short(element));
    return;
  }
  if (const std::uint64_t extra = file.size_from(walker.offset()); extra > 2) {  // Some writers end with a line end.
    table.warnings.push_back(fmt::format("the {} bytes after the last element were ignored", with_commas(extra)));
  }
}

void read_binary(Reader& reader, const InputFile& file, const Header& header, std::size_t vertex_index) {
  Walker walker(file, header.end.offset, header.big_endian);
  for (const Element& element : std::span(header.elements).first(vertex_index)) {
    if (!walker.pass(element, {})) {
      throw Error("the file ends inside its {} elements, before the points", excerpt(element.name));
    }
  }
  const Element& vertex = header.elements[vertex_index];
  const RecordLayout layout = scalars_of(vertex, header.big_endian);
  read_records_from(reader, file, walker.offset(), vertex.count, layout);
  reader.sliced = reader.seekable = !vertex.has_lists();
  reader.read = [=, read = reader.read](std::uint64_t first, std::uint64_t count, const Progress& progress) {
    Walker rest = walker;
    Table table =
        vertex.has_lists() ? read_listed_vertices(rest, vertex, layout, progress) : read(first, count, progress);
    if (!vertex.has_lists()) rest.pass(vertex, {});
    if (first == 0) check_rest(rest, std::span(header.elements).subspan(vertex_index + 1), file, table, progress);
    return table;
  };
}

}  // namespace
}  // namespace ply

bool starts_like_ply(std::string_view start) {
  return start.starts_with("ply") && start.size() > 3 && (is_blank(start[3]) || start[3] == '\n');
}

Reader open_ply(const OpenRequest& request) {
  using namespace ply;
  Reader reader;
  const Header header = read_header(request.file, reader.warnings);
  const auto vertex = std::ranges::find_if(header.elements, [](const Element& element) {
    return element.name == "vertex" || element.name == "vertices" || element.name == "point" ||
           element.name == "points";
  });
  if (vertex == header.elements.end()) throw Error("the header has no vertex element");
  reader.origin.details = header.details;
  for (const Element& element : header.elements) {
    if (&element == &*vertex || element.count == 0) continue;
    reader.origin.left_out.push_back(fmt::format("{} {} elements", with_commas(element.count), excerpt(element.name)));
  }
  for (const Property& property : vertex->properties) {
    if (property.length_type) reader.origin.left_out.push_back("the list " + excerpt(property.field.name));
  }
  const std::size_t index = vertex - header.elements.begin();
  if (header.ascii) {
    reader.read = [file = request.file, header, index](auto, auto, const Progress& progress) {
      return read_ascii(file, header, index, progress);
    };
    if (index == 0) {
      reader.preview = [file = request.file, header](const PreviewBudget& budget) {
        return preview_ascii(file, header, budget);
      };
    }
  } else {
    read_binary(reader, request.file, header, index);
  }
  return reader;
}

}  // namespace cloudsieve::formats
