// The table of steps, in the order of the help and of the viewer's menu. Each is defined in its file in kinds/.

#include "steps/step.hpp"

namespace cloudsieve {

extern const StepKind range_kind, class_kind, crop_kind, box_kind, slab_kind, lasso_kind, where_kind, voxel_kind,
    sor_kind, radius_kind, ground_kind, hag_kind, hag_surface_kind, normals_kind, shape_kind, plane_kind, cluster_kind,
    set_kind, strokes_kind, translate_kind, scale_kind, rotate_kind, matrix_kind, crs_kind, reproject_kind,
    against_kind, align_kind, distance_kind, m3c2_kind;

std::span<const StepKind* const> step_kinds() {
  static constexpr std::array table{&range_kind,   &class_kind,   &crop_kind,        &box_kind,     &slab_kind,
                                    &lasso_kind,   &where_kind,   &voxel_kind,       &sor_kind,     &radius_kind,
                                    &ground_kind,  &hag_kind,     &hag_surface_kind, &normals_kind, &shape_kind,
                                    &plane_kind,   &cluster_kind, &set_kind,         &strokes_kind, &translate_kind,
                                    &scale_kind,   &rotate_kind,  &matrix_kind,      &crs_kind,     &reproject_kind,
                                    &against_kind, &align_kind,   &distance_kind,    &m3c2_kind};
  return table;
}

}  // namespace cloudsieve
