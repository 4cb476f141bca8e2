// The part of State that takes the caller's points: by copy, or through a mapping.

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdlib>

#include "cloudsieve/detail/state.hpp"
#include "core/text.hpp"
#include "pipeline/exchange.hpp"

namespace cloudsieve::v1::detail {
namespace {

static_assert(Mapped::segment_size == Layout{}.first_of(1));

/// Enough for any struct or row, and little enough that an array's length in bytes cannot overflow.
constexpr std::ptrdiff_t max_stride = std::ptrdiff_t{1} << 31;

bool is_axis(const Field& field) { return field.name == "x" || field.name == "y" || field.name == "z"; }

/// Whether x, y and z have one of the types that are computed on as they are.
bool has_plain_position(const std::vector<Field>& fields) {
  return std::ranges::any_of(std::array{Type::int32, Type::float32, Type::float64}, [&](Type type) {
    return std::ranges::all_of(fields, [&](const Field& field) { return !is_axis(field) || field.type == type; });
  });
}

Table empty_table(const std::vector<Field>& fields) {
  Table table{.name = "the cloud"};
  for (const char* axis : {"x", "y", "z"}) {
    const auto field = std::ranges::find(fields, axis, &Field::name);
    if (field == fields.end()) refuse(R"(a cloud needs the fields x, y and z, but "{}" is missing)", axis);
    table.add({axis, {scalar_type(field->type)}});
  }
  if (!has_plain_position(fields)) refuse("x, y and z must be all float32, all float64 or all int32");
  for (const Field& field : fields) {
    if (field.name.empty()) refuse("a field needs a name");
    if (std::ranges::count(fields, field.name, &Field::name) > 1)
      refuse(R"(the field "{}" is given twice)", field.name);
    if (!is_axis(field)) table.add({field.name, {scalar_type(field.type)}});
  }
  ColourFields colour;
  const auto named = [&](const std::string& name) { return std::ranges::find(fields, name, &Field::name); };
  if (std::ranges::all_of(colour.names, [&](const std::string& name) { return named(name) != fields.end(); })) {
    const Type type = named(colour.names[0])->type;
    colour.gain = is_float(scalar_type(type)) ? 1.0F : type == Type::uint16 ? 1.0F / 65535 : 1.0F / 255;
    table.colour = colour;
  }
  return table;
}

}  // namespace

State::State(const std::vector<Field>& fields, Backend backend, int gpu)
    : backend_(backend),
      source_(empty_table(fields)),
      is_writable_(true),
      placement_(Placement::plain(engine_backend(backend), gpu)) {
  build_pipeline(*placement_);
}

std::shared_ptr<State> State::holding(const Points& points, Backend backend) {
  std::vector<Field> fields;
  fields.reserve(points.inputs_.size());
  for (const Points::Input& input : points.inputs_) fields.push_back(input.field);
  if (!has_plain_position(fields)) {
    for (Field& field : fields) field.type = is_axis(field) ? Type::float64 : field.type;
  }
  const bool may_be_on_gpu = points.memory_ == Memory::cuda && backend != Backend::cpu && !fields.empty();
  const auto address = may_be_on_gpu ? locate(points.inputs_[0].first) : std::nullopt;
  auto state = std::make_shared<State>(fields, backend, address && !address->is_managed ? address->gpu : -1);
  state->assign(points);
  return state;
}

void State::require_writable(std::size_t size) const {
  if (!is_writable_) refuse("a cloud from a file cannot be rewritten; make one from its values");
  if (size > max_points) refuse("a cloud has at most {} points, not {}", with_commas(max_points), with_commas(size));
}

void State::check_input(const Points& points, const Points::Input& input) const {
  if (points.count_ == 0) return;
  const std::string& name = input.field.name;
  const std::size_t width = size_of(scalar_type(input.field.type));
  if (input.first == nullptr) refuse(R"(the pointer for "{}" is null)", name);
  if (input.stride > max_stride || input.stride < -max_stride) refuse(R"(the stride of "{}" is over 2 GiB)", name);
  const std::size_t step = std::abs(input.stride);
  if (points.count_ > 1 && step < width) {
    refuse(R"(the stride of "{}" is {}, but strides are in bytes and each value takes {})", name, input.stride, width);
  }
  const bool is_host = points.memory_ == Memory::host;
  if (placement_->gpu < 0) {
    if (is_host) return;
    refuse(R"("{}" is passed as device memory, but this cloud computes on the CPU; use on_host for host memory)", name);
  }
  const auto address = locate(input.first);
  if (is_host) {
    if (address && !address->is_managed)
      refuse(R"("{}" is passed as host memory, but is on a GPU; use on_device)", name);
    return;
  }
  if (!address) refuse(R"("{}" is passed as device memory, but is a host pointer; use on_host)", name);
  if (!address->is_managed && address->gpu != placement_->gpu) {
    refuse(R"("{}" is on GPU {}, but this cloud is on GPU {})", name, address->gpu, placement_->gpu);
  }
  const std::size_t reach = (points.count_ - 1) * step;
  const bool fits = input.stride < 0 ? reach <= address->bytes_below && width <= address->bytes_from
                                     : reach + width <= address->bytes_from;
  if (!fits) {
    refuse(R"({} values of "{}", {} bytes apart, run past the end of their allocation; check the count and the stride)",
           with_commas(points.count_), name, step);
  }
}

void State::assign(const Points& points) {
  with_pipeline([&](Pipeline& pipeline) {
    require_writable(points.count_);
    engine::ResidentCloud& cloud = pipeline.cloud();
    std::vector<Points::Input> inputs;
    for (const engine::Field& field : cloud.source_fields()) {
      const auto input = std::ranges::find(points.inputs_, field.name, [](const auto& one) { return one.field.name; });
      if (input == points.inputs_.end()) refuse(R"(the points lack the cloud's field "{}")", field.name);
      const ScalarType type = scalar_type(input->field.type);
      const bool converts =
          field.encoding.type == ScalarType::float64 || (is_float(field.encoding.type) && is_float(type));
      if (type != field.encoding.type && !converts) {
        refuse(R"(the cloud's "{}" is {}, not {})", field.name, name_of(field.encoding.type), name_of(type));
      }
      check_input(points, *input);
      inputs.push_back(*input);
    }
    if (points.inputs_.size() > inputs.size()) {
      refuse("the points have {} fields, but the cloud has {}", points.inputs_.size(), inputs.size());
    }

    pipeline.reserve(points.count_);
    Device& device = *cloud.engine().device;
    const Mapping mapping(device);
    const bool is_host = points.memory_ == Memory::host;
    if (!is_host) order(points.stream_, device.stream());
    for (std::size_t i = 0; i < inputs.size() && points.count_ > 0; ++i) {
      const ScalarType type = scalar_type(inputs[i].field.type);
      const Strided from{static_cast<std::byte*>(const_cast<void*>(inputs[i].first)),
                         points.count_ > 1 ? inputs[i].stride : static_cast<std::ptrdiff_t>(size_of(type)), type};
      ResidentColumn& column = *cloud.schema().columns[i];
      is_host ? upload(cloud, column, from, points.count_) : copy_in(cloud, column, from, 0, points.count_);
    }
    if (!is_host) order(device.stream(), points.stream_);
    pipeline.contents_changed(points.count_);
  });
}

void State::map(std::size_t size, Stream stream) {
  with_pipeline([&](Pipeline& pipeline) {
    require_writable(size);
    pipeline.reserve(size);
    Device& device = *placement_->engine->device;
    const Mapping mapping(device);
    clear_points(pipeline.cloud(), pipeline.cloud().header().size, size);
    order(device.stream(), stream);
    mapping_.emplace(device);
    mapped_size_ = size;
    mapped_stream_ = stream;
  });
}

void* State::mapped_address(const Field& field, std::optional<std::size_t> segment) {
  const std::unique_lock turn = take_turn();
  return translating([&]() -> void* {
    const engine::ResidentCloud& cloud = placement_->pipeline->cloud();
    ResidentColumn& column = *cloud.schema().require(field.name, cloud.header().name);
    if (const ScalarType type = column.field().encoding.type; type != scalar_type(field.type)) {
      refuse(R"(the cloud's "{}" is {}, not {})", field.name, name_of(type), name_of(scalar_type(field.type)));
    }
    const std::size_t segments = Layout{mapped_size_}.segments();
    if (segment ? *segment >= segments : segments > 1) {
      refuse("{} points lie in {} segments of {}; ask for one of those", with_commas(mapped_size_), segments,
             with_commas(Mapped::segment_size));
    }
    if (segments == 0) return nullptr;
    const GpuScope gpu(placement_->gpu);
    return column.segment(segment.value_or(0)).data();
  });
}

void State::unmap() noexcept {
  const std::scoped_lock turn(mutex_);
  std::optional<Placement::Scope> current;
  try {
    current.emplace(*placement_);
    order(mapped_stream_, placement_->engine->device->stream());
    placement_->pipeline->contents_changed(mapped_size_);
  } catch (...) {
    failure_ = std::current_exception();
  }
  mapping_.reset();
}

}  // namespace cloudsieve::v1::detail
