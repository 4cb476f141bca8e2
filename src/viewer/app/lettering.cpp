#include "viewer/app/lettering.hpp"

#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <set>
#include <vector>

#include "render/fonts.hpp"

namespace cloudsieve {
namespace {

std::set<unsigned> asked;
std::vector<SystemFont> backing;
std::size_t loaded = 0;  ///< Of those.

void add_font(Weight weight) {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  ImFontConfig own;
  own.FontDataOwnedByAtlas = false;
  const auto file = font_file(weight);
  atlas.AddFontFromMemoryTTF(const_cast<unsigned char*>(file.data()), static_cast<int>(file.size()), 0, &own);
  for (const SystemFont& font : backing) {
    ImFontConfig merged;
    merged.MergeMode = true;
    merged.FontNo = font.index;
    merged.Flags = ImFontFlags_NoLoadError;
    atlas.AddFontFromFileTTF(font.file.c_str(), 0, &merged);
  }
}

}  // namespace

void load_fonts() {
  ImFontAtlas& atlas = *ImGui::GetIO().Fonts;
  if (!atlas.Fonts.empty() && loaded == backing.size()) return;
  // A font remembers the letters that it lacked, so it is made anew.
  add_font(Weight::regular);
  add_font(Weight::medium);
  while (atlas.Fonts.size() > 2) atlas.RemoveFont(atlas.Fonts[0]);
  loaded = backing.size();
}

void ask_for_letters(std::string_view words) {
  for (const char *at = words.data(), *end = at + words.size(); at < end;) {
    unsigned letter = 0;
    at += ImTextCharFromUtf8(&letter, at, end);
    if (letter < 0x80 || !asked.insert(letter).second || ImGui::GetFont()->IsGlyphInFont(letter)) continue;
    const auto font = system_font_for(letter);
    if (font && std::ranges::count(backing, *font) == 0) backing.push_back(*font);
  }
}

}  // namespace cloudsieve
