#pragma once

#include <future>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// A pipeline that keeps its engine alive.
std::shared_ptr<Pipeline> make_pipeline(std::shared_ptr<Engine> engine, Source source);

/// Reads files on a thread of its own. Its end cancels the reading, and does not wait for it.
class LoadJob {
 public:
  LoadJob(std::shared_ptr<Engine> engine, std::span<const std::string> files, std::vector<std::string> columns,
          bool with_preview);
  ~LoadJob();
  LoadJob(const LoadJob&) = delete;
  LoadJob& operator=(const LoadJob&) = delete;

  [[nodiscard]] double progress() const;
  /// A few of the points of a large input, once, as soon as there are any.
  std::shared_ptr<Pipeline> take_preview();
  /// The pipeline, once, if it is ready; or the reading's error.
  std::shared_ptr<Pipeline> take();

  /// Clears away cancelled jobs that have stopped, and returns how many have not.
  static std::size_t sweep(bool wait);

  /// A GPU's buffers are made on OpenGL's thread. The CPU, which is slower at it, makes the whole pipeline beforehand.
  using Loaded = std::variant<Source, std::shared_ptr<Pipeline>>;

 private:
  struct Shared;
  std::shared_ptr<Pipeline> take_from(std::future<Loaded>& future);

  std::shared_ptr<Engine> engine_;
  std::shared_ptr<Shared> shared_;
  std::future<Loaded> preview_;
  std::future<Loaded> thread_;
};

}  // namespace cloudsieve
