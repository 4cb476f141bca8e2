#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bench/benchmark.hpp"
#include "core/address.hpp"
#include "document/session.hpp"
#include "pipeline/export.hpp"
#include "pipeline/volume.hpp"
#include "render/renderer.hpp"
#include "steps/step.hpp"

namespace cloudsieve {

enum class Command : std::uint8_t { view, info, filter, raster, volume, render, bench, doctor };

/// The command line, parsed. A session named on it is the start, and the flags change that. The layer that
/// it is besides is the one that the flags are filling in, and once they are parsed the first.
struct Options : Session, SavedLayer {
  Command command = Command::view;
  std::optional<Backend> backend;              ///< None is `auto`.
  std::vector<std::filesystem::path> recipes;  ///< The files that steps were read from.
  Addresses addresses = Addresses::refused;
  bool json = false;
  std::string output;
  WriteOptions write;
  SnapshotOptions snapshot;
  std::filesystem::path boxes;
  std::filesystem::path matrix_file;  ///< To save.
  bool each = false;
  bool resume = false;
  bool seamless = false;
  std::string format;

  RasterSpec raster;
  VolumeSpec volume;
  std::string volume_name;
  std::string csv;

  Size size{1920, 1080};
  std::string reference;

  BenchOptions bench;
};

/// Throws a UsageError. Returns nothing where it has printed the help or the version instead.
std::optional<Options> parse_options(int argc, const char* const* argv);

}  // namespace cloudsieve
