// A libFuzzer target for the recordings that $FUZZ_ENDING names. It reads every frame, and moves it by the transforms.
#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "formats/recording_fixtures.hpp"

namespace {

std::string ending() {
  const char* ending = std::getenv("FUZZ_ENDING");
  return ending != nullptr ? ending : ".mcap";
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  const char* folder = std::getenv("FUZZ_SEEDS");
  for (const auto& [name, bytes] : cloudsieve::sample_recordings()) {
    if (folder == nullptr || !name.ends_with(ending())) continue;
    std::ofstream(std::filesystem::path(folder) / name, std::ios::binary) << bytes;
  }
  return 0;
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
  using namespace cloudsieve;
  const FrameChoice choice{
      .frames = FrameRange{}, .fixed_frame = size % 2 == 0 ? "map" : "", .drop_zero = size % 3 == 0};
  load_frames("a" + ending(), std::string(data, data + size), choice);
  return 0;
} catch (const cloudsieve::Error&) {
  return 0;
}
