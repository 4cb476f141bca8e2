#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "memory/device.hpp"

namespace cloudsieve {

/// Carries a few bytes from the device to the host without either waiting for the other. It holds one message.
class Mailbox {
 public:
  explicit Mailbox(Device& device) : device_(device), arrival_(device.make_event()) {}

  [[nodiscard]] bool is_in_flight() const { return bytes_ > 0; }
  /// Queues the copy. Nothing may be in flight.
  void post(const std::byte* from, std::size_t bytes);
  /// The message, once, if it has arrived; it stays valid until the next post.
  std::span<const std::byte> collect();

 private:
  Device& device_;
  std::unique_ptr<Event> arrival_;
  Allocation pinned_;
  std::size_t capacity_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace cloudsieve
