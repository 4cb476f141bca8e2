#pragma once

#include "pipeline/sink.hpp"

namespace cloudsieve {

/// How all the steps so far have moved the points. Throws an Error if no matrix says that.
Matrix motion_of(Pipeline& pipeline);

/// Writes the matrix by which the steps move the points, as read_matrix() reads it.
class MatrixSink final : public Sink {
 public:
  MatrixSink(std::filesystem::path file, bool replaces) : file_(std::move(file)), replaces_(replaces) {}

  void check(std::span<const std::filesystem::path> inputs) const override;
  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override { return std::vector<std::string>{}; }
  void take(Pipeline& pipeline) override;
  void add(bool /*is_last*/, const Progress& /*progress*/) override {}
  bool restart() override { return true; }
  std::vector<std::string> commit() override;

 private:
  std::filesystem::path file_;
  bool replaces_;
  Matrix motion_ = identity;
};

}  // namespace cloudsieve
