#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/stream.hpp"
#include "pipeline/pipeline.hpp"

namespace cloudsieve {

/// Where the kept points of one run go. It gets the cloud whole or slice by slice, and must make the same of either.
class Sink {
 public:
  virtual ~Sink() = default;

  /// Throws, before any long work, for a request that cannot be met or that would harm one of the run's inputs.
  virtual void check(std::span<const std::filesystem::path> /*inputs*/) const {}
  /// The fields that it reads besides the position, as the user spells them. Nothing stands for all.
  [[nodiscard]] virtual std::optional<std::vector<std::string>> fields() const { return std::nullopt; }
  /// Whether it can do with these slices instead of the whole cloud.
  virtual bool accept(SliceReader& /*slices*/) { return true; }
  /// Whether it can do without points that the first step drops. It is then told which ones it will get.
  [[nodiscard]] virtual bool can_do_with_part() const { return true; }
  virtual void expect_part(const Subset& /*part*/) {}
  /// Copies what it needs of a slice to the host, while the run has the device. If the device fails, the same slice may
  /// come again from another.
  virtual void take(Pipeline& pipeline) = 0;
  /// Adds what it took last to its result. It uses no device, so any thread may call it.
  virtual void add(bool is_last, const Progress& progress) = 0;
  /// Forgets the slices that it has had, if it can, to be given the cloud again, whole or in slices.
  virtual bool restart() { return false; }
  /// Ends a run in which all went well, and returns its warnings. Until then it has changed no file.
  virtual std::vector<std::string> commit() { return {}; }
};

}  // namespace cloudsieve
