// The main GEMM kernel: a block computes one tile of C on the matrix units, behind a pipeline of asynchronous copies.
// Grouped and batched products differ only in where a block learns its tile.
#pragma once

#include "core/problems/gemm.hpp"
#include "cuda/gemm/output.cuh"

namespace sheaf::cuda {

/// A block of WarpsDown by WarpsAcross warps, each with Down by Across fragments. A stage of the pipeline holds
/// StageBytes of each row of A, and Resident blocks should fit a processor.
template <int WarpsDown, int WarpsAcross, int Down, int Across, int StageBytes, int Stages, int Resident>
struct TileShape {
  static constexpr int warps_down = WarpsDown;
  static constexpr int warps_across = WarpsAcross;
  static constexpr int fragments_down = Down;
  static constexpr int fragments_across = Across;
  static constexpr int stage_bytes = StageBytes;
  static constexpr int stages = Stages;
  static constexpr int resident = Resident;
  static constexpr int threads = WarpsDown * WarpsAcross * warp_size;
  static constexpr int rows = WarpsDown * Down * Fragment::rows;
  static constexpr int columns = WarpsAcross * Across * Fragment::columns;
};

/// One stage of one operand in shared memory: `Width` rows of A or columns of B, by `Depth`. It keeps the operand's
/// own orientation, and pads each line so that a warp reads a fragment without bank conflicts.
template <class T, int Width, int Depth, bool DepthIsContiguous>
struct alignas(16) Panel {
  static constexpr int lines = DepthIsContiguous ? Width : Depth;
  static constexpr int length = DepthIsContiguous ? Depth : Width;
  static constexpr int skew = DepthIsContiguous || sizeof(T) == 8 ? 4 : 8;
  static constexpr int pitch = length % (2 * skew) == skew ? length : length + skew;

  T data[lines][pitch];

  __device__ double operator()(int index, int depth) const {
    return DepthIsContiguous ? data[index][depth] : data[depth][index];
  }

  /// Starts copying the `width` by `depth` elements at `from`, and zeros for the rest.
  template <int Threads>
  __device__ void fetch(const T* from, Index ld, int width, int depth, bool aligned) {
    const int valid_lines = DepthIsContiguous ? width : depth;
    const int valid_length = DepthIsContiguous ? depth : width;
    if (aligned) {
      copy<Threads, 16>(from, ld, valid_lines, valid_length);
    } else {
      copy<Threads, sizeof(T)>(from, ld, valid_lines, valid_length);
    }
  }

 private:
  template <int Threads, int Bytes>
  __device__ void copy(const T* from, Index ld, int valid_lines, int valid_length) {
    constexpr int piece = Bytes / sizeof(T);
    constexpr int run = length * sizeof(T) % 128 == 0 ? 128 : length * sizeof(T) % 64 == 0 ? 64 : 32;
    constexpr int along = run / Bytes;  // Threads on one line.
    constexpr int across = Threads / along;
    const int first_line = static_cast<int>(threadIdx.x) / along;
    const int first = static_cast<int>(threadIdx.x) % along * piece;
    from += first_line * ld + first;
    constexpr int unrolled = Bytes == 16 ? lines : 1;
#pragma unroll unrolled
    for (int line = 0; line < lines; line += across, from += across * ld) {
      if (lines % across != 0 && first_line + line >= lines) break;
      const int valid_bytes = first_line + line < valid_lines ? (valid_length - first) * int{sizeof(T)} : 0;
#pragma unroll
      for (int i = 0; i < length; i += along * piece) {
        copy_async<Bytes>(&data[first_line + line][first + i], from + i,
                          min(max(valid_bytes - i * int{sizeof(T)}, 0), Bytes));
      }
    }
  }
};

template <class T, class Shape, bool TransposedA, bool TransposedB>
struct Stage {
  static constexpr int depth = Shape::stage_bytes / sizeof(T);

