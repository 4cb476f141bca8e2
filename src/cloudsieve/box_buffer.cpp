#include "cloudsieve/box_buffer.hpp"

#include "cloudsieve/detail/state.hpp"
#include "pipeline/exchange.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

static_assert(BoxBuffer::vertices == Deriving::edge_vertices);
constexpr std::size_t vertex_bytes = 3 * sizeof(double) * BoxBuffer::vertices;

}  // namespace

struct BoxBuffer::Parts {
  std::shared_ptr<State> state;
  void* context = gl::Binding::current().context;
  int gpu = -1;
  std::unique_ptr<Device> device;
  Buffer buffer;
};

BoxBuffer::BoxBuffer(const Cloud& cloud) : parts_(std::make_unique<Parts>(Parts{Access::state_of(cloud)})) {
  State& state = *parts_->state;
  state.call([&] {
    if (parts_->context == nullptr) refuse("a BoxBuffer needs the caller's OpenGL context to be current");
    gl::load_functions_of_current_context();
    const GpuScope gpu(state.placement().gpu);
    parts_->device = open_device(state.backend(), Graphics::opengl);
    if (parts_->device->is_gpu()) parts_->gpu = current_gpu();
    parts_->buffer = Buffer(*parts_->device, vertex_bytes, Readers::device_and_opengl);
  });
}

BoxBuffer::~BoxBuffer() = default;

unsigned BoxBuffer::update() {
  State& state = *parts_->state;
  Device& device = *parts_->device;
  const Bytes edges = state.with_pipeline([&](Pipeline& pipeline) {
    return state.result(vertex_bytes, static_cast<Stream>(device.stream()), [&](std::byte* memory) {
      Engine& engine = pipeline.cloud().engine();
      const Scratch<double> box(engine.device->arena(), 6);
      copy_extremes(pipeline, pipeline.stack().schema().position, box.data());
      engine.deriving->box_edges(box.data(), reinterpret_cast<double*>(memory));
    });
  });
  return translating([&] {
    if (gl::Binding::current().context != parts_->context) refuse("the BoxBuffer's OpenGL context is not current");
    const GpuScope gpu(parts_->gpu);
    {
      const Mapping mapping(device);
      device.copy(parts_->buffer.data(), edges.data(), vertex_bytes);
      parts_->buffer.touch();
    }
    return parts_->buffer.vbo();
  });
}

}  // namespace cloudsieve::v1
