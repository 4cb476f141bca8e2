#include "memory/uploader.hpp"

#include <algorithm>
#include <cstring>
#include <thread>

#include "core/parallel.hpp"
#include "memory/cuda_check.hpp"

namespace cloudsieve {
namespace {

constexpr std::size_t least_bytes = std::size_t{64} << 20;
constexpr std::size_t piece_bytes = std::size_t{1} << 20;
/// Each fills one of its two pieces while the GPU reads the other.
constexpr std::size_t workers = 8;

cudaMemoryType type_of(const void* memory) {
  cudaPointerAttributes attributes{};
  check_cuda(cudaPointerGetAttributes(&attributes, memory), "describe an address");
  return attributes.type;
}

}  // namespace

bool Uploader::is_quicker(const void* to, const void* from, std::size_t bytes) {
  return bytes >= least_bytes && type_of(from) == cudaMemoryTypeUnregistered && type_of(to) == cudaMemoryTypeDevice;
}

void Uploader::copy(void* to, const void* from, std::size_t bytes) {
  if (!pinned_) pinned_ = device_.allocate_pinned(2 * workers * piece_bytes);
  while (read_.size() < 2 * workers) read_.push_back(device_.make_event());
  parallel_for(workers, [&](std::size_t worker) {
    device_.adopt_thread();
    std::size_t piece = 2 * worker;
    for (std::size_t start = worker * piece_bytes; start < bytes; start += workers * piece_bytes, piece ^= 1) {
      std::byte* staged = pinned_.get() + piece * piece_bytes;
      const std::size_t length = std::min(piece_bytes, bytes - start);
      while (!read_[piece]->reached()) std::this_thread::yield();
      std::memcpy(staged, static_cast<const std::byte*>(from) + start, length);
      device_.copy(static_cast<std::byte*>(to) + start, staged, length);
      read_[piece]->record();
    }
  });
}

}  // namespace cloudsieve
