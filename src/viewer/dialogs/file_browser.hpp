#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace cloudsieve {

/// A folder's path, some places to go to, and a list of its folders and files.
class FileBrowser {
 public:
  using Filter = std::function<bool(const std::filesystem::path&)>;

  /// `places` are offered beside the home and working folders. With `takes_many`, Ctrl and Shift extend the selection.
  FileBrowser(const std::filesystem::path& folder, Filter filter, const std::vector<std::filesystem::path>& places,
              bool takes_many);

  enum class Event : std::uint8_t { none, selected, chosen };
  /// A file is chosen by a double click, or by typing its path. Where many may be, so is an address.
  Event draw(float height);

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::vector<std::string> selection() const;
  void go_to(const std::filesystem::path& folder);

 private:
  struct Entry {
    std::string name;
    bool is_folder;
    std::uintmax_t bytes;
    bool is_selected = false;
  };

  Event draw_path();
  void draw_places(float height);
  Event draw_entry(std::size_t index);

  std::filesystem::path folder_;
  Filter filter_;
  std::vector<std::filesystem::path> places_;
  bool takes_many_;
  std::vector<Entry> entries_;
  std::size_t anchor_ = 0;  ///< Where a Shift click's run starts.
  std::string problem_;
};

/// With a leading "~" as the home folder, and otherwise from `folder`.
std::filesystem::path typed_path(const std::filesystem::path& folder, const std::string& text);

}  // namespace cloudsieve
