#pragma once

// What recipes and sessions share. The JSON library is slow to compile, so few files include this.

#include <filesystem>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/error.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

using Json = nlohmann::ordered_json;

inline constexpr std::size_t max_json_bytes = std::size_t{4} << 20;

/// Refuses a file that is too long or deep, or that repeats a key.
Json parse_json_file(const std::filesystem::path& file);
Json parse_json(std::string_view text);

/// Returns what `read` makes of the file, and puts the file's name before any message.
template <class Read>
auto read_json(const std::filesystem::path& file, Read read) {
  try {
    return read(parse_json_file(file));
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

/// Without the library's code for the error.
std::string message_of(const Json::exception& error);

/// The object's "cloudsieve_KIND". Throws unless that is a version from 1 to `newest`.
int require_version(const Json& json, std::string_view kind, int newest);
/// Throws unless `json` is an object with no other keys.
void require_keys(const Json& json, const std::vector<std::string_view>& keys);

std::vector<Step> steps_in(const Json& list);
Json entry_of(const Step& step);

}  // namespace cloudsieve
