// One test of each verdict, from which the exit status of any mixture can be had.
#include <gtest/gtest.h>

TEST(Verdict, Passes) { SUCCEED(); }
TEST(Verdict, Skips) { GTEST_SKIP() << "needs a GPU"; }
TEST(Verdict, Fails) { FAIL(); }
