#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "formats/coprocessor.hpp"
#include "formats/laz/layout.hpp"

namespace cloudsieve::formats::laz {

/// Where a chunk is among a file's bytes, and among its points.
struct Chunk {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
  std::uint64_t first = 0;
  std::uint64_t points = 0;
};

/// Decodes a file's chunks on a coprocessor, thousands side by side. While the cores take one batch's records, a run
/// behind the decoder, the next batch is queued. Records wait in the device's memory until they are asked for, so a
/// caller that goes through the file in small slices is served as quickly as one that wants it whole.
class BatchDecoder {
 public:
  /// These two are called from many threads at once.
  using Read = std::function<void(std::span<char> bytes, std::uint64_t offset)>;
  using Take = std::function<void(const char* records, std::uint64_t first_point, std::size_t count)>;

  /// Null where the cores would be quicker, or the coprocessor is full. The chunks are in order, and none is empty.
  static std::unique_ptr<BatchDecoder> open(const Coprocessor& coprocessor, const Layout& layout,
                                            const std::vector<Chunk>& chunks, Read read);
  virtual ~BatchDecoder() = default;

  /// Hands over the records of the chunks `from` to before `to`, in any order. Returns the chunks, ascending, that a
  /// core must decode again: those that are damaged, or have too many models. What it gave of them means nothing.
  virtual std::vector<std::size_t> decode(std::size_t from, std::size_t to, const Take& take) = 0;
};

}  // namespace cloudsieve::formats::laz
