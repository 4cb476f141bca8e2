// The box of the bright points in an array of the caller's own structs, which is on the GPU and stays there.

#include <cloudsieve/cloudsieve.hpp>
#include <cstdio>

struct Hit {
  float x, y, z;
  unsigned short intensity;
};

cloudsieve::Bounds bright_box(const Hit* hits, std::size_t count, cudaStream_t stream) {
  cloudsieve::Cloud cloud(cloudsieve::Points::on_device(count, stream)
                              .interleaved(&hits->x, sizeof(Hit))
                              .field("intensity", &hits->intensity, sizeof(Hit)));
  cloud.set_steps({cloudsieve::range("intensity", 900, 65535)});
  return cloud.bounds().value_or(cloudsieve::Bounds{});
}

__global__ void make_ramp(Hit* hits) {
  const unsigned short column = threadIdx.x;
  hits[blockIdx.x * blockDim.x + column] = {1.0F * column, 1.0F * blockIdx.x, 0.5F * column, column};
}

int main() {
  Hit* hits = nullptr;
  if (const cudaError_t status = cudaMalloc(&hits, 1'000'000 * sizeof(Hit))) {
    std::fprintf(stderr, "needs a GPU: %s\n", cudaGetErrorString(status));
    return 1;
  }
  make_ramp<<<1000, 1000>>>(hits);
  const auto [min, max] = bright_box(hits, 1'000'000, nullptr);
  std::printf("%g %g %g to %g %g %g\n", min[0], min[1], min[2], max[0], max[1], max[2]);
  cudaFree(hits);
}
