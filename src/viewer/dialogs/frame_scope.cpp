#include "viewer/dialogs/frame_scope.hpp"

#include "core/text.hpp"
#include "document/frames.hpp"
#include "document/references.hpp"
#include "formats/format.hpp"
#include "pipeline/frame_saving.hpp"
#include "pipeline/tile_saving.hpp"
#include "render/frame_pictures.hpp"
#include "viewer/widgets/controls.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// In the order of the choices. None where a file of that kind is not about frames.
std::vector<std::string> labels_for(Dialog kind) {
  switch (kind) {
    case Dialog::save_points: return {"This frame", "All, a file each", "All as one cloud"};
    case Dialog::save_picture: return {"This frame", "All, a file each"};
    case Dialog::save_boxes: return {"This frame", "All frames"};
    default: return {};
  }
}

}  // namespace

FrameScope::FrameScope(const Layer& layer, Dialog kind)
    : kind_(kind),
      has_frames_(layer.frame && !labels_for(kind).empty()),
      has_tiles_(kind == Dialog::save_points && !layer.frame && layer.files.size() > 1 &&
                 layer.choice == FrameChoice{}),
      chosen_(has_frames_ && kind == Dialog::save_boxes ? Choice::each : Choice::shown) {}

bool FrameScope::draw(const fs::path& path) {
  if (!has_frames_ && !has_tiles_) return false;
  row_label(has_tiles_ ? "Tiles" : "Frames", 64);
  const std::vector<std::string> labels =
      has_tiles_ ? std::vector<std::string>{"As one file", "Each under its own name"} : labels_for(kind_);
  const auto choice = segments(has_tiles_ ? "tiles " : "frames ", labels, static_cast<std::size_t>(chosen_));
  if (choice) chosen_ = static_cast<Choice>(*choice);
  if (chosen_ == Choice::together || target(path) != path) {
    row_label("", 64);
    text(chosen_ == Choice::together ? "The frames are joined first, and then the steps run once."
                                     : fitted("Into the folder " + target(path).filename().native(), room()),
         colours::quiet);
  }
  return choice.has_value();
}

float FrameScope::room_for_list(float height) const {
  return has_frames_ || has_tiles_ ? std::max(height - 2 * ImGui::GetFrameHeightWithSpacing(), dp(44)) : height;
}

fs::path FrameScope::target(const fs::path& path) const {
  return chosen_ == Choice::each && kind_ != Dialog::save_boxes ? formats::with_ending(path, "") : path;
}

SaveJob FrameScope::prepare(const Workspace& workspace, const Output& output) const {
  const Layer& layer = workspace.current();
  const RunnerOptions options{backend_beside(*layer.pipeline), standalone_steps(layer)};
  if (has_tiles_)
    return prepare_each_tile(options, {layer.files, {layer.columns}, layer.pipeline->stack().hidden()}, output);
  if (kind_ == Dialog::save_boxes)
    return prepare_frame_boxes(options, sequence_of(layer), output.path, output.write.force);
  return (chosen_ == Choice::each ? prepare_each_frame : prepare_frames_together)(options, sequence_of(layer), output);
}

void FrameScope::take_pictures(Workspace& workspace, const fs::path& path, Size size) const {
  const auto draw = [&workspace, folder = target(path), name = path.filename(), size](const Progress& progress) {
    const Document& document = workspace.document;
    const auto playing = std::ranges::find(document.layers, workspace.current().id, &Layer::id);
    const Animation animation{workspace.loader.engine(), document.layers,
                              static_cast<std::size_t>(playing - document.layers.begin()), sequence_of(**playing)};
    const std::size_t count = animation.frames.size();
    make_folder(folder);
    const auto save = [&](std::size_t frame, const Image& image, const Layers& /*drawn*/) {
      write_png(image, numbered(folder / name, frame));
      progress(static_cast<double>(frame + 1) / static_cast<double>(count));
    };
    cloudsieve::take_pictures(animation, document.camera, document.look, size, document.measurements, save);
    workspace.notice = {fmt::format("Saved {} pictures to {}", with_commas(count), folder.native())};
  };
  workspace.foreground.work = {"Drawing the frames", draw};
  workspace.prompt.dialog = Dialog::none;
}

}  // namespace cloudsieve
