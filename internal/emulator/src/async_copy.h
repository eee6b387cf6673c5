// cp.async, at its worst: the destination holds poison until the wait that covers the copy.
#pragma once

namespace emulator {

// These act for the running thread.
void start_copy(void* shared_destination, const void* global_source);  // of 16 bytes
void commit_copies();
void finish_copies(int groups_left_pending);

// Drops the copies that a thread of an earlier block never waited for.
void forget_copies(unsigned thread);

}  // namespace emulator
