#include "pipeline/search_job.hpp"

#include <ranges>

namespace cloudsieve {

SearchJob::SearchJob(Device& device, std::shared_ptr<PointSet> points, const Plan& plan,
                     std::span<const ColumnView> reads, const ColumnView& source_index, std::uint32_t cap)
    : device_(device), points_(std::move(points)), search_(plan.search), cap_(cap), searched_with_(plan.searched_with) {
  const auto array_of = [&](ScalarType type) {
    return device.allocate((points_->size() + std::size_t{1}) * size_of(type));
  };
  for (const ColumnView& column : reads) {
    const bool as_flags = plan.flagged_keys && reads_.empty();
    std::byte* values = reads_.emplace_back(array_of(as_flags ? ScalarType::uint8 : column.encoding.type)).get();
    as_flags ? points_->gather_flags(device, column, *plan.flagged_keys, reinterpret_cast<std::uint8_t*>(values))
             : points_->gather(device, column, values);
  }
  if (plan.needs_file_order && source_index.segments != nullptr) {
    file_order_ = array_of(ScalarType::uint32);
    points_->gather(device, source_index, file_order_.get());
  }
  for (const Field& field : plan.writes | std::views::take(plan.searched_count()))
    writes_.push_back(array_of(field.encoding.type));
  device.wait();
}

Findings SearchJob::work(Device& device, const Progress& progress) {
  Search search{.device = device, .points = *points_, .cap = cap_, .progress = progress};
  for (const Allocation& values : reads_) search.reads.push_back(values.get());
  for (const Allocation& values : writes_) search.writes.push_back(values.get());
  search.file_order = reinterpret_cast<const std::uint32_t*>(file_order_.get());
  search.show_pose = [this](const Matrix& pose) {
    const std::scoped_lock turn(pose_mutex_);
    pose_ = pose;
  };
  Findings findings = search_(search);
  device.wait();
  device.arena().trim();
  return findings;
}

std::optional<Matrix> SearchJob::pose_so_far() const {
  const std::scoped_lock turn(pose_mutex_);
  return pose_;
}

void SearchJob::start() {
  job_.emplace([this, device = open_device(device_.backend(), Graphics::none)](const Progress& progress) {
    device->adopt_thread();
    return work(*device, progress);
  });
}

void SearchJob::deliver(std::span<const ColumnView> writes) const {
  for (std::size_t i = 0; i < writes.size(); ++i) points_->scatter(device_, writes_[i].get(), writes[i]);
  device_.wait();
}

}  // namespace cloudsieve
