#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "formats/input_file.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {

/// What the headers of some files say, by which to decide how to read them.
struct Survey {
  /// A file that is bad counts for little: it is for reading to say how. But an address that fails is an error here,
  /// since that takes its time.
  Survey(std::span<const std::filesystem::path> paths, const ReadOptions& options);

  /// The points that the options' region touches. A guess where only reading would tell.
  [[nodiscard]] std::uint64_t points() const;

  Subset touched;
  bool is_exact = true;                     ///< Whether every header says how many points its file has.
  Table model;                              ///< The widest of the files' tables, with no points.
  std::vector<formats::InputFile> remotes;  ///< While they are held, opening them again asks the server nothing.
};

}  // namespace cloudsieve
