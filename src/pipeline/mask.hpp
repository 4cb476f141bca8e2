#pragma once

#include "compute/views.hpp"
#include "memory/buffer.hpp"

namespace cloudsieve {

/// Owns what a MaskView shows. It starts with no point kept.
class Mask {
 public:
  Mask(Device& device, Layout layout)
      : bits_(device, std::size_t{layout.blocks()} * block_groups, Readers::device_and_opengl),
        counts_(device, layout.blocks() * sizeof(std::uint16_t), Readers::device),
        blocks_(layout.blocks()) {}

  /// Within a Mapping.
  [[nodiscard]] MaskView view() const { return {bits_.data<std::uint8_t>(), counts_.data<std::uint16_t>(), blocks_}; }
  [[nodiscard]] MaskView overwrite() {
    bits_.touch();
    return view();
  }
  void clear(Device& device) {
    bits_.touch();
    device.fill(counts_.data(), 0, counts_.bytes());
    device.fill(bits_.data(), 0, bits_.bytes());
  }
  GLuint vbo() { return bits_.vbo(); }

 private:
  Buffer bits_;
  Buffer counts_;
  std::uint32_t blocks_;
};

}  // namespace cloudsieve
