// The Hermitian eigenproblem by LAPACK's syev method, with a thread for each row: Householder's reduction to a real
// tridiagonal matrix, and then QL sweeps, whose rotations one thread finds and all apply to the vectors.
#include "cuda/lapack/householder.cuh"
#include "cuda/lapack/implicit_ql.cuh"
#include "cuda/lapack/kernels.hpp"
#include "cuda/lapack/spectra.cuh"

namespace sheaf::cuda {
namespace {

/// Fills both triangles of `a` with the matrix, scaled so that its largest part is near 1, and returns that part. A
/// matrix that is not finite becomes zero.
template <class T, class Group>
__device__ Real<T> load_hermitian(const Group& group, Tile<T> a, Matrix<const T> from, Triangle part, int n,
                                  bool exists, Real<T>* sizes) {
  using R = Real<T>;
  const int i = group.rank;
  const int begin = part == Triangle::lower ? 0 : i;
  const int end = i >= n ? 0 : part == Triangle::lower ? i + 1 : n;
  R size = 0;
  pipelined(
      begin, end, 1, [&](int j) { return exists ? from(i, j) : T{}; },
      [&](int j, T value) {
        a(i, j) = value = i == j ? from_real<T>(real_part(value)) : value;
        size = enlarged(size, value);
      });
  size = largest_of(group, size, sizes);
  const R scale = unit_scale(size);
  for (int j = begin; j < end; ++j) {
    const T value = size < infinity<R> ? scale * a(i, j) : T{};
    a(j, i) = conjugate(value);
    a(i, j) = value;
  }
  group.sync();
  return size;
}

/// As hetd2 does with a lower triangle, but it keeps the upper one too, so that a thread has a whole row.
template <class T, class Group>
__device__ void tridiagonalise(const Group& group, Tile<T> a, int n, TridiagonalRow<Real<T>>* rows, T* taus,
                               T* products, T* w) {
  const LaneGroup lanes = group.lanes();
  const int i = group.rank;
  for (int k = 0; k < n - 1; ++k) {
    T* const v = a.line(k);
    if (group.is_in_warp_of(0)) {
      const T tau = make_reflection(lanes, n - k - 1, v + k + 1);
      if (i == 0) {
        taus[k] = tau;
        rows[k] = {real_part(v[k]), real_part(v[k + 1])};
        v[k + 1] = from_real<T>(1);
      }
    }
    group.sync();

    // H^H A H = A - v w^H - w v^H, where w = p - tau/2 (p^H v) v and p = tau A v.
    const bool has_row = i > k && i < n;
    const T tau = taus[k];
    if (has_row) {
      T sum{};
#pragma unroll 4
      for (int j = k + 1; j < n; ++j) sum = multiply_add(a(i, j), v[j], sum);
      products[i] = tau * sum;
    }
    group.sync();
    T overlap{};
    for (int j = k + 1 + lanes.rank; j < n; j += lanes.size) {
      overlap = multiply_add(conjugate(products[j]), v[j], overlap);
    }
    const Real<T> along_v = -real_part(tau * lanes.sum(overlap)) / 2;
    if (has_row) w[i] = multiply_add(along_v, v[i], products[i]);
    group.sync();
    if (has_row) {
      const T own_v = -v[i];
      const T own_w = -w[i];
      pipelined(
          k + 1, n, 1,
          [&](int j) { return multiply_add(own_v, conjugate(w[j]), multiply_add(own_w, conjugate(v[j]), a(i, j))); },
          [&](int j, T value) { a(i, j) = value; });
    }
    group.sync();
  }
  if (i == 0) rows[n - 1] = {real_part(a(n - 1, n - 1)), 0};
}

template <class T>
__device__ void rotate_row(Tile<T> z, int i, Sweep sweep, const Givens<Real<T>>* rotations) {
  struct Step {
    T element;
    Givens<Real<T>> by;
  };

  T carried = z(i, sweep.bottom);
  pipelined(
      -sweep.bottom, -sweep.top, 1,
      [&](int negated) {
        return Step{z(i, -negated - 1), rotations[-negated - 1]};
      },
      [&](int negated, Step step) {
        z(i, -negated) = multiply_add(step.by.c, carried, step.by.s * step.element);
        carried = multiply_add(-step.by.s, carried, step.by.c * step.element);
      });
  z(i, sweep.top) = carried;
}

/// One thread finds each sweep while the first `z_rows` rows of z get the one before, in a block from the other warps.
/// It uses three arrays, and returns whether the iteration converged.
template <class T, class Group>
__device__ bool diagonalise(const Group& group, int n, TridiagonalRow<Real<T>>* rows, Tile<T> z, int z_rows,
                            const Member<T>& member) {
  // Which warp leads is arbitrary, so that the leaders of a multiprocessor do not all share one scheduler.
  const int turned = Group::is_block ? static_cast<int>((blockIdx.x * 2654435761U >> 16) * warp_size) : 0;
  const int role = (group.rank + turned) % group.size;
  const int reserved = Group::is_block ? warp_size : 0;
  Sweep* const sweeps = member.template array<Sweep>(1);
  const auto rotations = [&](int turn) { return member.template array<Givens<Real<T>>>(2 + turn); };

  ImplicitQl<Real<T>> iteration(n, rows);
  Sweep previous{0, 0};
  for (int turn = 0;; turn ^= 1) {
    if (role == 0) sweeps[turn] = iteration.sweep(rotations(turn));
    for (int i = role - reserved; i >= 0 && i < z_rows; i += group.size - reserved) {
      rotate_row(z, i, previous, rotations(turn ^ 1));
    }
    group.sync();
    previous = sweeps[turn];
    if (!group.lanes().any_nearby(previous.top < previous.bottom)) break;
  }
  return !group.any(role == 0 && !iteration.has_converged());
}

template <class T, class Group, bool IsInScratch>
__global__ void __launch_bounds__(small_block_threads)
    eigen_by_ql(const __grid_constant__ Eigen<T> problem, const __grid_constant__ GroupShape shape, T* scratch) {
  using R = Real<T>;
  const Group group(shape.threads);
  const Member<T> member(group, shape, problem.count);
  // A starts at the second line. The reflection in its column k is then where the vectors' column k + 1 will be.
  const Tile<T> z = IsInScratch ? member.tile_in(scratch) : member.tile();
  const Tile<T> a = z.from(0, 1);
  auto* const rows = member.template array<TridiagonalRow<R>>(0);
  T* const taus = member.template array<T>(1);
  const int n = static_cast<int>(problem.n);
  const int i = group.rank;
  const bool has_vectors = problem.vectors.batch.first != nullptr || problem.vectors.batch.pointers != nullptr;

  const R size = load_hermitian(group, a, problem.a.member(member.index), problem.part, n, member.exists,
                                member.template array<R>(1));
  tridiagonalise(group, a, n, rows, taus, member.template array<T>(2), member.template array<T>(3));
  group.sync();
  if (has_vectors) {
    if (i < n) z(0, i) = z(i, 0) = from_real<T>(i == 0 ? 1 : 0);
    form_product(group, n - 1, n - 1, n - 1, taus, [&](int j) { return &z(1, j + 1); });
  }

  const bool has_failed = !diagonalise(group, n, rows, z, has_vectors ? n : 0, member) || !(size < infinity<R>);

  R* const d = member.template array<R>(2);
  int* const order = member.template array<int>(3);
  if (i < n) d[i] = rows[i].d;
  group.sync();
  if (i < n) order[has_failed ? i : sorted_place(i, n, d, true)] = i;
  group.sync();
  if (!member.exists) return;
  if (i == 0) problem.info[member.index] = has_failed ? 1 : 0;
  if (i < n) problem.values[member.index][i] = has_failed ? not_a_number<R> : d[order[i]] / unit_scale(size);
  if (!has_vectors) return;
  write_matrix(group, problem.vectors.member(member.index), n, n,
               [&](int row, int j) { return has_failed ? from_real<T>(not_a_number<R>) : z(row, order[j]); });
}

}  // namespace

template <class T>
void run(const Eigen<T>& problem, Stream stream) {
  launch_spectrum<T, Eigen<T>>(problem, choose_eigen(problem.n, sizeof(T), Gpu::current()), stream,
                               eigen_by_ql<T, LaneGroup, false>, eigen_by_ql<T, BlockGroup, false>,
                               eigen_by_ql<T, BlockGroup, true>);
}

#define INSTANTIATE(T) template void run(const Eigen<T>&, Stream);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cuda
