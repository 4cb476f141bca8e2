#include "core/interruption.hpp"

#include <chrono>
#include <thread>
#include <utility>

namespace cloudsieve {
namespace {

using Clock = std::chrono::steady_clock;

/// A check may have to wait for the interpreter's lock.
constexpr std::chrono::milliseconds between_checks(50);

thread_local Progress current;

}  // namespace

Interruptible::Interruptible(std::function<void()> check)
    : before_(std::exchange(current, [check = std::move(check), owner = std::this_thread::get_id(),
                                      last = Clock::now()](double /*done*/) mutable {
        if (std::this_thread::get_id() != owner || Clock::now() - last < between_checks) return;
        check();
        last = Clock::now();
      })) {}

Interruptible::~Interruptible() { current = std::move(before_); }

Progress interruption() { return current; }

}  // namespace cloudsieve
