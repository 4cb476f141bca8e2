#include "document/volume_json.hpp"

#include "core/error.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

void read_base(const Json& base, MarkedVolume& volume) {
  if (base.is_number()) {
    volume.spec.base = Base::level;
    volume.spec.level = base.get<double>();
  } else if (const auto layer = base.is_string() ? layer_named(base.get<std::string>()) : std::nullopt) {
    volume.spec.base = Base::surface;
    volume.base_layer = *layer;
  } else if (base != "rim") {
    throw Error(R"(expected "base" as "rim", a height or "layer:N")");
  }
}

MarkedVolume volume_in(const Json& json) {
  require_keys(json, {"name", "cell", "fill", "base", "outline"});
  MarkedVolume volume{json.value("name", ""), {.cell = json.at("cell").get<double>(), .fill = json.value("fill", 0.0)}};
  read_base(json.at("base"), volume);
  for (const Json& corner : json.value("outline", Json::array())) {
    if (!corner.is_array() || corner.size() != 2) throw Error(R"(expected "outline" as a list of [x, y])");
    volume.spec.outline.push_back(corner.get<std::array<double, 2>>());
  }
  volume.spec.check();
  return volume;
}

}  // namespace

std::vector<MarkedVolume> volumes_in(const Json& list) {
  if (!list.is_array() || list.size() > max_volumes) throw Error("expected a list of at most {}", max_volumes);
  std::vector<MarkedVolume> volumes;
  for (const Json& entry : list) volumes.push_back(volume_in(entry));
  return volumes;
}

Json volumes_json(std::span<const MarkedVolume> volumes) {
  Json list = Json::array();
  for (const auto& [name, spec, base_layer] : volumes) {
    const Json base = spec.base == Base::level ? Json(spec.level)
                      : spec.base == Base::rim ? Json("rim")
                                               : Json(layer_text(base_layer));
    list.push_back({{"name", name}, {"cell", spec.cell}, {"fill", spec.fill}, {"base", base}});
    if (!spec.outline.empty()) list.back()["outline"] = spec.outline;
  }
  return list;
}

void check_volume_bases(std::span<const SavedLayer> layers) {
  for (std::size_t id = 0; id < layers.size(); ++id) {
    for (const MarkedVolume& volume : layers[id].volumes) {
      if (volume.spec.base == Base::surface && (volume.base_layer >= layers.size() || volume.base_layer == id))
        throw Error("layer {}: a volume's base, {}, is not another layer", id + 1, layer_text(volume.base_layer));
    }
  }
}

}  // namespace cloudsieve
