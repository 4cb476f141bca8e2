#pragma once

// Small widgets in the theme. Text is shown as it is: a "%" or "##" in a user's name means nothing here.

#include <optional>
#include <string>
#include <string_view>

#include "viewer/interface.hpp"

namespace cloudsieve {

void text(std::string_view words, ImU32 colour = colours::text);
void bold_text(std::string_view words, float size = 15, ImU32 colour = colours::text);
void wrapped_text(std::string_view words, ImU32 colour);
/// On the current line, ending `inset` before the right edge.
void right_text(std::string_view words, ImU32 colour, float inset = 0);
/// Cut short, with dots, to fit `width`.
std::string fitted(std::string_view words, float width);

/// The width of each of so many widgets that fill a row.
float share_of_row(int parts);

void heading(std::string_view words);
/// Starts a row whose next widget fills the width after the label.
void row_label(std::string_view words);
void tooltip(std::string_view words);

bool button(const char* label, std::string_view tip, float width = 0, bool enabled = true);
bool menu_row(std::string_view words, bool selected = false);

/// Returns the text once it has been edited and entered.
std::optional<std::string> text_box(const std::string& name, std::string value, const std::string& hint, float width);

}  // namespace cloudsieve
