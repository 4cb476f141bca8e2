#include "bench/sensor.hpp"

#include "core/error.hpp"
#include "formats/reader.hpp"
#include "pipeline/exchange.hpp"

namespace cloudsieve {
namespace {

Table table_in(Source source) {
  auto* table = std::get_if<Table>(&source);
  if (table == nullptr || !is_plain_position(table->fields()))
    throw UsageError("--new-points needs a FILE whose x, y and z are all float32, all float64 or all int32");
  return std::move(*table);
}

}  // namespace

Sensor::Sensor(Engine& engine, Source frame)
    : frame_(table_in(std::move(frame))),
      pipeline_(engine, formats::make_table(frame_.fields(), 0), {.order = Order::file, .writable = true}) {
  pipeline_.reserve(frame_.size);
  deliver();
}

void Sensor::deliver() {
  ResidentCloud& cloud = pipeline_.cloud();
  const Mapping mapping(*cloud.engine().device);
  for (std::size_t i = 0; i < frame_.columns.size(); ++i) {
    const ScalarType type = frame_.columns[i].field.encoding.type;
    const Strided from{frame_.columns[i].data(), static_cast<std::ptrdiff_t>(size_of(type)), type};
    upload(cloud, *cloud.schema().columns[i], from, frame_.size);
  }
  pipeline_.contents_changed(frame_.size);
}

}  // namespace cloudsieve
