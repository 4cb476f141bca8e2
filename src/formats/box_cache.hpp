#pragma once

// The boxes of a plain file's runs, remembered under $XDG_CACHE_HOME/cloudsieve/boxes. What is stale, damaged or of
// another version there is passed over, and what cannot be written is found again the next time.

#include <filesystem>
#include <span>

#include "formats/indexed_run.hpp"

namespace cloudsieve::formats {

/// Makes sure those that were remembered of the file as it was when it was `written`.
void recall_boxes(const std::filesystem::path& file, std::filesystem::file_time_type written,
                  std::span<IndexedRun> runs);
void remember_boxes(const std::filesystem::path& file, std::filesystem::file_time_type written,
                    std::span<const IndexedRun> runs);

}  // namespace cloudsieve::formats
