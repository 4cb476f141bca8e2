#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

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
  void finish();

 private:
  void open_batches(std::uint64_t chunks);

  OutputFile& file_;
  Compression compression_;
  std::uint64_t start_;             ///< Where the offset of the table goes.
  const Coprocessor* coprocessor_;  ///< Null once it has been asked.
  std::vector<std::uint32_t> chunk_bytes_;
  std::unique_ptr<laz::BatchEncoder> batches_;
};

}  // namespace cloudsieve::formats::las
