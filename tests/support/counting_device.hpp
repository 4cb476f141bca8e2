#pragma once

#include <memory>
#include <new>
#include <optional>
#include <vector>

#include "memory/device.hpp"
#include "memory/host_device.hpp"

namespace cloudsieve {

/// The CPU, with a count of what would stall a GPU's frame, and memory that runs out on demand.
class CountingDevice final : public Device {
 public:
  struct Counts {
    std::size_t readbacks = 0;  ///< Copies from the device's memory to memory that is not pinned.
    std::size_t waits = 0;
    std::size_t allocations = 0;

    bool operator==(const Counts&) const = default;
  };

  CountingDevice() : Device(Backend::cpu) {}

  Counts counts;
  /// So many allocations from now succeed, and then one throws std::bad_alloc, which empties this.
  std::optional<std::size_t> allocations_left;

  [[nodiscard]] std::string name() const override { return host_->name(); }
  [[nodiscard]] void* stream() const override { return nullptr; }
  std::unique_ptr<Event> make_event() override { return host_->make_event(); }
  void fill(void* to, std::uint8_t value, std::size_t bytes) override { host_->fill(to, value, bytes); }
  void wait() override { ++counts.waits; }

  Allocation allocate(std::size_t bytes) override {
    ++counts.allocations;
    if (allocations_left && (*allocations_left)-- == 0) {
      allocations_left.reset();
      throw std::bad_alloc();
    }
    Allocation memory = host_->allocate(bytes);
    pieces_.push_back({memory, memory.get(), bytes});
    return memory;
  }
  Allocation allocate_pinned(std::size_t bytes) override { return allocate(bytes); }

  void copy(void* to, const void* from, std::size_t bytes) override {
    if (owns(from) && !owns(to)) ++counts.readbacks;
    host_->copy(to, from, bytes);
  }

 private:
  struct Piece {
    std::weak_ptr<std::byte> memory;
    const std::byte* start;
    std::size_t bytes;
  };

  [[nodiscard]] bool owns(const void* address) const {
    for (const auto& [memory, start, bytes] : pieces_) {
      if (!memory.expired() && address >= start && address < start + bytes) return true;
    }
    return false;
  }

  std::unique_ptr<Device> host_ = open_host_device();
  std::vector<Piece> pieces_;
};

}  // namespace cloudsieve
