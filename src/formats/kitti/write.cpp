#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/kitti/kitti.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {

std::unique_ptr<Writer> kitti_writer(const WriteRequest& request) {
  const Table& table = request.table;
  RecordFormat format{.header = [](std::uint64_t) { return std::string(); }};
  const auto add = [&](std::optional<std::size_t> column) {
    if (column)
      format.transfers.push_back({*column, {{table.columns[*column].field.name, {ScalarType::float32}}, format.size}});
    format.size += sizeof(float);  // Without a column, it stays 0.
  };
  // The file does not say its width, so a field that a step has added must not change it unasked.
  const std::vector<Field> fields = table.fields();
  if (!request.order.empty()) {
    for (const std::size_t column : request.order) add(column);
  } else if (request.is_rewrite()) {
    for (const Spelling& spelling : origin_of(table).spellings) add(find_field(fields, spelling.column));
  } else {
    for (const char* name : {"x", "y", "z", "intensity"}) add(find_field(fields, name));
    if (lower_case(request.path.native()).ends_with(".pcd.bin")) add(find_field(fields, "ring"));
  }
  warn_of_left_out(request, format.transfers, "--fields chooses the columns");
  for (const Transfer& transfer : format.transfers) {
    const Field& field = fields[transfer.column];
    if (transfer.column >= 3 && field.encoding.type != ScalarType::float32 && size_of(field.encoding.type) >= 4)
      request.warnings.push_back(fmt::format("the field {} was rounded to float32", excerpt(field.name)));
  }
  return record_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
