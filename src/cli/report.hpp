#pragma once

#include <string>

#include "scene/scene.hpp"

namespace cloudsieve {

/// The counts, box, fields and steps of a scene, for people.
std::string text_report(Scene& scene);

/// The same as one line of JSON.
std::string json_report(Scene& scene);

}  // namespace cloudsieve
