#pragma once

#include <optional>

#include "pipeline/export.hpp"
#include "pipeline/sink.hpp"

namespace cloudsieve {

/// A file to write, with every option that the program, the window and the libraries have for one.
struct Output {
  std::filesystem::path path;
  WriteOptions write;  ///< Its progress is not used.
  SnapshotOptions snapshot;
};

class FileSink final : public Sink {
 public:
  explicit FileSink(Output output) : output_(std::move(output)) {}

  void check(std::span<const std::filesystem::path> inputs) const override;
  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override;
  bool accept(SliceReader& slices) override { return slices.prepare_for(output_.path, output_.write); }
  [[nodiscard]] bool can_do_with_part() const override {
    return !output_.snapshot.mark && output_.write.indices.empty() && !output_.write.keep_organized;
  }
  void take(Pipeline& pipeline) override;
  void add(bool is_last, const Progress& progress) override;
  bool restart() override;
  std::vector<std::string> commit() override;

  /// The points in the file, marked ones included. After commit().
  [[nodiscard]] std::uint64_t written() const { return writer_->kept(); }

 private:
  Output output_;
  Snapshot taken_;
  bool lacks_scores_ = false;
  Planning planning_ = Planning::early;
  std::optional<SliceWriter> writer_;
};

}  // namespace cloudsieve
