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
__device__ void tridiagonalise(const Group& group, Tile<T> a, int n, Real<T>* d, Real<T>* e, T* taus, T* products,
                               T* w) {
  const LaneGroup lanes = group.lanes();
  const int i = group.rank;
  for (int k = 0; k < n - 1; ++k) {
    T* const v = a.line(k);
    if (group.is_in_warp_of(0)) {
      const T tau = make_reflection(lanes, n - k - 1, v + k + 1);
      if (i == 0) {
        taus[k] = tau;
        d[k] = real_part(v[k]);
        e[k] = real_part(v[k + 1]);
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
  if (i == 0) d[n - 1] = real_part(a(n - 1, n - 1));
}

template <class T>
__device__ void rotate_row(Tile<T> z, int i, Sweep sweep, const Real<T>* cosines, const Real<T>* sines) {
  struct Step {
    T element;
    Real<T> c;
    Real<T> s;
  };

  T carried = z(i, sweep.bottom);
  pipelined(
      1 - sweep.bottom, 1 - sweep.top, 1,
      [&](int negated) {
        return Step{z(i, -negated), cosines[-negated], sines[-negated]};
      },
      [&](int negated, Step step) {
        z(i, 1 - negated) = multiply_add(step.c, carried, step.s * step.element);
        carried = multiply_add(-step.s, carried, step.c * step.element);
      });
  z(i, sweep.top) = carried;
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
  R* const d = member.template array<R>(0);
  R* const e = member.template array<R>(1);
  T* const taus = member.template array<T>(2);
  const int n = static_cast<int>(problem.n);
  const int i = group.rank;
  const bool has_vectors = problem.vectors.batch.first != nullptr || problem.vectors.batch.pointers != nullptr;

  const R size = load_hermitian(group, a, problem.a.member(member.index), problem.part, n, member.exists, d);
  tridiagonalise(group, a, n, d, e, taus, member.template array<T>(3), member.template array<T>(4));
  group.sync();
  if (has_vectors) {
    if (i < n) z(0, i) = z(i, 0) = from_real<T>(i == 0 ? 1 : 0);
    form_product(group, n - 1, n - 1, n - 1, taus, [&](int j) { return &z(1, j + 1); });
  }

  R* const cosines = member.template array<R>(3);
  R* const sines = member.template array<R>(4);
  Sweep& latest = *member.template array<Sweep>(5);
  ImplicitQl<R> iteration(n, d, e);
  for (bool goes_on = true; goes_on;) {
    if (i == 0) latest = iteration.sweep(cosines, sines);
    group.sync();
    const Sweep sweep = latest;
    if (has_vectors && i < n) rotate_row(z, i, sweep, cosines, sines);
    goes_on = group.any_nearby(sweep.top < sweep.bottom);
  }
  const bool has_failed = group.any(i == 0 && !iteration.has_converged()) || !(size < infinity<R>);

  int* const order = member.template array<int>(2);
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
