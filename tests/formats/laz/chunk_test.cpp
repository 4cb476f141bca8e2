// LASzip is the oracle: the same bytes from the same records, and the same records from the same bytes.
#include "formats/laz/chunk.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "formats/fixtures.hpp"
#include "formats/las/chunk_table.hpp"
#include "formats/laz/range_coder.hpp"
#include "formats/laz/records.hpp"

namespace cloudsieve {
namespace {

using namespace formats;

testing::AssertionResult agrees_with_laszip(const ChunkKind& kind, const std::string& records) {
  const std::string chunk = kind.laszip_encode(records);
  const auto failure = [&] {
    return testing::AssertionFailure() << "format " << kind.format << " with " << kind.extra_bytes << " extra bytes ";
  };
  if (kind.encode(records) != chunk) return failure() << "encodes to other bytes";
  if (kind.decode(chunk, records.size() / kind.record_size()) != records)
    return failure() << "decodes to other records";
  return testing::AssertionSuccess();
}

/// Records that are zero but for a field of type T at `at`.
template <class T>
std::string records_with(const ChunkKind& kind, std::size_t at, const std::vector<T>& values) {
  std::string records;
  for (const T value : values) records += patched(std::string(kind.record_size(), '\0'), at, value);
  return records;
}

TEST(LazChunk, AgreesWithLaszipOnWanderingRecords) {
  for (const ChunkKind& kind : chunk_kinds) {
    for (unsigned seed = 0; seed < 24; ++seed) {
      const std::size_t count = std::array{1, 2, 30, 1024, 1025, 3000}[seed % 6];
      ASSERT_TRUE(agrees_with_laszip(kind, kind.wandering_records(count, seed))) << "for seed " << seed;
    }
  }
}

TEST(LazChunk, AgreesWithLaszipOnceModelsHalveTheirCounts) {
  for (const ChunkKind& kind : {ChunkKind{3, 1}, ChunkKind{8, 1}}) {
    for (unsigned seed = 0; seed < 3; ++seed)
      EXPECT_TRUE(agrees_with_laszip(kind, kind.wandering_records(90'000, seed)));
    EXPECT_TRUE(agrees_with_laszip(kind, std::string(90'000 * kind.record_size(), '\1')));
  }
}

TEST(LazChunk, AgreesWithLaszipOnNoiseThatMakesEveryModel) {
  for (const ChunkKind& kind : {ChunkKind{3, 300}, ChunkKind{8, 300}}) {
    EXPECT_TRUE(agrees_with_laszip(kind, random_bytes(5000 * kind.record_size(), 1)));
  }
}

TEST(LazChunk, AgreesWithLaszipAtTheEndsOfTheNumbers) {
  constexpr std::uint64_t half = std::uint64_t{1} << 31;
  for (const ChunkKind& kind : {ChunkKind{1}, ChunkKind{6}}) {
    const std::size_t time_at = kind.record_size() - 8;
    for (const std::size_t at : {0, 4, 8}) {
      EXPECT_TRUE(
          agrees_with_laszip(kind, records_with<int>(kind, at, {0, INT32_MIN, 0, INT32_MAX, INT32_MIN, 1, -1})));
    }
    EXPECT_TRUE(agrees_with_laszip(kind, records_with<uint16_t>(kind, 12, {0, 0x8000, 0, 0xFFFF, 0x7FFF, 0})));
    EXPECT_TRUE(agrees_with_laszip(kind, records_with<uint64_t>(kind, time_at, {1, 2, half + 1, 1, half + 1, 0})));
    // A step of just under half the last, which adding 0.5F would round up.
    EXPECT_TRUE(agrees_with_laszip(kind, records_with<uint64_t>(kind, time_at, {0, 1 << 25, (3 << 24) - 1})));
    EXPECT_TRUE(agrees_with_laszip(kind, records_with<double>(kind, time_at, {NAN, NAN, INFINITY, INFINITY, 1})));
  }
}

TEST(LazChunk, KeepsTheSignOfAZeroTimeWhichLaszipLoses) {
  const ChunkKind kind{6};
  const std::string records = records_with<double>(kind, 22, {0.0, -0.0, 0.0});
  EXPECT_EQ(kind.laszip_decode(kind.encode(records), 3), records);
  EXPECT_EQ(kind.decode(kind.encode(records), 3), records);
}

// LASzip 3.4 reads version 4, but cannot be asked to write it.
TEST(LazChunk, Version4IsWhatLaszipReads) {
  const ChunkKind kind{8, 2, true};
  int differing = 0;
  for (unsigned seed = 0; seed < 12; ++seed) {
    const std::string records = kind.wandering_records(2000, seed);
    const std::string chunk = kind.encode(records);
    EXPECT_TRUE(kind.laszip_decode(chunk, 2000) == records);
    EXPECT_TRUE(kind.decode(chunk, 2000) == records);
    differing += chunk != ChunkKind{8, 2}.encode(records) ? 1 : 0;
  }
  EXPECT_GT(differing, 0);
}

TEST(LazChunk, ACarryReachesBytesThatWereWrittenLongBefore) {
  // The values that these bytes decode to creep up on one half from below, and pass it with the last.
  std::string bytes = '\x80' + std::string(30, '\0') + '\x01' + std::string(20, '\0');
  std::string encoded(100, '\0');
  laz::Decoder decoder({bytes.data(), bytes.size()}, {});
  laz::Encoder encoder({encoded.data(), encoded.size()}, {});
  decoder.start();
  encoder.start();
  for (int i = 0; i < 64; ++i) encoder.raw(5, decoder.raw(5, 0));
  encoder.finish();
  EXPECT_EQ(encoded.substr(laz::encoder_lead, 31), bytes.substr(0, 31));
}

TEST(LazChunk, SkippedLayersAreNotRead) {
  const ChunkKind kind{7, 1};
  const std::string records = random_bytes(3000 * kind.record_size(), 1);
  std::string chunk = kind.encode(records);
  chunk.replace(chunk.size() - 5000, 5000, 5000, '\xFF');  // The extra byte, and the end of the colours.
  las::Compression compression(kind.header());
  EXPECT_FALSE(compression.decode(chunk, 3000, [](auto...) {}));

  compression.decode_only(
      {{{{"z", {ScalarType::int32}}, 8}, {{"time", {ScalarType::float64}}, 22}}, kind.record_size()});
  std::string decoded;
  EXPECT_EQ(compression.decode(chunk, 3000, [&](const char* run, auto count) { decoded.append(run, count * 37); }),
            chunk.size());
  for (std::size_t at = 0; at < records.size(); at += 37) {
    ASSERT_EQ(decoded.substr(at, 12) + decoded.substr(at + 22, 8), records.substr(at, 12) + records.substr(at + 22, 8));
  }
}

TEST(LazChunk, DamageIsNoticed) {
  std::mt19937 random(1);
  for (const ChunkKind& kind : {ChunkKind{3, 1}, ChunkKind{8, 1}}) {
    const std::string chunk = kind.encode(kind.wandering_records(2000, 3));
    for (std::size_t size = 0; size < chunk.size(); size += 1 + size / 8) {
      EXPECT_FALSE(kind.decode(chunk.substr(0, size), 2000)) << size;
    }
    // There is no checksum, and a layer of evenly spread values may still end on its last byte.
    int noticed = 0;
    for (int trial = 0; trial < 200; ++trial) {
      const std::size_t at = kind.record_size() + 4 + random() % (chunk.size() - kind.record_size() - 12);
      noticed += kind.decode(patched<std::uint64_t>(chunk, at, random()), 2000) ? 0 : 1;
    }
    EXPECT_GE(noticed, kind.format < 6 ? 190 : 120);
  }
}

TEST(LazChunk, TheCorpusAgreesWithLaszip) {
  if (!exists(corpus_dir())) GTEST_SKIP() << "needs the corpus";
  std::size_t compared = 0;
  for (const auto& entry : std::filesystem::directory_iterator(corpus_dir() / "las")) {
    if (entry.path().extension() != ".laz") continue;
    SCOPED_TRACE(entry.path());
    std::vector<std::string> warnings;
    const las::Header header = las::read_header(InputFile(entry.path()), warnings);
    const las::Compression compression(header);
    if (!compression.layout() || !compression.chunked()) continue;
    const ChunkKind kind{header.point_format(), compression.layout()->format().extra_bytes};
    const std::string file = read_bytes(entry.path());
    std::size_t at = header.get(las::at::points_offset) + 8;
    std::uint64_t left = header.minor_version() >= 4 ? header.get(las::at::count) : header.get(las::at::legacy_count);
    const std::uint32_t fixed = compression.chunk_points();
    const auto sizes = las::decode_chunk_table(file.substr(number_at<std::uint64_t>(file, at - 8)), fixed == 0, 1000);
    for (const las::ChunkSize& size : sizes.value()) {
      const std::uint32_t points = fixed == 0 ? size.points : std::min<std::uint64_t>(fixed, left);
      const std::string chunk = file.substr(std::exchange(at, at + size.bytes), size.bytes);
      if (points == 0) continue;
      const std::string records = kind.laszip_decode(chunk, points).value();
      ASSERT_TRUE(kind.decode(chunk, points) == records);
      ASSERT_TRUE(kind.encode(records) == kind.laszip_encode(records));
      left -= points;
      compared += points;
    }
    EXPECT_EQ(left, 0U);
  }
  EXPECT_GT(compared, 1'000'000U);
}

}  // namespace
}  // namespace cloudsieve
