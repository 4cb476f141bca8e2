// Rasters and volumes, as Python's types.

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <cloudsieve/cloudsieve.hpp>

#include "python/binding.hpp"

namespace cs = cloudsieve;

void bind_rasters(nb::module_& module) {
  using enum cs::CellReduction;
  nb::enum_<cs::CellReduction>(module, "CellReduction")
      .value("mean", mean)
      .value("min", min)
      .value("max", max)
      .value("count", count)
      .value("density", density);
  nb::class_<cs::RasterOptions>(module, "RasterOptions")
      .def(nb::init<double, std::string, cs::CellReduction, double>());
  nb::class_<cs::VolumeOptions>(module, "VolumeOptions")
      .def(nb::init<double, double, std::vector<std::array<double, 2>>>());
  nb::class_<cs::GeoRaster>(module, "GeoRaster")
      .def("columns", &cs::GeoRaster::columns)
      .def("cell", &cs::GeoRaster::cell)
      .def("west", &cs::GeoRaster::west)
      .def("north", &cs::GeoRaster::north)
      .def("bytes", &cs::GeoRaster::bytes, nb::rv_policy::reference_internal)
      .def("write", cs::write_raster, WithoutGil());
  nb::class_<cs::VolumeReport>(module, "VolumeReport")
      .def_ro("above", &cs::VolumeReport::above)
      .def_ro("below", &cs::VolumeReport::below)
      .def_ro("area", &cs::VolumeReport::area)
      .def_ro("area_unmatched", &cs::VolumeReport::area_unmatched)
      .def_ro("cubic_metres", &cs::VolumeReport::cubic_metres)
      .def_ro("difference", &cs::VolumeReport::difference)
      .def_ro("warnings", &cs::VolumeReport::warnings);

  using Cloud = const cs::Cloud&;
  using Options = const cs::VolumeOptions&;
  const auto raster = [](Cloud cloud, const cs::RasterOptions& options, std::uintptr_t stream) {
    return cs::raster_of(cloud, options, stream_of(stream));
  };
  const auto over_rim = [](Cloud cloud, Options options, std::uintptr_t stream) {
    return cs::volume_over_rim(cloud, options, stream_of(stream));
  };
  const auto over_level = [](Cloud cloud, double level, Options options, std::uintptr_t stream) {
    return cs::volume_over_level(cloud, level, options, stream_of(stream));
  };
  const auto against = [](Cloud cloud, Cloud base, Options options, std::uintptr_t stream) {
    return cs::volume_against(cloud, base, options, stream_of(stream));
  };
  module.def("raster_of", raster, WithoutGil())
      .def("volume_over_rim", over_rim, WithoutGil())
      .def("volume_over_level", over_level, WithoutGil())
      .def("volume_against", against, WithoutGil());
}
