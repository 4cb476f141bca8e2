#include "viewer/app/opener.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <tuple>

#include "core/box_algebra.hpp"
#include "core/text.hpp"
#include "document/sensor_view.hpp"

namespace cloudsieve {
namespace {

void give_a_slider(SavedLayer& layer) {
  if (layer.steps.empty()) layer.steps = {range_step({"z"})};
}

}  // namespace

void Opener::open(Session session) {
  if (!session.camera) std::ranges::for_each(session.layers, give_a_slider);
  start({std::move(session)});
}

void Opener::add(SavedLayer layer) {
  if (document_.layers.size() >= max_layers) throw Error("there may be at most {} layers", max_layers);
  give_a_slider(layer);
  replace(document_.new_layer_id(), std::move(layer));
}

void Opener::replace(std::size_t id, SavedLayer layer, bool refits) { start({{{std::move(layer)}}, id, refits}); }

void Opener::retry(std::vector<std::string> columns) {
  failed_.session.layers.at(failed_place_).columns = std::move(columns);
  start(std::exchange(failed_, {}));
}

void Opener::start(Opening opening) {
  cancel();
  read_next(opening);
  opening_ = std::move(opening);
}

void Opener::read_next(Opening& opening) {
  const SavedLayer& layer = opening.session.layers[opening.read.size()];
  const bool with_preview = !opening.id && opening.read.empty();
  ReadOptions options = layer.read_options();
  options.takes_any_topic = true;
  opening.job = std::make_unique<LoadJob>(loader_, layer.files_to_read(), std::move(options), with_preview);
}

void Opener::cancel() {
  if (preview()) document_.camera = opening_->camera_before;
  opening_.reset();
}

std::string Opener::title() const {
  const auto files = reading().files_to_read();
  return fmt::format(
      "{} {}", progress() < 1 ? "Reading" : "Arranging",
      files.size() > 1 ? fmt::format("{} files", files.size()) : std::filesystem::path(files[0]).filename().string());
}

Layers Opener::update(const Progress& progress) {
  if (!opening_) return {};
  try {
    Opening& opening = *opening_;
    auto pipeline = opening.job->take(part_of(progress, 0, 0.8));
    if (!pipeline) {
      const double read = opening.job->progress();
      if (auto first = opening.job->take_preview(part_of(progress, read, read)))
        show_preview(std::move(first), part_of(progress, read, read));
      return {};
    }
    opening.read.push_back(std::make_shared<Layer>(pipeline, reading(), opening.id.value_or(opening.read.size()),
                                                   part_of(progress, 0.8, 1)));
    if (const FrameInfo* frame = frame_info_of(pipeline->cloud().header()))
      opening.read.back()->choice.topic = frame->topic;
    pipeline->wait_for_numbers();
    // Measured now, so that a frame comes between that and the first picture.
    std::ignore = pipeline->footprint();
    if (progress) progress(1);
    if (opening.read.size() < opening.session.layers.size()) {
      read_next(opening);
      return {};
    }
    finish();
    return std::exchange(opening_, std::nullopt)->read;
  } catch (const Cancelled&) {
    cancel();
    throw;
  } catch (const std::exception& error) {
    fmt::print(stderr, "cloudsieve: {}\n", printable(error.what()));
    failed_ = {opening_->session, opening_->id, opening_->refits};
    failed_place_ = std::min(opening_->read.size(), failed_.session.layers.size() - 1);
    cancel();
    throw;
  }
}

void Opener::show_preview(std::shared_ptr<Pipeline> pipeline, const Progress& progress) {
  const Layers preview{std::make_shared<Layer>(std::move(pipeline))};
  preview[0]->set_colours({}, progress);
  preview[0]->pipeline->wait_for_numbers();
  if (progress) progress(1);
  preview[0]->matrix = reading().matrix;
  if (!opening_->preview) {
    opening_->first_camera = camera_for(preview, opening_->session, rig_.viewport.size);
    opening_->camera_before = std::exchange(document_.camera, opening_->first_camera);
  }
  opening_->preview = preview[0];
}

void Opener::finish() {
  const Opening& opening = *opening_;
  if (!opening.id) {
    const bool was_moved = opening.preview && document_.camera != opening.first_camera;
    if (!was_moved) document_.camera = camera_for(opening.read, opening.session, rig_.viewport.size);
    rig_.destination.reset();
    return document_.reset(opening.read, opening.session);
  }
  // A layer over the same ground is there to be compared where the user is looking.
  const bool is_elsewhere = find_layer(document_.layers, *opening.id) == nullptr &&
                            !overlap(framed_bounds(document_.layers), framed_bounds(opening.read));
  // Another topic or fixed frame may turn a camera's cloud into a lidar's, or the reverse.
  const bool is_turned = opening.refits && document_.layers[0]->id == *opening.id &&
                         up_of_camera(*document_.layers[0]) != up_of_camera(*opening.read[0]);
  document_.put(opening.read[0]);
  if (is_turned) {
    rig_.destination.reset();
    document_.camera = camera_for(document_.layers, {}, rig_.viewport.size);
    return;
  }
  if (opening.refits || is_elsewhere) rig_.fit(framed_bounds(document_.layers));
}

}  // namespace cloudsieve
