#include "viewer/panels/frames_panel.hpp"

#include "core/text.hpp"
#include "viewer/app/opener.hpp"
#include "viewer/app/playback.hpp"
#include "viewer/widgets/controls.hpp"
#include "viewer/widgets/ui_report.hpp"

namespace cloudsieve {
namespace {

class Choices {
 public:
  Choices(const LayerEditor& editor, Opener& opener) : editor_(editor), layer_(editor.layer), opener_(opener) {}

  void topic_row(const FrameInfo& frame) {
    row_label("Topic");
    if (!begin_choice("topic", frame.topic)) return;
    for (const Recording::Topic& topic : frame.recording->topics()) {
      if (!menu_row(topic.name, topic.name == frame.topic, with_commas(topic.times.size())) ||
          topic.name == frame.topic)
        continue;
      const Nanoseconds now = frame.recording->topic(frame.topic).times[frame.frames.last];
      change(/*moves_points=*/true, [&](SavedLayer& saved) {
        saved.choice.topic = topic.name;
        saved.choice.frames.reset();
        saved.frame = frame_at(topic.times, now);
        // Another topic has other fields, but the steps make theirs again.
        const auto paints = [&](const Stage& stage) {
          return find_field(stage.plan().writes, saved.colours.field).has_value();
        };
        if (std::ranges::none_of(layer_.pipeline->stack().stages(), paints))
          saved.colours = {.tint = saved.colours.tint};
      });
    }
    ImGui::EndPopup();
  }

  void fixed_frame_row(const FrameInfo& frame, Playback& playback) {
    const std::string& fixed = layer_.choice.fixed_frame;
    row_label("Fixed frame");
    if (!begin_choice("fixed frame", fixed.empty() ? frame.frame_id : fixed))
      return tooltip("Moves each frame by the recording's transforms, so that the world stands still");
    const auto row = [&](const std::string& name, const std::string& value, std::string_view note) {
      if (menu_row(name, value == fixed, note) && value != fixed)
        change(/*moves_points=*/true, [&](SavedLayer& saved) { saved.choice.fixed_frame = value; });
    };
    row(frame.frame_id.empty() ? "None" : frame.frame_id, "", "the sensor's");
    const std::vector<std::string>* others = nullptr;
    editor_.notice.attempt([&] { others = playback.fixed_frames(); });
    if (others == nullptr || others->empty()) {
      text(others == nullptr ? "Reading the transforms…" : "No transform leads out of it", colours::quiet);
    } else {
      for (const std::string& name : *others) row(name, name, "");
    }
    ImGui::EndPopup();
  }

  void trail_row() {
    const auto label = [](std::size_t trail) { return trail > 1 ? fmt::format("{} frames", trail) : "No trail"; };
    row_label("Trail");
    if (!begin_choice("trail", label(layer_.trail))) return tooltip("Shows each frame with those before it");
    for (const std::size_t trail : {1, 2, 5, 10, 20, 50, 100}) {
      if (menu_row(label(trail), trail == layer_.trail) && trail != layer_.trail)
        change(/*moves_points=*/false, [&](SavedLayer& saved) { saved.trail = trail; });
    }
    ImGui::EndPopup();
  }

  void zero_range_row(const FrameInfo& frame) {
    bool drops = layer_.choice.drop_zero;
    if (!drops && frame.zero_returns == 0) return;
    if (switch_row("drop zero range", "Drop zero-range returns",
                   fmt::format("{} of these points are at the sensor itself", with_commas(frame.zero_returns)), drops))
      change(/*moves_points=*/false, [&](SavedLayer& saved) { saved.choice.drop_zero = drops; });
  }

  void together_row(const FrameRange& frames) {
    const std::string words = fmt::format("Frames {} together", to_text(frames));
    ImGui::AlignTextToFramePadding();
    text(words, colours::quiet);
    ui_report::note("frames together", words);
    align_right(dp(90));
    if (!button("One by one", "Show them on a timeline", dp(90))) return;
    change(/*moves_points=*/false, [&](SavedLayer& saved) {
      saved.frame = frames.first;
      saved.choice.frames.reset();
    });
  }

 private:
  void change(bool moves_points, const std::function<void(SavedLayer&)>& edit) {
    SavedLayer saved = layer_.saved();
    if (moves_points) saved.colours.range.reset();
    edit(saved);
    editor_.notice.attempt([&] { opener_.replace(layer_.id, std::move(saved), moves_points); });
  }

  const LayerEditor& editor_;
  const Layer& layer_;
  Opener& opener_;
};

}  // namespace

void draw_frame_choices(const LayerEditor& editor, Playback* playback, Opener& opener) {
  const Layer& layer = editor.layer;
  const FrameInfo* frame = layer.files.empty() ? nullptr : frame_info_of(layer.pipeline->cloud().header());
  Choices choices(editor, opener);
  if (frame != nullptr) {
    heading("RECORDING");
    choices.topic_row(*frame);
    if (playback != nullptr) choices.fixed_frame_row(*frame, *playback);
  }
  if (layer.frame) {
    choices.trail_row();
  } else if (frame != nullptr) {
    choices.together_row(frame->frames);
  } else if (layer.choice.frames) {
    choices.together_row(*layer.choice.frames);
  }
  if (frame != nullptr) choices.zero_range_row(*frame);
}

}  // namespace cloudsieve
