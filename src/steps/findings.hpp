#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "core/matrix.hpp"

namespace cloudsieve {

/// A small result of a step, such as a plane or a count. It goes to the step's entry in JSON and to its card.
struct Finding {
  std::string key;
  std::variant<double, std::vector<double>, std::string> value;
};

/// "key: 1, 2, 3"
std::string to_text(const Finding& finding);

struct Findings {
  std::vector<Finding> values;
  std::vector<std::string> warnings;
  /// What a search leaves for its own plan's other functions, such as a table in device memory.
  std::shared_ptr<const void> kept;
  /// As Plan::moves, where it takes a search to find.
  std::optional<Matrix> moves;

  template <class T>
  [[nodiscard]] const T& kept_as() const {
    return *static_cast<const T*>(kept.get());
  }
};

}  // namespace cloudsieve
