// Scenes and pictures, as Python's types.

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <cloudsieve/cloudsieve.hpp>

#include "python/binding.hpp"

namespace cs = cloudsieve;

void bind_scene(nb::module_& module) {
  using Vector = std::array<double, 3>;
  using Settings = std::map<std::string, std::string>;
  using Scene = cs::Scene;
  nb::enum_<cs::View>(module, "View")
      .value("iso", cs::View::iso)
      .value("top", cs::View::top)
      .value("front", cs::View::front)
      .value("side", cs::View::side);
  nb::class_<cs::Look>(module, "Look")
      .def(nb::init<std::string, cs::View, std::optional<cs::Bounds>, Settings>(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg());
  nb::class_<Scene::Box>(module, "Box").def(nb::init<Vector, Vector, double, Scene::Color, std::string>());
  nb::class_<Scene::Line>(module, "Line").def(nb::init<std::vector<Vector>, Scene::Color>());
  nb::class_<Scene::Overlay>(module, "Overlay").def(nb::init<std::vector<Scene::Box>, std::vector<Scene::Line>>());
  nb::class_<Scene::Camera>(module, "Camera")
      .def(nb::init<Vector, Vector, bool>())
      .def_ro("eye", &Scene::Camera::eye)
      .def_ro("target", &Scene::Camera::target)
      .def_ro("perspective", &Scene::Camera::perspective);
  const auto add = [](Scene& scene, const cs::Cloud& cloud, const std::string& name, const Settings& settings) {
    scene.layers.push_back({cloud, name, "", settings});
  };
  nb::class_<Scene>(module, "Scene")
      .def(nb::init<>())
      .def("add", add, nb::keep_alive<1, 2>())
      .def_rw("overlay", &Scene::overlay)
      .def_rw("camera", &Scene::camera);
  nb::class_<cs::Image>(module, "Image")
      .def("__init__",
           [](cs::Image* image, int width, int height, const nb::bytes& rgb) {
             new (image) cs::Image{width, height, {rgb.c_str(), rgb.c_str() + rgb.size()}};
           })
      .def("rgb", [](const cs::Image& image) { return nb::bytearray(image.rgb.data(), image.rgb.size()); });
  module.def("render", cs::render_scene, WithoutGil()).def("write_png", cs::write_png, WithoutGil());
}
