#include "core/progress.hpp"

namespace cloudsieve {

Progress part_of(const Progress& progress, double from, double to) {
  if (!progress) return {};
  return [=](double done) { progress(from + (to - from) * done); };
}

}  // namespace cloudsieve
