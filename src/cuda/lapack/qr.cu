// Householder QR with a thread for each column, so that applying a reflection needs no sum across threads.
#include "cuda/kernels.hpp"
#include "cuda/lapack/householder.cuh"
#include "cuda/lapack/kernels.hpp"
#include "cuda/lapack/register_line.cuh"

namespace sheaf::cuda {
namespace {

/// A column goes back to its line of the tile: its part of R a pack at a time, and the rest at its own step, where its
/// warp turns that into a reflection.
template <class T, int Width>
__global__ void __launch_bounds__(small_block_threads)
    qr_in_registers(const __grid_constant__ QrPanel<T> problem, const __grid_constant__ GroupShape shape) {
  const GroupFor<Width> group(Width);
  const Member<T> member(group, shape, problem.count);
  const Tile<T> tile = member.tile();
  T* const taus = member.template array<T>(0);
  const int m = static_cast<int>(problem.m);
  const int n = static_cast<int>(problem.n);
  const int steps = min(m, n);
  const int j = group.rank;
  const Matrix<T> a = problem.a.member(member.index);

  // The last pack of a column ends in zeros.
  const int padded = static_cast<int>(round_up(m, Pack<T>::size));
  start_staging<T>(group, tile, {a.data, 1, a.column_step}, padded, n,
                   [&](int row, int) { return row < m && member.exists; });
  finish_staging(group);
  RegisterLine<T, Width> column;
  column.load(tile.line(j), j < n ? m : 0);

  for_each_step<T>(steps, [&](int start, int step) {
    const int k = start + step;
    T* const v = tile.line(k) + start;
    if (group.is_in_warp_of(k)) {
      if (j == k) column.store(v, m - start);
      __syncwarp();
      const T tau = make_reflection(group.lanes(), m - k, v + step);
      if (j == k) taus[k] = tau;
    }
    group.sync();
    if (group.is_block && (j | (warp_size - 1)) <= k) return;
    T& entry = column.head(step);
    const T factor = -(conjugate(taus[k]) * (entry + column.dot(step, v, m - start)));
    entry += factor;
    if ((step == column.pack_size - 1 || k == steps - 1) && j > k && j < n) column.store_head(tile.line(j) + start);
    column.add_scaled(step, factor, v, m - start);
  });
  group.sync();
  if (!member.exists) return;
  write_matrix(group, a, m, n, tile);
  if (j < steps) problem.tau[member.index][j] = taus[j];
}

}  // namespace

template <class T>
void run(const QrPanel<T>& problem, Stream stream) {
  const auto choice = choose_lines(problem.n, problem.m, sizeof(T), Gpu::current());
  if (!choice) return run<QrPanel, T>(problem, stream);
  with_width<T>(choice->width, [&](auto width) {
    launch(qr_in_registers<T, width>, launch_shape(choice->shape, problem.count, stream), problem, choice->shape);
  });
}

#define INSTANTIATE(T) template void run<T>(const QrPanel<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
