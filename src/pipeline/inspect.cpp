#include "pipeline/inspect.hpp"

#include <cstring>

#include "pipeline/value_text.hpp"

namespace cloudsieve {
namespace {

Key download_key(Device& device, const ColumnView& column, std::uint32_t point) {
  const std::size_t width = size_of(column.encoding.type);
  const std::byte* segment = nullptr;
  device.download(static_cast<void*>(&segment),
                  static_cast<const void*>(column.segments + (point >> column.segment_shift)), sizeof segment);
  Key bits = 0;
  device.download(&bits, segment + (point & ((1U << column.segment_shift) - 1)) * width, width);
  return KeyCodec<Key>(column.encoding.type).key(bits);
}

Key key_in(const Column& column, std::size_t index) {
  const ScalarType type = column.field.encoding.type;
  Key bits = 0;
  std::memcpy(&bits, column.data() + index * size_of(type), size_of(type));
  return KeyCodec<Key>(type).key(bits);
}

}  // namespace

PointFacts facts_of(Pipeline& pipeline, std::uint32_t point) {
  ResidentCloud& cloud = pipeline.cloud();
  Device& device = *cloud.engine().device;
  const Mapping mapping(device);
  pipeline.evaluate();
  for (const Stage& stage : std::span(pipeline.stack().stages()).first(pipeline.stack().done())) {
    if (stage.cap() && download_key(device, stage.slider()->view(), point) == stage.cap())
      pipeline.make_exact({&stage.slider(), 1});
  }
  const ColumnView order = cloud.source_index();
  const std::uint64_t index = order.segments != nullptr ? download_key(device, order, point) : point;
  const std::vector<Part>& parts = cloud.header().parts;
  const auto part = std::ranges::find_if(parts, [&](const Part& run) { return index < run.first + run.size; });
  PointFacts facts =
      part != parts.end() ? PointFacts{part->name, index - part->first} : PointFacts{cloud.header().name, index};
  if (const Subset* subset = subset_of(cloud.header()))
    facts.source_index = subset->files.at(part - parts.begin()).place_of(facts.source_index);
  for (const ColumnPtr& column : pipeline.stack().schema().columns) {
    // A field that is still on the host stays there.
    const Key key =
        column->is_resident() ? download_key(device, column->view(), point) : key_in(*column->source(), index);
    const std::string& name = column->field().name;
    const Encoding& encoding = column->field().encoding;
    if (facts.fields.size() < 3) facts.position[facts.fields.size()] = value_of(encoding, key);
    facts.fields.emplace_back(name, number_keys(encoding.type).holds(key) ? value_text(encoding, key) : "NaN");
  }
  return facts;
}

}  // namespace cloudsieve
