#include "core/table.hpp"

#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {

HostBytes::HostBytes(std::size_t size) : memory_(std::calloc(size + padding + alignment, 1), std::free) {
  if (!memory_) throw Error("out of memory: {} more bytes were needed", with_commas(size));
  void* start = memory_.get();
  std::size_t space = size + padding + alignment;
  start_ = static_cast<std::byte*>(std::align(alignment, size + padding, start, space));
}

Column::Column(Field field, std::size_t size)
    : field(std::move(field)), size_(size), bytes_(size * size_of(this->field.encoding.type)) {}

double Column::value(std::size_t point) const {
  const Encoding& encoding = field.encoding;
  const double number = visit_type(encoding.type, [&]<class T>(T) { return static_cast<double>(stored<T>()[point]); });
  return encoding.is_scaled() ? number * encoding.scale + encoding.offset : number;
}

std::vector<Field> Table::fields() const {
  std::vector<Field> fields;
  fields.reserve(columns.size());
  for (const Column& column : columns) fields.push_back(column.field);
  return fields;
}

}  // namespace cloudsieve
