#include "core/parallel.hpp"

#include <pthread.h>
#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cmath>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>

#include "core/container.hpp"

namespace cloudsieve {
namespace {

/// Threads that sleep between loops, and end after a second without one. They never spin, and a loop waits for none
/// that has yet to start on it, so a core that another process holds costs only its share of the work.
class ThreadPool {
 public:
  /// Runs `work`, which must not throw, here and on up to `others` threads, and returns when all have.
  void share(std::size_t others, const std::function<void()>& work) {
    Loop loop{work};
    std::unique_lock lock(mutex_);
    offers_.insert(offers_.end(), others, &loop);
    grow();
    lock.unlock();
    for (std::size_t i = 0; i < others; ++i) offered_.notify_one();
    work();
    lock.lock();
    std::erase(offers_, &loop);
    loop.left.wait(lock, [&] { return loop.threads == 0; });
  }

 private:
  struct Loop {
    const std::function<void()>& work;
    std::size_t threads = 0;
    std::condition_variable left;
  };

  /// Each loop gets threads of its own, so that a long one in the background cannot starve a frame.
  void grow() {
    try {
      for (; idle_ < offers_.size(); ++idle_) std::thread([this] { serve(); }).detach();
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads do the same work.
    }
  }

  void serve() {
    std::unique_lock lock(mutex_);
    while (offered_.wait_for(lock, std::chrono::seconds(1), [&] { return !offers_.empty(); })) {
      Loop& loop = *offers_.front();
      offers_.pop_front();
      --idle_;
      ++loop.threads;
      lock.unlock();
      loop.work();
      lock.lock();
      ++idle_;
      if (--loop.threads == 0) loop.left.notify_one();
    }
    --idle_;
  }

  std::mutex mutex_;
  std::condition_variable offered_;
  std::deque<Loop*> offers_;  ///< One for each thread that a loop could still use.
  std::size_t idle_ = 0;
};

/// Never destroyed, since its threads may outlive main(). The child of a fork has none of them, and starts afresh.
ThreadPool& thread_pool() {
  static ThreadPool* pool = new ThreadPool;
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { pool = new ThreadPool; });
  return *pool;
}

std::size_t allowed_threads() {
  const char* text = std::getenv("CLOUDSIEVE_THREADS");
  if (const auto asked = text != nullptr ? std::strtol(text, nullptr, 10) : 0; asked > 0) return asked;
  return static_cast<std::size_t>(std::ceil(container_limits().cores.value_or(CPU_SETSIZE)));
}

}  // namespace

std::size_t core_count() {
  static const std::size_t allowed = allowed_threads();
  cpu_set_t cores;
  const std::size_t visible =
      sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : std::thread::hardware_concurrency();
  return std::max<std::size_t>(std::min(visible, allowed), 1);
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  std::size_t failed_job = count;
  const auto work = [&] {
    for (std::size_t index = next++; index < count; index = next++) {
      try {
        job(index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_job) {
          failed_job = index;
          failure = std::current_exception();
        }
      }
    }
  };
  count > 1 ? thread_pool().share(std::min(count, core_count()) - 1, std::cref(work)) : work();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace cloudsieve
