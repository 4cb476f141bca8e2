#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "formats/first_rows.hpp"

namespace cloudsieve {

struct LayerEditor;

enum class Dialog : std::uint8_t {
  none,
  open,
  add_files,
  reference,
  add_layer,
  save_points,
  save_boxes,
  save_recipe,
  save_matrix,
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
  /// It is given the current layer, and the chosen files as the argument of a step.
  std::function<void(const LayerEditor&, const std::string&)> on_reference;

  void ask_for_reference(decltype(on_reference) answer) {
    on_reference = std::move(answer);
    dialog = Dialog::reference;
  }
  void ask(ColumnsQuestion question) {
    columns = std::move(question);
    dialog = Dialog::columns;
  }
};

}  // namespace cloudsieve
