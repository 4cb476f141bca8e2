#include "viewer/app/playback.hpp"

#include <thread>

namespace cloudsieve {
namespace {

constexpr std::size_t frames_ahead = 4;
constexpr std::chrono::milliseconds longest_wait(12);

}  // namespace

void Playback::play(bool on) {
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

void Playback::read_ahead() {
  const auto distance_to = [&](std::size_t frame) { return (frame + size() - wanted_) % size(); };
  std::erase_if(ahead_, [&](const auto& job) { return distance_to(job.first) > frames_ahead; });
  // Scrubbing must not start readings faster than the abandoned ones stop.
  if (loader_.sweep() > frames_ahead) return;
  const bool has_wanted = wanted_ == shown_ || staged_ || has_failed_;
  for (std::size_t i = has_wanted ? 1 : 0; i <= frames_ahead && i < size(); ++i) {
    const std::size_t frame = (wanted_ + i) % size();
    ahead_.try_emplace(frame, loader_, std::span(layer_->files).subspan(frame, 1), layer_->columns, false);
  }
}

bool Playback::stage(Pipeline& current) {
  if (!staged_) {
    if (!ahead_.contains(wanted_)) return false;
    staged_ = ahead_.at(wanted_).take();
    if (!staged_) return false;
    ahead_.erase(wanted_);
  }
  staged_->set_steps(current.steps());
  // Each neighbour step starts when the last has ended, and short ones should not each cost a frame of the window.
  const auto deadline = std::chrono::steady_clock::now() + longest_wait;
  for (staged_->evaluate(); staged_->stack().done() < current.steps().size(); staged_->evaluate()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    staged_->poll();
  }

  if (!current.colour_range() && current.colouring().kind == Paint::Kind::scalar && current.wait_for_numbers().kept > 0)
    current.set_colour_range(current.numbers().colour_range);
  staged_->set_colouring(current.colouring().name, current.is_by_rank());
  staged_->set_colour_range(current.colour_range());
  staged_->wait_for_numbers();
  return true;
}

bool Playback::advance() {
  using namespace std::chrono;
  if (is_playing_ && (wanted_ == shown_ || has_failed_)) want((wanted_ + 1) % size());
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
  const auto now = steady_clock::now();
  if (is_playing_ && now < due_) return false;
  const auto period = duration_cast<steady_clock::duration>(duration<double>(1 / frames_per_second));
  due_ = (now - due_ < period && is_playing_ ? due_ : now) + period;
  layer_->frame = shown_ = wanted_;
  layer_->pipeline = std::move(staged_);
  return true;
}

}  // namespace cloudsieve
