#pragma once

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "formats/conventions.hpp"
#include "formats/writer.hpp"

namespace cloudsieve::formats::las {

/// The values of a column that a plan must find room for.
class Values {
 public:
  /// Those of the kept points.
  Values(const WriteRequest& request, std::size_t column)
      : column_(request.table.columns[column]), kept_(&request.kept) {}
  /// All of them.
  explicit Values(const Column& column) : column_(column) {}

  template <class Test>
  [[nodiscard]] bool all(Test test) const {
    for (std::size_t i = 0; i < column_.size(); ++i) {
      if ((kept_ == nullptr || is_kept(*kept_, i)) && !test(column_.value(i))) return false;
    }
    return true;
  }

  /// 0 if there is none.
  [[nodiscard]] double first() const {
    double first = 0;
    std::ignore = all([&](double value) {
      first = value;
      return false;
    });
    return first;
  }

  /// 0 and 0 if there are none.
  [[nodiscard]] std::pair<double, double> extremes() const {
    double least = HUGE_VAL;
    double greatest = -HUGE_VAL;
    std::ignore = all([&](double value) {
      least = std::min(least, value);
      greatest = std::max(greatest, value);
      return true;
    });
    return least <= greatest ? std::pair(least, greatest) : std::pair(0.0, 0.0);
  }

  /// Whether an unscaled slot holds each of them exactly.
  [[nodiscard]] bool fit(const Slot& slot) const {
    const Encoding& encoding = slot.field.encoding;
    if (column_.field.encoding == encoding && (slot.bits == 0 || slot.can_hold(stored_extremes(column_).second)))
      return true;
    if (encoding.type == ScalarType::float32)
      return all([](double value) { return std::isnan(value) || value == static_cast<float>(value); });
    const bool from_float = is_float(column_.field.encoding.type);
    if (encoding.type == ScalarType::float64)
      return from_float || all([](double value) { return std::abs(value) < 0x1p53; });
    const auto [least, greatest] = extremes();
    return slot.can_hold(least) && slot.can_hold(greatest) && greatest < 0x1p53 &&
           all([](double value) { return value == std::rint(value); });
  }

 private:
  const Column& column_;
  const Selection* kept_ = nullptr;
};

}  // namespace cloudsieve::formats::las
