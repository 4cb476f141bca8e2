#include "document/session_file.hpp"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <glm/trigonometric.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "document/references.hpp"
#include "document/settings.hpp"
#include "document/volume_json.hpp"
#include "formats/output_file.hpp"
#include "formats/sequence.hpp"
#include "steps/against.hpp"
#include "steps/json.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

/// Runs `read` on the key's value, if there is one, and puts the key before any message.
template <class Read>
void with_key(const Json& object, const std::string& key, Read read) {
  try {
    if (object.contains(key)) read(object[key]);
  } catch (const Json::exception& error) {
    throw Error(R"("{}": {})", key, message_of(error));
  } catch (const Error& error) {
    throw Error(R"("{}": {})", key, error.what());
  }
}

const Json::array_t& list_in(const Json& value) {
  if (!value.is_array()) throw Error("expected a list");
  return value.get_ref<const Json::array_t&>();
}

glm::dvec3 point_in(const Json& value) {
  if (list_in(value).size() != 3) throw Error("expected a point as [x, y, z]");
  return vector_of(value.get<std::array<double, 3>>());
}

Json json_of(glm::dvec3 point) { return {point.x, point.y, point.z}; }

Camera camera_in(const Json& value) {
  require_keys(value, {"target", "distance", "heading", "tilt", "perspective", "up"});
  const Camera camera{.target = point_in(value.at("target")),
                      .distance = value.at("distance").get<double>(),
                      .heading = glm::radians(value.value("heading", 0.0)),
                      .tilt = glm::radians(value.value("tilt", 0.0)),
                      .perspective = value.value("perspective", true),
                      .up_axis = static_cast<Up>(choice_of(up_names, value.value("up", "z")))};
  if (!(camera.distance > 0)) throw Error("the distance must be above 0");
  if (std::abs(value.value("tilt", 0.0)) > 90) throw Error("the tilt is from -90 to 90");
  return camera;
}

Profile profile_in(const Json& value) {
  require_keys(value, {"from", "to", "thickness", "level", "exaggeration"});
  const auto end = [&](const char* key) {
    if (list_in(value.at(key)).size() != 2) throw Error(R"(expected "{}" as [x, y])", key);
    return value[key].get<std::array<double, 2>>();
  };
  Profile profile{{end("from"), end("to"), value.at("thickness").get<double>()}, value.value("exaggeration", 1.0)};
  // Before it is made level, since it may be stood upright again.
  profile.section.check();
  if (value.contains("level")) profile.section.level = value["level"].get<double>();
  const auto [least, most] = Profile::exaggeration_limits;
  if (profile.exaggeration < least || profile.exaggeration > most)
    throw Error("the exaggeration is from {} to {}", least, most);
  return profile;
}

Json json_of(const Profile& profile) {
  const auto& [from, to, thickness, level] = profile.section;
  Json json{{"from", from}, {"to", to}, {"thickness", thickness}, {"exaggeration", profile.exaggeration}};
  if (level) json["level"] = *level;
  return json;
}

template <class Part>
void read_settings(const Json& look, std::span<const Setting<Part>> settings, Part& part) {
  for (const Setting<Part>& setting : settings) {
    with_key(look, std::string(setting.name), [&](const Json& value) {
      setting.set(part, value.is_string() ? value.get<std::string>() : value.dump());
    });
  }
}

/// Either may be null, and then its keys are refused.
void read_look(const Json& json, Colours* colours, Look* look) {
  std::vector<std::string_view> names;
  if (colours != nullptr) std::ranges::transform(colour_settings(), std::back_inserter(names), &Setting<Colours>::name);
  if (look != nullptr) std::ranges::transform(look_settings(), std::back_inserter(names), &Setting<Look>::name);
  require_keys(json, names);
  if (colours != nullptr) read_settings(json, colour_settings(), *colours);
  if (look != nullptr) read_settings(json, look_settings(), *look);
}

glm::dmat4 matrix_in(const Json& value) {
  if (list_in(value).size() != 16) throw Error("expected 16 numbers, row by row");
  glm::dmat4 matrix;
  for (int i = 0; i < 16; ++i) matrix[i % 4][i / 4] = value[i].get<double>();
  if (glm::transpose(matrix)[3] != glm::dvec4(0, 0, 0, 1)) throw Error("the last row must be 0, 0, 0, 1");
  if (!std::isnormal(glm::determinant(matrix))) throw Error("it must have an inverse");
  return matrix;
}

