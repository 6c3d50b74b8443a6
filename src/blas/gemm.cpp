#include <algorithm>

#include "blas/gemm_sizes.hpp"
#include "blas/operations.hpp"

namespace sheaf::blas {
namespace {

/// Into how many slices k is cut so that a small, deep product can occupy a whole device. The answer depends on the
/// shape alone, which keeps the bits independent of the machine's size.
template <class T>
Index slices_of_k(const Gemm<T>& problem) {
  constexpr Index tile = 64;          // About what one thread, or one GPU block, takes on.
  constexpr Index few_tiles = 64;     // More than these keep a device busy as they are.
  constexpr Index most_tasks = 1024;  // Several for each of a GPU's processors; also bounds the scratch memory.
  constexpr Index least_depth = 1024;
  if (problem.k < 4 * least_depth || problem.count > few_tiles || std::max(problem.m, problem.n) <= thin_side) return 1;
  const Index tiles = ceil_div(problem.m, tile) * ceil_div(problem.n, tile) * problem.count;
  return tiles > few_tiles ? 1 : std::min(problem.k / least_depth, most_tasks / tiles);
}

/// Multiplies the slices as one batch, and what is left of k as another, then adds the partial products in order.
template <class T>
void multiply_in_slices(const Context& context, const Gemm<T>& whole, Index slices) {
  const Index depth = whole.k / slices / 16 * 16;  // Keeps each slice as well aligned as the first.
  const Index full = whole.k / depth;
  const Index terms = ceil_div(whole.k, depth);
  const Index size = whole.m * whole.n;

  const auto a = context.scratch<const T*>(terms * whole.count);
  const auto b = context.scratch<const T*>(terms * whole.count);
  const auto partial = context.scratch<T>(terms * whole.count * size);
  const Index step_a = depth * (whole.op_a == Op::none ? whole.a.ld : 1);
  const Index step_b = depth * (whole.op_b == Op::none ? 1 : whole.b.ld);
  context.run(ListSlices<T>{whole.a.batch, step_a, terms, a.data(), whole.count});
  context.run(ListSlices<T>{whole.b.batch, step_b, terms, b.data(), whole.count});

  const auto multiply = [&](Index first, Index number, Index k) {
    Gemm<T> part = whole;
    part.k = k;
    part.a.batch = scattered(a.data() + first * whole.count);
    part.b.batch = scattered(b.data() + first * whole.count);
    part.beta = {};
    part.c = {strided(partial.data() + first * whole.count * size, size), whole.m};
    part.count = number * whole.count;
    context.run(part);
  };
  multiply(0, full, depth);
  if (terms > full) multiply(full, 1, whole.k % depth);
  context.run(AddTerms<T>{whole.m, whole.n, terms, partial.data(), whole.beta, whole.c, whole.count});
}

}  // namespace

template <class T>
void gemm(const Context& context, Gemm<T> problem) {
  auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  check_gemm_sizes(op_a, op_b, {m, n, k, 0, a.ld, 0, b.ld, 0, c.ld});
  check_size("batch_count", count);
  if (m == 0 || n == 0 || count == 0) return;

  context.resolve("beta", beta);
  if (k == 0) {
    alpha = Scalar<T>::of(0);
  } else {
    context.resolve("alpha", alpha);
  }
  // Whether a null array is an error depends on the scalars. Only then is it worth waiting for ones on the device.
  if (alpha.address != nullptr && !(a.batch && b.batch && c.batch)) alpha = Scalar<T>::of(context.fetch(alpha.address));
  if (beta.address != nullptr && !c.batch) beta = Scalar<T>::of(context.fetch(beta.address));

  if (alpha.known_to_be(0) && beta.known_to_be(1)) return;
  check_pointer("C", c.batch);
  if (alpha.known_to_be(0)) return context.run(AddTerms<T>{m, n, 0, nullptr, beta, c, count});
  check_pointer("A", a.batch);
  check_pointer("B", b.batch);

  const Index slices = slices_of_k(problem);
  if (slices > 1) return multiply_in_slices(context, problem, slices);
  context.run(problem);
}

template void gemm(const Context&, Gemm<float>);
template void gemm(const Context&, Gemm<double>);

}  // namespace sheaf::blas
