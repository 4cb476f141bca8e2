#pragma once

#include <tiffio.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace cloudsieve::formats {

/// A TIFF that libtiff writes through a function. Its errors, and the function's, are thrown by check().
class TiffWriter {
 public:
  using WriteAt = std::function<void(std::uint64_t offset, std::string_view bytes)>;

  /// A big one has offsets of 64 bits.
  TiffWriter(WriteAt write_at, bool is_big);
  TiffWriter(const TiffWriter&) = delete;
  TiffWriter& operator=(const TiffWriter&) = delete;
  ~TiffWriter() = default;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }
  void check(bool has_succeeded) const;
  template <class... Values>
  void set(std::uint32_t tag, Values... values) const {
    check(TIFFSetField(get(), tag, values...) != 0);
  }

 private:
  static tmsize_t write(thandle_t self, void* data, tmsize_t size);
  static toff_t seek(thandle_t self, toff_t offset, int from);

  WriteAt write_at_;
  std::uint64_t place_ = 0;
  std::uint64_t size_ = 0;
  std::exception_ptr failure_;
  std::string message_;
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};  ///< Last, since closing may write.
};

}  // namespace cloudsieve::formats
