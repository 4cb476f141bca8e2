#include "pipeline/file_sink.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/coprocessor.hpp"
#include "formats/output_file.hpp"
#include "steps/against.hpp"

namespace cloudsieve {

void FileSink::check(std::span<const std::filesystem::path> inputs) const {
  if (output_.snapshot.mark && !output_.write.indices.empty()) {
    throw UsageError("--mark writes every point, so there are no --indices to list; give one or the other");
  }
  const std::vector<std::string>& fields = output_.write.fields;
  const auto has_class = [](const std::string& name) {
    return trimmed(name) == "all" || lower_case(trimmed(name)).ends_with("classification");
  };
  if (output_.snapshot.mark && !fields.empty() && std::ranges::none_of(fields, has_class))
    throw UsageError("--mark needs classification among the --fields, or rejected points would look like kept ones");
  // The points themselves may replace an input: that is filtering in place.
  check_is_no_input("--indices", output_.write.indices, inputs);
  check_output(output_.path, output_.write);
}

std::optional<std::vector<std::string>> FileSink::fields() const {
  std::vector<std::string> names = output_.write.fields;
  if (names.empty()) return std::nullopt;
  if (output_.snapshot.mark) names.emplace_back("classification");
  return names;
}

void FileSink::take(Pipeline& pipeline) {
  // Every slice has the same references, which may be folders of many files.
  if (!writer_) {
    check_is_no_reference(output_.path, pipeline.all_steps());
    check_is_no_reference(output_.write.indices, pipeline.all_steps());
  }
  SnapshotOptions options = output_.snapshot;
  options.all_fields = !output_.write.fields.empty();
  taken_ = take_snapshot(pipeline, options);
  output_.write.coprocessor = coprocessor_for(pipeline.cloud().engine().device->backend());
  const auto is_score = [&](const Field& field) { return field.on_request && !is_unlisted(pipeline.cloud(), field); };
  const auto makes_score = [&](const Stage& stage) { return std::ranges::any_of(stage.plan().writes, is_score); };
  lacks_scores_ = options.scores && std::ranges::none_of(pipeline.stack().stages(), makes_score);
}

void FileSink::add(bool is_last, const Progress& progress) {
  const Snapshot slice = std::exchange(taken_, {});
  if (!writer_) writer_.emplace(output_.path, output_.write, planning_);
  writer_->append(slice.table, slice.kept, is_last, progress);
}

bool FileSink::restart() {
  writer_.reset();
  planning_ = Planning::late;
  return true;
}

std::vector<std::string> FileSink::commit() {
  std::vector<std::string> warnings = writer_->commit();
  if (lacks_scores_) warnings.emplace_back("--scores was ignored, since no step makes any");
  return warnings;
}

}  // namespace cloudsieve
