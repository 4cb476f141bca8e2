#include "support/clouds.hpp"

#include <cmath>

namespace cloudsieve {

void add_column(Table& table, const Field& field, const std::vector<double>& values) {
  Column& column = table.add(field);
  const Encoding& encoding = field.encoding;
  visit_type(encoding.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      column.stored<T>()[i] = static_cast<T>(
          is_float(encoding.type) ? values[i] : std::rint((values[i] - encoding.offset) / encoding.scale));
    }
  });
}

Table table_of(const std::vector<Point>& points, Encoding encoding) {
  Table table{.name = "test", .size = points.size()};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    std::vector<double> values;
    values.reserve(points.size());
    for (const Point& point : points) values.push_back(point[axis]);
    add_column(table, {std::string(1, "xyz"[axis]), encoding}, values);
  }
  return table;
}

Step step(const std::string& text) {
  if (const std::size_t flag = text.rfind(" label-"); flag != std::string::npos) {
    Step labelled = step(text.substr(0, flag));
    (text.substr(flag).starts_with(" label-kept") ? labelled.labels.kept : labelled.labels.rejected) =
        parse_label(text.substr(text.rfind(' ') + 1));
    return labelled;
  }
  if (text.ends_with(" invert")) {
    Step inverted = step(text.substr(0, text.rfind(' ')));
    inverted.inverted = true;
    return inverted;
  }
  const std::size_t space = text.find(' ');
  return parse_step(text.substr(0, space), space == std::string::npos ? "" : text.substr(space + 1));
}

std::vector<Step> steps(const std::vector<std::string>& texts) {
  std::vector<Step> list;
  list.reserve(texts.size());
  for (const std::string& text : texts) list.push_back(step(text));
  return list;
}

std::vector<bool> unpacked(const std::vector<std::uint8_t>& bits, std::size_t count) {
  std::vector<bool> flags(count);
  for (std::size_t i = 0; i < count; ++i) flags[i] = (bits[i / 8] >> i % 8 & 1) != 0;
  return flags;
}

}  // namespace cloudsieve
