// A libFuzzer target for the parser that $FUZZ_ENDING names; tests/formats/fuzz runs one for each. Whatever loads is
// also written in some format, and that must load again with as many points.
#include <cmath>
#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "formats/fixtures.hpp"

namespace {

std::string ending() {
  const char* ending = std::getenv("FUZZ_ENDING");
  return ending != nullptr ? ending : ".las";
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("FUZZ_SEEDS");
  for (const auto& [name, bytes] : cloudsieve::sample_files()) {
    if (folder == nullptr || !name.ends_with(ending())) continue;
    std::ofstream(std::filesystem::path(folder) / name, std::ios::binary) << bytes;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cloudsieve;
  std::string bytes(data, data + size);
  if (ending() == ".e57") bytes = with_e57_checksums(bytes);
  const std::string output =
      std::array{"b.las", "b.laz", "b.ply", "b.pcd", "b.csv", "b.npy"}[std::hash<std::string>()(bytes) % 6];
  Table table;
  Saved saved;
  std::size_t kept = 0;
  try {
    table = load(fmt::format("a{}", ending()), bytes);
    saved = save(table, output, selection_of(table.size, [&](std::size_t i) {
                   const bool finite =
                       std::isfinite(table.columns[0].value(i) + table.columns[1].value(i) + table.columns[2].value(i));
                   kept += finite ? 1 : 0;
                   return finite;
                 }));
  } catch (const Error&) {
    return 0;
  }
  if (load(output, saved.bytes).size != kept) std::abort();
  return 0;
}

/// LASzip 3.4.3 leaks 72 bytes for each chunk of point formats 6 to 10.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming): LeakSanitizer's name.
extern "C" const char* __lsan_default_suppressions() { return "leak:LASreadItemCompressed_POINT14\n"; }
