#pragma once

#include <string>
#include <variant>

#include "pipeline/report.hpp"

namespace cloudsieve {

std::string text_of(const Report& report);
/// The gist of a delivery's report, for a list of files.
std::string line_of(const Report& report);
/// "1,200 points", or "900 of 1,200 points".
std::string kept_text(const Report& report);
/// As text_of() has them.
std::string class_rows(const Census& classes);

using JsonLabels = std::vector<std::pair<std::string, std::variant<std::string, std::size_t>>>;

/// One line of JSON, which starts with `labels`. With no report it holds only those.
std::string json_of(const Report* report, const JsonLabels& labels = {});

}  // namespace cloudsieve
