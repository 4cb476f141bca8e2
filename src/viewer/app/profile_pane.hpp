#pragma once

#include "render/renderer.hpp"
#include "viewer/app/profile_view.hpp"
#include "viewer/app/workspace.hpp"
#include "viewer/tools/section_handles.hpp"
#include "viewer/tools/stroke_tool.hpp"

namespace cloudsieve {

class Pointer;

/// The document's profile beneath the main picture: the section's points of every visible layer, with axes and tools.
class ProfilePane {
 public:
  explicit ProfilePane(Workspace& workspace) : workspace_(workspace) {}

  /// Takes the lower part of `whole` while there is a profile, and returns the rest.
  Viewport split(const Viewport& whole);

  /// The mouse over the main picture, whose renderer this is. Returns whether the section has its left button.
  bool move_section(const Renderer& main_renderer);
  /// The mouse over the profile. A click there is the pointer's, to inspect or to measure with.
  void move_pointer(Pointer& pointer);
  void draw_controls();
  /// Draws the section's points if anything has changed, and puts them in the window. If it throws, the profile is
  /// closed.
  void draw();
  /// Puts the last picture there.
  void show() const;

  /// What the mouse does now, if that has to do with the profile.
  [[nodiscard]] std::string_view hint() const;

 private:
  /// What the view is to do once the section's points are measured.
  enum class Follow : std::uint8_t { nothing, heights, everything };

  [[nodiscard]] Profile* profile() const;
  [[nodiscard]] Up up() const { return workspace_.document.camera.up_axis; }
  [[nodiscard]] bool is_under_mouse() const;
  /// In a section's x, y and z.
  [[nodiscard]] Bounds upright(const Bounds& bounds) const;
  void open(Section section);
  void navigate(bool has_left_button);
  void handle_keys(Profile& profile);
  void render(const Profile& profile);
  void follow_section(const Section& section, Renderer& renderer);
  void draw_marks(const Profile& profile) const;

  Workspace& workspace_;
  std::optional<Renderer> renderer_;
  ProfileView view_;
  Viewport whole_;
  float share_ = 0.52F;  ///< Of the whole's height.
  SectionHandles handles_;
  StrokeTool strokes_;

  std::optional<Section> drawn_;  ///< In the last frame, or as this pane has moved it since.
  Follow follow_ = Follow::everything;
  Bounds extent_;  ///< Of the section's points, in its x, y and z, as they were last measured.
  Bounds whole_extent_;
  bool is_empty_ = false;  ///< When last measured, which is not during a drag.
  Tool last_tool_ = Tool::inspect;
  Tool tool_after_ = Tool::inspect;  ///< To take up once a section is laid out.
  bool is_panning_ = false;
  bool may_be_click_ = false;
  Measurement pending_;
};

}  // namespace cloudsieve
