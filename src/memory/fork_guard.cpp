#include "memory/fork_guard.hpp"

#include <pthread.h>

#include "core/error.hpp"

namespace cloudsieve {

void require_unforked() {
  static bool is_forked = false;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });
  if (is_forked) {
    throw UsageError(
        "this process was forked from one that had used cloudsieve, and cannot use it too; start it afresh, as "
        R"(multiprocessing.get_context("spawn") does)");
  }
}

}  // namespace cloudsieve
