#include "bench/benchmark.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>

#include "bench/baseline_frame.hpp"
#include "bench/raster_timing.hpp"
#include "bench/repeated_scan.hpp"
#include "bench/sensor.hpp"
#include "bench/table.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "document/references.hpp"
#include "formats/coprocessor.hpp"
#include "gl/driver.hpp"
#include "gl/headless_context.hpp"
#include "memory/free_memory.hpp"
#include "pipeline/boxes.hpp"
#include "render/renderer.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

using Json = nlohmann::ordered_json;
using Clock = std::chrono::steady_clock;

constexpr int warm_up_frames = 3;
constexpr int baseline_frames = 10;
constexpr int kernel_runs = 15;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

double percentile(std::vector<double> values, double percent) {
  std::ranges::sort(values);
  return values[static_cast<std::size_t>(std::ceil(percent * static_cast<double>(values.size()) / 100)) - 1];
}

/// By the wall clock, from the slider's move until the picture is finished; frames do not overlap. The wait for each
/// stands in for a window's swap, and is no part of the frame code. `frame` is given how far the sweep is, 0 to 1.
Json time_frames(int frames, const std::function<void(double)>& frame) {
  std::vector<double> times;
  for (int i = -warm_up_frames; i < frames; ++i) {
    const auto start = Clock::now();
    frame(i < 0 ? 1.0 + 0.1 * i : (i + 0.5) / frames);
    glFinish();
    if (i >= 0) times.push_back(milliseconds_since(start));
  }
  gl::check_errors();
  return {{"frames", frames}, {"median_ms", percentile(times, 50)}, {"p99_ms", percentile(times, 99)}};
}

/// By the device's own clock.
Json time_work(Device& device, double bytes, const std::function<void()>& work) {
  const auto start = device.make_event();
  const auto end = device.make_event();
  std::vector<double> times;
  for (int i = 0; i < kernel_runs; ++i) {
    start->record();
    work();
    end->record();
    times.push_back(end->milliseconds_since(*start));
  }
  const double median = percentile(times, 50);
  return {{"median_ms", median}, {"gb_per_s", bytes / median / 1e6}};
}

/// The AABB of the whole cloud, beside a copy between two plain buffers the size of one segment of its position.
void time_box(ResidentCloud& cloud, Json& result) {
  Device& device = *cloud.engine().device;
  const Mapping mapping(device);
  PositionView position = cloud.position(cloud.schema());
  const std::size_t point_bytes = 3 * size_of(position[0].encoding.type);
  const Scratch<Statistics::Extents> box(device.arena(), 1);
  const auto find_box = [&] { cloud.engine().statistics->extents(position, cloud.live().view(), box.data()); };
  result["aabb_by_blocks_ms"] = time_work(device, 0, find_box)["median_ms"];
  for (ColumnView& axis : position) axis.blocks = nullptr;
  result["aabb"] = time_work(device, static_cast<double>(cloud.layout().points * point_bytes), find_box);

  const std::size_t bytes = cloud.layout().points_in(0) * point_bytes;
  const Buffer from(device, bytes, Readers::device);
  const Buffer to(device, bytes, Readers::device);
  device.copy(from.data(), cloud.schema().position[0]->segment(0).data(), bytes / 3);
  device.copy(from.data() + bytes / 3, cloud.schema().position[1]->segment(0).data(), bytes / 3);
  device.copy(from.data() + bytes / 3 * 2, cloud.schema().position[2]->segment(0).data(), bytes / 3);
  result["copy"] = time_work(device, 2.0 * bytes, [&] { device.copy(to.data(), from.data(), bytes); });
  result["aabb_share_of_copy"] = result["aabb"]["gb_per_s"].get<double>() / result["copy"]["gb_per_s"].get<double>();
}

