// The library as Python's types. The package beside this file is the interface that users see.

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <cloudsieve/cloudsieve.hpp>

#include "cloudsieve/detail/callers_cuda.hpp"
#include "formats/npy/axes.hpp"
#include "python/binding.hpp"

namespace {

namespace cs = cloudsieve;
using Path = std::filesystem::path;
using Names = std::vector<std::string>;
/// An array, and a name for each of its columns.
using Named = std::pair<Names, nb::ndarray<nb::ro>>;

/// In the order of cs::Type.
constexpr std::array dtypes{nb::dtype<std::int8_t>(),   nb::dtype<std::uint8_t>(),  nb::dtype<std::int16_t>(),
                            nb::dtype<std::uint16_t>(), nb::dtype<std::int32_t>(),  nb::dtype<std::uint32_t>(),
                            nb::dtype<std::int64_t>(),  nb::dtype<std::uint64_t>(), nb::dtype<float>(),
                            nb::dtype<double>()};

cs::Type type_of(nb::dlpack::dtype dtype, const std::string& name) {
  if (dtype == nb::dtype<bool>()) return cs::Type::uint8;
  for (std::size_t i = 0; i < dtypes.size(); ++i) {
    if (dtypes[i] == dtype) return static_cast<cs::Type>(i);
  }
  throw cs::UsageError('"' + name + "\" must hold integers, float32 or float64");
}

/// The package has checked the shapes. Device arrays are ready on the legacy default stream.
cs::Points points_in(const std::vector<Named>& arrays, bool on_gpu) {
  const std::size_t count = arrays.at(0).second.shape(0);
  cs::Points points = on_gpu ? cs::Points::on_device(count) : cs::Points::on_host(count);
  for (const auto& [names, array] : arrays) {
    const auto width = static_cast<std::int64_t>(array.itemsize());
    const auto* first = static_cast<const std::byte*>(array.data());
    for (const std::string& name : names) {
      if (name != "_") points.field({name, type_of(array.dtype(), name)}, first, array.stride(0) * width);
      if (array.ndim() > 1) first += array.stride(1) * width;
    }
  }
  return points;
}

/// A DLPack capsule that keeps `bytes` alive. With no type, it is of booleans.
nb::ndarray<> capsule_of(nb::handle bytes, std::optional<cs::Type> type, const std::vector<std::size_t>& shape,
                         int gpu) {
  return {nb::cast<const cs::Bytes&>(bytes).data(),
          shape.size(),
          shape.data(),
          bytes,
          nullptr,
          type ? dtypes.at(static_cast<std::size_t>(*type)) : nb::dtype<bool>(),
          nb::device::cuda::value,
          gpu};
}

auto guess_array(const std::vector<std::uint64_t>& shape, const cs::formats::npy::ValuesAt& values_at) {
  const cs::formats::npy::ArrayGuess guess = cs::formats::npy::guess_array(shape, values_at);
  return std::tuple{guess.axis, guess.names, guess.doubt};
}

void raise(const char* type, const std::string& message) {
  PyErr_SetObject(nb::module_::import_("cloudsieve._errors").attr(type).ptr(), nb::cast(message).ptr());
}

void bind_values(nb::module_& module) {
  nb::enum_<cs::Backend>(module, "Backend")
      .value("auto", cs::Backend::automatic)
      .value("cuda", cs::Backend::cuda)
      .value("cuda-copy", cs::Backend::cuda_copy)
      .value("cpu", cs::Backend::cpu);
  nb::enum_<cs::Type> types(module, "Type");
  int number = 0;
  for (const char* name :
       {"int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "float32", "float64"}) {
    types.value(name, static_cast<cs::Type>(number++));
  }

  using Corner = std::array<double, 3>;
  nb::class_<cs::Bounds>(module, "Bounds")
      .def(nb::init<Corner, Corner>())
      .def_ro("min", &cs::Bounds::min)
      .def_ro("max", &cs::Bounds::max);
  nb::class_<cs::Extremes>(module, "Extremes").def_ro("min", &cs::Extremes::min).def_ro("max", &cs::Extremes::max);
  nb::class_<cs::Field>(module, "Field").def_ro("name", &cs::Field::name).def_ro("type", &cs::Field::type);
  nb::class_<cs::Step>(module, "Step")
      .def(nb::init<std::string, std::string, bool, bool, std::string, std::string>())
      .def_ro("name", &cs::Step::name)
      .def_ro("argument", &cs::Step::argument)
      .def_ro("inverted", &cs::Step::inverted)
      .def_ro("enabled", &cs::Step::enabled)
      .def_ro("label_kept", &cs::Step::label_kept)
      .def_ro("label_rejected", &cs::Step::label_rejected)
      .def_prop_ro("holds_cloud", [](const cs::Step& step) { return step.lent != nullptr; })
      .def("share_cloud", [](cs::Step& step, const cs::Step& holder) { step.lent = holder.lent; });
  nb::class_<cs::ReadOptions>(module, "ReadOptions").def(nb::init<cs::Backend, Names>());
  nb::class_<cs::WriteOptions>(module, "WriteOptions")
      .def(nb::init<>())
      .def_rw("force", &cs::WriteOptions::force)
      .def_rw("mark", &cs::WriteOptions::mark)
      .def_rw("scores", &cs::WriteOptions::scores)
      .def_rw("indices", &cs::WriteOptions::indices)
      .def_rw("keep_organized", &cs::WriteOptions::keep_organized)
      .def_rw("fields", &cs::WriteOptions::fields)
      .def_rw("float32", &cs::WriteOptions::float32)
      .def_rw("las_scale", &cs::WriteOptions::las_scale);
  nb::class_<cs::Crs>(module, "Crs")
      .def_ro("name", &cs::Crs::name)
      .def_ro("epsg", &cs::Crs::epsg)
      .def_ro("horizontal_unit", &cs::Crs::horizontal_unit)
      .def_ro("vertical_unit", &cs::Crs::vertical_unit)
      .def_ro("wkt", &cs::Crs::wkt);
  nb::class_<cs::StepReport>(module, "StepReport")
      .def_ro("step", &cs::StepReport::step)
      .def_ro("kept", &cs::StepReport::kept)
      .def_ro("selected", &cs::StepReport::selected)
      .def_ro("findings", &cs::StepReport::findings)
      .def_ro("warnings", &cs::StepReport::warnings);
  nb::class_<cs::FilterReport>(module, "Filtered")
      .def_ro("points", &cs::FilterReport::points)
      .def_ro("kept", &cs::FilterReport::kept)
      .def_ro("warnings", &cs::FilterReport::warnings)
      .def_ro("steps", &cs::FilterReport::steps);
  nb::class_<cs::Bytes>(module, "Bytes")
      .def_prop_ro("size", &cs::Bytes::size)
      .def("capsule", capsule_of, nb::arg().none(), nb::arg(), nb::arg())
      .def(
          "copy_to",
          [](const cs::Bytes& bytes, const nb::ndarray<nb::c_contig, nb::device::cpu>& array) {
            if (array.nbytes() != bytes.size()) throw cs::UsageError("the array has the wrong size");
            bytes.copy_to_host(array.data());
          },
          WithoutGil());
}

void bind_cloud(nb::module_& module) {
  // DLPack does not say on which stream the owner of an array will next write or free it, so these wait for the copy.
  const auto create = [](const std::vector<Named>& arrays, bool on_gpu, cs::Backend backend) {
    cs::Cloud cloud(points_in(arrays, on_gpu), backend);
    cloud.wait();
    return cloud;
  };
  const auto assign = [](cs::Cloud& cloud, const std::vector<Named>& arrays, bool on_gpu) {
    cloud.assign(points_in(arrays, on_gpu));
    cloud.wait();
  };
  const auto mask = [](cs::Cloud& cloud, std::uintptr_t stream) { return cloud.mask(stream_of(stream)).bytes(); };
  const auto indices = [](cs::Cloud& cloud, std::uintptr_t stream) { return cloud.indices(stream_of(stream)).bytes(); };
  const auto rows = [](cs::Cloud& cloud, const Names& fields, cs::Type type, std::uintptr_t stream) {
    return cloud.rows(fields, type, stream_of(stream));
  };
  const auto all_rows = [](cs::Cloud& cloud, const Names& fields, cs::Type type, std::uintptr_t stream) {
    return cloud.all_rows(fields, type, stream_of(stream));
  };
  const auto cluster_boxes = [](cs::Cloud& cloud, std::uintptr_t stream) {
    auto [cluster, points, bounds, centroid, upright] = cloud.cluster_boxes(stream_of(stream));
    return std::tuple(std::move(cluster).bytes(), std::move(points).bytes(), std::move(bounds).bytes(),
                      std::move(centroid).bytes(), std::move(upright).bytes());
  };
  nb::class_<cs::Cloud>(module, "Cloud")
      .def_static("create", create, WithoutGil())
      .def("assign", assign, WithoutGil())
      .def("set_steps", &cs::Cloud::set_steps, WithoutGil())
      .def("steps", &cs::Cloud::steps)
      .def("size", &cs::Cloud::size)
      .def("fields", &cs::Cloud::fields)
      .def("field", &cs::Cloud::field)
      .def("warnings", &cs::Cloud::warnings)
      .def("backend", &cs::Cloud::backend)
      .def("gpu", &cs::Cloud::gpu)
      .def("count", &cs::Cloud::count, WithoutGil())
      .def("crs", &cs::Cloud::crs)
      .def("classes", &cs::Cloud::classes, WithoutGil())
      .def("report", &cs::Cloud::report, WithoutGil())
      .def("bounds", &cs::Cloud::bounds, WithoutGil())
      .def("extremes", &cs::Cloud::extremes, WithoutGil())
      .def("mask", mask, WithoutGil())
      .def("indices", indices, WithoutGil())
      .def("rows", rows, WithoutGil())
      .def("all_rows", all_rows, WithoutGil())
      .def("cluster_boxes", cluster_boxes, WithoutGil())
      .def("color_fields", &cs::Cloud::color_fields)
      .def("adopt_thread", &cs::Cloud::adopt_thread);
}

void bind_seamless(nb::module_& module) {
  nb::class_<cs::Seamless>(module, "Seamless")
      .def(nb::init<const std::vector<Path>&, const std::vector<cs::Step>&, const cs::ReadOptions&, const Path&>(),
           WithoutGil())
      .def("rounds", &cs::Seamless::rounds)
      .def("tasks_in", &cs::Seamless::tasks_in, WithoutGil())
      .def("run", &cs::Seamless::run, WithoutGil())
      .def("write", &cs::Seamless::write, WithoutGil());
}

}  // namespace

NB_MODULE(_core, module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const cs::UsageError& error) {
      raise("UsageError", error.what());
    } catch (const cs::Error& error) {
      raise("Error", error.what());
    }
  });
  // A script's clouds may well be alive when it ends.
  nb::set_leak_warnings(false);
  bind_values(module);
  bind_cloud(module);
  bind_seamless(module);
  bind_frames(module);
  bind_rasters(module);
  bind_scene(module);
  const auto on_gpu = [](int gpu, const nb::callable& action) {
    const cs::v1::detail::GpuScope scope(gpu);
    return action();
  };
  module.def("version", cs::version)
      .def("on_gpu", on_gpu)
      .def("check", cs::check)
      .def("read_recipe", cs::read_recipe, WithoutGil())
      .def("read_recipe_with_addresses", cs::read_recipe_with_addresses, WithoutGil())
      .def("limit_memory", cs::v1::limit_memory)
      .def("write_recipe", cs::write_recipe, WithoutGil())
      .def("read_all", cs::read_all, WithoutGil())
      .def("write", cs::write_with, WithoutGil())
      .def("filter", cs::filter_with, WithoutGil())
      .def("against_file", nb::overload_cast<const Path&, const std::vector<cs::Step>&>(cs::steps::against))
      .def("against_cloud", nb::overload_cast<const cs::Cloud&>(cs::steps::against), WithoutGil())
      .def("matrix_from", cs::steps::matrix_from)
      .def("guess_array", guess_array);
}
