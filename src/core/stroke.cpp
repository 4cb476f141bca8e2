#include "core/stroke.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/affine_inverse.hpp"
#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

constexpr std::array<std::string_view, 3> side_names{"inside", "above", "below"};

/// The text before each keyword, and after the last.
struct Parts {
  Stroke::Side side = Stroke::Side::inside;
  std::vector<std::string> texts{""};
};

Parts parts_of(std::string_view text) {
  Parts parts;
  const std::string plain = lower_case(printable(text));
  for (const std::string_view word : split(plain, ' ')) {
    const std::size_t part = parts.texts.size();
    const auto* side = std::ranges::find(side_names, word);
    if (part == 1 && side != side_names.end()) {
      parts.side = static_cast<Stroke::Side>(side - side_names.begin());
      parts.texts.emplace_back();
    } else if ((part == 2 && word == "in") || (part == 3 && word == "after")) {
      parts.texts.emplace_back();
    } else {
      parts.texts.back().append(word).push_back(' ');
    }
  }
  if (parts.texts.size() < 3) throw UsageError("expected CLASS[:FROM,...] inside|above|below U,V,U,V... in SECTION");
  return parts;
}

std::vector<double> numbers_in(std::string_view text) {
  std::vector<double> numbers;
  for (const std::string_view part : split(text, ',')) {
    const auto number = parse_number(part);
    if (!number) throw UsageError(R"("{:.40}" is not a number)", trimmed(part));
    numbers.push_back(static_cast<double>(*number));
  }
  return numbers;
}

Section section_in(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text);
  if (numbers.size() != 5 && numbers.size() != 2)
    throw UsageError("expected X0,Y0,X1,Y1,T for an upright section, or Z,T for a level one");
  const Section section = numbers.size() == 2 ? Section{.thickness = numbers[1], .level = numbers[0]}
                                              : Section{{numbers[0], numbers[1]}, {numbers[2], numbers[3]}, numbers[4]};
  section.check();
  return section;
}

Matrix placement_in(std::string_view text) {
  const std::vector<double> numbers = numbers_in(text);
  if (numbers.size() != 12) throw UsageError("expected a matrix of 12 numbers, but there are {}", numbers.size());
  Matrix matrix;
  for (std::size_t i = 0; i < numbers.size(); ++i) matrix[i / 4][i % 4] = numbers[i];
  if (!affine_inverse(matrix)) throw UsageError("the matrix must have an inverse");
  return matrix;
}

}  // namespace

std::string_view name_of(Stroke::Side side) { return side_names.at(static_cast<std::size_t>(side)); }

Stroke parse_stroke(std::string_view text) {
  const auto [side, texts] = parts_of(text);
  Stroke stroke{.label = parse_label(trimmed(texts[0])), .side = side, .section = section_in(texts[2])};
  if (texts.size() > 3) stroke.placement = placement_in(texts[3]);
  const std::vector<double> numbers = numbers_in(texts[1]);
  const std::size_t fewest = side == Stroke::Side::inside ? 3 : 2;
  if (numbers.size() % 2 != 0 || numbers.size() < 2 * fewest || numbers.size() > 2 * max_stroke_corners)
    throw UsageError("expected U,V for each of {} to {} corners", fewest, max_stroke_corners);
  for (std::size_t i = 0; i < numbers.size(); i += 2) stroke.line.push_back({numbers[i], numbers[i + 1]});
  return stroke;
}

std::string to_text(const Stroke& stroke) {
  std::string text = fmt::format("{} {} ", to_text(stroke.label), name_of(stroke.side));
  for (const auto& [u, v] : stroke.line) text += fmt::format("{},{},", u, v);
  text.back() = ' ';
  const auto& [from, to, thickness, level] = stroke.section;
  text += level ? fmt::format("in {},{}", *level, thickness)
                : fmt::format("in {},{},{}", fmt::join(from, ","), fmt::join(to, ","), thickness);
  if (const Matrix& rows = stroke.placement; rows != identity)
    text += fmt::format(" after {},{},{}", fmt::join(rows[0], ","), fmt::join(rows[1], ","), fmt::join(rows[2], ","));
  return text;
}

std::vector<std::string_view> stroke_texts(std::string_view list) {
  std::vector<std::string_view> texts;
  for (const std::string_view line : split(list, '\n')) {
    for (const std::string_view text : split(line, ';')) {
      if (!trimmed(text).empty()) texts.push_back(trimmed(text));
    }
  }
  return texts;
}

std::vector<Stroke> parse_strokes(std::string_view list) {
  if (list.size() > max_strokes_bytes) {
    throw UsageError("the strokes may be at most {} bytes long; save the points, and go on with that file",
                     with_commas(max_strokes_bytes));
  }
  std::vector<Stroke> strokes;
  for (const std::string_view text : stroke_texts(list)) {
    try {
      strokes.push_back(parse_stroke(text));
    } catch (const UsageError& error) {
      throw UsageError("stroke {}: {}", strokes.size() + 1, error.what());
    }
  }
  if (strokes.empty()) throw UsageError("there is no stroke");
  return strokes;
}

}  // namespace cloudsieve
