#include <fmt/ranges.h>

#include <deque>
#include <future>
#include <map>
#include <mutex>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "cloud/error.hpp"
#include "io/stream.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// Files in flight with --each: one being read, one computed on and one written.
constexpr std::size_t files_at_once = 3;

struct Outcome {
  Report report;
  std::vector<std::string> warnings;
};

/// Takes files through the steps. Several threads may read and write at once; they take turns at the device.
class Filter {
 public:
  explicit Filter(const Options& options) : options_(options), engine_(options.mode, Graphics::none) {}

  Outcome run(const std::vector<std::string>& inputs, const fs::path& output, const Progress& progress) {
    check_output(output, options_.write);
    Outcome outcome;
    const StreamOptions stream{{options_.columns, progress}, options_.write};
    if (inputs.size() == 1 && !names_sample(inputs[0]) && std::ranges::all_of(options_.steps, is_pointwise) &&
        can_stream(inputs[0], output, stream)) {
      outcome.warnings = stream_cloud(inputs[0], output, stream, [&](Table& slice) {
                           Snapshot snapshot = sieve(std::move(slice), outcome.report);
                           slice = std::move(snapshot.table);
                           return std::move(snapshot.kept);
                         }).warnings;
      return outcome;
    }
    const auto half = [&](double start) {
      return progress ? Progress([&progress, start](double part) { progress(start + part / 2); }) : nullptr;
    };
    const Snapshot snapshot = sieve(read_source(inputs, {options_.columns, half(0)}), outcome.report);
    WriteOptions write = options_.write;
    write.progress = half(0.5);
    outcome.warnings = snapshot.table.warnings;
    for (std::string& warning : write_cloud(snapshot.table, snapshot.kept, output, write))
      outcome.warnings.push_back(std::move(warning));
    return outcome;
  }

 private:
  Snapshot sieve(Source source, Report& report) {
    const std::scoped_lock turn(mutex_);
    engine_.device->adopt_thread();
    Scene scene(engine_, std::move(source), {.order = Order::file});
    scene.set_steps(options_.steps);
    report.add(scene, options_.json || options_.each);
    return take_snapshot(scene, options_.snapshot);
  }

  const Options& options_;
  Engine engine_;
  std::mutex mutex_;
};

/// Each input's own name in the output folder.
std::vector<fs::path> outputs_of(const Options& options) {
  std::vector<fs::path> outputs;
  std::map<fs::path, std::string> inputs;
  for (const std::string& input : options.files) {
    fs::path name = fs::path(input).filename();
    if (!options.format.empty()) name.replace_extension(options.format);
    if (const auto [other, is_new] = inputs.emplace(name, input); !is_new) {
      throw UsageError("{} and {} would both be written to {}", other->second, input, name.string());
    }
    outputs.push_back(options.output / name);
    std::error_code absent;
    if (options.resume && fs::equivalent(input, outputs.back(), absent)) {
      throw UsageError("--resume cannot tell whether {} is done, since it is its own output", input);
    }
  }
  return outputs;
}

ExitStatus filter_each(const Options& options) {
  const std::vector<fs::path> outputs = outputs_of(options);
  std::error_code problem;
  fs::create_directories(options.output, problem);
  if (problem) throw Error("{}: {}", options.output, problem.message());
  Filter filter(options);
  std::atomic<std::size_t> failures = 0;
  const auto one_file = [&](std::size_t index) {
    std::vector<std::pair<std::string, std::string>> labels{
        {"file", options.files[index]}, {"output", outputs[index]}, {"status", "skipped"}};
    try {
      // An output is whole or absent, so one that exists is done.
      if (options.resume && fs::exists(outputs[index])) return json_of(nullptr, labels);
      const Outcome outcome = filter.run({options.files[index]}, outputs[index], {});
      labels.back().second = "written";
      if (!outcome.warnings.empty()) labels.emplace_back("warning", fmt::to_string(fmt::join(outcome.warnings, "\n")));
      return json_of(&outcome.report, labels);
    } catch (const std::exception& error) {
      ++failures;
      labels.back().second = "failed";
      labels.emplace_back("error", error.what());
      return json_of(nullptr, labels);
    }
  };

  std::deque<std::future<std::string>> lines;
  for (std::size_t started = 0, printed = 0; printed < outputs.size(); ++printed) {
    while (started < outputs.size() && lines.size() < files_at_once)
      lines.push_back(std::async(std::launch::async, one_file, started++));
    {
      ProgressLine line(fmt::format("file {} of {}:", printed + 1, outputs.size()));
      const Progress progress = line.progress();
      while (lines.front().wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) {
        if (progress) progress(static_cast<double>(printed) / static_cast<double>(outputs.size()));
      }
    }
    fmt::print("{}", lines.front().get());
    std::fflush(stdout);
    lines.pop_front();
  }
  if (failures > 0) throw Error("{} of {} files failed; their lines say why", failures.load(), outputs.size());
  return done;
}

}  // namespace

ExitStatus run_filter(const Options& options) {
  if (options.each) return filter_each(options);
  Outcome outcome;
  {
    ProgressLine line("filtering");
    outcome = Filter(options).run(options.files, options.output, line.progress());
  }
  print_warnings(outcome.warnings);
  const Report& report = outcome.report;
  if (options.json) {
    fmt::print("{}", json_of(&report));
  } else if (options.snapshot.mark) {
    fmt::print("{}: {} of {} points marked\n", options.output, with_commas(report.finite - report.kept),
               with_commas(report.finite));
  } else {
    fmt::print("{}: {} of {} points\n", options.output, with_commas(report.kept), with_commas(report.points));
  }
  return done;
}

}  // namespace cloudsieve
