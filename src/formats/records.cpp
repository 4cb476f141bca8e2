#include "formats/records.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace {

/// Records are crossed once for each field, so they go in runs that stay in the cache.
constexpr std::size_t run_length = 512;

/// Calls `function` with an unsigned zero as wide as `type`. Moved as integers, NaNs keep their bits.
template <class Function>
void visit_width(ScalarType type, Function&& function) {
  switch (size_of(type)) {
    case 1: return function(std::uint8_t{});
    case 2: return function(std::uint16_t{});
    case 4: return function(std::uint32_t{});
    default: return function(std::uint64_t{});
  }
}

/// What a column has for no_data. Its bits tell it from a NaN that the file holds, so both are written back.
constexpr auto missing = std::bit_cast<float>(0x7FC0'DA7AU);

template <class T>
bool same_bits(T number, std::uint64_t bits) {
  using Bytes = std::array<char, sizeof(T)>;
  return std::bit_cast<Bytes>(number) == load<Bytes>(&bits);
}

bool is_missing(double value) { return same_bits(value, std::bit_cast<std::uint64_t>(double{missing})); }

/// Gives the values of stored numbers as a user would type them: 3 steps of 0.1 are 0.3, which their product is not.
auto decoder(const Encoding& encoding) {
  const double steps = std::rint(1 / encoding.scale);
  return [=, is_decimal = steps > 1 && 1 / steps == encoding.scale](double stored) {
    return is_decimal ? (stored + encoding.offset * steps) / steps : stored * encoding.scale + encoding.offset;
  };
}

void unpack_with_no_data(const Slot& slot, const char* from, std::size_t stride, std::size_t count, Column& column,
                         std::size_t first) {
  const Encoding& encoding = slot.field.encoding;
  const auto decode = decoder(encoding);
  visit_type(encoding.type, [&]<class T>(T) {
    const auto fill = [&]<class Value>(Value* to) {
      for (std::size_t i = 0; i < count; ++i) {
        const T stored = load<T>(from + i * stride);
        to[i] = same_bits(stored, *slot.no_data) ? Value{missing}
                : encoding.is_scaled()           ? static_cast<Value>(decode(static_cast<double>(stored)))
                                                 : static_cast<Value>(stored);
      }
    };
    if (column.field.encoding.type == ScalarType::float32) return fill(column.stored<float>().data() + first);
    fill(column.stored<double>().data() + first);
  });
}

template <class T>
void gather(const char* from, std::size_t stride, std::size_t count, std::byte* to) {
#pragma GCC unroll 8
  for (std::size_t i = 0; i < count; ++i) store(to + i * sizeof(T), load<T>(from + i * stride));
}

void unpack_slot(const Slot& slot, const char* from, std::size_t stride, std::size_t count, Column& column,
                 std::size_t first) {
  const Encoding& encoding = slot.field.encoding;
  if (slot.no_data) {
    unpack_with_no_data(slot, from, stride, count, column, first);
  } else if (encoding != column.field.encoding) {
    double* to = column.stored<double>().data() + first;
    visit_type(encoding.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < count; ++i) to[i] = load<T>(from + i * stride) * encoding.scale + encoding.offset;
    });
  } else {
    visit_width(encoding.type, [=, &column, swap = slot.big_endian]<class T>(T) {
      std::byte* to = column.data() + first * sizeof(T);
      gather<T>(from, stride, count, to);
      for (std::size_t i = 0; swap && i < count; ++i) std::reverse(to + i * sizeof(T), to + (i + 1) * sizeof(T));
    });
  }
}

void unpack_bits(const Slot& slot, const std::uint8_t* bytes, std::size_t count, std::uint8_t* to) {
  const unsigned shift = slot.shift % 8;
  const unsigned mask = (1U << slot.bits) - 1;
  for (std::size_t i = 0; i < count; ++i) to[i] = bytes[i] >> shift & mask;
}

/// A run of a column is too short for the processor to notice, and it would wait for each line in turn.
void prefetch_run(const Column& column, std::size_t first, std::size_t count) {
  const std::size_t width = size_of(column.field.encoding.type);
  for (std::size_t at = 0; at < count * width; at += 64) __builtin_prefetch(column.data() + first * width + at);
}

/// The least stored number of a slot, and the first past its greatest.
std::pair<double, double> stored_range(const Slot& slot) {
  const ScalarType type = slot.field.encoding.type;
  const int bits = slot.bits != 0 ? slot.bits : static_cast<int>(8 * size_of(type));
  if (is_signed_integer(type)) return {-std::ldexp(1, bits - 1), std::ldexp(1, bits - 1)};
  return {0, std::ldexp(1, bits)};
}

[[noreturn]] void refuse(const Transfer& transfer, double value) {
  throw ValueDoesNotFit("the value {} does not fit the output's field {}{}{}", value, excerpt(transfer.slot.field.name),
                        transfer.remedy.empty() ? "" : "; ", transfer.remedy);
}

