#include "core/address.hpp"

#include <fmt/ranges.h>

#include <set>

#include "core/text.hpp"

namespace cloudsieve {

bool is_address(std::string_view name) {
  const std::string start = lower_case(name.substr(0, 8));
  return start.starts_with("http://") || start == "https://";
}

std::string absolute_name(const std::string& name) {
  return is_address(name) ? name : std::filesystem::absolute(name).native();
}

std::string name_in_folder(const std::filesystem::path& folder, const std::string& name) {
  return is_address(name) ? name : (folder / name).native();
}

std::string name_from_folder(const std::filesystem::path& folder, const std::string& name) {
  if (is_address(name)) return name;
  const std::filesystem::path path = std::filesystem::absolute(name);
  const std::filesystem::path whole = weakly_canonical(path.parent_path()) / path.filename();
  const std::filesystem::path relative = whole.lexically_relative(folder);
  return relative.empty() || *relative.begin() == ".." ? whole : relative;
}

void refuse_addresses(const std::filesystem::path& file, std::span<const std::filesystem::path> names) {
  std::set<std::string> addresses;
  for (const std::filesystem::path& name : names) {
    if (is_address(name.native())) addresses.insert(printable(name.native()));
  }
  if (!addresses.empty()) throw AddressRefused("{} would open {}", file.native(), fmt::join(addresses, ", "));
}

}  // namespace cloudsieve
