#pragma once

#include <cstddef>
#include <functional>

namespace cloudsieve {

/// The cores that this process may use, by its affinity, and by $CLOUDSIEVE_THREADS or else its container's quota.
std::size_t core_count();

/// Runs `job` for 0 to count - 1 on all cores, starting them in order. After a job throws no more are started, and the
/// exception of the earliest job is thrown again here.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace cloudsieve
