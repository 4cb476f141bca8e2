#include "cli/commands.hpp"

#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "cli/report.hpp"
#include "cli/terminal.hpp"
#include "cloud/error.hpp"
#include "cloud/text.hpp"
#include "gl/headless_context.hpp"
#include "io/output_file.hpp"
#include "render/picture.hpp"
#include "viewer/viewer.hpp"

namespace cloudsieve {
namespace {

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
  const auto file = std::filesystem::path(options.output).replace_extension(".diff.png");
  write_png(difference.picture, file);
  fmt::print(stderr, "cloudsieve: {} pixels differ from {}, and only {} may; they are red in {}\n", difference.pixels,
             options.reference, difference.allowed, file.string());
  return picture_differs;
}

}  // namespace

Source read_input(const Options& options, const Capacity& capacity) {
  Source source;
  {
    ProgressLine line("reading");
    source = read_source(options.files_to_read(), {.columns = options.columns, .progress = line.progress()}, capacity);
  }
  if (const auto* table = std::get_if<Table>(&source)) print_warnings(table->warnings);
  return source;
}

ExitStatus run_view(const Options& options) {
  // Other faults of a file are shown in the window, which opens first.
  for (const std::string& file : options.files) {
    if (!names_sample(file) && access(file.c_str(), R_OK) != 0) throw Error("{}: {}", file, std::strerror(errno));
  }
  Viewer viewer({options.mode, options});
  viewer.open();
  return viewer.run() ? done : failed;
}

ExitStatus run_info(const Options& options) {
  Engine engine(options.mode, Graphics::none);
  Scene scene(engine, read_input(options), {.order = Order::file});
  scene.set_steps(options.steps);
  Report report;
  report.add(scene, true);
  fmt::print("{}", options.json ? json_of(&report) : text_of(report));
  return done;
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
  }

  const gl::HeadlessContext context;
  Engine engine(options.mode, Graphics::opengl);
  Scene scene(engine, read_input(options, capacity_of(*engine.device)));
  dress(scene, options);
  const Image image =
      take_picture(scene, camera_for(scene, options, options.size), options.look, options.size, options.measurements);
  write_png(image, options.output);
  fmt::print("{}: {} of {} points, mode {}\n", options.output, with_commas(scene.numbers().kept),
             with_commas(scene.cloud().layout().points), name_of(engine.device->mode()));
  return reference ? compare_with(*reference, image, options) : done;
}

}  // namespace cloudsieve
