#include "cloudsieve/cloud.hpp"

#include <cmath>
#include <cstring>

#include "cloud/text.hpp"
#include "cloudsieve/detail/state.hpp"
#include "scene/exchange.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

State& state_of(const Cloud& cloud) { return *Access::state_of(cloud); }

std::vector<ColumnPtr> columns_of(Scene& scene, const std::vector<std::string>& fields) {
  std::vector<ColumnPtr> columns;
  columns.reserve(fields.size());
  for (const std::string& name : fields) {
    columns.push_back(scene.stack().final_schema().require(name, scene.cloud().header().name));
  }
  return columns;
}

std::size_t kept_in(Scene& scene) {
  scene.finish();
  return scene.wait_for_numbers().kept;
}

Bytes extremes_of(State& state, const std::vector<std::string>& fields, Stream stream) {
  return state.with_scene([&](Scene& scene) {
    return state.result(2 * fields.size() * sizeof(double), stream, [&](std::byte* memory) {
      copy_extremes(scene, columns_of(scene, fields), reinterpret_cast<double*>(memory));
    });
  });
}

}  // namespace

const char* version() { return CLOUDSIEVE_VERSION; }

Points& Points::field(Field field, const void* first, std::ptrdiff_t stride) {
  inputs_.push_back({std::move(field), first, stride});
  return *this;
}

void Points::check_count(const std::string& name, std::size_t count) const {
  if (count != count_) refuse(R"("{}" has {} values for {} points)", name, with_commas(count), with_commas(count_));
}

void* Bytes::data() const { return block_ ? block_->memory.get() : nullptr; }
std::size_t Bytes::size() const { return block_ ? block_->bytes : 0; }
Memory Bytes::memory() const { return block_ && block_->gpu >= 0 ? Memory::cuda : Memory::host; }

void Bytes::copy_to_host(void* to) const {
  if (size() == 0) return;
  if (memory() == Memory::host) {
    std::memcpy(to, data(), size());
    return;
  }
  translating([&] {
    const GpuScope gpu(block_->gpu);
    block_->written.download(to, data(), size());
  });
}

Mapped::Mapped(std::shared_ptr<State> state, std::size_t size, Stream stream) : state_(std::move(state)) {
  state_->map(size, stream);
}

Mapped::~Mapped() { state_->unmap(); }

void* Mapped::address(const Field& field, std::optional<std::size_t> segment) const {
  return state_->mapped_address(field, segment);
}

Cloud::Cloud(const Points& points, Backend backend)
    : state_(translating([&] { return State::holding(points, backend); })) {}

Cloud::Cloud(const std::vector<Field>& fields, Backend backend)
    : state_(translating([&] { return std::make_shared<State>(fields, backend); })) {}

void Cloud::assign(const Points& points) { state_of(*this).assign(points); }

Mapped Cloud::map(std::size_t size, Stream stream) { return {Access::state_of(*this), size, stream}; }

void Cloud::set_steps(const std::vector<Step>& steps) {
  state_of(*this).with_scene([&](Scene& scene) {
    std::vector<engine::Step> wanted = parsed(steps);
    // The steps start from the source, whatever has been applied in a window.
    if (scene.can_undo()) {
      std::vector<engine::Step> before = scene.all_steps();
      while (scene.can_undo()) scene.undo();
      scene.set_steps(std::move(before));
    }
    scene.set_steps(std::move(wanted));
  });
}

std::vector<Step> Cloud::steps() const {
  return state_of(*this).peek([](const Home& home) { return spelled(home.scene->all_steps()); });
}

std::size_t Cloud::size() const {
  State& state = state_of(*this);
  return state.call([&] { return state.home().scene->cloud().header().size; });
}

std::vector<Field> Cloud::fields() const {
  return state_of(*this).peek([](const Home& home) {
    std::vector<Field> fields;
    for (const engine::Field& field : home.scene->stack().final_schema().fields()) {
      fields.push_back({field.name, detail::type_of(field.encoding)});
    }
    return fields;
  });
}

Field Cloud::field(const std::string& name) const {
  return state_of(*this).peek([&](const Home& home) {
    const engine::Field& field = columns_of(*home.scene, {name})[0]->field();
    return Field{field.name, detail::type_of(field.encoding)};
  });
}

std::vector<std::string> Cloud::warnings() const {
  return state_of(*this).peek([](const Home& home) { return home.scene->cloud().header().warnings; });
}

Backend Cloud::backend() const {
  const Mode mode = state_of(*this).peek([](const Home& home) { return home.engine->device->mode(); });
  return mode == Mode::cpu ? Backend::cpu : mode == Mode::cuda ? Backend::cuda : Backend::cuda_copy;
}

int Cloud::gpu() const {
  return state_of(*this).peek([](const Home& home) { return home.gpu; });
}

std::size_t Cloud::count() const { return state_of(*this).with_scene(kept_in); }

std::optional<Bounds> Cloud::bounds() const {
  return state_of(*this).with_scene([](Scene& scene) -> std::optional<Bounds> {
    if (kept_in(scene) == 0) return std::nullopt;
    return Bounds{scene.numbers().bounds->min, scene.numbers().bounds->max};
  });
}

std::optional<Extremes> Cloud::extremes(const std::string& field) const {
  const Extremes ends = device_extremes(field).download()[0];
  return std::isnan(ends.min) ? std::nullopt : std::optional(ends);
}

Array<Bounds> Cloud::device_bounds(Stream stream) const {
  return Array<Bounds>(extremes_of(state_of(*this), {"x", "y", "z"}, stream));
}

Array<Extremes> Cloud::device_extremes(const std::string& field, Stream stream) const {
  return Array<Extremes>(extremes_of(state_of(*this), {field}, stream));
}

Array<std::uint8_t> Cloud::mask(Stream stream) const {
  State& state = state_of(*this);
  return Array<std::uint8_t>(state.with_scene([&](Scene& scene) {
    return state.result(scene.cloud().header().size, stream,
                        [&](std::byte* memory) { copy_mask(scene, reinterpret_cast<std::uint8_t*>(memory)); });
  }));
}

Array<std::int64_t> Cloud::indices(Stream stream) const {
  State& state = state_of(*this);
  return Array<std::int64_t>(state.with_scene([&](Scene& scene) {
    return state.result(kept_in(scene) * sizeof(std::int64_t), stream,
                        [&](std::byte* memory) { copy_indices(scene, reinterpret_cast<std::int64_t*>(memory)); });
  }));
}

Bytes Cloud::rows(const std::vector<std::string>& fields, Type type, Stream stream) const {
  State& state = state_of(*this);
  return state.with_scene([&](Scene& scene) {
    const ScalarType scalar = scalar_type(type);
    const std::vector<ColumnPtr> columns = columns_of(scene, fields);
    for (const ColumnPtr& column : columns) {
      const Type own = detail::type_of(column->field().encoding);
      if (is_float(scalar) || own == type) continue;
      refuse(R"("{}" is {}; ask for that, float32 or float64, not {})", column->field().name, name_of(scalar_type(own)),
             name_of(scalar));
    }
    return state.result(kept_in(scene) * columns.size() * size_of(scalar), stream,
                        [&](std::byte* memory) { copy_values(scene, columns, scalar, memory); });
  });
}

void Cloud::wait() const {
  state_of(*this).with_scene([](Scene& scene) { scene.cloud().engine().device->wait(); });
}

void Cloud::adopt_thread() { state_of(*this).adopt_thread(); }

}  // namespace cloudsieve::v1
