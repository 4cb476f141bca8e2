#pragma once

#include <string>
#include <string_view>

namespace cloudsieve {

inline constexpr std::string_view sized_sample = "sample:";

/// Whether it is `sample` or `sample:N`, which stand for the built-in cloud and never for a file.
inline bool names_sample(const std::string& name) { return name == "sample" || name.starts_with(sized_sample); }

}  // namespace cloudsieve
