#pragma once

#include <chrono>
#include <map>

#include "viewer/app/loading.hpp"

namespace cloudsieve {

/// Shows a layer's files one after another. The next few are read ahead, and a frame appears only once all its steps
/// are done.
class Playback {
 public:
  Playback(Loader& loader, LayerPtr layer)
      : loader_(loader), layer_(std::move(layer)), shown_(layer_->frame.value_or(0)), wanted_(shown_) {}

  double frames_per_second = 10;

  [[nodiscard]] const Layer& layer() const { return *layer_; }
  [[nodiscard]] std::size_t size() const { return layer_->files.size(); }
  [[nodiscard]] std::size_t shown() const { return shown_; }
  /// The frame that the user has gone to, which may not be there yet.
  [[nodiscard]] std::size_t place() const { return is_playing_ ? shown_ : wanted_; }
  [[nodiscard]] bool is_playing() const { return is_playing_; }
  [[nodiscard]] bool is_busy() const { return is_playing_ || (wanted_ != shown_ && !has_failed_); }

  void play(bool on);
  /// These stop the playing.
  void seek(std::size_t frame);
  /// Round from the last frame to the first, and back.
  void step(int frames) { seek((place() + size() + frames) % size()); }

  /// Gives the layer the wanted frame, under the same steps and colours, if it is ready. A frame that fails stops the
  /// playing, and its error is thrown.
  bool advance();

 private:
  void want(std::size_t frame);
  void read_ahead();
  bool stage(Pipeline& current);

  Loader& loader_;
  LayerPtr layer_;
  std::size_t shown_;
  std::size_t wanted_;
  bool is_playing_ = false;
  bool has_failed_ = false;
  std::map<std::size_t, LoadJob> ahead_;
  std::shared_ptr<Pipeline> staged_;  ///< The wanted frame, while its steps run.
  std::chrono::steady_clock::time_point due_;
};

}  // namespace cloudsieve
