#include <map>
#include <set>

#include "cli/commands.hpp"
#include "cli/each.hpp"
#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/format.hpp"
#include "formats/output_file.hpp"
#include "pipeline/file_sink.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// Each item's own name in the output folder.
std::vector<fs::path> outputs_of(const Options& options, std::span<const Item> items) {
  std::vector<fs::path> outputs;
  std::map<fs::path, std::string> titles;
  for (const Item& item : items) {
    if (!item.sequence) {
      outputs.emplace_back();
      continue;
    }
    fs::path name = item.name;
    if (!options.format.empty() && formats::whole_ending(name) != "." + options.format)
      name.replace_extension(options.format);
    if (const auto [other, is_new] = titles.emplace(name, item.title); !is_new) {
      throw UsageError("{} and {} would both be written to {}", other->second, item.title, name.string());
    }
    outputs.push_back(options.output / name);
    check_is_no_reference(outputs.back(), options.steps);
    if (!options.boxes.empty() && is_same_target(options.boxes, outputs.back()))
      throw UsageError("{}: --boxes needs a file of its own", options.boxes.native());
    std::error_code absent;
    if (options.resume && fs::equivalent(item.sequence->at(item.number).files.back(), outputs.back(), absent)) {
      throw UsageError("--resume cannot tell whether {} is done, since it is its own output", item.title);
    }
  }
  return outputs;
}

/// "kept-drive-000012.npy" for "kept.npy", or the frame's number where the name has a place for it.
fs::path indices_of(const fs::path& given, const Item& item) {
  if (has_place_for_number(given)) return numbered(given, item.number);
  return given.parent_path() /
         fmt::format("{}-{}{}", given.stem().native(), item.name.stem().native(), given.extension().native());
}

/// Throws if two would be one, or one would replace an input or an output.
std::vector<fs::path> all_indices(const Options& options, std::span<const Item> items,
                                  std::span<const fs::path> outputs) {
  if (options.write.indices.empty()) return std::vector<fs::path>(items.size());
  const auto place_of = [](const fs::path& path) { return path.empty() ? path : weakly_canonical(absolute(path)); };
  std::set<fs::path> taken;
  for (const std::string& file : options.files) taken.insert(place_of(file));
  for (const fs::path& file : options.recipes) taken.insert(place_of(file));
  for (const fs::path& file : outputs) taken.insert(place_of(file));
  taken.insert(place_of(options.boxes));
  std::vector<fs::path> files;
  for (const Item& item : items) {
    files.push_back(indices_of(options.write.indices, item));
    if (item.sequence && !taken.insert(place_of(files.back())).second)
      throw UsageError("--indices: {} would go to {}, which is used already", item.title, files.back().native());
  }
  return files;
}

std::string written_text(const Options& options, const Report& report) {
  if (options.snapshot.mark)
    return fmt::format("{} of {} points marked", with_commas(report.finite - report.kept), with_commas(report.finite));
  return fmt::format("{} of {} points", with_commas(report.kept), with_commas(report.points));
}

ExitStatus filter_each(const Options& options) {
  Batch batch{.items = items_of(options)};
  const std::vector<fs::path> outputs = outputs_of(options, batch.items);
  const std::vector<fs::path> indices = all_indices(options, batch.items, outputs);
  for (std::size_t i = 0; i < outputs.size(); ++i) batch.items[i].labels.emplace_back("output", outputs[i].native());
  if (options.output.find('%') != std::string::npos)
    print_warnings(std::vector<std::string>{"with --each, -o is a folder and no pattern; --format chooses the ending"});
  make_folder(options.output);

  // An output is whole or absent, so one that exists is done.
  batch.is_done = [&](std::size_t item) { return options.resume && fs::exists(outputs[item]); };
  // Not only after the passes, which may take hours.
  for (std::size_t item = 0; options.seamless && item < outputs.size(); ++item) {
    if (!batch.is_done(item)) check_output(outputs[item], options.write);
  }
  batch.run = [&](std::size_t item, const RunItem& run) {
    if (batch.is_done(item)) return ItemResult{"skipped"};
    Output output{outputs[item], options.write, options.snapshot};
    output.write.indices = indices[item];
    FileSink file(output);
    ReportSink sink(ReportSink::Detail::fields);
    std::vector<std::string> warnings = run({&file, &sink});
    return ItemResult{"written", sink.report(), std::move(warnings)};
  };
  batch.line = [&](const Report& report) { return written_text(options, report); };
  batch.summary = [&](const Report& total) {
    return fmt::format("{}, in {}\n", written_text(options, total), printable(options.output));
  };
  run_batch(options, batch);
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
  } else {
    fmt::print("{}: {}\n", printable(options.output), written_text(options, report));
  }
  return done;
}

}  // namespace cloudsieve
