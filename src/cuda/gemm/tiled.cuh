// Launches a kernel over the tiles of a product. Each element type has a source file, so they compile in parallel.
#pragma once

#include "cuda/gemm/tile_list.hpp"
#include "cuda/gemm/tiled.hpp"
#include "cuda/gemm/tiling.cuh"
#include "cuda/kernels.hpp"

namespace sheaf::cuda {

template <class T>
void multiply_tiled(const Gemm<T>& problem, Stream stream) {
  const GemmGroup member{problem.m, problem.n, problem.k, 0, problem.a.ld, 0, problem.b.ld, 0, problem.c.ld};
  const Tiling<T> tiling = choose_tiling<T>({{&member, 1}, problem.count, problem.op_b});
  tiling.launch(Tiles<T>::grid(problem, tiling.rows, tiling.columns), stream);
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
    const Tiling<T> tiling = choose_tiling<T>({plan.groups, 1, plan.op_b});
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
  tiles.count = schedule->count;
  schedule->tiling.launch(tiles, stream);
}

}  // namespace sheaf::cuda
