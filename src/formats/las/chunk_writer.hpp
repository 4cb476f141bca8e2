#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "formats/las/chunk_table.hpp"
#include "formats/las/laz.hpp"
#include "formats/laz/batch_encoder.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats::las {

/// Appends the chunks of a LAZ file and their table. They are encoded on a coprocessor once they are known to be many,
/// and until then on all cores; the bytes are the same.
class ChunkWriter {
 public:
  /// The header must have compression_vlr's record, and be all that the request's file holds.
  ChunkWriter(const WriteRequest& request, const Header& header);

  /// `records` is called on all cores. Only a file's last chunk may have fewer than written_chunk_points.
  void add(std::size_t count, const std::function<std::string(std::size_t)>& records);
  /// For a file whose chunks vary: one for each of these numbers of points. They are written when it returns.
  void add_uneven(std::span<const std::uint32_t> points, const std::function<std::string(std::size_t)>& records);
  void finish();

  [[nodiscard]] std::span<const ChunkSize> sizes() const { return sizes_; }

 private:
  void open_batches(const Coprocessor& coprocessor, std::uint32_t chunk_points, std::uint64_t chunks);
  void encode(std::size_t count, const std::function<std::string(std::size_t)>& records);

  OutputFile& file_;
  Compression compression_;
  std::uint64_t start_;             ///< Where the offset of the table goes.
  const Coprocessor* coprocessor_;  ///< Null once it has been asked.
  std::vector<ChunkSize> sizes_;
  std::unique_ptr<laz::BatchEncoder> batches_;
};

}  // namespace cloudsieve::formats::las
