#include "formats/cloud_file.hpp"

#include <algorithm>
#include <tuple>

#include "core/crs/systems.hpp"
#include "core/error.hpp"
#include "core/job.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/gzip.hpp"
#include "formats/recording.hpp"
#include "formats/text/lines.hpp"
#include "memory/free_memory.hpp"

namespace cloudsieve::formats {
namespace {

using namespace std::string_view_literals;

OpenRequest request_for(std::span<const std::filesystem::path> parts, const ReadOptions& options, Purpose purpose) {
  const std::vector<std::filesystem::path> files = files_of_recording(parts[0]);
  const std::string path = files.empty() ? parts[0] : files[0];
  OpenRequest request{InputFile(path),
                      lower_case(path),
                      options.columns,
                      purpose,
                      options.coprocessor,
                      options.needed_fields,
                      {parts.begin(), parts.end()},
                      options.choice,
                      options.takes_any_topic,
                      part_of(options.progress, 0, 0),
                      options.region};
  // A recording unpacks its own files.
  if (is_recording(path)) return request;
  // Raw floats may start with any bytes.
  if (request.file.read_up_to(0, 3) == gzip_signature && !request.lower_case_name.ends_with(".bin")) {
    if (purpose == Purpose::preview) throw Error("gzip has no preview");
    request.file = gunzip(request.file, part_of(options.progress, 0, 0));
  }
  request.lower_case_name = unpacked_name(request.lower_case_name);
  return request;
}

const Format& format_of(const OpenRequest& request) {
  const std::string head = request.file.read_up_to(0, 4096);
  std::string start = lower_case(head);
  if (start.starts_with(byte_order_mark)) start.erase(0, byte_order_mark.size());
  start.erase(0, start.find_first_not_of(" \t\r\n"));
  for (const Format& format : format_table()) {
    if (format.recognises != nullptr && format.recognises(start)) return format;
  }
  if (start.starts_with("version https://git-lfs"))
    throw Error("it is a Git LFS pointer; `git lfs pull` fetches the file");
  const Format* named = format_by_ending(request.lower_case_name);
  if (named != nullptr && named->storage != nullptr) return *named;
  for (const std::string_view archive : {gzip_signature, "PK\x03\x04"sv, "\x28\xB5\x2F\xFD"sv, "\xFD\x37zXZ"sv}) {
    // Raw floats may start with any bytes.
    if (head.starts_with(archive) && !request.lower_case_name.ends_with(".bin")) {
      throw Error("it is a compressed archive; unpack it first");
    }
  }
  if (head.size() > 262 && head.compare(257, 5, "ustar") == 0) throw Error("it is a tar archive; unpack it first");
  if (head.empty()) throw Error("the file is empty");
  if (named == nullptr) throw Error("its format is unknown; it must be {}", format_names_in_words());
  if (named->signature.empty()) return *named;
  throw Error("it is not what its name says: it starts with {}, not {}", excerpt(head.substr(0, 12)), named->signature);
}

Reader open_reader(const OpenRequest& request) {
  const Format& format = format_of(request);
  Reader reader = format.open(request);
  reader.origin.format = &format;
  if (!request.columns.empty() && !reader.takes_columns)
    reader.warnings.emplace_back("--columns was ignored, since the file names its own fields");
  if (format.storage != nullptr) return reader;
  const FrameChoice& choice = request.choice;
  std::ignore = choice.frames.value_or(FrameRange{}).within(1);
  for (const auto& [flag, is_given] : {std::pair{"--topic", !choice.topic.empty()},
                                       {"--fixed-frame", !choice.fixed_frame.empty()},
                                       {"--drop-zero-range", choice.drop_zero}}) {
    if (is_given) reader.warnings.push_back(fmt::format("{} was ignored, since the file is no recording", flag));
  }
  return reader;
}

template <class Action>
auto naming_file(const std::string& path, Action action) {
  try {
    return action();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", path, error.what());
  } catch (const std::bad_alloc&) {
    throw Error("{}: out of memory", path);
  }
}

bool names_longitude(const Spelling& spelling) {
  const std::string name = plain_name(spelling.in_file);
  return spelling.column == "x" && (name.starts_with("lon") || name == "lng");
}

}  // namespace

CloudFile::CloudFile(std::string path, const ReadOptions& options, Purpose purpose)
    : CloudFile(std::array{std::filesystem::path(std::move(path))}, options, purpose) {}

CloudFile::CloudFile(std::span<const std::filesystem::path> parts, const ReadOptions& options, Purpose purpose)
    : path_(parts[0].has_filename() ? parts[0] : parts[0].parent_path()),
      reader_(naming_file(path_, [&] { return open_reader(request_for(parts, options, purpose)); })) {}

Table CloudFile::read(std::uint64_t first, std::uint64_t count, const Progress& progress) const {
  return naming_file(path_, [&] { return finished(reader_.read(first, count, progress)); });
}

std::size_t usual_slice(std::span<const Field> fields) {
  // One is read while another is worked on, and each is copied on its way to a file.
  const std::uint64_t most_bytes = std::min<std::uint64_t>(256'000'000, free_host_memory() / 16);
  const std::uint64_t points = most_bytes / bytes_per_point(fields);
  if (points < usual_run_points) return std::max<std::uint64_t>(points, 10'000);
  return usual_run_points * std::min(points / usual_run_points, std::max<std::uint64_t>(40, 4 * core_count()));
}

std::size_t CloudFile::usual_slice() const { return formats::usual_slice(read(0, 0, {}).fields()); }

void CloudFile::each_slice(std::size_t points, const Progress& progress,
                           const std::function<void(Table&, bool, const Progress&)>& visit) const {
  const std::uint64_t size = reader_.size;
  const std::uint64_t slice = !reader_.sliced ? size : points != 0 ? points : usual_slice();
  std::optional<Job<Table>> ahead;
  std::uint64_t first = 0;
  do {
    const std::uint64_t count = std::min(slice, size - first);
    const auto part = [&](double from, double to) {
      return size == 0 ? part_of(progress, from, to)
                       : part_of(progress, (first + from * count) / size, (first + to * count) / size);
    };
    Table table = ahead ? ahead->take() : read(first, count, part(0, 0.5));
    if (const std::uint64_t next = first + count; next < size) {
      ahead.emplace(
          [this, next, more = std::min(slice, size - next)](const Progress& own) { return read(next, more, own); });
    }
    visit(table, first + count == size, part(0.5, 1));
    first += count;
  } while (first < size);
}

Table CloudFile::preview(const PreviewBudget& budget) const {
  const auto read_run = [&](std::uint64_t first, std::uint64_t count) {
    return reader_.read(first, std::min(count, reader_.size - first), {});
  };
  return naming_file(path_, [&] {
    return finished(reader_.seekable ? read_runs(reader_.size, budget, read_run) : reader_.preview(budget));
  });
}

Table CloudFile::finished(Table table) const {
  Origin origin = reader_.origin;
  if (table.origin.has_value()) origin.details = std::move(table.origin);
  origin.spellings = name_fields(table, /*keep_names=*/origin.format->fixed_names);
  if (const auto* frame = std::any_cast<FrameInfo>(&origin.details)) origin.rows = frame->rows;
  origin.is_depth_image = (!reader_.sliced || table.size == reader_.size) && looks_like_depth_image(table, origin.rows);
  if (!table.colour) table.colour = find_colour(table, /*typed=*/!origin.format->untyped);
  table.name = path_.substr(path_.rfind('/') + 1);
  table.crs = reader_.crs;
  table.warnings.insert(table.warnings.begin(), reader_.warnings.begin(), reader_.warnings.end());
  if (!table.crs.name().empty() && obstacle_to_proj())
    table.warnings.push_back("the coordinate system is carried as it is, since " + *obstacle_to_proj());
  const bool says_degrees = table.crs.is_geographic() || std::ranges::any_of(origin.spellings, names_longitude);
  if (says_degrees || (!table.crs.is_understood() && looks_like_degrees(table))) {
    table.warnings.push_back(fmt::format(
        "x and y {} degrees, so shapes and distances are distorted; --reproject moves them into a projection{}",
        says_degrees ? "are" : "seem to be",
        table.crs.is_understood() ? "" : ", after --crs has declared their system"));
  }
  for (std::string& warning : table.warnings) warning = fmt::format("{}: {}", path_, warning);
  table.origin = std::move(origin);
  return table;
}

}  // namespace cloudsieve::formats

std::optional<cloudsieve::FirstRows> cloudsieve::first_rows(const std::filesystem::path& file,
                                                            const std::vector<std::string>& columns) {
  using namespace formats;
  return naming_file(file, [&] {
    const OpenRequest request = request_for({&file, 1}, {columns}, Purpose::reading);
    const Format& format = format_of(request);
    return format.first_rows != nullptr ? format.first_rows(request) : std::nullopt;
  });
}
