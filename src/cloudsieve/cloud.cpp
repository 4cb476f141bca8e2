#include "cloudsieve/cloud.hpp"

#include <cmath>
#include <cstring>

#include "cloudsieve/detail/lent_cloud.hpp"
#include "cloudsieve/detail/state.hpp"
#include "core/text.hpp"
#include "pipeline/exchange.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

State& state_of(const Cloud& cloud) { return *Access::state_of(cloud); }

std::vector<ColumnPtr> columns_of(Pipeline& pipeline, const std::vector<std::string>& fields) {
  std::vector<ColumnPtr> columns;
  columns.reserve(fields.size());
  for (const std::string& name : fields) {
    columns.push_back(pipeline.stack().final_schema().require(name, pipeline.cloud().header().name));
  }
  return columns;
}

/// Throws unless each can be given as `type`.
std::vector<ColumnPtr> columns_as(Pipeline& pipeline, const std::vector<std::string>& fields, Type type) {
  std::vector<ColumnPtr> columns = columns_of(pipeline, fields);
  for (const ColumnPtr& column : columns) {
    const Type own = detail::type_of(column->field().encoding);
    if (is_float(scalar_type(type)) || own == type) continue;
    refuse(R"("{}" is {}; ask for that, float32 or float64, not {})", column->field().name, name_of(scalar_type(own)),
           name_of(scalar_type(type)));
  }
  return columns;
}

std::size_t kept_in(Pipeline& pipeline) {
  pipeline.finish();
  return pipeline.wait_for_numbers().kept;
}