/// The upper handle's travel: from the field's median to its greatest value, so that half to all points are drawn.
std::function<Threshold(double)> sweep_of(Pipeline& pipeline, const std::string& field) {
  pipeline.set_steps({range_step({field, {Bound::Kind::percentile, 50}, {Bound::Kind::percentile, 100}})});
  const Numbers::OfStep& step = pipeline.wait_for_numbers().steps[0];
  if (step.passing.empty()) throw Error(R"(the field "{}" has no values to sweep)", field);
  const KeyRange keys = step.passing.common(step.extent);
  return [field, low = value_of(step.field.encoding, keys.low), high = value_of(step.field.encoding, keys.high)](
             double along) { return Threshold{field, {}, {Bound::Kind::value, std::lerp(low, high, along)}}; };
}

/// What the middle frame cannot avoid reading: each kept point's position, and any other field that the slider is on.
double least_bytes(Pipeline& pipeline, const std::string& slider) {
  const Schema& schema = pipeline.cloud().schema();
  const auto width = [](const ColumnPtr& column) {
    return static_cast<double>(size_of(column->field().encoding.type));
  };
  const double bytes = 3 * width(schema.position[0]) * static_cast<double>(pipeline.wait_for_numbers().kept);
  const auto field = pipeline.steps().empty() ? std::nullopt : find_field(schema.fields(), slider);
  return field > 2 ? bytes + width(schema.columns[*field]) * static_cast<double>(pipeline.cloud().layout().points)
                   : bytes;
}

void time_slider(Pipeline& pipeline, Renderer& renderer, const Benchmark& options, std::uint64_t free_before,
                 Json& result) {
  const bool slides = options.slider != "none";
  const auto sweep = slides ? sweep_of(pipeline, options.slider) : nullptr;
  const Camera start = frame_view(pipeline, std::nullopt, options.view, options.size);

  result["frame"] = time_frames(options.frames, [&](double along) {
    Camera camera = start;
    if (options.orbit) {
      camera.orbit(6.28 * along, 0);
      camera.fit(*pipeline.footprint().bounds, options.size);
    }
    if (slides) pipeline.set_steps({range_step(sweep(along))});
    renderer.draw(camera, options.look, options.size, options.panel);
  });
  if (free_before != 0 && options.other_layers.empty()) {
    result["gpu_bytes_per_point"] = (static_cast<double>(free_before) - static_cast<double>(free_gpu_memory())) /
                                    static_cast<double>(pipeline.cloud().layout().points);
  }
  if (slides) pipeline.set_steps({range_step(sweep(0.5))});
  result["kept"] = pipeline.wait_for_numbers().kept;
  time_box(pipeline.cloud(), result);
  const double least_ms = least_bytes(pipeline, options.slider) / result["copy"]["gb_per_s"].get<double>() / 1e6;
  result["frame_share_of_copy"] = least_ms / result["frame"]["median_ms"].get<double>();

  if (options.baseline) {
    renderer.draw(start, options.look, options.size);
    BaselineFrame plain(pipeline, renderer);
    if (pipeline.cloud().finite_points() == pipeline.cloud().layout().points &&
        plain.draw(sweep(0.5), Raster::splat) != pipeline.wait_for_numbers().kept) {
      throw Error("the baseline keeps other points than the frame does");
    }
    result["baseline"] = time_frames(baseline_frames, [&](double along) { plain.draw(sweep(along), Raster::points); });
    result["baseline_splat"] =
        time_frames(baseline_frames, [&](double along) { plain.draw(sweep(along), Raster::splat); });
  }
}

