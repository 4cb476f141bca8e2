#include <algorithm>
#include <optional>

#include "formats/las/chunk_writer.hpp"
#include "formats/las/inventory.hpp"
#include "formats/las/las.hpp"
#include "formats/las/laz.hpp"
#include "formats/las/plan.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace las {
namespace {

class LasWriter final : public Writer {
 public:
  LasWriter(const WriteRequest& request, bool compress)
      : file_(request.file),
        plan_(make_plan(request)),
        block_(compress ? written_chunk_points : max_record_bytes / plan_.blank_record.size()),
        inventory_(plan_.header) {
    Header& header = plan_.header;
    if (compress) {
      header.vlrs.push_back(compression_vlr(header));
      header.set(at::point_format, header.point_format() | compressed_bit);
    }
    file_.write(header.bytes());
    if (compress) chunks_.emplace(request, header);
  }

  // Every chunk but the last must be full, so the points that do not fill one wait for the next call.
  void append(const Table& table, Rows rows) override {
    const std::size_t lead = std::min(rows.size(), block_ - waiting_.size() / plan_.blank_record.size());
    waiting_ += plan_.records_of(table, rows.first(lead));
    if (waiting_.size() < block_ * plan_.blank_record.size()) return;
    rows = rows.subspan(lead);
    write(1 + rows.size() / block_, [&](std::size_t index) {
      return index == 0 ? std::move(waiting_) : plan_.records_of(table, rows.subspan((index - 1) * block_, block_));
    });
    waiting_ = plan_.records_of(table, rows.last(rows.size() % block_));
  }

  void finish(const Progress& /*progress*/) override {
    if (!waiting_.empty()) write(1, [&](std::size_t) { return std::move(waiting_); });
    if (chunks_) chunks_->finish();
    inventory_.enter_in(plan_.header);
    write_evlrs(plan_.header, file_);
    file_.write_at(0, plan_.header.bytes());
  }

 private:
  void write(std::size_t blocks, const std::function<std::string(std::size_t)>& records_of_block) {
    const auto counted = [&](std::size_t index) {
      std::string records = records_of_block(index);
      inventory_.add(records);
      return records;
    };
    chunks_ ? chunks_->add(blocks, counted) : write_blocks(file_, blocks, counted);
  }

  OutputFile& file_;
  Plan plan_;
  std::size_t block_;  ///< Points.
  std::string waiting_;
  Inventory inventory_;
  std::optional<ChunkWriter> chunks_;  ///< For LAZ.
};

}  // namespace
}  // namespace las

std::unique_ptr<Writer> las_writer(const WriteRequest& request) {
  return std::make_unique<las::LasWriter>(request, false);
}
std::unique_ptr<Writer> laz_writer(const WriteRequest& request) {
  return std::make_unique<las::LasWriter>(request, true);
}

}  // namespace cloudsieve::formats
