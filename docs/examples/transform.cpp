// Turns and moves some points, drops those that end up below the ground, and downloads the rest.

#include <cloudsieve/cloudsieve.hpp>
#include <cstdio>

int main() try {
  const std::vector<float> x{1, 2, 3}, y{0, 0, 1}, z{5, 0, 7};
  cloudsieve::Cloud cloud(cloudsieve::Points::on_host(x.size()).field("x", x).field("y", y).field("z", z));
  cloud.set_steps({{"rotate", "z:90"}, {"translate", "10,0,-1"}, {"range", "z:0:"}});
  const std::vector<std::array<double, 3>> kept = cloud.positions<double>().download();
  for (const auto& point : kept) std::printf("%g %g %g\n", point[0], point[1], point[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
