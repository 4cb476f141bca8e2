#include "render/fonts.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): a declarator
#define EMBED_FONT(symbol, file)                                                                              \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" FONT_DIR "/" file "\"\n" #symbol "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const unsigned char symbol[], symbol##_end[]
// NOLINTEND(bugprone-macro-parentheses)
EMBED_FONT(regular_ttf, "Ubuntu-R.ttf");
EMBED_FONT(medium_ttf, "Ubuntu-M.ttf");

namespace cloudsieve {

std::span<const unsigned char> font_file(Weight weight) {
  if (weight == Weight::regular) return {regular_ttf, regular_ttf_end};
  return {medium_ttf, medium_ttf_end};
}

}  // namespace cloudsieve
