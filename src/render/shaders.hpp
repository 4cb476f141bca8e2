#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

namespace cloudsieve {

/// The version line, a definition of `macro` if there is one, and then these files of shaders/.
std::string shader_source(std::initializer_list<std::string_view> files, std::string_view macro = {});

}  // namespace cloudsieve
