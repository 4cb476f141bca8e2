#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <string_view>
#include <vector>

#include "formats/las/extra_bytes.hpp"

namespace cloudsieve::formats::las {

/// What a header says of its records: their counts, their bounds, and the ranges of their times and extra bytes.
class Inventory {
 public:
  explicit Inventory(const Header& header);

  /// Takes uncompressed records, from any thread.
  void add(std::string_view records);
  void enter_in(Header& header) const;

 private:
  void enter_counts(Header& header) const;

  std::size_t record_size_;
  unsigned return_mask_;
  std::vector<ExtraBytes> extras_;  ///< Those that state a range.
  std::vector<Slot> slots_;         ///< The position, those of extras_, and in LAS 1.5 the time.
  std::mutex mutex_;
  std::vector<StoredRange> ranges_;  ///< By slot.
  std::uint64_t count_ = 0;
  std::array<std::uint64_t, 16> by_return_{};
};

}  // namespace cloudsieve::formats::las
