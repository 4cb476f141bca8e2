#pragma once

#include <filesystem>

#include "core/address.hpp"
#include "document/session.hpp"

namespace cloudsieve {

/// It rises whenever a session gains a key, so that an earlier release says why it cannot open one.
inline constexpr int session_version = 3;

/// Whether the name ends in .json, as a session's or a recipe's does.
bool names_json(const std::filesystem::path& file);
/// Whether that file is a recipe rather than a session. Throws if it is not JSON.
bool is_recipe(const std::filesystem::path& file);

/// Throws an Error that names the file and the place.
Session read_session(const std::filesystem::path& file, Addresses addresses = Addresses::refused);
/// Clouds in or under the session's folder are named relative to it, so that the folder can move.
void write_session(const Session& session, const std::filesystem::path& file, bool force);

}  // namespace cloudsieve
