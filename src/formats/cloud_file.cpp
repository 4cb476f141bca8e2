#include "formats/cloud_file.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/read.hpp"
#include "formats/text/lines.hpp"

namespace cloudsieve::io {
namespace {

using namespace std::string_view_literals;

bool starts_like_ply(std::string_view text) {
  return text.starts_with("ply") && text.size() > 3 && (is_blank(text[3]) || text[3] == '\n');
}

/// A PCD file has no signature, only its header lines.
bool starts_like_pcd(std::string_view text) {
  const auto has_line = [&](const std::string& start) {
    return text.starts_with(start) || text.find('\n' + start) != text.npos || text.find('\r' + start) != text.npos;
  };
  return text.starts_with("# .pcd") || ((has_line("fields ") || has_line("columns ")) && has_line("data "));
}

struct Reader {
  std::vector<std::string_view> endings;
  std::string_view signature;  ///< For the message where it is missing; empty for a format with none.
  bool (*recognises)(std::string_view lower_case_start);
  Source (*open)(const OpenRequest&);
};

const std::vector<Reader> readers{
    {{".las", ".laz"}, "\"LASF\"", [](std::string_view start) { return start.starts_with("lasf"); }, open_las},
    {{".ply"}, "\"ply\"", starts_like_ply, open_ply},
    {{".e57"}, "\"ASTM-E57\"", [](std::string_view start) { return start.starts_with("astm-e57"); }, open_e57},
    {{".npy"}, "NumPy's signature", [](std::string_view start) { return start.starts_with("\x93numpy"); }, open_npy},
    {{".pcd"}, "", starts_like_pcd, open_pcd},
    {{".bin"}, "", nullptr, open_raw_floats},
    {{".xyz", ".csv", ".txt", ".asc", ".pts", ".tsv", ".xyzi", ".xyzn", ".xyzrgb"}, "", nullptr, open_text},
};

Source open_source(const OpenRequest& request) {
  const std::string head = request.file.read_up_to(0, 4096);
  std::string start = lower_case(head);
  if (start.starts_with(byte_order_mark)) start.erase(0, byte_order_mark.size());
  start.erase(0, start.find_first_not_of(" \t\r\n"));
  for (const Reader& reader : readers) {
    if (reader.recognises != nullptr && reader.recognises(start)) return reader.open(request);
  }
  if (start.starts_with("version https://git-lfs"))
    throw Error("it is a Git LFS pointer; `git lfs pull` fetches the file");
  for (const std::string_view archive : {"\x1F\x8B\x08"sv, "PK\x03\x04"sv, "\x28\xB5\x2F\xFD"sv, "\xFD\x37zXZ"sv}) {
    // Raw floats may start with any bytes.
    if (head.starts_with(archive) && !request.lower_case_name.ends_with(".bin")) {
      throw Error("it is a compressed archive; unpack it first");
    }
  }
  if (head.empty()) throw Error("the file is empty");
  for (const Reader& reader : readers) {
    const auto named = [&](std::string_view ending) { return request.lower_case_name.ends_with(ending); };
    if (std::ranges::none_of(reader.endings, named)) continue;
    if (reader.signature.empty()) return reader.open(request);
    throw Error("it is not what its name says: it starts with {}, not {}", excerpt(head.substr(0, 12)),
                reader.signature);
  }
  throw Error(
      "its format is unknown; LAS, LAZ, PLY, PCD, E57, NPY, KITTI's .bin and text (.xyz, .csv, .txt, .asc, .pts) are "
      "read");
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

CloudFile::CloudFile(std::string path, const std::vector<std::string>& columns, Purpose purpose)
    : path_(std::move(path)),
      source_(
          naming_file(path_, [&] { return open_source({InputFile(path_), lower_case(path_), columns, purpose}); })) {}

Table CloudFile::read(std::uint64_t first, std::uint64_t count, const Progress& progress) const {
  return naming_file(path_, [&] { return finished(source_.read(first, count, progress)); });
}

std::size_t CloudFile::usual_slice() const {
  constexpr std::size_t most_bytes = 256'000'000;
  return std::min(50'000 * std::max<std::size_t>(40, 4 * core_count()),
                  most_bytes / bytes_per_point(read(0, 0, {}).fields()));
}

void CloudFile::each_slice(std::size_t points, const Progress& progress,
                           const std::function<void(Table&, bool, const Progress&)>& visit) const {
  const std::uint64_t size = source_.size;
  const std::uint64_t slice = !source_.sliced ? size : points != 0 ? points : usual_slice();
  std::uint64_t first = 0;
  do {
    const std::uint64_t count = std::min(slice, size - first);
    const auto part = [&](double from, double to) {
      return size == 0 ? part_of(progress, from, to)
                       : part_of(progress, (first + from * count) / size, (first + to * count) / size);
    };
    Table table = read(first, count, part(0, 0.5));
    visit(table, first + count == size, part(0.5, 1));
    first += count;
  } while (first < size);
}

Table CloudFile::preview(const PreviewBudget& budget) const {
  const auto read_run = [&](std::uint64_t first, std::uint64_t count) {
    return source_.read(first, std::min(count, source_.size - first), {});
  };
  return naming_file(path_, [&] {
    return finished(source_.seekable ? read_runs(source_.size, budget, read_run) : source_.preview(budget));
  });
}

Table CloudFile::finished(Table table) const {
  Origin origin = source_.origin;
  if (table.origin.has_value()) origin.details = std::move(table.origin);
  origin.spellings = name_fields(table, /*keep_names=*/origin.format == Format::las);
  if (!table.colour) table.colour = find_colour(table, /*typed=*/origin.format != Format::text);
  table.name = path_.substr(path_.rfind('/') + 1);
  table.crs = origin.crs.name;
  table.warnings.insert(table.warnings.begin(), source_.warnings.begin(), source_.warnings.end());
  const bool says_degrees = origin.crs.degrees || std::ranges::any_of(origin.spellings, names_longitude);
  if (says_degrees || (origin.crs.name.empty() && looks_like_degrees(table))) {
    table.warnings.push_back(
        fmt::format("x and y {} degrees, so shapes and distances are distorted; reproject it first",
                    says_degrees ? "are" : "seem to be"));
  }
  for (std::string& warning : table.warnings) warning = fmt::format("{}: {}", path_, warning);
  table.origin = std::move(origin);
  return table;
}

}  // namespace cloudsieve::io

bool cloudsieve::has_cloud_ending(const std::filesystem::path& file) {
  const std::string ending = lower_case(file.extension().native());
  return std::ranges::any_of(io::readers,
                             [&](const io::Reader& reader) { return std::ranges::count(reader.endings, ending) > 0; });
}
