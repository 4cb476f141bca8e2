#include "formats/las/header.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr std::size_t largest_loaded_evlr = std::size_t{1} << 20;

void read_vlrs(Header& header, std::string_view bytes, std::vector<std::string>& warnings) {
  const std::uint32_t promised = header.get(at::vlr_count);
  while (header.vlrs.size() < promised && bytes.size() >= vlr_head_size) {
    const std::size_t size = load<std::uint16_t>(&bytes[20]);
    if (size > bytes.size() - vlr_head_size) break;
    header.vlrs.push_back(
        {std::string(bytes.substr(0, vlr_head_size)), std::string(bytes.substr(vlr_head_size, size))});
    bytes.remove_prefix(vlr_head_size + size);
  }
  if (header.vlrs.size() < promised) {
    warnings.push_back(fmt::format("the header promises {} VLRs, but only {} fit before the points",
                                   with_commas(promised), header.vlrs.size()));
  }
  header.gap = bytes;
}

void read_evlrs(Header& header, const InputFile& file, std::vector<std::string>& warnings) {
  const int minor = header.minor_version();
  std::uint64_t offset = minor >= 4 ? header.get(at::evlr_offset) : 0;
  std::uint32_t promised = minor >= 4 ? header.get(at::evlr_count) : 0;
  if (promised == 0 && minor >= 3 && header.get(at::waveform_offset) != 0) {
    offset = header.get(at::waveform_offset);
    promised = 1;
  }
  header.points_end = file.size();
  std::uint64_t loaded = 0;
  while (header.evlrs.size() < promised && offset >= header.get(at::points_offset) &&
         file.size_from(offset) >= evlr_head_size) {
    Vlr record{file.read(offset, evlr_head_size)};
    const auto size = load<std::uint64_t>(&record.head[20]);
    if (size > file.size_from(offset + evlr_head_size)) break;
    header.points_end = std::min(header.points_end, offset);
    offset += evlr_head_size;
    if (size > largest_loaded_evlr) {
      record.remote = {file, offset, size};
    } else {
      record.data = file.read(offset, size);
    }
    offset += size;
    loaded += evlr_head_size + record.data.size();
    if (loaded > max_metadata_bytes) throw Error("its EVLRs are past the limit of {} MiB", max_metadata_bytes >> 20);
    header.evlrs.push_back(std::move(record));
  }
  if (header.evlrs.size() < promised) {
    warnings.push_back(
        fmt::format("the header promises {} EVLRs, but only {} are whole", with_commas(promised), header.evlrs.size()));
  }
}

}  // namespace

Vlr make_vlr(const RecordKind& kind, std::string_view description, std::string data) {
  std::string head(vlr_head_size, '\0');
  store_padded(&head[2], 16, kind.user);
  store(&head[18], kind.id);
  store(&head[20], static_cast<std::uint16_t>(data.size()));
  store_padded(&head[22], 32, description);
  return {std::move(head), std::move(data)};
}

Vlr make_evlr(const RecordKind& kind, std::string_view description, std::string data) {
  std::string head = make_vlr(kind, description, "").head;
  head.insert(22, evlr_head_size - vlr_head_size, '\0');
  store<std::uint64_t>(&head[20], data.size());
  return {std::move(head), std::move(data)};
}

int Header::minor_version() const {
  int minor = std::min<int>(get(at::version_minor), newest_minor);
  while (block.size() < block_size(minor)) --minor;
  return minor;
}

std::vector<const Vlr*> Header::find(const RecordKind& kind) const {
  std::vector<const Vlr*> found;
  for (const auto* records : {&vlrs, &evlrs}) {
    for (const Vlr& record : *records) {
      if (record.is(kind)) found.push_back(&record);
    }
  }
  return found;
}

std::string Header::bytes() const {
  std::string bytes = block;
  for (const Vlr& record : vlrs) bytes += record.head + record.data;
  bytes += gap;
  store<std::uint16_t>(&bytes[at::header_size.offset], block.size());
  store<std::uint32_t>(&bytes[at::vlr_count.offset], vlrs.size());
  store<std::uint32_t>(&bytes[at::points_offset.offset], bytes.size());
  return bytes;
}

Header blank_header(int minor_version) {
  Header header{"LASF"};
  header.block.resize(block_size(minor_version));
  header.set(at::version_major, 1);
  header.set(at::version_minor, minor_version);
  header.set(at::scale, {1, 1, 1});
  return header;
}

void write_evlrs(Header& header, OutputFile& file) {
  const int minor = header.minor_version();
  if (minor >= 4) {
    header.set(at::evlr_offset, header.evlrs.empty() ? 0 : file.size());
    header.set(at::evlr_count, header.evlrs.size());
  }
  if (minor >= 3) header.set(at::waveform_offset, 0);
  for (const Vlr& record : header.evlrs) {
    if (minor == 3 || record.is(waveform_record)) header.set(at::waveform_offset, file.size());
    file.write(record.head + record.data);
    for (std::uint64_t done = 0; record.remote && done < record.remote->size; done += max_record_bytes) {
      file.write(record.remote->file.read(record.remote->offset + done,
                                          std::min(max_record_bytes, record.remote->size - done)));
    }
  }
}

Header read_header(const InputFile& file, std::vector<std::string>& warnings) {
  if (file.size() < block_size(0)) throw Error("the file ends at byte {}, inside the LAS header", file.size());
  Header header{file.read(0, block_size(0))};
  if (header.get(at::version_major) != 1 || header.get(at::version_minor) > newest_minor) {
    throw Error("it is LAS {}.{}; versions 1.0 to 1.{} are read", header.get(at::version_major),
                header.get(at::version_minor), newest_minor);
  }
  const std::size_t size = header.get(at::header_size);
  const std::size_t points = header.get(at::points_offset);
  if (size < block_size(0) || points < size) {
    throw Error("the header is corrupt: it claims {} bytes, and that the points start at byte {}", size, points);
  }
  if (points > file.size()) {
    throw Error("the file ends at byte {}, before its points start at byte {}; it is truncated",
                with_commas(file.size()), with_commas(points));
  }
  if (points > max_metadata_bytes) throw Error("its VLRs are past the limit of {} MiB", max_metadata_bytes >> 20);
  header.block = file.read(0, size);
  if (header.minor_version() != header.get(at::version_minor)) {
    warnings.push_back(fmt::format("a header of {} bytes is too short for LAS 1.{}; it was read as 1.{}", size,
                                   header.get(at::version_minor), header.minor_version()));
  }
  read_vlrs(header, file.read(size, points - size), warnings);
  read_evlrs(header, file, warnings);
  return header;
}

}  // namespace cloudsieve::formats::las
