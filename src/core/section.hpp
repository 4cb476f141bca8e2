#pragma once

#include <array>
#include <optional>

#include "core/matrix.hpp"

namespace cloudsieve {

/// A thin slice of space. An upright one stands on a line in plan, and ends where that does. A level one has no ends.
struct Section {
  std::array<double, 2> from{};
  std::array<double, 2> to{};
  double thickness = 1;
  std::optional<double> level;  ///< If set, it lies flat about this height, and the line plays no part.

  [[nodiscard]] double length() const;
  /// Takes a position to its place in the section, and then its distance from the middle plane. The place is chainage
  /// and elevation, or x and y if it is level.
  [[nodiscard]] Matrix frame() const;
  /// The points that lie in it once `placement` has moved them.
  [[nodiscard]] std::array<Band, 2> bands(const Matrix& placement) const;

  /// Moved away from whoever sees `from` on the left, or upward if it is level.
  [[nodiscard]] Section stepped(double distance) const;
  /// Anticlockwise about the middle of its line.
  [[nodiscard]] Section turned(double degrees) const;

  /// Throws a UsageError if it has no thickness or no length.
  void check() const;

  bool operator==(const Section&) const = default;
};

}  // namespace cloudsieve
