// The lists of endings that cannot be made from the table of formats must agree with it.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cctype>
#include <set>
#include <sstream>

#include "formats/format.hpp"
#include "support/files.hpp"

namespace cloudsieve::formats {
namespace {

std::string project_file(const std::string& name) { return read_bytes(source_dir() / name); }

/// The words from `opening` to `closing`.
std::set<std::string> list_in(const std::string& text, const std::string& opening, char closing) {
  const std::size_t start = text.find(opening) + opening.size();
  std::string list = text.substr(start, text.find(closing, start) - start);
  for (char& letter : list) letter = std::isalnum(letter) != 0 || letter == '.' ? letter : ' ';
  std::istringstream words(list);
  std::set<std::string> endings;
  for (std::string word; words >> word;) endings.insert('.' + word);
  return endings;
}

TEST(FormatTable, EachEndingLeadsToItsOwnRowAndIsInTheManual) {
  const std::string manual = project_file("docs/formats.md");
  for (const Format& format : format_table()) {
    for (const Ending& ending : format.endings) {
      const std::string name = fmt::format("a{}", ending.text);
      EXPECT_EQ(format.open != nullptr ? format_by_ending(name) : &output_format(name), &format) << name;
      EXPECT_NE(manual.find(fmt::format("`{}`", ending.text)), manual.npos) << ending.text;
    }
  }
}

TEST(FormatTable, PythonsTypeHintListsWhatIsWritten) {
  const std::vector<std::string> written = written_endings();
  EXPECT_EQ(list_in(project_file("src/python/cloudsieve/batch.py"), "Format = Literal[", ']'),
            std::set(written.begin(), written.end()));
}

TEST(FormatTable, TheDesktopEntryNamesWhatIsRead) {
  const std::set<std::string> keywords = list_in(project_file("assets/cloudsieve.desktop"), "Keywords=lidar;", '\n');
  EXPECT_FALSE(keywords.empty());
  for (const std::string& ending : keywords) EXPECT_NE(format_by_ending("a" + ending), nullptr) << ending;
}

}  // namespace
}  // namespace cloudsieve::formats
