#pragma once

#include <array>
#include <glm/vec2.hpp>
#include <map>
#include <memory>
#include <tuple>

#include "gl/handles.hpp"
#include "render/fonts.hpp"

struct FT_LibraryRec_;  // NOLINT(readability-identifier-naming): FreeType's
struct FT_FaceRec_;     // NOLINT(readability-identifier-naming): FreeType's

namespace cloudsieve {

/// In pixels, with y down.
struct Glyph {
  glm::ivec2 place;  ///< In the atlas.
  glm::ivec2 size;
  glm::ivec2 offset;  ///< From the pen on the baseline to its upper left corner.
  float advance;
};

/// Letters, drawn into a texture when they are first asked for.
class Glyphs {
 public:
  Glyphs();

  /// One that no longer fits the atlas is blank until tidy().
  const Glyph& find(char32_t letter, int size, Weight weight);
  /// Empties an atlas that is filling up. No glyph found so far may be drawn afterwards.
  void tidy();
  [[nodiscard]] GLuint atlas() const { return atlas_.name(); }

 private:
  FT_FaceRec_* face_for(char32_t letter, Weight weight);

  std::shared_ptr<FT_LibraryRec_> library_;
  std::array<FT_FaceRec_*, 2> faces_{};  ///< The library owns them.
  std::map<SystemFont, FT_FaceRec_*> system_faces_;
  gl::Handle atlas_;
  std::map<std::tuple<char32_t, int, Weight>, Glyph> glyphs_;
  glm::ivec2 next_{0};
  int row_height_ = 0;
};

}  // namespace cloudsieve
