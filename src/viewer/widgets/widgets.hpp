#pragma once

// Text, windows and buttons in the theme. Text is shown as it is: a "%" or "##" in a user's name means nothing here.
// A widget's name is its key in the report for tests.

#include <string>
#include <string_view>

#include "viewer/app/interface.hpp"
#include "viewer/widgets/icons.hpp"

namespace cloudsieve {

void text(std::string_view words, ImU32 colour = colours::text);
void bold_text(std::string_view words, float size = 15, ImU32 colour = colours::text);
void wrapped_text(std::string_view words, ImU32 colour);
/// On the current line, ending `inset` before the right edge.
void right_text(std::string_view words, ImU32 colour, float inset = 0);
/// Drawn at a place, level with it, whatever the layout.
void text_at(ImVec2 start, std::string_view words, ImU32 colour);
float width_of(std::string_view words);
/// Cut short, with dots, to fit `width`.
std::string fitted(std::string_view words, float width);

float room();
/// The width of each of so many widgets that fill a row.
float share_of_row(int parts);
/// Goes on along the line, to where `width` is left of it.
void align_right(float width);

void heading(std::string_view words);
/// Starts a row whose next widget fills the width after the label.
void row_label(std::string_view words, float width = 84);
void tooltip(std::string_view words);

/// These end with ImGui::End(). A bar is fixed to the window's edge, and a plate floats over the picture, with the
/// point `pivot` of it at `place`.
void begin_bar(const char* name, ImVec2 min, ImVec2 max, ImU32 colour, ImVec2 padding);
void begin_plate(const char* name, ImVec2 place, ImVec2 pivot, ImVec2 padding, float width = 0, float max_height = 1e6);
/// A short upright line between groups of buttons.
void divider();

bool button(const std::string& label, std::string_view tip, float width = 0, bool enabled = true);
/// The one that a dialog is for.
bool main_button(const std::string& label, float width, bool enabled = true);

/// A dialog's last row, as far as its main button, which is `main_width` wide: the problem, or else the hint, and then
/// Cancel. Returns whether that was pressed.
bool dialog_footer(std::string_view problem, std::string_view hint, ImU32 hint_colour, float main_width);

struct ToolStyle {
  bool labelled = false;
  bool lit = false;
  bool enabled = true;
  float side = 28;  ///< In dp.
};
/// Flat until the mouse is on it.
bool tool_button(Icon icon, const std::string& name, std::string_view tip, ToolStyle style = {});
float tool_button_width(std::string_view name, ToolStyle style);
bool flat_button(const std::string& name, std::string_view tip, bool lit = false);

bool menu_row(std::string_view words, bool ticked = false, std::string_view keys = {});
void progress_bar(double fraction);

}  // namespace cloudsieve
