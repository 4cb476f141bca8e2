#include "viewer/app/loading.hpp"

namespace cloudsieve {

std::size_t Loader::sweep() {
  std::erase_if(cancelled_, [](const Job<Loaded>& job) { return job.is_done(); });
  return cancelled_.size();
}

LoadJob::LoadJob(Loader& loader, std::span<const std::string> files, std::vector<std::string> columns,
                 bool with_preview)
    : loader_(loader),
      job_([names = std::vector(files.begin(), files.end()), columns = std::move(columns), with_preview,
            preview = promised_preview_, backend = loader.engine()->device->backend(),
            capacity = capacity_of(*loader.engine()->device)](const Progress& progress) {
        if (auto first = with_preview ? read_preview(names, {.columns = columns}) : std::nullopt)
          preview->set_value(prepare(std::move(*first), backend));
        Source source = read_source(names, {.columns = columns, .progress = progress}, capacity);
        progress(1);
        return prepare(std::move(source), backend);
      }) {}

LoadJob::~LoadJob() {
  job_.cancel();
  if (!job_.is_done()) loader_.cancelled_.push_back(std::move(job_));
}

LoadJob::Loaded LoadJob::prepare(Source source, Backend backend) {
  if (backend != Backend::cpu) return source;
  return make_pipeline(std::make_shared<Engine>(Backend::cpu, Graphics::opengl), std::move(source));
}

std::shared_ptr<Pipeline> LoadJob::pipeline_of(Loaded loaded) const {
  if (auto* source = std::get_if<Source>(&loaded)) return make_pipeline(loader_.engine(), std::move(*source));
  return std::get<std::shared_ptr<Pipeline>>(loaded);
}

std::shared_ptr<Pipeline> LoadJob::take_preview() {
  const bool is_ready = preview_.valid() && preview_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  return is_ready ? pipeline_of(preview_.get()) : nullptr;
}

std::shared_ptr<Pipeline> LoadJob::take() {
  if (!job_.is_done()) return nullptr;
  std::shared_ptr<Pipeline> pipeline = pipeline_of(job_.take());
  pipeline->stack().work_in_background();
  pipeline->enable_histograms();
  return pipeline;
}

}  // namespace cloudsieve
