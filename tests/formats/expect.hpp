#pragma once

#include <gtest/gtest.h>

#include "formats/fixtures.hpp"

// These stand in for GoogleMock's matchers, which would double the time to compile and lint each file.
namespace cloudsieve {

inline testing::AssertionResult contains(std::string_view text, std::string_view part) {
  if (text.find(part) != std::string_view::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << '"' << part << "\" is not in \"" << text << '"';
}

/// NaN matches NaN.
inline testing::AssertionResult holds(const Table& table, const std::string& field, const Values& expected,
                                      double tolerance = 0) {
  const Values values = values_of(table, field);
  if (values.size() != expected.size()) return testing::AssertionFailure() << values.size() << " points";
  for (std::size_t i = 0; i < values.size(); ++i) {
    const bool both_nan = values[i] != values[i] && expected[i] != expected[i];
    if (both_nan || values[i] == expected[i] || std::abs(values[i] - expected[i]) <= tolerance) continue;
    return testing::AssertionFailure() << field << " of point " << i << " is " << values[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

}  // namespace cloudsieve
