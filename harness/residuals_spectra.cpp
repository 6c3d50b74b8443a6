// Eigenproblems and singular value decompositions. The values are held against reference LAPACK's.
#include "harness/residuals.hpp"

namespace sheaf::harness {
namespace {

Dense as_row(const std::vector<double>& values) {
  Dense row(1, std::ssize(values));
  std::ranges::copy(values, row.elements.begin());
  return row;
}

Dense square(const Dense& values) { return Dense::diagonal(values.columns, values.columns, values); }

Dense eigenvalues(const Residuals& member, Dense a) {
  std::vector<double> values(a.rows);
  if (a.rows == 0) return as_row(values);
  if (member.call.has("itype")) {
    Dense b = member.in("B");
    member.lapack("zhegv", Index{member.call.letter("itype") - '0'}, 'N', member.uplo, a.rows, a, a.rows, b, a.rows,
                  values);
  } else {
    member.lapack("zheev", 'N', 'L', a.rows, a, a.rows, values);
  }
  return as_row(values);
}

Dense singular_values(const Residuals& member, Dense a) {
  std::vector<double> values(smaller(a.rows, a.columns));
  Dense unused(1, 1);
  if (!values.empty())
    member.lapack("zgesvd", 'N', 'N', a.rows, a.columns, a, a.rows, values, unused, Index{1}, unused, Index{1});
  return as_row(values);
}

/// Holds the values that the call has found against those that it selects from the whole spectrum, and returns them.
Dense selected(const Residuals& member, const Dense& all, const Dense& found) {
  const Call& call = member.call;
  const char range = call.has("erange") ? call.letter("erange") : call.letter("srange");
  std::vector<double> wanted;
  for (Index i = 0; i < (call.has("rank") ? call["rank"] : all.columns); ++i) {
    const double value = all[i].real();
    if (range == 'I' && (i + 1 < call["il"] || i + 1 > call["iu"])) continue;
    if (range == 'V' && (value < call.scalar("vl").real() || value > call.scalar("vu").real())) continue;
    wanted.push_back(value);
  }
  for (const char* name : {"nev", "nsv"}) {
    if (call.has(name)) member.require(member.number(name) == std::ssize(wanted), "the number of values is wrong");
  }
  Dense values = found.first(1, std::ssize(wanted));
  member.close("the values", values, as_row(wanted), all.norm());
  if (call.has("ifail") && member.out("ifail").columns > 0)
    member.require(member.out("ifail").first(1, values.columns).norm() == 0, "ifail is not zero");
  return values;
}

void eigenproblem(const Residuals& member) {
  const Call& call = member.call;
  const Dense a = member.in("A").mirrored(member.uplo);
  const Dense values = selected(member, eigenvalues(member, a), member.out(call.has("W") ? "W" : "D"));
  const char itype = call.letter("itype");
  const Dense b = itype != 0 ? member.in("B").mirrored(member.uplo) : Dense::identity(member.n);
  if (itype != 0) {
    const Dense l = member.out("B").op(member.uplo == 'L' ? 'N' : 'C');
    member.close("the factor of B", l * l.adjoint(), b);
  }
  if (call.letter("evect") == 'N') return member.close("A", member.out("A").mirrored(member.uplo), a, 0);

  const Dense z = member.out(call.has("Z") ? "Z" : "A").first(member.n, values.columns);
  const Dense az = a * z;
  const Dense zw = z * square(values);
  const double scale = a.norm() * z.norm() * (itype != 0 ? 4 : 1);  // That bounds the condition number of B.
  if (itype == 0) {
    member.close("A Z = Z W", az, zw, scale);
    return member.orthonormal("Z", z);
  }
  member.close("the residual",
               itype == '1'   ? az
               : itype == '2' ? a * (b * z)
                              : b * az,
               itype == '1' ? b * zw : zw, scale);
  if (itype == '3') return member.close("Z^H A Z = W", z.adjoint() * az, square(values), scale);
  member.close("Z^H B Z = I", z.adjoint() * (b * z), Dense::identity(values.columns));
}

Dense tridiagonal(const Residuals& member) {
  const Index n = member.n;
  return (Dense::diagonal(n, n, member.in("D")) + Dense::diagonal(n, n, member.in("E"), -1)).mirrored('L');
}

void tridiagonal_eigenproblem(const Residuals& member) {
  const Dense t = tridiagonal(member);
  const Dense values = selected(member, eigenvalues(member, t), member.out(member.call.has("W") ? "W" : "D"));
  const char job = member.call.letter("evect");
  if (job != 'V' && job != 'I') return;
  const bool is_replaced = job == 'I' || (member.routine == "stedc" && member.n == 1);  // As in LAPACK.
  const Dense before = is_replaced ? Dense::identity(member.n) : member.in("C");
  const Dense after = member.out("C");
  const Dense gram = before * before.adjoint();
  member.close("C C^H", after * after.adjoint(), gram);
  member.close("C W C^H", after * square(values) * after.adjoint(), before * t * before.adjoint(),
               gram.norm() * t.norm());
}

void stein(const Residuals& member) {
  if (member.n == 0) return;
  const Dense z = member.out("Z");
  member.orthonormal("Z", z);
  member.close("T z = w z", tridiagonal(member) * z, member.in("W")[0] * z, 4);
  member.require(member.out("ifail")[0] == 0.0, "ifail is not zero");
}

/// U or V may have no columns, or more than there are values.
void singular_vectors(const Residuals& member, const Dense& given, const Dense& values, const Dense& u,
                      const Dense& v) {
  const Index found = values.columns;
  if (found == 0) return;
  const double unit = 1 / given.norm();  // The squares below must not overflow.
  const Dense a = unit * given;
  const Dense s = unit * square(values);
  for (const bool is_left : {true, false}) {
    const Dense& vectors = is_left ? u : v;
    if (vectors.elements.empty()) continue;
    member.orthonormal(is_left ? "U" : "V", vectors);
    const Dense image = a.op(is_left ? 'C' : 'N') * vectors.first(vectors.rows, found);
    member.close("the vectors of one side", image.adjoint() * image, s * s, 1);
  }
  if (u.elements.empty() || v.elements.empty()) return;
  member.close("A V = U S", a * v.first(v.rows, found), u.first(u.rows, found) * s, 1);
}

void svd(const Residuals& member) {
  const Call& call = member.call;
  const Dense a = member.in("A");
  const Dense values = selected(member, singular_values(member, a), member.out("S"));
  const Index order = smaller(member.m, member.n);
  Dense u = call.letter("left_svect") == 'O' ? member.out("A").first(member.m, order) : member.out("U");
  Dense v = call.letter("right_svect") == 'O' ? member.out("A").first(order, member.n) : member.out("V");
  if (call.has("right_svect")) v = v.adjoint();
  for (Dense* vectors : {&u, &v}) {
    if (call.has("nsv") && !vectors->elements.empty()) *vectors = vectors->first(vectors->rows, values.columns);
  }
  singular_vectors(member, a, values, u, v);
}

Dense bidiagonal(const Residuals& member) {
  const Index n = member.n;
  return Dense::diagonal(n, n, member.in("D")) + Dense::diagonal(n, n, member.in("E"), member.uplo == 'U' ? 1 : -1);
}

/// With B = Q S P^H, the outputs are U Q, P^H V and Q^H C.
void bdsqr(const Residuals& member) {
  const Dense b = bidiagonal(member);
  const Dense s = square(selected(member, singular_values(member, b), member.out("D")));
  const Dense u = member.in("U");
  const Dense v = member.in("V");
  const Dense c = member.in("C");
  const auto squared = [](const Dense& matrix) { return matrix.adjoint() * matrix; };
  member.close("U", squared(member.out("U").adjoint()), squared(u.adjoint()));
  member.close("V", squared(member.out("V")), squared(v));
  member.close("C", squared(member.out("C")), squared(c));
  if (v.rows > 0)
    member.close("U S V", member.out("U") * s * member.out("V"), u * b * v, u.norm() * b.norm() * v.norm());
  if (c.rows > 0) member.close("U C", member.out("U") * member.out("C"), u * c, u.norm() * c.norm());
}

void bdsvdx(const Residuals& member) {
  const Index n = member.n;
  const Dense b = bidiagonal(member);
  const Dense values = selected(member, singular_values(member, b), member.out("S"));
  if (member.call.letter("svect") == 'N') return;
  const Dense z = member.out("Z");
  singular_vectors(member, b, values, z.first(n, values.columns), z.block(n, 0, n, values.columns));
}

}  // namespace

bool judge_spectra(const Residuals& member) {
  const std::string_view name = member.routine;
  if (name.starts_with("syev") || name.starts_with("sygv")) {
    eigenproblem(member);
  } else if (name == "stein") {
    stein(member);
  } else if (name.starts_with("ste")) {
    tridiagonal_eigenproblem(member);
  } else if (name.starts_with("gesvd")) {
    svd(member);
  } else if (name == "bdsqr") {
    bdsqr(member);
  } else if (name == "bdsvdx") {
    bdsvdx(member);
  } else {
    return false;
  }
  return true;
}

}  // namespace sheaf::harness
