// Each number of the table is coded as its difference from the one before: first the difference's length in bits, then
// its top eight bits, both through adaptive models, then its other bits as they are. All go through one range coder.
// The constants are those of the LAZ format.
#include "formats/las/chunk_table.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "formats/bytes.hpp"

namespace cloudsieve::formats::las {
namespace {

constexpr std::uint32_t least_range = 1U << 24;
constexpr unsigned modelled_bits = 8;
constexpr unsigned widest_raw_piece = 19;

/// A part of the coder's range.
struct Share {
  std::uint32_t start;
  std::uint32_t size;
};

/// Gives each symbol a share in proportion to how often it was seen, revised at growing intervals.
class Model {
 public:
  static Model of_symbols(std::uint32_t symbols) { return {symbols, 15, (symbols + 6) / 2, (symbols + 6) * 8}; }
  static Model of_one_bit() { return {2, 13, 4, 64}; }

  [[nodiscard]] Share share(std::uint32_t symbol, std::uint32_t range) const {
    const std::uint32_t unit = range >> precision_;
    const std::uint32_t start = starts_[symbol] * unit;
    return {start, (symbol + 1 == starts_.size() ? range : starts_[symbol + 1] * unit) - start};
  }

  [[nodiscard]] std::uint32_t symbol_at(std::uint32_t position, std::uint32_t range) const {
    return std::ranges::upper_bound(starts_, position / (range >> precision_)) - starts_.begin() - 1;
  }

  void see(std::uint32_t symbol) {
    ++counts_[symbol];
    if (++seen_ < interval_) return;
    seen_ = 0;
    interval_ = std::min(interval_ * 5 / 4, longest_interval_);
    if (total() > 1U << precision_) {
      const std::uint32_t half = (total() + 1) / 2;
      for (std::uint32_t& count : counts_) count = (count + 1) / 2;
      // The one-bit model halves its total, not its count of ones.
      if (precision_ == 13) counts_[1] = std::max(half - counts_[0], 1U);
    }
    revise();
  }

 private:
  Model(std::uint32_t symbols, unsigned precision, std::uint32_t interval, std::uint32_t longest_interval)
      : counts_(symbols, 1),
        starts_(symbols),
        precision_(precision),
        interval_(interval),
        longest_interval_(longest_interval) {
    revise();
  }

  [[nodiscard]] std::uint32_t total() const { return std::reduce(counts_.begin(), counts_.end()); }

  void revise() {
    const std::uint32_t weight = (1U << 31) / total();
    std::exclusive_scan(counts_.begin(), counts_.end(), starts_.begin(), 0U);
    for (std::uint32_t& start : starts_) start = start * weight >> (31 - precision_);
  }

  std::vector<std::uint32_t> counts_;
  std::vector<std::uint32_t> starts_;
  unsigned precision_;
  std::uint32_t interval_;
  std::uint32_t longest_interval_;
  std::uint32_t seen_ = 0;
};

struct Models {
  Model points_length = Model::of_symbols(33);
  Model bytes_length = Model::of_symbols(33);
  std::vector<Model> top_bits{Model::of_one_bit()};  ///< By length.

  Models() {
    for (unsigned length = 1; length < 32; ++length) {
      top_bits.push_back(Model::of_symbols(1U << std::min(length, modelled_bits)));
    }
  }
};

class Encoder {
 public:
  void put(Model& model, std::uint32_t symbol) {
    narrow(model.share(symbol, range_));
    model.see(symbol);
  }

  void put_raw(unsigned bits, std::uint32_t value) {
    if (bits > widest_raw_piece) {
      put_raw(16, value & 0xFFFF);
      put_raw(bits - 16, value >> 16);
    } else {
      narrow({value * (range_ >> bits), range_ >> bits});
    }
  }

  std::string finish() {
    for (int shift = 24; shift >= 0; shift -= 8) bytes_ += static_cast<char>(low_ >> shift);
    return bytes_;
  }

 private:
  void narrow(Share share) {
    low_ += share.start;
    bool carry = low_ < share.start;
    for (std::size_t i = bytes_.size(); carry; carry = bytes_[i] == 0) {
      --i;
      bytes_[i] = static_cast<char>(bytes_[i] + 1);
    }
    for (range_ = share.size; range_ < least_range; range_ <<= 8, low_ <<= 8) bytes_ += static_cast<char>(low_ >> 24);
  }

