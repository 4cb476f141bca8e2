#pragma once

#include <vector>

#include "formats/scratch_space.hpp"
#include "formats/write.hpp"

namespace cloudsieve::formats {

/// Slices that wait, on disk if they must, for a writer that cannot plan before it has seen them all.
class HeldSlices {
 public:
  /// With `holds_all`, the points that are not kept keep their places too.
  explicit HeldSlices(bool holds_all);

  void add(const Table& slice, const Selection& kept);

  struct Slice {
    Table table;
    Selection kept;
  };
  /// A few of the points, from which a writer makes the plan that it would make from all. They have each field's first
  /// value, its extremes, a NaN, and the values that lie furthest from each decimal grid.
  [[nodiscard]] Slice witnesses() const;

  [[nodiscard]] std::size_t size() const { return sizes_.size(); }
  [[nodiscard]] Slice at(std::size_t slice) const;

 private:
  [[nodiscard]] Table blank(std::size_t points) const;

  bool holds_all_;
  Table model_;
  ScratchSpace scratch_;
  std::vector<std::size_t> sizes_;
  std::vector<std::pair<std::string, bool>> witnesses_;  ///< One packed point, and whether it is kept.
};

}  // namespace cloudsieve::formats
