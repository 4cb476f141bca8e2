#pragma once

#include <array>
#include <cstdint>

#include "formats/laz/machine.hpp"
#include "formats/laz/run.hpp"

// Adaptive models. Each gives its symbols shares of the coder's range in proportion to how often they were seen, and
// revises them at growing intervals. The constants are those of the format. Zeros are a model that has seen nothing.
namespace cloudsieve::formats::laz::inline LAZ_MACHINE {

/// A part of the coder's range.
struct Share {
  std::uint32_t start;
  std::uint32_t size;
};

class BitModel {
 public:
  /// Where the share of a one starts.
  LAZ_INLINE std::uint32_t split(std::uint32_t range) {
    if (left_ == 0) [[unlikely]] {
      revise();
    }
    return zero_share_ * (range >> precision);
  }

  LAZ_INLINE void see(std::uint32_t bit) {
    zeros_ += 1 - bit;
    --left_;
  }

 private:
  static constexpr std::uint32_t precision = 13;

  LAZ_INLINE void revise() {
    if (interval_ == 0) zeros_ = 1, total_ = 2;
    total_ += interval_;
    if (total_ > 1U << precision) {
      zeros_ = (zeros_ + 1) / 2;
      total_ = std::max((total_ + 1) / 2, zeros_ + 1);
    }
    zero_share_ = zeros_ * ((1U << 31) / total_) >> (31 - precision);
    left_ = interval_ = std::clamp(interval_ * 5 / 4, 4, 64);
  }

  std::uint16_t zeros_, total_, zero_share_;
  std::uint8_t interval_, left_;
};

/// A model of two or more symbols. Its user says how many.
struct Model {
  static constexpr std::uint32_t line_bits = 4 * sizeof(ModelWord);

  ModelWord word;  ///< The symbols until the next revision, above the line of its table in the pool.

  [[nodiscard]] LAZ_INLINE std::uint32_t line() const { return word & ((ModelWord{1} << line_bits) - 1); }
  [[nodiscard]] LAZ_INLINE bool is_due() const { return word < ModelWord{1} << line_bits; }
  LAZ_INLINE void count_down() { word -= ModelWord{1} << line_bits; }
};

/// A model's numbers, from its line on: an index, and then an entry for each symbol and one for the end.
class ModelTable {
 public:
  static constexpr std::uint32_t precision = 15;
  static constexpr std::uint32_t whole = 1U << precision;
  static constexpr std::uint32_t most_symbols = 516;

  static constexpr std::uint32_t lines_for(std::uint32_t symbols) {
    return (index_bytes + sizeof(Entry) * (symbols + 1) - 1) / Pool::line_bytes + 1;
  }

  LAZ_INLINE ModelTable(const Pool& pool, std::uint32_t line, std::uint32_t symbols)
      : line_(in_device_memory(pool.memory) + std::size_t{line} * Pool::line_bytes), symbols_(symbols) {}

  /// Counts the symbol, and returns its share. The last share takes what rounding left over.
  [[nodiscard]] LAZ_INLINE Share see(std::uint32_t symbol, std::uint32_t range) const {
    Entry* entry = entries() + symbol;
    const std::uint32_t unit = range >> precision;
    const std::uint32_t start = entry[0].start * unit;
    const std::uint32_t spare = symbol + 1 == symbols_ ? range % whole : 0;
    const Share share{start, entry[1].start * unit + spare - start};
    ++entry->count;
    return share;
  }

  /// The symbol whose share holds `position`.
  [[nodiscard]] LAZ_INLINE std::uint32_t find(std::uint32_t position, std::uint32_t range) const {
    const std::uint32_t unit = range >> precision;
    if constexpr (is_warp) {
      // One vote finds the symbol among 33. Of more, it finds the group, and a second vote the symbol.
      position = std::min(position, unit * whole - 1);
      const std::uint32_t found = lanes_where(group_ends()[lane()] * unit <= position);
      if (symbols_ <= lanes + 1) return found;
      const std::uint32_t first = found * group();
      const std::uint32_t own = std::min(first + std::min(lane() + 1, group()), symbols_);
      return first + lanes_where(entries()[own].start * unit <= position);
    } else {
      // The index is seldom more than one short, so one step is taken without a branch.
      const std::uint32_t target = position / unit;
      if (target >= whole) [[unlikely]]
        return symbols_ - 1;
      std::uint32_t symbol = std::uint32_t{bucket_starts()[target / bucket]} << index_shift();
      symbol += entries()[symbol + 1].start <= target ? 1 : 0;
      while (entries()[symbol + 1].start <= target) [[unlikely]] {
        ++symbol;
      }
      return symbol;
    }
  }

