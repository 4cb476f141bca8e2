#include "viewer/app/loading.hpp"

#include <thread>

#include "core/address.hpp"
#include "formats/atlas.hpp"
#include "formats/coprocessor.hpp"

namespace cloudsieve {
namespace {

constexpr std::chrono::milliseconds longest_wait(12);

/// Null unless the files are too large to hold.
std::shared_ptr<Atlas> atlas_for(std::span<const std::string> names, const ReadOptions& options,
                                 const Capacity& capacity, Backend backend) {
  if (names.empty() || std::ranges::any_of(names, names_sample)) return nullptr;
  // Many times a picture's pixels, and few enough to be read in a second.
  const std::uint64_t most_held = backend == Backend::cpu ? 6'000'000 : 16'000'000;
  return Atlas::open(std::vector<std::filesystem::path>(names.begin(), names.end()), options, capacity, most_held);
}

}  // namespace

std::size_t Loader::sweep() {
  std::erase_if(cancelled_, [](const Job<Loaded>& job) { return job.is_done(); });
  return cancelled_.size();
}

LoadJob::LoadJob(Loader& loader, std::span<const std::string> files, ReadOptions read, bool with_preview)
    : loader_(loader),
      files_(files.begin(), files.end()),
      options_(std::move(read)),
      job_([names = files_, options = options_, with_preview, shared = shared_,
            first_drawn = first_drawn_->get_future(), backend = loader.engine()->device->backend(),
            capacity = capacity_of(*loader.engine()->device)](const Progress& progress) mutable {
        options.progress = progress;
        const std::shared_ptr<Atlas> atlas = atlas_for(names, options, capacity, backend);
        const bool is_quick = (atlas && atlas->has_levels()) || std::ranges::any_of(names, is_address);
        if (auto first = with_preview && !is_quick ? read_preview(names, options) : std::nullopt) {
          shared->first_preview.set_value(Loader::prepare(std::move(*first), backend, part_of(progress, 0, 0)));
          // Making VBOs waits for all that is queued on the card, and LAZ is queued a second ahead.
          if (backend != Backend::cpu) first_drawn.wait_for(std::chrono::seconds(1));
        }
        std::optional<Coprocessor> watched;
        if (const Coprocessor* gpu = coprocessor_for(backend)) {
          watched.emplace(*gpu).open = [&shared, gpu] {
            shared->decodes_on_gpu = true;
            return gpu->open();
          };
          options.coprocessor = &*watched;
        }
        Source source = atlas ? atlas->overview(progress) : read_source(names, options, capacity);
        progress(1);
        return Loader::prepare(std::move(source), backend, part_of(progress, 1, 1));
      }) {}

LoadJob::~LoadJob() {
  const auto abandon = [&](Job<Loaded>& job) {
    job.cancel();
    if (!job.is_done()) loader_.cancelled_.push_back(std::move(job));
  };
  abandon(job_);
  if (denser_preview_) abandon(*denser_preview_);
}

Loader::Loaded Loader::prepare(Source source, Backend backend, const Progress& progress) {
  if (backend != Backend::cpu) return source;
  return make_pipeline(std::make_shared<Engine>(Backend::cpu, Graphics::opengl), std::move(source), progress);
}

std::shared_ptr<Pipeline> Loader::pipeline_of(Loaded loaded, const Progress& progress) const {
  if (auto* source = std::get_if<Source>(&loaded)) return make_pipeline(engine_, std::move(*source), progress);
  return loaded.index() == 0 ? nullptr : std::get<std::shared_ptr<Pipeline>>(loaded);
}

std::shared_ptr<Pipeline> Loader::pipeline_to_edit(Loaded loaded, const Progress& progress) const {
  std::shared_ptr<Pipeline> pipeline = pipeline_of(std::move(loaded), progress);
  if (!pipeline) return nullptr;
  pipeline->stack().work_in_background();
  pipeline->enable_histograms();
  return pipeline;
}

bool LoadJob::has_first_preview() const {
  return preview_.valid() && preview_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

bool LoadJob::has_news() {
  if (!preview_.valid()) first_drawn_.reset();
  // A denser one takes cores from the reading, so it must be short beside the wait that is left.
  const double done = job_.progress();
  if (next_preview_ && !shared_->decodes_on_gpu && done > 0.02 &&
      (Clock::now() - start_) * (1 - done) / done > 4 * next_preview_->time)
    start_denser_preview();
  return job_.is_done() || has_first_preview() || (denser_preview_ && denser_preview_->is_done());
}

void LoadJob::start_denser_preview() {
  denser_preview_.emplace([names = files_, options = options_, size = *std::exchange(next_preview_, std::nullopt),
                           backend = loader_.engine()->device->backend()](const Progress& progress) {
    auto table = read_preview(names, options, size);
    return table ? Loader::prepare(std::move(*table), backend, progress) : Loaded{};
  });
}

std::shared_ptr<Pipeline> LoadJob::take_preview(const Progress& progress) {
  const bool is_denser = denser_preview_ && denser_preview_->is_done();
  if (!is_denser && !has_first_preview()) return nullptr;
  auto pipeline =
      loader_.pipeline_of(is_denser ? std::exchange(denser_preview_, std::nullopt)->take() : preview_.get(), progress);
  const std::uint64_t points = pipeline ? pipeline->cloud().header().size : 0;
  if (points <= std::exchange(preview_points_, points)) return nullptr;
  // They share the memory that the whole cloud will need, and the CPU draws slowly.
  const std::uint64_t most = loader_.engine()->device->is_gpu() ? 8'000'000 : 4'000'000;
  preview_time_ *= 2;
  if (2 * points <= most) next_preview_ = {std::min(4 * points, most), preview_time_};
  return pipeline;
}

std::shared_ptr<Pipeline> LoadJob::take(const Progress& progress) {
  return job_.is_done() ? loader_.pipeline_to_edit(job_.take(), progress) : nullptr;
}

bool catch_up(Pipeline& staged, Pipeline& current) {
  if (staged.steps().empty()) staged.cloud().share_references(current.cloud().references());
  staged.hide(current.stack().hidden());
  staged.set_steps(current.steps());
  staged.follow_references();
  // Each neighbour step starts when the last has ended, and short ones should not each cost a frame of the window.
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  for (staged.evaluate(); staged.stack().done() < current.steps().size(); staged.evaluate()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    staged.poll();
  }
  return true;
}

void colour_alike(Pipeline& staged, Pipeline& current) {
  staged.set_colouring(current.colouring().name, current.is_by_rank());
  staged.set_colour_range(current.colour_range());
  staged.wait_for_numbers();
}

}  // namespace cloudsieve
