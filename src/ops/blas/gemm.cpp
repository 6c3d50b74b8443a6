#include "ops/blas/gemm.hpp"

#include <algorithm>

#include "ops/blas/chunks.hpp"
#include "ops/blas/gemm_sizes.hpp"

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
  if (problem.k < 4 * least_depth || problem.count > few_tiles) return 1;
  if (!is_complex<T> && std::max(problem.m, problem.n) <= thin_side) return 1;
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

/// The complex kernels are real products, which cannot apply other scalars than real ones. Folding alpha into A could
/// take that out of range, so the bare product goes to scratch memory, a block at a time, and is added to C from there.
template <class T>
void multiply_and_combine(const Context& context, const Gemm<T>& whole) {
  constexpr Index side = 2048;  // A block of this order keeps a device busy.
  const Index width = even_piece(whole.n, larger(side, side * side / whole.m));
  const Index height = even_piece(whole.m, larger(side, side * side / width));
  in_chunks<T>(context, whole.count, height * width, [&](Index first, Index members, T* storage) {
    for (Index left = 0; left < whole.n; left += width) {
      for (Index top = 0; top < whole.m; top += height) {
        const Index m = smaller(height, whole.m - top);
        const Index n = smaller(width, whole.n - left);
        const Matrices<T> product{strided(storage, m * n), m};
        multiply<T>(context, {whole.op_a, whole.op_b, m, n, whole.k, Scalar<T>::real(1),
                              whole.a.after(first).from(top, 0, whole.op_a),
                              whole.b.after(first).from(0, left, whole.op_b), Scalar<T>::real(0), product, members});
        const Matrices<T> c = whole.c.after(first).from(top, left);
        context.run(Combine<T>{{whole.alpha, product.read_only()},
                               {whole.beta, c.read_only()},
                               {c.batch, Layout::general(m, n, c.ld)},
                               members});
      }
    }
  });
}

/// The GPU's kernels count rows, columns and terms in 32 bits.
constexpr Index longest_side = Index{1} << 30;

template <class T>
void multiply_in_halves(const Context& context, const Gemm<T>& whole) {
  Index Gemm<T>::*const side = whole.m > longest_side   ? &Gemm<T>::m
                               : whole.n > longest_side ? &Gemm<T>::n
                                                        : &Gemm<T>::k;
  Gemm<T> first = whole;
  first.*side = round_up(whole.*side / 2, 256);
  const auto start = [&](Index Gemm<T>::*along) { return along == side ? first.*side : 0; };
  Gemm<T> second = whole;
  second.*side -= first.*side;
  second.a = whole.a.from(start(&Gemm<T>::m), start(&Gemm<T>::k), whole.op_a);
  second.b = whole.b.from(start(&Gemm<T>::k), start(&Gemm<T>::n), whole.op_b);
  second.c = whole.c.from(start(&Gemm<T>::m), start(&Gemm<T>::n));
  if (side == &Gemm<T>::k) second.beta = Scalar<T>::real(1);
  multiply(context, first);
  multiply(context, second);
}

template <class T>
bool is_known_and_real(const Scalar<T>& scalar) {
  return scalar.address == nullptr && imaginary_part(scalar.value) == 0;
}

}  // namespace

template <class T>
bool resolve_product(const Context& context, Gemm<T>& problem) {
  auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  check_size("batch_count", count);
  if (m == 0 || n == 0 || count == 0) return false;

  context.resolve("beta", beta, static_cast<bool>(c.batch));
  if (k == 0) {
    alpha = Scalar<T>::real(0);
  } else {
    context.resolve("alpha", alpha, a.batch && b.batch && c.batch);
  }
  if (alpha.known_to_be(0) && beta.known_to_be(1)) return false;
  check_pointer("C", c.batch);
  if (!alpha.known_to_be(0)) {
    check_pointer("A", a.batch);
    check_pointer("B", b.batch);
  }
  return true;
}

template <class T>
void multiply(const Context& caller, const Gemm<T>& problem) {
  // The caller may have written some of its result by now, so a workspace that is too small must not stop it here.
  if (caller.skips_work()) return;
  Context context = caller;
  context.arena = nullptr;

  const auto& [op_a, op_b, m, n, k, alpha, a, b, beta, c, count] = problem;
  if (alpha.known_to_be(0)) return context.run(AddTerms<T>{m, n, 0, nullptr, beta, c, count});
  if (std::max({m, n, k}) > longest_side) return multiply_in_halves(context, problem);
  if (is_complex<T> && n == 1 && op_b != Op::conjugate_transpose) {
    // The complex kernels copy A, which would take longer than this whole product.
    const Layout layout = op_a == Op::none ? Layout::general(m, k, a.ld) : Layout::general(k, m, a.ld);
    const Vectors<const T> x{b.batch, op_b == Op::none ? 1 : b.ld};
    return context.run(
        MatrixVector<T>{op_a, Structure::as_stored, alpha, {a.batch, layout}, x, beta, {c.batch, 1}, count});
  }
  if (is_complex<T> && alpha.address == nullptr && beta.address == nullptr &&
      context.call_vendor(&Vendor::gemm, {op_a, op_b, m, n, k, datatype<T>, &alpha.value, for_vendor(a), for_vendor(b),
                                          &beta.value, for_vendor(c), count})) {
    return;
  }
  if constexpr (is_complex<T>) {
    if (!is_known_and_real(alpha) || !is_known_and_real(beta)) return multiply_and_combine(context, problem);
  }
  const Index slices = slices_of_k(problem);
  if (slices > 1) return multiply_in_slices(context, problem, slices);
  context.run(problem);
}

template <class T>
void gemm(const Context& context, Gemm<T> problem) {
  check_gemm_sizes(problem);
  if (resolve_product(context, problem)) multiply(context, problem);
}

#define INSTANTIATE(T)                                     \
  template bool resolve_product(const Context&, Gemm<T>&); \
  template void multiply(const Context&, const Gemm<T>&);  \
  template void gemm(const Context&, Gemm<T>);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::blas
