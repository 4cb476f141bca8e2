#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/las/facts.hpp"
#include "pipeline/census.hpp"
#include "pipeline/density.hpp"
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

  struct Delivery {
    std::string format;  ///< Empty if no one format describes the cloud.
    std::optional<formats::LasFacts> las;
    std::optional<Density> density;  ///< Of the kept points.
  };
  std::optional<Delivery> delivery;  ///< With Detail::delivery, once the run has ended.
};

/// Round the kept points, of a report that has fields and any such point.
Bounds box_of(const Report& report);

/// Waits for the steps.
std::vector<Report::OfStep> report_steps(Pipeline& pipeline);

/// The cloud's own, but for those of its coordinate system if the steps have changed that, and then the steps' so far.
std::vector<std::string> all_warnings(Pipeline& pipeline);

class ReportSink final : public Sink {
 public:
  enum class Detail : std::uint8_t {
    counts,
    fields,    ///< Also each field's extremes, for which every field must go to the device.
    delivery,  ///< Also the density and what the header says, which takes a pass over the positions on the host.
  };

  explicit ReportSink(Detail detail) : detail_(detail) {}

  [[nodiscard]] std::optional<std::vector<std::string>> fields() const override;
  void expect_part(const Subset& part) override { part_ = part; }
  void take(Pipeline& pipeline) override;
  void add(bool is_last, const Progress& progress) override;
  bool restart() override;
  std::vector<std::string> commit() override;

  [[nodiscard]] const Report& report() const { return report_; }

 private:
  /// The slice that was taken last, in plan.
  struct Positions {
    Column x;
    Column y;
    std::vector<std::uint8_t> kept;
  };

  Detail detail_;
  std::optional<Subset> part_;
  Report taken_;
  std::optional<Positions> positions_;
  Coverage coverage_;
  Report report_;
};

}  // namespace cloudsieve
