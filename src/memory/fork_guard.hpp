#pragma once

namespace cloudsieve {

/// Throws in a process that was forked after this was first called. Neither CUDA nor OpenMP survives a fork, and the
/// latter would wait for ever for threads that the child does not have.
void require_unforked();

}  // namespace cloudsieve
