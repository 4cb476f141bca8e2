#pragma once

#include <array>

#include "compute/algorithms.hpp"
#include "compute/views.hpp"

namespace cloudsieve {

/// The points of a mask, in clusters by a column of any type. One whose value is no whole number from `first` to
/// `first + count - 1` is in none.
struct ClusteredPoints {
  PositionView position;
  ColumnView cluster;
  MaskView mask;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

/// Each takes more passes than the one before, and gives what that does too.
enum class BoxDetail : std::uint8_t { aligned, upright, centroids };

/// The tightest box round a cluster that is turned only about z.
struct UprightBox {
  std::array<double, 3> centre;
  std::array<double, 3> size;  ///< The length is not less than the width.
  double degrees;              ///< From x to its length, anticlockwise: above -90, and up to 90.
};

/// In device memory, with an element for each cluster that has points, in the order of their numbers. Any may be null.
struct BoxArrays {
  std::int64_t* cluster;
  std::int64_t* points;
  std::array<double, 6>* bounds;  ///< The least corner, and then the greatest.
  std::array<double, 3>* centroid;
  UprightBox* upright;
};

/// As in a Projection.
struct BoxView {
  std::array<double, 3> origin;
  std::array<std::array<float, 4>, 3> rows;
  bool perspective;
  float near;
  std::array<float, 2> size;
};

/// What glMultiDrawArraysIndirect and shaders/cluster_box.vert read. The instances follow it.
struct BoxDraws {
  /// A box that spans fewer pixels is drawn as its outline, for which one quad does.
  static constexpr float least_pixels = 10;
  static constexpr std::uint32_t quad_vertices = 6;
  static constexpr std::uint32_t box_vertices = 12 * quad_vertices;

  struct Command {
    std::uint32_t vertices;
    std::uint32_t instances;
    std::uint32_t first_vertex;
    std::uint32_t first_instance;
  };
  /// A corner and the three edges from it, after the view's rows. An outline has its least and its greatest pixel.
  struct Instance {
    std::array<std::array<float, 3>, 4> vectors;
    std::uint32_t cluster;
  };

  Command outlines;
  Command boxes;
};

/// A box for every cluster, by a segmented reduction. Nothing depends on the order of the points, and nothing waits:
/// how many boxes there are stays on the device. `work` is device memory that carries them from call to call.
class Boxing : public Algorithms {
 public:
  using Algorithms::Algorithms;

  [[nodiscard]] virtual std::size_t work_bytes(const ClusteredPoints& points, BoxDetail detail) const = 0;
  virtual void enclose(const ClusteredPoints& points, BoxDetail detail, std::byte* work) = 0;

  /// Writes the draws of the boxes that are in view. There is room for an instance for each cluster that has points.
  virtual void place(const ClusteredPoints& points, BoxDetail detail, std::byte* work, const BoxView& view,
                     BoxDraws* draws) = 0;

  /// After BoxDetail::centroids. Returns where the number of boxes is, and must come before list().
  virtual const std::uint64_t* count(const ClusteredPoints& points, std::byte* work) = 0;
  virtual void list(const ClusteredPoints& points, std::byte* work, const BoxArrays& arrays) = 0;
};

}  // namespace cloudsieve
