#include "pipeline/colouring.hpp"

#include "core/error.hpp"
#include "core/text.hpp"
#include "pipeline/classes.hpp"

namespace cloudsieve {

Colouring choose_colouring(const ResidentCloud& cloud, const Schema& schema, const std::string& name, bool by_rank) {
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
  const bool is_class = column->field().is_category || holds_classes(column->field().name);
  return {column->field().name,
          is_class  ? Paint::Kind::classes
          : by_rank ? Paint::Kind::rank
                    : Paint::Kind::scalar,
          {column}};
}

}  // namespace cloudsieve
