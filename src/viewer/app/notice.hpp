#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <new>
#include <string>
#include <vector>

namespace cloudsieve {

/// A few lines over the picture. News fades, and the others stay until they are dismissed.
struct Notice {
  enum class Kind : std::uint8_t { news, warning, problem };
  /// A button beneath the text, for the way out.
  struct Offer {
    std::string label;
    std::function<void()> accept;
  };

  std::string text;
  Kind kind = Kind::news;
  std::vector<Offer> offers;
  std::chrono::steady_clock::time_point time = std::chrono::steady_clock::now();

  /// Runs something that the user asked for. If it fails, this says why, and the window carries on.
  template <class Action>
  bool attempt(const Action& action) {
    try {
      action();
      return true;
    } catch (const std::bad_alloc&) {
      *this = {"There is not enough memory for that", Kind::problem};
    } catch (const std::exception& error) {
      *this = {error.what(), Kind::problem};
    }
    return false;
  }
};

}  // namespace cloudsieve
