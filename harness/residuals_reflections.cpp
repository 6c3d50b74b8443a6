// The routines that make and use Householder reflections. Each way to store them is turned into that of geqrf.
#include "harness/residuals.hpp"

namespace sheaf::harness {
namespace {

/// The product of the first k reflections, whose vectors start `shift` rows below the diagonal.
Dense product_of(const Dense& stored, const Dense& tau, Index k, Index shift = 0) {
  const Index order = stored.rows;
  Dense q = Dense::identity(order);
  for (Index j = smaller(k, order - shift) - 1; j >= 0; --j) {
    const Index top = j + shift;
    Dense v = stored.block(top, j, order - top, 1);
    v(0, 0) = 1;
    const Dense update = v * (tau[j] * v.adjoint() * q.after(top, top));
    for (Index column = 0; column < update.columns; ++column) {
      for (Index i = 0; i < update.rows; ++i) q(top + i, top + column) -= update(i, column);
    }
  }
  return q;
}

/// LQ is the adjoint of QR, and QL is QR flipped. Turning twice changes nothing.
struct Turn {
  bool by_rows;
  bool backwards;

  static Turn named(std::string_view kind) { return {kind == "lq" || kind == "rq", kind == "ql" || kind == "rq"}; }

  Dense list(const Dense& vector) const { return backwards ? vector.flipped() : vector; }
  Dense operator()(const Dense& matrix) const { return list(by_rows ? matrix.adjoint() : matrix); }
};

Turn of_triangle(const Residuals& member) { return {false, member.uplo == 'U'}; }

void factorisation(const Residuals& member, Turn turn) {
  const Dense stored = turn(member.out("A"));
  const Dense q = product_of(stored, turn.list(member.out("tau")), smaller(member.m, member.n));
  member.orthonormal("Q", q);
  member.close("Q R = A", q * stored.triangle('U'), turn(member.in("A")));
}

/// The Q, or for gebrd's rows the P, that an org or orm routine is given.
Dense given_product(const Residuals& member, std::string_view kind) {
  const Dense tau = member.in("tau");
  if (kind == "tr") {
    const Turn turn = of_triangle(member);
    return turn(product_of(turn(member.in("A")), turn.list(tau), tau.columns, 1));
  }
  if (kind == "br") {
    const bool is_p = member.call.letter("storev") == 'R';
    const Dense stored = member.in("A").op(is_p ? 'C' : 'N');
    return product_of(stored, tau, tau.columns, member.k + Index{is_p} > stored.rows ? 1 : 0);
  }
  const Turn turn = Turn::named(kind);
  return turn(product_of(turn(member.in("A")), turn.list(tau), member.k));
}

void forming(const Residuals& member, std::string_view kind) {
  const Dense q = given_product(member, kind).op(member.call.letter("storev") == 'R' ? 'C' : 'N');
  const Dense found = member.out("A");
  member.close("Q", found, q.block(0, kind == "ql" ? q.columns - found.columns : 0, found.rows, found.columns),
               q.norm());
}

void multiplying(const Residuals& member, const Dense& q, std::string_view name) {
  const Dense factor = q.op(member.call.letter("trans") == 'T' || member.call.letter("trans") == 'C' ? 'C' : 'N');
  const Dense c = member.in(name);
  member.close(name, member.out(name), member.call.letter("side") == 'L' ? factor * c : c * factor,
               q.norm() * c.norm());
}

/// gebrd, or its first k steps and the update that would follow them.
void bidiagonal(const Residuals& member) {
  const Index m = member.m;
  const Index n = member.n;
  const bool is_partial = member.call.has("k");
  const Index k = is_partial ? member.k : smaller(m, n);
  const Dense stored = member.out("A");
  const Dense q = product_of(stored, member.out("tauq"), k, m < n ? 1 : 0);
  const Dense p = product_of(stored.adjoint(), member.out("taup"), k, m < n ? 0 : 1);
  Dense b = Dense::diagonal(m, n, member.out("D")) +
            Dense::diagonal(m, n, member.out("E").first(1, smaller(k, smaller(m, n) - 1)), m < n ? -1 : 1);
  if (is_partial && k < smaller(m, n)) {
    const Dense rest = stored.after(k, k) - stored.block(k, 0, m - k, k) * member.out("Y").after(k, 0).adjoint() -
                       member.out("X").after(k, 0) * stored.block(0, k, k, n - k);
    for (Index j = k; j < n; ++j) {
      for (Index i = k; i < m; ++i) b(i, j) = rest(i - k, j - k);
    }
  }
  member.orthonormal("Q", q);
  member.orthonormal("P", p);
  member.close("Q B P^H = A", q * b * p.adjoint(), member.in("A"));
}

/// The same for sytrd.
void tridiagonal(const Residuals& member) {
  const Index n = member.n;
  const bool is_partial = member.call.has("k");
  const Index k = is_partial ? member.k : n;
  const Turn turn = of_triangle(member);
  const Dense stored = turn(member.out("A"));
  const Dense q = product_of(stored, turn.list(member.out("tau")), k, 1);
  Dense t = Dense::diagonal(n, n, turn.list(member.out("E")).first(1, smaller(k, n - 1)), -1);
  for (Index j = 0; j < k; ++j) t(j, j) = is_partial ? stored(j, j) : turn.list(member.out("D"))[j];
  if (k < n) {
    const Dense update = stored.block(k, 0, n - k, k) * turn(member.out("W")).after(k, 0).adjoint();
    const Dense rest = stored.after(k, k) - update - update.adjoint();
    for (Index j = k; j < n; ++j) {
      for (Index i = j; i < n; ++i) t(i, j) = rest(i - k, j - k);
    }
  }
  member.orthonormal("Q", q);
  member.close("Q T Q^H = A", q * t.mirrored('L') * q.adjoint(), turn(member.in("A").mirrored(member.uplo)));
}

void larfg(const Residuals& member) {
  if (member.n == 0) return;
  const auto joined = [&](Value head, const Dense& tail) {
    Dense column(member.n, 1);
    column(0, 0) = head;
    std::ranges::copy(tail.elements, column.elements.begin() + 1);
    return column;
  };
  const Dense h = product_of(joined(1, member.out("x")), member.out("tau"), 1);
  member.orthonormal("H", h);
  member.close("H^H x", h.adjoint() * joined(member.in("alpha")[0], member.in("x")),
               joined(member.out("alpha")[0].real(), {0, 0}));
}

void larf(const Residuals& member) {
  const Dense x = member.in("x").op('T');
  if (x.rows > 0) multiplying(member, Dense::identity(x.rows) - member.in("alpha")[0] * x * x.adjoint(), "A");
}

/// larft and larfb, where H = I - V T V^H.
void block(const Residuals& member, bool applies) {
  if (member.n == 0 || (applies && member.m == 0)) return;
  const Turn turn{member.call.letter("storev") == 'R', member.call.letter("direct") == 'B'};
  const Dense stored = turn(member.in("V"));
  const Dense v = turn.list(stored.triangle('L', true));
  const Dense t = (applies ? member.in("T") : member.out("T")).triangle(turn.backwards ? 'L' : 'U');
  const Dense h = Dense::identity(v.rows) - v * t * v.adjoint();
  if (applies) return multiplying(member, h, "A");
  member.close("I - V T V^H", h, turn.list(product_of(stored, turn.list(member.in("tau")), member.k)), 1 + h.norm());
}

}  // namespace

bool judge_reflections(const Residuals& member) {
  const std::string_view name = member.routine;
  if (name == "geqrf" || name == "gelqf" || name == "geqlf" || name == "gerqf") {
    factorisation(member, Turn::named(name.substr(2, 2)));
  } else if (name.starts_with("org")) {
    forming(member, name.substr(3));
  } else if (name.starts_with("orm")) {
    multiplying(member, given_product(member, name.substr(3)), "C");
  } else if (name == "gebrd" || name == "labrd") {
    bidiagonal(member);
  } else if (name == "sytrd" || name == "latrd") {
    tridiagonal(member);
  } else if (name == "larfg") {
    larfg(member);
  } else if (name == "larf") {
    larf(member);
  } else if (name == "larft" || name == "larfb") {
    block(member, name == "larfb");
  } else if (name == "lacgv") {
    member.close("x", member.out("x"), member.in("x").adjoint().op('T'), 0);
  } else {
    return false;
  }
  return true;
}

}  // namespace sheaf::harness
