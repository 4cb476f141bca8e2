#pragma once

#include <cstdint>
#include <vector>

#include "formats/laz/layout.hpp"

// A chunk is coded a run of points at a time, so that its records stay in a core's cache, and a launch is short.
namespace cloudsieve::formats::laz {

enum class Direction : std::uint8_t { decode, encode };

/// What the first layer tells the others about a point.
using Cue = std::uint32_t;

/// Where a chunk's models are made, on first use. It need not be cleared.
struct Pool {
  static constexpr std::uint32_t line_bytes = 128;

  char* memory;
  std::uint32_t* used;  ///< Lines, after line 0. At least `lines` once a model did not fit.
  std::uint32_t lines;
};

/// Points of one chunk that follow one another.
struct Run {
  char* records;  ///< The chunk's first record must be there already, in decoding too.
  Cue* cues;
  std::uint32_t count;
  bool first;
  bool last;
};

/// A stream, and the place of its predictions among those of its chunk. They start as zeros.
struct Lodging {
  Stream stream;
  std::uint32_t state_at;
  std::uint32_t state_size;
};

/// The memory that a chunk needs on one kind of machine.
struct Needs {
  std::vector<Lodging> streams;
  std::uint32_t state_size = 0;
  std::uint32_t pool_lines = 0;
  std::uint32_t chunks_at_once = 0;  ///< That fill the machine.
};

/// Chunks that are coded side by side. Each array is in the device's memory, with a part for every chunk.
struct Batch {
  Format format;
  std::uint32_t run_points;
  std::uint32_t stream_count;
  std::uint32_t state_size;
  std::uint32_t pool_lines;
  const Lodging* streams;
  const std::uint32_t* points;
  const char* const* first_records;  ///< Only in decoding.
  Cursor* cursors;
  char* states;
  char* pools;
  std::uint32_t* pools_used;
  char* const* records;  ///< Those of the run in hand.
  Cue* cues;
};

/// The codec as compiled for one kind of machine.
struct Codec {
  Needs (*needs)(const Layout& layout);
  /// Codes the run from point `first` on of each of the first `chunks` that reaches so far. `queue` is the CUDA
  /// stream. A core does the work at once, on the calling thread.
  void (*code_runs)(Direction direction, const Batch& batch, const Needs& needs, std::uint32_t chunks,
                    std::uint32_t first, void* queue);
};

const Codec& core_codec();
/// Only where built_with_cuda.
const Codec& warp_codec();

}  // namespace cloudsieve::formats::laz
