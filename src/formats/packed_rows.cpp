#include "formats/packed_rows.hpp"

#include <cstring>

namespace cloudsieve::formats {

void pack_rows(const Column& column, Rows rows, void* values) {
  visit_type(column.field.encoding.type, [&]<class T>(T) {
    const T* from = column.stored<T>().data();
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::memcpy(static_cast<char*>(values) + i * sizeof(T), from + rows[i], sizeof(T));
  });
}

void unpack_rows(const void* values, Rows rows, Column& column) {
  visit_type(column.field.encoding.type, [&]<class T>(T) {
    T* to = column.stored<T>().data();
    for (std::size_t i = 0; i < rows.size(); ++i)
      std::memcpy(to + rows[i], static_cast<const char*>(values) + i * sizeof(T), sizeof(T));
  });
}

std::string packed(const Table& table, Rows rows) {
  std::string bytes(rows.size() * bytes_per_point(table.fields()), '\0');
  char* next = bytes.data();
  for (const Column& column : table.columns)
    pack_rows(column, rows, std::exchange(next, next + rows.size() * size_of(column.field.encoding.type)));
  return bytes;
}

void unpack_into(std::string_view bytes, Table& table, std::size_t first) {
  const std::size_t count = bytes.size() / bytes_per_point(table.fields());
  for (Column& column : table.columns) {
    const std::size_t width = size_of(column.field.encoding.type);
    bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(column.data()) + first * width, count * width));
  }
}

}  // namespace cloudsieve::formats
