#pragma once

// Widgets that edit a value. Each returns whether the user changed it, or the new value if they did.

#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "viewer/widgets/widgets.hpp"

namespace cloudsieve {

/// Once the text has been edited and entered.
std::optional<std::string> text_box(const std::string& name, std::string value, const std::string& hint, float width);
/// It shows as many digits as fit, and the rest in a tooltip.
bool number_box(const std::string& name, double& value, float width);
/// A label and three of those, for x, y and z,
bool vector_row(const std::string& name, const char* label, glm::dvec3& values);
/// and the line above such rows that says so.
void axis_names();
/// `number` as it is if that fits `width`, and otherwise rounded until it does.
std::string fitted_number(const std::string& number, float width);
/// Why what was last entered in a box cannot be taken. The second gives that once.
void refuse(std::string why);
std::optional<std::string> take_refusal();

inline constexpr std::array axis_colours{IM_COL32(238, 96, 96, 255), IM_COL32(112, 194, 96, 255),
                                         IM_COL32(92, 156, 250, 255)};

struct Scale {
  double low;
  double high;
  bool is_logarithmic = false;  ///< Dragged values then have two significant digits,
  double step = 0;              ///< and otherwise are multiples of this.
};
bool slider(const std::string& name, double& value, const Scale& scale, float width);
/// A label, a slider and a box to type in.
bool slider_row(const std::string& name, std::string_view label, std::string_view tip, double& value,
                const Scale& scale);

bool tick_box(const std::string& name, bool& ticked, ImU32 colour = colours::kept);
/// A whole row: the label, and a switch at its end.
bool switch_row(const std::string& name, std::string_view label, std::string_view tip, bool& on,
                ImU32 colour = colours::kept);

/// Buttons side by side, of which one is down. Each is reported as its label, after `prefix`.
std::optional<std::size_t> segments(const std::string& prefix, const std::vector<std::string>& labels,
                                    std::size_t current);

/// A box that opens a list. If it returns true, make the rows and call ImGui::EndPopup(). With no width it fills the
/// row.
bool begin_choice(const std::string& name, std::string_view current, float width = 0,
                  std::span<const ImU32> swatches = {});
/// A small square of colour from `start` on, level with it.
void draw_swatch(ImVec2 start, ImU32 colour);

}  // namespace cloudsieve
