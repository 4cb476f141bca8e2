#include "cloudsieve/picture.hpp"

#include "cloudsieve/detail/look.hpp"
#include "cloudsieve/detail/state.hpp"

namespace cloudsieve::v1 {

using namespace detail;

namespace {

Size size_of_picture(int width, int height) {
  if (std::min(width, height) < 1 || std::max(width, height) > max_image_side) {
    refuse("a picture's sides are from 1 to {}, not {}x{}", max_image_side, width, height);
  }
  return {width, height};
}

}  // namespace

Image render(const Cloud& cloud, const Look& look, int width, int height) {
  const Size size = size_of_picture(width, height);
  const engine::Look drawn = engine_look(look);
  const auto frame = engine_frame(look);
  State& state = *Access::state_of(cloud);
  state.call([&] {
    if (!state.home().context) state.move_to(Home::headless(state.mode(), state.home().gpu));
  });
  return state.with_scene([&](Scene& scene) {
    const std::string shown_colour = scene.colouring().name;
    const bool shown_by_rank = scene.is_by_rank();
    scene.set_colouring(look.color);
    scene.finish();
    std::optional<Renderer>& renderer = state.home().renderer;
    if (!renderer) renderer.emplace(scene);
    renderer->draw(frame_view(scene, frame ? frame : scene.wait_for_numbers().bounds, engine_view(look), size), drawn,
                   size);
    Image image{width, height, renderer->read().rgb};
    if (state.is_shown) scene.set_colouring(shown_colour, shown_by_rank);
    return image;
  });
}

void write_png(const Image& image, const std::filesystem::path& file) {
  // A picture is replaced without asking, so its name must not be able to be a point cloud's.
  if (lower_case(file.extension().string()) != ".png") refuse("{}: the name must end in .png", file.string());
  engine::Image copy(size_of_picture(image.width, image.height));
  if (copy.rgb.size() != image.rgb.size()) {
    refuse("a picture of {}x{} has {} bytes, not {}", image.width, image.height, copy.rgb.size(), image.rgb.size());
  }
  copy.rgb = image.rgb;
  translating([&] { engine::write_png(copy, file); });
}

}  // namespace cloudsieve::v1
