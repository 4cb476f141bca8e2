#include "pipeline/frame_saving.hpp"

#include <algorithm>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/format.hpp"
#include "pipeline/report.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

SaveResult each_frame(const Sequence& frames, const Progress& progress,
                      const std::function<SaveResult(std::size_t number, const Progress&)>& save) {
  const FrameRange range = frames.chosen();
  const auto count = static_cast<double>(range.size());
  SaveResult all;
  std::size_t failures = 0;
  std::string first_error;
  for (std::size_t i = 0; i < range.size(); ++i) {
    try {
      const SaveResult one = save(range.first + i, part_of(progress, i / count, (i + 1) / count));
      all.add(one);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      if (failures++ == 0) first_error = error.what();
    }
  }
  if (failures == range.size()) throw Error("{}", first_error);
  if (failures > 0) {
    all.warnings.insert(all.warnings.begin(),
                        fmt::format("{} of {} frames failed and were left out; the first: {}", with_commas(failures),
                                    with_commas(range.size()), first_error));
  }
  return all;
}

fs::path file_for(const Sequence& frames, std::size_t number, const fs::path& path) {
  return formats::with_ending(path, "") / frames.name_of(number).replace_extension(formats::whole_ending(path));
}

void check_files_for(const Sequence& frames, const fs::path& path) {
  std::set<fs::path> files;
  for (std::size_t number = frames.chosen().first; number <= frames.chosen().last; ++number) {
    const fs::path file = file_for(frames, number, path);
    if (!files.insert(file).second) throw Error("two frames would both be written to {}", file.native());
    if (std::error_code absent; equivalent(file, frames.at(number).files.back(), absent))
      throw Error("{} is one of the frames; choose another name", file.native());
  }
}

}  // namespace

Files files_of(const Sequence::Frame& frame) { return {frame.files, frame.read}; }

FrameBoxes run_for_boxes(Runner& runner, const Sequence& frames, std::size_t number, Sinks others,
                         const Progress& progress) {
  BoxSink boxes;
  ReportSink report(ReportSink::Detail::counts);
  others.insert(others.end(), {&boxes, &report});
  std::vector<std::string> warnings = runner.run(files_of(frames.at(number)), others, progress);
  BoxFrame frame{number};
  if (!frames.times().empty()) {
    const auto& info = report.report().frame;
    const Nanoseconds time = info && info->stamp != 0 ? info->stamp : frames.times()[number];
    frame.time = static_cast<double>(static_cast<long double>(time) / one_second);
  }
  return {frame, boxes.boxes(), std::move(warnings)};
}

SaveJob prepare_each_frame(const RunnerOptions& options, const Sequence& frames, const Output& output) {
  check_output(output.path, {.force = true});
  check_files_for(frames, output.path);
  return [=](const Progress& progress) {
    make_folder(formats::with_ending(output.path, ""));
    Runner runner(options);
    return each_frame(frames, progress, [&](std::size_t number, const Progress& part) {
      FileSink file({file_for(frames, number, output.path), output.write, output.snapshot});
      std::vector<std::string> warnings = runner.run(files_of(frames.at(number)), {&file}, part);
      return SaveResult{file.written(), std::move(warnings)};
    });
  };
}

SaveJob prepare_frame_boxes(const RunnerOptions& options, const Sequence& frames, const fs::path& path, bool force) {
  BoxFile::check(path, force);
  return [=](const Progress& progress) {
    BoxFile file(path, force, /*has_frames=*/true);
    Runner runner(options);
    std::vector<FrameBoxes> found;
    const SaveResult result = each_frame(frames, progress, [&](std::size_t number, const Progress& part) {
      FrameBoxes& one = found.emplace_back(run_for_boxes(runner, frames, number, {}, part));
      return SaveResult{one.boxes.size(), std::exchange(one.warnings, {})};
    });
    // Here a full disk is an error, and cannot pass for a bad frame.
    for (const FrameBoxes& one : found) file.append(one.boxes, one.frame);
    file.commit();
    return result;
  };
}

SaveJob prepare_frames_together(const RunnerOptions& options, const Sequence& frames, const Output& output) {
  check_output(output.path, output.write);
  return [=](const Progress& progress) {
    FileSink file(output);
    std::vector<std::string> warnings = Runner(options).run(files_of(frames.at(frames.chosen())), {&file}, progress);
    return SaveResult{file.written(), std::move(warnings)};
  };
}

}  // namespace cloudsieve
