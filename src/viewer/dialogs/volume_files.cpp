#include "viewer/dialogs/volume_files.hpp"

#include "formats/geotiff/geotiff.hpp"
#include "pipeline/volume_text.hpp"

namespace cloudsieve {
namespace {

const Volume& measured(const Workspace& workspace, std::size_t index) {
  const Layer& layer = workspace.current();
  const VolumeMap* map = workspace.volumes.find(layer, index);
  if (map == nullptr) throw Error("there is no volume to save");
  const std::optional<Volume>& volume = map->live.volume();
  if (!volume) throw Error("{}: {}", layer.volumes[index].name, map->live.problem());
  return *volume;
}

}  // namespace

SaveJob prepare_difference(const Workspace& workspace, const std::filesystem::path& path, bool force) {
  check_geotiff_path(path, force);
  const Volume& volume = measured(workspace, workspace.focus.volume);
  if (volume.area == 0) throw Error("no cell was measured, so there is no difference to save");
  return [difference = volume.difference, path, force](const Progress& progress) {
    OutputFile file(path, force);
    SaveResult result{.warnings = write_geotiff(difference, file, progress)};
    file.commit();
    return result;
  };
}

SaveJob prepare_volume_table(const Workspace& workspace, const std::filesystem::path& path, bool force) {
  const Layer& layer = workspace.current();
  std::string table(volume_csv_header);
  for (std::size_t i = 0; i < layer.volumes.size(); ++i) {
    const MarkedVolume& marked = layer.volumes[i];
    const Volume& volume = measured(workspace, i);
    const Layer* base = base_of(workspace.document.layers, marked);
    table +=
        volume_csv_row(volume, marked.name, layer.name(), base_text(marked.spec, base != nullptr ? base->name() : ""));
  }
  return [table, path, force](const Progress& /*progress*/) {
    OutputFile file(path, force);
    file.write(table);
    file.commit();
    return SaveResult{};
  };
}

}  // namespace cloudsieve
