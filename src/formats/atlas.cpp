#include "formats/atlas.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <numeric>

#include "core/address.hpp"
#include "core/text.hpp"
#include "formats/box_cache.hpp"
#include "formats/box_round.hpp"
#include "formats/join.hpp"
#include "formats/packed_rows.hpp"
#include "formats/recording.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

constexpr std::size_t most_open_files = 64;
/// What a core decodes in about a second.
constexpr std::uint64_t decoded_by_a_core = 2'500'000;
/// Plain files are all read once in the background, for an even overview, if that takes at most so many seconds.
constexpr std::uint64_t longest_survey = 60;
constexpr std::uint64_t quick_overview_points = 2'000'000;
constexpr std::size_t most_run_starts = 4096;

std::vector<IndexedRun> runs_of(const Reader& reader) {
  if (reader.runs) return reader.runs();
  std::vector<IndexedRun> runs;
  for (std::uint64_t first = 0; first < reader.size; first += usual_run_points)
    runs.push_back({first, std::min(usual_run_points, reader.size - first), reader.stated_box});
  return runs;
}

}  // namespace

std::shared_ptr<Atlas> Atlas::open(std::span<const std::filesystem::path> paths, const ReadOptions& options,
                                   const Capacity& capacity, std::uint64_t most_held) {
  if (are_recordings(paths)) return nullptr;
  auto atlas = std::make_shared<Atlas>();
  atlas->options_ = {.columns = options.columns};
  std::vector<File>& files = atlas->files_;
  files.resize(paths.size());
  std::vector<std::vector<IndexedRun>> runs(paths.size());
  const bool is_remote = std::ranges::any_of(paths, [](const auto& path) { return is_address(path.native()); });
  try {
    parallel_jobs(paths.size(), part_of(options.progress, 0, 0), [&](std::size_t i) {
      const auto file = std::make_shared<CloudFile>(paths[i], atlas->options_, Purpose::preview);
      if (!file->reader().sliced) return;
      files[i] = {{absolute_name(paths[i]), time_written(paths[i]), file->reader().size}, file->read(0, 0, {})};
      if (paths.size() <= most_open_files) files[i].opened = file;
      runs[i] = runs_of(file->reader());
    });
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    // Reading it whole says what is wrong, but a server should not be waited for twice.
    if (is_remote) throw;
    return nullptr;
  }
  std::uint64_t room = max_points;
  for (const File& file : files) {
    if (file.model.columns.empty()) return nullptr;
    atlas->points_ += file.source.points;
    room = std::min(room, capacity(file.model.fields()));
  }
  // One table is drawn while the next is made.
  const std::uint64_t held = std::clamp<std::uint64_t>(room / 2, 1, most_held);
  atlas->limits_ = {held, std::max(held, decoded_by_a_core * core_count())};
  if (atlas->points_ <= (is_remote ? std::min(room, held) : room)) return nullptr;

  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!runs[i].empty() && runs[i][0].spacing == 0)
      recall_boxes(files[i].source.path, files[i].source.written, runs[i]);
    files[i].first_run = atlas->places_.size();
    atlas->places_.insert(atlas->places_.end(), runs[i].begin(), runs[i].end());
    atlas->runs_.resize(atlas->places_.size(), {i});
  }
  atlas->has_levels_ = std::ranges::all_of(atlas->places_, [](const IndexedRun& run) { return run.spacing > 0; });
  atlas->share_overview();
  return atlas;
}

/// An octree's is its coarsest levels, thinned only if the roots alone are too many.
void Atlas::share_overview() {
  std::uint64_t budget = std::max<std::uint64_t>(limits_.held / 4, 1);
  std::uint64_t among = points_;
  double finest = 0;
  if (has_levels_) {
    budget = std::min(budget, quick_overview_points);
    std::map<int, std::uint64_t, std::greater<>> by_level;
    for (const IndexedRun& run : places_) by_level[std::ilogb(run.spacing)] += run.points;
    among = 0;
    for (const auto& [level, points] : by_level) {
      if (among > 0 && among + points > budget) break;
      among += points;
      finest = std::ldexp(1.0, level);
    }
  }
  const auto share_of = [&](std::uint64_t points) -> std::uint64_t {
    return __uint128_t{points} * std::min(budget, among) / among;
  };
  std::uint64_t before = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    if (places_[i].spacing < finest) continue;
    runs_[i].share = share_of(before + places_[i].points) - share_of(before);
    before += places_[i].points;
  }
}

