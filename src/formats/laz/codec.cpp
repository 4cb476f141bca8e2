// Compiled twice: for a core, and by nvcc for a warp.
#include "formats/laz/layered.hpp"
#include "formats/laz/pointwise.hpp"
#include "formats/laz/run.hpp"

#ifdef __CUDACC__
#include "memory/cuda_check.hpp"
#define LAZ_BOTH __host__ __device__ __forceinline__
#define LAZ_STREAM __device__ __forceinline__
#else
#define LAZ_BOTH inline
#define LAZ_STREAM [[gnu::noinline]]
#endif

namespace cloudsieve::formats::laz {
namespace {

/// Calls `function` with a null pointer to the class that predicts a later layer.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Function>
LAZ_BOTH void visit_layer(Content content, Function function) {
  switch (content) {
    case Content::z: return function(static_cast<Layer<ZField>*>(nullptr));
    case Content::classification: return function(static_cast<Layer<ClassificationField>*>(nullptr));
    case Content::flags: return function(static_cast<Layer<FlagsField>*>(nullptr));
    case Content::intensity: return function(static_cast<Layer<IntensityField>*>(nullptr));
    case Content::scan_angle: return function(static_cast<Layer<ScanAngleField>*>(nullptr));
    case Content::user_data: return function(static_cast<Layer<UserDataField>*>(nullptr));
    case Content::point_source: return function(static_cast<Layer<PointSourceField>*>(nullptr));
    case Content::time: return function(static_cast<Layer<TimeField>*>(nullptr));
    case Content::colour: return function(static_cast<Layer<ColourField>*>(nullptr));
    case Content::infrared: return function(static_cast<Layer<InfraredField>*>(nullptr));
    default: return function(static_cast<Layer<ExtraByteField>*>(nullptr));
  }
}

template <class Coder, class Predictor>
LAZ_STREAM void code_run(Predictor& predictor, const Format format, const Stream stream, Cursor& cursor,
                         const Pool pool, const Run run) {
  if (run.first) predictor.start(format, stream, run.records);
  const std::uint32_t first = run.first ? 1 : 0;
  char* record = run.records + first * format.record_size;
  if constexpr (Predictor::may_be_absent && !Coder::encodes) {
    if (cursor.size == 0) {
      for (std::uint32_t i = first + lane(); i < run.count; i += lanes) {
        predictor.repeat(stream, run.records + i * format.record_size, run.cues[i]);
      }
      return;
    }
  }
  Coder coder(cursor, pool);
  if (run.first) coder.start();
  coder.mark_needed(stream.content <= Content::z);
  LAZ_KEEP_LOOP
  for (std::uint32_t i = first; i < run.count; ++i, record += format.record_size) {
    predictor.code(coder, format, stream, record, run.cues[i]);
  }
  if (run.last) coder.finish();
  coder.save(cursor);
}

/// The streams that one launch codes.
enum class Stage : std::uint8_t { whole_points, first_layer, later_layers };

/// `state` is where the stream's predictions are for the time being.
template <class Coder, Stage stage>
LAZ_INLINE void code_stream(const Batch& batch, std::size_t chunk, std::uint32_t index, std::uint32_t first,
                            void* state) {
  const Format& format = batch.format;
  const std::uint32_t left = batch.points[chunk] - first;
  const Run run{in_device_memory(batch.records[chunk]), batch.cues + chunk * batch.run_points,
                left < batch.run_points ? left : batch.run_points, first == 0, left <= batch.run_points};
  if (!Coder::encodes && stage != Stage::later_layers && run.first) {
    for (std::uint32_t i = lane(); i < format.record_size; i += lanes) run.records[i] = batch.first_records[chunk][i];
    join_lanes();
  }
  const auto memory = reinterpret_cast<std::uintptr_t>(batch.pools + chunk * batch.pool_lines * Pool::line_bytes);
  const Pool pool{reinterpret_cast<char*>(of_lane(memory, 0)),  // NOLINT(performance-no-int-to-ptr)
                  batch.pools_used + chunk, batch.pool_lines};
  const Stream stream = batch.streams[index].stream;
  Cursor& cursor = batch.cursors[chunk * batch.stream_count + index];
  const auto code = [&]<class Predictor>(Predictor*) {
    code_run<Coder>(*static_cast<Predictor*>(state), format, stream, cursor, pool, run);
  };
  if constexpr (stage == Stage::whole_points) code(static_cast<WholePoints*>(nullptr));
  if constexpr (stage == Stage::first_layer) code(static_cast<ReturnsAndXy*>(nullptr));
  if constexpr (stage == Stage::later_layers) visit_layer(stream.content, code);
}

#ifdef __CUDACC__

/// A block is one warp, and codes one stream. With 64 registers, 32 fit a multiprocessor.
template <class Coder, Stage stage>
__global__ void __maxnreg__(64) code_streams(const __grid_constant__ Batch batch, std::uint32_t first) {
  extern __shared__ uint4 shared[];
  const std::size_t chunk = blockIdx.x;
  // The last layers take longest, so they start first.
  const std::uint32_t index = stage == Stage::later_layers ? gridDim.y - blockIdx.y : 0;
  if (batch.points[chunk] <= first || lanes_where(batch.pools_used[chunk] >= batch.pool_lines) != 0) return;
  auto* home = reinterpret_cast<uint4*>(batch.states + chunk * batch.state_size + batch.streams[index].state_at);
  uint4* state = &*StatePointer<uint4>{of_lane(in_state(shared).address, 0)};
  const std::uint32_t words = batch.streams[index].state_size / sizeof(uint4);
  for (std::uint32_t i = lane(); i < words; i += lanes) state[i] = home[i];
  join_lanes();
  code_stream<Coder, stage>(batch, chunk, index, first, state);
  join_lanes();
  for (std::uint32_t i = lane(); i < words; i += lanes) home[i] = state[i];
}

template <class Coder, Stage stage>
void launch(const Batch& batch, std::span<const Lodging> streams, std::uint32_t chunks, std::uint32_t first,
            void* queue) {
  const std::uint32_t shared = std::ranges::max(streams, {}, &Lodging::state_size).state_size;
  code_streams<Coder, stage>
      <<<dim3(chunks, streams.size()), lanes, shared, static_cast<cudaStream_t>(queue)>>>(batch, first);
  check_cuda(cudaGetLastError(), "start the LAZ codec");
}

std::uint32_t chunks_at_once(const Lodging& first) {
  const auto kernel = first.stream.content == Content::whole_points ? code_streams<Decoder, Stage::whole_points>
                                                                    : code_streams<Decoder, Stage::first_layer>;
  int device = 0, multiprocessors = 0, blocks = 0;
  check_cuda(cudaGetDevice(&device), "select the GPU");
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device), "describe the GPU");
  check_cuda(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, lanes, first.state_size),
             "load the LAZ codec");
  return multiprocessors * blocks;
}

