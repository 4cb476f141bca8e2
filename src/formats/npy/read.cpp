#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/limits.hpp"
#include "formats/npy/details.hpp"
#include "formats/npy/npy.hpp"
#include "formats/records.hpp"
#include "formats/unnamed_columns.hpp"

namespace cloudsieve::formats {
namespace npy {
namespace {

/// A Python literal. A dictionary's items are its keys and values in turn.
struct Literal {
  std::string text;
  std::vector<Literal> items;
  bool is_group = false;

  [[nodiscard]] const Literal& at(std::string_view key) const {
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      if (items[i].text == key) return items[i + 1];
    }
    throw Error("the header has no '{}'", key);
  }
};

std::string parse_string(std::string_view& rest) {
  std::string text;
  std::size_t i = 1;
  for (; i < rest.size() && rest[i] != rest[0]; ++i) {
    if (rest[i] != '\\' || i + 3 >= rest.size()) {
      text += rest[i];
    } else if (unsigned code = 0; rest[++i] == 'x') {
      std::from_chars(&rest[i + 1], &rest[i + 1] + 2, code, 16);
      text += static_cast<char>(code);
      i += 2;
    } else {
      text += rest[i] == 'n' ? '\n' : rest[i] == 't' ? '\t' : rest[i] == 'r' ? '\r' : rest[i];
    }
  }
  if (i >= rest.size()) throw Error("the header ends inside a string");
  rest.remove_prefix(i + 1);
  return text;
}

Literal parse_literal(std::string_view& rest, std::size_t depth) {
  if (depth > max_nesting) throw Error("the header is nested past the limit of {} levels", max_nesting);
  const auto peek = [&] {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n,:"), rest.size()));
    if (rest.empty()) throw Error("the header ends inside its dictionary");
    return rest[0];
  };
  if (peek() == 'u' && rest.find_first_of("'\"") == 1) rest.remove_prefix(1);  // From Python 2.
  if (rest[0] == '\'' || rest[0] == '"') return {parse_string(rest)};
  if (const std::size_t bracket = std::string_view("([{").find(rest[0]); bracket != rest.npos) {
    Literal group{.is_group = true};
    rest.remove_prefix(1);
    while (peek() != ")]}"[bracket]) group.items.push_back(parse_literal(rest, depth + 1));
    rest.remove_prefix(1);
    return group;
  }
  const std::size_t length =
      std::ranges::find_if(rest, [](unsigned char letter) { return std::isalnum(letter) == 0; }) - rest.begin();
  if (length == 0) throw Error("the header is corrupt at {}", excerpt(rest));
  return {std::string(std::exchange(rest, rest.substr(length)).substr(0, length))};
}

/// The product of a shape's sizes.
std::uint64_t count_of(std::span<const Literal> sizes) {
  std::uint64_t product = 1;
  for (const Literal& size : sizes) {
    std::uint64_t number = 0;
    const auto parsed = std::from_chars(size.text.data(), size.text.data() + size.text.size(), number);
    if (parsed.ec != std::errc() || __builtin_mul_overflow(product, number, &product)) {
      throw Error("the header's shape has the impossible size {}", excerpt(size.text));
    }
  }
  return product;
}

/// A record's fields, gathered from its dtype.
struct Fields {
  RecordLayout layout;
  std::vector<std::size_t> halves;  ///< The slots that hold float16, as uint16.
  std::vector<std::string> left_out;

  void add_scalars(const std::string& name, std::string_view code, std::uint64_t count) {
    const bool big_endian = code.starts_with('>');
    if (code.find_first_of("<>|=") == 0) code.remove_prefix(1);
    if (code.starts_with('O')) throw Error("it holds pickled Python objects; save an array of numbers");
    const bool half = code == "f2";
    if (half) code = "u2";
    if (code == "b1") code = "u1";
    if (code.starts_with("M8") || code.starts_with("m8")) code = "i8";  // Times, in their own unit.
    for (auto type = ScalarType::int8; type <= ScalarType::float64; type = ScalarType(static_cast<int>(type) + 1)) {
      if (type_code(type) != code) continue;
      check_limits(0, count);
      for (std::size_t i = 0; i < count; ++i) {
        if (half) halves.push_back(layout.slots.size());
        layout.add({count == 1 ? name : fmt::format("{}_{}", name, i), {type}}).big_endian = big_endian;
      }
      return;
    }
    std::uint32_t size = 0;
    if (code.empty() || std::from_chars(code.data() + 1, code.data() + code.size(), size).ec != std::errc() ||
        count > max_record_bytes) {
      throw Error("the type {} is unknown", excerpt(code));
    }
    layout.size += count * size * (code[0] == 'U' ? 4 : 1);
    if (!name.empty()) left_out.push_back(excerpt(name));  // Padding has no name.
  }