/// The keys that version 1 has at its top, and version 2 in each layer.
SavedLayer cloud_in(const Json& json, const fs::path& folder) {
  SavedLayer layer;
  with_key(json, "files", [&](const Json& files) {
    for (const Json& file : list_in(files)) {
      require_keys(file, {"path", "hidden"});
      const auto name = file.at("path").get<std::string>();
      if (file.value("hidden", false)) layer.hidden.push_back(layer.files.size());
      layer.files.push_back(names_sample(name) ? name : name_in_folder(folder, name));
    }
  });
  if (layer.files.empty()) throw Error(R"("files" must name a point cloud)");
  with_key(json, "columns", [&](const Json& names) { layer.columns = names.get<std::vector<std::string>>(); });
  with_key(json, "frame", [&](const Json& frame) {
    // How many a recording has is not known until it is read.
    const bool is_recorded = is_recording(layer.files[0]) || (layer.files.size() == 1 && json.contains("topic"));
    if (is_recorded && !frame.is_number_unsigned()) throw Error("expected a frame's number, from 0");
    if (!is_recorded && (!frame.is_number_unsigned() || frame >= layer.files.size()))
      throw Error("expected a place in the list of files, from 0 to {}", layer.files.size() - 1);
    layer.frame = frame.get<std::size_t>();
  });
  with_key(json, "steps", [&](Json steps) {
    std::vector<bool> red;
    for (std::size_t i = 0; i < list_in(steps).size(); ++i) {
      red.push_back(steps[i].value("show-rejected", false));
      steps[i].erase("show-rejected");
    }
    layer.steps = read_in(folder, steps_in(steps));
    for (std::size_t i = 0; i < red.size(); ++i) layer.steps[i].shows_rejected = red[i];
  });
  return layer;
}

void read_choice(const Json& json, SavedLayer& layer) {
  FrameChoice& choice = layer.choice;
  with_key(json, "frames", [&](const Json& frames) { choice.frames = parse_frames(frames.get<std::string>()); });
  with_key(json, "trail", [&](const Json& trail) {
    if (!trail.is_number_unsigned() || trail < 1 || trail > max_trail)
      throw Error("expected from 1 to {} frames", with_commas(max_trail));
    layer.trail = trail.get<std::size_t>();
  });
  with_key(json, "topic", [&](const Json& topic) { choice.topic = topic.get<std::string>(); });
  with_key(json, "fixed-frame", [&](const Json& name) { choice.fixed_frame = name.get<std::string>(); });
  with_key(json, "drop-zero-range", [&](const Json& drops) { choice.drop_zero = drops.get<bool>(); });
}

void write_choice(const SavedLayer& layer, Json& json) {
  const FrameChoice& choice = layer.choice;
  if (choice.frames) json["frames"] = to_text(*choice.frames);
  if (layer.trail > 1) json["trail"] = layer.trail;
  if (!choice.topic.empty()) json["topic"] = choice.topic;
  if (!choice.fixed_frame.empty()) json["fixed-frame"] = choice.fixed_frame;
  if (choice.drop_zero) json["drop-zero-range"] = true;
}

SavedLayer layer_in(const Json& json, const fs::path& folder) {
  require_keys(json, {"name", "hidden", "files", "columns", "frame", "frames", "trail", "topic", "fixed-frame",
                      "drop-zero-range", "steps", "matrix", "look", "volumes"});
  SavedLayer layer = cloud_in(json, folder);
  read_choice(json, layer);
  with_key(json, "name", [&](const Json& name) { layer.name = name.get<std::string>(); });
  with_key(json, "hidden", [&](const Json& hidden) { layer.visible = !hidden.get<bool>(); });
  with_key(json, "matrix", [&](const Json& matrix) { layer.matrix = matrix_in(matrix); });
  with_key(json, "look", [&](const Json& look) { read_look(look, &layer.colours, nullptr); });
  with_key(json, "volumes", [&](const Json& list) { layer.volumes = volumes_in(list); });
  return layer;
}

std::vector<SavedLayer> layers_in(const Json& list, const fs::path& folder) {
  if (list_in(list).size() > max_layers) throw Error("there may be at most {} layers", max_layers);
  std::vector<SavedLayer> layers;
  for (const Json& layer : list) {
    try {
      layers.push_back(layer_in(layer, folder));
    } catch (const Error& error) {
      throw Error("layer {}: {}", layers.size() + 1, error.what());
    }
  }
  return layers;
}

MeasuredPoint measured_point_in(const Json& value, std::size_t layers) {
  if (!value.is_object()) return {point_in(value)};
  require_keys(value, {"at", "layer"});
  const Json& layer = value.at("layer");
  if (!layer.is_number_unsigned() || layer >= layers)
    throw Error(R"("layer": expected a place in the list of layers, from 0 to {})", layers - 1);
  return {point_in(value.at("at")), layer.get<std::size_t>()};
}

