#include "viewer/app/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "steps/step.hpp"

namespace cloudsieve {
namespace {

struct Control {
  std::string_view flag;
  std::string_view name;
};

constexpr auto controls = std::to_array<Control>({{"invert", "Invert"},
                                                  {"label-kept", "Label"},
                                                  {"label-rejected", "Label"},
                                                  {"columns", "Name the columns"},
                                                  {"fields", "Fields"},
                                                  {"float32", "Positions as float32"},
                                                  {"cell", "Cell"},
                                                  {"fill", "Close gaps"},
                                                  {"topic", "Topic"},
                                                  {"fixed-frame", "Fixed frame"},
                                                  {"drop-zero-range", "Drop zero-range returns"}});

/// Ways out that the window has in another form, or whose flag's argument would read badly after a name.
constexpr std::array<Control, 3> phrases{{{"try --backend cpu", "close a layer, or crop the cloud and press Apply"},
                                          {", or --backend cpu", ""},
                                          {"--against FILE", "--against"}}};

constexpr std::string_view dashes = "--";

std::string rephrased(std::string message) {
  for (const auto& [phrase, words] : phrases) {
    if (const std::size_t start = message.find(phrase); start != std::string::npos)
      message.replace(start, phrase.size(), words);
  }
  return message;
}

std::string with_flags_named(std::string_view message) {
  std::string words;
  for (std::size_t start = message.find(dashes); start != std::string_view::npos; start = message.find(dashes)) {
    words += message.substr(0, start);
    message.remove_prefix(start + dashes.size());
    const std::string_view flag = message.substr(0, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-"));
    const auto kind = std::ranges::find(step_kinds(), flag, &StepKind::name);
    const auto* control = std::ranges::find(controls, flag, &Control::flag);
    const bool starts_line = words.empty() || words.back() == '\n';
    // Dashes within a word, or in quotes, are the user's own.
    if (!(starts_line || words.back() == ' ') || (kind == step_kinds().end() && control == controls.end())) {
      words += dashes;
      continue;
    }
    message.remove_prefix(flag.size());
    // In "--sor 8:x: ...", the argument is on the card already.
    const std::size_t cause = message.find(": ");
    const bool quotes_argument = starts_line && cause != std::string_view::npos && message.find(' ', 1) == cause + 1;
    if (kind == step_kinds().end()) {
      words += fmt::format(R"("{}")", control->name);
    } else if (quotes_argument) {
      words += (*kind)->title;
      message.remove_prefix(cause);
    } else {
      words += fmt::format(R"({} step "{}")", starts_line ? "The" : "the", (*kind)->title);
    }
  }
  return words += message;
}

}  // namespace

std::string in_window_words(std::string_view message) { return with_flags_named(rephrased(std::string(message))); }

}  // namespace cloudsieve