  /// Returns the symbols until the next revision.
  [[nodiscard]] LAZ_INLINE std::uint32_t revise(bool is_new, bool with_index) const {
    Entry* entry = entries();
    const std::uint32_t first = std::min(lane() * group(), symbols_);
    const std::uint32_t past = std::min(first + group(), symbols_);
    const std::uint32_t interval =
        is_new ? (symbols_ + 6) / 2 : std::min(entry[symbols_].count * 5U / 4, (symbols_ + 6) * 8);
    join_lanes();
    std::uint32_t own = 0;
    LAZ_KEEP_LOOP
    for (std::uint32_t i = first; is_new && i < past; ++i) entry[i].count = 1;
    LAZ_KEEP_LOOP
    for (std::uint32_t i = first; i < past; ++i) own += entry[i].count;
    std::uint32_t sum = sum_to_lane(own);
    if (of_lane(sum, lanes - 1) > whole) {
      own = 0;
      LAZ_KEEP_LOOP
      for (std::uint32_t i = first; i < past; ++i) own += entry[i].count = (entry[i].count + 1) / 2;
      sum = sum_to_lane(own);
    }
    const std::uint32_t weight = (1U << 31) / of_lane(sum, lanes - 1);
    sum -= own;
    LAZ_KEEP_LOOP
    for (std::uint32_t i = first; i < past; ++i) {
      entry[i].start = sum * weight >> (31 - precision);
      sum += entry[i].count;
    }
    entry[symbols_] = {whole, static_cast<std::uint16_t>(interval)};
    join_lanes();
    if (with_index) make_index(past);
    return interval;
  }

 private:
  /// The entry for the end counts the symbols between two revisions.
  struct alignas(4) Entry {
    std::uint16_t start, count;
  };

  static constexpr std::uint32_t bucket = whole / 256;
  static constexpr std::uint32_t fill_bytes = 16;
  static constexpr std::uint32_t index_bytes = is_warp ? 2 * lanes : whole / bucket + fill_bytes;

  /// The symbols of one lane.
  [[nodiscard]] LAZ_INLINE std::uint32_t group() const { return (symbols_ + lanes - 1) / lanes; }
  [[nodiscard]] LAZ_INLINE std::uint32_t index_shift() const { return symbols_ > 256 ? 2 : 0; }
  /// A warp's index.
  [[nodiscard]] LAZ_INLINE std::uint16_t* group_ends() const { return reinterpret_cast<std::uint16_t*>(line_); }
  /// A core's index: the symbol at the start of each bucket.
  [[nodiscard]] LAZ_INLINE std::uint8_t* bucket_starts() const { return reinterpret_cast<std::uint8_t*>(line_); }
  [[nodiscard]] LAZ_INLINE Entry* entries() const { return reinterpret_cast<Entry*>(line_ + index_bytes); }

  LAZ_INLINE void make_index(std::uint32_t group_end) const {
    if constexpr (is_warp) {
      group_ends()[lane()] = entries()[symbols_ == lanes + 1 ? lane() + 1 : group_end].start;
      join_lanes();
    } else {
      // Each symbol fills too much, and the next writes over it.
      for (std::uint32_t symbol = 0, from = 0; symbol < symbols_; ++symbol) {
        const std::uint32_t to = (entries()[symbol + 1].start + bucket - 1) / bucket;
        do {
          std::memset(bucket_starts() + from, static_cast<int>(symbol >> index_shift()), fill_bytes);
        } while ((from += fill_bytes) < to);
        from = to;
      }
    }
  }

  char* line_;
  std::uint32_t symbols_;
};

/// Room for predictions of so many bytes, were they all models of the largest kind.
constexpr std::uint32_t most_pool_lines(std::uint32_t state_size) {
  return 1 + state_size / sizeof(Model) * ModelTable::lines_for(ModelTable::most_symbols);
}

/// Returns the first, which is never line 0.
LAZ_INLINE std::uint32_t claim_lines(const Pool& pool, std::uint32_t lines) {
  const std::uint32_t last = claim(pool.used, lines);
  if (last >= pool.lines) give_up();
  return last + 1 - lines;
}

LAZ_COLD Model revised(Pool pool, std::uint32_t line, std::uint32_t symbols, bool with_index) {
  const bool is_new = line == 0;
  if (is_new) line = claim_lines(pool, ModelTable::lines_for(symbols));
  const std::uint32_t interval = ModelTable(pool, line, symbols).revise(is_new, with_index);
  return {ModelWord{interval} << Model::line_bits | line};
}

/// A model for each value of a byte, of which few are ever used. A warp lists them in the pool, to spare shared memory.
class ModelsByByte {
 public:
#ifdef __CUDACC__
  LAZ_INLINE Model& at(const Pool& pool, std::uint32_t byte) {
    if (line_ == 0) [[unlikely]] {
      line_ = of_lane(new_list(pool), 0);
    }
    return list(pool, line_)[byte];
  }

 private:
  static LAZ_COLD std::uint32_t new_list(Pool pool) {
    const std::uint32_t line = claim_lines(pool, 256 * sizeof(Model) / Pool::line_bytes);
    for (std::uint32_t i = 0; i < 256; i += lanes) list(pool, line)[i + lane()] = {};
    join_lanes();
    return line;
  }
  static LAZ_INLINE Model* list(const Pool& pool, std::uint32_t line) {
    return reinterpret_cast<Model*>(in_device_memory(pool.memory) + std::size_t{line} * Pool::line_bytes);
  }

  std::uint32_t line_;
#else
  LAZ_INLINE Model& at(const Pool& /*pool*/, std::uint32_t byte) { return models_[byte]; }

 private:
  std::array<Model, 256> models_;
#endif
};

/// The table by which the model's next symbol is coded.
LAZ_INLINE ModelTable next_table(const Pool& pool, Model& model, std::uint32_t symbols, bool with_index) {
  if (model.is_due()) [[unlikely]] {
    model.word = of_lane(revised(pool, model.line(), symbols, with_index).word, 0);
  }
  const ModelTable table(pool, model.line(), symbols);
  model.count_down();
  return table;
}

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE
