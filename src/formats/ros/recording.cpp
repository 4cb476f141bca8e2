#include "formats/recording.hpp"

#include <fmt/ranges.h>

#include <atomic>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"
#include "formats/merge.hpp"
#include "formats/ros/frame.hpp"
#include "formats/ros/limits.hpp"
#include "formats/ros/ros.hpp"
#include "formats/ros/transforms.hpp"

namespace cloudsieve {
namespace formats::ros {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_listed = 12;

bool holds_clouds(const Channel& channel) { return has_type(channel, "sensor_msgs/PointCloud2"); }

std::string listed(std::span<const std::string> names) {
  return fmt::format("{}{}", fmt::join(names.first(std::min(names.size(), most_listed)), ", "),
                     names.size() > most_listed ? fmt::format(" and {} more", names.size() - most_listed) : "");
}

/// Of the files that a rosbag2 folder's metadata.yaml lists.
std::vector<std::string> warnings_of_missing_files(const fs::path& folder) {
  const fs::path metadata = folder / "metadata.yaml";
  if (std::error_code absent; !is_regular_file(metadata, absent)) return {};
  const std::string text = InputFile(metadata).read_up_to(0, max_definition_bytes);
  std::vector<std::string> missing;
  for (std::string_view line : split(text, '\n')) {
    line = trimmed(line);
    if (!line.starts_with("- ") || line.find(": ") != line.npos || !has_cloud_ending(line)) continue;
    // Early versions put the folder's own name before it.
    const fs::path name = fs::path(trimmed(line.substr(2))).filename();
    if (std::error_code absent; !exists(folder / name, absent) && !exists(folder / name.stem(), absent))
      missing.push_back(printable(name.native()));
  }
  if (missing.empty()) return {};
  return {fmt::format("its metadata.yaml lists files that are not there: {}", listed(missing))};
}

class LoggedClouds final : public Recording {
 public:
  LoggedClouds(std::span<const fs::path> paths, std::span<const fs::path> files, const Progress& progress)
      : log_(files, part_of(progress, 0, 0.8)), warnings_(log_.warnings()) {
    for (const fs::path& path : paths) std::ranges::move(warnings_of_missing_files(path), back_inserter(warnings_));
    std::map<std::string, std::vector<Place>> by_topic;
    for (const Place& place : log_.list(holds_clouds, 0, latest_time, max_frames, part_of(progress, 0.8, 1)))
      by_topic[log_.channel_of(place).topic].push_back(place);
    if (by_topic.empty()) refuse_without_clouds();
    for (auto& [name, places] : by_topic) {
      Topic& topic = topics_.emplace_back(Topic{name});
      for (const Place& place : places) topic.times.push_back(place.entry.time);
      places_.push_back(std::move(places));
    }
  }

  [[nodiscard]] std::span<const Topic> topics() const override { return topics_; }
  [[nodiscard]] std::vector<std::string> warnings() const override { return warnings_; }

  [[nodiscard]] Table read(const Topic& topic, FrameRange frames, const FrameChoice& choice,
                           const Progress& progress) const override {
    frames = frames.within(topic.times.size());
    Frame whole = frames.size() == 1 ? frame(topic, frames.first, choice) : joined(topic, frames, choice, progress);
    whole.info.recording = shared_from_this();
    whole.info.topic = topic.name;
    whole.info.frames = frames;
    whole.table.origin = std::move(whole.info);
    return std::move(whole.table);
  }

  [[nodiscard]] std::vector<std::string> fixed_frames(const FrameInfo& frame) const override {
    const Topic& own = topic(frame.topic);
    return transforms_for(own)->ancestors(frame.frame_id, own.times.at(frame.frames.last));
  }

 private:
  struct Frame {
    Table table;
    FrameInfo info;
  };

  [[noreturn]] void refuse_without_clouds() const {
    std::set<std::string> kinds;
    for (const Channel& channel : log_.channels())
      kinds.insert(printable(fmt::format("{} ({})", channel.topic, channel.type)));
    throw Error(
        "it has no point clouds, which are messages of sensor_msgs/PointCloud2; {}{}{}",
        kinds.empty() ? "it has no topics" : "its topics are " + listed(std::vector(kinds.begin(), kinds.end())),
        warnings_.empty() ? "" : "; ", fmt::join(warnings_, "; "));
  }

  [[nodiscard]] std::shared_ptr<const Transforms> transforms_for(const Topic& topic) const {
    return transforms_.get(&topic, [&] { return Transforms(log_, topic.name); }, [](const Transforms&) { return 0UL; });
  }

  [[nodiscard]] Frame frame(const Topic& topic, std::size_t number, const FrameChoice& choice) const try {
    auto [header, table, rows] = decode_cloud(log_.read(places_[&topic - topics_.data()][number]));
    FrameInfo info{.frame_id = header.frame_id, .stamp = header.stamp, .rows = rows};
    info.sensor.is_camera = names_camera_frame(header.frame_id) || looks_like_depth_image(position_of(table), rows);
    info.zero_returns = find_zero_returns(table, choice.drop_zero);
    if (const std::string fixed(without_slashes(choice.fixed_frame)); !fixed.empty() && fixed != header.frame_id) {
      const Nanoseconds logged = topic.times[number];
      auto pose =
          transforms_for(topic)->between(header.frame_id, fixed, header.stamp != 0 ? header.stamp : logged, logged);
      move_points(table, info.sensor.pose = pose.matrix);
      table.warnings = std::move(pose.warnings);
    }
    add_number(table, "frame", number);
    table.columns.back().field.is_category = false;  // Frames follow each other, so a colour map suits their numbers.
    return {std::move(table), std::move(info)};
  } catch (const Error& error) {
    throw Error("frame {} of {}: {}", number, printable(topic.name), error.what());
  }

