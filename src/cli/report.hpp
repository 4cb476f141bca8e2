#pragma once

#include <string>

#include "pipeline/extremes.hpp"

namespace cloudsieve {

/// What `info` and `filter` say of a cloud.
struct Report {
  std::string name;
  std::string crs;
  Backend backend = Backend::cpu;
  std::uint64_t points = 0;
  std::uint64_t finite = 0;
  std::uint64_t kept = 0;
  std::vector<FieldExtent> fields;  ///< x, y and z come first, and give the box.
  std::vector<std::pair<std::string, std::uint64_t>> steps;

  /// Adds a pipeline, which continues the same file where the last one ended.
  void add(Pipeline& pipeline, bool with_fields);
};

std::string text_of(const Report& report);

/// One line of JSON, which starts with the texts of `labels`. With no report it holds only those.
std::string json_of(const Report* report, const std::vector<std::pair<std::string, std::string>>& labels = {});

}  // namespace cloudsieve
