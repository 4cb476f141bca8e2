#pragma once

// The text that names a reference cloud. It is one of
//   a file's name, or "sample";
//   {"files": [...], "columns": [...], "steps": [...]}, for files that go through steps of their own first;
//   "layer:N" or "cloud:N", for points that a window or a program lends.

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "steps/step.hpp"

namespace cloudsieve {

/// A reference that anyone can make again.
struct ReferenceFiles {
  std::vector<std::string> files;
  std::vector<std::string> columns;
  std::vector<Step> steps;
};

/// Of text that is not lent. Throws a UsageError.
ReferenceFiles parse_reference(std::string_view text);
std::string to_text(const ReferenceFiles& reference);

/// Whether it has files with their steps, in braces.
inline bool is_spelt_out(std::string_view text) { return text.starts_with(R"({")") && text.ends_with('}'); }
bool is_lent(std::string_view text);
/// N is the layer's id and 1, and so in a session its place from 1.
std::string layer_text(std::size_t id);
std::optional<std::size_t> layer_named(std::string_view text);
/// N counts from 1.
std::string cloud_text(std::size_t number);

/// The step's argument, if that names a cloud.
std::optional<std::string_view> reference_of(const Step& step);

/// The steps with another name for each file that they refer to, however deeply.
std::vector<Step> with_files_renamed(std::vector<Step> steps,
                                     const std::function<std::string(const std::string&)>& rename);
/// For steps that were read from a file in `folder`, and for those that go to one.
std::vector<Step> read_in(const std::filesystem::path& folder, std::vector<Step> steps);
std::vector<Step> written_in(const std::filesystem::path& folder, std::vector<Step> steps);
std::vector<std::filesystem::path> files_referred_to(std::span<const Step> steps);

/// Throws a UsageError if `output` is one of those files.
void check_is_no_reference(const std::filesystem::path& output, std::span<const Step> steps);

}  // namespace cloudsieve
