#include "formats/survey.hpp"

#include <mutex>

#include "core/address.hpp"
#include "core/parallel.hpp"
#include "formats/cloud_file.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

/// For a file that does not say: doubles, and a few more fields.
Table usual_model() {
  std::vector<Field> fields;
  for (const char* name : {"x", "y", "z", "intensity", "red"}) fields.push_back({name, {ScalarType::float64}});
  return make_table(fields, 0);
}

std::uint64_t guessed_points(const std::filesystem::path& path) {
  constexpr std::uint64_t gzip_gain = 3;
  std::error_code absent;
  const std::uint64_t bytes = file_size(path, absent);
  return absent ? 0 : bytes * (unpacked_name(path) != path ? gzip_gain : 1) / typical_line_bytes;
}

}  // namespace

Survey::Survey(std::span<const std::filesystem::path> paths, const ReadOptions& options)
    : touched{std::vector<Subset::File>(paths.size()), options.columns} {
  const ReadOptions opening{.columns = options.columns, .choice = options.choice, .region = options.region};
  std::mutex mutex;
  std::vector<Table> models(paths.size());
  parallel_for(paths.size(), [&](std::size_t i) {
    Subset::File& file = touched.files[i] = {paths[i]};
    const bool is_remote = is_address(paths[i].native());
    models[i] = usual_model();
    bool is_counted = false;
    try {
      const CloudFile opened(paths[i], opening, is_remote ? Purpose::reading : Purpose::preview);
      const Reader& reader = opened.reader();
      if (reader.sliced) models[i] = opened.read(0, 0, {});
      file.points = file.taken = reader.sliced || reader.size != 0 ? reader.size : guessed_points(paths[i]);
      if (reader.touched) {
        file.points = reader.touched->points;
        file.runs = reader.touched->runs;
      }
      is_counted = reader.sliced;
      const std::scoped_lock lock(mutex);
      if (is_remote) remotes.emplace_back(paths[i]);
    } catch (const Error&) {
      if (is_remote) throw;
      file.points = file.taken = guessed_points(paths[i]);
    }
    const std::scoped_lock lock(mutex);
    is_exact = is_exact && is_counted;
  });
  model = std::ranges::max(models, {}, [](const Table& table) { return bytes_per_point(table.fields()); });
}

std::uint64_t Survey::points() const {
  std::uint64_t points = 0;
  for (const Subset::File& file : touched.files) points += file.taken;
  return points;
}

}  // namespace cloudsieve
