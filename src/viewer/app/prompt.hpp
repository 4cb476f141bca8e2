#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "formats/first_rows.hpp"

namespace cloudsieve {

enum class Dialog : std::uint8_t {
  none,
  open,
  add_files,
  add_layer,
  save_points,
  save_boxes,
  save_recipe,
  save_session,
  save_raster,
  save_difference,
  save_volumes,
  save_picture,
  columns,
  unsaved,
  shortcuts
};

/// A file whose columns the user is to name.
struct ColumnsQuestion {
  std::string file;
  FirstRows start;  ///< The dialog edits its names.
  std::function<void(const std::vector<std::string>& names)> answer;
};

/// The one dialog that is up, and what waits for it.
struct Prompt {
  Dialog dialog = Dialog::none;
  std::function<void()> once_saved;  ///< What waits for the user to save their work, or give it up.
  bool is_saving = false;
  bool awaits_preview = false;
  ColumnsQuestion columns;

  void ask(ColumnsQuestion question) {
    columns = std::move(question);
    dialog = Dialog::columns;
  }
};

}  // namespace cloudsieve
