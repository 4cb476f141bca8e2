#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace cloudsieve {

/// A benchmark's figures, for people.
std::string table_of(const nlohmann::ordered_json& result);

}  // namespace cloudsieve
