#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>

#include <set>

#include "library/fixture.hpp"

namespace library_test {
namespace {

class Drawing : public OnEachBackend {};
INSTANTIATE_TEST_SUITE_P(Backends, Drawing, backends, backend_name);

/// A context such as the library's caller would have, on the first device.
class OwnContext {
 public:
  OwnContext() {
    EGLDeviceEXT device = nullptr;
    EGLint count = 0;
    reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
    eglInitialize(display_, nullptr, nullptr);
    eglBindAPI(EGL_OPENGL_API);
    constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
  }
  ~OwnContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
  }
  OwnContext(const OwnContext&) = delete;
  OwnContext& operator=(const OwnContext&) = delete;

  [[nodiscard]] bool is_current() const { return context_ != nullptr && eglGetCurrentContext() == context_; }

 private:
  EGLDisplay display_;
  EGLContext context_;
};

/// The red pixels to the left and to the right of the middle.
std::array<int, 2> red_halves(const cs::Image& image) {
  std::array<int, 2> counts{};
  for (int pixel = 0; pixel < image.width * image.height; ++pixel) {
    if (image.rgb[3 * pixel] > 50 + image.rgb[3 * pixel + 1]) ++counts[pixel % image.width * 2 / image.width];
  }
  return counts;
}

TEST_P(Drawing, ThePictureFollowsTheStepsAndThePoints) {
  const auto red = [](const std::vector<Particle>& all) {
    static const std::vector<std::uint8_t> full(50'000, 255);
    static const std::vector<std::uint8_t> none(50'000, 0);
    return on_host(all).field("red", full.data()).field("green", none.data()).field("blue", none.data());
  };
  const cs::Look look{
      .view = cs::View::top, .frame = cs::Bounds{{-1, -1, -1}, {1, 1, 1}}, .settings = {{"box", "false"}}};
  auto all = particles(5000);
  cs::Cloud cloud(red(all), GetParam());
  cloud.set_steps({cs::range("x", 0.25, 1)});
  EXPECT_THAT(red_halves(cs::render(cloud, look, 100, 100)), testing::ElementsAre(0, testing::Gt(1000)));
  expect_results(cloud, all, [](const Particle& p) { return p.x >= 0.25; });
  EXPECT_EQ(cloud.backend(), GetParam());

  all = particles(50'000);
  cloud.assign(red(all));
  cloud.set_steps({cs::range("x", -1, -0.25)});
  EXPECT_THAT(red_halves(cs::render(cloud, look, 100, 100)), testing::ElementsAre(testing::Gt(1000), 0));
  EXPECT_THAT(refusal([&] { return cs::render(cloud, {}, 0, 5); }), HasSubstr("from 1 to"));
}

TEST_P(Drawing, TheBoxReachesTheCallersContext) {
  const std::vector<double> corners{1, 20, 300, 2, 40, 600, 9, 9, 9};
  cs::Cloud cloud(cs::Points::on_host(3).interleaved(corners.data()), GetParam());
  EXPECT_THAT(refusal([&] { return cs::BoxBuffer(cloud); }), HasSubstr("context to be current"));

  const OwnContext context;
  cs::BoxBuffer box(cloud);
  using Vertex = std::array<double, 3>;
  using Edge = std::pair<Vertex, Vertex>;
  const auto edges = [&] {
    std::array<Vertex, cs::BoxBuffer::vertices> vertices{};
    glGetNamedBufferSubData(box.update(), 0, sizeof vertices, vertices.data());
    std::set<Edge> found;
    for (std::size_t i = 0; i < vertices.size(); i += 2) found.insert(std::minmax(vertices[i], vertices[i + 1]));
    return found;
  };
  std::set<Edge> expected;
  for (const double a : {1, 2}) {
    for (const double b : {1, 2}) {
      expected.insert({{1, 20 * a, 300 * b}, {2, 20 * a, 300 * b}});
      expected.insert({{a, 20, 300 * b}, {a, 40, 300 * b}});
      expected.insert({{a, 20 * b, 300}, {a, 20 * b, 600}});
    }
  }
  cloud.set_steps({cs::range("x", 0, 5)});
  EXPECT_EQ(edges(), expected);
  // From here on the cloud is in a context of its own.
  cs::render(cloud, {}, 16, 16);
  EXPECT_TRUE(context.is_current());
  EXPECT_EQ(edges(), expected);
  cloud.set_steps({cs::range("x", 3, 5)});
  EXPECT_EQ(edges(), std::set<Edge>{Edge{}});
  EXPECT_EQ(glGetError(), GL_NO_ERROR);
}

}  // namespace
}  // namespace library_test
