// Hopper's barrier in shared memory, which waits for copies as well as for threads.
#pragma once

#include <cstdint>

#include "cuda/gemm/copies.cuh"

namespace sheaf::cuda {

class Barrier {
 public:
  __device__ void expect(int arrivals) {
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address()), "r"(arrivals) : "memory");
  }
  __device__ void arrive() { asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(address()) : "memory"); }

  /// Keeps the phase open until this thread's asynchronous copies have landed.
  __device__ void hold_for_copies() {
    asm volatile("cp.async.mbarrier.arrive.shared.b64 [%0];" ::"r"(address()) : "memory");
  }

  /// Starts a bulk copy to shared memory, and keeps the phase open until it has landed.
  __device__ void fetch(void* shared, const void* global, int bytes) {
    asm volatile("mbarrier.expect_tx.shared.b64 [%0], %1;" ::"r"(address()), "r"(bytes) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::"r"(
                     shared_address(shared)),
                 "l"(global), "r"(bytes), "r"(address())
                 : "memory");
  }

  __device__ void await(int parity) {
    asm volatile(
        "{.reg .pred p; again: mbarrier.try_wait.parity.shared.b64 p, [%0], %1; @!p bra again;}" ::"r"(address()),
        "r"(parity)
        : "memory");
  }

 private:
  __device__ unsigned address() const { return shared_address(&state_); }

  std::uint64_t state_;
};

}  // namespace sheaf::cuda
