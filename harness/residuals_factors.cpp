// LU, Cholesky and L D L^T, with their solves and inverses, and least squares.
#include <numbers>

#include "harness/residuals.hpp"

namespace sheaf::harness {
namespace {

Index row_of(Value pivot) { return static_cast<Index>(std::fabs(pivot.real())) - 1; }

/// P L U, from the operands before the call or after it.
Dense from_lu(const Residuals& member, bool is_before) {
  const Dense a = is_before ? member.in("A") : member.out("A");
  const Dense pivots = is_before ? member.in("ipiv") : member.out("ipiv");
  const Index order = smaller(a.rows, a.columns);
  Dense product = a.first(a.rows, order).triangle('L', true) * a.first(order, a.columns).triangle('U');
  for (Index i = order - 1; i >= 0 && member.takes("ipiv"); --i) product.swap_rows(i, row_of(pivots[i]));
  return product;
}

/// L L^H or U^H U.
Dense from_cholesky(const Dense& factor, char uplo) {
  return uplo == 'L' ? factor * factor.adjoint() : factor.adjoint() * factor;
}

void lu(const Residuals& member) {
  member.close("P L U = A", from_lu(member, false), member.in("A"));
  // The pivot has the largest |re| + |im|.
  const auto is_small = [](Value each) { return std::abs(each) <= std::numbers::sqrt2 + 8e-5; };
  member.require(std::ranges::all_of(member.out("A").triangle('L', true).elements, is_small), "L has a large element");
}

void gesv(const Residuals& member) {
  if (member.call["nrhs"] == 0) return;
  lu(member);
  member.solves(member.in("A"), member.out(member.call.has("X") ? "X" : "B"), member.in("B"));
}

void posv(const Residuals& member) {
  if (member.call["nrhs"] == 0) return;
  const Dense a = member.in("A").mirrored(member.uplo);
  member.close("the factor", from_cholesky(member.out("A"), member.uplo), a);
  member.solves(a, member.out("B"), member.in("B"));
}

void laswp(const Residuals& member) {
  const Index first = member.call["k1"] - 1;
  const Index swaps = member.call["k2"] - first;
  const Index inc = member.call["incx"];
  const Dense pivots = member.in("ipiv");
  Dense wanted = member.in("A");
  for (Index step = 0; step < swaps; ++step) {
    const Index which = inc > 0 ? step : swaps - 1 - step;
    wanted.swap_rows(first + which, row_of(pivots[first + which * std::abs(inc)]));
  }
  member.close("A", member.out("A"), wanted, 0);
}

/// Undoes one step of the factorisation, whose block starts at `first` and has `size` rows.
void undo_block(Dense& a, Index first, Index size, Index other) {
  const Index rest = a.rows - first - size;
  const Dense d = a.block(first, first, size, size);
  const Dense l = a.block(first + size, first, rest, size);
  const Dense beside = l * d;
  const Dense update = beside * l.op('T');
  for (Index i = 0; i < rest; ++i) {
    for (Index j = 0; j < size; ++j) a(first + size + i, first + j) = a(first + j, first + size + i) = beside(i, j);
    for (Index j = 0; j < rest; ++j) a(first + size + i, first + size + j) += update(i, j);
  }
  const Index one = first + size - 1;
  if (other < first || other >= a.rows) throw std::out_of_range("a pivot is no row of its matrix");
  for (Index i = first; i < a.rows; ++i) std::swap(a(one, i), a(other, i));
  for (Index i = first; i < a.rows; ++i) std::swap(a(i, one), a(i, other));
}

/// Flipping turns the factorisation of an upper triangle into that of a lower one.
void ldl(const Residuals& member, Index done) {
  const bool is_upper = member.uplo == 'U';
  const auto lower = [&](const Dense& matrix) { return is_upper ? matrix.flipped() : matrix; };
  const Dense pivots = lower(member.out("ipiv"));
  Dense a = lower(member.out("A").mirrored(member.uplo, 'T'));
  for (Index end = done; end > 0;) {
    const Index size = pivots[end - 1].real() < 0 ? 2 : 1;
    const Index other = row_of(pivots[end - 1]);
    end -= size;
    undo_block(a, end, size, is_upper ? member.n - 1 - other : other);
  }
  member.close("L D L^T = A", lower(a), member.in("A").mirrored(member.uplo, 'T'));
}

void lasyf(const Residuals& member) {
  const Index done = member.number("kb");
  member.require(done == member.call["nb"] || done == member.call["nb"] - 1, "kb is neither nb nor one less");
  ldl(member, done);
}

void gels(const Residuals& member) {
  const Index nrhs = member.call["nrhs"];
  const Index longer = larger(member.m, member.n);
  const bool is_plain = member.call.letter("trans") != 'T' && member.call.letter("trans") != 'C';
  const Index equations = is_plain ? member.m : member.n;
  const Index unknowns = is_plain ? member.n : member.m;
  Dense a = member.in("A");
  Dense wanted = Dense::identity(longer).first(longer, equations) * member.in("B").first(equations, nrhs);
  if (!a.elements.empty() && nrhs > 0) {
    member.lapack("zgels", is_plain ? 'N' : 'C', member.m, member.n, nrhs, a, member.m, wanted, longer);
  } else {
    wanted = Dense(longer, nrhs);
  }
  const bool has_x = member.call.has("X");
  member.close("X", member.out(has_x ? "X" : "B").first(unknowns, nrhs), wanted.first(unknowns, nrhs), wanted.norm());
  if (has_x) member.close("B", member.out("B"), member.in("B"), 0);
}

void sygst(const Residuals& member) {
  const Dense a = member.in("A").mirrored(member.uplo);
  const Dense c = member.out("A").mirrored(member.uplo);
  const Dense l = member.in("B").op(member.uplo == 'L' ? 'N' : 'C');
  if (member.call.letter("itype") == '1') return member.close("L C L^H = A", l * c * l.adjoint(), a);
  member.close("C = L^H A L", c, l.adjoint() * a * l);
}

}  // namespace

bool judge_factors(const Residuals& member) {
  const std::string_view name = member.routine;
  const char uplo = member.uplo;
  const bool is_unit = member.call.letter("diag") == 'U';
  if (name == "getrf") {
    lu(member);
  } else if (name == "getrs") {
    member.solves(from_lu(member, true).op(member.call.letter("trans")), member.out("B"), member.in("B"));
  } else if (name == "gesv") {
    gesv(member);
  } else if (name.starts_with("getri")) {
    member.solves(from_lu(member, true), member.out(member.call.has("C") ? "C" : "A"), Dense::identity(member.n));
  } else if (name == "laswp") {
    laswp(member);
  } else if (name == "potrs") {
    member.solves(from_cholesky(member.in("A"), uplo), member.out("B"), member.in("B"));
  } else if (name == "posv") {
    posv(member);
  } else if (name == "potri") {
    member.solves(from_cholesky(member.in("A"), uplo), member.out("A").mirrored(uplo), Dense::identity(member.n));
  } else if (name == "trtri") {
    member.solves(member.in("A").triangle(uplo, is_unit), member.out("A").triangle(uplo, is_unit),
                  Dense::identity(member.n));
  } else if (name == "lauum") {
    member.close("the product", member.out("A").mirrored(uplo), from_cholesky(member.in("A"), uplo == 'L' ? 'U' : 'L'));
  } else if (name == "sytrf") {
    ldl(member, member.n);
  } else if (name == "lasyf") {
    lasyf(member);
  } else if (name == "gels") {
    gels(member);
  } else if (name == "sygst") {
    sygst(member);
  } else {
    return false;
  }
  return true;
}

}  // namespace sheaf::harness
