#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "formats/cloud_file.hpp"
#include "formats/subset.hpp"

namespace cloudsieve {

/// How a box shows in a view.
struct Sight {
  enum class Part : std::uint8_t { none, some, all };
  Part part = Part::all;
  double pixels = 1;  ///< To a unit of length, where it is nearest.
};
using Eye = std::function<Sight(const Bounds&)>;

/// Files too large to hold, as runs of points with known places. It keeps a few points from all over them, and the runs
/// that a view shows. Each table that it gives is a Subset that leads back to it. Threads take turns.
class Atlas : public std::enable_shared_from_this<Atlas> {
 public:
  struct Limits {
    std::uint64_t held;     ///< Points in a table.
    std::uint64_t decoded;  ///< For one table, of which some may be thinned out.
  };

  /// Null where the files are better read whole, or cannot be read in runs. It reads only headers and indexes, and
  /// holds at most `most_held` points.
  static std::shared_ptr<Atlas> open(std::span<const std::filesystem::path> paths, const ReadOptions& options,
                                     const Capacity& capacity, std::uint64_t most_held);

  /// Whether every file is an octree, whose top is an overview that is even and quick to read.
  [[nodiscard]] bool has_levels() const { return has_levels_; }

  Table overview(const Progress& progress);

  struct Refined {
    std::optional<Table> table;  ///< Nothing once there is no better one than is shown.
    bool is_full = false;        ///< Whether that has every point in sight.
  };
  /// A plain file's overview grows more even, and its boxes known, over several calls.
  Refined refine(const Eye& eye, const Subset& shown, const Progress& progress);

 private:
  /// Some of a run's points, packed: evenly spread over the first `of`.
  struct Held {
    std::uint64_t of = 0;
    std::uint64_t taken = 0;
    std::string bytes;
  };
  struct Run {
    std::size_t file = 0;
    std::uint64_t share = 0;  ///< Of an even overview.
    bool is_read = false;     ///< Whole, once.
    Held sparse;
    Held dense;
  };
  struct File {
    Subset::File source;
    Table model;
    std::size_t first_run = 0;
    std::shared_ptr<const formats::CloudFile> opened;  ///< Only while there are few.
    bool has_new_boxes = false;
  };
  /// To read the first `of` points of a run, and hold so many as its detail.
  struct Task {
    std::size_t run;
    std::uint64_t of;
    std::uint64_t dense;
  };

  [[nodiscard]] std::uint64_t room_for_detail() const;
  void share_overview();
  bool choose_nodes(const std::vector<Sight>& sights, std::vector<std::uint64_t>& wanted) const;
  bool choose_runs(const std::vector<Sight>& sights, std::vector<std::uint64_t>& wanted) const;
  [[nodiscard]] std::vector<Task> runs_to_survey(const std::vector<Sight>& sights) const;
  void read(std::span<const Task> tasks, const Progress& progress);
  void take(const Task& task, const Table& points);
  [[nodiscard]] const Held& shown_of(std::size_t run) const;
  [[nodiscard]] Subset subset();
  [[nodiscard]] Table table_of(Subset subset) const;

  ReadOptions options_;
  Limits limits_{};
  std::uint64_t points_ = 0;
  bool has_levels_ = false;
  std::mutex turn_;
  std::vector<File> files_;
  std::vector<formats::IndexedRun> places_;  ///< Of all the files in turn,
  std::vector<Run> runs_;                    ///< and what is held of each.
};

}  // namespace cloudsieve