Table Atlas::overview(const Progress& progress) {
  const std::scoped_lock turn(turn_);
  std::vector<Task> tasks;
  const bool is_quick = has_levels_ || points_ <= limits_.decoded;
  const std::size_t stride = runs_.size() / most_run_starts + 1;
  const std::uint64_t start = std::min(limits_.held / 8, quick_overview_points) * stride / runs_.size() + 1;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    if (is_quick ? runs_[i].share > 0 : i % stride == 0)
      tasks.push_back({i, is_quick ? places_[i].points : std::min(start, places_[i].points), 0});
  }
  read(tasks, progress);
  return table_of(subset());
}

std::uint64_t Atlas::room_for_detail() const {
  std::uint64_t sparse = 0;
  for (const Run& run : runs_) sparse += std::max(run.sparse.taken, run.share);
  return limits_.held - std::min(sparse, limits_.held - 1);
}

/// Those whose points look furthest apart come first. Returns whether that is all in sight.
bool Atlas::choose_nodes(const std::vector<Sight>& sights, std::vector<std::uint64_t>& wanted) const {
  std::vector<std::size_t> seen;
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    if (sights[i].part != Sight::Part::none && runs_[i].sparse.taken < places_[i].points) seen.push_back(i);
  }
  std::ranges::stable_sort(seen, std::greater{}, [&](std::size_t i) { return places_[i].spacing * sights[i].pixels; });
  std::uint64_t room = room_for_detail();
  for (const std::size_t i : seen) {
    if (places_[i].points > room) return false;
    room -= wanted[i] = places_[i].points;
  }
  return true;
}

/// All in sight are thinned alike, by a power of two so that a small move of the camera reads little again.
bool Atlas::choose_runs(const std::vector<Sight>& sights, std::vector<std::uint64_t>& wanted) const {
  std::uint64_t seen = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i) seen += sights[i].part != Sight::Part::none ? places_[i].points : 0;
  if (seen > limits_.decoded) return false;
  const std::uint64_t room = room_for_detail();
  const std::uint64_t factor = std::bit_ceil((seen + room - 1) / room);
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const std::uint64_t points = places_[i].points / factor;
    if (sights[i].part != Sight::Part::none && points > runs_[i].share) wanted[i] = points;
  }
  return factor == 1;
}

/// Those that may turn out to be out of sight come first, if that could leave few enough to show in full.
std::vector<Atlas::Task> Atlas::runs_to_survey(const std::vector<Sight>& sights) const {
  const auto is_in_doubt = [&](std::size_t i) {
    return !places_[i].is_box_sure && sights[i].part == Sight::Part::some;
  };
  std::uint64_t surely_seen = 0;
  for (std::size_t i = 0; i < runs_.size(); ++i)
    surely_seen += sights[i].part != Sight::Part::none && !is_in_doubt(i) ? places_[i].points : 0;
  std::vector<Task> tasks;
  const auto add = [&](auto is_wanted) {
    std::uint64_t points = 0;
    for (std::size_t i = 0; i < runs_.size() && points < limits_.decoded; ++i) {
      if (!runs_[i].is_read && is_wanted(i)) points += tasks.emplace_back(i, places_[i].points, 0).of;
    }
  };
  if (surely_seen <= limits_.decoded) add(is_in_doubt);
  const bool is_remote = is_address(files_[0].source.path.native());
  if (tasks.empty() && !is_remote && points_ <= longest_survey * limits_.decoded) add([](std::size_t) { return true; });
  return tasks;
}

Atlas::Refined Atlas::refine(const Eye& eye, const Subset& shown, const Progress& progress) {
  const std::scoped_lock turn(turn_);
  for (;;) {
    std::vector<Sight> sights;
    sights.reserve(places_.size());
    for (const IndexedRun& run : places_) sights.push_back(eye(run.box));
    std::vector<std::uint64_t> wanted(runs_.size());
    const bool is_full = has_levels_ ? choose_nodes(sights, wanted) : choose_runs(sights, wanted);
    std::vector<Task> tasks;
    bool learns_boxes = false;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (runs_[i].dense.taken == wanted[i]) continue;
      runs_[i].dense = {};
      std::string().swap(runs_[i].dense.bytes);
      if (wanted[i] > 0) tasks.push_back({i, places_[i].points, wanted[i]});
      learns_boxes |= wanted[i] > 0 && !places_[i].is_box_sure;
    }
    read(tasks, progress);
    if (learns_boxes) continue;
    const auto runs_of_file = [](const Subset::File& file) -> const auto& { return file.runs; };
    if (Subset now = subset(); !std::ranges::equal(now.files, shown.files, {}, runs_of_file, runs_of_file))
      return {table_of(std::move(now)), is_full};
    tasks = has_levels_ ? std::vector<Task>() : runs_to_survey(sights);
    if (tasks.empty()) return {std::nullopt, is_full};
    read(tasks, progress);
  }
}

