#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <vector>

#include "cloudsieve/files.hpp"

namespace cloudsieve::v1 {

/// Files that go through the steps as one cloud, and each to an output of its own, as with `--each --seamless`.
class Seamless {
 public:
  /// Reads only headers. With a `shared` folder, which must exist and start empty, the tasks can be dealt to several
  /// processes, each with a Seamless of the same arguments. The first must be made before the others. The caller
  /// removes the folder afterwards.
  Seamless(const std::vector<std::filesystem::path>& files, const std::vector<Step>& steps,
           const ReadOptions& options = {}, const std::filesystem::path& shared = {});

  /// Finds out all that the steps need to know beyond each point itself.
  void prepare();

  // The same in parts. A round's tasks may run in any order, and more than once. They, and their number, must wait
  // until all those of the rounds before are done.
  [[nodiscard]] std::size_t rounds() const;
  [[nodiscard]] std::size_t tasks_in(std::size_t round) const;
  void run(std::size_t round, std::size_t task);

  /// After that: writes the kept points of the file with this number.
  FilterReport write(std::size_t file, const std::filesystem::path& output, const WriteOptions& options = {});

 private:
  struct Work;
  std::shared_ptr<Work> work_;
};

}  // namespace cloudsieve::v1
