#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/folder.hpp"
#include "formats/geotiff/geotiff.hpp"
#include "pipeline/raster_sink.hpp"
#include "pipeline/rasterising.hpp"
#include "pipeline/volume_text.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

void print_json(Json json, const CoordinateSystem& crs) {
  const auto name = [](const std::optional<Unit>& unit) { return unit ? Json(unit->name) : Json(); };
  const auto epsg = crs.epsg();
  json["epsg"] = epsg ? Json(*epsg) : Json();
  json["units"] = {{"horizontal", name(crs.horizontal_unit())}, {"vertical", name(height_unit(crs))}};
  fmt::print("{}\n", json.dump(-1, ' ', true, Json::error_handler_t::replace));
}

/// The latest reference among the steps, unless --base is given: they may then compare with it for their own ends.
std::optional<ReferenceFiles> base_files(const Options& options) {
  std::optional<std::string_view> text;
  for (const Step& step : options.steps) {
    if (step.enabled && reference_of(step)) text = reference_of(step);
  }
  if (options.volume.base != Base::surface) {
    if (text && reference_of(options.steps.back())) throw UsageError("give --base or --against, not both");
    return std::nullopt;
  }
  if (!text) throw UsageError("a volume needs a base: give --base rim, --base Z or --against FILE");
  if (is_lent(*text)) throw UsageError("--against {0}: name a file, or write ./{0} for one of that name", *text);
  ReferenceFiles base = parse_reference(*text);
  Listed listed = with_folders_listed(base.files);
  print_warnings(listed.warnings);
  base.files = std::move(listed.files);
  return base;
}

void check_outputs(const Options& options) {
  std::vector<fs::path> inputs = files_referred_to(options.steps);
  inputs.insert(inputs.end(), options.files.begin(), options.files.end());
  inputs.insert(inputs.end(), options.recipes.begin(), options.recipes.end());
  if (!options.output.empty()) {
    check_is_no_input("-o", options.output, inputs);
    check_geotiff_path(options.output, options.write.force);
  }
  if (options.csv.empty()) return;
  if (!lower_case(options.csv).ends_with(".csv")) throw UsageError("--csv {}: the name must end in .csv", options.csv);
  check_is_no_input("--csv", options.csv, inputs);
  check_writable(options.csv, options.write.force);
}

void write_outputs(const Volume& volume, const Options& options, const std::string& cloud, const std::string& base) {
  std::optional<OutputFile> raster;
  std::optional<OutputFile> table;
  if (!options.output.empty())
    print_warnings(write_geotiff(volume.difference, raster.emplace(options.output, options.write.force)));
  if (!options.csv.empty()) {
    table.emplace(options.csv, options.write.force)
        .write(std::string(volume_csv_header) + volume_csv_row(volume, options.volume_name, cloud, base));
  }
  if (raster) raster->commit();
  if (table) table->commit();
}

void print_volume(const Volume& volume, const std::string& cloud, const std::string& base) {
  const VolumeUnits units(volume.difference.crs);
  const auto row = [](std::string_view label, const std::string& value) {
    fmt::print("  {:<11}{}\n", label, printable(value));
  };
  fmt::print("{}\n", printable(cloud));
  row("base", base);
  for (const auto& [label, amount] :
       {std::pair{"above", volume.above}, {"below", volume.below}, {"net", volume.net()}}) {
    const double factor = units.cubic_metres.value_or(1);
    row(label, quantity_text(amount, units.volume) +
                   (factor != 1 ? fmt::format(" ({})", quantity_text(amount * factor, "m³")) : ""));
  }
  row("area", quantity_text(volume.area, units.area));
  row("unmatched", quantity_text(volume.area_unmatched, units.area));
  if (!units.cubic_metres) row("units", "the file's own, which it does not state; --crs declares them");
}

}  // namespace

ExitStatus run_raster(const Options& options) {
  check_is_no_input("-o", options.output, options.recipes);
  if (options.output.empty()) throw UsageError("-o needs the GeoTIFF's name");
  RasterSink sink(options.raster, {options.output, options.write.force});
  print_warnings(run_files(options, {&sink}, "gridding"));
  const RasterGrid& raster = sink.raster();
  if (options.json) {
    print_json({{"columns", raster.cells.columns()},
                {"rows", raster.cells.rows()},
                {"cell", raster.cell},
                {"west", raster.west()},
                {"north", raster.north()},
                {"filled", raster.filled()}},
               raster.crs);
  } else {
    fmt::print("{}: {}, in {} by {} cells, of which {} have a value\n", printable(options.output),
               printable(raster.description), with_commas(raster.cells.columns()), with_commas(raster.cells.rows()),
               with_commas(raster.filled()));
  }
  return done;
}

ExitStatus run_volume(const Options& options) {
  const VolumeSpec& spec = options.volume;
  RasterSink top(spec.surfaces());
  RasterSink bottom(spec.surfaces());
  const std::optional<ReferenceFiles> reference = base_files(options);
  check_outputs(options);
  print_warnings(run_files(options, {&top}, "gridding"));
  if (spec.outline.empty()) require_cells(top.raster(), top.cloud_name());
  if (reference) {
    ProgressLine line("gridding the base");
    print_warnings(Runner({options.backend, reference->steps})
                       .run(Files{reference->files, {.columns = reference->columns}}, {&bottom}, line.progress()));
  }
  const Surface base{bottom.raster(), bottom.cloud_name()};
  const Volume volume = measure_volume({top.raster(), top.cloud_name()}, reference ? &base : nullptr, spec);
  print_warnings(volume.warnings);
  write_outputs(volume, options, top.cloud_name(), base_text(spec, base.name));
  if (!options.json) {
    print_volume(volume, top.cloud_name(), base_text(spec, base.name));
    return done;
  }
  Json json{{"above", volume.above},
            {"below", volume.below},
            {"net", volume.net()},
            {"area", volume.area},
            {"area_unmatched", volume.area_unmatched},
            {"cell", spec.cell}};
  if (const auto factor = VolumeUnits(volume.difference.crs).cubic_metres)
    json["cubic_metres"] = {{"above", volume.above * *factor}, {"below", volume.below * *factor}};
  print_json(json, volume.difference.crs);
  return done;
}

}  // namespace cloudsieve
