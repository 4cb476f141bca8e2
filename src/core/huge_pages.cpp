#include "core/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace cloudsieve {

void prefer_huge_pages(void* start, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, start, bytes) != nullptr) madvise(start, bytes / page * page, MADV_HUGEPAGE);
}

}  // namespace cloudsieve
