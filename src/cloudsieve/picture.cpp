#include "cloudsieve/picture.hpp"

#include <deque>

#include "cloudsieve/detail/scene.hpp"
#include "core/interruption.hpp"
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

/// Colours a cloud for one picture. A window may be showing it in others.
class Coloured {
 public:
  Coloured(Pipeline& pipeline, const SavedLayer& saved, bool is_shown) : layer(borrowed_layer(pipeline)) {
    const Colours shown = layer->colours();
    layer->given_name = saved.name;
    layer->set_colours(saved.colours);
    if (is_shown) shown_ = shown;
  }
  ~Coloured() {
    try {
      if (shown_) layer->set_colours(*shown_);
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): its field has gone, so the picture's stay.
    }
  }
  Coloured(const Coloured&) = delete;
  Coloured& operator=(const Coloured&) = delete;

  LayerPtr layer;

 private:
  std::optional<Colours> shown_;
};

}  // namespace

Image render(const Cloud& cloud, const Look& look, int width, int height) {
  return render_scene({{{cloud}}}, look, width, height);
}

Image render_scene(const Scene& scene, const Look& look, int width, int height) {
  const Size size = size_of_picture(width, height);
  const Session session = session_for(scene, look, {});
  const Sketch sketch = sketch_of(scene.overlay);
  const States states = states_of(scene);
  State& host = host_among(states);
  host.call([&] {
    if (!host.placement().context) host.move_to(Placement::headless(host.backend(), host.placement().gpu));
  });
  Image image{width, height};
  with_all(states, [&] {
    // Clouds that went on sharing a context could no longer be used on different threads.
    std::vector<std::unique_ptr<Placement>> copies;
    std::deque<Coloured> coloured;
    Layers layers;
    for (const auto& state : states) {
      Placement* placement = &state->placement();
      if (placement->context != host.placement().context) {
        placement = copies.emplace_back(Placement::beside(host.placement(), placement->gpu)).get();
        state->copy_to(*placement);
      }
      layers.push_back(
          coloured.emplace_back(*placement->pipeline, session.layers[layers.size()], state->is_shown).layer);
      layers.back()->id = layers.size() - 1;
      placement->pipeline->finish(interruption());
    }
    Camera camera = camera_for(layers, session, size);
    if (look.frame && !scene.camera) camera.fit({look.frame->min, look.frame->max}, size);
    image.rgb = take_picture(layers, camera, session.look, size, {}, &sketch).rgb;
  });
  return image;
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
