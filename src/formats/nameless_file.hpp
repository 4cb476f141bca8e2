#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cloudsieve::formats {

/// $TMPDIR, or else /var/tmp, since /tmp is often memory.
std::string scratch_folder();

/// A file in the scratch folder that has no name, so that not even a kill leaves it behind. The caller closes it.
int open_nameless_file();

/// Its error names the scratch folder, and the way to another.
void write_to_scratch(int descriptor, std::uint64_t offset, std::string_view bytes);

}  // namespace cloudsieve::formats
