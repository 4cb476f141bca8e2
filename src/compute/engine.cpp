#include "compute/engine.hpp"

#include <utility>

namespace cloudsieve {

Engine::Engine(std::unique_ptr<Device> opened)
    : device(std::move(opened)),
      arranging(algorithms_for<Arranging>(*device)),
      deriving(algorithms_for<Deriving>(*device)),
      labelling(algorithms_for<Labelling>(*device)),
      masking(algorithms_for<Masking>(*device)),
      splatting(algorithms_for<Splatting>(*device)),
      statistics(algorithms_for<Statistics>(*device)) {}

}  // namespace cloudsieve
