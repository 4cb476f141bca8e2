#include "viewer/app/playback.hpp"

#include <cmath>

#include "document/frames.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t frames_ahead = 4;
constexpr double usual_frames_per_second = 10;

}  // namespace

Playback::Playback(Loader& loader, LayerPtr layer)
    : loader_(loader),
      layer_(std::move(layer)),
      sequence_(sequence_of(*layer_)),
      pace_(times().empty() ? Pace{false, usual_frames_per_second} : Pace{true, 1}),
      shown_(layer_->frame.value_or(0)),
      wanted_(shown_) {}

std::span<const Nanoseconds> Playback::times() const {
  const std::span<const Nanoseconds> all = sequence_.times();
  return all.empty() || all.front() == all.back() ? all.first(0) : all;
}

const std::vector<std::string>* Playback::fixed_frames() {
  if (fixed_frames_) return &*fixed_frames_;
  const FrameInfo* frame = frame_info_of(layer_->pipeline->cloud().header());
  if (frame == nullptr) return &fixed_frames_.emplace();
  if (!finding_fixed_frames_)
    finding_fixed_frames_.emplace([own = *frame](const Progress&) { return own.recording->fixed_frames(own); });
  if (!finding_fixed_frames_->is_done()) return nullptr;
  // So that an error comes only once.
  std::vector<std::string>& names = fixed_frames_.emplace();
  return &(names = finding_fixed_frames_->take());
}

void Playback::start_clock() {
  started_ = Clock::now();
  started_from_ = times().empty() ? 0 : times()[shown_];
}

Nanoseconds Playback::recording_time() const {
  return started_from_ +
         std::llround(pace_.rate * std::chrono::duration<double, std::nano>(Clock::now() - started_).count());
}

void Playback::set_pace(Pace pace) {
  pace_ = pace;
  start_clock();
}

void Playback::play(bool on) {
  if (on && !is_playing_) start_clock();
  if (std::exchange(is_playing_, on) && !on) want(shown_);
}

void Playback::seek(std::size_t frame) {
  is_playing_ = false;
  want(frame);
}

void Playback::want(std::size_t frame) {
  if (frame == wanted_) return;
  wanted_ = frame;
  staged_.reset();
  has_failed_ = false;
}

void Playback::want_next() {
  std::size_t next = (wanted_ + 1) % size();
  is_late_ = pace_.is_timed && next != 0 && !has_failed_ && frame_at(times(), recording_time()) > next;
  if (is_late_) next = frame_at(times(), recording_time());
  want(next);
}

bool Playback::is_due() const {
  return pace_.is_timed && wanted_ > shown_ ? recording_time() >= times()[wanted_] : Clock::now() >= due_;
}

void Playback::read_ahead() {
  const auto distance_to = [&](std::size_t frame) { return (frame + size() - wanted_) % size(); };
  std::erase_if(ahead_, [&](const auto& job) { return distance_to(job.first) > frames_ahead; });
  // Scrubbing must not start readings faster than the abandoned ones stop.
  if (loader_.sweep() > frames_ahead) return;
  // While frames are being skipped, the next few are not the ones that will be wanted.
  const std::size_t reach = is_playing_ && is_late_ ? 0 : frames_ahead;
  const bool has_wanted = wanted_ == shown_ || staged_ || has_failed_;
  for (std::size_t i = has_wanted ? 1 : 0; i <= reach && i < size(); ++i) {
    const std::size_t frame = (wanted_ + i) % size();
    if (ahead_.contains(frame)) continue;
    const Sequence::Frame input = sequence_.at(frame);
    ahead_.try_emplace(frame, loader_, input.files, input.read, false);
  }
}

bool Playback::stage(Pipeline& current) {
  if (!staged_) {
    if (!ahead_.contains(wanted_)) return false;
    staged_ = ahead_.at(wanted_).take();
    if (!staged_) return false;
    ahead_.erase(wanted_);
  }
  if (!catch_up(*staged_, current)) return false;
  hold_colour_range(current);
  colour_alike(*staged_, current);
  return true;
}

bool Playback::advance() {
  using namespace std::chrono;
  if (is_playing_ && (wanted_ == shown_ || has_failed_)) want_next();
  read_ahead();
  if (wanted_ == shown_ || has_failed_) return false;
  try {
    if (!stage(*layer_->pipeline)) return false;
  } catch (...) {
    has_failed_ = true;
    is_playing_ = false;
    ahead_.erase(wanted_);
    staged_.reset();
    throw;
  }
  if (is_playing_ && !is_due()) return false;
  const auto now = Clock::now();
  const double frames_per_second = pace_.is_timed ? usual_frames_per_second * pace_.rate : pace_.rate;
  const auto period = duration_cast<Clock::duration>(duration<double>(1 / frames_per_second));
  due_ = (now - due_ < period && is_playing_ && !pace_.is_timed ? due_ : now) + period;
  const bool has_come_round = wanted_ < shown_;
  layer_->frame = shown_ = wanted_;
  if (has_come_round) start_clock();
  layer_->pipeline = std::move(staged_);
  return true;
}

}  // namespace cloudsieve
