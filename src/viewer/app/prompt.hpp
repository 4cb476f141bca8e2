#pragma once

#include <cstdint>
#include <functional>

namespace cloudsieve {

enum class Dialog : std::uint8_t {
  none,
  open,
  add_files,
  add_layer,
  save_points,
  save_recipe,
  save_session,
  save_picture,
  unsaved,
  shortcuts
};

/// The one dialog that is up, and what waits for it.
struct Prompt {
  Dialog dialog = Dialog::none;
  std::function<void()> once_saved;  ///< What waits for the user to save their work, or give it up.
  bool is_saving = false;
};

}  // namespace cloudsieve
