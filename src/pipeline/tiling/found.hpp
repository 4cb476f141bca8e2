#pragma once

// What a search found in each tile, kept so that it can be had again for a slice.

#include "compute/streamed_statistics.hpp"
#include "pipeline/tiling/layout.hpp"
#include "pipeline/tiling/spill.hpp"

namespace cloudsieve::tiling {

/// The rows of a tile's columns that are of one slice.
struct TileRows {
  std::uint32_t slice;
  std::vector<std::uint32_t> rows;
};

class Found {
 public:
  Found(ScratchSpace& scratch, const std::string& name, std::vector<Field> fields)
      : scratch_(scratch), name_(name + ".found"), fields_(std::move(fields)) {}

  [[nodiscard]] const std::vector<Field>& fields() const { return fields_; }

  /// `ranks` and `columns` have the tile's margin too, and `own` says which rows are not of that.
  void put(std::size_t tile, std::span<const TileRows> own, std::span<const std::uint32_t> ranks,
           std::span<const Column> columns) const;

  /// It may change a tile's values on their way.
  using Amend = std::function<void(std::vector<Column>& values)>;
  using AmendFor = std::function<Amend(std::size_t tile)>;
  /// By rank.
  [[nodiscard]] std::vector<Column> of_slice(const Spill& spill, std::uint32_t slice, std::span<const Tile> tiles,
                                             const AmendFor& amend_for = {}) const;
  [[nodiscard]] Scan scan(std::size_t tiles) const;

 private:
  struct Part;

  [[nodiscard]] ScratchSpace::Entry open(std::size_t tile) const;
  [[nodiscard]] static std::vector<Part> parts_of(const ScratchSpace::Entry& tile);
  [[nodiscard]] std::vector<Column> values_of(const ScratchSpace::Entry& tile, const Part& part, std::size_t first,
                                              std::size_t count) const;

  ScratchSpace& scratch_;
  std::string name_;
  std::vector<Field> fields_;
};

}  // namespace cloudsieve::tiling
