#pragma once

#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "formats/read.hpp"
#include "formats/write.hpp"
#include "support/files.hpp"

// Small files, put together byte by byte from each format's description and not by the code under test.
namespace cloudsieve {

using Values = std::vector<double>;

template <class... T>
std::string bytes_of(T... values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  return bytes;
}

template <class T>
T number_at(const std::string& bytes, std::size_t offset) {
  T value;
  std::memcpy(&value, &bytes.at(offset), sizeof value);
  return value;
}

/// `bytes` with `value` at `offset`.
template <class T>
std::string patched(std::string bytes, std::size_t offset, T value) {
  return bytes.replace(offset, sizeof value, bytes_of(value));
}

std::string random_bytes(std::size_t size, unsigned seed);

struct LasFile {
  int minor = 2;
  int format = 0;
  std::size_t extra_bytes = 0;
  double scale = 0.01;
  double offset = 1000;
  std::vector<std::string> vlrs;
  std::vector<std::string> evlrs;
  std::string records;

  [[nodiscard]] std::size_t record_size() const;
  /// Appends a record that starts with `start` and is zero after it.
  LasFile& add(std::string start);
  LasFile& add_random(std::size_t count, unsigned seed = 1);
  [[nodiscard]] std::string bytes() const;
};

std::string las_vlr(const std::string& user, std::uint16_t id, const std::string& data, bool extended = false);
std::string las_extra_field(const std::string& name, std::uint8_t type, std::uint8_t options = 0, double scale = 0,
                            double offset = 0);
/// The point records of an uncompressed LAS file.
std::string las_records(const std::string& file);

struct E57Scan {
  std::string prototype;  ///< XML.
  std::size_t count = 0;
  std::vector<std::string> streams;
  std::string more_xml;
};

/// Each packet gets at most `piece` bytes of each stream, and an empty packet follows it.
std::string e57_file(const std::vector<E57Scan>& scans, const std::string& more_xml = "", std::size_t piece = 5);
std::string bit_packed(const std::vector<std::uint64_t>& values, unsigned bits);
/// Makes the checksum of each page of 1,024 bytes right.
std::string with_e57_checksums(std::string file);

std::string npy_file(const std::string& dictionary, const std::string& data);
/// LZF that repeats nothing, after PCD's two sizes.
std::string pcd_compressed(const std::string& data);
std::string gzipped(const std::string& bytes);

struct SampleFile {
  std::string name;
  std::string bytes;
};

/// Valid files that between them reach every parser. They seed the mutation test and the fuzzers.
std::vector<SampleFile> sample_files();

Table load(const std::string& name, std::string_view bytes, const std::vector<std::string>& columns = {});
Table load(const std::filesystem::path& file);
/// The message of the Error that loading throws, or "no error".
std::string load_error(const std::string& name, std::string_view bytes, const std::vector<std::string>& columns = {});

struct Saved {
  std::string bytes;
  std::string warnings;  ///< One a line.
};
Saved save(const Table& table, const std::string& name, const Selection& kept, const WriteOptions& options = {});
/// Keeps the points with a finite position.
Saved save(const Table& table, const std::string& name);

Selection selection_of(std::size_t size, const std::function<bool(std::size_t)>& keeps);
Values values_of(const Table& table, const std::string& name);
/// "x:float32 y:float32 ..."
std::string fields_of(const Table& table);
/// One a line.
std::string warnings_of(const Table& table);
/// As shown, from 0 to 255.
Values colour_of(const Table& table, std::size_t point);

}  // namespace cloudsieve
