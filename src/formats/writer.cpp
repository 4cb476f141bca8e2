#include "formats/writer.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <mutex>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/float_position.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace {

class RecordWriter final : public Writer {
 public:
  RecordWriter(const WriteRequest& request, RecordFormat format)
      : file_(request.file), warnings_(request.warnings), format_(std::move(format)) {
    check_readable(format_.transfers.size(), format_.header(0));
    file_.write(format_.header(0));
  }

  void append(const Table& table, Rows rows) override {
    warn_of_rounding(table, rows);
    measure_narrowing(table, rows);
    const std::size_t block = max_record_bytes / format_.size;
    write_blocks(file_, (rows.size() + block - 1) / block, [&](std::size_t index) {
      const Rows part = rows.subspan(index * block, std::min(block, rows.size() - index * block));
      std::string records(part.size() * format_.size, '\0');
      pack(table, part, format_.transfers, format_.size, records.data());
      if (format_.amend) format_.amend(part, records.data());
      return records;
    });
    count_ += rows.size();
  }

  void finish(const Progress& /*progress*/) override {
    file_.write_at(0, format_.header(count_));
    if (moved_ < 0.0005) return;  // Half a millimetre, in metres.
    warnings_.push_back(fmt::format(
        "float32 moved the positions by up to {:.2g}; --translate brings them nearer the origin first", moved_));
  }

 private:
  void measure_narrowing(const Table& table, Rows rows) {
    for (const Transfer& transfer : format_.transfers) {
      const Column& column = table.columns[transfer.column];
      constexpr Encoding floats{ScalarType::float32};
      if (transfer.column >= 3 || transfer.slot.field.encoding != floats || column.field.encoding == floats) continue;
      std::vector<double> values(rows.size());
      gather_values(column, rows, values.data());
      for (const double value : values) moved_ = std::max(moved_, std::abs(static_cast<float>(value) - value));
    }
  }

  void warn_of_rounding(const Table& table, Rows rows) {
    for (const Transfer& transfer : format_.transfers) {
      const Column& column = table.columns[transfer.column];
      const ScalarType type = column.field.encoding.type;
      if (is_float(type) || size_of(type) < 8 || !is_float(transfer.slot.field.encoding.type)) continue;
      const auto is_rounded = [&](std::uint32_t row) { return std::abs(column.value(row)) >= 0x1p53; };
      const std::string warning =
          fmt::format("the 64-bit integers of {} were rounded to float64", excerpt(column.field.name));
      if (std::ranges::count(warnings_, warning) == 0 && std::ranges::any_of(rows, is_rounded))
        warnings_.push_back(warning);
    }
  }

  OutputFile& file_;
  std::vector<std::string>& warnings_;
  RecordFormat format_;
  std::uint64_t count_ = 0;
  double moved_ = 0;  ///< The most that float32 has changed a coordinate.
};

Transfer* named(std::vector<Transfer>& transfers, std::string_view name) {
  const auto match =
      std::ranges::find_if(transfers, [&](const Transfer& transfer) { return transfer.slot.field.name == name; });
  return match != transfers.end() ? &*match : nullptr;
}

}  // namespace

void write_blocks(OutputFile& file, std::size_t count, const std::function<std::string(std::size_t)>& make) {
  std::mutex mutex;
  std::map<std::size_t, std::string> waiting;
  std::size_t next = 0;
  parallel_for(count, [&](std::size_t index) {
    std::string block = make(index);
    const std::scoped_lock lock(mutex);
    waiting.emplace(index, std::move(block));
    for (; waiting.contains(next); ++next) file.write(waiting.extract(next).mapped());
  });
}

void RecordFormat::lay_out() {
  size = 0;
  for (Transfer& transfer : transfers)
    transfer.slot.offset = std::exchange(size, size + size_of(transfer.slot.field.encoding.type));
}

std::unique_ptr<Writer> record_writer(const WriteRequest& request, RecordFormat format) {
  return std::make_unique<RecordWriter>(request, std::move(format));
}

void check_readable(std::size_t fields, std::string_view header) {
  check_limits(0, fields);
  if (header.size() <= max_text_header_bytes) return;
  throw Error("the names of its fields are past the limit of {} MiB; --fields writes fewer",
              max_text_header_bytes >> 20);
}

std::string count_padding(std::uint64_t count) {
  std::string padding(20 - std::to_string(count).size(), ' ');
  return padding;
}

std::vector<Transfer> plain_transfers(const WriteRequest& request) {
  const Table& table = request.table;
  std::vector<Transfer> transfers;
  std::vector<bool> placed(table.columns.size());
  const bool narrows = request.options.float32 || (!request.format.untyped && stays_float32(table));
  const auto place = [&](std::size_t index, const std::string& name) {
    const Encoding& encoding = table.columns[index].field.encoding;
    const ScalarType own = encoding.is_scaled() ? ScalarType::float64 : encoding.type;
    transfers.push_back({index, {{name, {index < 3 && narrows ? ScalarType::float32 : own}}}});
    placed[index] = true;
  };
  const Origin& origin = origin_of(table);
  UniqueNames names;
  for (const Column& column : table.columns) names.claim(column.field.name);
  for (const Spelling& spelling : request.is_rewrite() ? origin.spellings : std::vector<Spelling>()) {
    const auto index = column_named(table, spelling.column);
    if (!index) continue;
    // Most programs find the position only as x, y and z.
    const bool respelled =
        *index >= 3 && !spelling.in_file.empty() && names.claim(spelling.in_file) == spelling.in_file;
    place(*index, respelled ? spelling.in_file : spelling.column);
  }
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    if (!placed[i]) place(i, table.columns[i].field.name);
  }
  if (request.order.empty()) return transfers;
  std::ranges::sort(transfers, {}, &Transfer::column);
  std::vector<Transfer> ordered;
  for (const std::size_t column : request.order) ordered.push_back(transfers[column]);
  return ordered;
}

