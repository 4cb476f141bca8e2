#pragma once

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/job.hpp"
#include "document/layer.hpp"

namespace cloudsieve {

/// What the window's LoadJobs share. It outlives them, and its end waits for those that were cancelled.
class Loader {
 public:
  explicit Loader(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

  [[nodiscard]] const std::shared_ptr<Engine>& engine() const { return engine_; }
  /// Clears away the cancelled jobs that have stopped, and returns how many have not.
  std::size_t sweep();

  /// A GPU's buffers are made on OpenGL's thread. The CPU, which is slower at it, makes the whole pipeline beforehand.
  using Loaded = std::variant<std::monostate, Source, std::shared_ptr<Pipeline>>;
  /// On the reading's thread.
  static Loaded prepare(Source source, Backend backend, const Progress& progress);
  /// On OpenGL's. Null of nothing.
  [[nodiscard]] std::shared_ptr<Pipeline> pipeline_of(Loaded loaded, const Progress& progress) const;
  /// The same, with histograms, and with searches in the background.
  [[nodiscard]] std::shared_ptr<Pipeline> pipeline_to_edit(Loaded loaded, const Progress& progress = {}) const;

 private:
  friend class LoadJob;

  std::shared_ptr<Engine> engine_;
  std::vector<Job<Loaded>> cancelled_;
};

/// For a pipeline that is to take another's place: gives it the same steps, and returns whether they are done. It waits
/// for them only briefly.
bool catch_up(Pipeline& staged, Pipeline& current);
/// Once they are.
void colour_alike(Pipeline& staged, Pipeline& current);

/// Reads files into a pipeline. Its end cancels the reading, and leaves the waiting to the loader.
class LoadJob {
 public:
  LoadJob(Loader& loader, std::span<const std::string> files, ReadOptions read, bool with_preview);
  ~LoadJob();
  LoadJob(const LoadJob&) = delete;
  LoadJob& operator=(const LoadJob&) = delete;

  [[nodiscard]] double progress() const { return job_.progress(); }
  /// Whether take() or take_preview() would give something. Call it every frame.
  bool has_news();
  /// Some of the points of a large input, whenever there are more than the last time.
  std::shared_ptr<Pipeline> take_preview(const Progress& progress = {});
  /// The pipeline if it is ready, or the reading's error; either only once. A GPU's is made here.
  std::shared_ptr<Pipeline> take(const Progress& progress = {});

 private:
  using Loaded = Loader::Loaded;
  using Clock = std::chrono::steady_clock;
  /// Between the window's thread and the reading's.
  struct Shared {
    std::promise<Loaded> first_preview;
    std::atomic<bool> decodes_on_gpu = false;
  };

  [[nodiscard]] bool has_first_preview() const;
  void start_denser_preview();

  Loader& loader_;
  std::vector<std::string> files_;
  ReadOptions options_;
  Clock::time_point start_ = Clock::now();
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::future<Loaded> preview_ = shared_->first_preview.get_future();
  std::optional<std::promise<void>> first_drawn_{std::in_place};  ///< Its end lets the reading start.
  std::uint64_t preview_points_ = 0;
  std::chrono::milliseconds preview_time_ = PreviewOptions{}.time;
  std::optional<PreviewOptions> next_preview_;
  std::optional<Job<Loaded>> denser_preview_;
  Job<Loaded> job_;
};

}  // namespace cloudsieve
