// A fountain whose particles live in the cloud's own VBOs. Their number grows with every frame, and the box and the
// threshold, the faster three quarters, follow them. Without a GPU the same code runs on the CPU.
//
// usage: particles [FRAMES [BIRTHS_PER_FRAME [LAST_FRAME.png]]]

#include <cloudsieve/viewer.hpp>
#include <cmath>
#include <cstdio>
#include <string>

constexpr float gravity = 9.81F;
constexpr float seconds_per_frame = 1.0F / 60;
constexpr std::size_t max_particles = 20'000'000;

struct Advance {
  float *x, *y, *z, *vx, *vy, *vz, *speed;
  std::size_t first_newborn;

  __host__ __device__ void operator()(std::size_t i) const {
    if (i >= first_newborn || z[i] < 0) launch(i);
    vz[i] -= gravity * seconds_per_frame;
    x[i] += vx[i] * seconds_per_frame;
    y[i] += vy[i] * seconds_per_frame;
    z[i] += vz[i] * seconds_per_frame;
    speed[i] = sqrtf(vx[i] * vx[i] + vy[i] * vy[i] + vz[i] * vz[i]);
  }

  // Multiples of irrational numbers spread the directions evenly.
  __host__ __device__ void launch(std::size_t i) const {
    const auto spread = [i](double step) { return static_cast<float>(fmod(i * step, 1.0)); };
    const float outwards = 1 + 2 * spread(0.8191725134);
    const float heading = 6.2831853F * spread(0.6710436067);
    x[i] = y[i] = z[i] = 0;
    vx[i] = outwards * cosf(heading);
    vy[i] = outwards * sinf(heading);
    vz[i] = 9 + spread(0.5497004779);
  }
};

__global__ void advance_all(Advance advance, std::size_t count) {
  if (const std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count) advance(i);
}

void simulate(cloudsieve::Cloud& cloud, std::size_t births) {
  const std::size_t before = cloud.size();
  const std::size_t count = std::min(before + births, max_particles);
  const cloudsieve::Mapped mapped = cloud.map(count);
  const auto field = [&](const char* name) { return mapped.field<float>(name); };
  const Advance advance{field("x"),  field("y"),  field("z"),     field("vx"),
                        field("vy"), field("vz"), field("speed"), before};
  if (cloud.memory() == cloudsieve::Memory::cuda) {
    advance_all<<<count / 256 + 1, 256>>>(advance, count);
  } else {
    for (std::size_t i = 0; i < count; ++i) advance(i);
  }
}

int main(int argc, char** argv) try {
  const long frames = argc > 1 ? std::stol(argv[1]) : -1;
  const std::size_t births = argc > 2 ? std::stoul(argv[2]) : 500;
  const cloudsieve::Look look{"speed", cloudsieve::View::iso, cloudsieve::Bounds{{-6, -6, 0}, {6, 6, 5}}};

  cloudsieve::Cloud cloud({{"x"}, {"y"}, {"z"}, {"vx"}, {"vy"}, {"vz"}, {"speed"}});
  cloud.set_steps({{"range", "speed:p25:"}});
  cloudsieve::Window window(cloud, look);
  for (long frame = 0; frame != frames; ++frame) {
    simulate(cloud, births);
    if (!window.draw()) break;
  }

  std::printf("%zu of %zu particles, up to %.2f m high\n", cloud.count(), cloud.size(), cloud.bounds().value().max[2]);
  if (argc > 3) write_png(render(cloud, look, 1280, 720), argv[3]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
