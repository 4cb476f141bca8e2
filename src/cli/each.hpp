#pragma once

// The loop of --each, which takes the inputs through a command one by one.

#include <functional>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "formats/sequence.hpp"

namespace cloudsieve {

/// One cloud to be run by itself.
struct Item {
  /// What it is a frame of. Null for a recording that cannot be opened, and once the item is done.
  std::shared_ptr<const Sequence> sequence;
  std::size_t number = 0;
  std::string title;           ///< For people.
  std::filesystem::path name;  ///< For an output that is made of it, in any folder.
  JsonLabels labels;           ///< What its line of JSON starts with.
  std::string error;           ///< Why it has no sequence.
};

/// One for each file, or for each frame of a recording, in the order given.
std::vector<Item> items_of(const Options& options);

struct ItemResult {
  std::string status;            ///< "written", "skipped" and the like.
  std::optional<Report> report;  ///< None, if it was not run.
  std::vector<std::string> warnings;
};

/// Takes an item through the steps to some sinks, and returns the warnings.
using RunItem = std::function<std::vector<std::string>(const Sinks& sinks)>;

struct Batch {
  std::vector<Item> items;
  /// Called for several items at once, with their places in the list. What it throws fails that item alone.
  std::function<ItemResult(std::size_t item, const RunItem& run)> run;
  /// For --seamless: whether an item will not be run.
  std::function<bool(std::size_t item)> is_done;
  /// What a terminal shows of an item after its title,
  std::function<std::string(const Report& report)> line;
  /// and of them all at the end, from the sums of their points, kept points and classes.
  std::function<std::string(const Report& total)> summary;
};

/// Prints a line for each item, in order: JSON, or words if standard output is a terminal and --json was not given.
/// --boxes gets those of every item that did not fail. Throws at the end if any did.
void run_batch(const Options& options, Batch& batch);

}  // namespace cloudsieve
