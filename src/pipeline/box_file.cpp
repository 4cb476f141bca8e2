#include "pipeline/box_file.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "steps/against.hpp"

namespace cloudsieve {
namespace {

constexpr std::array measure_names{"min_x",      "min_y",      "min_z",      "max_x",      "max_y",    "max_z",
                                   "centroid_x", "centroid_y", "centroid_z", "centre_x",   "centre_y", "centre_z",
                                   "length",     "width",      "height",     "yaw_degrees"};
constexpr std::size_t flush_bytes = std::size_t{1} << 20;

std::array<double, measure_names.size()> measures_of(const ClusterBox& box) {
  std::array<double, measure_names.size()> measures{};
  double* next = std::ranges::copy(box.bounds, measures.data()).out;
  for (const auto& triple : {box.centroid, box.upright.centre, box.upright.size})
    next = std::ranges::copy(triple, next).out;
  *next = box.upright.degrees;
  return measures;
}

bool names_json_file(const std::filesystem::path& path) {
  const std::string ending = lower_case(path.extension().native());
  if (std::ranges::count(BoxFile::endings, ending) == 0)
    throw UsageError("{}: the name of a file of boxes must end in .csv or .json", path.native());
  return ending == ".json";
}

}  // namespace

void BoxFile::check(const std::filesystem::path& path, bool force, std::span<const std::filesystem::path> inputs) {
  names_json_file(path);
  check_is_no_input("--boxes", path, inputs);
  check_writable(path, force);
}

BoxFile::BoxFile(const std::filesystem::path& path, bool force, bool has_frames)
    : is_json_(names_json_file(path)), file_(path, force) {
  std::string header = has_frames ? "frame,time,cluster,points" : "cluster,points";
  for (const char* name : measure_names) header += fmt::format(",{}", name);
  file_.write(is_json_ ? "[" : header + "\n");
}

void BoxFile::append(std::span<const ClusterBox> boxes, const std::optional<BoxFrame>& frame) {
  std::string text;
  bool starts_row = true;
  const auto cell = [&](std::string_view name, auto value) {
    if (!std::exchange(starts_row, false)) text += is_json_ ? ", " : ",";
    if (is_json_) fmt::format_to(std::back_inserter(text), R"("{}": )", name);
    if (std::isfinite(value)) {
      fmt::format_to(std::back_inserter(text), "{}", value);
    } else if (is_json_) {
      text += "null";
    }
  };
  for (const ClusterBox& box : boxes) {
    if (is_json_) text += rows_ == 0 ? "\n  {" : ",\n  {";
    starts_row = true;
    if (frame) {
      cell("frame", frame->frame);
      cell("time", frame->time.value_or(NAN));
    }
    cell("cluster", box.cluster);
    cell("points", box.points);
    const auto measures = measures_of(box);
    for (std::size_t i = 0; i < measures.size(); ++i) cell(measure_names[i], measures[i]);
    text += is_json_ ? '}' : '\n';
    ++rows_;
    if (text.size() > flush_bytes) file_.write(std::exchange(text, {}));
  }
  file_.write(text);
}

void BoxFile::commit() {
  if (is_json_) file_.write("\n]\n");
  file_.commit();
}

void BoxSink::check(std::span<const std::filesystem::path> inputs) const {
  if (!path_.empty()) BoxFile::check(path_, force_, inputs);
}

std::optional<std::vector<std::string>> BoxSink::fields() const { return std::vector{std::string(cluster_field)}; }

void BoxSink::take(Pipeline& pipeline) {
  if (!path_.empty()) check_is_no_reference(path_, pipeline.all_steps());
  boxes_ = boxes_of(pipeline);
}

void BoxSink::add(bool /*is_last*/, const Progress& /*progress*/) {
  if (!path_.empty()) file_.emplace(path_, force_).append(boxes_);
}

std::vector<std::string> BoxSink::commit() {
  if (file_) file_->commit();
  return {};
}

}  // namespace cloudsieve
