#include "gl/handles.hpp"

#include <array>
#include <vector>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve::gl {
namespace {

void check_storage(std::size_t bytes) {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw Error("out of graphics memory: {} more bytes were needed", with_commas(bytes));
  if (error != GL_NO_ERROR) throw Error("OpenGL error {:#x} while allocating {} bytes", error, with_commas(bytes));
}

}  // namespace

Handle make_buffer() {
  GLuint name = 0;
  glCreateBuffers(1, &name);
  return {name, [](GLuint buffer) { glDeleteBuffers(1, &buffer); }};
}

Handle make_buffer(std::size_t bytes, GLbitfield flags) {
  Handle buffer = make_buffer();
  glNamedBufferStorage(buffer.name(), static_cast<GLsizeiptr>(bytes), nullptr, flags);
  check_storage(bytes);
  return buffer;
}

Handle make_memory_object() {
  GLuint name = 0;
  glCreateMemoryObjectsEXT(1, &name);
  return {name, [](GLuint memory) { glDeleteMemoryObjectsEXT(1, &memory); }};
}

Handle make_timestamp() {
  GLuint name = 0;
  glCreateQueries(GL_TIMESTAMP, 1, &name);
  return {name, [](GLuint query) { glDeleteQueries(1, &query); }};
}

Handle make_vertex_array() {
  GLuint name = 0;
  glCreateVertexArrays(1, &name);
  return {name, [](GLuint array) { glDeleteVertexArrays(1, &array); }};
}

Handle make_texture(GLenum format, int width, int height, GLint filter) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  Handle texture(name, [](GLuint old) { glDeleteTextures(1, &old); });
  glTextureStorage2D(name, 1, format, width, height);
  check_storage(std::size_t{4} * width * height);
  glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, filter);
  glTextureParameteri(name, GL_TEXTURE_MAG_FILTER, filter);
  glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

Handle make_framebuffer(std::initializer_list<GLuint> colour_textures, GLuint depth_texture) {
  GLuint name = 0;
  glCreateFramebuffers(1, &name);
  Handle framebuffer(name, [](GLuint old) { glDeleteFramebuffers(1, &old); });
  std::vector<GLenum> attachments;
  for (const GLuint texture : colour_textures) {
    attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
    glNamedFramebufferTexture(name, attachments.back(), texture, 0);
  }
  glNamedFramebufferDrawBuffers(name, static_cast<GLsizei>(attachments.size()), attachments.data());
  if (depth_texture != 0) glNamedFramebufferTexture(name, GL_DEPTH_ATTACHMENT, depth_texture, 0);
  const GLenum status = glCheckNamedFramebufferStatus(name, GL_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE) throw Error("OpenGL refused a framebuffer (status {:#x})", status);
  return framebuffer;
}

Handle make_program(std::initializer_list<Shader> shaders) {
  Handle program(glCreateProgram(), [](GLuint name) { glDeleteProgram(name); });
  std::array<char, 4096> log{};
  GLint good = GL_FALSE;
  for (const auto& [stage, source] : shaders) {
    const Handle shader(glCreateShader(stage), [](GLuint name) { glDeleteShader(name); });
    const char* text = source.c_str();
    glShaderSource(shader.name(), 1, &text, nullptr);
    glCompileShader(shader.name());
    glGetShaderiv(shader.name(), GL_COMPILE_STATUS, &good);
    if (good == GL_FALSE) {
      glGetShaderInfoLog(shader.name(), log.size(), nullptr, log.data());
      throw Error("the driver did not compile a shader: {}", log.data());
    }
    glAttachShader(program.name(), shader.name());
  }
  glLinkProgram(program.name());
  glGetProgramiv(program.name(), GL_LINK_STATUS, &good);
  if (good == GL_FALSE) {
    glGetProgramInfoLog(program.name(), log.size(), nullptr, log.data());
    throw Error("the driver did not link a shader: {}", log.data());
  }
  return program;
}

}  // namespace cloudsieve::gl
