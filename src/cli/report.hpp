#pragma once

#include <string>

#include "pipeline/report.hpp"

namespace cloudsieve {

std::string text_of(const Report& report);

/// One line of JSON, which starts with the texts of `labels`. With no report it holds only those.
std::string json_of(const Report* report, const std::vector<std::pair<std::string, std::string>>& labels = {});

}  // namespace cloudsieve
