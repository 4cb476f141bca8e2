#include <algorithm>

#include "core/error.hpp"
#include "formats/bytes.hpp"
#include "formats/npy/details.hpp"
#include "formats/npy/npy.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats {
namespace npy {
namespace {

std::string python_string(std::string_view text) {
  // fmt escapes as Python does, and leaves nothing that is not UTF-8.
  return fmt::format("{:?}", text);
}

std::string dtype_of(ScalarType type) { return fmt::format("'{}{}'", size_of(type) == 1 ? '|' : '<', type_code(type)); }

/// `width` is empty for an array of one dimension.
std::string header(std::string_view dtype, std::uint64_t count, std::string_view width) {
  std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({},{}), }}{}", dtype, count, width,
                                 count_padding(count));
  const bool ascii = std::ranges::all_of(text, [](unsigned char letter) { return letter < 0x80; });
  const char version = !ascii ? 3 : text.size() > 65'000 ? 2 : 1;
  std::string bytes = std::string(magic) + version + '\0';
  const std::size_t start = bytes.size() + (version == 1 ? 2 : 4);
  text.append(63 - (start + text.size()) % 64, ' ').append("\n");
  append<std::uint32_t>(bytes, text.size());
  bytes.resize(start);
  return bytes + text;
}

}  // namespace
}  // namespace npy

std::string npy_index_header(std::uint64_t count) { return npy::header(npy::dtype_of(ScalarType::uint32), count, ""); }

std::unique_ptr<Writer> npy_writer(const WriteRequest& request) {
  using namespace npy;
  const Origin& origin = origin_of(request.table);
  RecordFormat format{plain_transfers(request)};
  const std::size_t width = format.transfers.size();
  // A plain array has no names, so its columns must be where they were, or be the position alone.
  const bool plain = request.is_rewrite() && request.order.empty()
                         ? std::any_cast<Details>(origin.details).plain && width == origin.spellings.size()
                         : width == 3 && std::ranges::is_sorted(request.order);
  std::string dtype;
  if (plain) {
    ScalarType type = format.transfers[0].slot.field.encoding.type;
    for (const Transfer& transfer : format.transfers) {
      if (transfer.slot.field.encoding.type != type) type = ScalarType::float64;
    }
    for (Transfer& transfer : format.transfers) transfer.slot.field.encoding.type = type;
    dtype = dtype_of(type);
  } else {
    for (const Transfer& transfer : format.transfers) {
      dtype += fmt::format("({}, {}), ", python_string(transfer.slot.field.name),
                           dtype_of(transfer.slot.field.encoding.type));
    }
    dtype = fmt::format("[{}]", dtype);
  }
  format.lay_out();
  format.header = [=](std::uint64_t count) { return header(dtype, count, plain ? fmt::format(" {}", width) : ""); };
  return record_writer(request, std::move(format));
}

}  // namespace cloudsieve::formats
