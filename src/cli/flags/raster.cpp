#include "cli/flags/flags.hpp"
#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "document/settings.hpp"

namespace cloudsieve {
namespace {

double number_in(std::string_view flag, std::string_view text, std::string_view expected = "a number") {
  const auto number = parse_number(text);
  if (!number) throw UsageError("{} {}: expected {}", flag, text, expected);
  return static_cast<double>(*number);
}

void add_lengths(CLI::App& app, double& cell, double& fill) {
  const auto add = [&](const char* flag, double& length, const char* help) {
    const auto set = [flag, &length](const std::string& text) { length = number_in(flag, text); };
    return app.add_option_function<std::string>(flag, set, help);
  };
  add("--cell", cell, "The side of a cell")->required()->type_name("S");
  add("--fill", fill, "Interpolate the empty cells within R of data")->type_name("R");
}

}  // namespace

void add_raster(CLI::App& app, Options& options) {
  RasterSpec& spec = options.raster;
  app.add_option("-o,--output", options.output, "The GeoTIFF")->required()->type_name("OUT.tif");
  add_lengths(app, spec.cell, spec.fill);
  app.add_option("--value", spec.value, "The field that the cells hold; default z")->type_name("FIELD");
  const auto reduce = [&spec](const std::string& name) {
    try {
      spec.reduction = static_cast<Reduction>(choice_of(reduction_names, name));
    } catch (const UsageError& error) {
      throw UsageError("--reduce {}: {}", name, error.what());
    }
  };
  app.add_option_function<std::string>("--reduce", reduce, "What a cell makes of its points' values; default mean")
      ->type_name(std::string(reduction_names));
  app.add_flag("--force", options.write.force, "Replace a file that exists");
}

void add_volume(CLI::App& app, Options& options) {
  VolumeSpec& spec = options.volume;
  spec.base = Base::surface;
  add_lengths(app, spec.cell, spec.fill);
  const auto base = [&spec](const std::string& text) {
    spec.base = lower_case(text) == "rim" ? Base::rim : Base::level;
    if (spec.base == Base::level) spec.level = number_in("--base", text, "a height, or rim");
  };
  app.add_option_function<std::string>(
         "--base", base, "A level, or a surface through the outermost cells; without it, the base is --against FILE")
      ->type_name("Z|rim");
  const auto outline = [&spec](const std::string& text) {
    const std::vector<std::string_view> numbers = split(text, ',');
    if (numbers.size() % 2 != 0) throw UsageError("--outline: expected X,Y for each corner");
    for (std::size_t i = 0; i < numbers.size(); i += 2)
      spec.outline.push_back({number_in("--outline", numbers[i]), number_in("--outline", numbers[i + 1])});
  };
  app.add_option_function<std::string>("--outline", outline, "Only the cells whose centres are inside this polygon")
      ->type_name("X,Y,X,Y,X,Y...");
  app.add_option("-o,--output", options.output, "Also write the height above the base as a GeoTIFF")
      ->type_name("OUT.tif");
  app.add_option("--csv", options.csv, "Also write the figures as a table")->type_name("FILE.csv");
  app.add_option("--name", options.volume_name, "What that table calls it")->type_name("TEXT");
  app.add_flag("--force", options.write.force, "Replace files that exist");
}

}  // namespace cloudsieve
