#include "formats/npy/header.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "formats/bytes.hpp"
#include "formats/limits.hpp"
#include "formats/reader.hpp"

namespace cloudsieve::formats::npy {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  if (code > 0x10FFFF) throw Error("the header has an escape past the end of Unicode");
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  text += static_cast<char>(std::array{0U, 0xC0U, 0xE0U, 0xF0U}[more] | code >> 6 * more);
  for (int i = more; i-- > 0;) text += static_cast<char>(0x80 | (code >> 6 * i & 0x3F));
}

/// Takes what follows a backslash. A number in an escape is a code point, never a byte.
void parse_escape(std::string_view& rest, std::string& text) {
  constexpr std::string_view letters = "abfnrtv\\'\"";
  constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"";
  std::uint32_t code = 0;
  if (const std::size_t letter = letters.find(rest[0]); letter != rest.npos) {
    text += meanings[letter];
    rest.remove_prefix(1);
  } else if (const std::size_t kind = std::string_view("xuU").find(rest[0]); kind != rest.npos) {
    const std::string_view digits = rest.substr(1, 2 << kind);
    if (std::from_chars(digits.begin(), digits.end(), code, 16).ptr - digits.begin() != 2 << kind)
      throw Error("the header has a broken escape at {}", excerpt(rest));
    append_utf8(text, code);
    rest.remove_prefix(1 + digits.size());
  } else if (const char* end = std::from_chars(rest.begin(), rest.substr(0, 3).end(), code, 8).ptr;
             end != rest.begin()) {
    append_utf8(text, code);
    rest.remove_prefix(end - rest.begin());
  } else {
    text += '\\';
  }
}

std::string parse_string(std::string_view& rest) {
  const char quote = rest[0];
  std::string text;
  for (rest.remove_prefix(1); !rest.empty();) {
    const char letter = rest[0];
    rest.remove_prefix(1);
    if (letter == quote) return text;
    if (letter != '\\' || rest.empty()) {
      text += letter;
    } else {
      parse_escape(rest, text);
    }
  }
  throw Error("the header ends inside a string");
}

Literal parse_literal(std::string_view& rest, std::size_t depth) {
  if (depth > max_nesting) throw Error("the header is nested past the limit of {} levels", max_nesting);
  const auto peek = [&] {
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n,:"), rest.size()));
    if (rest.empty()) throw Error("the header ends inside its dictionary");
    return rest[0];
  };
  if (peek() == 'u' && rest.find_first_of("'\"") == 1) rest.remove_prefix(1);  // From Python 2.
  if (rest[0] == '\'' || rest[0] == '"') return {parse_string(rest)};
  if (const std::size_t bracket = std::string_view("([{").find(rest[0]); bracket != rest.npos) {
    Literal group{.is_group = true};
    rest.remove_prefix(1);
    while (peek() != ")]}"[bracket]) group.items.push_back(parse_literal(rest, depth + 1));
    rest.remove_prefix(1);
    return group;
  }
  const std::size_t length =
      std::ranges::find_if(rest, [](unsigned char letter) { return std::isalnum(letter) == 0; }) - rest.begin();
  if (length == 0) throw Error("the header is corrupt at {}", excerpt(rest));
  return {std::string(std::exchange(rest, rest.substr(length)).substr(0, length))};
}

}  // namespace

std::pair<Literal, std::uint64_t> read_header(const InputFile& file) {
  const std::string lead = file.read(0, 12);
  const int version = load<std::uint8_t>(&lead[6]);
  if (version < 1 || version > 3) throw Error("it is NPY version {}; 1 to 3 are read", version);
  const std::size_t start = version == 1 ? 10 : 12;
  const std::size_t size = version == 1 ? load<std::uint16_t>(&lead[8]) : load<std::uint32_t>(&lead[8]);
  if (size > max_text_header_bytes) throw Error("its header is past the limit of {} MiB", max_text_header_bytes >> 20);
  std::string text = file.read(start, size);
  if (version < 3) {  // It is Latin-1.
    for (const unsigned char letter : std::exchange(text, {})) append_utf8(text, letter);
  }
  std::string_view rest = text;
  return {parse_literal(rest, 0), start + size};
}

}  // namespace cloudsieve::formats::npy
