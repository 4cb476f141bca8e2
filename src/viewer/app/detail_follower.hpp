#pragma once

#include <chrono>
#include <map>

#include "viewer/app/loading.hpp"

namespace cloudsieve {

/// Gives each layer that is too large to hold the points that the camera looks at. They are read once it has come to
/// rest, and appear only when their steps are done.
class DetailFollower {
 public:
  explicit DetailFollower(Loader& loader) : loader_(loader) {}

  /// Every frame. While the user `is_at_work`, dragging or in a dialog, no layer's points change. An error is thrown
  /// once for each view.
  void update(const Layers& layers, const Camera& camera, Size size, bool is_at_work);
  [[nodiscard]] bool is_busy() const;

 private:
  using Clock = std::chrono::steady_clock;

  struct Viewpoint {
    Camera camera;
    Size size;
    glm::dmat4 placing{1};  ///< From the files' coordinates.
    bool operator==(const Viewpoint&) const = default;
  };
  struct Read {
    Loader::Loaded points;
    bool is_full = false;
  };
  struct Following {
    Viewpoint wanted;
    Clock::time_point since;
    bool is_settled = false;
    bool is_stale = false;  ///< Whether the job is for an earlier view.
    std::optional<Job<Read>> job;
    std::shared_ptr<Pipeline> staged;  ///< While its steps run.
  };

  void follow(Layer& layer, Following& following, const Viewpoint& view, bool is_at_work);
  void start(const Layer& layer, Following& following);

  Loader& loader_;
  std::map<std::shared_ptr<Atlas>, Following> following_;
};

}  // namespace cloudsieve
