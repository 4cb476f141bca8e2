#include "bench/baseline.hpp"

#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/iterator/zip_iterator.h>

#include "compute/system.hpp"

namespace cloudsieve {
namespace {

struct InRange {
  ColumnView field;
  KeyRange range;
  HOST_DEVICE bool operator()(std::uint32_t point) const { return range.holds(field.key_at(point)); }
};

struct ThrustBaseline final : Baseline {
  using Baseline::Baseline;

  template <class T>
  std::uint32_t filter_as(const Segment& segment, InRange in_range, Bounds& box) {
    const auto in = [&](std::size_t axis) { return reinterpret_cast<const T*>(segment.position[axis]); };
    const auto out = [&](std::size_t axis) { return reinterpret_cast<T*>(segment.output[axis]); };
    const auto from = thrust::make_zip_iterator(in(0), in(1), in(2));
    const auto to = thrust::make_zip_iterator(out(0), out(1), out(2));
    const auto count =
        thrust::copy_if(policy(device_), from, from + segment.points, indices + segment.first_point, to, in_range) - to;
    for (std::size_t axis = 0; axis < 3 && count > 0; ++axis) {
      const auto ends = thrust::minmax_element(policy(device_), out(axis), out(axis) + count);
      box.min[axis] = device_.download(ends.first);
      box.max[axis] = device_.download(ends.second);
    }
    return count;
  }

  std::uint32_t filter(const Segment& segment, ScalarType position_type, const ColumnView& field, KeyRange range,
                       Bounds& box) override {
    if (position_type == ScalarType::int32) return filter_as<std::int32_t>(segment, {field, range}, box);
    if (position_type == ScalarType::float32) return filter_as<float>(segment, {field, range}, box);
    return filter_as<double>(segment, {field, range}, box);
  }
};

}  // namespace

template <>
std::unique_ptr<Baseline> make_algorithms<Baseline, this_system>(Device& device) {
  return std::make_unique<ThrustBaseline>(device);
}

}  // namespace cloudsieve
