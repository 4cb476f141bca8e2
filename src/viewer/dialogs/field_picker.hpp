#pragma once

#include <string>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// A list of the fields that the steps leave, ticked for those that are to be saved.
class FieldPicker {
 public:
  /// At first they are those that `filter` would write.
  explicit FieldPicker(Pipeline& pipeline);

  /// As wide as there is room.
  void draw();
  /// As WriteOptions::fields.
  [[nodiscard]] std::vector<std::string> names() const;

 private:
  struct Row {
    Field field;
    bool is_usual;
    bool is_ticked;
  };

  std::vector<Row> rows_;  ///< After x, y and z, which are always saved.
};

}  // namespace cloudsieve
