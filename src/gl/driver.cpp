#include "gl/driver.hpp"

#include <glad/glad.h>

#include "core/error.hpp"

namespace cloudsieve::gl {

void load_functions(void* (*find)(const char*)) {
  if (gladLoadGLLoader(find) == 0 || GLAD_GL_VERSION_4_5 == 0) throw Error("the driver does not offer OpenGL 4.5");
}

std::string driver_name() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, {}", text(GL_RENDERER), text(GL_VERSION));
}

void check_errors() {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) throw Error("OpenGL error {:#x}", error);
}

}  // namespace cloudsieve::gl
