#pragma once

#include <optional>
#include <vector>

#include "compute/engine.hpp"
#include "core/bounds.hpp"
#include "core/progress.hpp"
#include "pipeline/footprint.hpp"
#include "pipeline/mask.hpp"
#include "pipeline/resident_column.hpp"
#include "pipeline/source.hpp"

namespace cloudsieve {

class References;

enum class Order : std::uint8_t {
  spatial,  ///< Along a Morton curve within each segment, so that blocks are compact. For drawing and for Apply.
  file,     ///< As read: nothing is sorted, and the CPU copies nothing.
};

struct CloudOptions {
  Order order = Order::spatial;
  std::uint32_t segment_shift = Layout{}.segment_shift;  ///< At least 11, for one block.
  /// Its owner writes the columns, and may do so for every frame. It starts from an empty table, in file order.
  bool writable = false;
  std::uint64_t first_index = 0;  ///< Of a slice: the place in its file of its first point.
};

/// Points resident on a device. A field goes there when it is first used. Methods that return a view must be called
/// within a Mapping. Those that take a Progress work in short pieces, and call it in between, with the device idle and
/// no Mapping of their own, so that a window can draw a frame there. If it throws, the cloud is as it was.
class ResidentCloud {
 public:
  ResidentCloud(Engine& engine, Source source, CloudOptions options = {}, const Progress& progress = {});

  [[nodiscard]] Engine& engine() const { return engine_; }
  [[nodiscard]] Layout layout() const { return layout_; }
  /// What is known of the source. Its columns are not here but in the schema.
  [[nodiscard]] const Table& header() const { return header_; }
  [[nodiscard]] const Schema& schema() const { return schema_; }
  [[nodiscard]] std::uint64_t finite_points() const {
    return footprint_tracker_ ? footprint_tracker_->points() : finite_points_;
  }
  /// The points that have a finite position and that no Apply has dropped.
  [[nodiscard]] Mask& live() { return live_; }

  /// What its steps' references stand for. It can take another cloud's while it has no steps.
  [[nodiscard]] const std::shared_ptr<References>& references() const { return references_; }
  void share_references(std::shared_ptr<References> references) { references_ = std::move(references); }

  /// The fields that the source had.
  [[nodiscard]] const std::vector<Field>& source_fields() const { return source_fields_; }

  /// Brings the column to the device, unless it is there.
  void load(ResidentColumn& column, const Progress& progress = {});
  ColumnView view(ResidentColumn& column);
  /// It has no segments while points are in file order.
  ColumnView source_index() { return source_index_ ? source_index_->view() : ColumnView{}; }
  /// A column of each point's place in its own file, which differs from its source index in a slice, in a subset and in
  /// joined files.
  const ColumnPtr& places_in_file();
  PositionView position(const Schema& schema);
  /// These wait for the device.
  Footprint measure(const Schema& schema);
  std::uint64_t count(const Mask& mask);
  double value_at(ResidentColumn& column, std::uint32_t point);

  /// A writable cloud has header().size points, in a layout that may have room for more.
  [[nodiscard]] bool is_writable() const { return footprint_tracker_.has_value(); }
  /// What stands in for measure(), if it is writable.
  [[nodiscard]] FootprintTracker& footprint_tracker() { return *footprint_tracker_; }
  struct Storage {
    Layout layout;
    Schema schema;
    Mask live;
  };
  /// A copy of the columns with room for `capacity` points, which swap() makes the cloud's own.
  Storage enlarged(std::uint64_t capacity);
  void swap(Storage& storage);
  /// Takes in what has been written to the first `points` points. It neither waits nor allocates.
  void contents_changed(std::uint64_t points);

  [[nodiscard]] bool can_apply() const { return source_index_ != nullptr; }
  /// What undo() needs.
  struct Applied {
    Mask kept;
    Mask live;
    Schema schema;  ///< Those of its columns that were replaced are still in the old order.
  };
  /// Moves the points of `kept` to the front of each segment, in place and in order, and makes them the live ones.
  /// The columns of `schema` become the cloud's.
  Applied apply(const Mask& kept, Schema schema, const Progress& progress);
  /// Reverses the latest apply() that still stands.
  void undo(Applied& applied, const Progress& progress);

  /// One bit for each point of the source, in file order. Waits for the device.
  std::vector<std::uint8_t> in_file_order(const Mask& mask);
  /// The column's numbers in file order. Waits for the device.
  Column download(ResidentColumn& column);

 private:
  /// Runs one piece of long work, after which `done` of it is done.
  void piece(const Progress& progress, double done, const std::function<void()>& work);
  void take(Table table, const Progress& progress);
  void generate(Sample sample, const Progress& progress);
  void upload(ResidentColumn& column, const Progress& progress);
  void sort_spatially(const Progress& progress);
  void permute(ResidentColumn& column, std::uint32_t segment, const std::uint32_t* places, Move move, std::byte* spare);
  void gather(ResidentColumn& column, ResidentColumn& places, const Progress& progress);
  void partition(const Mask& kept, const Schema& schema, Move move, const Progress& progress);
  void index_columns();
  [[nodiscard]] std::vector<ColumnPtr> resident_columns(const Schema& schema) const;

  Engine& engine_;
  Layout layout_;
  Order order_;
  Table header_;
  std::vector<Field> source_fields_;
  Schema schema_;
  Mask live_;
  ColumnPtr source_index_;    ///< Each point's place in the source; null while that is its place here.
  ColumnPtr places_in_file_;  ///< Null until it is asked for.
  std::uint64_t first_index_;
  std::uint64_t finite_points_ = 0;
  std::optional<FootprintTracker> footprint_tracker_;
  std::shared_ptr<References> references_;
};

}  // namespace cloudsieve
