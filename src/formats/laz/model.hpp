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
struct alignas(2 * sizeof(ModelWord)) Model {
  ModelWord line;  ///< Of its table in the pool.
  ModelWord left;  ///< Symbols until the next revision.
};

/// A model's numbers. From its line on lie an index and the start of each share. Backwards from there, and so on other
/// cache lines, lie the counts and the interval.
class ModelTable {
 public:
  static constexpr std::uint32_t precision = 15;
  static constexpr std::uint32_t whole = 1U << precision;
  static constexpr std::uint32_t most_symbols = 516;

  static constexpr std::uint32_t lines_before(std::uint32_t symbols) { return lines_for(2 * (symbols + 1)); }
  static constexpr std::uint32_t lines_from(std::uint32_t symbols) {
    return lines_for(index_bytes + 2 * (symbols + 1));
  }

  LAZ_INLINE ModelTable(const Pool& pool, std::uint32_t line, std::uint32_t symbols)
      : line_(reinterpret_cast<std::uint16_t*>(pool.memory + line * Pool::line_bytes)), symbols_(symbols) {}

  /// The last share takes what rounding left over.
  [[nodiscard]] LAZ_INLINE Share share(std::uint32_t symbol, std::uint32_t range) const {
    const std::uint32_t unit = range >> precision;
    const std::uint32_t start = starts()[symbol] * unit;
    const std::uint32_t spare = symbol + 1 == symbols_ ? range % whole : 0;
    return {start, starts()[symbol + 1] * unit + spare - start};
  }

  /// The symbol whose share holds `position`.
  [[nodiscard]] LAZ_INLINE std::uint32_t find(std::uint32_t position, std::uint32_t range) const {
    const std::uint32_t unit = range >> precision;
    position = std::min(position, unit * whole - 1);
    if constexpr (is_warp) {
      // One vote finds the symbol among 33. Of more, each lane has a group, and a vote before finds the group.
      std::uint32_t first = 0;
      std::uint32_t past = symbols_;
      if (symbols_ > lanes + 1) {
        first = group() * lanes_where(line_[lane()] * unit <= position);
        past = std::min(first + group(), symbols_);
      }
      return first + lanes_where(starts()[std::min(first + lane() + 1, past)] * unit <= position);
    } else {
      // The index is seldom more than one short, so one step is taken without a branch.
      const std::uint32_t target = position / unit;
      std::uint32_t symbol = std::uint32_t{index()[target / bucket]} << index_shift();
      symbol += starts()[symbol + 1] <= target ? 1 : 0;
      while (starts()[symbol + 1] <= target) [[unlikely]] {
        ++symbol;
      }
      return symbol;
    }
  }

  LAZ_INLINE void see(std::uint32_t symbol) const { count_up(line_, symbol); }

  /// Returns the symbols until the next revision.
  [[nodiscard]] LAZ_INLINE std::uint32_t revise(bool is_new, bool with_index) const {
    join_lanes();
    const std::uint32_t first = std::min(lane() * group(), symbols_);
    const std::uint32_t past = std::min(first + group(), symbols_);
    const std::uint32_t interval =
        is_new ? (symbols_ + 6) / 2 : std::min(counted(count(symbols_)) * 5 / 4, (symbols_ + 6) * 8);
    std::uint32_t own = 0;
    for (std::uint32_t i = first; is_new && i < past; ++i) count(i) = 1;
    for (std::uint32_t i = first; i < past; ++i) own += counted(count(i));
    std::uint32_t sum = sum_to_lane(own);
    if (of_last_lane(sum) > whole) {
      own = 0;
      for (std::uint32_t i = first; i < past; ++i) own += count(i) = (counted(count(i)) + 1) / 2;
      sum = sum_to_lane(own);
    }
    const std::uint32_t weight = (1U << 31) / of_last_lane(sum);
    sum -= own;
    for (std::uint32_t i = first; i < past; ++i) {
      starts()[i] = sum * weight >> (31 - precision);
      sum += counted(count(i));
    }
    starts()[symbols_] = whole;
    count(symbols_) = interval;
    join_lanes();
    if (with_index) make_index(past);
    return interval;
  }

 private:
  /// A warp's index has the end of each lane's group. A core's has the symbol at the start of each bucket.
  static constexpr std::uint32_t bucket = whole / 256;
  static constexpr std::uint32_t fill_bytes = 16;
  static constexpr std::uint32_t index_bytes = is_warp ? 2 * lanes : whole / bucket + fill_bytes;

  static constexpr std::uint32_t lines_for(std::uint32_t bytes) { return (bytes - 1) / Pool::line_bytes + 1; }

  [[nodiscard]] LAZ_INLINE std::uint32_t group() const { return (symbols_ + lanes - 1) / lanes; }
  [[nodiscard]] LAZ_INLINE std::uint32_t index_shift() const { return symbols_ > 256 ? 2 : 0; }
  [[nodiscard]] LAZ_INLINE std::uint8_t* index() const { return reinterpret_cast<std::uint8_t*>(line_); }
  [[nodiscard]] LAZ_INLINE std::uint16_t* starts() const { return line_ + index_bytes / 2; }
  [[nodiscard]] LAZ_INLINE std::uint16_t& count(std::uint32_t symbol) const { return *(line_ - 1 - symbol); }

  LAZ_INLINE void make_index(std::uint32_t group_end) const {
    if constexpr (is_warp) {
      line_[lane()] = starts()[group_end];
      join_lanes();
    } else {
      // Each symbol fills too much, and the next writes over it.
      for (std::uint32_t symbol = 0, from = 0; symbol < symbols_; ++symbol) {
        const std::uint32_t to = (starts()[symbol + 1] + bucket - 1) / bucket;
        do {
          std::memset(index() + from, static_cast<int>(symbol >> index_shift()), fill_bytes);
        } while ((from += fill_bytes) < to);
        from = to;
      }
    }
  }

  std::uint16_t* line_;
  std::uint32_t symbols_;
};

/// Room for predictions of so many bytes, were they all models of the largest kind.
constexpr std::uint32_t most_pool_lines(std::uint32_t state_size) {
  constexpr std::uint32_t most = ModelTable::most_symbols;
  return state_size / sizeof(Model) * (ModelTable::lines_before(most) + ModelTable::lines_from(most));
}

LAZ_COLD Model revised(Pool pool, std::uint32_t line, std::uint32_t symbols, bool with_index) {
  const bool is_new = line == 0;
  if (is_new) {
    const std::uint32_t end = claim(pool.used, ModelTable::lines_before(symbols) + ModelTable::lines_from(symbols));
    if (end > pool.lines) give_up();
    line = end - ModelTable::lines_from(symbols);
  }
  const std::uint32_t interval = ModelTable(pool, line, symbols).revise(is_new, with_index);
  return {static_cast<ModelWord>(line), static_cast<ModelWord>(interval)};
}

/// The table by which the model's next symbol is coded.
LAZ_INLINE ModelTable next_table(const Pool& pool, Model& model, std::uint32_t symbols, bool with_index) {
  Model now = model;
  if (now.left == 0) [[unlikely]] {
    now = revised(pool, now.line, symbols, with_index);
    model.line = now.line;
  }
  model.left = now.left - 1;
  return {pool, now.line, symbols};
}

}  // namespace cloudsieve::formats::laz::inline LAZ_MACHINE
