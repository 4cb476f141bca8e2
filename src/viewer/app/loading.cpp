#include "viewer/app/loading.hpp"

#include <atomic>

#include "core/error.hpp"

namespace cloudsieve {
namespace {

std::vector<std::future<LoadJob::Loaded>> cancelled_jobs;

bool is_ready(const std::future<LoadJob::Loaded>& future) {
  return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

LoadJob::Loaded prepare(Source source, Backend backend) {
  if (backend != Backend::cpu) return source;
  return make_pipeline(std::make_shared<Engine>(Backend::cpu, Graphics::opengl), std::move(source));
}

}  // namespace

std::shared_ptr<Pipeline> make_pipeline(std::shared_ptr<Engine> engine, Source source) {
  struct Owner {
    Owner(std::shared_ptr<Engine> shared, Source source)
        : engine(std::move(shared)), pipeline(*engine, std::move(source)) {}
    std::shared_ptr<Engine> engine;
    Pipeline pipeline;
  };
  const auto owner = std::make_shared<Owner>(std::move(engine), std::move(source));
  return {owner, &owner->pipeline};
}

struct LoadJob::Shared {
  std::atomic<double> progress = 0;
  std::atomic<bool> cancelled = false;
  std::promise<Loaded> preview;
};

LoadJob::LoadJob(std::shared_ptr<Engine> engine, std::span<const std::string> files, std::vector<std::string> columns,
                 bool with_preview)
    : engine_(std::move(engine)), shared_(std::make_shared<Shared>()), preview_(shared_->preview.get_future()) {
  const Progress progress = [shared = shared_](double done) {
    shared->progress = done;
    if (shared->cancelled) throw Cancelled();
  };
  thread_ = std::async(std::launch::async,
                       [shared = shared_, names = std::vector(files.begin(), files.end()),
                        options = ReadOptions{std::move(columns), progress}, backend = engine_->device->backend(),
                        capacity = capacity_of(*engine_->device), with_preview] {
                         if (auto preview = with_preview ? read_preview(names, {options.columns}) : std::nullopt)
                           shared->preview.set_value(prepare(std::move(*preview), backend));
                         Source source = read_source(names, options, capacity);
                         options.progress(1);
                         return prepare(std::move(source), backend);
                       });
}

LoadJob::~LoadJob() {
  shared_->cancelled = true;
  if (thread_.valid()) cancelled_jobs.push_back(std::move(thread_));
}

double LoadJob::progress() const { return shared_->progress; }

std::shared_ptr<Pipeline> LoadJob::take_preview() { return take_from(preview_); }

std::shared_ptr<Pipeline> LoadJob::take() { return take_from(thread_); }

std::shared_ptr<Pipeline> LoadJob::take_from(std::future<Loaded>& future) {
  if (!is_ready(future)) return nullptr;
  Loaded loaded = future.get();
  if (auto* source = std::get_if<Source>(&loaded)) return make_pipeline(engine_, std::move(*source));
  return std::get<std::shared_ptr<Pipeline>>(loaded);
}

std::size_t LoadJob::sweep(bool wait) {
  std::erase_if(cancelled_jobs, [&](const auto& job) { return wait || is_ready(job); });
  return cancelled_jobs.size();
}

}  // namespace cloudsieve
