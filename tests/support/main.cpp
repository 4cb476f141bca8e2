#include <gmock/gmock.h>

#include <cstdlib>

/// As GoogleTest's own, but with $CLOUDSIEVE_SKIP_STATUS as the status of a run in which none failed and any skipped.
int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const int status = RUN_ALL_TESTS(); status != 0) return status;
  const char* skip_status = std::getenv("CLOUDSIEVE_SKIP_STATUS");
  const bool any_skipped = testing::UnitTest::GetInstance()->skipped_test_count() > 0;
  return any_skipped && skip_status != nullptr ? static_cast<int>(std::strtol(skip_status, nullptr, 10)) : 0;
}
