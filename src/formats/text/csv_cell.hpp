#pragma once

#include <string>

namespace cloudsieve::formats {

/// A user's printable text as one cell, which a spreadsheet will take for text.
inline std::string csv_cell(std::string text, char separator) {
  if (text.find_first_of("=+-@") == 0) text.insert(0, 1, '\'');  // Or a spreadsheet would run it.
  if (text.find_first_of(",;|\"") == text.npos && text.find(separator) == text.npos) return text;
  std::string cell(1, '"');
  for (const char letter : text) cell.append(letter == '"' ? 2 : 1, letter);
  return cell + '"';
}

}  // namespace cloudsieve::formats