/// The steps from nothing, with their index and their memory, three times over; and then frames in which the last one's
/// M or N moves.
void time_steps(const Layers& layers, Renderer& renderer, const Benchmark& options, Json& result) {
  Pipeline& pipeline = *layers[0]->pipeline;
  std::vector<double> times;
  for (int run = 0; run < 3; ++run) {
    pipeline.set_steps({});
    link_layers(layers);
    pipeline.wait_for_numbers();
    const auto start = Clock::now();
    pipeline.set_steps(options.steps);
    link_layers(layers);
    result["kept"] = pipeline.wait_for_numbers().kept;
    times.push_back(milliseconds_since(start));
  }
  result["steps_ms"] = percentile(times, 50);
  if (cluster_column(pipeline.stack().schema())) result["boxes"] = boxes_of(pipeline).size();

  std::vector<Step> steps = options.steps;
  const Step& last = options.steps.back();
  const auto live = std::ranges::find_if(last.kind->parameters, [](const Parameter& parameter) {
    return parameter.moves && parameter.type != Parameter::Type::bound;
  });
  if (live == last.kind->parameters.end()) return;
  result["slider"] = live->name;
  std::vector<std::string> texts = texts_of(last);
  const Camera camera = frame_view(pipeline, std::nullopt, options.view, options.size);
  int frame = 0;
  result["frame"] = time_frames(options.frames, [&](double /*along*/) {
    texts[live - last.kind->parameters.begin()] = fmt::to_string(1 + frame++ % 5);
    steps.back() = with_argument(last, argument_of(*last.kind, texts));
    pipeline.set_steps(steps);
    renderer.draw(camera, options.look, options.size, options.panel);
  });
}

/// From points in host memory to the steps' results, with any clusters' boxes on the host; and to a finished picture.
void time_new_points(Engine& engine, const Benchmark& options, Json& result) {
  Sensor sensor(engine, read_source(options.files_to_read(), options.read_options()));
  Pipeline& pipeline = sensor.pipeline();
  pipeline.set_steps(options.steps);
  const bool has_clusters = cluster_column(pipeline.stack().final_schema()) != nullptr;
  result["new_results"] = time_frames(options.frames, [&](double /*along*/) {
    const Mapping mapping(*engine.device);
    sensor.deliver();
    if (has_clusters) result["new_boxes"] = boxes_of(pipeline).size();
    result["kept"] = pipeline.wait_for_numbers().kept;
  });
  Renderer renderer(pipeline);
  const Layers layers{borrowed_layer(pipeline)};
  layers[0]->set_colours(options.colours);
  renderer.show(layers);
  pipeline.enable_histograms();
  const Camera camera = frame_view(pipeline, std::nullopt, options.view, options.size);
  result["new_picture"] = time_frames(options.frames, [&](double /*along*/) {
    sensor.deliver();
    renderer.draw(camera, options.look, options.size, options.panel);
  });
}

Source source_of_size(const Benchmark& options) {
  const Sample sample = std::get<Sample>(read_source(std::array{"sample:" + options.points}));
  Source source = read_source(options.files_to_read(), options.read_options());
  auto* scan = std::get_if<Table>(&source);
  if (scan == nullptr) return sample;
  // Fields that never reach the device would only fill the host's memory.
  const auto is_unused = [&](const Column& column) {
    const auto names = [&](const std::string& name) { return lower_case(name) == lower_case(column.field.name); };
    return options.steps.empty() && options.colours.field.empty() && scan->colour && !names(options.slider) &&
           std::ranges::none_of(scan->colour->names, names);
  };
  scan->columns.erase(std::remove_if(scan->columns.begin() + 3, scan->columns.end(), is_unused), scan->columns.end());
  return repeated_scan(*scan, sample.points);
}

/// A pipeline as the viewer opens it, with its first frame finished.
struct Opened {
  Opened(Engine& engine, Source source, const Benchmark& options)
      : pipeline(engine, std::move(source)), renderer(pipeline) {
    if (pipeline.cloud().finite_points() == 0) throw Error("{} has no points to draw", pipeline.cloud().header().name);
    Colours colours = options.colours;
    if (!options.steps.empty()) colours.field.clear();
    layers[0]->set_colours(colours);
    renderer.show(layers);
    pipeline.enable_histograms();
    renderer.draw(frame_view(pipeline, std::nullopt, options.view, options.size), options.look, options.size);
    glFinish();
  }

  Pipeline pipeline;
  Renderer renderer;
  Layers layers{borrowed_layer(pipeline)};
};

