#include "cli/commands.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "core/crs/systems.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "document/references.hpp"
#include "formats/coprocessor.hpp"
#include "formats/output_file.hpp"
#include "gl/headless_context.hpp"
#include "memory/gpu_failure.hpp"
#include "pipeline/report.hpp"
#include "render/picture.hpp"
#include "viewer/app/viewer.hpp"

namespace cloudsieve {
namespace {

std::filesystem::path difference_file(const Options& options) {
  return std::filesystem::path(options.output).replace_extension(".diff.png");
}

ExitStatus compare_with(const Image& reference, const Image& image, const Options& options) {
  if (reference.size != image.size) {
    fmt::print(stderr, "cloudsieve: {} is {}x{}, but the picture is {}x{}\n", options.reference, reference.size.width,
               reference.size.height, image.size.width, image.size.height);
    return picture_differs;
  }
  const Difference difference = compare(image, reference);
  if (difference.matches()) {
    fmt::print("matches {}: {} pixels differ, and {} may\n", options.reference, difference.pixels, difference.allowed);
    return done;
  }
  const auto file = difference_file(options);
  write_png(difference.picture, file);
  fmt::print(stderr, "cloudsieve: {} pixels differ from {}, and only {} may; they are red in {}\n", difference.pixels,
             options.reference, difference.allowed, file.string());
  return picture_differs;
}

struct Drawn {
  Image image;
  std::string summary;
};

Drawn draw(const Options& options, std::optional<Backend> backend) {
  const auto engine = std::make_shared<Engine>(backend, Graphics::opengl);
  Layers layers;
  std::uint64_t points = 0;
  for (const SavedLayer& saved : options.layers) {
    const auto pipeline = make_pipeline(engine, read_input(saved, backend, capacity_of(*engine->device)));
    layers.push_back(std::make_shared<Layer>(pipeline, saved, &saved - options.layers.data()));
    points += saved.visible ? pipeline->cloud().layout().points : 0;
  }
  link_layers(layers);
  for (const LayerPtr& layer : layers) {
    if (const Layer* other = in_another_system(layers, *layer)) {
      print_warnings(
          std::vector{fmt::format("{} is in {}, but {} is in {}; give its layer --reproject {}", layer->name(),
                                  in_words(layer->final_crs()), other->name(), in_words(other->final_crs()),
                                  other->final_crs().epsg() ? system_text(other->final_crs()) : "CRS")});
    }
  }
  Image image =
      take_picture(layers, camera_for(layers, options, options.size), options.look, options.size, options.measurements);
  for (const LayerPtr& layer : layers) print_warnings(all_warnings(*layer->pipeline));
  if (options.look.shaded &&
      std::ranges::all_of(layers, [](const LayerPtr& layer) { return layer->normals().empty(); }))
    print_warnings(std::vector<std::string>{"--shaded needs the fields nx, ny and nz; make them with --normals 16"});
  return {std::move(image), fmt::format("{} of {} points, mode {}", with_commas(kept_in(layers)), with_commas(points),
                                        name_of(engine->device->backend()))};
}

Drawn draw_where_it_fits(const Options& options) {
  try {
    return draw(options, options.backend);
  } catch (const std::exception& error) {
    if (options.backend || !is_out_of_gpu_memory(error)) throw;
  }
  print_warnings(std::vector{std::string(finished_on_cpu)});
  return draw(options, Backend::cpu);
}

}  // namespace

Files files_of(const SavedLayer& layer) {
  const auto names = layer.files_to_read();
  return {{names.begin(), names.end()}, {.columns = layer.columns}};
}

Source read_input(const SavedLayer& layer, std::optional<Backend> backend, const Capacity& capacity) {
  Source source;
  {
    ProgressLine line("reading");
    Files files = files_of(layer);
    files.read.progress = line.progress();
    files.read.coprocessor = coprocessor_for(backend);
    source = read_source(files.names, files.read, capacity);
  }
  return source;
}

ExitStatus run_view(const Options& options) {
  // Other faults of a file are shown in the window, which opens first.
  for (const SavedLayer& layer : options.layers) {
    for (const std::string& file : layer.files) {
      if (!names_sample(file) && access(file.c_str(), R_OK) != 0) throw Error("{}: {}", file, std::strerror(errno));
    }
  }
  Viewer viewer({options.backend, options});
  viewer.open();
  return viewer.run() ? done : failed;
}

std::vector<std::string> run_files(const Options& options, const Sinks& sinks, const std::string& label) {
  ProgressLine line(label);
  return Runner({options.backend, options.steps}).run(files_of(options), sinks, line.progress());
}

ExitStatus run_render(const Options& options) {
  // A picture is replaced without asking, so its name must not be able to be a point cloud's.
  if (!lower_case(options.output).ends_with(".png"))
    throw UsageError("-o {}: the name must end in .png", options.output);
  check_writable(options.output, true);
  std::optional<Image> reference;
  if (!options.reference.empty()) {
    reference = read_png(options.reference);
    std::error_code absent;
    if (std::filesystem::equivalent(options.output, options.reference, absent)) {
      throw UsageError("-o {} would replace the reference", options.output);
    }
    check_is_no_input("the difference in", difference_file(options), {{options.reference}});
  }

  const gl::HeadlessContext context;
  const auto [image, summary] = draw_where_it_fits(options);
  write_png(image, options.output);
  fmt::print("{}: {}\n", options.output, summary);
  return reference ? compare_with(*reference, image, options) : done;
}

ExitStatus run_bench(const Options& options) {
  const SavedLayer& layer = options;
  const BenchResult result = run_benchmark({layer,
                                            options.bench,
                                            options.backend,
                                            options.look,
                                            options.view,
                                            options.size,
                                            {options.layers.begin() + 1, options.layers.end()}});
  print_warnings(result.warnings);
  fmt::print("{}", options.json ? result.json : result.table);
  return done;
}

}  // namespace cloudsieve
