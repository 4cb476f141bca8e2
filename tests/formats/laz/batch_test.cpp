// The batches run on the host's codec everywhere, and on the GPU's where there is one.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <random>

#include "core/error.hpp"
#include "formats/cloud_output.hpp"
#include "formats/fixtures.hpp"
#include "formats/laz/batch_decoder.hpp"
#include "formats/laz/batch_encoder.hpp"
#include "formats/laz/records.hpp"
#include "formats/laz/run.hpp"
#include "memory/device.hpp"

namespace cloudsieve {
namespace {

using namespace formats;
using testing::HasSubstr;
using testing::IsEmpty;

/// Chunks one after another, as in a file.
struct Chunks {
  std::string bytes;
  std::string records;
  std::vector<laz::Chunk> list;

  void add(const std::string& chunk, const std::string& its_records, std::size_t record_size) {
    list.push_back({bytes.size(), chunk.size(), records.size() / record_size, its_records.size() / record_size});
    bytes += chunk;
    records += its_records;
  }
  void add(const ChunkKind& kind, const std::string& its_records) {
    add(kind.laszip_encode(its_records), its_records, kind.record_size());
  }
};

/// Of lengths on both sides of a run's.
std::vector<std::string> uneven_records(const ChunkKind& kind, unsigned count) {
  std::vector<std::string> chunks;
  chunks.reserve(count);
  for (unsigned seed = 0; seed < count; ++seed)
    chunks.push_back(kind.wandering_records(std::array{30, 1, 4500, 2, 2048, 2049, 700}[seed % 7], seed));
  return chunks;
}

bool have_same_values(const Table& a, const Table& b) {
  return a.size == b.size && std::ranges::equal(a.columns, b.columns, [](const Column& one, const Column& other) {
           return one.field == other.field &&
                  std::memcmp(one.data(), other.data(), one.size() * size_of(one.field.encoding.type)) == 0;
         });
}

class LazBatch : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    backend = GetParam() == "cpu" ? Backend::cpu : Backend::cuda_copy;
    if (const auto obstacle = obstacle_to(backend, Graphics::none)) {
      ASSERT_EQ(std::getenv("CLOUDSIEVE_REQUIRE_GPU"), nullptr) << "a GPU is required, but " << *obstacle;
      GTEST_SKIP() << "needs a GPU: " << *obstacle;
    }
    const Coprocessor* gpu = coprocessor_for(backend);
    shipped = gpu != nullptr ? &gpu->laz : &laz::core_codec();
    roomy = {needs_with_room, shipped->code_runs};
    coprocessor.emplace(Coprocessor{roomy, open, [] { return memory; }, 0});
    memory = 2'000'000'000;
    opened = 0;
  }

