// The table of steps, in the order of the help and of the viewer's menu. Each is defined in its file in kinds/.

#include <algorithm>

#include "steps/groups.hpp"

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

std::vector<StepGroup> step_groups() {
  constexpr auto firsts =
      std::to_array<std::pair<std::string_view, const StepKind*>>({{"SELECT", &range_kind},
                                                                   {"THIN AND CLEAN", &voxel_kind},
                                                                   {"TERRAIN", &ground_kind},
                                                                   {"SHAPES AND OBJECTS", &normals_kind},
                                                                   {"EDIT", &set_kind},
                                                                   {"MOVE", &translate_kind},
                                                                   {"COMPARE", &against_kind}});
  const std::span kinds = step_kinds();
  const auto start = [&](std::size_t group) {
    return group < firsts.size() ? std::ranges::find(kinds, firsts[group].second) : kinds.end();
  };
  std::vector<StepGroup> groups(firsts.size());
  for (std::size_t i = 0; i < groups.size(); ++i) groups[i] = {firsts[i].first, {start(i), start(i + 1)}};
  return groups;
}

}  // namespace cloudsieve
