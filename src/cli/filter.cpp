#include <fmt/ranges.h>

#include <deque>
#include <map>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/job.hpp"
#include "core/text.hpp"
#include "formats/format.hpp"
#include "formats/output_file.hpp"
#include "pipeline/file_sink.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// Files in flight with --each: one being read, one computed on and one written.
constexpr std::size_t files_at_once = 3;

/// Each input's own name in the output folder.
std::vector<fs::path> outputs_of(const Options& options) {
  std::vector<fs::path> outputs;
  std::map<fs::path, std::string> inputs;
  for (const std::string& input : options.files) {
    fs::path name = formats::unpacked_name(fs::path(input).filename());
    if (!options.format.empty()) name.replace_extension(options.format);
    if (const auto [other, is_new] = inputs.emplace(name, input); !is_new) {
      throw UsageError("{} and {} would both be written to {}", other->second, input, name.string());
    }
    outputs.push_back(options.output / name);
    check_is_no_reference(outputs.back(), options.steps);
    std::error_code absent;
    if (options.resume && fs::equivalent(input, outputs.back(), absent)) {
      throw UsageError("--resume cannot tell whether {} is done, since it is its own output", input);
    }
  }
  return outputs;
}

struct Line {
  std::string json;
  bool has_failed = false;
};

Line filter_one(Runner& runner, const Options& options, const std::string& input, const fs::path& output,
                const Progress& progress) {
  std::vector<std::pair<std::string, std::string>> labels{{"file", input}, {"output", output}, {"status", "skipped"}};
  try {
    // An output is whole or absent, so one that exists is done.
    if (options.resume && fs::exists(output)) return {json_of(nullptr, labels)};
    FileSink file({output, options.write, options.snapshot});
    ReportSink report(ReportSink::Detail::fields);
    const auto warnings = runner.run(Files{{input}, files_of(options).read}, {&file, &report}, progress);
    labels.back().second = "written";
    if (!warnings.empty()) labels.emplace_back("warning", fmt::to_string(fmt::join(warnings, "\n")));
    return {json_of(&report.report(), labels)};
  } catch (const std::exception& error) {
    labels.back().second = "failed";
    labels.emplace_back("error", error.what());
    return {json_of(nullptr, labels), true};
  }
}

ExitStatus filter_each(const Options& options) {
  const std::vector<fs::path> outputs = outputs_of(options);
  std::error_code problem;
  fs::create_directories(options.output, problem);
  if (problem) throw Error("{}: {}", options.output, problem.message());

  Runner runner({options.backend, options.steps});
  std::deque<Job<Line>> jobs;
  std::size_t failures = 0;
  for (std::size_t started = 0, printed = 0; printed < outputs.size(); ++printed) {
    for (; started < outputs.size() && jobs.size() < files_at_once; ++started) {
      jobs.emplace_back([&, started](const Progress& progress) {
        return filter_one(runner, options, options.files[started], outputs[started], progress);
      });
    }
    {
      ProgressLine shown(fmt::format("file {} of {}:", printed + 1, outputs.size()));
      const Progress progress = shown.progress();
      while (!jobs.front().is_done(std::chrono::milliseconds(100))) {
        if (progress) progress((printed + jobs.front().progress()) / outputs.size());
      }
    }
    const Line line = jobs.front().take();
    jobs.pop_front();
    failures += line.has_failed ? 1 : 0;
    fmt::print("{}", line.json);
    flush_output();
  }
  if (failures > 0) throw Error("{} of {} files failed; their lines say why", failures, outputs.size());
  return done;
}

}  // namespace

ExitStatus run_filter(const Options& options) {
  if (options.each) return filter_each(options);
  check_is_no_reference(options.output, options.steps);
  check_is_no_input("--indices", options.write.indices, options.recipes);
  FileSink file({options.output, options.write, options.snapshot});
  ReportSink sink(options.json ? ReportSink::Detail::fields : ReportSink::Detail::counts);
  print_warnings(run_files(options, {&file, &sink}, "filtering"));
  const Report& report = sink.report();
  if (options.json) {
    fmt::print("{}", json_of(&report));
  } else if (options.snapshot.mark) {
    fmt::print("{}: {} of {} points marked\n", printable(options.output), with_commas(report.finite - report.kept),
               with_commas(report.finite));
  } else {
    fmt::print("{}: {} of {} points\n", printable(options.output), with_commas(report.kept),
               with_commas(report.points));
  }
  return done;
}

}  // namespace cloudsieve
