#include "formats/ros/compression.hpp"

#include <bzlib.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <span>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"
#include "formats/reader.hpp"
#include "formats/ros/limits.hpp"

namespace cloudsieve::formats::ros {
namespace {

struct Advance {
  std::size_t taken;
  std::size_t given;
  bool is_at_end;
};

/// Unpacks as much as there is input and room for.
using Decoder = std::function<Advance(std::string_view packed, std::span<char> room)>;

Decoder zstd_decoder() {
  const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return [context](std::string_view packed, std::span<char> room) {
    ZSTD_inBuffer from{packed.data(), packed.size(), 0};
    ZSTD_outBuffer to{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &to, &from);
    if (ZSTD_isError(status) != 0) throw Error("its zstd data is corrupt: {}", ZSTD_getErrorName(status));
    return Advance{from.pos, to.pos, status == 0};
  };
}

Decoder lz4_decoder() {
  LZ4F_dctx* made = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&made, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::shared_ptr<LZ4F_dctx> context(made, LZ4F_freeDecompressionContext);
  return [context](std::string_view packed, std::span<char> room) {
    std::size_t taken = packed.size();
    std::size_t given = room.size();
    const std::size_t status = LZ4F_decompress(context.get(), room.data(), &given, packed.data(), &taken, nullptr);
    if (LZ4F_isError(status) != 0) throw Error("its lz4 data is corrupt: {}", LZ4F_getErrorName(status));
    return Advance{taken, given, status == 0};
  };
}

Decoder bz2_decoder() {
  const std::shared_ptr<bz_stream> stream(new bz_stream{}, [](bz_stream* ended) {
    BZ2_bzDecompressEnd(ended);
    delete ended;
  });
  if (BZ2_bzDecompressInit(stream.get(), 0, 0) != BZ_OK) throw std::bad_alloc();
  return [stream](std::string_view packed, std::span<char> room) {
    stream->next_in = const_cast<char*>(packed.data());  // NOLINT(bugprone-suspicious-stringview-data-usage)
    stream->avail_in = packed.size();
    stream->next_out = room.data();
    stream->avail_out = room.size();
    const int status = BZ2_bzDecompress(stream.get());
    if (status != BZ_OK && status != BZ_STREAM_END) throw Error("its bz2 data is corrupt");
    return Advance{packed.size() - stream->avail_in, room.size() - stream->avail_out, status == BZ_STREAM_END};
  };
}

Decoder decoder_for(std::string_view method) {
  if (method == "zstd") return zstd_decoder();
  if (method == "lz4") return lz4_decoder();
  if (method == "bz2") return bz2_decoder();
  throw Error("its compression {} is unknown; it must be zstd, lz4 or bz2", excerpt(method));
}

}  // namespace

Unpacked decompress(std::string_view method, std::string_view packed, std::uint64_t most) {
  const Decoder decode = decoder_for(method);
  Unpacked plain;
  std::size_t size = 0;
  // The room grows with what comes, whatever a header has promised.
  for (bool goes_on = true; goes_on;) {
    if (size == plain.bytes.size()) plain.bytes.resize(std::min(most + 1, std::max(2 * size, 4 * packed.size() + 256)));
    const Advance advance = decode(packed, std::span(plain.bytes).subspan(size));
    packed.remove_prefix(advance.taken);
    size += advance.given;
    if (size > most) throw Error("it unpacks to more than {} bytes", with_commas(most));
    plain.is_whole = advance.is_at_end;
    goes_on = advance.is_at_end ? !packed.empty() : advance.taken + advance.given != 0;
  }
  plain.bytes.resize(size);
  return plain;
}

InputFile unzstd(const InputFile& file, const Progress& progress) {
  constexpr std::size_t step = std::size_t{1} << 18;
  const std::uint64_t limit = std::max<std::uint64_t>(gzip_allowance_bytes, max_zstd_ratio * file.size());
  const Decoder decode = zstd_decoder();
  return InputFile::temporary([&](const InputFile::Append& append) {
    std::string room(step, '\0');
    std::uint64_t given = 0;
    for (std::uint64_t offset = 0; offset < file.size(); offset += step) {
      const std::string bytes = file.read_up_to(offset, step);
      std::string_view packed = bytes;
      for (bool is_full = true; is_full || !packed.empty();) {
        const Advance advance = decode(packed, room);
        packed.remove_prefix(advance.taken);
        is_full = advance.given == step;
        given += advance.given;
        if (given > limit)
          throw Error("it unpacks past the limit of {} times its size; unpack it first", with_commas(max_zstd_ratio));
        append(std::string_view(room).substr(0, advance.given));
      }
      if (progress) progress(static_cast<double>(offset) / static_cast<double>(file.size()));
    }
  });
}

}  // namespace cloudsieve::formats::ros
