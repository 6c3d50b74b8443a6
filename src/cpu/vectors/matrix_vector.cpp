// A matrix times a vector. An element's bits do not depend on the range that it is in.
#include <array>

#include "cpu/kernels.hpp"
#include "cpu/reduce.hpp"
#include "cpu/vectors/lines.hpp"

namespace sheaf::cpu {
namespace {

constexpr Index few_terms = 4;

/// Adds rows `top` to `bottom` of A x to `sums`, which starts at the first of them.
template <class T>
void add_rows(const Layout layout, const T* a, const T* x, Index top, Index bottom, T* sums) {
  const Loops<T>& loop = loops<T>();
  const Index end = layout.end_column(bottom - 1);
  for (Index j = layout.first_column(top); j < end;) {
    const Index first = larger(top, layout.first_row(j));
    const Index last = smaller(bottom, layout.end_row(j));
    const T* column = a + layout.start(j) + first;
    const bool is_rectangle = j + 4 <= end && layout.growth == 0 && layout.first_row(j + 3) <= first &&
                              smaller(bottom, layout.end_row(j + 3)) == last;
    if (is_rectangle) {
      loop.add_four_scaled(last - first, x + j, column, layout.step, sums + (first - top));
    } else {
      loop.add_scaled(last - first, x[j], column, sums + (first - top));
    }
    j += is_rectangle ? 4 : 1;
  }
}

/// The same, a row at a time, for columns that are too short for vectors.
template <class T>
void add_row_dots(const Layout layout, const T* a, const T* x, Index top, Index bottom, T* sums) {
  for (Index i = top; i < bottom; ++i) {
    const Index first = layout.first_column(i);
    const T* row = a + layout.origin + first * layout.step + i;
    sums[i - top] += plain_dot(layout.end_column(i) - first, row, layout.step, x + first, false);
  }
}

/// Adds the products of x with columns `left` to `right` of A to `sums`. `left` is a multiple of 4.
template <class T>
void add_columns(const Layout layout, const T* a, const T* x, bool conjugates, Index left, Index right, T* sums) {
  const Loops<T>& loop = loops<T>();
  Index j = left;
  for (; j + 4 <= right && layout.growth == 0 && layout.height() >= 16; j += 4) {
    // Four columns at once over the rows that they share, and element by element over the few others.
    const Index first = layout.first_row(j + 3);
    const Index last = larger(first, layout.end_row(j));
    loop.add_four_dots(last - first, a + layout.start(j) + first, layout.step, x + first, conjugates,
                       sums + (j - left));
    for (Index c = j; c < j + 4; ++c) {
      const auto add = [&](Index i) { sums[c - left] += conjugate_if(conjugates, a[layout.start(c) + i]) * x[i]; };
      for (Index i = layout.first_row(c); i < smaller(first, layout.end_row(c)); ++i) add(i);
      for (Index i = last; i < layout.end_row(c); ++i) add(i);
    }
  }
  for (; j < right; ++j) sums[j - left] += column_dot(loop, layout, a, j, x, conjugates);
}

/// Adds elements `begin` to `end` of the product to `sums`, apart from the diagonal's terms.
template <class T>
void add_product(const MatrixVector<T>& problem, const Layout& layout, const T* a, const T* x, Index begin, Index end,
                 T* sums) {
  if (problem.sums_rows()) {
    const bool is_narrow = layout.height() <= few_terms || larger(layout.height(), layout.width()) <= short_line<T>;
    (layout.growth == 0 && is_narrow ? add_row_dots<T> : add_rows<T>)(layout, a, x, begin, end, sums);
  }
  if (problem.sums_columns()) add_columns(layout, a, x, problem.conjugates(), begin, end, sums);
}

/// Elements `begin` to `end` of y in one pass, for a full matrix and an x of at most `Terms` elements.
template <Index Terms, class T>
[[gnu::flatten, gnu::noinline]] void multiply_few_terms(const MatrixVector<T>& problem, Index member, Index begin,
                                                        Index end) {
  if constexpr (Terms > 1) {
    if (problem.x_length() < Terms) return multiply_few_terms<Terms - 1>(problem, member, begin, end);
  }
  const Layout& layout = problem.a.layout;
  const Matrix<const T> a = column_major(problem.a.column(member, 0), layout.step, problem.op);
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  const bool conjugates = problem.conjugates();
  std::array<T, Terms> x;
  for (Index l = 0; l < Terms; ++l) x[l] = conjugate_if(conjugates, problem.x(member, l));
  T* const y = problem.y.batch[member];
  const auto pass = [=](Index step, Index inc) {
    for (Index i = begin; i < end; ++i) {
      const T* row = a.data + i * step;
      T sum = row[0] * x[0];
      for (Index l = 1; l < Terms; ++l) sum += row[l * a.column_step] * x[l];
      update(y[i * inc], scaled(alpha, conjugate_if(conjugates, sum)), beta);
    }
  };
  // Steps that are constants let the compiler use vectors.
  if (a.row_step == 1 && problem.y.inc == 1) return pass(1, 1);
  pass(a.row_step, problem.y.inc);
}

template <class T>
void update_all(T* y, Index inc, Index n, T alpha, const T* sums, T beta) {
  if (inc == 1 && imaginary_part(alpha) == 0 && imaginary_part(beta) == 0) {
    auto* parts = reinterpret_cast<Real<T>*>(y);
    for (Index i = 0; i < (is_complex<T> ? 2 * n : n); ++i) {
      update(parts[i], real_part(alpha) * reinterpret_cast<const Real<T>*>(sums)[i], real_part(beta));
    }
  } else {
    for (Index i = 0; i < n; ++i) update(y[i * inc], scaled(alpha, sums[i]), beta);
  }
}

constexpr Index few_sums = 64;

template <class T>
using FewSums = SeveralSums<T, few_sums>;

/// A short y has too few ranges for the threads, which therefore share x.
template <class T>
void multiply_by_chunks_of_x(const MatrixVector<T>& problem) {
  const Index length = problem.y_length();
  const auto chunk = [&](Index member, Index begin, Index end) {
    thread_local Workspace space;
    const Layout& whole = problem.a.layout;
    const Layout layout =
        problem.sums_rows() ? whole.block(0, begin, length, end - begin) : whole.block(begin, 0, end - begin, length);
    const T* x = contiguous(problem.x.from(begin), member, end - begin, space);
    FewSums<T> sums{};
    add_product(problem, layout, problem.a.batch[member], x, 0, length, sums.values.data());
    return sums;
  };
  reduce(problem.x_length(), problem.count, chunk, [&](Index member, const FewSums<T>& sums) {
    update_all(problem.y.batch[member], problem.y.inc, length, problem.alpha.get(), sums.values.data(),
               problem.beta.get());
  });
}

}  // namespace

template <class T>
void run(const MatrixVector<T>& problem) {
  const T alpha = problem.alpha.get();
  const T beta = problem.beta.get();
  const Layout layout = problem.summed();
  const Index length = problem.y_length();
  const Index cost = problem.sums_rows() ? problem.a.layout.width() : problem.a.layout.height();
  if (alpha != T{} && length <= few_sums && cost > reduction_chunk) return multiply_by_chunks_of_x(problem);
  const bool has_few_terms =
      problem.structure == Structure::as_stored && layout.is_full() && problem.x_length() <= few_terms;

  const auto multiply = [&](Index member, Index begin, Index end) {
    if (alpha == T{}) {
      for (Index i = begin; i < end; ++i) update(problem.y(member, i), T{}, beta);
      return;
    }
    if (has_few_terms) return multiply_few_terms<few_terms>(problem, member, begin, end);
    prefetch(problem.a, member + 1, problem.count);
    thread_local Workspace space;
    const T* x = contiguous(problem.x, member, problem.x_length(), space);
    std::array<T, (16 << 10) / sizeof(T)> sums;  // They stay in L1.
    for (Index top = begin; top < end; top += std::ssize(sums)) {
      const Index bottom = smaller(end, top + std::ssize(sums));
      if (problem.structure == Structure::as_stored) {
        std::fill_n(sums.begin(), bottom - top, T{});
      } else {
        for (Index i = top; i < bottom; ++i) sums[i - top] = problem.diagonal_term(member, i);
      }
      add_product(problem, layout, problem.a.batch[member], x, top, bottom, sums.data());
      update_all(&problem.y(member, top), problem.y.inc, bottom - top, alpha, sums.data(), beta);
    }
  };
  const int team = team_for(static_cast<double>(length) * static_cast<double>(cost), line_grain);
  if (problem.count > 1 || !problem.sums_rows()) return parallel_lines(length, cost, problem.count, multiply);
  // One range for each thread keeps the pieces of the columns as long as they can be.
  const Index share = round_up(ceil_div(length, team), 16);
  parallel_jobs(team, ceil_div(length, share),
                [&](Index job) { multiply(0, job * share, smaller(length, (job + 1) * share)); });
}

#define INSTANTIATE(T) template void run(const MatrixVector<T>&);
SHEAF_FOR_FOUR_TYPES(INSTANTIATE)

}  // namespace sheaf::cpu