/// Opens the other layers, and then each reference as a hidden one, so that reading it is not timed. Returns the steps
/// that name those.
std::vector<Step> add_layers(const std::shared_ptr<Engine>& engine, const Benchmark& options, Layers& layers) {
  const auto add = [&](const SavedLayer& saved, bool is_sized) {
    Benchmark other = options;
    static_cast<SavedLayer&>(other) = saved;
    Source source = is_sized ? source_of_size(other) : read_source(saved.files_to_read(), saved.read_options());
    layers.push_back(std::make_shared<Layer>(make_pipeline(engine, std::move(source)), saved, layers.size()));
    link_layers(layers);
    layers.back()->pipeline->wait_for_numbers();
  };
  for (const SavedLayer& saved : options.other_layers) add(saved, !options.points.empty());
  std::vector<Step> steps = options.steps;
  for (Step& step : steps) {
    if (!reference_of(step) || is_lent(step.argument)) continue;
    const ReferenceFiles named = parse_reference(step.argument);
    add({.files = named.files, .columns = named.columns, .steps = named.steps, .visible = false}, false);
    step = with_argument(step, layer_text(layers.back()->id));
  }
  return steps;
}

/// Times the preview and then the whole of the files, each from the first read to a finished frame.
std::unique_ptr<Opened> time_loading(Engine& engine, const Benchmark& options, Json& result) {
  auto start = Clock::now();
  if (auto preview = read_preview(options.files_to_read(), options.read_options())) {
    const std::size_t points = preview->size;
    const Opened first(engine, std::move(*preview), options);
    result["preview"] = {{"points", points}, {"ms", milliseconds_since(start)}};
  }
  start = Clock::now();
  ReadOptions read = options.read_options();
  read.coprocessor = coprocessor_for(options.backend);
  Source source = read_source(options.files_to_read(), read, capacity_of(*engine.device));
  const double reading = milliseconds_since(start);
  auto opened = std::make_unique<Opened>(engine, std::move(source), options);
  const double whole = milliseconds_since(start);
  const auto points = static_cast<double>(opened->pipeline.cloud().layout().points);
  result["load"] = {{"ms", whole}, {"reading_ms", reading}, {"million_points_per_s", points / whole / 1e3}};
  return opened;
}

}  // namespace

BenchResult run_benchmark(const Benchmark& options) {
  if (options.slider == "none" && (!options.orbit || options.baseline))
    throw UsageError("--slider none needs --orbit, and has no --baseline");
  const gl::HeadlessContext context;
  const auto shared_engine = std::make_shared<Engine>(options.backend, Graphics::opengl);
  Engine& engine = *shared_engine;
  const std::uint64_t free_before = engine.device->is_gpu() ? free_gpu_memory() : 0;
  Json result{{"points", 0},
              {"backend", name_of(engine.device->backend())},
              {"device", engine.device->name()},
              {"size", fmt::format("{}x{}", options.size.width, options.size.height)},
              {"slider", options.slider}};
  const auto opened = options.points.empty() ? time_loading(engine, options, result)
                                             : std::make_unique<Opened>(engine, source_of_size(options), options);
  auto& [pipeline, renderer, layers] = *opened;
  Benchmark linked = options;
  linked.steps = add_layers(shared_engine, options, layers);
  renderer.show(layers);
  for (const LayerPtr& layer : layers) {
    if (layer->visible && !options.other_layers.empty())
      result["layers"].push_back(layer->pipeline->cloud().layout().points);
  }
  result["points"] = pipeline.cloud().layout().points;
  if (options.cell) {
    pipeline.set_steps(linked.steps);
    link_layers(layers);
    const auto [cells, gridding, filled, geotiff] = time_raster(pipeline, *options.cell);
    result["raster"] = {{"cells", cells}, {"ms", gridding}, {"filled_ms", filled}, {"geotiff_ms", geotiff}};
  }
  if (options.new_points) time_new_points(engine, options, result);
  options.steps.empty() ? time_slider(pipeline, renderer, options, free_before, result)
                        : time_steps(layers, renderer, linked, result);
  return {result.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n", table_of(result),
          pipeline.cloud().header().warnings};
}

}  // namespace cloudsieve
