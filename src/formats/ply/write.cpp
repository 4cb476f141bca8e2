#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/ply/details.hpp"
#include "formats/ply/ply.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {

std::unique_ptr<Writer> ply_writer(const WriteRequest& request) {
  constexpr std::string_view signature = "comment Written by cloudsieve";
  const Origin& origin = origin_of(request.table);
  RecordFormat format{plain_transfers(request)};
  std::string comments;
  if (request.is_rewrite()) {
    for (const std::string& comment : std::any_cast<const ply::Details&>(origin.details).comments) {
      if (comment != signature) comments += printable(comment) + '\n';
    }
  } else {
    use_byte_colour(request, format.transfers);
    rename_normals(format.transfers, {"nx", "ny", "nz"});
  }
  make_header_words(request, format.transfers, [](const std::string& name) { return name == "end_header"; });

  std::string properties;
  for (Transfer& transfer : format.transfers) {
    ScalarType& type = transfer.slot.field.encoding.type;
    if (size_of(type) == 8) type = ScalarType::float64;
    properties +=
        fmt::format("property {} {}\n", ply::type_names[static_cast<std::size_t>(type)], transfer.slot.field.name);
  }
  format.lay_out();
  format.header = [=](std::uint64_t count) {
    return fmt::format("ply\nformat binary_little_endian 1.0\n{}{}\n{}element vertex {}\n{}end_header\n", signature,
                       count_padding(count), comments, count, properties);
  };
  return record_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
