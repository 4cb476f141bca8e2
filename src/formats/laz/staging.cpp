#include "formats/laz/staging.hpp"

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

#include "core/parallel.hpp"

namespace cloudsieve::formats::laz {

/// A piece, for the length of a scope.
class Staging::Loan {
 public:
  explicit Loan(Staging& staging) : staging_(staging) {
    staging.queue_->adopt_thread();
    std::unique_lock lock(staging.mutex_);
    staging.returned_.wait(lock, [&] { return !staging.free_.empty(); });
    piece_ = std::move(staging.free_.back());
    staging.free_.pop_back();
  }
  ~Loan() {
    const std::scoped_lock lock(staging_.mutex_);
    staging_.free_.push_back(std::move(piece_));
    staging_.returned_.notify_one();
  }
  Loan(const Loan&) = delete;
  Loan& operator=(const Loan&) = delete;

  [[nodiscard]] char* bytes() const { return piece_.bytes; }

  void copy(void* to, const void* from, std::size_t bytes) const {
    staging_.queue_->copy(to, from, bytes);
    piece_.copied->record();
    while (!piece_.copied->reached()) std::this_thread::yield();
  }

 private:
  Staging& staging_;
  Piece piece_;
};

Staging::Staging(std::unique_ptr<Device> queue) : queue_(std::move(queue)) {
  const std::size_t pieces = std::min<std::size_t>(core_count(), 32) + 2;
  pinned_ = queue_->allocate_pinned(pieces * piece_bytes);
  for (std::size_t i = 0; i < pieces; ++i) {
    free_.push_back({reinterpret_cast<char*>(pinned_.get()) + i * piece_bytes, queue_->make_event()});
  }
}

void Staging::upload(void* to, std::size_t bytes, const std::function<void(std::span<char>, std::size_t)>& fill) {
  const Loan piece(*this);
  for (std::size_t done = 0; done < bytes; done += piece_bytes) {
    const std::size_t length = std::min(piece_bytes, bytes - done);
    fill({piece.bytes(), length}, done);
    piece.copy(static_cast<char*>(to) + done, piece.bytes(), length);
  }
}

void Staging::upload(void* to, const void* from, std::size_t bytes) {
  upload(to, bytes, [&](std::span<char> piece, std::size_t offset) {
    std::memcpy(piece.data(), static_cast<const char*>(from) + offset, piece.size());
  });
}

void Staging::download(const void* from, std::size_t bytes, const std::function<void(std::string_view)>& take) {
  const Loan piece(*this);
  for (std::size_t done = 0; done < bytes; done += piece_bytes) {
    const std::size_t length = std::min(piece_bytes, bytes - done);
    piece.copy(piece.bytes(), static_cast<const char*>(from) + done, length);
    take({piece.bytes(), length});
  }
}

void Staging::download(void* to, const void* from, std::size_t bytes) {
  auto* next = static_cast<char*>(to);
  download(from, bytes, [&](std::string_view piece) { next += piece.copy(next, piece.size()); });
}

}  // namespace cloudsieve::formats::laz
