#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "formats/output_file.hpp"
#include "pipeline/boxes.hpp"
#include "pipeline/sink.hpp"

namespace cloudsieve {

/// Which of several frames some boxes are of.
struct BoxFrame {
  std::size_t frame;
  std::optional<double> time;  ///< In seconds. An empty cell, or null, if the frames have none.
};

/// A row for each box, as CSV or as a JSON list of objects, by the path's ending. It appears on commit().
class BoxFile {
 public:
  static constexpr std::array<std::string_view, 2> endings{".csv", ".json"};

  /// Throws for a path that cannot be written, or that is one of the inputs.
  static void check(const std::filesystem::path& path, bool force, std::span<const std::filesystem::path> inputs = {});

  /// With frames, each row starts with `frame` and `time`.
  BoxFile(const std::filesystem::path& path, bool force, bool has_frames = false);

  /// `frame` is given if, and only if, the file has frames.
  void append(std::span<const ClusterBox> boxes, const std::optional<BoxFrame>& frame = {});
  void commit();
  [[nodiscard]] std::uint64_t rows() const { return rows_; }

 private:
  bool is_json_;
  OutputFile file_;
  std::uint64_t rows_ = 0;
};

/// Takes a run's boxes. With a path it writes them there too.
class BoxSink final : public Sink {
 public:
  BoxSink() = default;
  BoxSink(std::filesystem::path path, bool force) : path_(std::move(path)), force_(force) {}

  void check(std::span<const std::filesystem::path> inputs) const override;
  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override;
  bool accept(SliceReader& /*slices*/) override { return false; }
  void take(Pipeline& pipeline) override;
  void add(bool is_last, const Progress& progress) override;
  std::vector<std::string> commit() override;

  [[nodiscard]] const std::vector<ClusterBox>& boxes() const { return boxes_; }

 private:
  std::filesystem::path path_;
  bool force_ = false;
  std::vector<ClusterBox> boxes_;
  std::optional<BoxFile> file_;
};

}  // namespace cloudsieve
