#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <ranges>

#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/copc/copc.hpp"
#include "formats/copc/record_store.hpp"
#include "formats/copc/shape.hpp"
#include "formats/las/chunk_writer.hpp"
#include "formats/las/inventory.hpp"
#include "formats/las/plan.hpp"
#include "memory/free_memory.hpp"
#include "memory/gpu_failure.hpp"

namespace cloudsieve::formats {
namespace copc {
namespace {

constexpr std::size_t time_at = 22;  // In a record.
constexpr std::size_t block_points = Records::block_points;
/// For each point while it is placed: the codes, the order, and the sorts' scratch.
constexpr std::size_t placing_bytes = 48;

/// Writes each node as a chunk, once its cube has had all of its points.
class NodeWriter {
 public:
  NodeWriter(const Cube& cube, const Shape& shape, las::ChunkWriter& chunks, const Coprocessor* coprocessor)
      : cube_(cube), shape_(shape), chunks_(chunks), coprocessor_(coprocessor) {}

  /// The points of the leaves that come before the node `end`, and have not been added.
  void add(const Records& records, std::uint32_t end) {
    Column codes({"", {ScalarType::uint64}}, records.size);
    std::vector<std::uint64_t> greatest(records.blocks.size());
    parallel_for(records.blocks.size(), [&](std::size_t block) {
      const std::size_t first = block * block_points;
      const std::span own = codes.stored<std::uint64_t>().subspan(first, std::min(block_points, records.size - first));
      for (std::size_t i = 0; i < own.size(); ++i) own[i] = cube_.code_of(load<Position>(records.at(first + i)));
      greatest[block] = std::ranges::max(own);
    });
    Column places({"", {ScalarType::uint32}}, records.size);
    const std::span order = places.stored<std::uint32_t>();
    const std::vector<std::uint32_t> firsts = place(codes.stored<std::uint64_t>(), order.data());
    last_code_ = std::ranges::max(greatest);

    const auto append = [&](std::uint32_t node, std::string& bytes) {
      std::size_t next = bytes.size();
      bytes.resize(next + (firsts[node + 1] - firsts[node]) * records.width);
      for (std::uint32_t i = firsts[node]; i < firsts[node + 1]; ++i, next += records.width)
        std::memcpy(&bytes[next], records.at(order[i]), records.width);
    };
    for (std::uint32_t node = next_; node < shape_.nodes.size(); ++node) {
      if (node >= end && firsts[node + 1] > firsts[node]) append(node, waiting_[node]);
    }
    write_until(end, records.width, [&](std::uint32_t node) { return firsts[node + 1] - firsts[node]; }, append);
  }

  /// The hierarchy, as one page.
  std::string finish(std::size_t width, std::uint64_t offset) {
    write_until(shape_.nodes.size(), width, [](std::uint32_t) { return 0U; }, [](std::uint32_t, std::string&) {});
    const std::span sizes = chunks_.sizes();
    std::map<std::uint32_t, Entry> entries;
    for (std::size_t chunk = 0; chunk < sizes.size(); offset += sizes[chunk++].bytes) {
      // An ancestor is listed even if it has no points of its own.
      for (std::uint32_t node = written_[chunk]; entries.emplace(node, entry_of(shape_.nodes[node])).second;)
        node = shape_.nodes[node].parent;
      Entry& entry = entries[written_[chunk]];
      entry.offset = offset;
      entry.bytes = static_cast<std::int32_t>(sizes[chunk].bytes);
      entry.points = static_cast<std::int32_t>(sizes[chunk].points);
    }
    if (entries.empty()) entries[0] = {};
    std::string page;
    for (const auto& [node, entry] : std::views::reverse(entries)) formats::append(page, entry);
    return page;
  }

 private:
  std::vector<std::uint32_t> place(std::span<const std::uint64_t> codes, std::uint32_t* order) const {
    const auto on = [&](const std::unique_ptr<Device>& device) {
      return algorithms_for<Octrees>(*device)->place(shape_.nodes, codes, last_code_, order);
    };
    try {
      if (coprocessor_ != nullptr) return on(coprocessor_->open());
    } catch (const std::exception& error) {
      if (!is_out_of_gpu_memory(error)) throw;
    }
    return on(open_device(Backend::cpu, Graphics::none));
  }

