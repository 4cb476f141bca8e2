#include "cloudsieve/detail/look.hpp"

#include <algorithm>
#include <cmath>

#include "cloudsieve/detail/translation.hpp"
#include "document/settings.hpp"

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
    session.is_up_given = true;
    return;
  }
  if (name == "perspective") {
    session.perspective = choice_of("false|true", value) == 1;
    return;
  }
  std::string names = "up, perspective";
  for (const Setting<Colours>& setting : colour_settings()) {
    if (setting.name == name) return setting.set(session.layers[0].colours, value);
    names += fmt::format(", {}", setting.name);
  }
  for (const Setting<engine::Look>& setting : look_settings()) {
    if (setting.name == name) return setting.set(session.look, value);
    names += fmt::format(", {}", setting.name);
  }
  throw engine::UsageError("there is no such setting; there are {}", names);
}

template <class Set>
void set_each(const std::map<std::string, std::string>& settings, Set set) {
  for (const auto& [name, value] : settings) {
    try {
      set(name, value);
    } catch (const engine::UsageError& error) {
      refuse("{} {}: {}", name, value, error.what());
    }
  }
}

}  // namespace

Colours with_settings(Colours colours, const std::map<std::string, std::string>& settings) {
  set_each(settings, [&](const std::string& name, const std::string& value) {
    const auto setting = std::ranges::find(colour_settings(), name, &Setting<Colours>::name);
    if (setting == colour_settings().end()) throw engine::UsageError("a layer has only the settings of its colours");
    setting->set(colours, value);
  });
  return colours;
}

Session session_for(const Look& look, const engine::Look& start) {
  for (std::size_t axis = 0; look.frame && axis < 3; ++axis) {
    const double side = look.frame->max[axis] - look.frame->min[axis];
    if (side < 0 || !std::isfinite(side)) refuse("the frame must be a finite box whose min is not above its max");
  }
  Session session{.layers = {{.colours = {look.color}}}, .look = start, .view = engine_view(look.view)};
  set_each(look.settings, [&](const std::string& name, const std::string& value) { set(session, name, value); });
  return session;
}

}  // namespace cloudsieve::v1::detail
