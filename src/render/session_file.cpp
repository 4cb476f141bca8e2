#include "render/session_file.hpp"

#include <glm/trigonometric.hpp>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/output_file.hpp"
#include "render/settings.hpp"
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

void read_look(const Json& look, Session& session) {
  std::vector<std::string_view> names;
  for (const Setting& setting : settings()) names.push_back(setting.name);
  require_keys(look, names);
  for (const Setting& setting : settings()) {
    with_key(look, std::string(setting.name), [&](const Json& value) {
      setting.set(session, value.is_string() ? value.get<std::string>() : value.dump());
    });
  }
}

Session session_in(const Json& json, const fs::path& folder) {
  if (json.contains("cloudsieve_recipe")) throw Error("this is a recipe, not a session; give it after --recipe");
  require_version(json, "session", session_version);
  require_keys(json,
               {"cloudsieve_session", "note", "files", "columns", "frame", "steps", "camera", "look", "measurements"});
  Session session;
  with_key(json, "files", [&](const Json& files) {
    for (const Json& file : list_in(files)) {
      require_keys(file, {"path", "hidden"});
      const auto name = file.at("path").get<std::string>();
      if (file.value("hidden", false)) session.hidden.push_back(session.files.size());
      session.files.push_back(names_sample(name) ? name : (folder / name).string());
    }
  });
  if (session.files.empty()) throw Error(R"("files" must name a point cloud)");
  with_key(json, "columns", [&](const Json& names) { session.columns = names.get<std::vector<std::string>>(); });
  with_key(json, "frame", [&](const Json& frame) {
    if (!frame.is_number_unsigned() || frame >= session.files.size())
      throw Error("expected a place in the list of files, from 0 to {}", session.files.size() - 1);
    session.frame = frame.get<std::size_t>();
  });
  with_key(json, "steps", [&](Json steps) {
    std::vector<bool> red;
    for (std::size_t i = 0; i < list_in(steps).size(); ++i) {
      red.push_back(steps[i].value("show-rejected", false));
      steps[i].erase("show-rejected");
    }
    session.steps = steps_in(steps);
    for (std::size_t i = 0; i < red.size(); ++i) session.steps[i].shows_rejected = red[i];
  });
  with_key(json, "camera", [&](const Json& camera) { session.up = session.camera.emplace(camera_in(camera)).up_axis; });
  with_key(json, "look", [&](const Json& look) { read_look(look, session); });
  with_key(json, "measurements", [&](const Json& measurements) {
    for (const Json& points : list_in(measurements)) {
      if (list_in(points).size() != 2 && points.size() != 3) throw Error("each has two or three points");
      std::ranges::transform(points, std::back_inserter(session.measurements.emplace_back()), point_in);
    }
  });
  return session;
}

/// With links followed, as they will be when the session is read.
std::string name_from(const fs::path& folder, const std::string& name) {
  if (names_sample(name)) return name;
  const fs::path path = fs::absolute(name);
  const fs::path whole = fs::weakly_canonical(path.parent_path()) / path.filename();
  const fs::path relative = whole.lexically_relative(folder);
  if (relative.empty() || *relative.begin() == "..") return whole;
  return names_sample(relative) ? "./" + relative.string() : relative.string();
}

Json json_of(const Session& session, const fs::path& folder) {
  Json json{{"cloudsieve_session", session_version}, {"files", Json::array()}};
  for (const std::string& file : session.files) json["files"].push_back({{"path", name_from(folder, file)}});
  for (const std::size_t hidden : session.hidden) json["files"][hidden]["hidden"] = true;
  if (!session.columns.empty()) json["columns"] = session.columns;
  if (session.frame) json["frame"] = *session.frame;
  json["steps"] = Json::array();
  for (const Step& step : session.steps) {
    json["steps"].push_back(entry_of(step));
    if (step.shows_rejected) json["steps"].back()["show-rejected"] = true;
  }
  if (const auto& camera = session.camera) {
    json["camera"] = {{"target", json_of(camera->target)},
                      {"distance", camera->distance},
                      {"heading", glm::degrees(camera->heading)},
                      {"tilt", glm::degrees(camera->tilt)},
                      {"perspective", camera->perspective},
                      {"up", choices_in(up_names)[static_cast<std::size_t>(camera->up_axis)]}};
  }
  for (const Setting& setting : settings()) {
    const std::string value = setting.get(session);
    json["look"][std::string(setting.name)] =
        setting.form.empty() || setting.form == "N" ? Json::parse(value) : Json(value);
  }
  for (const Measurement& points : session.measurements) {
    Json& list = json["measurements"].emplace_back();
    for (const glm::dvec3 point : points) list.push_back(json_of(point));
  }
  return json;
}

}  // namespace

bool names_json(const fs::path& file) { return lower_case(file.extension().native()) == ".json"; }

bool is_recipe(const fs::path& file) {
  return read_json(file, [](const Json& json) { return json.contains("cloudsieve_recipe"); });
}

Session read_session(const fs::path& file) {
  return read_json(file, [&](const Json& json) { return session_in(json, fs::canonical(file).parent_path()); });
}

void write_session(const Session& session, const fs::path& file, bool force) {
  if (session.steps.size() > max_steps) throw Error("a session may hold at most {} steps", max_steps);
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
