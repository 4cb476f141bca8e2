#pragma once

#include <nanobind/nanobind.h>

#include <string>

#include "cloudsieve/types.hpp"
#include "core/interruption.hpp"

namespace nb = nanobind;

/// Files name their fields in any encoding, so bytes that are not UTF-8 make the round trip as os.fsdecode's do.
template <>
struct nb::detail::type_caster<std::string> {
  NB_TYPE_CASTER(std::string, const_name("str"))

  bool from_python(handle text, std::uint8_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const object encoded = steal(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
    if (encoded.is_valid()) {
      value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    } else {
      PyErr_Clear();
    }
    return encoded.is_valid();
  }
  static handle from_cpp(const std::string& text, rv_policy /*policy*/, cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  }
};

/// Lets a signal's handler, such as that of Ctrl+C, stop the call with its exception.
struct HeedingSignals : cloudsieve::Interruptible {
  HeedingSignals()
      : Interruptible([] {
          const nb::gil_scoped_acquire gil;
          if (PyErr_CheckSignals() != 0) throw nb::python_error();
        }) {}
};

/// Every call into the library may be long, or wait for the device.
using WithoutGil = nb::call_guard<nb::gil_scoped_release, HeedingSignals>;

/// DLPack's 1 and 2 are CUDA's own handles for the two default streams.
inline cloudsieve::v1::Stream stream_of(std::uintptr_t handle) {
  return reinterpret_cast<cloudsieve::v1::Stream>(handle);  // NOLINT(performance-no-int-to-ptr)
}

void bind_frames(nb::module_& module);
void bind_rasters(nb::module_& module);
void bind_scene(nb::module_& module);