  template <class Count, class Append>
  void write_until(std::size_t end, std::size_t width, Count count_new, Append append_new) {
    const std::size_t first = written_.size();
    std::vector<std::uint32_t> points;
    for (; next_ < end; ++next_) {
      const std::size_t size = count_new(next_) + (waiting_.contains(next_) ? waiting_[next_].size() / width : 0);
      if (size * width > INT32_MAX) throw Error("{} points lie in one spot, which COPC cannot hold", with_commas(size));
      if (size == 0) continue;
      written_.push_back(next_);
      points.push_back(size);
    }
    chunks_.add_uneven(points, [&](std::size_t index) {
      const std::uint32_t node = written_[first + index];
      const auto earlier = waiting_.find(node);
      std::string bytes = earlier != waiting_.end() ? std::move(earlier->second) : "";
      append_new(node, bytes);
      return bytes;
    });
    waiting_.erase(waiting_.begin(), waiting_.lower_bound(next_));
  }

  const Cube& cube_;
  const Shape& shape_;
  las::ChunkWriter& chunks_;
  const Coprocessor* coprocessor_;
  std::optional<std::uint64_t> last_code_;
  std::uint32_t next_ = 0;                        ///< The first node that is not done.
  std::map<std::uint32_t, std::string> waiting_;  ///< The records so far of nodes whose cubes have more to come.
  std::vector<std::uint32_t> written_;            ///< The node of each chunk.
};

/// Cuts the leaves into groups of about `most` points. Returns the first leaf of each.
std::vector<std::uint32_t> group_leaves(const Shape& shape, std::uint64_t most) {
  std::vector<std::uint32_t> firsts{0};
  std::uint64_t points = 0;
  for (std::uint32_t node = 0; node < shape.nodes.size(); ++node) {
    if (!shape.nodes[node].is_leaf) continue;
    if (points > 0 && points + shape.points[node] > most) firsts.push_back(node), points = 0;
    points += shape.points[node];
  }
  return firsts;
}

std::uint64_t points_at_once(std::size_t width, const Coprocessor* coprocessor) {
  constexpr std::uint64_t most = 1 << 30;
  const std::uint64_t on_host = free_host_memory() / 3 / (width + (coprocessor != nullptr ? 12 : placing_bytes));
  const std::uint64_t on_card = coprocessor != nullptr ? coprocessor->free_memory() / placing_bytes : most;
  return std::clamp<std::uint64_t>(std::min(on_host, on_card), block_points, most);
}

/// What the host has room for beyond that, where the card is the limit.
std::uint64_t spare_bytes(std::size_t width, std::uint64_t at_once) {
  const std::uint64_t room = free_host_memory() / 3;
  return room - std::min(room, at_once * (width + placing_bytes));
}

class CopcWriter final : public Writer {
 public:
  explicit CopcWriter(const WriteRequest& request)
      : file_(request.file),
        coprocessor_(request.options.coprocessor),
        plan_(las::make_plan(request, las::Kind::copc)),
        width_(plan_.blank_record.size()),
        inventory_(plan_.header),
        at_once_(points_at_once(width_, coprocessor_)),
        store_(width_, at_once_, spare_bytes(width_, at_once_)) {
    las::Header& header = plan_.header;
    header.vlrs.insert(header.vlrs.begin(), las::make_vlr(info_record, "COPC info", std::string(sizeof(Info), '\0')));
    header.vlrs.push_back(las::compression_vlr(header, /*chunk_points=*/0));
    header.set(las::at::point_format, header.point_format() | las::compressed_bit);
    file_.write(header.bytes());
    chunks_.emplace(request, header);
  }

  void append(const Table& table, Rows rows) override {
    const std::size_t lead = std::min(rows.size(), block_points - waiting_.size() / width_);
    waiting_ += plan_.records_of(table, rows.first(lead));
    if (waiting_.size() < block_points * width_) return;
    rows = rows.subspan(lead);
    store(1 + rows.size() / block_points, [&](std::size_t i) {
      return i == 0 ? std::move(waiting_) : plan_.records_of(table, rows.subspan((i - 1) * block_points, block_points));
    });
    waiting_ = plan_.records_of(table, rows.last(rows.size() % block_points));
  }

