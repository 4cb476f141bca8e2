#include "cloudsieve/seamless.hpp"

#include "cloudsieve/detail/files.hpp"
#include "cloudsieve/detail/state.hpp"
#include "core/interruption.hpp"
#include "pipeline/tiling/passes.hpp"

namespace cloudsieve::v1 {

using namespace detail;

struct Seamless::Work {
  explicit Work(RunnerOptions options) : runner(std::move(options)) {}

  Runner runner;
  std::shared_ptr<tiling::Passes> passes;
};

Seamless::Seamless(const std::vector<std::filesystem::path>& files, const std::vector<Step>& steps,
                   const ReadOptions& options, const std::filesystem::path& shared) {
  translating([&] {
    const Files inputs = files_of(files, options);
    if (inputs.names.size() != files.size()) refuse("name the files, and not their folder");
    work_ = std::make_shared<Work>(runner_options(steps, options.backend));
    work_->passes = work_->runner.plan_passes(inputs, shared, interruption());
  });
}

void Seamless::prepare() {
  translating([&] { work_->runner.run_rounds(*work_->passes, interruption()); });
}

std::size_t Seamless::rounds() const { return work_->passes->rounds().size(); }

std::size_t Seamless::tasks_in(std::size_t round) const {
  return translating([&] {
    if (round >= rounds()) refuse("there is no such round");
    return work_->passes->rounds()[round].tasks();
  });
}

void Seamless::run(std::size_t round, std::size_t task) {
  if (task >= tasks_in(round)) refuse("there is no such task");
  translating([&] { work_->runner.run_task(*work_->passes, round, task, interruption()); });
}

FilterReport Seamless::write(std::size_t file, const std::filesystem::path& output, const WriteOptions& options) {
  return translating([&] {
    if (file >= work_->passes->files()->files().size()) refuse("there is no such file");
    return filter_to(output, options, [&](const Sinks& sinks) {
      return work_->runner.run(*work_->passes, file, sinks, interruption());
    });
  });
}

}  // namespace cloudsieve::v1
