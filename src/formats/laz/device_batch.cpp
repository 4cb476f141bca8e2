#include "formats/laz/device_batch.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "core/error.hpp"

namespace cloudsieve::formats::laz {
namespace {

static_assert(Session::longest_record * DeviceBatch::run_points <= Staging::piece_bytes);

/// A warp reads whole words around a record's last field.
constexpr std::size_t padding = 8;

template <class T>
void upload(Staging& staging, const T* to, const std::vector<T>& values) {
  staging.upload(static_cast<void*>(const_cast<T*>(to)), static_cast<const void*>(values.data()),
                 values.size() * sizeof(T));
}

}  // namespace

Session::Session(const Coprocessor& coprocessor, Layout layout, double share)
    : codec(coprocessor.laz),
      layout(std::move(layout)),
      staging(coprocessor.open()),
      needs(codec.needs(this->layout)),
      memory(static_cast<std::uint64_t>(share * static_cast<double>(coprocessor.free_memory()))) {}

std::size_t DeviceBatch::bytes_per_chunk(const Session& session) {
  const Needs& needs = session.needs;
  return std::size_t{needs.pool_lines} * Pool::line_bytes + needs.state_size + needs.streams.size() * sizeof(Cursor) +
         run_points * sizeof(Cue);
}

DeviceBatch::DeviceBatch(Session& session, Device& queue, std::size_t chunks, std::size_t runs, std::size_t data_bytes)
    : session_(session), queue_(queue) {
  const auto allocate = [&]<class T>(T*& array, std::size_t count) {
    array = reinterpret_cast<T*>(memory_.emplace_back(queue.allocate(count * sizeof(T) + padding)).get());
  };
  const Needs& needs = session.needs;
  batch_ = {session.layout.format(), run_points, static_cast<std::uint32_t>(needs.streams.size()), needs.state_size,
            needs.pool_lines};
  allocate(data_, data_bytes);
  allocate(batch_.streams, needs.streams.size());
  allocate(batch_.points, chunks);
  allocate(batch_.first_records, chunks);
  allocate(batch_.cursors, chunks * needs.streams.size());
  allocate(batch_.states, chunks * needs.state_size);
  allocate(batch_.pools, chunks * needs.pool_lines * Pool::line_bytes);
  allocate(batch_.pools_used, chunks);
  allocate(batch_.records, chunks * runs);
  allocate(batch_.cues, chunks * run_points);
  upload(session.staging, batch_.streams, needs.streams);
  while (run_ends_.size() < runs) run_ends_.push_back(queue.make_event());
}

DeviceBatch::~DeviceBatch() {
  try {
    stop();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a device that has failed runs nothing more.
  }
}

void DeviceBatch::start(Direction direction, const Work& work) {
  chunks_ = work.points.size();
  runs_ = work.records.size() / chunks_;
  Staging& staging = session_.staging;
  upload(staging, batch_.points, work.points);
  upload(staging, batch_.first_records, work.first_records);
  upload(staging, batch_.cursors, work.cursors);
  upload(staging, batch_.records, work.records);
  upload(staging, batch_.pools_used, std::vector<std::uint32_t>(chunks_));
  queue_.fill(batch_.states, 0, chunks_ * batch_.state_size);
  Batch batch = batch_;
  for (std::size_t run = 0; run < runs_; ++run, batch.records += chunks_) {
    session_.codec.code_runs(direction, batch, session_.needs, chunks_, run * run_points, queue_.stream());
    run_ends_[run]->record();
  }
}

void DeviceBatch::wait_for_run(std::size_t run) const {
  while (!run_ends_[run]->reached()) std::this_thread::sleep_for(std::chrono::microseconds(500));
}

std::vector<Cursor> DeviceBatch::finish() {
  wait_for_run(runs_ - 1);
  std::vector<Cursor> cursors(chunks_ * batch_.stream_count);
  std::vector<std::uint32_t> used(chunks_);
  session_.staging.download(cursors.data(), batch_.cursors, cursors.size() * sizeof(Cursor));
  session_.staging.download(used.data(), batch_.pools_used, used.size() * sizeof(std::uint32_t));
  for (std::size_t i = 0; i < cursors.size(); ++i)
    cursors[i].damaged |= used[i / batch_.stream_count] >= batch_.pool_lines;
  return cursors;
}

void DeviceBatch::stop() {
  if (runs_ == 0 || run_ends_[runs_ - 1]->reached()) return;
  // A launch passes over the chunks whose pools are full.
  upload(session_.staging, batch_.pools_used, std::vector<std::uint32_t>(chunks_, batch_.pool_lines));
  wait_for_run(runs_ - 1);
}

}  // namespace cloudsieve::formats::laz
