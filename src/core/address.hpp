#pragma once

// A cloud's name is a path, or the address of a file on a web server.

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "core/error.hpp"

namespace cloudsieve {

/// Whether it starts with http:// or https://, in any letter case.
bool is_address(std::string_view name);

/// These leave an address as it is.
std::string absolute_name(const std::string& name);
std::string name_in_folder(const std::filesystem::path& folder, const std::string& name);
/// The reverse: relative if it lies within the folder, which is canonical, and otherwise whole.
std::string name_from_folder(const std::filesystem::path& folder, const std::string& name);

/// What to do when a recipe or a session names an address, which its user may never have seen.
enum class Addresses : bool { refused, allowed };

class AddressRefused : public Error {
 public:
  using Error::Error;
};

/// Throws an AddressRefused that lists the addresses among the `names` that `file` holds, if there are any.
void refuse_addresses(const std::filesystem::path& file, std::span<const std::filesystem::path> names);

}  // namespace cloudsieve
