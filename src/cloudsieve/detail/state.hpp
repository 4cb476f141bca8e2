#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <mutex>
#include <thread>

#include "cloudsieve/cloud.hpp"
#include "cloudsieve/detail/placement.hpp"
#include "cloudsieve/detail/translation.hpp"
#include "pipeline/report.hpp"

namespace cloudsieve::v1::detail {

/// What a Bytes owns.
class Block {
 public:
  Allocation memory;
  std::size_t bytes = 0;
  int gpu = -1;
  Stream stream = nullptr;
  StreamMark written;
};

/// All there is to a Cloud. Whatever else works on one (a Mapped, a Window, a BoxBuffer) shares it.
class State {
 public:
  /// A cloud that keeps its source, and one that the caller writes.
  State(Source source, Backend backend);
  State(const std::vector<Field>& fields, Backend backend, int gpu = -1);
  static std::shared_ptr<State> holding(const Points& points, Backend backend);

  /// Runs `action` as a call of the library: checks that it is in order, and translates its errors.
  template <class Action>
  decltype(auto) call(const Action& action) {
    const std::unique_lock turn = take_turn();
    if (mapping_) refuse("the cloud is mapped; end that scope first");
    return translating(action);
  }
  /// As call(), and gives `action` the pipeline, with its placement current.
  template <class Action>
  decltype(auto) with_pipeline(const Action& action) {
    return call([&]() -> decltype(auto) {
      const Placement::Scope current(*placement_);
      return action(*placement_->pipeline);
    });
  }
  /// For what may be asked while the cloud is mapped too.
  template <class Question>
  auto peek(const Question& question) {
    const std::unique_lock turn = take_turn();
    return translating([&] { return question(std::as_const(*placement_)); });
  }
  void adopt_thread();

  void assign(const Points& points);
  void map(std::size_t size, Stream stream);
  void* mapped_address(const Field& field, std::optional<std::size_t> segment);
  void unmap() noexcept;

  // The rest is used within a call.

  [[nodiscard]] Placement& placement() { return *placement_; }
  /// What a new placement must run, for the cloud's memory() to stay the same.
  [[nodiscard]] std::optional<engine::Backend> backend() const {
    return placement_->gpu < 0 ? engine::Backend::cpu : engine_backend(backend_);
  }
  /// Copies the points, device to device, and the steps.
  void copy_to(Placement& placement);
  /// If it throws, the cloud stays where it was.
  void move_to(std::unique_ptr<Placement> placement);
  /// Memory that `write` fills within a Mapping, once the pipeline is finished.
  Bytes result(std::size_t bytes, Stream stream, const std::function<void(std::byte*)>& write);

  std::atomic<bool> is_shown = false;
  std::vector<std::filesystem::path> files;  ///< That it was read from.

 private:
  std::unique_lock<std::mutex> take_turn();
  void build_pipeline(Placement& placement) const;
  void require_writable(std::size_t size) const;
  void check_input(const Points& points, const Points::Input& input) const;
  void order(void* earlier, void* later);
  std::shared_ptr<Block> take_block(std::size_t bytes, Stream stream);

  std::atomic<std::thread::id> thread_ = std::this_thread::get_id();
  std::mutex mutex_;
  Backend backend_;
  Source source_;  ///< For a writable cloud, a table with no points.
  bool is_writable_;
  std::unique_ptr<Placement> placement_;
  std::vector<std::shared_ptr<Block>> small_blocks_;  ///< Lent again once free, so that a frame allocates nothing.

  std::optional<Mapping> mapping_;
  std::size_t mapped_size_ = 0;
  Stream mapped_stream_ = nullptr;
  std::exception_ptr failure_;  ///< Of the end of a mapping, for the next call to throw.
};

std::vector<StepReport> reported(const std::vector<Report::OfStep>& steps);

struct Access {
  static Cloud cloud_of(std::shared_ptr<State> state) { return Cloud(std::move(state)); }
  static const std::shared_ptr<State>& state_of(const Cloud& cloud) {
    if (!cloud.state_) refuse("the cloud has been moved from");
    return cloud.state_;
  }
};

}  // namespace cloudsieve::v1::detail
