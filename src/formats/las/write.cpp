#include <algorithm>
#include <mutex>

#include "formats/las/chunk_table.hpp"
#include "formats/las/las.hpp"
#include "formats/las/laz.hpp"
#include "formats/las/plan.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {
namespace las {
namespace {

/// What the header says of the records.
struct Inventory {
  std::uint64_t count = 0;
  std::array<std::uint64_t, 16> by_return{};
  std::array<std::int32_t, 3> least{INT32_MAX, INT32_MAX, INT32_MAX};
  std::array<std::int32_t, 3> greatest{INT32_MIN, INT32_MIN, INT32_MIN};

  static Inventory of(std::string_view records, const Header& header) {
    const std::size_t size = header.get(at::record_size);
    const unsigned return_mask = header.point_format() >= 6 ? 15 : 7;
    Inventory inventory{records.size() / size};
    for (const char* record = records.begin(); record != records.end(); record += size) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto stored = load<std::int32_t>(record + 4 * axis);
        inventory.least[axis] = std::min(inventory.least[axis], stored);
        inventory.greatest[axis] = std::max(inventory.greatest[axis], stored);
      }
      ++inventory.by_return[record[14] & return_mask];
    }
    return inventory;
  }

  void add(const Inventory& other) {
    count += other.count;
    for (std::size_t i = 0; i < by_return.size(); ++i) by_return[i] += other.by_return[i];
    for (std::size_t axis = 0; axis < 3; ++axis) {
      least[axis] = std::min(least[axis], other.least[axis]);
      greatest[axis] = std::max(greatest[axis], other.greatest[axis]);
    }
  }

  void enter_in(Header& header) const {
    std::array<double, 6> bounds{};
    for (std::size_t axis = 0; axis < 3 && count != 0; ++axis) {
      const auto value = [&](std::int32_t stored) {
        return stored * header.get(at::scale)[axis] + header.get(at::offset)[axis];
      };
      bounds[2 * axis] = std::max(value(least[axis]), value(greatest[axis]));
      bounds[2 * axis + 1] = std::min(value(least[axis]), value(greatest[axis]));
    }
    header.set(at::bounds, bounds);
    const bool modern = header.minor_version() >= 4;
    const bool legacy = !modern || header.point_format() < 6;
    std::array<std::uint32_t, 5> first_five{};
    if (legacy) std::copy_n(by_return.begin() + 1, 5, first_five.begin());
    header.set(at::legacy_count, legacy ? count : 0);
    header.set(at::legacy_by_return, first_five);
    if (!modern) return;
    header.set(at::count, count);
    header.set(at::by_return, load<std::array<std::uint64_t, 15>>(&by_return[1]));
  }
};

class LasWriter final : public Writer {
 public:
  LasWriter(const WriteRequest& request, bool compress)
      : file_(request.file),
        plan_(make_plan(request)),
        compress_(compress),
        block_(compress ? written_chunk_points : max_record_bytes / plan_.blank_record.size()) {
    Header& header = plan_.header;
    if (compress) {
      header.vlrs.push_back(compression_vlr(header));
      header.set(at::point_format, header.point_format() | compressed_bit);
    }
    file_.write(header.bytes());
    points_offset_ = file_.size();
    if (compress) file_.write(std::string(8, '\0'));  // For the offset of the chunk table.
  }

  // Every chunk but the last must be full, so the points that do not fill one wait for the next call.
  void append(const Table& table, Rows rows) override {
    const std::size_t lead = std::min(rows.size(), block_ - waiting_.size() / plan_.blank_record.size());
    waiting_ += records_of(table, rows.first(lead));
    if (waiting_.size() < block_ * plan_.blank_record.size()) return;
    rows = rows.subspan(lead);
    write(1 + rows.size() / block_, [&](std::size_t index) {
      return index == 0 ? std::move(waiting_) : records_of(table, rows.subspan((index - 1) * block_, block_));
    });
    waiting_ = records_of(table, rows.last(rows.size() % block_));
  }

  void finish() override {
    if (!waiting_.empty()) write(1, [&](std::size_t) { return std::move(waiting_); });
    if (compress_) {
      std::string table_offset;
      formats::append(table_offset, file_.size());
      file_.write_at(points_offset_, table_offset);
      file_.write(encode_chunk_table(block_bytes_));
    }
    write_evlrs();
    inventory_.enter_in(plan_.header);
    file_.write_at(0, plan_.header.bytes());
  }

 private:
  [[nodiscard]] std::string records_of(const Table& table, Rows rows) const {
    const std::string& blank = plan_.blank_record;
    std::string records(rows.size() * blank.size(), '\0');
    if (blank.find_first_not_of('\0') != blank.npos) {
      for (std::size_t i = 0; i < rows.size(); ++i) blank.copy(&records[i * blank.size()], blank.size());
    }
    pack(table, rows, plan_.transfers, blank.size(), records.data());
    return records;
  }

  void write(std::size_t blocks, const std::function<std::string(std::size_t)>& records_of_block) {
    const std::size_t first = block_bytes_.size();
    block_bytes_.resize(first + blocks);
    std::mutex mutex;
    write_blocks(file_, blocks, [&](std::size_t index) {
      std::string bytes = records_of_block(index);
      const Inventory inventory = Inventory::of(bytes, plan_.header);
      if (compress_) bytes = encode_chunk(plan_.header, bytes);
      block_bytes_[first + index] = bytes.size();
      const std::scoped_lock lock(mutex);
      inventory_.add(inventory);
      return bytes;
    });
  }

  void write_evlrs() {
    Header& header = plan_.header;
    const int minor = header.minor_version();
    if (minor >= 4) {
      header.set(at::evlr_offset, header.evlrs.empty() ? 0 : file_.size());
      header.set(at::evlr_count, header.evlrs.size());
    }
    if (minor >= 3) header.set(at::waveform_offset, 0);
    for (const Vlr& record : header.evlrs) {
      if (minor == 3 || record.is(waveform_record)) header.set(at::waveform_offset, file_.size());
      file_.write(record.head + record.data);
      for (std::uint64_t done = 0; record.remote && done < record.remote->size; done += max_record_bytes) {
        file_.write(record.remote->file.read(record.remote->offset + done,
                                             std::min(max_record_bytes, record.remote->size - done)));
      }
    }
  }

  OutputFile& file_;
  Plan plan_;
  bool compress_;
  std::size_t block_;  ///< Points.
  std::uint64_t points_offset_ = 0;
  std::string waiting_;
  std::vector<std::uint32_t> block_bytes_;
  Inventory inventory_;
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
