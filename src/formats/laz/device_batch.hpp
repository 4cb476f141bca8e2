#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "formats/coprocessor.hpp"
#include "formats/laz/run.hpp"
#include "formats/laz/staging.hpp"

namespace cloudsieve::formats::laz {

/// What the batches of one file share. Throws an Error if the coprocessor cannot run the codec.
struct Session {
  /// Longer records are left to the cores. A run of these still fits a piece of the Staging.
  static constexpr std::size_t longest_record = 256;

  /// `share` is of the free memory.
  Session(const Coprocessor& coprocessor, Layout layout, double share);

  const Codec& codec;
  Layout layout;
  Staging staging;
  Needs needs;
  std::uint64_t memory;  ///< The most to allocate. The rest is for the work that goes on meanwhile.
};

/// Room on a device for chunks that are coded side by side, and the work that is queued on them.
class DeviceBatch {
 public:
  /// A launch takes about 20 ms.
  static constexpr std::uint32_t run_points = 2048;
  static constexpr std::size_t runs_for(std::size_t points) { return (points + run_points - 1) / run_points; }

  /// All pointers are into data().
  struct Work {
    std::vector<std::uint32_t> points;       ///< Of each chunk. One with none is passed over.
    std::vector<const char*> first_records;  ///< Of each chunk, in decoding.
    std::vector<Cursor> cursors;             ///< For each chunk, of each stream.
    std::vector<char*> records;              ///< For each run, of each chunk.
  };

  /// Besides its data.
  static std::size_t bytes_per_chunk(const Session& session);

  DeviceBatch(Session& session, Device& queue, std::size_t chunks, std::size_t runs, std::size_t data_bytes);
  ~DeviceBatch();
  DeviceBatch(const DeviceBatch&) = delete;
  DeviceBatch& operator=(const DeviceBatch&) = delete;

  /// For the records and the compressed bytes.
  [[nodiscard]] char* data() const { return data_; }

  /// Queues every run.
  void start(Direction direction, const Work& work);
  void wait_for_run(std::size_t run) const;
  /// Waits for the last run, and returns the cursors. Those of a chunk whose models did not fit are marked as damaged.
  std::vector<Cursor> finish();
  /// Ends the queued work within a run.
  void stop();

 private:
  Session& session_;
  Device& queue_;
  std::vector<Allocation> memory_;
  Batch batch_{};
  char* data_;
  std::vector<std::unique_ptr<Event>> run_ends_;
  std::size_t chunks_ = 0;
  std::size_t runs_ = 0;
};

}  // namespace cloudsieve::formats::laz
