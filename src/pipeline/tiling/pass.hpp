#pragma once

#include <functional>

#include "pipeline/tiling/budget.hpp"
#include "pipeline/tiling/once.hpp"
#include "pipeline/tiling/tile_search.hpp"
#include "steps/settled.hpp"

namespace cloudsieve::tiling {

/// Takes some fields of the points of a slice that reach a step: the `rows` of the columns.
using TakeSlice = std::function<void(std::uint64_t first, std::span<const Column> columns, formats::Rows rows)>;
/// Gives it each slice of one file, in any order and on any threads.
using GiveSlices = std::function<void(std::span<const Field> fields, const TakeSlice& take)>;

/// For points with these fields.
SpillFormat spill_format(std::string name, std::vector<Field> fields, const Budget& budget);
void spill_file(ScratchSpace& scratch, const SpillFormat& format, std::size_t file, const GiveSlices& give);

/// What one step that reaches beyond the point needs to know of a whole cloud. The parts of its work come in the order
/// of their declarations. Each leaves its result in the scratch space, so the next may be another process's.
class Pass {
 public:
  /// The reference is asked for only once its own passes are done.
  Pass(ScratchSpace& scratch, std::string name, Planned step, std::size_t files, const Budget& budget,
       std::function<TiledReference()> reference);

  /// If not, it only has a bound to settle, and no tiles.
  [[nodiscard]] bool searches() const { return step_.plan.search != nullptr; }

  void gather(std::size_t file, const GiveSlices& give) const;
  void lay_out() const;
  [[nodiscard]] std::size_t tile_count() const { return tiles().size(); }
  /// Whether a tile holds points of a file, or has a say in what becomes of them.
  [[nodiscard]] bool matters_to(std::size_t tile, const std::function<bool(std::size_t file)>& is_wanted) const;
  void search(std::size_t tile, SharedEngine& engine, const Progress& progress) const;
  void settle() const;
  /// For the slices that make up so many points of a file, from `first` on.
  [[nodiscard]] std::shared_ptr<const Settled> settled_for(std::size_t file, std::uint64_t first,
                                                           std::uint64_t count) const;

 private:
  [[nodiscard]] bool links() const { return step_.step.kind->reach(step_.step).kind == Reach::Kind::links; }
  [[nodiscard]] bool has_computed_bound() const { return reach_of(step_.step).kind == Reach::Kind::cloud; }
  [[nodiscard]] const Spill& spill() const;
  [[nodiscard]] const std::vector<Tile>& tiles() const;
  [[nodiscard]] Scan scan_of_values() const;
  [[nodiscard]] std::vector<Number> settle_bounds() const;
  [[nodiscard]] Findings sum_up() const;
  [[nodiscard]] Settled read_settled() const;

  ScratchSpace& scratch_;
  std::string name_;
  Planned step_;
  std::size_t files_;
  Budget budget_;
  std::function<TiledReference()> reference_;
  SpillFormat format_;
  Found found_;
  Once<Spill> spill_;
  Once<std::vector<Tile>> tiles_;
  Once<Settled> settled_;  ///< All but the columns.
};

}  // namespace cloudsieve::tiling
