#include "render/fonts.hpp"

#include <fontconfig/fontconfig.h>

#include <cstdlib>
#include <memory>

// NOLINTBEGIN(bugprone-macro-parentheses): a declarator
#define EMBED_FONT(symbol, file)                                                                              \
  asm(".pushsection .rodata\n" #symbol ": .incbin \"" FONT_DIR "/" file "\"\n" #symbol "_end:\n.popsection"); \
  extern "C" __attribute__((visibility("hidden"))) const unsigned char symbol[], symbol##_end[]
// NOLINTEND(bugprone-macro-parentheses)
EMBED_FONT(regular_ttf, "Ubuntu-R.ttf");
EMBED_FONT(medium_ttf, "Ubuntu-M.ttf");

namespace cloudsieve {
namespace {

using FontSet = std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)>;

/// From the best sans-serif font down.
FontSet system_fonts() {
  const std::unique_ptr<FcConfig, decltype(&FcConfigDestroy)> config(FcConfigCreate(), FcConfigDestroy);
  // The library's own default lies in the prefix that its package was installed to, which an install leaves behind.
  const char* file = std::getenv("FONTCONFIG_FILE");
  FcConfigParseAndLoad(config.get(), reinterpret_cast<const FcChar8*>(file != nullptr ? file : "/etc/fonts/fonts.conf"),
                       FcFalse);
  FcConfigBuildFonts(config.get());
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> wanted(
      FcNameParse(reinterpret_cast<const FcChar8*>("sans-serif")), FcPatternDestroy);
  FcConfigSubstitute(config.get(), wanted.get(), FcMatchPattern);
  FcDefaultSubstitute(wanted.get());
  FcResult result = FcResultMatch;
  return {FcFontSort(config.get(), wanted.get(), FcFalse, nullptr, &result), FcFontSetDestroy};
}

bool has_flag(const FcPattern* font, const char* name) {
  FcBool value = FcFalse;
  return FcPatternGetBool(font, name, 0, &value) == FcResultMatch && value == FcTrue;
}

}  // namespace

std::optional<SystemFont> system_font_for(char32_t letter) {
  static const FontSet fonts = system_fonts();
  for (const FcPattern* font : std::span(fonts ? fonts->fonts : nullptr, fonts ? fonts->nfont : 0)) {
    FcCharSet* letters = nullptr;
    FcChar8* file = nullptr;
    int index = 0;
    FcPatternGetCharSet(font, FC_CHARSET, 0, &letters);
    FcPatternGetString(font, FC_FILE, 0, &file);
    FcPatternGetInteger(font, FC_INDEX, 0, &index);
    // Dear ImGui cannot draw a variable font, whose instances have their number in the index's upper half.
    const bool is_plain =
        has_flag(font, FC_OUTLINE) && !has_flag(font, FC_COLOR) && !has_flag(font, FC_VARIABLE) && index >> 16 == 0;
    if (is_plain && file != nullptr && FcCharSetHasChar(letters, letter) == FcTrue)
      return SystemFont{reinterpret_cast<const char*>(file), index};
  }
  return std::nullopt;
}

std::span<const unsigned char> font_file(Weight weight) {
  if (weight == Weight::regular) return {regular_ttf, regular_ttf_end};
  return {medium_ttf, medium_ttf_end};
}

}  // namespace cloudsieve
