#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "formats/sequence.hpp"

namespace cloudsieve {
namespace {

constexpr const char* frames_group = "FRAMES, of a recording or of files";

void choose_frames(SavedLayer& layer, const FrameRange& frames, Command command) {
  const bool has_timeline = command == Command::view && frames.first == frames.last;
  layer.frame = has_timeline ? std::optional(frames.first) : std::nullopt;
  layer.choice.frames = has_timeline ? std::nullopt : std::optional(frames);
}

}  // namespace

void add_frames(CLI::App& app, const Options& options, Changes& changes) {
  const auto change = [&changes, &options](const std::function<void(SavedLayer&)>& make) {
    changes.emplace_back(options.layers.size(), [make](Session& /*session*/, SavedLayer& layer) { make(layer); });
  };
  const auto in_group = [](CLI::Option* option) { return option->trigger_on_parse()->group(frames_group); };
  const auto add_name = [&](const char* flag, std::string FrameChoice::* member, const char* help) {
    const auto name = [change, member](const std::string& text) {
      change([member, text](SavedLayer& layer) { layer.choice.*member = text; });
    };
    in_group(app.add_option_function<std::string>(flag, name, help))->type_name("NAME");
  };

  add_name("--topic", &FrameChoice::topic, "Needed only if several of a recording's topics hold clouds");
  const auto frames = [change, &options](const std::string& text) {
    try {
      change(
          [range = parse_frames(text), &options](SavedLayer& layer) { choose_frames(layer, range, options.command); });
    } catch (const UsageError& error) {
      throw UsageError("--frame {}: {}", text, error.what());
    }
  };
  in_group(app.add_option_function<std::string>("--frame", frames, "One, from 0; or from A to B together; : is all"))
      ->type_name("N|A:B");
  add_name("--fixed-frame", &FrameChoice::fixed_frame, "Move each frame into this one, by the recording's transforms");
  const auto trail = [change](int count) { change([count](SavedLayer& layer) { layer.trail = count; }); };
  in_group(app.add_option_function<int>("--trail", trail, "Take each frame with those before it, N in all"))
      ->check(CLI::Range(1, static_cast<int>(max_trail)).description(""))
      ->type_name("N");
  const auto drop_zero = [change] { change([](SavedLayer& layer) { layer.choice.drop_zero = true; }); };
  in_group(
      app.add_flag_callback("--drop-zero-range", drop_zero, "Leave out a recording's points at the sensor itself"));
}

}  // namespace cloudsieve
