#pragma once

#include <filesystem>

namespace cloudsieve {

/// A function of a library that links PROJ, and so must share its link namespace. `found` is the file that the build
/// found; an install carries its own copy. Throws an Error if it cannot be loaded.
void* symbol_beside_proj(const std::filesystem::path& found, const char* name);

}  // namespace cloudsieve
