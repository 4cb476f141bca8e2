#pragma once

#include <glad/glad.h>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <utility>

namespace cloudsieve::gl {

/// The move-only owner of an OpenGL object. Its context must be current when it dies.
class Handle {
 public:
  using Delete = void (*)(GLuint);

  Handle() = default;
  Handle(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
  Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
  Handle& operator=(Handle other) noexcept {
    std::swap(name_, other.name_);
    std::swap(destroy_, other.destroy_);
    return *this;
  }
  ~Handle() {
    if (name_ != 0) destroy_(name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_ = 0;
  Delete destroy_ = nullptr;
};

/// A buffer that has no storage yet.
Handle make_buffer();
Handle make_buffer(std::size_t bytes, GLbitfield flags);
Handle make_memory_object();
Handle make_timestamp();
Handle make_vertex_array();
Handle make_texture(GLenum format, int width, int height, GLint filter = GL_NEAREST);
Handle make_framebuffer(std::initializer_list<GLuint> colour_textures, GLuint depth_texture = 0);

struct Shader {
  GLenum stage;
  std::string source;
};
Handle make_program(std::initializer_list<Shader> shaders);

}  // namespace cloudsieve::gl
