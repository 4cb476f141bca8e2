#include "memory/mailbox.hpp"

#include <utility>

namespace cloudsieve {

void Mailbox::post(const std::byte* from, std::size_t bytes) {
  if (bytes > capacity_) {
    pinned_ = device_.allocate_pinned(2 * bytes);
    capacity_ = 2 * bytes;
  }
  device_.copy(pinned_.get(), from, bytes);
  arrival_->record();
  bytes_ = bytes;
}

std::span<const std::byte> Mailbox::collect() {
  if (!is_in_flight() || !arrival_->reached()) return {};
  return {pinned_.get(), std::exchange(bytes_, 0)};
}

}  // namespace cloudsieve
