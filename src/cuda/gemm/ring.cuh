// Hopper's way to keep the matrix units busy: a block's first four warps only feed a ring of stages in shared memory,
// and give most of their registers to the others, which only multiply. No warp ever waits for the whole block.
#pragma once

#include "cuda/gemm/barrier.cuh"
#include "cuda/gemm/tiles.cuh"

namespace sheaf::cuda {

inline constexpr int feeders = 4 * warp_size;

/// One thread's place in the ring.
template <class Stage, int Stages>
class Ring {
 public:
  struct Slots {
    Stage stages[Stages];
    Barrier full[Stages];
    Barrier vacant[Stages];
  };

  /// The whole block must call this.
  __device__ Ring(Slots& slots, int readers) : slots_(slots) {
    if (threadIdx.x < Stages) {
      slots.full[threadIdx.x].expect(feeders);
      slots.vacant[threadIdx.x].expect(readers);
    }
    __syncthreads();
  }

  __device__ Stage& await_vacant() {
    slots_.vacant[slot_].await(parity_ ^ 1);
    return slots_.stages[slot_];
  }
  __device__ void publish() {
    slots_.full[slot_].hold_for_copies();
    slots_.full[slot_].arrive();
    advance();
  }

  __device__ const Stage& await_full() {
    slots_.full[slot_].await(parity_);
    return slots_.stages[slot_];
  }
  __device__ void release() {
    slots_.vacant[slot_].arrive();
    advance();
  }

 private:
  __device__ void advance() {
    if (++slot_ < Stages) return;
    slot_ = 0;
    parity_ ^= 1;
  }

  Slots& slots_;
  int slot_ = 0;
  int parity_ = 0;
};

/// A `Method` has the two halves of a tile's work, `feed` and `multiply`, and the `Pipe` between them. A `Kernel` has
/// the sizes.
template <class Kernel, class Method, class T>
__global__ void __launch_bounds__(feeders + Kernel::multipliers, Kernel::resident)
    multiply_from_ring(const __grid_constant__ Tiles<T> tiles) {
#if __CUDA_ARCH__ == 900
  extern __shared__ __align__(128) int4 shared_memory[];
  typename Method::Pipe ring(*reinterpret_cast<typename Method::Pipe::Slots*>(shared_memory), Kernel::multipliers);
  // The tiles come deepest first, so dealing them out back and forth gives the blocks even shares.
  const auto for_tiles = [&](auto work) {
    for (unsigned round = 0;; ++round) {
      const unsigned index = round * gridDim.x + (round % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
      if (index >= tiles.count) return;
      work(tiles.find(index, Kernel::rows, Kernel::columns));
    }
  };
  if (threadIdx.x < feeders) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Kernel::feeder_registers));
    for_tiles([&](const Tile<T>& tile) { Method::feed(tile, ring); });
    asm volatile("cp.async.wait_all;" ::: "memory");
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Kernel::multiplier_registers));
    for_tiles([&](const Tile<T>& tile) { Method::multiply(tile, ring, warp_index() - feeders / warp_size); });
  }
#endif
}

/// Where two blocks share a processor, each covers the other's start and end. A block that is alone stays for many
/// tiles, and its feeders run ahead into the next.
template <class Kernel, class Method, class T>
void launch_ring(const Tiles<T>& tiles, Stream stream) {
  // A warp that asks for more registers than its block has would wait for ever.
  constexpr int threads = feeders + Kernel::multipliers;
  static_assert(feeders * Kernel::feeder_registers + Kernel::multipliers * Kernel::multiplier_registers <=
                (64 << 10) / Kernel::resident / threads / 8 * 8 * threads);
  const Index blocks = Kernel::resident == 1 ? std::min<Index>(tiles.count, Gpu::current().processors) : tiles.count;
  launch(multiply_from_ring<Kernel, Method, T>, {blocks, threads, stream, sizeof(typename Method::Pipe::Slots)}, tiles);
}

}  // namespace sheaf::cuda
