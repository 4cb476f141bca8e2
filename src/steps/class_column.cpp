#include "steps/class_column.hpp"

namespace cloudsieve {

Field class_column(const Incoming& incoming) {
  const auto index = find_field(incoming.fields, class_field);
  return index ? incoming.fields[*index] : Field{std::string(class_field), {ScalarType::uint8}, true};
}

void require_room_for(const Label& label, const Field& classes, const Incoming& incoming) {
  if (!keys_between(classes.encoding, label.code, label.code).empty()) return;
  throw Error(R"(class {} does not fit "{}" in {}, which is {})", label.code, classes.name, incoming.name,
              name_of(classes.encoding.type));
}

}  // namespace cloudsieve
