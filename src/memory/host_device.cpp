#include "memory/host_device.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cstring>

#include "core/parallel.hpp"
#include "core/table.hpp"

namespace cloudsieve {
namespace {

class HostEvent final : public Event {
 public:
  void record() override { time_ = std::chrono::steady_clock::now(); }
  [[nodiscard]] bool reached() const override { return true; }
  [[nodiscard]] double milliseconds_since(const Event& start) const override {
    return std::chrono::duration<double, std::milli>(time_ - dynamic_cast<const HostEvent&>(start).time_).count();
  }

 private:
  std::chrono::steady_clock::time_point time_;
};

/// Work is done by the time each call returns.
class HostDevice final : public Device {
 public:
  HostDevice() : Device(Backend::cpu) {}

  [[nodiscard]] std::string name() const override { return fmt::format("{} CPU cores", core_count()); }
  [[nodiscard]] void* stream() const override { return nullptr; }
  Allocation allocate(std::size_t bytes) override { return HostBytes(bytes).share(); }
  Allocation allocate_pinned(std::size_t bytes) override { return allocate(bytes); }
  std::unique_ptr<Event> make_event() override { return std::make_unique<HostEvent>(); }
  void copy(void* to, const void* from, std::size_t bytes) override {
    if (bytes > 0) std::memcpy(to, from, bytes);
  }
  void fill(void* to, std::uint8_t value, std::size_t bytes) override { std::memset(to, value, bytes); }
  void wait() override {}
};

}  // namespace

std::unique_ptr<Device> open_host_device() { return std::make_unique<HostDevice>(); }

}  // namespace cloudsieve
