// Recordings and folders of frames, as Python's types.

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <cloudsieve/cloudsieve.hpp>

#include "python/binding.hpp"

namespace cs = cloudsieve;

void bind_frames(nb::module_& module) {
  using Reader = cs::FrameReader;
  nb::class_<cs::FrameOptions>(module, "FrameOptions").def(nb::init<std::string, std::string, bool>());
  const auto together = [](const Reader& reader, std::size_t first, std::size_t last) {
    Reader::Frame frame = reader.together(first, last);
    return std::tuple(std::move(frame.cloud), frame.stamp, std::move(frame.frame_id));
  };
  nb::class_<Reader>(module, "FrameReader")
      .def_static("of_files", &Reader::of_files, WithoutGil())
      .def("size", &Reader::size)
      .def("topic", &Reader::topic)
      .def("times", &Reader::times)
      .def("together", together, WithoutGil())
      .def("filter", &Reader::filter, WithoutGil());
  module.def("cloud_topics", cs::cloud_topics, WithoutGil());
}
