// Singular value decompositions. A part of a spectrum is taken from the whole.
#include "ops/lapack/forward.hpp"
#include "ops/lapack/spectra.hpp"

namespace sheaf::lapack {
namespace {

/// It decomposes a tall copy, which is the adjoint of a wide matrix. U and V then change places.
template <class T>
void forward_svd(const Context& context, const Svd<T>& problem) {
  require_forwarding(context);
  const Index count = problem.count;
  const bool is_wide = problem.m < problem.n;
  const Index m = larger(problem.m, problem.n);
  const Index n = smaller(problem.m, problem.n);
  const Index left = is_wide ? problem.right_vectors : problem.left_vectors;
  const Index right = is_wide ? problem.left_vectors : problem.right_vectors;
  const Temporary<T> a(context, m, n, count);
  const Temporary<T> u(context, m, left, count);
  const Temporary<T> v_adjoint(context, n, right, count);
  blas::assign(context, m, n, *a, blas::copy_of(problem.a, is_wide ? adjoint<T> : Op::none), count);
  const Normalised<T> normalised(context, a->read_only(), whole(*a, m, n), problem.info, count);
  const auto job = [n](Index vectors) { return vectors == 0 ? 'N' : vectors == n ? 'S' : 'A'; };
  forward(context, {"gesvd",
                    "gesvd",
                    datatype<T>,
                    {job(left), job(right), m, n, LapackArray::matrix(*a, m, n), LapackArray::vector(problem.values, n),
                     LapackArray::matrix(*u, m, left), LapackArray::matrix(*v_adjoint, n, right),
                     queried_work(datatype<T>, m, left + right > 0 ? 2 * n * n : 0),
                     is_complex<T> ? LapackWork{datatype<Real<T>>, 5 * n} : LapackArgument{}, LapackInfo{problem.info}},
                    count});
  normalised.restore(problem.values, n);

  // The vectors are `rows` by `columns`, although either side may hold their adjoint.
  const auto deliver = [&](Index rows, Index columns, const Temporary<T>& from, bool from_adjoint, bool is_right) {
    if (columns == 0) return;
    const bool to_adjoint = is_right && problem.stores_adjoint;
    blas::assign(context, to_adjoint ? columns : rows, to_adjoint ? rows : columns, is_right ? problem.v : problem.u,
                 blas::copy_of(from->read_only(), from_adjoint == to_adjoint ? Op::none : adjoint<T>), count);
  };
  deliver(m, left, u, false, is_wide);
  deliver(n, right, v_adjoint, true, !is_wide);
}

}  // namespace

template <class T>
void svd(const Context& context, const Svd<T>& problem) {
  if (problem.m == 0 || problem.n == 0 || problem.count == 0) return clear(context, problem.info, problem.count);
  larger(problem.m, problem.n) <= largest_small_order ? context.run(problem) : forward_svd(context, problem);
}

template <class T>
void svd(const Context& context, const Svd<T>& problem, const Subset& subset) {
  const auto& [m, n, a, values, left_vectors, u, right_vectors, v, stores_adjoint, info, count] = problem;
  const Index order = smaller(m, n);
  if (order == 0 || count == 0) return select_nothing(context, subset, info, count);
  const Index left = left_vectors > 0 ? order : 0;
  const Index right = right_vectors > 0 ? order : 0;
  const Temporary<Real<T>> all_values(context, order, 1, count);
  const Temporary<T> all_u(context, m, left, count);
  const Temporary<T> all_v(context, n, right, count);
  svd<T>(context, {m, n, a, all_values->batch, left, *all_u, right, *all_v, false, info, count});
  const Selector<Real<T>> selector(context, subset, true, order, all_values, values, info, count);
  if (left > 0) selector.gather(m, *all_u, Op::none, u);
  if (right > 0) selector.gather(n, *all_v, stores_adjoint ? adjoint<T> : Op::none, v);
}

/// LAPACK's own bdsvdx writes past the arrays that its callers here have, so bdsqr does the work, on copies.
template <class R>
void bdsvdx(const Context& context, const Bidiagonal<R>& b, R* values, Matrices<R> z, int* info, const Subset& subset) {
  const Index n = b.n;
  if (n == 0) return select_nothing(context, subset, info, 1);
  const Index vectors = z.batch ? n : 0;
  const Temporary<R> diagonal(context, n, 1, 1);
  const Temporary<R> others(context, n, 1, 1);
  const Temporary<R> u(context, vectors, vectors, 1);
  const Temporary<R> v_adjoint(context, vectors, vectors, 1);
  const auto copy_of = [&](const R* given, Index length, const Temporary<R>& copy) {
    if (length > 0) blas::assign<R>(context, length, 1, *copy, blas::copy_of<R>({strided(given), n}), 1);
    LapackArray array = LapackArray::vector(copy->batch, length);
    array.must_be_finite = true;
    return array;
  };
  const auto identity = [&](const Temporary<R>& matrix) {
    if (vectors > 0) set_identity(context, whole(*matrix, n, n), 1);
    return LapackArray::matrix(*matrix, vectors, vectors);
  };
  forward(context, {"bdsqr",
                    "bdsqr",
                    datatype<R>,
                    {letter_of(b.part), n, vectors, vectors, Index{0}, copy_of(b.diagonal, n, diagonal),
                     copy_of(b.others, n - 1, others), identity(v_adjoint), identity(u),
                     LapackArray::matrix(Matrices<R>{}, 0, 0), LapackWork{datatype<R>, 4 * n}, LapackInfo{info}},
                    1});
  const Selector<R> selector(context, subset, true, n, diagonal, strided(values), info, 1);
  if (vectors == 0) return;
  selector.gather(n, *u, Op::none, z);
  blas::assign(context, n, n, *u, blas::copy_of(v_adjoint->read_only(), Op::transpose), 1);
  selector.gather(n, *u, Op::none, z.from(n, 0));
}

#define INSTANTIATE(T)                              \
  template void svd(const Context&, const Svd<T>&); \
  template void svd(const Context&, const Svd<T>&, const Subset&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)
template void bdsvdx(const Context&, const Bidiagonal<float>&, float*, Matrices<float>, int*, const Subset&);
template void bdsvdx(const Context&, const Bidiagonal<double>&, double*, Matrices<double>, int*, const Subset&);

}  // namespace sheaf::lapack
