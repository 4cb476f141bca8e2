#pragma once

// Takes the chosen frames of a sequence through the steps, to files.

#include "formats/sequence.hpp"
#include "pipeline/box_file.hpp"
#include "pipeline/runner.hpp"
#include "pipeline/saving.hpp"

namespace cloudsieve {

Files files_of(const Sequence::Frame& frame);

struct FrameBoxes {
  BoxFrame frame{};  ///< Its time is the message's stamp, or else the sequence's own.
  std::vector<ClusterBox> boxes;
  std::vector<std::string> warnings;  ///< Of the whole run.
};

/// Runs one frame for its boxes, and for the other sinks too.
FrameBoxes run_for_boxes(Runner& runner, const Sequence& frames, std::size_t number, Sinks others,
                         const Progress& progress);

/// A frame that fails is left out with a warning, unless all do. Files that were written before an Error or Cancelled
/// stay.
///
/// A file for each, as `filter --each` names them. They go into the folder that the output's path names without its
/// ending, and have that ending.
SaveJob prepare_each_frame(const RunnerOptions& options, const Sequence& frames, const Output& output);
/// One file with the boxes of them all.
SaveJob prepare_frame_boxes(const RunnerOptions& options, const Sequence& frames, const std::filesystem::path& path,
                            bool force);

/// One file. The frames are one cloud before the steps run.
SaveJob prepare_frames_together(const RunnerOptions& options, const Sequence& frames, const Output& output);

}  // namespace cloudsieve
