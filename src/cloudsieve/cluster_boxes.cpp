#include "cloudsieve/detail/state.hpp"
#include "pipeline/boxes.hpp"

namespace cloudsieve::v1 {

using namespace detail;

static_assert(sizeof(ClusterBoxes::Upright) == sizeof(UprightBox) && sizeof(Bounds) == sizeof *BoxArrays{}.bounds);

ClusterBoxes Cloud::cluster_boxes(Stream stream) const {
  State& state = *Access::state_of(*this);
  return state.with_pipeline([&](Pipeline& pipeline) {
    const Mapping mapping(*pipeline.cloud().engine().device);
    const MeasuredBoxes measured(pipeline);
    const auto listed = [&]<class T>(T* BoxArrays::* member) {
      return state.result(measured.size() * sizeof(T), stream, [&](std::byte* memory) {
        BoxArrays arrays{};
        arrays.*member = reinterpret_cast<T*>(memory);
        measured.write(arrays);
      });
    };
    return ClusterBoxes{Array<std::int64_t>(listed(&BoxArrays::cluster)),
                        Array<std::int64_t>(listed(&BoxArrays::points)), Array<Bounds>(listed(&BoxArrays::bounds)),
                        Array<std::array<double, 3>>(listed(&BoxArrays::centroid)),
                        Array<ClusterBoxes::Upright>(listed(&BoxArrays::upright))};
  });
}

}  // namespace cloudsieve::v1
