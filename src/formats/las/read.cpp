#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/conventions.hpp"
#include "formats/copc/index.hpp"
#include "formats/las/chunk_reader.hpp"
#include "formats/las/chunk_table.hpp"
#include "formats/las/crs.hpp"
#include "formats/las/extra_bytes.hpp"
#include "formats/las/global_encoding.hpp"
#include "formats/las/las.hpp"
#include "formats/las/laz.hpp"
#include "formats/limits.hpp"
#include "formats/scan_angle.hpp"

namespace cloudsieve::formats {
namespace las {
namespace {

/// The coder's models never grow so sure of a point that it takes less than 1/512 of a bit.
constexpr std::uint64_t most_points_per_byte = 4096;

/// A slice that starts inside a chunk decodes it from its start, which is too slow past this size.
constexpr std::uint64_t largest_sliced_chunk = 2'000'000;

void add_chunk(std::vector<Chunk>& chunks, std::uint64_t start, std::uint64_t bytes, std::uint64_t points) {
  const Chunk last = chunks.empty() ? Chunk{start} : chunks.back();
  chunks.push_back({last.offset + last.bytes, bytes, last.first + last.points, points});
}

std::uint64_t points_in(const std::vector<Chunk>& chunks) {
  return chunks.empty() ? 0 : chunks.back().first + chunks.back().points;
}

std::uint64_t promised_points(const Header& header, std::vector<std::string>& warnings) {
  const std::uint64_t legacy = header.get(at::legacy_count);
  const std::uint64_t count = header.minor_version() >= 4 ? header.get(at::count) : 0;
  if (count != 0 && legacy != 0 && count != legacy) {
    warnings.push_back(fmt::format("the header counts both {} and {} points; the first, from LAS 1.4, was used",
                                   with_commas(count), with_commas(legacy)));
  }
  return count != 0 ? count : legacy;
}

/// The chunks that the table lists, if it is there and they fit before it.
std::optional<std::vector<Chunk>> listed_chunks(const InputFile& file, const Header& header,
                                                const Compression& compression, std::uint64_t count) {
  const std::uint64_t start = std::uint64_t{header.get(at::points_offset)} + 8;
  auto table = load<std::uint64_t>(file.read(start - 8, 8).data());
  // A writer that cannot seek puts the offset last.
  if (table == ~std::uint64_t{0}) table = load<std::uint64_t>(file.read(file.size() - 8, 8).data());
  if (table < start || file.size_from(table) < 8) return std::nullopt;
  const std::uint64_t listed = load<std::uint32_t>(file.read(table + 4, 4).data());
  const std::uint64_t fixed = compression.chunk_points();
  const auto sizes = decode_chunk_table(file.read_up_to(table, std::min(64 + 16 * listed, max_metadata_bytes)),
                                        fixed == 0, (table - start) / header.get(at::record_size) + 1);
  if (!sizes) return std::nullopt;
  std::vector<Chunk> chunks;
  for (const ChunkSize& size : *sizes) {
    const std::uint64_t points = fixed == 0 ? size.points : std::min(fixed, count - points_in(chunks));
    add_chunk(chunks, start, size.bytes, size.bytes < header.get(at::record_size) ? 0 : points);
    if (chunks.back().offset + size.bytes > table) return std::nullopt;
  }
  return chunks;
}

/// Finds the chunks without a table, by decoding each to see where it ends.
std::vector<Chunk> walked_chunks(const InputFile& file, const Header& header, const Compression& compression,
                                 std::uint64_t count) {
  const std::uint64_t start = std::uint64_t{header.get(at::points_offset)} + 8;
  const std::uint64_t record_size = header.get(at::record_size);
  std::vector<Chunk> chunks;
  for (std::uint64_t offset = start; points_in(chunks) < count; offset += chunks.back().bytes) {
    const std::uint64_t points = std::min<std::uint64_t>(
        compression.stated_points(file.read_up_to(offset, record_size + 4)).value_or(compression.chunk_points()),
        count - points_in(chunks));
    std::optional<std::size_t> bytes;
    if (points != 0 && points <= file.size_from(offset) * most_points_per_byte) {
      bytes = compression.decode(file.read_up_to(offset, most_bytes_for(points, record_size)), points, [](auto...) {});
    }
    if (!bytes) {
      throw Error("the header promises {} points, but the file is truncated or corrupt after {}, at byte {}",
                  with_commas(count), with_commas(points_in(chunks)), with_commas(offset));
    }
    add_chunk(chunks, start, *bytes, points);
  }
  return chunks;
}

std::vector<Chunk> find_chunks(const InputFile& file, const Header& header, const Compression& compression,
                               std::uint64_t count, Purpose purpose, std::vector<std::string>& warnings) {
  const std::uint64_t start = header.get(at::points_offset);
  if (!compression.chunked()) return {{start, header.points_end - start, 0, count}};
  if (count == 0 && header.points_end - start < 8U + header.get(at::record_size)) return {};
  auto chunks = listed_chunks(file, header, compression, count);
  if (count == 0) {
    if (chunks && chunks->empty()) return {};
    throw Error("the header counts no points, yet compressed points follow it; its writer did not finish");
  }
  if (!chunks) {
    if (purpose == Purpose::preview) throw Error("the table of compressed chunks is missing or damaged");
    warnings.emplace_back("the table of compressed chunks is missing or damaged, so reading was slow");
    return walked_chunks(file, header, compression, count);
  }
  const auto uncounted = [&](const Chunk& chunk) {
    return chunk.points == 0 && chunk.bytes >= header.get(at::record_size);
  };
  if (compression.chunk_points() != 0 && std::ranges::any_of(*chunks, uncounted)) {
    throw Error("the header promises {} points, but the compressed chunks hold more", with_commas(count));
  }
  if (points_in(*chunks) != count) {
    throw Error("the header promises {} points, but the compressed chunks hold {}{}", with_commas(count),
                compression.chunk_points() != 0 ? "at most " : "", with_commas(points_in(*chunks)));
  }
  return *chunks;
}

using HeaderBounds = decltype(at::bounds)::Type;

Bounds stated_box(const Header& header) {
  const HeaderBounds bounds = header.get(at::bounds);
  const Bounds box{{bounds[1], bounds[3], bounds[5]}, {bounds[0], bounds[2], bounds[4]}};
  return box.min[0] < box.max[0] && box.min[1] < box.max[1] && box.min[2] <= box.max[2] ? box : all_space;
}

/// Give or take a step of the grid.
bool within_bounds(const Table& table, std::size_t first, std::size_t count, const HeaderBounds& bounds) {
  for (std::size_t axis = 0; axis < 3 && count != 0; ++axis) {
    const Encoding& encoding = table.columns[axis].field.encoding;
    const bool inside = visit_type(encoding.type, [&]<class T>(T) {
      const std::span<const T> values = table.columns[axis].stored<T>().subspan(first, count);
      T least = values[0];
      T greatest = values[0];
      for (const T value : values) least = std::min(least, value), greatest = std::max(greatest, value);
      return (greatest - 1.0) * encoding.scale + encoding.offset <= bounds[2 * axis] &&
             (least + 1.0) * encoding.scale + encoding.offset >= bounds[2 * axis + 1];
    });
    if (!inside) return false;
  }
  return true;
}

void check_bounds(Table& table, const HeaderBounds& bounds) {
  constexpr std::size_t piece = std::size_t{1} << 20;
  std::atomic<bool> inside = true;
  parallel_for((table.size + piece - 1) / piece, [&](std::size_t i) {
    if (inside && !within_bounds(table, i * piece, std::min(piece, table.size - i * piece), bounds)) inside = false;
  });
  if (!inside) table.warnings.emplace_back("points lie outside the header's bounds, which were ignored");
}

std::vector<IndexedRun> runs_of(const InputFile& file, const Header& header, const std::vector<Chunk>& chunks) {
  if (auto nodes = copc::read_index(file, header, chunks)) return std::move(*nodes);
  std::vector<IndexedRun> runs;
  for (const Chunk& chunk : chunks) {
    if (chunk.points != 0) runs.push_back({chunk.first, chunk.points, stated_box(header)});
  }
  return runs;
}

/// Leaves the chunks that may have points in the region, as if the file had no others.
Subset::File keep_touched(std::vector<Chunk>& chunks, std::span<const IndexedRun> runs, const Bounds& region) {
  Subset::File touched{.points = points_in(chunks)};
  std::erase_if(chunks, [](const Chunk& chunk) { return chunk.points == 0; });
  std::vector<Chunk> kept;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!overlap(runs[i].box, region)) continue;
    kept.emplace_back(chunks[i]).first = touched.taken;
    touched.add_run(runs[i].first, runs[i].points, runs[i].points);
  }
  chunks = std::move(kept);
  return touched;
}

void read_compressed(Reader& reader, const OpenRequest& request, const Header& header, const RecordLayout& layout,
                     std::uint64_t count) {
  const InputFile& file = request.file;
  const Compression compression(header);
  const auto require_room = [&](std::uint64_t points, std::uint64_t bytes) {
    if (points <= std::min(bytes * most_points_per_byte, max_points)) return;
    throw Error("the header promises {} points, which {} compressed bytes cannot hold", with_commas(count),
                with_commas(file.size_from(header.get(at::points_offset))));
  };
  if (count / most_points_per_byte > file.size()) require_room(count, 0);
  std::vector<Chunk> chunks = find_chunks(file, header, compression, count, request.purpose, reader.warnings);
  for (const Chunk& chunk : chunks) require_room(chunk.points, chunk.bytes);
  if (const auto nodes = request.region ? copc::read_index(file, header, chunks) : std::nullopt) {
    reader.touched = keep_touched(chunks, *nodes, *request.region);
  } else {
    reader.runs = [file, header, chunks] { return runs_of(file, header, chunks); };
  }
  reader.size = points_in(chunks);
  reader.sliced = std::ranges::all_of(chunks, [](const Chunk& chunk) { return chunk.points <= largest_sliced_chunk; });
  // A batch is read in one piece, with whatever lies between its chunks.
  const Coprocessor* coprocessor = reader.size == count ? request.coprocessor : nullptr;
  const auto source = std::make_shared<ChunkReader>(file, compression, layout, chunks, coprocessor);
  reader.read = [source, bounds = header.get(at::bounds)](auto first, auto size, const Progress& progress) {
    std::atomic<bool> in_doubt = false;
    Table table = source->read(first, size, progress, [&](const Table& so_far, std::size_t from, std::size_t points) {
      if (!in_doubt && !within_bounds(so_far, from, points, bounds)) in_doubt = true;
    });
    if (in_doubt) check_bounds(table, bounds);
    return table;
  };
  if (source->chunk_count() == 0) return;
  reader.preview = [source](const PreviewBudget& budget) {
    return read_runs(source->chunk_count(), budget, std::bind_front(&ChunkReader::read_start, source));
  };
}

void read_plain(Reader& reader, const InputFile& file, const Header& header, const RecordLayout& layout,
                std::uint64_t count) {
  const std::uint64_t start = header.get(at::points_offset);
  const std::uint64_t room = header.points_end - start;
  if (count == 0 && room >= layout.size && room % layout.size == 0) {
    count = room / layout.size;
    reader.warnings.push_back(fmt::format("the header counts no points, but {} follow it", with_commas(count)));
  } else if (count < room / layout.size) {
    reader.warnings.push_back(fmt::format("the {} bytes after the header's {} points were ignored",
                                          with_commas(room - count * layout.size), with_commas(count)));
  }
  require_records(count, layout.size, room);
  read_records_from(reader, file, start, count, layout);
  reader.read = [read = std::move(reader.read), bounds = header.get(at::bounds)](auto first, auto size,
                                                                                 auto& progress) {
    Table table = read(first, size, progress);
    check_bounds(table, bounds);
    return table;
  };
}

void keep_needed(RecordLayout& layout, const OpenRequest& request, const CoordinateSystem& crs) {
  Table model = make_table(layout.column_fields(), 0);
  model.crs = crs;
  offer_scan_angle_degrees(model);
  auto names = request.needed_fields(model);
  if (!names) return;
  if (std::ranges::count(*names, "scan_angle_degrees") != 0)
    names->insert(names->end(), {"scan_angle", "scan_angle_rank"});
  const auto is_unneeded = [&](const Slot& slot) { return std::ranges::count(*names, slot.field.name) == 0; };
  layout.slots.erase(std::remove_if(layout.slots.begin() + 3, layout.slots.end(), is_unneeded), layout.slots.end());
}

}  // namespace
}  // namespace las