Transfer byte_channel(const Table& table, std::size_t channel) {
  const ColourFields& colour = *table.colour;
  // Programs widen 8 bits by 256 or by 257, and the top byte undoes both.
  const bool top_byte = colour.gain == 1.0F / 65535;
  return {.column = *column_named(table, colour.names[channel]),
          .slot = {{colour_names[channel], {ScalarType::uint8}}},
          .gain = top_byte ? 1.0 / 256 / 255 : colour.gain,
          .bias = top_byte ? -127.5 / 256 / 255 : colour.bias};
}

void warn_of_left_out(const WriteRequest& request, std::span<const Transfer> transfers, std::string_view remedy) {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < request.table.columns.size(); ++i) {
    if (std::ranges::count(transfers, i, &Transfer::column) == 0)
      names.push_back(excerpt(request.table.columns[i].field.name));
  }
  if (names.empty()) return;
  const std::size_t named = std::min(names.size(), most_named);
  const std::string more = named < names.size() ? fmt::format(" and {} more fields", names.size() - named) : "";
  request.warnings.push_back(
      fmt::format("it lacks {}{}; {}", fmt::join(std::span(names).first(named), ", "), more, remedy));
}

void use_byte_colour(const WriteRequest& request, std::vector<Transfer>& transfers) {
  const Table& table = request.table;
  const ColourFields colour = table.colour.value_or(ColourFields{});  // All black fits any depth.
  if (!std::ranges::all_of(colour.names, [&](const std::string& name) { return named(transfers, name) != nullptr; }))
    return;
  const bool exact = colour.gain == ColourFields{}.gain && colour.bias == 0 &&
                     std::ranges::all_of(colour.names, [&](const std::string& name) {
                       const Column& column = table.columns[named(transfers, name)->column];
                       const auto [least, greatest] = stored_extremes(column);
                       return !is_float(column.field.encoding.type) && !column.field.encoding.is_scaled() &&
                              least >= 0 && greatest <= 255;
                     });
  if (!exact && !table.colour) return;
  std::vector<Transfer> channels;
  for (std::size_t i = 0; i < 3; ++i) {
    Transfer& source = *named(transfers, colour.names[i]);
    if (exact) {
      source = {source.column, {{colour_names[i], {ScalarType::uint8}}}};
    } else {
      channels.push_back(byte_channel(table, i));
    }
  }
  if (exact) return;
  for (const char* name : colour_names) {
    if (Transfer* raw = named(transfers, name)) raw->slot.field.name += "_raw";
  }
  transfers.insert(transfers.begin() + 3, channels.begin(), channels.end());
  if (colour.names[0] == colour_names[0]) {
    request.warnings.emplace_back(
        "the colour was written in 8 bits; its exact values are in red_raw, green_raw and blue_raw");
  }
}

void rename_normals(std::vector<Transfer>& transfers, const std::array<const char*, 3>& names) {
  if (std::ranges::any_of(names, [&](const char* name) { return named(transfers, name) != nullptr; })) return;
  for (const std::string prefix : {"n", "normal"}) {
    std::array<Transfer*, 3> normal{};
    for (Transfer& transfer : transfers) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (plain_name(transfer.slot.field.name) == prefix + axis_names[axis]) normal[axis] = &transfer;
      }
    }
    if (std::ranges::count(normal, nullptr) != 0) continue;
    for (std::size_t axis = 0; axis < 3; ++axis) normal[axis]->slot.field.name = names[axis];
    return;
  }
}

void make_header_words(const WriteRequest& request, std::vector<Transfer>& transfers,
                       const std::function<bool(const std::string&)>& reserved) {
  constexpr std::size_t longest = 250;  // RPly, under Open3D and CloudCompare, reads words of up to 255 bytes.
  const bool foreign = !request.is_rewrite();
  const auto is_unfit = [&](unsigned char letter) {
    return letter < 0x80 && (foreign ? std::isalnum(letter) : std::isgraph(letter)) == 0;
  };
  UniqueNames names;
  for (Transfer& transfer : transfers) {
    std::string& name = transfer.slot.field.name;
    std::string word = shortened(name, longest - 6);
    std::ranges::replace_if(word, is_unfit, '_');
    if (word.empty() || reserved(word) || (foreign && (word[0] == '_' || std::isdigit(word[0] & 0xFF) != 0)))
      word.insert(0, "field_");
    word += names.claim(foreign ? lower_case(word) : word).substr(word.size());
    if (word != name)
      request.warnings.push_back(fmt::format("the field {} was written as {}", excerpt(name), excerpt(word)));
    name = word;
  }
}

std::string shortened(std::string_view text, std::size_t bytes) {
  while (bytes > 0 && bytes < text.size() && (text[bytes] & 0xC0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes));
}

}  // namespace cloudsieve::formats