#else

template <class Coder, Stage stage>
void launch(const Batch& batch, std::span<const Lodging> streams, std::uint32_t chunks, std::uint32_t first,
            void* /*queue*/) {
  for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
    for (std::uint32_t i = 0; i < streams.size() && first < batch.points[chunk]; ++i) {
      code_stream<Coder, stage>(batch, chunk, stage == Stage::later_layers ? 1 + i : 0, first,
                                batch.states + chunk * batch.state_size + streams[i].state_at);
    }
  }
}

/// A core takes them in turn, so any number will do.
std::uint32_t chunks_at_once(const Lodging& /*first*/) { return 12; }

#endif

Needs needs(const Layout& layout) {
  const Format& format = layout.format();
  Needs needs;
  for (const Stream& stream : layout.streams()) {
    std::uint32_t size = format.layered ? sizeof(ReturnsAndXy)
                                        : sizeof(WholePoints) + format.extra_bytes * sizeof(WholePoints::ExtraByte);
    if (!needs.streams.empty())
      visit_layer(stream.content, [&]<class Predictor>(Predictor*) { size = sizeof(Predictor); });
    size = (size + 15) / 16 * 16;
    needs.streams.push_back({stream, needs.state_size, size});
    needs.state_size += size;
  }
  // Real chunks use about 1,500 lines for each channel. On the host, pages that are not used cost nothing.
  needs.pool_lines =
      is_warp ? (format.layered ? 8192 : 4096) + 40 * format.extra_bytes : most_pool_lines(needs.state_size);
  needs.chunks_at_once = chunks_at_once(needs.streams[0]);
  return needs;
}

template <class Coder>
void launch_stages(const Batch& batch, std::span<const Lodging> streams, std::uint32_t chunks, std::uint32_t first,
                   void* queue) {
  if (!batch.format.layered) return launch<Coder, Stage::whole_points>(batch, streams, chunks, first, queue);
  launch<Coder, Stage::first_layer>(batch, streams.first(1), chunks, first, queue);
  launch<Coder, Stage::later_layers>(batch, streams.subspan(1), chunks, first, queue);
}

void code_runs(Direction direction, const Batch& batch, const Needs& needs, std::uint32_t chunks, std::uint32_t first,
               void* queue) {
  (direction == Direction::encode ? launch_stages<Encoder> : launch_stages<Decoder>)(batch, needs.streams, chunks,
                                                                                     first, queue);
}

}  // namespace

#ifdef __CUDACC__
const Codec& warp_codec() {
#else
const Codec& core_codec() {
#endif
  static const Codec codec{needs, code_runs};
  return codec;
}

}  // namespace cloudsieve::formats::laz
