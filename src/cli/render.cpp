#include <set>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/crs/systems.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "document/frames.hpp"
#include "document/references.hpp"
#include "document/sensor_view.hpp"
#include "formats/output_file.hpp"
#include "gl/headless_context.hpp"
#include "memory/gpu_failure.hpp"
#include "pipeline/report.hpp"
#include "render/frame_pictures.hpp"
#include "render/picture.hpp"
#include "render/volume_maps.hpp"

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

Layers open_layers(const std::shared_ptr<Engine>& engine, std::span<const SavedLayer> all,
                   std::optional<Backend> backend) {
  Layers layers;
  for (const SavedLayer& saved : all) {
    const auto pipeline = make_pipeline(engine, read_input(saved, backend, capacity_of(*engine->device)));
    layers.push_back(std::make_shared<Layer>(pipeline, saved, layers.size()));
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
  return layers;
}

/// The volumes that a session has marked. The sketch lasts as long as `maps`.
Sketch sketch_of_volumes(const Layers& layers, const Look& look, VolumeMaps& maps) {
  for (maps.update(layers); maps.is_working(); maps.update(layers)) {
    for (const LayerPtr& layer : layers) {
      layer->pipeline->finish();
      layer->pipeline->cloud().engine().device->wait();
    }
  }
  Sketch sketch;
  maps.add_to(sketch, layers, look.background, /*with_maps=*/true);
  return sketch;
}

/// Once the layers have been drawn.
std::vector<std::string> warnings_of(const Layers& layers, const Options& options) {
  std::vector<std::string> warnings;
  for (const LayerPtr& layer : layers) std::ranges::move(all_warnings(*layer->pipeline), std::back_inserter(warnings));
  if (options.look.shaded &&
      std::ranges::all_of(layers, [](const LayerPtr& layer) { return layer->normals().empty(); }))
    warnings.emplace_back("--shaded needs the fields nx, ny and nz; make them with --normals 16");
  if (options.view == View::sensor && !sensor_of(*layers[0]))
    warnings.emplace_back("--view sensor was ignored, since the cloud is no frame and its file names no sensor");
  return warnings;
}

void save(const Image& image, const std::filesystem::path& file, const Layers& layers, const Engine& engine) {
  write_png(image, file);
  std::uint64_t points = 0;
  for (const LayerPtr& layer : layers) points += layer->visible ? layer->pipeline->cloud().layout().points : 0;
  fmt::print("{}: {} of {} points, mode {}\n", file.native(), with_commas(kept_in(layers)), with_commas(points),
             name_of(engine.device->backend()));
}

Image draw_one(const Options& options, std::optional<Backend> backend) {
  const auto engine = std::make_shared<Engine>(backend, Graphics::opengl);
  const Layers layers = open_layers(engine, options.layers, backend);
  VolumeMaps maps;
  const Sketch volumes = sketch_of_volumes(layers, options.look, maps);
  Image image = take_picture(layers, camera_for(layers, options, options.size), options.look, options.size,
                             options.measurements, &volumes);
  std::vector<std::string> warnings = warnings_of(layers, options);
  for (const LayerPtr& layer : layers) {
    if (const std::size_t count = layer->frame ? sequence_of(*layer).size() : 1; count > 1) {
      warnings.push_back(
          fmt::format("{}: only frame {} of {} was drawn; --frame chooses another, and --each draws them all",
                      layer->name(), layer->frame.value_or(0), with_commas(count)));
    }
  }
  print_warnings(warnings);
  save(image, options.output, layers, *engine);
  return image;
}

bool has_frames(const SavedLayer& layer) { return layer.frame || layer.choice.frames; }

/// The first layer that has frames plays. If none has, the first layer's files are frames.
void draw_each(const Options& options, std::optional<Backend> backend) {
  std::vector<SavedLayer> saved = options.layers;
  const std::size_t playing = (std::ranges::find_if(saved, has_frames) - saved.begin()) % saved.size();
  if (saved[playing].files.empty()) throw UsageError("--each needs a recording, or files that are frames");
  Animation animation{std::make_shared<Engine>(backend, Graphics::opengl), {}, playing, sequence_of(saved[playing])};
  const FrameRange range = animation.frames.chosen();
  saved[playing].frame = range.first;
  animation.layers = open_layers(animation.engine, saved, backend);

  std::set<std::string> warned;
  const auto visit = [&](std::size_t frame, const Image& image, const Layers& drawn) {
    std::vector<std::string> warnings = warnings_of(drawn, options);
    std::erase_if(warnings, [&](const std::string& warning) { return !warned.insert(warning).second; });
    print_warnings(warnings);
    save(image, numbered(options.output, frame), drawn, *animation.engine);
    flush_output();
  };
  take_pictures(animation, camera_for_frames(animation, options, options.size), options.look, options.size,
                options.measurements, visit);
}

template <class Draw>
auto where_it_fits(const Options& options, const Draw& draw) {
  try {
    return draw(options, options.backend);
  } catch (const std::exception& error) {
    if (options.backend || !is_out_of_gpu_memory(error)) throw;
  }
  print_warnings(std::vector{std::string(finished_on_cpu)});
  return draw(options, Backend::cpu);
}

Image read_reference(const Options& options) {
  Image reference = read_png(options.reference);
  if (std::error_code absent; std::filesystem::equivalent(options.output, options.reference, absent))
    throw UsageError("-o {} would replace the reference", options.output);
  check_is_no_input("the difference in", difference_file(options), {{options.reference}});
  return reference;
}

}  // namespace

ExitStatus run_render(const Options& options) {
  // A picture is replaced without asking, so its name must not be able to be a point cloud's.
  if (!lower_case(options.output).ends_with(".png"))
    throw UsageError("-o {}: the name must end in .png", options.output);
  check_writable(options.output, true);
  const bool is_numbered =
      options.each || (has_place_for_number(options.output) && std::ranges::any_of(options.layers, has_frames));
  if (is_numbered && !options.reference.empty())
    throw UsageError("--reference is for one picture, not for numbered ones");
  const auto reference = options.reference.empty() ? std::nullopt : std::optional(read_reference(options));

  const gl::HeadlessContext context;
  if (is_numbered) {
    where_it_fits(options, draw_each);
    return done;
  }
  const Image image = where_it_fits(options, draw_one);
  return reference ? compare_with(*reference, image, options) : done;
}

}  // namespace cloudsieve
