#include "formats/format.hpp"

#include <fmt/ranges.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve::formats {
namespace {

/// The longest that fits.
const Ending* ending_in(const Format& format, const std::filesystem::path& file) {
  const std::string name = lower_case(file.native());
  const Ending* found = nullptr;
  for (const Ending& ending : format.endings) {
    if (name.ends_with(ending.text) && (found == nullptr || ending.text.size() > found->text.size())) found = &ending;
  }
  return found;
}

std::string in_words(std::span<const std::string> choices) {
  return fmt::format("{} or {}", fmt::join(choices.first(choices.size() - 1), ", "), choices.back());
}

}  // namespace

std::filesystem::path unpacked_name(std::filesystem::path file) {
  if (lower_case(file.extension().native()) == ".gz") file.replace_extension();
  return file;
}

std::string whole_ending(const std::filesystem::path& file) {
  for (const Format& format : format_table()) {
    if (const Ending* ending = ending_in(format, file)) return std::string(ending->text);
  }
  return lower_case(file.extension().native());
}

std::filesystem::path with_ending(const std::filesystem::path& file, std::string_view ending) {
  return file.native().substr(0, file.native().size() - whole_ending(file).size()).append(ending);
}

const Format* format_by_ending(const std::filesystem::path& file) {
  for (const Format& format : format_table()) {
    if (format.open != nullptr && ending_in(format, unpacked_name(file)) != nullptr) return &format;
  }
  return nullptr;
}

const Format* recording_format_of(std::string_view start) {
  for (const Format& format : format_table()) {
    if (format.storage != nullptr && format.recognises(lower_case(start))) return &format;
  }
  return nullptr;
}

const Format& output_format(const std::filesystem::path& file) {
  for (const Format& format : format_table()) {
    if (const Ending* ending = ending_in(format, file); ending != nullptr && ending->write != nullptr) return format;
  }
  throw UsageError("{}: the name must end in {}, which chooses the format", file.native(), written_endings_in_words());
}

const Ending& output_ending(const std::filesystem::path& file) { return *ending_in(output_format(file), file); }

std::vector<std::string> written_endings() {
  std::vector<std::string> endings;
  for (const Format& format : format_table()) {
    for (const Ending& ending : format.endings) {
      if (ending.write != nullptr) endings.emplace_back(ending.text);
    }
  }
  return endings;
}

std::string written_endings_in_words() { return in_words(written_endings()); }

std::string format_names_in_words() {
  std::vector<std::string> names;
  for (const Format& format : format_table()) {
    if (format.open != nullptr) names.emplace_back(format.name);
  }
  return in_words(names);
}

}  // namespace cloudsieve::formats
