// Hermitian eigenproblems. A part of a spectrum is taken from the whole.
#include "ops/lapack/forward.hpp"
#include "ops/lapack/spectra.hpp"
#include "ops/lapack/vendor_checks.hpp"

namespace sheaf::lapack {
namespace {

/// Overwrites `a`, with the vectors if they are wanted.
template <class T>
LapackCall syevd(const Eigen<T>& problem, bool has_vectors, Matrices<T> a) {
  const Index n = problem.n;
  const Index squares = has_vectors ? 2 * n * n : 0;
  return {"syevd",
          "heevd",
          datatype<T>,
          {has_vectors ? 'V' : 'N', letter_of(problem.part), n, LapackArray::matrix(a, n, n),
           LapackArray::vector(problem.values, n), queried_work(datatype<T>, n, squares),
           is_complex<T> ? queried_work(datatype<Real<T>>, n, squares) : LapackArgument{},
           queried_work(Datatype::i32, n), LapackInfo{problem.info}},
          problem.count};
}

/// Only its vectors show whether a vendor's values can be trusted, so it always computes them.
template <class T>
bool solves_with_vendor(const Context& context, const Eigen<T>& problem, Matrices<T> a) {
  const Index n = problem.n;
  const Index count = problem.count;
  const Temporary<T> original(context, n, n, count);
  copy_unless_failed(context, a, triangle_of(*original, problem.part, n), nullptr, count);
  forward(context, syevd(problem, true, a));
  if (context.skips_work()) return true;
  const bool has_converged = download(context, problem.info, count) == std::vector<int>(count);
  if (has_converged && are_orthonormal(context, n, a.read_only(), count)) return true;
  copy_unless_failed(context, *original, triangle_of(a, problem.part, n), nullptr, count);
  return false;
}

template <class T>
void forward_eigen(const Context& context, const Eigen<T>& problem) {
  const auto& [part, n, a, values, vectors, info, count] = problem;
  const bool has_vectors = static_cast<bool>(vectors.batch);
  const Temporary<T> copy(context, has_vectors ? 0 : n, n, count);
  const Matrices<T> target = has_vectors ? vectors : *copy;
  const Normalised<T> normalised(context, a, triangle_of(target, part, n), info, count);
  if (context.backend.runs_on_host || !solves_with_vendor(context, problem, target)) {
    forward(context, syevd(problem, has_vectors, target), Route::lapack);
  }
  normalised.restore(values, n);
}

template <class T>
void solve_standard(const Context& context, const Eigen<T>& problem) {
  problem.n <= largest_small_order ? context.run(problem) : forward_eigen(context, problem);
}

/// With B = L L^H, all of C gets L^-1 A L^-H for the first pencil, and L^H A L for the others.
template <class T>
void reduce(const Context& context, Pencil pencil, const Factor<T>& factor, Matrices<const T> a, const Temporary<T>& c,
            Index count) {
  const Index n = factor.order;
  context.run(Mirror<T>{Structure::hermitian, triangle_of(a, factor.part, n), c.data(), count});
  const TriangularTask task = pencil == Pencil::ax ? TriangularTask::solve : TriangularTask::multiply;
  const bool starts_plain = (pencil == Pencil::ax) == (factor.part == Triangle::lower);
  factor.apply(context, task, Side::left, starts_plain ? Op::none : adjoint<T>, n, *c, count);
  factor.apply(context, task, Side::right, starts_plain ? adjoint<T> : Op::none, n, *c, count);
}

template <class T>
void solve_generalised(const Context& context, const Eigen<T>& problem, const Metric<T>& metric) {
  const auto& [part, n, a, values, vectors, info, count] = problem;
  const auto of_b = context.scratch<int>(count);
  const Temporary<T> c(context, n, n, count);
  potrf(context, part, n, metric.b, of_b.data(), count);
  const Factor<T> factor{part, Diagonal::stored, n, metric.b.read_only()};
  reduce(context, metric.pencil, factor, a, c, count);
  solve_standard<T>(context, {part, n, c->read_only(), values, vectors.batch ? *c : vectors, info, count});
  context.run(MergeInfo{of_b.data(), static_cast<int>(n), info, count});
  if (!vectors.batch) return;
  // The vectors are L y for the last pencil, and L^-H y for the others.
  const bool is_last = metric.pencil == Pencil::bax;
  factor.apply(context, is_last ? TriangularTask::multiply : TriangularTask::solve, Side::left,
               is_last == (part == Triangle::lower) ? Op::none : adjoint<T>, n, *c, count);
  copy_unless_failed(context, *c, whole(vectors, n, n), of_b.data(), count);
}

/// LAPACK would stop the program over some of these faults, and leave its arrays over the others.
template <class R>
Index checked_size(const Context& context, Index n, const Bisection<R>& found) {
  const Index size = context.fetch(found.size);
  require(size >= 0 && size <= n, Fault::bad_value, ArgumentName{"nev"}, " points to ", size, ", but n is ", n);
  if (size == 0) return 0;
  const std::vector<R> values = download(context, found.values, size);
  const std::vector<int> blocks = download(context, found.blocks, size);
  const std::vector<int> ends = download(context, found.block_ends, n);
  for (Index i = 0; i < size; ++i) {
    require(blocks[i] >= (i == 0 ? 1 : blocks[i - 1]) && blocks[i] <= n, Fault::bad_value, ArgumentName{"iblock"},
            " must rise from 1 to at most n, as stebz leaves it when it orders by blocks");
    require(i == 0 || blocks[i] != blocks[i - 1] || !(values[i] < values[i - 1]), Fault::bad_value, ArgumentName{"W"},
            " must rise within each block");
  }
  for (Index i = 0; i < blocks.back(); ++i) {
    require(ends[i] > (i == 0 ? 0 : ends[i - 1]) && ends[i] <= n, Fault::bad_value, ArgumentName{"isplit"},
            " must rise from 1 to at most n");
  }
  return size;
}

}  // namespace

template <class T>
void eigen(const Context& context, const Eigen<T>& problem, const Metric<T>& metric) {
  if (problem.n == 0 || problem.count == 0) return clear(context, problem.info, problem.count);
  if (problem.n > largest_small_order) require_forwarding(context);
  metric.b.batch ? solve_generalised(context, problem, metric) : solve_standard(context, problem);
}

template <class T>
void eigen(const Context& context, const Eigen<T>& problem, const Metric<T>& metric, const Subset& subset) {
  const auto& [part, n, a, values, vectors, info, count] = problem;
  if (n == 0 || count == 0) return select_nothing(context, subset, info, count);
  const Temporary<Real<T>> all_values(context, n, 1, count);
  const Temporary<T> all_vectors(context, vectors.batch ? n : 0, n, count);
  eigen<T>(context, {part, n, a, all_values->batch, vectors.batch ? *all_vectors : Matrices<T>{}, info, count}, metric);
  const Selector<Real<T>> selector(context, subset, false, n, all_values, values, info, count);
  if (vectors.batch) selector.gather(n, *all_vectors, Op::none, vectors);
}

template <class T>
void sygst(const Context& context, Pencil pencil, Triangle part, Index n, Matrices<T> a, Matrices<const T> b,
           Index count) {
  if (n == 0 || count == 0) return;
  const Temporary<T> c(context, n, n, count);
  reduce<T>(context, pencil, {part, Diagonal::stored, n, b}, a.read_only(), c, count);
  context.run(Combine<T>{blas::copy_of(c->read_only()), {}, triangle_of(a, part, n), count, is_complex<T>});
}

template <class T>
void stein(const Context& context, Index n, const Real<T>* diagonal, const Real<T>* others,
           const Bisection<Real<T>>& found, Matrices<T> z, int* failed, int* info) {
  if (n == 0 || context.skips_work()) return clear(context, info, 1);
  const Index size = checked_size(context, n, found);
  const auto input = []<class U>(const U* values, Index length) {
    LapackArray array = LapackArray::vector(strided(const_cast<U*>(values)), length);
    array.is_written = false;
    array.must_be_finite = true;
    return array;
  };
  forward(context,
          {"stein",
           "stein",
           datatype<T>,
           {n, input(diagonal, n), input(others, n - 1), size, input(found.values, size), input(found.blocks, size),
            input(found.block_ends, n), LapackArray::matrix(z, n, size), LapackWork{datatype<Real<T>>, 5 * n},
            LapackWork{Datatype::i32, n}, LapackArray::vector(strided(failed), size), LapackInfo{info}},
           1});
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type.
#define INSTANTIATE(T)                                                                                               \
  template void eigen(const Context&, const Eigen<T>&, const Metric<T>&);                                            \
  template void eigen(const Context&, const Eigen<T>&, const Metric<T>&, const Subset&);                             \
  template void sygst(const Context&, Pencil, Triangle, Index, Matrices<T>, Matrices<const T>, Index);               \
  template void stein(const Context&, Index, const Real<T>*, const Real<T>*, const Bisection<Real<T>>&, Matrices<T>, \
                      int*, int*);
// NOLINTEND(bugprone-macro-parentheses)
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::lapack
