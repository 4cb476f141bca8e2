#include "cloudsieve/picture.hpp"

#include "cloudsieve/detail/look.hpp"
#include "cloudsieve/detail/state.hpp"
#include "core/text.hpp"
#include "render/picture.hpp"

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
  const Session session = session_for(look, {});
  State& state = *Access::state_of(cloud);
  state.call([&] {
    if (!state.placement().context) state.move_to(Placement::headless(state.backend(), state.placement().gpu));
  });
  return state.with_pipeline([&](Pipeline& pipeline) {
    const Layers layers{borrowed_layer(pipeline)};
    const Colours shown = layers[0]->colours();
    layers[0]->set_colours(session.layers[0].colours);
    pipeline.finish();
    Camera camera = camera_for(layers, session, size);
    if (look.frame) camera.fit({look.frame->min, look.frame->max}, size);
    Image image{width, height, take_picture(layers, camera, session.look, size).rgb};
    if (state.is_shown) layers[0]->set_colours(shown);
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
