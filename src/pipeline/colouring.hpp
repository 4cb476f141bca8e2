#pragma once

#include <string>
#include <vector>

#include "pipeline/resident_cloud.hpp"

namespace cloudsieve {

/// What points are coloured by.
struct Colouring {
  std::string name;  ///< "rgb", or a field.
  Paint::Kind kind = Paint::Kind::scalar;
  std::vector<ColumnPtr> columns;  ///< Three for rgb, and otherwise one.

  bool operator==(const Colouring&) const = default;
};

/// `name` is a field, or else "rgb", "height" or "class". An empty one takes the cloud's colours, or failing that
/// height.
Colouring choose_colouring(const ResidentCloud& cloud, const Schema& schema, const std::string& name, bool by_rank);

}  // namespace cloudsieve
