// The tile kernel's arithmetic behind a ring, for large products in double on Hopper.
#pragma once

#include "cuda/gemm/ring.cuh"
#include "cuda/gemm/tile_kernel.cuh"

namespace sheaf::cuda {

template <class Shape, int FeederRegisters>
struct FedKernel {
  static constexpr int rows = Shape::rows;
  static constexpr int columns = Shape::columns;
  static constexpr int resident = Shape::resident;
  static constexpr int multipliers = Shape::threads;
  static constexpr int feeder_registers = FeederRegisters;
  static constexpr int multiplier_registers = 216;

  template <bool TransposedA, bool TransposedB>
  struct Method {
    using Buffer = Stage<double, Shape, TransposedA, TransposedB>;
    using Pipe = Ring<Buffer, Shape::stages>;

    static __device__ void feed(const Tile<double>& tile, Pipe& ring) {
      for (int done = 0; done < tile.k; done += Buffer::depth) {
        ring.await_vacant().template fetch<feeders>(tile, done);
        ring.publish();
      }
    }

    static __device__ void multiply(const Tile<double>& tile, Pipe& ring, int warp) {
      WarpShare<Shape, Buffer> share(tile, warp);
      int remaining = tile.k;
      for (; share.is_whole() && remaining >= Buffer::depth; remaining -= Buffer::depth) {
        share.template add_whole<0, Buffer::steps, 2>(ring.await_full());
        ring.release();
      }
      for (; remaining > 0; remaining -= Buffer::depth) {
        share.add_edge(ring.await_full(), remaining);
        ring.release();
      }
      share.store(tile.output);
    }
  };

  template <bool TransposedA, bool TransposedB>
  static void start(const Tiles<double>& tiles, Stream stream) {
    launch_ring<FedKernel, Method<TransposedA, TransposedB>>(tiles, stream);
  }
};

}  // namespace sheaf::cuda
