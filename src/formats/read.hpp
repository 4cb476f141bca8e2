#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/bounds.hpp"
#include "core/progress.hpp"
#include "core/table.hpp"
#include "formats/frame_choice.hpp"

namespace cloudsieve {

struct Coprocessor;

/// It is shown a table of all the fields, with no points, and names those to read. Nothing stands for all.
using NeededFields = std::function<std::optional<std::vector<std::string>>(const Table& model)>;

struct ReadOptions {
  std::vector<std::string> columns;  ///< Names for the columns of a file that has none.
  Progress progress;
  const Coprocessor* coprocessor = nullptr;
  NeededFields needed_fields;  ///< A reader that can skip fields may leave out the others, but never the position.
  FrameChoice choice;
  bool takes_any_topic = false;  ///< Where a recording needs a topic and has been given none, its first will do.
  std::optional<Bounds> region;  ///< A file that has an index may leave out points that lie outside it.
};

/// Reads one file, or several as one cloud. Throws an Error that names the file and the cause.
Table read_cloud(std::span<const std::filesystem::path> files, const ReadOptions& options = {});

/// Whether the ending of the name is that of a format that is read.
bool has_cloud_ending(const std::filesystem::path& file);

}  // namespace cloudsieve