void Atlas::read(std::span<const Task> tasks, const Progress& progress) {
  std::mutex mutex;
  for (std::size_t first = 0, end = 0; first < tasks.size(); first = end) {
    std::map<std::size_t, std::shared_ptr<const CloudFile>> opened;
    for (; end < tasks.size() && (opened.size() < most_open_files || opened.contains(runs_[tasks[end].run].file));
         ++end) {
      const std::size_t number = runs_[tasks[end].run].file;
      if (opened.contains(number)) continue;
      const File& file = files_[number];
      require_unchanged(file.source.path, file.source.written);
      opened[number] = file.opened ? file.opened : std::make_shared<CloudFile>(file.source.path, options_);
    }
    const auto count = static_cast<double>(tasks.size());
    parallel_jobs(end - first, part_of(progress, first / count, end / count), [&](std::size_t i) {
      const Task& task = tasks[first + i];
      File& file = files_[runs_[task.run].file];
      const Table points = opened.at(runs_[task.run].file)->read(places_[task.run].first, task.of, {});
      const bool was_sure = places_[task.run].is_box_sure;
      take(task, points);
      const std::scoped_lock lock(mutex);
      file.has_new_boxes |= was_sure != places_[task.run].is_box_sure;
      // A dark run understates the colours' depth.
      if (points.colour && (!file.model.colour || points.colour->gain < file.model.colour->gain))
        file.model.colour = points.colour;
    });
  }
  for (std::size_t i = 0; i < files_.size(); ++i) {
    if (!std::exchange(files_[i].has_new_boxes, false)) continue;
    const std::size_t end = i + 1 < files_.size() ? files_[i + 1].first_run : places_.size();
    remember_boxes(files_[i].source.path, files_[i].source.written,
                   std::span(places_).first(end).subspan(files_[i].first_run));
  }
}

void Atlas::take(const Task& task, const Table& points) {
  const auto thinned = [&](std::uint64_t count) {
    const Subset::Run spread{0, points.size, count};
    std::vector<std::uint32_t> rows(count);
    for (std::uint64_t i = 0; i < count; ++i) rows[i] = spread.place_of(i);
    return Held{points.size, count, packed(points, rows)};
  };
  Run& run = runs_[task.run];
  IndexedRun& place = places_[task.run];
  if (task.of < place.points) {
    run.sparse = thinned(task.of);
    return;
  }
  if (task.dense > 0) run.dense = thinned(task.dense);
  if (!std::exchange(run.is_read, true)) run.sparse = thinned(run.share);
  if (std::exchange(place.is_box_sure, true)) return;
  std::vector<std::uint32_t> rows(points.size);
  std::iota(rows.begin(), rows.end(), 0);
  place.box = box_round(points.columns, rows);
}

const Atlas::Held& Atlas::shown_of(std::size_t run) const {
  return runs_[run].dense.taken > 0 ? runs_[run].dense : runs_[run].sparse;
}

Subset Atlas::subset() {
  Subset subset{.columns = options_.columns, .atlas = shared_from_this()};
  for (const File& file : files_) subset.files.push_back(file.source);
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    if (const Held& held = shown_of(i); held.taken > 0)
      subset.files[runs_[i].file].add_run(places_[i].first, held.of, held.taken);
  }
  return subset;
}

Table Atlas::table_of(Subset subset) const {
  std::vector<Table> parts;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    Table& part = parts.emplace_back(files_[i].model);
    part.size = subset.files[i].taken;
    part.columns = make_table(part.fields(), part.size).columns;
  }
  std::vector<std::size_t> firsts(runs_.size());
  for (std::size_t i = 1; i < runs_.size(); ++i)
    firsts[i] = runs_[i].file == runs_[i - 1].file ? firsts[i - 1] + shown_of(i - 1).taken : 0;
  parallel_for(runs_.size(), [&](std::size_t i) {
    if (shown_of(i).taken > 0) unpack_into(shown_of(i).bytes, parts[runs_[i].file], firsts[i]);
  });
  Table table = join_files(parts);
  Origin origin = origin_of(table);
  origin.subset = std::make_shared<Subset>(std::move(subset));
  table.origin = std::move(origin);
  return table;
}

}  // namespace cloudsieve
