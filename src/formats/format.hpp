#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/first_rows.hpp"

namespace cloudsieve::formats {

struct OpenRequest;
struct Reader;
struct WriteRequest;
class Writer;
namespace ros {
class Storage;
struct StorageRequest;
}  // namespace ros

struct Ending {
  std::string_view text;                                            ///< ".las"
  std::unique_ptr<Writer> (*write)(const WriteRequest&) = nullptr;  ///< Null where it is only read.
};

/// A row of the table of formats. Code outside a format's folder asks what a format can do, never which one it is.
struct Format {
  std::string_view name;
  std::vector<Ending> endings;
  Reader (*open)(const OpenRequest&) = nullptr;  ///< Null where it is only written.
  /// Knows the format by a file's first bytes, which come in lower case and without blanks before them.
  bool (*recognises)(std::string_view start) = nullptr;
  std::string_view signature;  ///< What a file must start with, for the message where it does not.
  std::optional<FirstRows> (*first_rows)(const OpenRequest&) = nullptr;  ///< Where the columns can be named.
  /// Set for a recording, which is a list of frames and may have several files. Opens the messages of one.
  std::unique_ptr<ros::Storage> (*storage)(const ros::StorageRequest&) = nullptr;

  bool untyped = false;      ///< Its numbers have no type but the one that reading them finds.
  bool fixed_names = false;  ///< Its reader gives the fields their final names.
  bool has_crs = false;      ///< Its writer keeps the coordinate system.
  bool organized = false;    ///< Its writer can keep a grid of rows and columns.
  bool byte_colour = false;  ///< A writer of it may narrow colour to 8 bits, by the whole cloud's depth.
  /// Its positions are integers on a grid. The header of such a file still applies after a merge; without one, the
  /// writer must see all the points before it can write the first.
  bool quantised = false;
};

std::span<const Format> format_table();

/// "a.xyz.gz" is read as "a.xyz".
std::filesystem::path unpacked_name(std::filesystem::path file);

/// In lower case: ".copc.laz", ".ply", or the last of a name that no format has.
std::string whole_ending(const std::filesystem::path& file);
/// In place of that.
std::filesystem::path with_ending(const std::filesystem::path& file, std::string_view ending);

/// The format that is read under the ending of this name, or null.
const Format* format_by_ending(const std::filesystem::path& file);

/// The kind of recording that starts with these bytes, or null.
const Format* recording_format_of(std::string_view start);

/// Throws a UsageError for an ending that is not written.
const Format& output_format(const std::filesystem::path& file);
const Ending& output_ending(const std::filesystem::path& file);

/// ".laz", ".las" and so on. The first is the one to suggest.
std::vector<std::string> written_endings();
/// ".laz, .las or .ply", for help and messages.
std::string written_endings_in_words();
/// "LAS, PLY or text": all that are read.
std::string format_names_in_words();

}  // namespace cloudsieve::formats
