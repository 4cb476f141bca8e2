#pragma once

#include <memory>
#include <optional>
#include <span>

#include "cloudsieve/cloud.hpp"
#include "pipeline/reference.hpp"

namespace cloudsieve::v1::detail {

/// The points that a cloud kept at one time, as the reference of other clouds.
class LentCloud final : public Reference {
 public:
  static std::shared_ptr<LentCloud> copy_of(const Cloud& cloud);

  LentCloud(std::string text, std::string name, int gpu) : Reference(std::move(text), std::move(name)), gpu_(gpu) {}

  /// The one that it was copied on, or -1.
  [[nodiscard]] int gpu() const { return gpu_; }
  /// There is no other copy.
  void release() override {}

 private:
  int gpu_;
};

/// Tells `references` of the clouds that the steps hold. Throws a UsageError for one that is on another GPU than `gpu`,
/// which is -1 for the CPU, and the current one if it is not given.
void make_known(std::span<const Step> steps, References& references, std::optional<int> gpu);

/// Pipeline::all_steps(), each with the cloud that it names.
std::vector<Step> steps_of(Pipeline& pipeline);

}  // namespace cloudsieve::v1::detail
