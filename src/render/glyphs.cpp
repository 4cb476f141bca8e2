#include "render/glyphs.hpp"

#include <ft2build.h>
#include FT_FREETYPE_H

#include "core/error.hpp"

namespace cloudsieve {
namespace {

/// Enough for every label of the largest picture.
constexpr int atlas_side = 2560;

void check(FT_Error error) {
  if (error != 0) throw Error("FreeType could not draw a label (error {})", error);
}

}  // namespace

Glyphs::Glyphs() : atlas_(gl::make_texture(GL_R8, atlas_side, atlas_side)) {
  FT_Library library = nullptr;
  check(FT_Init_FreeType(&library));
  library_.reset(library, FT_Done_FreeType);
  for (const Weight weight : {Weight::regular, Weight::medium}) {
    const auto file = font_file(weight);
    check(FT_New_Memory_Face(library, file.data(), std::ssize(file), 0, &faces_[static_cast<std::size_t>(weight)]));
  }
}

FT_Face Glyphs::face_for(char32_t letter, Weight weight) {
  FT_Face own = faces_[static_cast<std::size_t>(weight)];
  const auto font = FT_Get_Char_Index(own, letter) == 0 ? system_font_for(letter) : std::nullopt;
  if (!font) return own;
  FT_Face& face = system_faces_[*font];
  return face != nullptr || FT_New_Face(library_.get(), font->file.c_str(), font->index, &face) == 0 ? face : own;
}

const Glyph& Glyphs::find(char32_t letter, int size, Weight weight) {
  if (const auto known = glyphs_.find({letter, size, weight}); known != glyphs_.end()) return known->second;
  FT_Face face = face_for(letter, weight);
  check(FT_Set_Pixel_Sizes(face, 0, size));
  check(FT_Load_Char(face, letter, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT));
  const FT_Bitmap& bitmap = face->glyph->bitmap;
  Glyph glyph{.size = {bitmap.width, bitmap.rows},
              .offset = {face->glyph->bitmap_left, -face->glyph->bitmap_top},
              .advance = static_cast<float>(face->glyph->advance.x) / 64};
  if (next_.x + glyph.size.x > atlas_side) next_ = {0, next_.y + std::exchange(row_height_, 0)};
  if (next_.y + glyph.size.y > atlas_side) glyph.size = {0, 0};
  glyph.place = next_;
  next_.x += glyph.size.x;
  row_height_ = std::max(row_height_, glyph.size.y);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTextureSubImage2D(atlas(), 0, glyph.place.x, glyph.place.y, glyph.size.x, glyph.size.y, GL_RED, GL_UNSIGNED_BYTE,
                      bitmap.buffer);
  return glyphs_[{letter, size, weight}] = glyph;
}

void Glyphs::tidy() {
  if (next_.y < atlas_side / 4) return;
  glyphs_.clear();
  next_ = {0, 0};
  row_height_ = 0;
}

}  // namespace cloudsieve
