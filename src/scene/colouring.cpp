#include "scene/colouring.hpp"

#include "cloud/error.hpp"

namespace cloudsieve {

Colouring choose_colouring(const Cloud& cloud, const Schema& schema, const std::string& name) {
  const Table& header = cloud.header();
  std::string field = name;
  if (!find_field(schema.fields(), name)) {
    const std::string alias = lower_case(name);
    if (alias == "rgb" || (alias.empty() && header.colour)) {
      if (!header.colour) throw Error("{} has no colours; colour it by height or by a field", header.name);
      Colouring colouring{"rgb", Paint::Kind::rgb};
      for (const std::string& channel : header.colour->names) {
        colouring.columns.push_back(schema.require(channel, header.name));
      }
      return colouring;
    }
    if (alias.empty() || alias == "height") field = "z";
    if (alias == "class") field = "classification";
  }
  const ColumnPtr& column = schema.require(field, header.name);
  const bool is_class = lower_case(column->field().name) == "classification";
  return {column->field().name, is_class ? Paint::Kind::classes : Paint::Kind::scalar, {column}};
}

Paint paint_for(Cloud& cloud, const Colouring& colouring) {
  const ColourFields colour = cloud.header().colour.value_or(ColourFields{});
  Paint paint{.kind = colouring.kind, .gain = colour.gain, .bias = colour.bias};
  for (std::size_t i = 0; i < colouring.columns.size(); ++i) paint.columns[i] = cloud.view(*colouring.columns[i]);
  return paint;
}

}  // namespace cloudsieve
