// Chooses a tile shape and launches the tile kernel. Each element type has a source file, so they compile in parallel.
#pragma once

#include <array>
#include <utility>

#include "cuda/gemm/tile_kernel.cuh"
#include "cuda/gemm/tile_list.hpp"
#include "cuda/gemm/tiled.hpp"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {

/// One tile shape, with its kernel for each pair of transposes.
template <class T>
struct Tiling {
  Index rows;
  Index columns;
  std::array<void (*)(const Tiles<T>&, Index, Stream), 4> launchers;

  template <class Shape>
  static constexpr Tiling of() {
    return {Shape::rows,
            Shape::columns,
            {launch_tiles<T, Shape, false, false>, launch_tiles<T, Shape, false, true>,
             launch_tiles<T, Shape, true, false>, launch_tiles<T, Shape, true, true>}};
  }

  void launch(const Tiles<T>& tiles, Index count, Stream stream) const {
    launchers[2 * (tiles.problem.op_a != Op::none) + (tiles.problem.op_b != Op::none)](tiles, count, stream);
  }
};

/// Tuned on an H100. Up to 48 rows the time is that of reading B, and beyond them the least padding wins.
template <class T>
Tiling<T> choose_tiling(Index m, Op op_b) {
  if (m <= 8) return Tiling<T>::template of<TileShape<1, 4, 1, 1, 256, 3, 4>>();
  if (m <= 24) return Tiling<T>::template of<TileShape<1, 4, 3, 1, 256, 3, 3>>();
  if (m <= 48) return Tiling<T>::template of<TileShape<1, 3, 6, 1, 128, 2, 6>>();
  if (round_up(m, 64) < round_up(m, 96) * 9 / 10) return Tiling<T>::template of<TileShape<2, 2, 4, 2, 128, 3, 3>>();
  if constexpr (std::is_same_v<T, double>) {
    // B is then read in short pieces, so it pays to read it fewer times.
    if (op_b == Op::none && round_up(m, 144) <= round_up(m, 96)) {
      return Tiling<T>::template of<TileShape<2, 2, 9, 2, 128, 3, 2>>();
    }
  }
  return Tiling<T>::template of<TileShape<2, 2, 6, 2, 128, 3, 3>>();
}

template <class T>
void multiply_tiled(const Gemm<T>& problem, Stream stream) {
  const Tiling<T> tiling = choose_tiling<T>(problem.m, problem.op_b);
  const Index down = ceil_div(problem.m, tiling.rows);
  const Index across = ceil_div(problem.n, tiling.columns);
  tiling.launch({problem, nullptr, static_cast<unsigned>(down), static_cast<unsigned>(across)},
                down * across * problem.count, stream);
}

template <class T>
struct TileSchedule {
  Tiling<T> tiling;
  Index count;
  std::shared_ptr<void> list;
};

template <class T>
void run(const RaggedGemm<T>& grouped, Stream stream) {
  const GroupedPlan& plan = *grouped.plan;
  Gpu& gpu = Gpu::current();
  const auto schedule = plan.schedule(gpu.serial, [&] {
    const Tiling<T> tiling = choose_tiling<T>(std::ranges::max(plan.groups, {}, &GemmGroup::m).m, plan.op_b);
    const auto list = list_tiles(plan, tiling.rows, tiling.columns);
    return TileSchedule<T>{tiling, std::ssize(list), gpu.upload(list.data(), list.size() * sizeof(GemmGroup))};
  });
  if (cudaGraph_t graph = capture_of(stream)) give_to_graph(graph, schedule);

  Tiles<T> tiles{};
  tiles.problem.op_a = plan.op_a;
  tiles.problem.op_b = plan.op_b;
  tiles.problem.alpha = Scalar<T>::of(grouped.alpha);
  tiles.problem.a.batch = grouped.a;
  tiles.problem.b.batch = grouped.b;
  tiles.problem.beta = Scalar<T>::of(grouped.beta);
  tiles.problem.c.batch = grouped.c;
  tiles.list = static_cast<const GemmGroup*>(schedule->list.get());
  schedule->tiling.launch(tiles, schedule->count, stream);
}

}  // namespace sheaf::cuda
