#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "formats/bytes.hpp"
#include "formats/output_file.hpp"
#include "formats/reader.hpp"

// The parts of a LAS file around its points, after the ASPRS LAS specifications 1.4 R15 and 1.5.
namespace cloudsieve::formats::las {

/// A field of the public header block: its type and its first byte.
template <class T>
struct At {
  using Type = T;
  std::size_t offset;
};

namespace at {
inline constexpr At<std::uint16_t> global_encoding{6};
inline constexpr At<std::uint8_t> version_major{24};
inline constexpr At<std::uint8_t> version_minor{25};
inline constexpr At<std::array<char, 32>> software{58};
inline constexpr At<std::uint16_t> creation_day{90};
inline constexpr At<std::uint16_t> creation_year{92};
inline constexpr At<std::uint16_t> header_size{94};
inline constexpr At<std::uint32_t> points_offset{96};
inline constexpr At<std::uint32_t> vlr_count{100};
inline constexpr At<std::uint8_t> point_format{104};
inline constexpr At<std::uint16_t> record_size{105};
inline constexpr At<std::uint32_t> legacy_count{107};
inline constexpr At<std::array<std::uint32_t, 5>> legacy_by_return{111};
inline constexpr At<std::array<double, 3>> scale{131};
inline constexpr At<std::array<double, 3>> offset{155};
inline constexpr At<std::array<double, 6>> bounds{179};  ///< Greatest x, least x, greatest y, and so on.
inline constexpr At<std::uint64_t> waveform_offset{227};
inline constexpr At<std::uint64_t> evlr_offset{235};
inline constexpr At<std::uint32_t> evlr_count{243};
inline constexpr At<std::uint64_t> count{247};
inline constexpr At<std::array<std::uint64_t, 15>> by_return{255};
inline constexpr At<std::array<double, 2>> time_bounds{375};  ///< The latest GPS time, and the earliest.
inline constexpr At<std::uint16_t> time_offset{391};
}  // namespace at

inline constexpr std::uint8_t compressed_bit = 0x80;  ///< Of point_format.
inline constexpr std::uint16_t wkt_bit = 0x10;        ///< Of global_encoding.
inline constexpr std::size_t vlr_head_size = 54;
inline constexpr std::size_t evlr_head_size = 60;

inline constexpr int newest_minor = 5;

/// The size of the public header block of LAS 1.`minor`.
constexpr std::size_t block_size(int minor) { return minor >= 5 ? 393 : minor == 4 ? 375 : minor == 3 ? 235 : 227; }

struct RecordKind {
  std::string_view user;
  std::uint16_t id;
};
inline constexpr RecordKind laszip_record{"laszip encoded", 22204};
inline constexpr RecordKind extra_bytes_record{"LASF_Spec", 4};
inline constexpr RecordKind waveform_record{"LASF_Spec", 65535};
inline constexpr RecordKind wkt_record{"LASF_Projection", 2112};

/// A variable-length record, plain or extended, byte for byte.
struct Vlr {
  std::string head;
  std::string data;

  /// Waveforms can outweigh the points, so a large extended record stays in its file, and `data` is empty.
  struct Remote {
    InputFile file;
    std::uint64_t offset;
    std::uint64_t size;
  };
  std::optional<Remote> remote;

  [[nodiscard]] std::string_view user() const { return padded_text(std::string_view(head).substr(2, 16)); }
  [[nodiscard]] std::uint16_t id() const { return load<std::uint16_t>(&head[18]); }
  [[nodiscard]] bool is(const RecordKind& kind) const { return user() == kind.user && id() == kind.id; }
};

/// `data` must be at most 65,535 bytes.
Vlr make_vlr(const RecordKind& kind, std::string_view description, std::string data);
Vlr make_evlr(const RecordKind& kind, std::string_view description, std::string data);

struct Header {
  std::string block;  ///< The public header block, with any bytes that its writer added.
  std::vector<Vlr> vlrs;
  std::string gap;  ///< Between the VLRs and the points.
  std::vector<Vlr> evlrs;
  std::uint64_t points_end = 0;  ///< In the file that was read.

  template <class T>
  [[nodiscard]] T get(At<T> field) const {
    return load<T>(&block[field.offset]);
  }
  template <class T>
  void set(At<T> field, typename At<T>::Type value) {
    store(&block[field.offset], value);
  }

  /// The minor version, lowered to one whose fields the block has room for.
  [[nodiscard]] int minor_version() const;
  [[nodiscard]] int point_format() const { return get(at::point_format) & 0x3F; }
  /// The records of one kind, plain and then extended.
  [[nodiscard]] std::vector<const Vlr*> find(const RecordKind& kind) const;
  /// All that comes before the points, with the block's sizes and offset made to match.
  [[nodiscard]] std::string bytes() const;
};

/// A header with no records and no points.
Header blank_header(int minor_version);

/// Appends them, and tells the header where they are.
void write_evlrs(Header& header, OutputFile& file);

Header read_header(const InputFile& file, std::vector<std::string>& warnings);

}  // namespace cloudsieve::formats::las
