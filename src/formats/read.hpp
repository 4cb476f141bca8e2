#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/progress.hpp"
#include "core/table.hpp"
#include "formats/frame_choice.hpp"

namespace cloudsieve {

struct Coprocessor;

struct ReadOptions {
  std::vector<std::string> columns;  ///< Names for the columns of a file that has none.
  Progress progress;
  const Coprocessor* coprocessor = nullptr;
  /// A reader that can skip fields shows this a table of all of them, with no points, and may then leave out those that
  /// it does not name. The position always stays, and so does everything if the answer is nothing.
  std::function<std::optional<std::vector<std::string>>(const Table& model)> needed_fields;
  FrameChoice choice;
  bool takes_any_topic = false;  ///< Where a recording needs a topic and has been given none, its first will do.
};

/// Reads one file, or several as one cloud. Throws an Error that names the file and the cause.
Table read_cloud(std::span<const std::filesystem::path> files, const ReadOptions& options = {});

/// Whether the ending of the name is that of a format that is read.
bool has_cloud_ending(const std::filesystem::path& file);

}  // namespace cloudsieve
