#pragma once

#include <string>

namespace cloudsieve::gl {

/// Loads the OpenGL functions for the current context, which must be 4.5 or later.
void load_functions(void* (*find)(const char*));

/// The current context's renderer and version.
std::string driver_name();

/// Throws if OpenGL has recorded an error. It may wait for the driver, so frames do not call it.
void check_errors();

}  // namespace cloudsieve::gl
