#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "formats/input_file.hpp"

namespace cloudsieve::formats::npy {

/// A Python literal. A dictionary's items are its keys and values in turn.
struct Literal {
  std::string text;
  std::vector<Literal> items;
  bool is_group = false;

  [[nodiscard]] const Literal& at(std::string_view key) const {
    for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
      if (items[i].text == key) return items[i + 1];
    }
    throw Error("the header has no '{}'", key);
  }
};

/// The header's dictionary, and where the array starts.
std::pair<Literal, std::uint64_t> read_header(const InputFile& file);

}  // namespace cloudsieve::formats::npy
