#include "cli/each.hpp"

#include <fmt/ranges.h>
#include <unistd.h>

#include <deque>
#include <map>
#include <ranges>
#include <set>

#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/error.hpp"
#include "core/job.hpp"
#include "core/text.hpp"
#include "document/frames.hpp"
#include "pipeline/frame_saving.hpp"
#include "pipeline/tiling/passes.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

/// One being read, one computed on and one written.
constexpr std::size_t items_at_once = 3;
/// Titles are padded to the longest, unless that is longer than this.
constexpr std::size_t widest_title = 48;

struct Ended : ItemResult {
  std::optional<std::string> error;
  FrameBoxes boxes;
};

/// Null without --seamless.
std::shared_ptr<const tiling::Passes> passes_over(const Options& options, const Batch& batch, Runner& runner) {
  if (!options.seamless) return nullptr;
  if (!options.boxes.empty() || options.choice.frames)
    throw UsageError("--seamless joins tiles, and --boxes and --frame are for frames; give one or the other");
  ProgressLine line("joining the tiles");
  const auto passes = runner.plan_passes({options.files, {options.columns}}, {}, part_of(line.progress(), 0, 0));
  std::vector<bool> wanted(batch.items.size());
  for (std::size_t item = 0; item < wanted.size(); ++item) wanted[item] = !batch.is_done(item);
  passes->want_only(wanted);
  if (std::ranges::count(wanted, true) > 0) runner.run_rounds(*passes, line.progress());
  return passes;
}

Ended attempt(const Batch& batch, Runner& runner, const tiling::Passes* passes, std::size_t place, bool wants_boxes,
              const Progress& progress) {
  const Item& item = batch.items[place];
  if (!item.sequence) return {{"failed"}, item.error};
  FrameBoxes boxes;
  const RunItem run = [&](const Sinks& sinks) {
    if (passes != nullptr) return runner.run(*passes, place, sinks, progress);
    if (!wants_boxes) return runner.run(files_of(item.sequence->at(item.number)), sinks, progress);
    return (boxes = run_for_boxes(runner, *item.sequence, item.number, sinks, progress)).warnings;
  };
  try {
    ItemResult result = batch.run(place, run);
    // The boxes are one file, which a run that is resumed makes anew.
    if (wants_boxes && !result.report) run({});
    return {std::move(result), std::nullopt, std::move(boxes)};
  } catch (const std::exception& error) {
    return {{"failed"}, error.what()};
  }
}

/// Null without --boxes.
std::unique_ptr<BoxFile> box_file(const Options& options, std::span<const Item> items) {
  if (options.boxes.empty()) return nullptr;
  if (!items.front().sequence || items.front().sequence != items.back().sequence)
    throw UsageError("--boxes numbers the frames of one recording, or files that are frames; give each by itself");
  std::vector<std::filesystem::path> inputs = files_referred_to(options.steps);
  inputs.insert(inputs.end(), options.files.begin(), options.files.end());
  inputs.insert(inputs.end(), options.recipes.begin(), options.recipes.end());
  const bool force = options.write.force || options.resume;
  BoxFile::check(options.boxes, force, inputs);
  return std::make_unique<BoxFile>(options.boxes, force, /*has_frames=*/true);
}

bool is_recorded(const Item& item) { return item.sequence && item.sequence->recording() != nullptr; }

void add_items(const SavedLayer& layer, std::vector<Item>& items) {
  ProgressLine line("opening");
  const auto sequence = std::make_shared<const Sequence>(sequence_of(layer, line.progress()));
  for (std::size_t number = sequence->chosen().first; number <= sequence->chosen().last; ++number) {
    Item& item = items.emplace_back(Item{sequence, number});
    const std::string& file = layer.files[is_recorded(item) ? 0 : number];
    item.title = is_recorded(item) ? fmt::format("{} frame {}", file, number) : file;
    item.name = sequence->name_of(number);
    item.labels = {{"file", file}};
    if (is_recorded(item)) item.labels.emplace_back("frame", number);
  }
}

std::string json_line(const Item& item, const Ended& ended) {
  auto labels = item.labels;
  labels.emplace_back("status", ended.status);
  if (!ended.warnings.empty()) labels.emplace_back("warning", fmt::to_string(fmt::join(ended.warnings, "\n")));
  if (ended.error) labels.emplace_back("error", *ended.error);
  return json_of(ended.report ? &*ended.report : nullptr, labels);
}

