#include "pipeline/file_filter.hpp"

#include <algorithm>

#include "formats/stream.hpp"

namespace cloudsieve {

std::vector<std::string> FileFilter::run(const std::vector<std::string>& inputs, const std::filesystem::path& output,
                                         const Witness& witness, const Progress& progress) {
  check_output(output, options_.write);
  const StreamOptions stream{{options_.columns, progress}, options_.write};
  if (inputs.size() == 1 && !names_sample(inputs[0]) && std::ranges::all_of(options_.steps, is_pointwise) &&
      can_stream(inputs[0], output, stream)) {
    const auto sieve_slice = [&](Table& slice) {
      Snapshot snapshot = sieve(std::move(slice), witness);
      slice = std::move(snapshot.table);
      return std::move(snapshot.kept);
    };
    return stream_cloud(inputs[0], output, stream, sieve_slice).warnings;
  }
  const auto half = [&](double start) {
    return progress ? Progress([&progress, start](double part) { progress(start + part / 2); }) : nullptr;
  };
  const Snapshot snapshot = sieve(read_source(inputs, {options_.columns, half(0)}), witness);
  WriteOptions write = options_.write;
  write.progress = half(0.5);
  std::vector<std::string> warnings = snapshot.table.warnings;
  for (std::string& warning : write_cloud(snapshot.table, snapshot.kept, output, write))
    warnings.push_back(std::move(warning));
  return warnings;
}

Snapshot FileFilter::sieve(Source source, const Witness& witness) {
  const std::scoped_lock turn(mutex_);
  engine_.device->adopt_thread();
  Pipeline pipeline(engine_, std::move(source), {.order = Order::file});
  pipeline.set_steps(options_.steps);
  witness(pipeline);
  return take_snapshot(pipeline, options_.snapshot);
}

}  // namespace cloudsieve
