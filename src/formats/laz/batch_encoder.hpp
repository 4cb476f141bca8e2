#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "formats/coprocessor.hpp"
#include "formats/laz/layout.hpp"

namespace cloudsieve::formats::laz {

/// Encodes chunks on a coprocessor. Their records gather in its memory, and each batch that fills is encoded and
/// written in the background, while the caller makes the next.
class BatchEncoder {
 public:
  /// Gets the chunks in order, on other threads.
  using Write = std::function<void(std::string_view chunk)>;

  /// For about so many chunks, of at most `chunk_points` each. Null where the cores would be quicker, or the
  /// coprocessor is full.
  static std::unique_ptr<BatchEncoder> open(const Coprocessor& coprocessor, const Layout& layout,
                                            std::uint32_t chunk_points, std::uint64_t chunks, Write write);
  virtual ~BatchEncoder() = default;

  /// Makes the records of `count` more chunks on all cores. It may throw what an earlier Write threw.
  virtual void add(std::size_t count, const std::function<std::string(std::size_t)>& records) = 0;
  /// Returns once all chunks are written.
  virtual void finish() = 0;
};

}  // namespace cloudsieve::formats::laz