void pack_with_no_data(const Table& table, Rows rows, const Transfer& transfer, char* to, std::size_t stride) {
  const Column& column = table.columns[transfer.column];
  std::array<double, run_length> values;
  gather_values(column, rows, values.data());
  const Slot& slot = transfer.slot;
  const Encoding encoding = slot.field.encoding;
  const auto decode = decoder(encoding);
  const auto [least, past] = stored_range(slot);
  visit_type(encoding.type, [&, least = least, past = past]<class T>(T) {
    const T* raw = transfer.raw_column ? table.columns[*transfer.raw_column].stored<T>().data() : nullptr;
    for (std::size_t i = 0; i < rows.size(); ++i, to += stride) {
      const double value = values[i];
      const double stored = (value - encoding.offset) / encoding.scale;
      if (std::is_integral_v<T> ? std::isnan(value) : is_missing(value)) {
        store(to, load<T>(&*slot.no_data));
      } else if (raw != nullptr && decode(static_cast<double>(raw[rows[i]])) == value) {
        store(to, raw[rows[i]]);
      } else if (!transfer.rounds && !slot.gives_back(value)) {
        refuse(transfer, value);
      } else if constexpr (std::is_integral_v<T>) {
        if (std::round(stored) < least || std::round(stored) >= past) refuse(transfer, value);
        store(to, static_cast<T>(std::round(stored)));
      } else {
        store(to, encoding == column.field.encoding ? column.stored<T>()[rows[i]] : static_cast<T>(stored));
      }
    }
  });
}

void pack_converted(const Column& column, Rows rows, const Transfer& transfer, char* to, std::size_t stride) {
  std::array<double, run_length> values;
  gather_values(column, rows, values.data());
  const Slot& slot = transfer.slot;
  const Encoding encoding = slot.field.encoding;
  const bool rounds = transfer.rounds || transfer.gain != 0;
  const auto [least, past] = stored_range(slot);
  for (std::size_t i = 0; transfer.gain != 0 && i < rows.size(); ++i) {
    const double level = values[i] * transfer.gain + transfer.bias;
    values[i] = level > 0 ? std::min(level, 1.0) * (past - 1) : 0;
  }
  visit_type(encoding.type, [&, least = least, past = past]<class T>(T) {
    for (std::size_t i = 0; i < rows.size(); ++i, to += stride) {
      double stored = encoding.is_scaled() ? (values[i] - encoding.offset) / encoding.scale : values[i];
      if constexpr (std::is_integral_v<T>) {
        if (rounds) stored = std::rint(stored);
        if (stored != std::rint(stored) || stored < least || stored >= past) refuse(transfer, values[i]);
      }
      if (slot.bits != 0) {
        *to = static_cast<char>(*to | static_cast<int>(stored) << slot.shift);
      } else {
        store(to, static_cast<T>(stored));
      }
    }
  });
}

void pack_slot(const Table& table, Rows rows, const Transfer& transfer, char* to, std::size_t stride) {
  const Column& column = table.columns[transfer.column];
  const Slot& slot = transfer.slot;
  if (slot.no_data) {
    pack_with_no_data(table, rows, transfer, to, stride);
  } else if (transfer.gain != 0 || slot.field.encoding != column.field.encoding) {
    pack_converted(column, rows, transfer, to, stride);
  } else if (slot.bits != 0) {
    const std::uint8_t* from = column.stored<std::uint8_t>().data();
    const unsigned shift = slot.shift;
    std::uint8_t greatest = 0;
    for (const std::uint32_t row : rows) {
      const std::uint8_t value = from[row];
      greatest = std::max(greatest, value);
      *to = static_cast<char>(*to | value << shift);
      to += stride;
    }
    if (greatest >> slot.bits != 0) refuse(transfer, greatest);
  } else {
    visit_width(slot.field.encoding.type, [=, from = column.data()]<class T>(T) {
      for (std::size_t i = 0; i < rows.size(); ++i) store(to + i * stride, load<T>(from + rows[i] * sizeof(T)));
    });
  }
}

}  // namespace

Field Slot::column_field() const {
  const Encoding& encoding = field.encoding;
  if (no_data) {
    const bool is_narrow =
        !encoding.is_scaled() && (size_of(encoding.type) <= 2 || encoding.type == ScalarType::float32);
    return {field.name, {is_narrow ? ScalarType::float32 : ScalarType::float64}};
  }
  if (!encoding.is_scaled() || (!is_float(encoding.type) && encoding.scale > 0)) return field;
  return {field.name, {ScalarType::float64}};
}

bool Slot::can_hold(double value) const {
  if (is_float(field.encoding.type)) return true;
  const auto [least, past] = stored_range(*this);
  const double stored = std::rint((value - field.encoding.offset) / field.encoding.scale);
  return stored >= least && stored < past;
}

