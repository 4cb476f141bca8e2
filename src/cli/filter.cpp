#include <fmt/ranges.h>

#include <deque>
#include <future>
#include <map>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "pipeline/file_filter.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// Files in flight with --each: one being read, one computed on and one written.
constexpr std::size_t files_at_once = 3;

struct Outcome {
  Report report;
  std::vector<std::string> warnings;
};

FileFilter filter_for(const Options& options) {
  return FileFilter({options.backend, options.steps, options.columns, options.write, options.snapshot});
}

Outcome run(FileFilter& filter, const Options& options, const std::vector<std::string>& inputs, const fs::path& output,
            const Progress& progress) {
  Outcome outcome;
  const auto report = [&](Pipeline& pipeline) { outcome.report.add(pipeline, options.json || options.each); };
  outcome.warnings = filter.run(inputs, output, report, progress);
  return outcome;
}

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
  FileFilter filter = filter_for(options);
  std::atomic<std::size_t> failures = 0;
  const auto one_file = [&](std::size_t index) {
    std::vector<std::pair<std::string, std::string>> labels{
        {"file", options.files[index]}, {"output", outputs[index]}, {"status", "skipped"}};
    try {
      // An output is whole or absent, so one that exists is done.
      if (options.resume && fs::exists(outputs[index])) return json_of(nullptr, labels);
      const Outcome outcome = run(filter, options, {options.files[index]}, outputs[index], {});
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
    FileFilter filter = filter_for(options);
    outcome = run(filter, options, options.files, options.output, line.progress());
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
