#include <cloudsieve/viewer.hpp>
#include <optional>

#include "python/binding.hpp"

namespace {

namespace cs = cloudsieve;

/// Python closes a window by a call, since it does not know when an object will go.
struct ClosableWindow {
  ClosableWindow(const cs::Scene& scene, const cs::Look& look) : window(std::in_place, scene, look) {}
  cs::Window& open() {
    if (!window) throw cs::UsageError("the window has been closed");
    return *window;
  }

  std::optional<cs::Window> window;
};

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_viewer, module) {
  nb::class_<ClosableWindow>(module, "Window")
      .def(nb::init<const cs::Scene&, const cs::Look&>(), WithoutGil())
      .def(
          "draw", [](ClosableWindow& self) { return self.window && self.window->draw(); }, WithoutGil())
      .def(
          "wait", [](ClosableWindow& self, double seconds) { self.open().wait(seconds); }, WithoutGil())
      .def("set_overlay",
           [](ClosableWindow& self, const cs::Scene::Overlay& overlay) { self.open().set_overlay(overlay); })
      .def("set_camera", [](ClosableWindow& self, const cs::Scene::Camera& camera) { self.open().set_camera(camera); })
      .def("camera", [](ClosableWindow& self) { return self.open().camera(); })
      .def("close", [](ClosableWindow& self) { self.window.reset(); }, WithoutGil());
}
// NOLINTEND(performance-unnecessary-value-param)
