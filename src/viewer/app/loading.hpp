#pragma once

#include <future>
#include <memory>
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

 private:
  friend class LoadJob;
  /// A GPU's buffers are made on OpenGL's thread. The CPU, which is slower at it, makes the whole pipeline beforehand.
  using Loaded = std::variant<Source, std::shared_ptr<Pipeline>>;

  std::shared_ptr<Engine> engine_;
  std::vector<Job<Loaded>> cancelled_;
};

/// Reads files into a pipeline. Its end cancels the reading, and leaves the waiting to the loader.
class LoadJob {
 public:
  LoadJob(Loader& loader, std::span<const std::string> files, std::vector<std::string> columns, bool with_preview);
  ~LoadJob();
  LoadJob(const LoadJob&) = delete;
  LoadJob& operator=(const LoadJob&) = delete;

  [[nodiscard]] double progress() const { return job_.progress(); }
  /// A few of the points of a large input, once, as soon as there are any.
  std::shared_ptr<Pipeline> take_preview();
  /// The pipeline if it is ready, or the reading's error; either only once.
  std::shared_ptr<Pipeline> take();

 private:
  using Loaded = Loader::Loaded;
  static Loaded prepare(Source source, Backend backend);
  [[nodiscard]] std::shared_ptr<Pipeline> pipeline_of(Loaded loaded) const;

  Loader& loader_;
  std::shared_ptr<std::promise<Loaded>> promised_preview_ = std::make_shared<std::promise<Loaded>>();
  std::future<Loaded> preview_ = promised_preview_->get_future();
  Job<Loaded> job_;
};

}  // namespace cloudsieve
