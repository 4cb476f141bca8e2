#include "steps/findings.hpp"

#include <fmt/ranges.h>

namespace cloudsieve {

std::string to_text(const Finding& finding) {
  if (const auto* numbers = std::get_if<std::vector<double>>(&finding.value))
    return fmt::format("{}: {:.9g}", finding.key, fmt::join(*numbers, ", "));
  if (const auto* number = std::get_if<double>(&finding.value)) return fmt::format("{}: {:.12g}", finding.key, *number);
  return fmt::format("{}: {}", finding.key, std::get<std::string>(finding.value));
}

}  // namespace cloudsieve
