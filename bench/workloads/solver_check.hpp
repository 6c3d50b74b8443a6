// Checks a member's decomposition by its product with a random vector.
#pragma once

#include <cmath>
#include <limits>
#include <numeric>

#include "device.hpp"
#include "peers/solvers.hpp"

namespace sheaf::bench {

template <class T>
struct Decomposed {
  using Vector = std::vector<double>;
  enum class Part { all, upper, lower, below };

  Solver solver;
  Index n;
  const T* given;
  std::vector<T> a;
  std::vector<T> values;
  std::vector<int> pivots;
  std::vector<T> u;
  std::vector<T> v;

  bool is_correct() const {
    const Vector x = random_period<double>(2, static_cast<int>(n));
    const bool is_symmetric = solver == Solver::potrf || solver == Solver::syevd;
    Vector wanted = times(given, x, is_symmetric ? Part::lower : Part::all);
    if (is_symmetric) wanted = plus(wanted, times(given, x, Part::below, true));
    // The product itself could be small by chance.
    const double size = norm(x) * std::sqrt(static_cast<double>(solver == Solver::potrf ? n * n : n));
    if (solver == Solver::potrf)
      return is_near(times(a.data(), times(a.data(), x, Part::lower, true), Part::lower), wanted, size);
    if (solver == Solver::getrf) return is_near(lu_times(x), wanted, size);
    if (solver == Solver::geqrf) return is_near(qr_times(x), wanted, size);
    const T* const left = solver == Solver::syevd ? a.data() : u.data();
    const T* const right = solver == Solver::syevd ? a.data() : v.data();
    const auto gives_a = [&](bool transposes) {
      Vector y = times(right, x, Part::all, transposes);
      for (Index i = 0; i < n; ++i) y[i] *= values[i];
      return is_near(times(left, y), wanted, size);
    };
    const auto is_orthogonal = [&](const T* q) { return is_near(times(q, times(q, x, Part::all, true)), x, norm(x)); };
    return (gives_a(true) || (solver == Solver::gesvdj && gives_a(false))) && is_orthogonal(left) &&
           is_orthogonal(right);
  }

 private:
  static double norm(const Vector& x) { return std::sqrt(std::inner_product(x.begin(), x.end(), x.begin(), 0.0)); }

  static Vector plus(Vector x, const Vector& y, double factor = 1) {
    for (std::size_t i = 0; i < x.size(); ++i) x[i] += factor * y[i];
    return x;
  }

  bool is_near(const Vector& found, const Vector& wanted, double size) const {
    return norm(plus(found, wanted, -1)) <= 200 * std::sqrt(n) * std::numeric_limits<T>::epsilon() * size;
  }

  Vector times(const T* matrix, const Vector& x, Part part = Part::all, bool transposes = false) const {
    Vector y(n);
    for (Index j = 0; j < n; ++j) {
      const Index end = part == Part::upper ? j + 1 : n;
      for (Index i = part == Part::lower ? j : part == Part::below ? j + 1 : 0; i < end; ++i) {
        y[transposes ? j : i] += matrix[i + j * n] * x[transposes ? i : j];
      }
    }
    return y;
  }

  Vector lu_times(const Vector& x) const {
    Vector y = times(a.data(), x, Part::upper);
    y = plus(y, times(a.data(), y, Part::below));
    for (Index i = n - 1; i >= 0; --i) {
      if (pivots[i] <= i || pivots[i] > n) throw std::runtime_error("getrf has given a pivot that is no later row");
      std::swap(y[i], y[pivots[i] - 1]);
    }
    return y;
  }

  Vector qr_times(const Vector& x) const {
    Vector y = times(a.data(), x, Part::upper);
    for (Index j = n - 1; j >= 0; --j) {
      const T* const column = &a[j * n];
      const double factor = values[j] * std::inner_product(column + j + 1, column + n, y.data() + j + 1, y[j]);
      y[j] -= factor;
      for (Index i = j + 1; i < n; ++i) y[i] -= factor * column[i];
    }
    return y;
  }
};

}  // namespace sheaf::bench