  [[nodiscard]] Frame joined(const Topic& topic, FrameRange frames, const FrameChoice& choice,
                             const Progress& progress) const {
    std::vector<Table> tables(frames.size());
    FrameInfo info;
    std::atomic<std::uint64_t> points = 0;
    std::atomic<std::uint64_t> zero_returns = 0;
    parallel_jobs(tables.size(), progress, [&](std::size_t i) {
      const std::size_t number = frames.first + i;
      const auto one = trail_.get(
          {&topic, number, choice.fixed_frame, choice.drop_zero}, [&] { return frame(topic, number, choice); },
          [](const Frame& made) { return made.table.size * bytes_per_point(made.table.fields()); });
      Table& table = tables[i] = one->table;
      const std::uint64_t so_far = points += table.size;
      check_limits(so_far, 0);
      require_memory(so_far, so_far * bytes_per_point(table.fields()));
      zero_returns += one->info.zero_returns;
      if (number == frames.last) info = one->info;
    });
    info.rows = 1;
    info.zero_returns = zero_returns;
    Table table = merge(tables);
    std::ranges::sort(table.warnings);
    table.warnings.erase(std::ranges::unique(table.warnings).begin(), table.warnings.end());
    return {std::move(table), std::move(info)};
  }

  Log log_;
  std::vector<std::string> warnings_;
  std::vector<Topic> topics_;
  std::vector<std::vector<Place>> places_;  ///< Of each topic's frames.
  mutable Recent<const Topic*, Transforms> transforms_{SIZE_MAX / 2};
  /// A trail has all but one of its frames in common with the last.
  mutable Recent<std::tuple<const Topic*, std::size_t, std::string, bool>, Frame> trail_{std::size_t{256} << 20};
};

/// Differs if a file is another one, or has been written to.
std::string identity_of(std::span<const fs::path> files) {
  std::string identity;
  for (const fs::path& file : files) {
    std::error_code absent;
    identity += fmt::format("{}\n{} {}\n", weakly_canonical(absolute(file), absent).native(), file_size(file, absent),
                            last_write_time(file, absent).time_since_epoch().count());
  }
  return identity;
}

}  // namespace
}  // namespace formats::ros

std::shared_ptr<const Recording> Recording::open(std::span<const std::filesystem::path> paths,
                                                 const Progress& progress) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<const Recording>> opened;
  std::vector<std::filesystem::path> files;
  for (const auto& path : paths) std::ranges::move(files_of_recording(path), std::back_inserter(files));
  const std::string identity = formats::ros::identity_of(files);
  {
    const std::scoped_lock lock(mutex);
    std::erase_if(opened, [](const auto& entry) { return entry.second.expired(); });
    if (auto recording = opened[identity].lock()) return recording;
  }
  auto recording = std::make_shared<const formats::ros::LoggedClouds>(paths, files, progress);
  const std::scoped_lock lock(mutex);
  opened[identity] = recording;
  return recording;
}

const Recording::Topic& Recording::topic(std::string_view name, bool takes_any) const {
  using formats::ros::without_slashes;
  const std::span<const Topic> all = topics();
  if (name.empty() && (all.size() == 1 || takes_any)) return all[0];
  if (const auto exact = std::ranges::find(all, name, &Topic::name); exact != all.end()) return *exact;
  std::vector<std::string> names;
  for (const Topic& topic : all) {
    if (!name.empty() && without_slashes(topic.name) == without_slashes(name)) return topic;
    names.push_back(fmt::format("{} ({} frame{})", printable(topic.name), with_commas(topic.times.size()),
                                topic.times.size() == 1 ? "" : "s"));
  }
  throw Error("{}; --topic chooses among {}",
              name.empty() ? "several topics hold clouds" : "no topic " + formats::excerpt(name) + " holds clouds",
              fmt::join(names, ", "));
}

formats::Reader formats::open_frames(const OpenRequest& request) {
  if (request.purpose == Purpose::preview) throw Error("a recording has no preview");
  const auto recording = Recording::open(request.paths, request.progress);
  const FrameChoice& choice = request.choice;
  const Recording::Topic& topic = recording->topic(choice.topic, request.takes_any_topic);
  const std::size_t count = topic.times.size();
  Reader reader{.warnings = recording->warnings()};
  if (!choice.frames && count > 1) {
    reader.warnings.push_back(
        fmt::format("this is the first of {} frames; --frame N, A:B or : chooses others, and --each takes each in turn",
                    with_commas(count)));
  }
  reader.read = [recording, &topic, choice, frames = choice.frames.value_or(FrameRange{0, 0}).within(count)](
                    auto, auto, const Progress& progress) { return recording->read(topic, frames, choice, progress); };
  return reader;
}

}  // namespace cloudsieve
