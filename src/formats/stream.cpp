#include "formats/stream.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "formats/cloud_file.hpp"
#include "formats/cloud_output.hpp"
#include "formats/conventions.hpp"
#include "formats/join.hpp"
#include "formats/merge.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

bool can_stream(const CloudFile& input, const Format& output, const StreamOptions& options) {
  // New LAS needs the bounds and ranges of all the points before it can write the first.
  return input.reader().sliced && !options.write.keep_organized &&
         (!output.quantised || input.reader().origin.format == &output);
}

/// The whole file's colour depth, which one dark slice would understate.
std::optional<ColourFields> colour_of(const CloudFile& input, std::size_t slice, const Progress& progress) {
  const std::uint64_t size = input.reader().size;
  std::optional<ColourFields> deepest;
  for (std::uint64_t first = 0; first < size && (!deepest || deepest->gain != 1.0F / 65535); first += slice) {
    const auto colour = input.read(first, std::min(slice, size - first), progress).colour;
    if (colour && (!deepest || colour->gain < deepest->gain)) deepest = colour;
  }
  return deepest;
}

/// Whether the output can be planned from a first slice. The grid of LAS must otherwise be fitted to all the points.
bool plans_ahead(const Table& slice, const Format& output) {
  const Origin& origin = origin_of(slice);
  const auto is_on_grid = [](const Column& axis) { return axis.field.encoding.type == ScalarType::int32; };
  return !output.quantised || (origin.format == &output &&
                               (!origin.merged || std::ranges::all_of(std::span(slice.columns).first(3), is_on_grid)));
}

Table kept_rows(const Table& table, const Selection& kept) {
  std::vector<std::uint32_t> rows;
  for (std::size_t row = 0; row < table.size; ++row) {
    if (is_kept(kept, row)) rows.push_back(row);
  }
  Table result = make_table(table.fields(), rows.size());
  copy_rows(table, rows, result, 0);
  return result;
}

}  // namespace

bool can_stream(const std::filesystem::path& input, const std::filesystem::path& output, const StreamOptions& options) {
  return can_stream(CloudFile(input, options.read.columns), output_format(output), options);
}

StreamResult stream_cloud(const std::filesystem::path& input, const std::filesystem::path& output,
                          const StreamOptions& options, const std::function<Selection(Table&)>& filter) {
  check_output(output, options.write);
  const CloudFile file(input, options.read.columns);
  const Format& format = output_format(output);
  if (!can_stream(file, format, options)) throw Error("{} cannot be streamed into {}", input.native(), output.native());
  StreamResult result{file.reader().size};
  if (!options.write.indices.empty()) check_limits(result.points, 0);
  const Table fields = file.read(0, 0, {});
  const std::size_t slice = options.slice_points != 0 ? options.slice_points : file.usual_slice();

  const auto red = column_named(fields, colour_names[0]);
  const bool narrows_colour = format.byte_colour && &format != file.reader().origin.format && red &&
                              fields.columns[*red].field.encoding.type != ScalarType::uint8 && result.points > slice;
  const auto colour = narrows_colour ? colour_of(file, slice, part_of(options.read.progress, 0, 0)) : std::nullopt;

  CloudOutput sink(output, options.write);
  file.each_slice(slice, options.read.progress, [&](Table& table, bool is_last, const Progress& progress) {
    if (narrows_colour) table.colour = colour;
    for (const std::string& warning : table.warnings) {
      if (std::ranges::count(result.warnings, warning) == 0) result.warnings.push_back(warning);
    }
    const Selection kept = filter(table);
    sink.append(table, kept, is_last, progress);
  });
  for (std::string& warning : sink.commit()) result.warnings.push_back(std::move(warning));
  result.kept = sink.kept();
  return result;
}

StreamResult stream_source(const Table& model, const std::vector<std::size_t>& left_out,
                           const std::filesystem::path& output, const StreamOptions& options,
                           const std::function<Selection(Table&)>& filter) {
  check_output(output, options.write);
  const Subset& subset = *subset_of(model);
  std::vector<const Subset::File*> files;
  StreamResult result;
  for (std::size_t i = 0; i < subset.files.size(); ++i) {
    const Subset::File& file = subset.files[i];
    if (std::ranges::count(left_out, i) != 0) continue;
    if (std::error_code gone; last_write_time(file.path, gone) != file.written) {
      throw Error("{}: it has changed or gone since it was opened; open it again", file.path.native());
    }
    files.push_back(&file);
    result.points += file.points;
  }

  // With no points, it has the fields that the filter leaves, and ends the output whatever came before.
  Table last = model;
  filter(last);
  const bool gathers = !plans_ahead(last, output_format(output));
  const Progress reading = part_of(options.read.progress, 0, gathers ? 0.7 : 1);
  CloudOutput sink(output, options.write);
  std::vector<Table> gathered;
  double done = 0;
  for (const Subset::File* file : files) {
    const double from =
        std::exchange(done, done + static_cast<double>(file->points) / std::max<double>(result.points, 1));
    const auto visit = [&](Table& read, bool, const Progress& progress) {
      read.colour = file->colour;
      Table slice = joined_like(std::move(read), file - subset.files.data(), model);
      const Selection kept = filter(slice);
      if (!gathers) return sink.append(slice, kept, /*is_last=*/false, progress);
      result.kept += gathered.emplace_back(kept_rows(slice, kept)).size;
      require_memory(result.kept, 2 * result.kept * bytes_per_point(slice.fields()));
    };
    CloudFile(file->path, subset.columns).each_slice(options.slice_points, part_of(reading, from, done), visit);
  }
  if (!gathered.empty()) {
    last.columns = merge(gathered).columns;
    last.size = result.kept;
  }
  sink.append(last, Selection((last.size + 7) / 8, 0xFF), /*is_last=*/true, part_of(options.read.progress, 0.7, 1));
  result.warnings = sink.commit();
  result.kept = sink.kept();
  return result;
}

}  // namespace cloudsieve