Bytes extremes_of(State& state, const std::vector<std::string>& fields, Stream stream) {
  return state.with_pipeline([&](Pipeline& pipeline) {
    return state.result(2 * fields.size() * sizeof(double), stream, [&](std::byte* memory) {
      copy_extremes(pipeline, columns_of(pipeline, fields), reinterpret_cast<double*>(memory));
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
  State& state = state_of(*this);
  state.with_pipeline([&](Pipeline& pipeline) {
    std::vector<engine::Step> wanted = parsed(steps);
    References& references = *pipeline.cloud().references();
    make_known(steps, references, state.placement().gpu);
    // The steps start from the source, whatever has been applied in a window.
    if (pipeline.can_undo()) {
      std::vector<engine::Step> before = pipeline.all_steps();
      while (pipeline.can_undo()) pipeline.undo();
      pipeline.set_steps(std::move(before));
    }
    pipeline.set_steps(std::move(wanted));
    references.hold_only(pipeline.steps());
  });
}

std::vector<Step> Cloud::steps() const {
  return state_of(*this).peek([](const Placement& placement) { return steps_of(*placement.pipeline); });
}

std::size_t Cloud::size() const {
  State& state = state_of(*this);
  return state.call([&] { return state.placement().pipeline->cloud().header().size; });
}

std::vector<Field> Cloud::fields() const {
  return state_of(*this).peek([](const Placement& placement) {
    std::vector<Field> fields;
    for (const engine::Field& field : placement.pipeline->stack().final_schema().fields()) {
      fields.push_back({field.name, detail::type_of(field.encoding)});
    }
    return fields;
  });
}

Field Cloud::field(const std::string& name) const {
  return state_of(*this).peek([&](const Placement& placement) {
    const engine::Field& field = columns_of(*placement.pipeline, {name})[0]->field();
    return Field{field.name, detail::type_of(field.encoding)};
  });
}

std::vector<std::string> Cloud::color_fields() const {
  return state_of(*this).peek([](const Placement& placement) {
    const auto names = placement.pipeline->cloud().header().colour.value_or(ColourFields{}).names;
    return std::vector(names.begin(), names.end());
  });
}

std::vector<std::string> Cloud::warnings() const {
  return state_of(*this).peek([](const Placement& placement) { return all_warnings(*placement.pipeline); });
}

Crs Cloud::crs() const {
  return state_of(*this).peek([](const Placement& placement) {
    const CoordinateSystem& crs = placement.pipeline->stack().final_schema().crs;
    const auto name = [](const std::optional<Unit>& unit) { return unit ? std::optional(unit->name) : std::nullopt; };
    return Crs{crs.name(), crs.epsg(), name(crs.horizontal_unit()), name(crs.vertical_unit()), crs.wkt()};
  });
}

Backend Cloud::backend() const {
  const engine::Backend backend =
      state_of(*this).peek([](const Placement& placement) { return placement.engine->device->backend(); });
  return backend == engine::Backend::cpu    ? Backend::cpu
         : backend == engine::Backend::cuda ? Backend::cuda
                                            : Backend::cuda_copy;
}

int Cloud::gpu() const {
  return state_of(*this).peek([](const Placement& placement) { return placement.gpu; });
}

std::size_t Cloud::count() const { return state_of(*this).with_pipeline(kept_in); }

std::vector<StepReport> detail::reported(const std::vector<Report::OfStep>& steps) {
  std::vector<StepReport> reports;
  for (const auto& [text, kept, findings, selected] : steps) {
    reports.push_back({text, kept, {}, findings.warnings, selected});
    for (const Finding& finding : findings.values) reports.back().findings[finding.key] = finding.value;
  }
  return reports;
}

std::vector<StepReport> Cloud::report() const {
  return state_of(*this).with_pipeline([](Pipeline& pipeline) { return reported(report_steps(pipeline)); });
}

std::map<int, std::size_t> Cloud::classes() const { return state_of(*this).with_pipeline(take_census); }

std::optional<Bounds> Cloud::bounds() const {
  return state_of(*this).with_pipeline([](Pipeline& pipeline) -> std::optional<Bounds> {
    if (kept_in(pipeline) == 0) return std::nullopt;
    return Bounds{pipeline.numbers().bounds->min, pipeline.numbers().bounds->max};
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
  return Array<std::uint8_t>(state.with_pipeline([&](Pipeline& pipeline) {
    return state.result(pipeline.cloud().header().size, stream,
                        [&](std::byte* memory) { copy_mask(pipeline, reinterpret_cast<std::uint8_t*>(memory)); });
  }));
}

Array<std::int64_t> Cloud::indices(Stream stream) const {
  State& state = state_of(*this);
  return Array<std::int64_t>(state.with_pipeline([&](Pipeline& pipeline) {
    return state.result(kept_in(pipeline) * sizeof(std::int64_t), stream,
                        [&](std::byte* memory) { copy_indices(pipeline, reinterpret_cast<std::int64_t*>(memory)); });
  }));
}

Bytes Cloud::rows(const std::vector<std::string>& fields, Type type, Stream stream) const {
  State& state = state_of(*this);
  return state.with_pipeline([&](Pipeline& pipeline) {
    const ScalarType scalar = scalar_type(type);
    const std::vector<ColumnPtr> columns = columns_as(pipeline, fields, type);
    return state.result(kept_in(pipeline) * columns.size() * size_of(scalar), stream,
                        [&](std::byte* memory) { copy_values(pipeline, columns, scalar, memory); });
  });
}

Bytes Cloud::all_rows(const std::vector<std::string>& fields, Type type, Stream stream) const {
  State& state = state_of(*this);
  return state.with_pipeline([&](Pipeline& pipeline) {
    const ScalarType scalar = scalar_type(type);
    const std::vector<ColumnPtr> columns = columns_as(pipeline, fields, type);
    return state.result(pipeline.cloud().header().size * columns.size() * size_of(scalar), stream,
                        [&](std::byte* memory) { copy_all_values(pipeline, columns, scalar, memory); });
  });
}

void Cloud::wait() const {
  state_of(*this).with_pipeline([](Pipeline& pipeline) { pipeline.cloud().engine().device->wait(); });
}

void Cloud::adopt_thread() { state_of(*this).adopt_thread(); }

}  // namespace cloudsieve::v1