  /// Wandering records make more models than a warp's pool holds, and would go to the cores untested.
  static laz::Needs needs_with_room(const laz::Layout& layout) {
    laz::Needs needs = shipped->needs(layout);
    needs.pool_lines = std::max(needs.pool_lines, 24'000U);
    return needs;
  }

  static std::unique_ptr<Device> open() {
    ++opened;
    return open_device(backend, Graphics::none);
  }

  /// Leaves room for two batches of about so many short chunks.
  void make_room_for(std::size_t chunks, const laz::Layout& layout) {
    memory = 3 * chunks * (coprocessor->laz.needs(layout).pool_lines * laz::Pool::line_bytes + 200'000);
  }

  [[nodiscard]] std::unique_ptr<laz::BatchDecoder> decoder_of(const laz::Layout& layout, const Chunks& chunks) const {
    return laz::BatchDecoder::open(*coprocessor, layout, chunks.list, [&](std::span<char> bytes, std::uint64_t offset) {
      chunks.bytes.copy(bytes.data(), bytes.size(), offset);
    });
  }

  static laz::BatchDecoder::Take into(std::string& records, std::size_t record_size) {
    return [start = records.data(), record_size](const char* run, std::uint64_t first, std::size_t count) {
      std::memcpy(start + first * record_size, run, count * record_size);
    };
  }

  [[nodiscard]] std::vector<std::string> encoded(const ChunkKind& kind, const std::vector<std::string>& records,
                                                 std::size_t at_once) const {
    const std::size_t longest = std::ranges::max(records, {}, &std::string::size).size() / kind.record_size();
    std::vector<std::string> chunks;
    const auto encoder = laz::BatchEncoder::open(*coprocessor, kind.layout(), longest, at_once,
                                                 [&](std::string_view chunk) { chunks.emplace_back(chunk); });
    for (std::size_t done = 0; encoder && done < records.size(); done += 5) {
      encoder->add(std::min<std::size_t>(5, records.size() - done), [&](std::size_t i) { return records[done + i]; });
    }
    if (encoder) encoder->finish();
    return chunks;
  }

  [[nodiscard]] Table read(const std::filesystem::path& file) const {
    return read_cloud({&file, 1}, {.coprocessor = &*coprocessor});
  }

  static inline Backend backend;
  static inline const laz::Codec* shipped;
  laz::Codec roomy{};
  static inline std::uint64_t memory;
  static inline std::atomic<int> opened;
  std::optional<Coprocessor> coprocessor;
};

INSTANTIATE_TEST_SUITE_P(Modes, LazBatch, testing::Values("cpu", "cuda"), [](const auto& mode) { return mode.param; });

TEST_P(LazBatch, DecodesWhatLaszipWrote) {
  for (const ChunkKind& kind : chunk_kinds) {
    SCOPED_TRACE(kind.format);
    Chunks chunks;
    for (const std::string& records : uneven_records(kind, 21)) chunks.add(kind, records);
    make_room_for(5, kind.layout());
    const auto decoder = decoder_of(kind.layout(), chunks);
    ASSERT_TRUE(decoder);
    std::string records(chunks.records.size(), '?');
    EXPECT_THAT(decoder->decode(0, 21, into(records, kind.record_size())), IsEmpty());
    EXPECT_TRUE(records == chunks.records);
  }
}

TEST_P(LazBatch, ServesSlicesInAnyOrder) {
  const ChunkKind kind{7, 1};
  Chunks chunks;
  for (unsigned seed = 0; seed < 20; ++seed) chunks.add(kind, kind.wandering_records(100 + 20 * seed, seed));
  make_room_for(3, kind.layout());
  const auto decoder = decoder_of(kind.layout(), chunks);
  std::string records(chunks.records.size(), '?');
  for (const auto& [from, to] : {std::pair{11, 12}, {0, 2}, {1, 8}, {19, 20}, {12, 19}, {8, 11}}) {
    EXPECT_THAT(decoder->decode(from, to, into(records, kind.record_size())), IsEmpty());
  }
  EXPECT_TRUE(records == chunks.records);
}

TEST_P(LazBatch, EncodesAsLaszipDoes) {
  for (const ChunkKind& kind : chunk_kinds) {
    const std::vector<std::string> records = uneven_records(kind, 21);
    std::vector<std::string> expected;
    expected.reserve(records.size());
    for (const std::string& one : records) expected.push_back(kind.laszip_encode(one));
    EXPECT_TRUE(encoded(kind, records, 12) == expected) << "format " << kind.format;
  }
}

TEST_P(LazBatch, CodesChunksSoLongThatModelsHalveTheirCounts) {
  for (const ChunkKind& kind : {ChunkKind{3, 1}, ChunkKind{8, 1}}) {
    Chunks chunks;
    chunks.add(kind, kind.wandering_records(70'000, 1));
    EXPECT_TRUE(encoded(kind, {chunks.records}, 1) == std::vector{chunks.bytes});
    std::string records(chunks.records.size(), '?');
    EXPECT_THAT(decoder_of(kind.layout(), chunks)->decode(0, 1, into(records, kind.record_size())), IsEmpty());
    EXPECT_TRUE(records == chunks.records);
  }
}

TEST_P(LazBatch, NoiseThatMakesEveryModelComesOutRight) {
  roomy = *shipped;
  for (const int format : {3, 8}) {
    const ChunkKind kind{format, 100};
    const std::string records = random_bytes(3000 * kind.record_size(), 1);
    EXPECT_TRUE(encoded(kind, {records}, 1) == std::vector{kind.laszip_encode(records)});
    const Table table = load("noise.las", LasFile{.minor = 4, .format = format}.add_random(3000).bytes());
    const ScratchDir folder;
    const auto file = folder.write("noise.laz", save(table, "noise.laz").bytes);
    EXPECT_TRUE(have_same_values(read(file), table));
  }
}

TEST_P(LazBatch, LeavesEveryDamagedChunkToACore) {
  std::mt19937_64 random(1);
  for (const ChunkKind& kind : {ChunkKind{3, 1}, ChunkKind{8, 1}}) {
    const std::size_t size = kind.record_size();
    Chunks chunks;
    std::vector<std::optional<std::string>> on_core;
    for (unsigned trial = 0; trial < 150; ++trial) {
      const std::string records = kind.wandering_records(trial % 10 == 0 ? 2100 : 300, trial % 7);
      std::string chunk = kind.encode(records);
      const std::size_t at = random() % (chunk.size() - 8);
      if (trial % 5 == 0) chunk = patched(chunk, at, random());
      if (trial % 5 == 1) chunk = patched(chunk, size + 4 * (random() % 10), random() % 2 == 0 ? ~0U : 3U);
      if (trial % 5 == 2) chunk.resize(trial % 2 == 0 ? at + 1 : size);
      if (trial % 5 == 3) std::fill(chunk.begin() + at, chunk.end(), trial % 2 == 0 ? '\xFF' : '\0');
      chunks.add(chunk, records, size);
      const bool opens =
          chunk.size() >= kind.layout().head_size() && kind.layout().may_hold(chunk, records.size() / size);
      on_core.push_back(opens ? kind.decode(chunk, records.size() / size) : std::nullopt);
    }
    std::string records(chunks.records.size(), '?');
    const auto left = decoder_of(kind.layout(), chunks)->decode(0, on_core.size(), into(records, size));
    for (std::size_t i = 0; i < on_core.size(); ++i) {
      EXPECT_EQ(std::ranges::binary_search(left, i), !on_core[i]) << i;
      if (!on_core[i]) continue;
      EXPECT_TRUE(on_core[i] == records.substr(chunks.list[i].first * size, chunks.list[i].points * size)) << i;
    }
    EXPECT_GE(left.size(), 90U);
  }
}

TEST_P(LazBatch, SkipsLayers) {
  const ChunkKind kind{7, 1};
  Chunks chunks;
  chunks.add(kind, kind.wandering_records(1, 1) + random_bytes(200 * kind.record_size(), 1));
  chunks.bytes.replace(chunks.bytes.size() - 500, 500, 500, '\xFF');  // The extra byte, and the end of the colours.
  laz::Layout layout = kind.layout();
  std::vector<bool> wanted(kind.record_size());
  std::fill_n(wanted.begin(), 12, true);
  layout.decode_only(wanted);
  std::string records(chunks.records.size(), '?');
  EXPECT_THAT(decoder_of(layout, chunks)->decode(0, 1, into(records, kind.record_size())), IsEmpty());
  for (std::size_t at = 0; at < records.size(); at += kind.record_size())
    ASSERT_EQ(records.substr(at, 12), chunks.records.substr(at, 12));
}

/// Of three chunks.
Table wandering_table() {
  LasFile file{.minor = 4, .format = 7};
  file.records = ChunkKind{7}.wandering_records(101'000, 2);
  return load("wandering.las", file.bytes());
}

TEST_P(LazBatch, FilesAreTheSameAsOnTheCores) {
  const Table table = wandering_table();
  const Selection all((table.size + 7) / 8, 0xFF);
  const std::string expected = save(table, "a.laz", all).bytes;
  EXPECT_TRUE(save(table, "a.laz", all, {.coprocessor = &*coprocessor}).bytes == expected);
  EXPECT_GT(opened.exchange(0), 0);

  const ScratchDir folder;
  EXPECT_TRUE(have_same_values(read(folder.write("a.laz", expected)), table));
  EXPECT_GT(opened.exchange(0), 0);

  // In slices, the cores encode the first chunks.
  for (const Coprocessor* used : {static_cast<const Coprocessor*>(nullptr), &std::as_const(*coprocessor)}) {
    CloudOutput output(folder.path() / (used != nullptr ? "batches.laz" : "cores.laz"), {.coprocessor = used});
    output.append(table, all, false, {});
    output.append(table, all, true, {});
    output.commit();
  }
  EXPECT_GT(opened, 0);
  EXPECT_TRUE(read_bytes(folder.path() / "batches.laz") == read_bytes(folder.path() / "cores.laz"));
}

TEST_P(LazBatch, DamageIsTheSameErrorAsOnTheCores) {
  std::string bytes = save(wandering_table(), "a.laz").bytes;
  bytes.replace(bytes.size() * 6 / 10, bytes.size() * 3 / 10, bytes.size() * 3 / 10, '\x55');
  const ScratchDir folder;
  const auto file = folder.write("a.laz", bytes);
  const std::string message = error_of([&] { std::ignore = read(file); });
  EXPECT_THAT(message, HasSubstr("the compressed points 50,001 to 100,000, at byte"));
  EXPECT_EQ(message, error_of([&] { load(file); }));
}

TEST_P(LazBatch, AFullDeviceOrASmallFileLeavesTheWorkToTheCores) {
  const Table table = load("a.las", LasFile{}.add_random(100).bytes());
  const ScratchDir folder;
  const auto file = folder.write("a.laz", save(table, "a.laz").bytes);
  const auto works = [&] {
    return have_same_values(read(file), table) &&
           save(table, "a.laz", Selection(13, 0xFF), {.coprocessor = &*coprocessor}).bytes == read_bytes(file);
  };
  memory = 1000;
  EXPECT_TRUE(works());
  memory = 1'000'000'000;
  coprocessor->open = []() -> std::unique_ptr<Device> { throw Error("out of GPU memory"); };
  EXPECT_TRUE(works());
  coprocessor->open = open;
  coprocessor->chunks_per_core = 2;
  opened = 0;
  EXPECT_TRUE(works());
  EXPECT_EQ(opened, 0);
}

TEST_P(LazBatch, ACancelledReadOrAFailedWriteEnds) {
  const ScratchDir folder;
  const auto file = folder.write("a.laz", save(wandering_table(), "a.laz").bytes);
  const Progress cancel = [](double done) {
    if (done > 0) throw Cancelled();
  };
  EXPECT_THROW(read_cloud({&file, 1}, {.progress = cancel, .coprocessor = &*coprocessor}), Cancelled);

  const ChunkKind kind{1};
  const auto encoder =
      laz::BatchEncoder::open(*coprocessor, kind.layout(), 10, 6, [](std::string_view) { throw Error("disk full"); });
  const auto write = [&] {
    encoder->add(20, [&](std::size_t seed) { return kind.wandering_records(10, seed); });
    encoder->finish();
  };
  EXPECT_EQ(error_of(write), "disk full");
}

TEST_P(LazBatch, TheCorpusIsTheSameAsOnTheCores) {
  if (!exists(corpus_dir())) GTEST_SKIP() << "needs the corpus";
  roomy = *shipped;
  for (const auto& entry : std::filesystem::directory_iterator(corpus_dir() / "las")) {
    if (entry.path().extension() != ".laz") continue;
    SCOPED_TRACE(entry.path());
    const Table table = load(entry.path());
    EXPECT_TRUE(have_same_values(read(entry.path()), table));
    const Selection all((table.size + 7) / 8, 0xFF);
    EXPECT_TRUE(save(table, "a.laz", all, {.coprocessor = &*coprocessor}).bytes == save(table, "a.laz", all).bytes);
  }
}

}  // namespace
}  // namespace cloudsieve
