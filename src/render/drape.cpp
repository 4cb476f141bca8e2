#include "render/drape.hpp"

#include "render/shaders.hpp"

namespace cloudsieve {

void Drape::draw(std::span<const Sketch::Map> maps, const Renderer& renderer, glm::ivec2 lower_left, Size size) {
  if (maps.empty()) return;
  if (program_.name() == 0) {
    program_ = gl::make_program(
        {{GL_VERTEX_SHADER, shader_source({"drape.vert"})}, {GL_FRAGMENT_SHADER, shader_source({"drape.frag"})}});
  }
  const Camera& camera = renderer.camera();
  const Size drawn = renderer.size();
  glViewport(lower_left.x, lower_left.y, size.width, size.height);
  glUseProgram(program_.name());
  glBindVertexArray(no_vertices_.name());
  glBindTextureUnit(0, renderer.textures().depth.name());
  const auto length = static_cast<float>(camera.pixel_length(drawn, 1));
  glUniform2f(4, camera.perspective ? length : 0, camera.perspective ? 0 : length);
  glUniform1f(5, static_cast<float>(camera.target_depth()));
  glEnable(GL_BLEND);
  glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
  for (const Sketch::Map& map : maps) {
    const auto set = [&](GLint location, glm::dvec2 way) {
      const glm::vec2 in_map = way / (map.south_east - map.north_west);
      glUniform2f(location, in_map.x, in_map.y);
    };
    set(0, glm::dvec2(camera.target) - map.north_west);
    set(1, camera.right() * static_cast<double>(drawn.width));
    set(2, camera.up() * static_cast<double>(drawn.height));
    set(3, camera.forward());
    glBindTextureUnit(1, map.texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
  }
  glDisable(GL_BLEND);
}

}  // namespace cloudsieve
