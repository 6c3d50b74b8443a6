// Warp specialisation, which is Hopper's way to keep the tensor cores busy. A block's first four warps only fill stages
// in shared memory, and give most of their registers to the others, which only multiply. No warp waits for the block.
#pragma once

#include "cuda/device/copies.cuh"
#include "cuda/gemm/tiles.cuh"

namespace sheaf::cuda {

inline constexpr int producers = 4 * warp_size;

/// One thread's place in the pipeline.
template <class Stage, int Stages>
class Pipeline {
 public:
  struct alignas(128) Slots {
    Stage stages[Stages];
    std::uint64_t full[Stages];
    std::uint64_t vacant[Stages];
  };

  /// The whole block must call this.
  __device__ Pipeline(Slots& slots, unsigned consumers) : slots_(slots) {
    if (threadIdx.x < Stages) {
      ptx::mbarrier_init(&slots.full[threadIdx.x], unsigned{producers});
      ptx::mbarrier_init(&slots.vacant[threadIdx.x], consumers);
    }
    __syncthreads();
  }

  __device__ Stage& await_vacant() {
    await_phase(&slots_.vacant[slot_], parity_ ^ 1);
    return slots_.stages[slot_];
  }
  __device__ void publish() {
    __pipeline_arrive_on(&slots_.full[slot_]);  // Keeps the phase open until this thread's copies have landed.
    ptx::mbarrier_arrive(&slots_.full[slot_]);
    advance();
  }

  __device__ const Stage& await_full() {
    await_phase(&slots_.full[slot_], parity_);
    return slots_.stages[slot_];
  }
  __device__ void release() {
    ptx::mbarrier_arrive(&slots_.vacant[slot_]);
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
  unsigned parity_ = 0;
};

/// A `Method` has the two halves of a tile's work, `produce` and `consume`, the `Pipe` between them, the `Shape`, and
/// the registers of each role.
template <class T, class Method>
__global__ void __launch_bounds__(producers + Method::Shape::threads, Method::Shape::resident)
    gemm_warp_specialised(const __grid_constant__ Tiles<T> tiles) {
#if __CUDA_ARCH__ == 900
  using Shape = typename Method::Shape;
  extern __shared__ __align__(128) int4 shared_memory[];
  typename Method::Pipe pipeline(*reinterpret_cast<typename Method::Pipe::Slots*>(shared_memory), Shape::threads);
  // The tiles come deepest first, so dealing them out back and forth gives the blocks even shares.
  const auto for_tiles = [&](auto work) {
    for (unsigned round = 0;; ++round) {
      const unsigned index = round * gridDim.x + (round % 2 == 0 ? blockIdx.x : gridDim.x - 1 - blockIdx.x);
      if (index >= tiles.count) return;
      work(tiles.find(index, Shape::rows, Shape::columns));
    }
  };
  if (threadIdx.x < producers) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(Method::producer_registers));
    for_tiles([&](const Tile<T>& tile) { Method::produce(tile, pipeline); });
    __pipeline_commit();
    __pipeline_wait_prior(0);
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(Method::consumer_registers));
    for_tiles([&](const Tile<T>& tile) { Method::consume(tile, pipeline, warp_index() - producers / warp_size); });
  }
#endif
}

/// Where two blocks share a processor, each covers the other's start and end. A block that is alone stays for many
/// tiles, and its producers run ahead into the next.
template <class Method, class T>
void launch_specialised(const Tiles<T>& tiles, Stream stream) {
  using Shape = typename Method::Shape;
  // A warp that asks for more registers than its block has would wait for ever.
  constexpr int threads = producers + Shape::threads;
  static_assert(producers * Method::producer_registers + Shape::threads * Method::consumer_registers <=
                (64 << 10) / Shape::resident / threads / 8 * 8 * threads);
  const Index blocks = Shape::resident == 1 ? std::min<Index>(tiles.count, Gpu::current().processors) : tiles.count;
  launch(gemm_warp_specialised<T, Method>, {blocks, threads, stream, sizeof(typename Method::Pipe::Slots)}, tiles);
}

}  // namespace sheaf::cuda
