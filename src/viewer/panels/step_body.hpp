#pragma once

#include "viewer/app/workspace.hpp"
#include "viewer/tools/shape.hpp"

namespace cloudsieve {

/// The widgets under a card's title, which make the user's edits to `step`.
struct StepBody {
  Workspace& workspace;
  std::string name;  ///< "step 1"
  Step& step;
  const Numbers::OfStep& numbers;
  bool is_selected;  ///< Only then does a box show its numbers, which keeps a stack of them short.

  void draw();

 private:
  /// As the command line would have it. A bad one becomes the workspace's notice.
  void set_argument(const std::string& argument);
  void argument_box();
  void inside_or_outside();

  void threshold(RangeStep range);
  void classes(const ClassStep& listed);
  void voxels(VoxelStep voxel);
  void statistical_outliers(SorStep sor);
  void radius_outliers(RadiusStep radius);
  void outlier_values(std::array<const char*, 2> labels, std::array<const char*, 2> tips,
                      const std::optional<std::string>& dragged);

  // In shape_body.cpp.
  void box(Shape shape);
  void slab(Shape shape);
};

}  // namespace cloudsieve
