#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"
#include "formats/npy/axes.hpp"
#include "formats/npy/details.hpp"
#include "formats/npy/header.hpp"
#include "formats/npy/npy.hpp"
#include "formats/records.hpp"
#include "formats/unnamed_columns.hpp"

namespace cloudsieve::formats {
namespace npy {
namespace {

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

/// Makes `reader` read an array in which each field has `run` values together.
void read_by_column(Reader& reader, const InputFile& file, std::uint64_t start, const RecordLayout& layout,
                    std::uint64_t run) {
  reader.read = [=](std::uint64_t first, std::uint64_t count, const Progress& progress) {
    Table table = make_table(layout.column_fields(), count);
    parallel_jobs(layout.slots.size(), progress, [&](std::size_t i) {
      const Slot& slot = layout.slots[i];
      const std::size_t size = size_of(slot.field.encoding.type);
      auto* bytes = reinterpret_cast<char*>(table.columns[i].data());
      for (std::uint64_t point = first; point < first + count;) {
        const std::uint64_t length = std::min(run - point % run, first + count - point);
        const std::uint64_t offset = (point / run * layout.size + slot.offset) * run + point % run * size;
        file.read_into(bytes + (point - first) * size, start + offset, length * size);
        point += length;
      }
      for (std::size_t j = 0; slot.big_endian && j < count; ++j) std::reverse(bytes + j * size, bytes + (j + 1) * size);
    });
    return table;
  };
}

class Array {
 public:
  explicit Array(InputFile file) : file_(std::move(file)) {
    const auto [header, start] = read_header(file_);
    start_ = start;
    dtype_ = header.at("descr");
    shape_ = header.at("shape").items;
    fortran_ = is_plain() && header.at("fortran_order").text == "True";
  }

  [[nodiscard]] bool is_plain() const { return !dtype_.is_group; }

  [[nodiscard]] Reader records() const {
    Fields fields;
    fields.add_record("", dtype_);
    return reader_of(fields, count_of(shape_), 1);
  }

  /// A reader of a plain array's columns, which have no names yet, and the names for them.
  [[nodiscard]] std::pair<Reader, Guess> columns(const std::vector<std::string>& names) const {
    if (shape_.size() < 2)
      throw Error("the array has {} dimensions; points are an array of shape (N, 3) or wider", shape_.size());
    if (shape_.size() > max_nesting) throw Error("the array is past the limit of {} dimensions", max_nesting);
    const Shape shape = this->shape();
    const auto [axis, doubt] = names.empty() ? likely_axis(shape) : FieldAxis{axis_of_size(shape, names.size())};
    std::vector<Literal> others = shape_;
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(axis));
    const Reader reader = reader_of(scalars(shape.sizes[axis]), count_of(others), shape.stride(axis));
    Guess guess = names.empty() ? guess_names(sample_of(reader)) : Guess{names};
    guess.doubt += (guess.doubt.empty() || doubt.empty() ? "" : "; ") + doubt;
    return {reader, guess};
  }

 private:
  [[nodiscard]] Shape shape() const {
    count_of(shape_);
    Shape shape{.is_fortran = fortran_};
    for (const Literal& size : shape_) shape.sizes.push_back(count_of({&size, 1}));
    return shape;
  }

  [[nodiscard]] Fields scalars(std::uint64_t count) const {
    Fields fields;
    fields.add_scalars("", dtype_.text, count);
    if (fields.layout.slots.empty()) throw Error("the array holds no real numbers, but {}", excerpt(dtype_.text));
    return fields;
  }

  [[nodiscard]] std::size_t axis_of_size(const Shape& shape, std::size_t columns) const {
    for (std::size_t axis = shape.sizes.size(); axis-- > 0;) {
      if (shape.sizes[axis] == columns) return axis;
    }
    throw Error("--columns names {} columns, but the array has {}", columns, shape.sizes[likely_axis(shape).axis]);
  }

  [[nodiscard]] FieldAxis likely_axis(const Shape& shape) const {
    return npy::likely_axis(shape, [&](const std::vector<std::uint64_t>& places) {
      std::vector<double> values(places.size());
      if (shape.values() > file_.size()) return values;  // It is truncated, as the reader of its points will say.
      const Reader flat = reader_of(scalars(1), shape.values(), 1);
      for (std::size_t i = 0; i < places.size(); ++i) values[i] = flat.read(places[i], 1, {}).columns[0].value(0);
      return values;
    });
  }

  [[nodiscard]] Reader reader_of(const Fields& fields, std::uint64_t points, std::uint64_t run) const {
    Reader reader;
    for (const std::string& name : fields.left_out) {
      reader.warnings.push_back(fmt::format("the field {} holds no real numbers, and was left out", name));
    }
    read_records_from(reader, file_, start_, points, fields.layout);
    if (run > 1) read_by_column(reader, file_, start_, fields.layout, run);
    if (const std::uint64_t extra = file_.size_from(start_) - points * fields.layout.size; extra != 0) {
      reader.warnings.push_back(fmt::format("the {} bytes after the array were ignored", with_commas(extra)));
    }
    reader.read = [read = reader.read, halves = fields.halves](auto first, auto count, const Progress& progress) {
      Table table = read(first, count, progress);
      for (const std::size_t index : halves) widen_half(table.columns[index]);
      return table;
    };
    reader.origin.details = Details{is_plain()};
    return reader;
  }

  InputFile file_;
  std::uint64_t start_ = 0;
  Literal dtype_;
  std::vector<Literal> shape_;
  bool fortran_ = false;
};

}  // namespace
}  // namespace npy

Reader open_npy(const OpenRequest& request) {
  const npy::Array array(request.file);
  if (!array.is_plain()) return array.records();
  auto [reader, guess] = array.columns(request.columns);
  if (!guess.doubt.empty()) reader.warnings.push_back(guess.warning());
  name_columns(reader, guess.names);
  return reader;
}

std::optional<FirstRows> first_npy_rows(const OpenRequest& request) {
  const npy::Array array(request.file);
  if (!array.is_plain()) return std::nullopt;
  const auto [reader, guess] = array.columns(request.columns);
  return FirstRows{first_cells(reader, FirstRows::most), guess.names, guess.doubt};
}

}  // namespace cloudsieve::formats
