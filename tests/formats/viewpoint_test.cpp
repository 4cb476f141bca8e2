#include <cmath>
#include <sstream>

#include "formats/expect.hpp"

namespace cloudsieve {
namespace {

/// The sensor is at (1, 2, 3), and half turned about x.
Saved saved_after(const Matrix& moved) {
  Table table = load("a.pcd",
                     "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 1\nVIEWPOINT 1 2 3 0 1 0 0\nPOINTS 1\nDATA ascii\n"
                     "4 5 6\n");
  table.moved = moved;
  return save(table, "b.pcd");
}

void expect_viewpoint(const Saved& saved, const Values& expected) {
  std::istringstream words(saved.bytes.substr(saved.bytes.find("VIEWPOINT") + 9));
  for (const double number : expected) {
    double written = NAN;
    words >> written;
    EXPECT_NEAR(written, number, 1e-12);
  }
}

TEST(PcdViewpoint, MovesAndTurnsWithThePoints) {
  const Saved saved = saved_after(Matrix{{{2, 0, 0, 10}, {0, 2, 0, 0}, {0, 0, 2, 0}}} * rotation(2, 90));
  // It now swaps x and y, which is half a turn about their diagonal.
  expect_viewpoint(saved, {6, 2, 6, 0, std::sqrt(0.5), std::sqrt(0.5), 0});
  EXPECT_EQ(saved.warnings, "");
}

TEST(PcdViewpoint, WhatCannotFollowIsNamed) {
  const Saved mirrored = saved_after({{{-1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}});
  expect_viewpoint(mirrored, {-1, 2, 3, 0, 1, 0, 0});
  EXPECT_TRUE(contains(mirrored.warnings, "but not turned"));
  Matrix unknown{};
  for (auto& row : unknown) row.fill(NAN);
  expect_viewpoint(saved_after(unknown), {1, 2, 3, 0, 1, 0, 0});
  EXPECT_TRUE(contains(saved_after(unknown).warnings, "could not follow"));
}

}  // namespace
}  // namespace cloudsieve
