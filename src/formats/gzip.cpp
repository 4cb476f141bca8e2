#include "formats/gzip.hpp"

#include <zlib.h>

#include <algorithm>
#include <memory>
#include <new>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/limits.hpp"

namespace cloudsieve::formats {

InputFile gunzip(const InputFile& file, const Progress& progress) {
  constexpr std::size_t step = std::size_t{1} << 18;
  constexpr int gzip_wrapper = 16;
  z_stream stream{};
  if (inflateInit2(&stream, MAX_WBITS + gzip_wrapper) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);

  return InputFile::temporary([&](const InputFile::Append& append) {
    const std::uint64_t limit = std::max<std::uint64_t>(gzip_allowance_bytes, max_gzip_ratio * file.size());
    std::string packed;
    std::string plain(step, '\0');
    std::uint64_t taken = 0;
    for (std::uint64_t given = 0;;) {
      if (stream.avail_in == 0) {
        packed = file.read_up_to(taken, step);
        taken += packed.size();
        stream.next_in = reinterpret_cast<Bytef*>(packed.data());
        stream.avail_in = packed.size();
      }
      stream.next_out = reinterpret_cast<Bytef*>(plain.data());
      stream.avail_out = step;
      const int status = inflate(&stream, Z_NO_FLUSH);
      if (status == Z_BUF_ERROR) throw Error("the file ends inside its gzip data; it is truncated");
      if (status != Z_OK && status != Z_STREAM_END) {
        throw Error("the gzip data is corrupt before byte {}: {}", with_commas(taken - stream.avail_in),
                    stream.msg != nullptr ? stream.msg : zError(status));
      }
      given += step - stream.avail_out;
      if (given > limit) throw Error("it unpacks past the limit of {} times its size; unpack it first", max_gzip_ratio);
      append(std::string_view(plain).substr(0, step - stream.avail_out));
      if (progress) progress(static_cast<double>(taken) / static_cast<double>(file.size()));
      if (status != Z_STREAM_END) continue;
      // Another member may follow, or zeros that fill a block.
      if (file.read_up_to(taken - stream.avail_in, 2).find_first_not_of('\0') == std::string::npos) return;
      inflateReset(&stream);
    }
  });
}

}  // namespace cloudsieve::formats
