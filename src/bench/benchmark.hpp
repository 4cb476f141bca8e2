#pragma once

#include <optional>
#include <string>
#include <vector>

#include "document/session.hpp"

namespace cloudsieve {

/// The flags of `cloudsieve bench` alone, as docs/performance.md describes them.
struct BenchOptions {
  std::string points;
  int frames = 300;
  std::string slider = "z";
  bool orbit = false;
  bool panel = false;
  bool baseline = false;
  bool new_points = false;
  std::optional<double> cell;
};

/// One layer, how it is drawn, and what to time.
struct Benchmark : SavedLayer, BenchOptions {
  std::optional<Backend> backend;
  Look look;
  View view;
  Size size;
  std::vector<SavedLayer> other_layers;  ///< They are drawn too.
};

struct BenchResult {
  std::string json;
  std::string table;
  std::vector<std::string> warnings;
};

/// Runs the viewer's own frame code, in a context of its own with no window.
BenchResult run_benchmark(const Benchmark& options);

}  // namespace cloudsieve
