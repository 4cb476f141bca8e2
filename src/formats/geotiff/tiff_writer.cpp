#include "formats/geotiff/tiff_writer.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <utility>

#include "core/error.hpp"

namespace cloudsieve::formats {
namespace {

int keep_message(TIFF* /*tiff*/, void* message, const char* /*module*/, const char* format, va_list values) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, values);
  *static_cast<std::string*>(message) = text.data();
  return 1;
}

}  // namespace

TiffWriter::TiffWriter(WriteAt write_at, bool is_big) : write_at_(std::move(write_at)) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                 TIFFOpenOptionsFree);
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keep_message, &message_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keep_message, &message_);
  const auto read = [](thandle_t, void*, tmsize_t) -> tmsize_t { return 0; };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t self) -> toff_t { return static_cast<TiffWriter*>(self)->size_; };
  tiff_.reset(TIFFClientOpenExt("raster", is_big ? "w8l" : "wl", this, read, write, seek, close, size, nullptr, nullptr,
                                options.get()));
  check(tiff_ != nullptr);
}

void TiffWriter::check(bool has_succeeded) const {
  if (failure_) std::rethrow_exception(failure_);
  if (!has_succeeded) throw Error("libtiff failed: {}", message_);
}

tmsize_t TiffWriter::write(thandle_t self, void* data, tmsize_t size) {
  auto& writer = *static_cast<TiffWriter*>(self);
  try {
    writer.write_at_(writer.place_, {static_cast<const char*>(data), static_cast<std::size_t>(size)});
  } catch (...) {
    writer.failure_ = std::current_exception();
    return -1;
  }
  writer.place_ += size;
  writer.size_ = std::max(writer.size_, writer.place_);
  return size;
}

toff_t TiffWriter::seek(thandle_t self, toff_t offset, int from) {
  auto& writer = *static_cast<TiffWriter*>(self);
  return writer.place_ = offset + (from == SEEK_SET ? 0 : from == SEEK_CUR ? writer.place_ : writer.size_);
}

}  // namespace cloudsieve::formats
