#pragma once

#include <cstddef>

namespace cloudsieve {

/// Only advice, for memory that is about to be filled: faulting in small pages takes as long as a whole pass over them.
void prefer_huge_pages(void* start, std::size_t bytes);

/// A string or a vector of so many zeros.
template <class Container>
Container large_zeros(std::size_t size) {
  Container zeros;
  zeros.reserve(size);
  prefer_huge_pages(zeros.data(), size * sizeof(typename Container::value_type));
  zeros.resize(size);
  return zeros;
}

}  // namespace cloudsieve
