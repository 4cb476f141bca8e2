#include "core/table.hpp"

#include <cstdlib>
#include <utility>

#include "core/error.hpp"
#include "core/huge_pages.hpp"
#include "core/text.hpp"

namespace cloudsieve {

namespace {

/// Zeros, aligned and padded.
std::shared_ptr<std::byte> allocate(std::size_t size) {
  std::size_t space = size + HostBytes::padding + HostBytes::alignment;
  const std::shared_ptr<void> memory(std::calloc(space, 1), std::free);
  if (!memory) throw Error("out of memory: {} more bytes were needed", with_commas(size));
  void* start = memory.get();
  prefer_huge_pages(start, size);
  return {memory, static_cast<std::byte*>(std::align(HostBytes::alignment, size + HostBytes::padding, start, space))};
}

/// Short columns lie one after another and are each other's padding, or a cloud of many small files would be mostly
/// that.
std::shared_ptr<std::byte> allocate_short(std::size_t size) {
  constexpr std::size_t slab_bytes = 4 * HostBytes::padding;
  thread_local std::shared_ptr<std::byte> slab;
  thread_local std::size_t used = 0;
  const std::size_t taken = (size / HostBytes::alignment + 1) * HostBytes::alignment;
  if (!slab || used + taken > slab_bytes) {
    slab = allocate(slab_bytes);
    used = 0;
  }
  return {slab, slab.get() + std::exchange(used, used + taken)};
}

}  // namespace

HostBytes::HostBytes(std::size_t size)
    : memory_(size < padding ? allocate_short(size) : allocate(size)), start_(static_cast<std::byte*>(memory_.get())) {}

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