bool Slot::gives_back(double value) const {
  if (std::isnan(value)) return true;
  if (!can_hold(value)) return false;
  const double number = (value - field.encoding.offset) / field.encoding.scale;
  return visit_type(field.encoding.type, [&]<class T>(T) {
    const auto stored = static_cast<T>(std::is_integral_v<T> ? std::rint(number) : number);
    return !same_bits(stored, *no_data) && decoder(field.encoding)(static_cast<double>(stored)) == value;
  });
}

Slot& RecordLayout::append(Slot slot) {
  check_limits(0, slots.size() + 1);
  slot.offset = std::exchange(size, size + size_of(slot.field.encoding.type));
  return slots.emplace_back(std::move(slot));
}

std::vector<Field> RecordLayout::column_fields() const {
  std::vector<Field> fields;
  fields.reserve(slots.size());
  for (const Slot& slot : slots) fields.push_back(slot.column_field());
  return fields;
}

void unpack(const RecordLayout& layout, const char* records, std::size_t count, Table& table, std::size_t first) {
  std::array<std::uint8_t, run_length> bytes;
  for (std::size_t done = 0; done < count; done += run_length) {
    const std::size_t length = std::min(run_length, count - done);
    const char* gathered = nullptr;  // Flags that share a byte share its trip through the records.
    for (std::size_t i = 0; i < layout.slots.size(); ++i) {
      if (i + 1 < layout.slots.size()) prefetch_run(table.columns[i + 1], first + done, length);
      const Slot& slot = layout.slots[i];
      const char* from = records + done * layout.size + slot.offset;
      if (slot.bits == 0) {
        unpack_slot(slot, from, layout.size, length, table.columns[i], first + done);
        continue;
      }
      if (std::exchange(gathered, from) != from)
        gather<std::uint8_t>(from, layout.size, length, reinterpret_cast<std::byte*>(bytes.data()));
      unpack_bits(slot, bytes.data(), length, table.columns[i].stored<std::uint8_t>().data() + first + done);
    }
  }
}

void require_records(std::uint64_t count, std::size_t record_size, std::uint64_t bytes) {
  if (record_size == 0) throw Error("the header declares no fields");
  if (record_size > max_record_bytes) {
    throw Error("points of {} bytes are past the limit of {}", with_commas(record_size), with_commas(max_record_bytes));
  }
  if (count > bytes / record_size) {
    throw Error("the header promises {} points, but the file ends after {}", with_commas(count),
                with_commas(bytes / record_size));
  }
}

void read_records_from(Reader& reader, const InputFile& file, std::uint64_t offset, std::uint64_t count,
                       const RecordLayout& layout) {
  require_records(count, layout.size, file.size_from(offset));
  reader.sliced = reader.seekable = true;
  reader.size = count;
  reader.read = [=](std::uint64_t first, std::uint64_t size, const Progress& progress) {
    Table table = make_table(layout.column_fields(), size);
    const std::size_t block = max_record_bytes / layout.size;
    // Cores keep far apart, because each that touches a huge page while it is being cleared clears one of its own.
    const std::size_t job = std::clamp<std::size_t>(size / (4 * core_count()), block, std::size_t{1} << 21);
    parallel_jobs((size + job - 1) / job, progress, [&](std::size_t index) {
      const std::size_t end = std::min((index + 1) * job, size);
      std::string records(std::min(block, size) * layout.size, '\0');
      for (std::size_t start = index * job; start < end; start += block) {
        const std::size_t length = std::min(block, end - start);
        file.read_into(records.data(), offset + (first + start) * layout.size, length * layout.size);
        unpack(layout, records.data(), length, table, start);
      }
    });
    return table;
  };
}

void pack(const Table& table, Rows rows, std::span<const Transfer> transfers, std::size_t record_size, char* records) {
  for (std::size_t done = 0; done < rows.size(); done += run_length) {
    const Rows run = rows.subspan(done, std::min(run_length, rows.size() - done));
    for (const Transfer& transfer : transfers) {
      char* to = records + done * record_size + transfer.slot.offset;
      pack_slot(table, run, transfer, to, record_size);
    }
  }
}

void copy_rows(const Table& from, Rows rows, Table& to, std::size_t first) {
  parallel_for(from.columns.size(), [&](std::size_t index) {
    visit_width(from.columns[index].field.encoding.type, [&]<class T>(T) {
      const std::byte* source = from.columns[index].data();
      std::byte* target = to.columns[index].data() + first * sizeof(T);
      for (std::size_t i = 0; i < rows.size(); ++i)
        store(target + i * sizeof(T), load<T>(source + rows[i] * sizeof(T)));
    });
  });
}

void gather_values(const Column& column, Rows rows, double* values) {
  const Encoding encoding = column.field.encoding;
  visit_type(encoding.type, [&]<class T>(T) {
    const T* stored = column.stored<T>().data();
    for (std::size_t i = 0; i < rows.size(); ++i) values[i] = static_cast<double>(stored[rows[i]]);
  });
  if (!encoding.is_scaled()) return;
  for (std::size_t i = 0; i < rows.size(); ++i) values[i] = values[i] * encoding.scale + encoding.offset;
}

}  // namespace cloudsieve::formats
