#pragma once

#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Gives a pipeline all new points on demand, as a library's caller does with each frame of a sensor.
class Sensor {
 public:
  /// Throws unless `frame` is a file's points, with a position that is computed on as it is.
  Sensor(Engine& engine, Source frame);

  [[nodiscard]] Pipeline& pipeline() { return pipeline_; }
  /// Copies every field from the host again. Nothing that was worked out from them is kept.
  void deliver();

 private:
  Table frame_;
  Pipeline pipeline_;
};

}  // namespace cloudsieve
