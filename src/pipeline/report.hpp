#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/census.hpp"
#include "pipeline/extremes.hpp"
#include "pipeline/sink.hpp"
#include "steps/findings.hpp"

namespace cloudsieve {

struct FrameInfo;

/// What a run found.
struct Report {
  struct OfStep {
    std::string text;
    std::uint64_t kept = 0;
    Findings findings;
    std::optional<std::uint64_t> selected;  ///< If it labels, the points that it would keep.
  };

  std::string name;
  CoordinateSystem crs;
  Backend backend = Backend::cpu;
  std::uint64_t points = 0;
  std::uint64_t finite = 0;
  std::uint64_t kept = 0;
  std::uint64_t withheld = 0;  ///< Of the kept points.
  std::vector<OfStep> steps;
  std::vector<FieldExtent> fields;         ///< With Detail::fields. x, y and z come first, and give the box.
  Census classes;                          ///< Likewise.
  std::shared_ptr<const FrameInfo> frame;  ///< If the cloud is of a recording.
};

/// Waits for the steps.
std::vector<Report::OfStep> report_steps(Pipeline& pipeline);

/// The cloud's own, but for those of its coordinate system if the steps have changed that, and then the steps' so far.
std::vector<std::string> all_warnings(Pipeline& pipeline);

class ReportSink final : public Sink {
 public:
  enum class Detail : std::uint8_t {
    counts,
    fields,  ///< Also each field's extremes, for which every field must go to the device.
  };

  explicit ReportSink(Detail detail) : detail_(detail) {}

  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override;
  void take(Pipeline& pipeline) override;
  void add(bool is_last, const Progress& progress) override;
  bool restart() override;
  std::vector<std::string> commit() override;

  [[nodiscard]] const Report& report() const { return report_; }

 private:
  Detail detail_;
  Report taken_;
  Report report_;
};

}  // namespace cloudsieve
