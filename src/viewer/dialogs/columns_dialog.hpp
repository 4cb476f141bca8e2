#pragma once

#include "viewer/app/notice.hpp"
#include "viewer/app/prompt.hpp"

namespace cloudsieve {

/// The first rows of the prompt's file, with a choice of name above each column.
void draw_columns_dialog(Prompt& prompt, Notice& notice);

}  // namespace cloudsieve