Session session_in(const Json& json, const fs::path& folder) {
  if (json.contains("cloudsieve_recipe")) throw Error("this is a recipe, not a session; give it after --recipe");
  const bool is_one_layer = require_version(json, "session", session_version) == 1;
  Session session;
  if (is_one_layer) {
    require_keys(
        json, {"cloudsieve_session", "note", "files", "columns", "frame", "steps", "camera", "look", "measurements"});
    session.layers = {cloud_in(json, folder)};
  } else {
    require_keys(json, {"cloudsieve_session", "note", "layers", "camera", "look", "measurements", "profile"});
    with_key(json, "layers", [&](const Json& list) { session.layers = layers_in(list, folder); });
    if (session.layers.empty()) throw Error(R"("layers" must hold a layer)");
  }
  check_references(session.layers);
  check_volume_bases(session.layers);
  with_key(json, "camera", [&](const Json& camera) { session.up = session.camera.emplace(camera_in(camera)).up_axis; });
  with_key(json, "look", [&](const Json& look) {
    read_look(look, is_one_layer ? &session.layers[0].colours : nullptr, &session.look);
  });
  with_key(json, "profile", [&](const Json& profile) { session.profile = profile_in(profile); });
  with_key(json, "measurements", [&](const Json& measurements) {
    for (const Json& points : list_in(measurements)) {
      if (list_in(points).size() != 2 && points.size() != 3) throw Error("each has two or three points");
      Measurement& measurement = session.measurements.emplace_back();
      for (const Json& point : points) measurement.push_back(measured_point_in(point, session.layers.size()));
    }
  });
  return session;
}

/// With links followed, as they will be when the session is read.
std::string name_from(const fs::path& folder, const std::string& name) {
  if (names_sample(name)) return name;
  const std::string relative = name_from_folder(folder, name);
  return names_sample(relative) ? "./" + relative : relative;
}

template <class Part>
Json json_of(std::span<const Setting<Part>> settings, const Part& part) {
  Json json;
  for (const Setting<Part>& setting : settings) {
    const std::string value = setting.get(part);
    json[std::string(setting.name)] = setting.form.empty() || setting.form == "N" ? Json::parse(value) : Json(value);
  }
  return json;
}

Json json_of(const SavedLayer& layer, const fs::path& folder) {
  if (layer.steps.size() > max_steps) throw Error("a session's layer may hold at most {} steps", max_steps);
  Json json;
  if (!layer.name.empty()) json["name"] = layer.name;
  if (!layer.visible) json["hidden"] = true;
  for (const std::string& file : layer.files) json["files"].push_back({{"path", name_from(folder, file)}});
  for (const std::size_t hidden : layer.hidden) json["files"][hidden]["hidden"] = true;
  if (!layer.columns.empty()) json["columns"] = layer.columns;
  if (layer.frame) json["frame"] = *layer.frame;
  write_choice(layer, json);
  json["steps"] = Json::array();
  for (const Step& step : written_in(folder, layer.steps)) {
    json["steps"].push_back(entry_of(step));
    if (step.shows_rejected) json["steps"].back()["show-rejected"] = true;
  }
  for (int i = 0; i < 16 && layer.matrix != glm::dmat4(1); ++i) json["matrix"].push_back(layer.matrix[i % 4][i / 4]);
  json["look"] = json_of(colour_settings(), layer.colours);
  if (!layer.volumes.empty()) json["volumes"] = volumes_json(layer.volumes);
  return json;
}

Json json_of(const Session& session, const fs::path& folder) {
  Json json{{"cloudsieve_session", session_version}};
  for (const SavedLayer& layer : session.layers) json["layers"].push_back(json_of(layer, folder));
  if (const auto& camera = session.camera) {
    json["camera"] = {{"target", json_of(camera->target)},
                      {"distance", camera->distance},
                      {"heading", glm::degrees(camera->heading)},
                      {"tilt", glm::degrees(camera->tilt)},
                      {"perspective", camera->perspective},
                      {"up", choices_in(up_names)[static_cast<std::size_t>(camera->up_axis)]}};
  }
  json["look"] = json_of(look_settings(), session.look);
  if (session.profile) json["profile"] = json_of(*session.profile);
  for (const Measurement& points : session.measurements) {
    Json& list = json["measurements"].emplace_back();
    for (const MeasuredPoint& point : points) {
      const Json at = json_of(point.position);
      list.push_back(point.layer == 0 ? at : Json{{"at", at}, {"layer", point.layer}});
    }
  }
  return json;
}

}  // namespace

bool names_json(const fs::path& file) { return lower_case(file.extension().native()) == ".json"; }

bool is_recipe(const fs::path& file) {
  return read_json(file, [](const Json& json) { return json.contains("cloudsieve_recipe"); });
}

Session read_session(const fs::path& file, Addresses addresses) {
  Session session =
      read_json(file, [&](const Json& json) { return session_in(json, fs::canonical(file).parent_path()); });
  std::vector<fs::path> names;
  for (const SavedLayer& layer : session.layers) {
    names.insert(names.end(), layer.files.begin(), layer.files.end());
    std::ranges::move(files_referred_to(layer.steps), std::back_inserter(names));
  }
  if (addresses == Addresses::refused) refuse_addresses(file, names);
  return session;
}

void write_session(const Session& session, const fs::path& file, bool force) {
  std::string text;
  try {
    text = json_of(session, fs::weakly_canonical(fs::absolute(file)).parent_path()).dump(2) + "\n";
  } catch (const Json::type_error&) {
    throw Error("{}: JSON cannot hold a file's or field's name that is not UTF-8; rename it", file.string());
  }
  if (text.size() > max_json_bytes) throw Error("a session may be at most {} bytes long", with_commas(max_json_bytes));
  OutputFile output(file, force);
  output.write(text);
  output.commit();
}

}  // namespace cloudsieve
