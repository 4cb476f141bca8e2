#pragma once

#include <span>
#include <string>
#include <vector>

namespace cloudsieve {

struct Listed {
  std::vector<std::string> files;
  std::vector<std::string> warnings;  ///< Of clouds that were left out.
};

/// Replaces each folder with the clouds in it of its commonest format, in the order of the numbers in their names. The
/// folder of a recording stays, as does `sample`.
Listed with_folders_listed(std::span<const std::string> names);

/// In lower case, with its dot, and less any `.gz`.
std::string ending_of_cloud(const std::string& file);

}  // namespace cloudsieve