  Panel<T, Shape::rows, depth, TransposedA> a;
  Panel<T, Shape::columns, depth, !TransposedB> b;
};

/// The tiles of a launch: those of `list`, with offsets from the problem's members, or else a grid over each member.
template <class T>
struct Tiles {
  Gemm<T> problem;
  const GemmGroup* list;
  unsigned down;
  unsigned across;
};

/// The product that a block computes.
template <class T>
struct Tile {
  const T* a;
  Index lda;
  const T* b;
  Index ldb;
  int k;
  Output<T> output;
};

template <class T>
__device__ Tile<T> find_tile(const Tiles<T>& tiles, int height, int width) {
  const auto& [op_a, op_b, m, n, k, alpha_argument, a, b, beta_argument, c, count] = tiles.problem;
  const T alpha = alpha_argument.get();
  const T beta = beta_argument.get();
  if (tiles.list != nullptr) {
    const GemmGroup tile = tiles.list[blockIdx.x];
    return {a.batch[tile.member] + tile.offset_a,
            tile.lda,
            b.batch[tile.member] + tile.offset_b,
            tile.ldb,
            alpha == 0 ? 0 : static_cast<int>(tile.k),
            {c.batch[tile.member] + tile.offset_c, tile.ldc, static_cast<int>(tile.m), static_cast<int>(tile.n), alpha,
             beta}};
  }
  const Index top = Index{blockIdx.x % tiles.down} * height;
  const Index left = Index{blockIdx.x / tiles.down % tiles.across} * width;
  const Index member = blockIdx.x / tiles.down / tiles.across;
  return {&a.member(member, op_a)(top, 0),
          a.ld,
          &b.member(member, op_b)(0, left),
          b.ld,
          alpha == 0 ? 0 : static_cast<int>(k),
          {&c.member(member)(top, left), c.ld, static_cast<int>(min(Index{height}, m - top)),
           static_cast<int>(min(Index{width}, n - left)), alpha, beta}};
}

template <class T, class Shape, bool TransposedA, bool TransposedB>
__global__ void __launch_bounds__(Shape::threads, Shape::resident)
    multiply_tiles(const __grid_constant__ Tiles<T> tiles) {
  using Buffer = Stage<T, Shape, TransposedA, TransposedB>;
  constexpr int depth = Buffer::depth;
  constexpr int down = Shape::fragments_down;
  constexpr int across = Shape::fragments_across;
  extern __shared__ int4 shared_memory[];
  Buffer* const stages = reinterpret_cast<Buffer*>(shared_memory);

  Tile<T> tile = find_tile(tiles, Shape::rows, Shape::columns);
  const bool a_is_aligned = columns_are_aligned<16>(tile.a, tile.lda);
  const bool b_is_aligned = columns_are_aligned<16>(tile.b, tile.ldb);
  int unfetched = tile.k;
  const auto fetch = [&](Buffer& stage) {
    if (unfetched > 0) {
      const int valid = min(unfetched, depth);
      stage.a.template fetch<Shape::threads>(tile.a, tile.lda, tile.output.rows, valid, a_is_aligned);
      stage.b.template fetch<Shape::threads>(tile.b, tile.ldb, tile.output.columns, valid, b_is_aligned);
      tile.a += TransposedA ? depth : depth * tile.lda;
      tile.b += TransposedB ? depth * tile.ldb : depth;
      unfetched -= depth;
    }
    commit_copies();
  };

  // Warps take turns along the columns, so that in a narrow tile they all have less to do.
  constexpr int column_step = Shape::warps_across * Fragment::columns;
  const int top = warp_index() % Shape::warps_down * down * Fragment::rows;
  const int left = warp_index() / Shape::warps_down * Fragment::columns;
  const int busy = top < tile.output.rows ? (tile.output.columns - left + column_step - 1) / column_step : 0;
  Fragment fragments[across][down];
  const auto multiply = [&](const Buffer& stage, int l, int active) {
    double a[down];
#pragma unroll
    for (int i = 0; i < down; ++i) a[i] = stage.a(top + i * Fragment::rows + Fragment::g(), l + Fragment::t());
#pragma unroll
    for (int j = 0; j < across; ++j) {
      if (j >= active) break;
      const int column = left + j * column_step + Fragment::g();
      const double b[2] = {stage.b(column, l + Fragment::t()), stage.b(column + 8, l + Fragment::t())};
#pragma unroll
      for (int i = 0; i < down; ++i) fragments[j][i].add_product(a[i], b);
    }
  };

#pragma unroll 1
  for (int stage = 0; stage < Shape::stages - 1; ++stage) fetch(stages[stage]);
  int current = 0;
  int vacant = Shape::stages - 1;
  for (int remaining = tile.k; remaining > 0; remaining -= depth) {
    await_copies<Shape::stages - 2>();
    __syncthreads();  // The current stage has arrived, and every warp is done with the vacant one.
    const bool is_whole = busy == across && remaining >= depth;
    if (is_whole) multiply(stages[current], 0, across);  // Keeps the matrix unit busy while the copies are issued.
    fetch(stages[vacant]);
    if (is_whole) {
#pragma unroll
      for (int l = Fragment::depth; l < depth; l += Fragment::depth) multiply(stages[current], l, across);
    } else if (busy > 0) {
#pragma unroll 1
      for (int l = 0; l < min(remaining, depth); l += Fragment::depth) multiply(stages[current], l, busy);
    }
    vacant = current;
    current = current + 1 == Shape::stages ? 0 : current + 1;
  }

  tile.output.store(fragments, top, left, column_step);
}

template <class T, class Shape, bool TransposedA, bool TransposedB>
void launch_tiles(const Tiles<T>& tiles, Index count, Stream stream) {
  launch(multiply_tiles<T, Shape, TransposedA, TransposedB>,
         {count, Shape::threads, stream, Shape::stages * sizeof(Stage<T, Shape, TransposedA, TransposedB>)}, tiles);
}

}  // namespace sheaf::cuda