/// The items' lines for a person, and what they add up to.
class Listing {
 public:
  explicit Listing(const Batch& batch) : batch_(batch) {
    for (const Item& item : batch.items) width_ = std::max(width_, std::min(item.title.size(), widest_title));
  }

  std::string line(const Item& item, const Ended& ended) {
    ++statuses_[ended.status];
    std::string words = ended.status;
    if (const auto& report = ended.report) {
      words = batch_.line(*report);
      total_.points += report->points;
      total_.finite += report->finite;
      total_.kept += report->kept;
      for (const auto& [code, points] : report->classes) total_.classes[code] += points;
    }
    if (ended.error) words += ": " + *ended.error;
    std::string text = fmt::format("{:<{}}  {}\n", printable(item.title), width_, printable(words));
    for (const std::string& warning : ended.warnings) {
      // Every frame repeats those of its recording.
      if (warned_.insert(warning).second || !is_recorded(item))
        text += fmt::format("  warning: {}\n", printable(warning));
    }
    return text;
  }

  [[nodiscard]] std::string summary() const {
    std::vector<std::string> counts;
    counts.reserve(statuses_.size());
    for (const auto& [status, count] : std::views::reverse(statuses_))
      counts.push_back(fmt::format("{} {}", with_commas(count), status));
    return fmt::format("\n{}: {}", fmt::join(counts, ", "), batch_.summary(total_));
  }

 private:
  const Batch& batch_;
  std::size_t width_ = 0;
  std::map<std::string, std::size_t> statuses_;  ///< Backwards by their names, they go from best to worst.
  std::set<std::string> warned_;
  Report total_;
};

}  // namespace

std::vector<Item> items_of(const Options& options) {
  std::vector<Item> items;
  if (options.files.size() == 1 || std::ranges::none_of(options.files, is_recording)) {
    add_items(options, items);
    return items;
  }
  SavedLayer one = options;
  for (const std::string& file : options.files) {
    one.files = {file};
    try {
      add_items(one, items);
    } catch (const Error& error) {
      items.push_back({.title = file, .labels = {{"file", file}}, .error = error.what()});
    }
  }
  return items;
}

void run_batch(const Options& options, Batch& batch) {
  const std::size_t count = batch.items.size();
  const char* noun = std::ranges::any_of(batch.items, is_recorded) ? "frame" : "file";
  const bool is_for_people = !options.json && isatty(STDOUT_FILENO) != 0;
  const auto start = std::chrono::steady_clock::now();
  const std::unique_ptr<BoxFile> boxes = box_file(options, batch.items);
  Runner runner({options.backend, options.steps});
  const auto passes = passes_over(options, batch, runner);
  std::deque<Job<Ended>> jobs;
  Listing listing(batch);
  std::vector<std::string> failures;
  for (std::size_t started = 0, printed = 0; printed < count; ++printed) {
    for (; started < count && jobs.size() < items_at_once; ++started)
      jobs.emplace_back([&, started](const Progress& progress) {
        return attempt(batch, runner, passes.get(), started, boxes != nullptr, progress);
      });
    {
      ProgressLine shown(fmt::format("{} {} of {}:", noun, printed + 1, count), start);
      const Progress progress = shown.progress();
      do {
        if (progress) progress((static_cast<double>(printed) + jobs.front().progress()) / static_cast<double>(count));
      } while (!jobs.front().is_done(std::chrono::milliseconds(100)));
    }
    Item& item = batch.items[printed];
    const Ended ended = jobs.front().take();
    jobs.pop_front();
    if (boxes) boxes->append(ended.boxes.boxes, ended.boxes.frame);
    if (ended.error) failures.push_back(printable(item.title));
    fmt::print("{}", is_for_people ? listing.line(item, ended) : json_line(item, ended));
    item.sequence.reset();  // The last of a recording's closes it.
    flush_output();
  }
  if (boxes && failures.size() < count) boxes->commit();
  if (is_for_people) fmt::print("{}", listing.summary());
  flush_output();
  if (failures.empty()) return;
  if (isatty(STDERR_FILENO) == 0) throw Error("{} of {} {}s failed; their lines say why", failures.size(), count, noun);
  throw Error("{} of {} {}s failed:\n  {}", failures.size(), count, noun, fmt::join(failures, "\n  "));
}

}  // namespace cloudsieve
