#pragma once

#include <chrono>
#include <map>

#include "formats/sequence.hpp"
#include "viewer/app/loading.hpp"

namespace cloudsieve {

struct Pace {
  /// Whether it keeps to the frames' own times, and skips those that it is too late for. Otherwise it shows every one.
  bool is_timed;
  double rate;  ///< Seconds of those times in a second, or else frames.

  bool operator==(const Pace&) const = default;
};

/// Shows a layer's frames one after another. The next few are read ahead, and a frame appears only once all its steps
/// are done.
class Playback {
 public:
  Playback(Loader& loader, LayerPtr layer);

  [[nodiscard]] const Layer& layer() const { return *layer_; }
  [[nodiscard]] std::size_t size() const { return sequence_.size(); }
  /// When each frame was logged. Empty if they have no times, or all the same.
  [[nodiscard]] std::span<const Nanoseconds> times() const;
  [[nodiscard]] Pace pace() const { return pace_; }
  [[nodiscard]] std::size_t shown() const { return shown_; }
  /// The frame that the user has gone to, which may not be there yet.
  [[nodiscard]] std::size_t place() const { return is_playing_ ? shown_ : wanted_; }
  [[nodiscard]] bool is_playing() const { return is_playing_; }
  [[nodiscard]] bool is_busy() const {
    return is_playing_ || (wanted_ != shown_ && !has_failed_) ||
           (finding_fixed_frames_ && !finding_fixed_frames_->is_done());
  }
  /// What a recording's frames could be moved into. Null while that is being found out, which the first call starts.
  const std::vector<std::string>* fixed_frames();

  void set_pace(Pace pace);
  void play(bool on);
  /// These stop the playing.
  void seek(std::size_t frame);
  /// Round from the last frame to the first, and back.
  void step(int frames) { seek((place() + size() + frames) % size()); }

  /// Gives the layer the wanted frame, under the same steps and colours, if it is ready. A frame that fails stops the
  /// playing, and its error is thrown.
  bool advance();

 private:
  using Clock = std::chrono::steady_clock;

  /// From now on the recording's time runs from that of the frame that is shown.
  void start_clock();
  [[nodiscard]] Nanoseconds recording_time() const;
  void want_next();
  [[nodiscard]] bool is_due() const;
  void want(std::size_t frame);
  void read_ahead();
  bool stage(Pipeline& current);

  Loader& loader_;
  LayerPtr layer_;
  Sequence sequence_;
  Pace pace_;
  std::size_t shown_;
  std::size_t wanted_;
  bool is_playing_ = false;
  bool has_failed_ = false;
  bool is_late_ = false;
  std::map<std::size_t, LoadJob> ahead_;
  std::shared_ptr<Pipeline> staged_;  ///< The wanted frame, while its steps run.
  Clock::time_point due_;             ///< Of the next frame, where its time does not say.
  Clock::time_point started_;
  Nanoseconds started_from_ = 0;
  std::optional<Job<std::vector<std::string>>> finding_fixed_frames_;
  std::optional<std::vector<std::string>> fixed_frames_;
};

}  // namespace cloudsieve
