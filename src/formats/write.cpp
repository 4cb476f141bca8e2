#include "formats/write.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "formats/bytes.hpp"
#include "formats/cloud_output.hpp"
#include "formats/selection.hpp"

namespace cloudsieve {
namespace formats {
namespace {

bool ends_with(const std::filesystem::path& path, std::string_view ending) {
  return lower_case(path.native()).ends_with(ending);
}

/// OutputFile's errors name the file already.
template <class Action>
void naming_file(const std::filesystem::path& path, Action action) {
  try {
    action();
  } catch (const Cancelled&) {
    throw;
  } catch (const ValueDoesNotFit& error) {
    throw ValueDoesNotFit("{}: {}", path.native(), error.what());
  } catch (const Error& error) {
    if (std::string_view(error.what()).starts_with(path.native() + ": ")) throw;
    throw Error("{}: {}", path.native(), error.what());
  }
}

}  // namespace

CloudOutput::CloudOutput(const std::filesystem::path& path, const WriteOptions& options)
    : path_(path),
      options_(options),
      format_(output_format(path)),
      file_(path, options.force),
      indices_as_npy_(ends_with(options.indices, ".npy")) {
  if (!options.indices.empty()) indices_.emplace(options.indices, options.force);
  if (indices_as_npy_) indices_->write(npy_index_header(0));
}

void CloudOutput::open_writer(const FieldChoice& choice, const Selection& kept, bool is_slice) {
  const Table& table = choice.table;
  const Origin& origin = origin_of(table);
  if (!origin.left_out.empty()) {
    warnings_.push_back(fmt::format("only points are written, so it lacks {}", fmt::join(origin.left_out, ", ")));
  }
  if (!table.crs.name().empty() && !format_.has_crs) {
    warnings_.push_back(
        fmt::format("the format has no place for the coordinate system {}; LAS and LAZ do", excerpt(table.crs.name())));
  }
  fields_ = table.fields();
  naming_file(path_, [&] {
    check_limits(0, fields_.size());
    writer_ =
        output_ending(path_).write({format_, path_, table, kept, file_, warnings_, options_, choice.order, is_slice});
  });
}

void CloudOutput::append(const Table& part, const Selection& kept, bool is_last, const Progress& progress) {
  const FieldChoice choice = choose_fields(part, options_.fields);
  const Table& table = choice.table;
  if (kept.size() * 8 < table.size) throw std::invalid_argument("the selection is shorter than the table");
  if (writer_ && table.fields() != fields_) throw std::invalid_argument("the slices differ in their fields");
  // Enough for each core to take several LAZ chunks before it waits for the others.
  const std::size_t batch = 50'000 * std::max<std::size_t>(24, 4 * core_count());
  const Selection all(options_.keep_organized ? kept.size() : 0, 0xFF);
  std::vector<std::uint32_t> rows;
  for (std::size_t next = 0; next < table.size || (is_last && !writer_);) {
    next = list_rows(options_.keep_organized ? all : kept, next, table.size, batch, rows);
    const std::size_t count = rows.size();
    // A writer plans from the values, so it waits for a slice that has some.
    if (!writer_ && (count != 0 || is_last)) open_writer(choice, kept, !is_last || seen_ != 0);
    if (count != 0) naming_file(path_, [&] { writer_->append(table, rows); });
    append_indices(rows, kept);
    if (progress && next != 0) progress(static_cast<double>(next) / table.size);
  }
  seen_ += table.size;
  if (is_last) naming_file(path_, [&] { writer_->finish(progress); });
}

void CloudOutput::append_indices(Rows rows, const Selection& kept) {
  if (!indices_ && !options_.keep_organized) {
    kept_ += rows.size();
    return;
  }
  std::string bytes;
  for (const std::uint32_t row : rows) {
    if (!is_kept(kept, row)) continue;
    ++kept_;
    if (indices_as_npy_) {
      formats::append<std::uint32_t>(bytes, seen_ + row);
    } else if (indices_) {
      bytes.append(fmt::format_int(seen_ + row).c_str()).push_back('\n');
    }
  }
  if (indices_) indices_->write(bytes);
}

std::vector<std::string> CloudOutput::commit() {
  if (indices_as_npy_) indices_->write_at(0, npy_index_header(kept_));
  if (indices_) indices_->commit();
  file_.commit();
  for (std::string& warning : warnings_) warning = fmt::format("{}: {}", path_.native(), warning);
  return warnings_;
}

}  // namespace formats

namespace {

void check_las_scale(const std::filesystem::path& path, const formats::Format& format, std::span<const double> scales) {
  if (!format.quantised)
    throw UsageError("{}: --las-scale does not apply to {}, which has no grid", path.native(), format.name);
  const auto is_usable = [](double scale) { return scale >= 1e-15 && scale <= 1e15; };
  if ((scales.size() != 1 && scales.size() != 3) || !std::ranges::all_of(scales, is_usable))
    throw UsageError("--las-scale takes one step or three, each from 1e-15 to 1e15, not {}", fmt::join(scales, ","));
}

}  // namespace

void check_output(const std::filesystem::path& path, const WriteOptions& options) {
  const formats::Format& format = formats::output_format(path);
  if (!format.organized && options.keep_organized) {
    throw UsageError("{}: --keep-organized needs a .pcd file, the one format that has a grid", path.native());
  }
  if (options.float32 && (format.untyped || format.quantised))
    throw UsageError("{}: --float32 does not apply to {}, which stores no floats", path.native(), format.name);
  if (!options.las_scale.empty()) check_las_scale(path, format, options.las_scale);
  check_writable(path, options.force);
  if (options.indices.empty()) return;
  check_writable(options.indices, options.force);
  if (is_same_target(path, options.indices))
    throw UsageError("{}: the points and --indices need a file each", path.native());
}

std::vector<std::string> write_cloud(const Table& table, const Selection& kept, const std::filesystem::path& path,
                                     const WriteOptions& options) {
  check_output(path, options);
  formats::CloudOutput output(path, options);
  output.append(table, kept, /*is_last=*/true, options.progress);
  return output.commit();
}

}  // namespace cloudsieve
