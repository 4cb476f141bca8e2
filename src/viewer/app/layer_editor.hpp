#pragma once

#include <functional>
#include <optional>

#include "core/section.hpp"
#include "document/measurement.hpp"
#include "pipeline/boxes.hpp"
#include "pipeline/inspect.hpp"
#include "viewer/app/camera_rig.hpp"
#include "viewer/app/notice.hpp"
#include "viewer/app/prompt.hpp"

namespace cloudsieve {

/// What a click in the picture does.
enum class Tool : std::uint8_t { inspect, distance, angle, lasso, section, classify, volume, align };

struct InspectedPoint {
  PointFacts facts;
  MeasuredPoint place;
  std::optional<PickedCluster> cluster;
};

/// What the user is working on. It is no part of the document, and is neither saved nor undone.
struct Focus {
  std::size_t layer = 0;  ///< The id of the one that the panels show.
  Tool tool = Tool::inspect;
  std::optional<std::size_t> step;      ///< The one whose handles show.
  std::optional<std::size_t> revealed;  ///< A new step, to keep in sight.
  std::optional<InspectedPoint> inspected;
  std::optional<Section> section;  ///< One for the profile to show next.
  std::size_t volume = 0;          ///< Which of the layer's the volume tool edits,
  bool adds_volume = false;        ///< unless it draws another.
};

/// One layer, as the cards, the handles and the colour controls are handed it.
struct LayerEditor {
  Layer& layer;
  Focus& focus;
  CameraRig& rig;
  Notice& notice;
  const Layers& layers;  ///< All of them, this one too.
  Prompt& prompt;

  [[nodiscard]] Pipeline& pipeline() const { return *layer.pipeline; }

  void add_step(const Step& step) const;
  void edit_step(std::size_t index, const std::function<void(Step&)>& edit) const;
  void colour_by(const std::string& field) const;
};

}  // namespace cloudsieve
