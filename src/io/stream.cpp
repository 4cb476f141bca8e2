#include "io/stream.hpp"

#include <algorithm>

#include "cloud/error.hpp"
#include "cloud/parallel.hpp"
#include "io/cloud_file.hpp"
#include "io/cloud_output.hpp"
#include "io/conventions.hpp"

namespace cloudsieve {
namespace {

using namespace io;

bool can_stream(const CloudFile& input, Format output, const StreamOptions& options) {
  // New LAS needs the bounds and ranges of all the points before it can write the first.
  return input.source().sliced && !options.write.keep_organized &&
         (output != Format::las || input.source().origin.format == Format::las);
}

std::size_t slice_size(const Table& fields) {
  constexpr std::size_t most_bytes = 256'000'000;
  return std::min(50'000 * std::max<std::size_t>(40, 4 * core_count()), most_bytes / bytes_per_point(fields.fields()));
}

/// The whole file's colour depth, which one dark slice would understate.
std::optional<ColourFields> colour_of(const CloudFile& input, std::size_t slice, const Progress& progress) {
  const std::uint64_t size = input.source().size;
  std::optional<ColourFields> deepest;
  for (std::uint64_t first = 0; first < size && (!deepest || deepest->gain != 1.0F / 65535); first += slice) {
    const auto colour = input.read(first, std::min(slice, size - first), progress).colour;
    if (colour && (!deepest || colour->gain < deepest->gain)) deepest = colour;
  }
  return deepest;
}

}  // namespace

bool can_stream(const std::filesystem::path& input, const std::filesystem::path& output, const StreamOptions& options) {
  return can_stream(CloudFile(input, options.read.columns), output_format(output).format, options);
}

StreamResult stream_cloud(const std::filesystem::path& input, const std::filesystem::path& output,
                          const StreamOptions& options, const std::function<Selection(Table&)>& filter) {
  check_output(output, options.write);
  const CloudFile file(input, options.read.columns);
  const Format format = output_format(output).format;
  if (!can_stream(file, format, options)) throw Error("{} cannot be streamed into {}", input.native(), output.native());
  StreamResult result{file.source().size};
  if (!options.write.indices.empty()) check_limits(result.points, 0);
  const Table fields = file.read(0, 0, {});
  const std::size_t slice = options.slice_points != 0 ? options.slice_points : slice_size(fields);

  const auto red = column_named(fields, colour_names[0]);
  const bool narrows_colour = (format == Format::ply || format == Format::pcd) &&
                              format != file.source().origin.format && red &&
                              fields.columns[*red].field.encoding.type != ScalarType::uint8 && result.points > slice;
  const auto colour = narrows_colour ? colour_of(file, slice, part_of(options.read.progress, 0, 0)) : std::nullopt;

  CloudOutput sink(output, options.write);
  std::uint64_t first = 0;
  do {
    const std::uint64_t count = std::min(slice, result.points - first);
    const auto part = [&](double from, double to) {
      const double total = std::max<std::uint64_t>(result.points, 1);
      return part_of(options.read.progress, (first + from * count) / total, (first + to * count) / total);
    };
    Table table = file.read(first, count, part(0, 0.5));
    if (narrows_colour) table.colour = colour;
    for (const std::string& warning : table.warnings) {
      if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
    }
    const Selection kept = filter(table);
    sink.append(table, kept, first + count == result.points, part(0.5, 1));
    first += count;
  } while (first < result.points);
  for (std::string& warning : sink.commit()) result.warnings.push_back(std::move(warning));
  result.kept = sink.kept();
  return result;
}

}  // namespace cloudsieve
