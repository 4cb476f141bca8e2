#pragma once

#include <string>
#include <variant>
#include <vector>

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
};

}  // namespace cloudsieve