  void finish(const Progress& progress) override {
    if (!waiting_.empty()) store(1, [&](std::size_t) { return std::move(waiting_); });
    las::Header& header = plan_.header;
    inventory_.enter_in(header);
    const Cube cube(header);
    const std::string page = write_nodes(cube, progress);
    chunks_->finish();

    Info info = cube.info();
    info.root_page_offset = file_.size() + las::evlr_head_size;
    info.root_page_bytes = page.size();
    if (times_.first <= times_.second) std::tie(info.earliest_time, info.latest_time) = times_;
    formats::store(header.vlrs[0].data.data(), info);
    header.evlrs.insert(header.evlrs.begin(), las::make_evlr(hierarchy_record, "EPT hierarchy", page));
    las::write_evlrs(header, file_);
    file_.write_at(0, header.bytes());
  }

 private:
  void store(std::size_t count, const std::function<std::string(std::size_t)>& records_of_block) {
    constexpr std::size_t block_samples = block_points / Shape::stride;
    std::vector<std::string> blocks(count);
    const std::size_t first_sample = samples_.size();
    samples_.resize(first_sample + count * block_samples);
    std::mutex mutex;
    parallel_for(count, [&](std::size_t block) {
      const std::string& records = blocks[block] = records_of_block(block);
      inventory_.add(records);
      std::pair times(HUGE_VAL, -HUGE_VAL);
      for (std::size_t place = time_at; place < records.size(); place += width_) {
        const auto time = load<double>(&records[place]);
        times = {std::min(times.first, time), std::max(times.second, time)};
      }
      // From no regular place in each stride, which a scanner's rhythm might fall in with.
      for (std::size_t i = 0; i < block_samples; ++i) {
        const std::size_t point = i * Shape::stride + (i * i * 0x9E37'79B9 >> 8) % Shape::stride;
        samples_[first_sample + block * block_samples + i] = load<Position>(&records[point * width_ % records.size()]);
      }
      const std::scoped_lock lock(mutex);
      times_ = {std::min(times_.first, times.first), std::max(times_.second, times.second)};
    });
    samples_.resize(samples_.size() - (block_points - blocks.back().size() / width_) / Shape::stride);
    store_.add(std::move(blocks));
  }

  std::string write_nodes(const Cube& cube, const Progress& progress) {
    const std::uint64_t start = file_.size();
    const Shape shape(cube, std::exchange(samples_, {}));
    std::vector<std::uint32_t> groups = group_leaves(shape, at_once_);
    std::vector<std::uint64_t> first_codes;
    first_codes.reserve(groups.size());
    for (const std::uint32_t leaf : groups) first_codes.push_back(shape.nodes[leaf].first_code);
    groups.push_back(shape.nodes.size());
    const auto group_of = [&](const char* record) -> std::size_t {
      return std::ranges::upper_bound(first_codes, cube.code_of(load<Position>(record))) - first_codes.begin() - 1;
    };
    NodeWriter nodes(cube, shape, *chunks_, coprocessor_);
    store_.each_group(first_codes.size(), group_of, [&](std::size_t group, const Records& records) {
      if (progress) progress(1);
      nodes.add(records, groups[group + 1]);
    });
    return nodes.finish(width_, start);
  }

  OutputFile& file_;
  const Coprocessor* coprocessor_;
  las::Plan plan_;
  std::size_t width_;
  las::Inventory inventory_;
  std::uint64_t at_once_;  ///< Points.
  RecordStore store_;
  std::string waiting_;  ///< Records that do not fill a block.
  std::vector<Position> samples_;
  std::pair<double, double> times_{HUGE_VAL, -HUGE_VAL};
  std::optional<las::ChunkWriter> chunks_;
};

}  // namespace
}  // namespace copc

std::unique_ptr<Writer> copc_writer(const WriteRequest& request) { return std::make_unique<copc::CopcWriter>(request); }

}  // namespace cloudsieve::formats