Reader open_las(const OpenRequest& request) {
  using namespace las;
  Reader reader;
  const Header header = read_header(request.file, reader.warnings);
  RecordLayout layout = full_layout(header, reader.warnings);
  reader.crs = coordinate_system(header);
  reader.stated_box = stated_box(header);
  if (request.needed_fields) keep_needed(layout, request, reader.crs);
  const std::uint64_t count = promised_points(header, reader.warnings);
  // Some writers leave the LASzip VLR in a file that they decompress, and some forget the format's top bits.
  const bool too_small = count > request.file.size_from(header.get(at::points_offset)) / layout.size;
  if (header.get(at::point_format) != header.point_format() || (too_small && !header.find(laszip_record).empty())) {
    read_compressed(reader, request, header, layout, count);
  } else {
    read_plain(reader, request.file, header, layout, count);
  }
  reader.read = [read = std::move(reader.read)](auto first, auto size, auto& progress) {
    Table table = read(first, size, progress);
    offer_scan_angle_degrees(table);
    return table;
  };
  if (reader.preview) {
    reader.preview = [preview = std::move(reader.preview)](const PreviewBudget& budget) {
      Table table = preview(budget);
      offer_scan_angle_degrees(table);
      return table;
    };
  }
  reader.origin = {.details = header, .clock = clock_of(header), .intensity_limits = IntensityLimits{0, UINT16_MAX}};
  return reader;
}

}  // namespace cloudsieve::formats
