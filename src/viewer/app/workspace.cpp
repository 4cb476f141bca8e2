#include "viewer/app/workspace.hpp"

namespace cloudsieve {

Workspace::Workspace(std::shared_ptr<Engine> opened)
    : engine(std::move(opened)), pipeline_(make_pipeline(engine, Sample{0})) {}

Session Workspace::session() const {
  return {.files = files,
          .columns = columns,
          .hidden = pipeline().stack().hidden(),
          .frame = playback ? std::optional(playback->shown()) : std::nullopt,
          .steps = pipeline().all_steps(),
          .colour = pipeline().colouring().name,
          .by_rank = pipeline().is_by_rank(),
          .colour_range = pipeline().colour_range(),
          .look = look,
          .camera = camera,
          .up = camera.up_axis,
          .measurements = measurements};
}

bool Workspace::has_unsaved_work() const {
  return !is_borrowed_ && (!std::ranges::equal(pipeline().all_steps(), saved_steps_, same_effect) ||
                           (!measurements.empty() && measurements != saved_measurements_));
}

void Workspace::mark_saved(bool with_measurements) {
  saved_steps_ = pipeline().all_steps();
  if (with_measurements) saved_measurements_ = measurements;
}

void Workspace::guard(std::function<void()> action) {
  if (is_saving) {
    once_saved = std::move(action);
  } else if (has_unsaved_work()) {
    once_saved = std::move(action);
    dialog = Dialog::unsaved;
  } else {
    dialog = Dialog::none;
    action();
  }
}

void Workspace::quit() {
  guard([this] { has_quit = true; });
}

void Workspace::add_step(const Step& step) {
  std::vector<Step> steps = pipeline().steps();
  steps.push_back(step);
  pipeline().set_steps(steps);
  selected = revealed = steps.size() - 1;
}

void Workspace::edit_step(std::size_t index, const std::function<void(Step&)>& edit) {
  std::vector<Step> steps = pipeline().steps();
  edit(steps.at(index));
  pipeline().set_steps(std::move(steps));
}

void Workspace::colour_by(const std::string& field) {
  pipeline().set_colouring(field, pipeline().is_by_rank());
  pipeline().set_colour_range(std::nullopt);
}

void Workspace::fit() {
  destination.reset();
  camera.fit(framed_bounds(shown(), shown().numbers().bounds), viewport.size);
}

void Workspace::look_from(View view) {
  camera.look(view);
  fit();
}

void Workspace::fly_to(glm::dvec3 point, double distance) {
  destination = camera;
  destination->target = point;
  destination->distance = distance;
}

}  // namespace cloudsieve
