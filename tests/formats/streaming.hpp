#pragma once

#include "formats/stream.hpp"

// A SliceReader joined to a SliceWriter, with a function where the Runner has its steps.
namespace cloudsieve {

struct StreamOptions {
  ReadOptions read;
  WriteOptions write;
  std::size_t slice_points = 0;
};

struct StreamResult {
  std::uint64_t points = 0;
  std::uint64_t kept = 0;
  std::vector<std::string> warnings;  ///< Of writing.
};

inline bool can_stream(const std::filesystem::path& input, const std::filesystem::path& output,
                       const StreamOptions& options) {
  const auto slices = slices_of(input, options.read);
  return slices && slices->prepare_for(output, options.write);
}

inline StreamResult stream_cloud(const std::filesystem::path& input, const std::filesystem::path& output,
                                 const StreamOptions& options, const std::function<Selection(Table&)>& filter) {
  const auto slices = slices_of(input, options.read);
  if (!slices || !slices->prepare_for(output, options.write)) throw std::invalid_argument("it cannot be streamed");
  SliceWriter writer(output, options.write);
  StreamResult result;
  slices->each(options.slice_points, options.read.progress, [&](Table& slice, bool is_last, const Progress& progress) {
    result.points += slice.size;
    const Selection kept = filter(slice);
    writer.append(slice, kept, is_last, progress);
  });
  result.warnings = writer.commit();
  result.kept = writer.kept();
  return result;
}

}  // namespace cloudsieve
