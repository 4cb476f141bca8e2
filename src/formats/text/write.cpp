#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/text/csv_cell.hpp"
#include "formats/text/line_writer.hpp"
#include "formats/text/text.hpp"

namespace cloudsieve::formats {
namespace {

LineFormat rows_of(std::vector<Transfer> cells, char separator) {
  LineFormat format{.cells = std::move(cells), .around = {""}, .header = [](std::uint64_t) { return std::string(); }};
  format.around.resize(format.cells.size(), std::string(1, separator));
  format.around.emplace_back("\n");
  return format;
}

/// Every field, under a line of their names that starts with `mark`.
std::unique_ptr<Writer> named_rows(const WriteRequest& request, char separator, std::string_view mark) {
  LineFormat format = rows_of(plain_transfers(request), separator);
  std::string header(mark);
  UniqueNames names;
  for (std::size_t i = 0; i < format.cells.size(); ++i) {
    // Most readers of CSV do not tell names apart by their case.
    const std::string& name = format.cells[i].slot.field.name;
    std::string unique(trimmed(printable(name)));
    if (unique.empty()) unique = fmt::format("column_{}", i + 1);
    unique += names.claim(lower_case(unique)).substr(unique.size());
    if (unique != name)
      request.warnings.push_back(fmt::format("the field {} was written as {}", excerpt(name), excerpt(unique)));
    header += csv_cell(unique, separator) + separator;
  }
  header.back() = '\n';
  format.header = [header](std::uint64_t) { return header; };
  return line_writer(request, std::move(format));
}

}  // namespace

std::unique_ptr<Writer> csv_writer(const WriteRequest& request) { return named_rows(request, ',', ""); }

// As a comment, the header is passed over by numpy.loadtxt and its like.
std::unique_ptr<Writer> txt_writer(const WriteRequest& request) { return named_rows(request, ' ', "# "); }

std::unique_ptr<Writer> xyz_writer(const WriteRequest& request) {
  // With no header, programs disagree about any column after the third.
  std::vector<Transfer> cells = request.order.empty() ? std::vector<Transfer>{{0}, {1}, {2}} : plain_transfers(request);
  warn_of_left_out(request, cells, "--fields chooses the columns");
  return line_writer(request, rows_of(std::move(cells), ' '));
}

std::unique_ptr<Writer> pts_writer(const WriteRequest& request) {
  const Table& table = request.table;
  std::vector<Transfer> cells{{0}, {1}, {2}};
  const auto intensity = find_field(table.fields(), "intensity");
  if (intensity) cells.push_back({*intensity});
  for (std::size_t i = 0; table.colour && i < 3; ++i) cells.push_back(byte_channel(table, i));
  if (table.colour && table.colour->gain != ColourFields{}.gain)
    request.warnings.emplace_back("the colour was written in 8 bits");
  warn_of_left_out(request, cells, "PTS holds only the position, the intensity and the colour");
  LineFormat format = rows_of(std::move(cells), ' ');
  if (table.colour && !intensity) format.around[3] = " 0 ";  // The colour is known by its place.
  format.header = [](std::uint64_t count) { return fmt::format("{}{}\n", count, count_padding(count)); };
  return line_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
