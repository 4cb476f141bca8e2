#include "cloudsieve/detail/look.hpp"

#include <algorithm>
#include <cmath>

#include "cloudsieve/detail/translation.hpp"
#include "render/settings.hpp"

namespace cloudsieve::v1::detail {
namespace {

engine::View engine_view(View view) {
  switch (view) {
    case View::top: return engine::View::top;
    case View::front: return engine::View::front;
    case View::side: return engine::View::side;
    default: return engine::View::iso;
  }
}

void set(Session& session, const std::string& name, const std::string& value) {
  if (name == "up") {
    session.up = static_cast<Up>(choice_of(up_names, value));
    return;
  }
  if (name == "perspective") {
    session.perspective = choice_of("false|true", value) == 1;
    return;
  }
  const auto setting = std::ranges::find(settings(), name, &Setting::name);
  if (setting != settings().end()) return setting->set(session, value);
  std::string names = "up, perspective";
  for (const Setting& known : settings()) names += fmt::format(", {}", known.name);
  throw engine::UsageError("there is no such setting; there are {}", names);
}

}  // namespace

Session session_for(const Look& look, const engine::Look& start) {
  for (std::size_t axis = 0; look.frame && axis < 3; ++axis) {
    const double side = look.frame->max[axis] - look.frame->min[axis];
    if (side < 0 || !std::isfinite(side)) refuse("the frame must be a finite box whose min is not above its max");
  }
  Session session{.colour = look.color, .look = start, .view = engine_view(look.view)};
  for (const auto& [name, value] : look.settings) {
    try {
      set(session, name, value);
    } catch (const engine::UsageError& error) {
      refuse("{} {}: {}", name, value, error.what());
    }
  }
  return session;
}

void colour(Pipeline& pipeline, const Session& session) {
  pipeline.set_colouring(session.colour, session.by_rank);
  pipeline.set_colour_range(session.colour_range);
}

}  // namespace cloudsieve::v1::detail