  std::string bytes_;
  std::uint32_t low_ = 0;
  std::uint32_t range_ = ~0U;
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {
    for (int i = 0; i < 4; ++i) shift_in();
  }

  std::uint32_t get(Model& model) {
    const std::uint32_t symbol = model.symbol_at(position_, range_);
    narrow(model.share(symbol, range_));
    model.see(symbol);
    return symbol;
  }

  std::uint32_t get_raw(unsigned bits) {
    if (bits > widest_raw_piece) {
      const std::uint32_t low = get_raw(16);
      return get_raw(bits - 16) << 16 | low;
    }
    const std::uint32_t unit = range_ >> bits;
    const std::uint32_t value = position_ / unit;
    narrow({value * unit, unit});
    return value;
  }

  [[nodiscard]] bool ran_out() const { return next_ > bytes_.size(); }

 private:
  void shift_in() {
    position_ = position_ << 8 | (next_ < bytes_.size() ? load<std::uint8_t>(&bytes_[next_]) : 0);
    ++next_;
  }

  void narrow(Share share) {
    position_ -= share.start;
    for (range_ = share.size; range_ < least_range; range_ <<= 8) shift_in();
  }

  std::string_view bytes_;
  std::size_t next_ = 0;
  std::uint32_t position_ = 0;
  std::uint32_t range_ = ~0U;
};

// Length 0 holds the differences 0 and 1. Length k holds -(2^k - 1) to -2^(k-1) as the codes below 2^(k-1), and
// 2^(k-1) + 1 to 2^k as the rest. Length 32 is -2^31 alone.
void put_difference(Encoder& encoder, Model& lengths, Models& models, std::uint32_t difference) {
  const bool positive = static_cast<std::int32_t>(difference) > 0;
  const unsigned length = std::bit_width(positive ? difference - 1 : -difference);
  encoder.put(lengths, length);
  if (length == 32) return;
  const std::uint32_t code = length == 0 ? difference : positive ? difference - 1 : difference + (1U << length) - 1;
  const unsigned raw = length - std::min(length, modelled_bits);
  encoder.put(models.top_bits[length], code >> raw);
  encoder.put_raw(raw, code & ((1U << raw) - 1));
}

std::uint32_t get_difference(Decoder& decoder, Model& lengths, Models& models) {
  const unsigned length = decoder.get(lengths);
  if (length == 32) return 1U << 31;
  const unsigned raw = length - std::min(length, modelled_bits);
  std::uint32_t code = decoder.get(models.top_bits[length]) << raw;
  code |= decoder.get_raw(raw);
  if (length == 0) return code;
  return code >> (length - 1) != 0 ? code + 1 : code - ((1U << length) - 1);
}

}  // namespace

std::string encode_chunk_table(std::span<const std::uint32_t> chunk_bytes) {
  std::string table;
  append<std::uint32_t>(table, 0);  // The table's version.
  append<std::uint32_t>(table, chunk_bytes.size());
  if (chunk_bytes.empty()) return table;
  Encoder encoder;
  Models models;
  std::uint32_t previous = 0;
  for (const std::uint32_t bytes : chunk_bytes) {
    put_difference(encoder, models.bytes_length, models, bytes - previous);
    previous = bytes;
  }
  return table + encoder.finish();
}

std::optional<std::vector<ChunkSize>> decode_chunk_table(std::string_view table, bool with_points, std::uint64_t most) {
  if (table.size() < 8 || load<std::uint32_t>(table.data()) != 0) return std::nullopt;
  const auto count = load<std::uint32_t>(&table[4]);
  if (count > most) return std::nullopt;
  Decoder decoder(table.substr(8));
  Models models;
  std::vector<ChunkSize> chunks;
  for (ChunkSize chunk; chunks.size() < count; chunks.push_back(chunk)) {
    if (with_points) chunk.points += get_difference(decoder, models.points_length, models);
    chunk.bytes += get_difference(decoder, models.bytes_length, models);
    if (decoder.ran_out()) return std::nullopt;
  }
  return chunks;
}

}  // namespace cloudsieve::formats::las
