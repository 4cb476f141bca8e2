#include <cloudsieve/viewer.hpp>
#include <optional>

#include "python/binding.hpp"

namespace {

namespace cs = cloudsieve;

/// Python closes a window by a call, since it does not know when an object will go.
struct ClosableWindow {
  ClosableWindow(cs::Cloud& cloud, const cs::Look& look) : window(std::in_place, cloud, look) {}
  std::optional<cs::Window> window;
};

}  // namespace

// NOLINTBEGIN(performance-unnecessary-value-param): the macro declares the parameter.
NB_MODULE(_viewer, module) {
  nb::class_<ClosableWindow>(module, "Window")
      .def(nb::init<cs::Cloud&, const cs::Look&>(), WithoutGil())
      .def(
          "draw", [](ClosableWindow& self) { return self.window && self.window->draw(); }, WithoutGil())
      .def(
          "wait", [](ClosableWindow& self, double seconds) { self.window.value().wait(seconds); }, WithoutGil())
      .def("close", [](ClosableWindow& self) { self.window.reset(); }, WithoutGil());
}
// NOLINTEND(performance-unnecessary-value-param)