  void add_record(const std::string& prefix, const Literal& dtype) {
    for (const Literal& field : dtype.items) {
      if (field.items.size() < 2) throw Error("the header has a field with no type");
      const Literal& title = field.items[0];
      const std::string name = prefix + (title.items.empty() ? title.text : title.items.back().text);
      const std::uint64_t count = field.items.size() > 2 ? count_of(field.items[2].items) : 1;
      if (!field.items[1].is_group) {
        add_scalars(name, field.items[1].text, count);
      } else if (count == 1) {
        add_record(name + "_", field.items[1]);
      } else {
        throw Error("the field {} is an array of records, which is not read", excerpt(name));
      }
      require_records(0, std::max<std::size_t>(layout.size, 1), 0);
    }
  }
};

void widen_half(Column& column) {
  Column wide({column.field.name, {ScalarType::float32}}, column.size());
  std::ranges::transform(column.stored<std::uint16_t>(), wide.stored<float>().begin(), [](unsigned bits) {
    const int exponent = static_cast<int>(bits >> 10 & 31);
    const auto fraction = static_cast<float>(bits & 1023);
    float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
    return (bits & 0x8000) != 0 ? -size : size;
  });
  column = std::move(wide);
}

/// Makes `source` read an array that has each field's values together.
void read_by_column(Reader& reader, const InputFile& file, std::uint64_t start, const RecordLayout& layout) {
  reader.read = [=, total = reader.size](std::uint64_t first, std::uint64_t count, const Progress& progress) {
    Table table = make_table(layout.column_fields(), count);
    parallel_jobs(layout.slots.size(), progress, [&](std::size_t i) {
      const Slot& slot = layout.slots[i];
      const std::size_t size = size_of(slot.field.encoding.type);
      auto* bytes = reinterpret_cast<char*>(table.columns[i].data());
      file.read_into(bytes, start + slot.offset * total + first * size, count * size);
      for (std::size_t j = 0; slot.big_endian && j < count; ++j) std::reverse(bytes + j * size, bytes + (j + 1) * size);
    });
    return table;
  };
}

void name_columns(Table& table, const std::vector<std::string>& names) {
  if (names.empty()) return guess_names(table);
  for (std::size_t i = 0; i < names.size(); ++i) table.columns[i].field.name = names[i];
  std::erase_if(table.columns, [](const Column& column) { return column.field.name == "_"; });
}

/// The header's dictionary, and where the array starts.
std::pair<Literal, std::uint64_t> read_header(const InputFile& file) {
  const std::string lead = file.read(0, 12);
  const int version = load<std::uint8_t>(&lead[6]);
  if (version < 1 || version > 3) throw Error("it is NPY version {}; 1 to 3 are read", version);
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t size = version == 1 ? load<std::uint16_t>(&lead[8]) : load<std::uint32_t>(&lead[8]);
  if (size > max_text_header_bytes) throw Error("its header is past the limit of {} MiB", max_text_header_bytes >> 20);
  std::string text;
  for (const unsigned char letter : file.read(start, size)) {
    // Before version 3 the header is Latin-1.
    const bool two_bytes = version < 3 && letter >= 0x80;
    if (two_bytes) text += static_cast<char>(0xC0 | letter >> 6);
    text += static_cast<char>(two_bytes ? letter & 0xBF : letter);
  }
  std::string_view rest = text;
  return {parse_literal(rest, 0), start + size};
}

}  // namespace
}  // namespace npy

Reader open_npy(const OpenRequest& request) {
  using namespace npy;
  const auto [header, start] = read_header(request.file);
  const Literal& dtype = header.at("descr");
  std::span<const Literal> shape = header.at("shape").items;
  const bool plain = !dtype.is_group;
  bool by_column = plain && header.at("fortran_order").text == "True";
  Reader reader;
  Fields fields;
  if (plain) {
    if (shape.size() < 2)
      throw Error("the array has {} dimensions; points are an array of shape (N, 3) or wider", shape.size());
    const bool transposed = shape.size() == 2 && request.columns.size() != count_of(shape.last(1)) &&
                            count_of(shape.first(1)) >= 3 && count_of(shape.first(1)) <= 4 &&
                            count_of(shape.last(1)) > 16;
    if (transposed)
      reader.warnings.push_back(
          fmt::format("the array has only {} rows, which were taken for its fields", shape[0].text));
    by_column = by_column != transposed;
    fields.add_scalars("", dtype.text, count_of(transposed ? shape.first(1) : shape.last(1)));
    shape = transposed ? shape.last(1) : shape.first(shape.size() - 1);
    if (fields.layout.slots.empty()) throw Error("the array holds no real numbers, but {}", excerpt(dtype.text));
    if (!request.columns.empty() && request.columns.size() != fields.layout.slots.size()) {
      throw Error("--columns names {} columns, but the array has {}", request.columns.size(),
                  fields.layout.slots.size());
    }
  } else {
    fields.add_record("", dtype);
  }
  for (const std::string& name : fields.left_out) {
    reader.warnings.push_back(fmt::format("the field {} holds no real numbers, and was left out", name));
  }
  read_records_from(reader, request.file, start, count_of(shape), fields.layout);
  if (by_column) read_by_column(reader, request.file, start, fields.layout);
  if (const std::uint64_t extra = request.file.size_from(start) - reader.size * fields.layout.size; extra != 0) {
    reader.warnings.push_back(fmt::format("the {} bytes after the array were ignored", with_commas(extra)));
  }
  // Names that are guessed from the values could differ between slices.
  reader.sliced = !plain || !request.columns.empty() || fields.layout.slots.size() <= 5;
  reader.read = [read = reader.read, halves = fields.halves, plain, names = request.columns](auto first, auto count,
                                                                                             auto& progress) {
    Table table = read(first, count, progress);
    for (const std::size_t index : halves) widen_half(table.columns[index]);
    if (plain) name_columns(table, names);
    return table;
  };
  reader.origin.details = Details{plain};
  return reader;
}

}  // namespace cloudsieve::formats
