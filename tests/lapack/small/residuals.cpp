// A residual R is not formed. Its product with vectors of random signs has about the norm of R, and takes only n^2
// operations.
#include "residuals.hpp"

#include <cmath>

namespace sheaf::test::small {
namespace {

/// LAPACK's own tests allow 30 unit roundoffs for each row. These allow that for each square root of a row, except in
/// the orders that only a vendor takes: on a matrix of ones, its error and LAPACK's grow with the order itself.
constexpr double most_epsilons = 15;

double growth_at(Index order) { return order < 512 ? std::sqrt(order) : static_cast<double>(order); }

/// Two columns, whose rows have a norm near 1.
Matrix probes(Index n) {
  Random random(3);
  return {n, 2, [&](Index, Index) { return (random.coin() ? 0.7 : -0.7) + 0.2 * random.real<double>(); }};
}

class Judge {
 public:
  Judge(const Job& job, Index member)
      : job_(job), given_(job.before(member)), found_(job.after(member)), exponent_(exponent_of(given_.a)) {}

  void judge() const {
    if (job_.routine.task != Task::lu) {
      EXPECT_EQ(found_.info, 0);
    }
    switch (job_.routine.task) {
      case Task::cholesky:
        return cholesky();
      case Task::lu:
        return lu();
      case Task::qr:
        return qr();
      case Task::solve:
      case Task::least_squares:
        return solution();
      case Task::invert:
        return inverse();
      case Task::eigen:
        return eigen();
      case Task::svd:
        return svd();
    }
  }

  void expect_values_near(const Matrix& wanted) const {
    expect_small("values", lowered(found_.values - wanted, exponent_), norm(lowered(wanted, exponent_)), exponent_);
  }

 private:
  /// The residual has been divided by 2^exponent. Subnormal numbers have fewer digits.
  void expect_small(const char* what, const Matrix& residual, double size, int exponent = 0) const {
    const Precision precision = job_.settings.precision;
    const double epsilon = precision.epsilon() * (1 + std::ldexp(1.0, 1 - precision.top_exponent() - exponent));
    const double error = norm(residual);
    const double epsilons = error == 0 ? 0 : error / size / epsilon / growth_at(std::max(job_.m, job_.n));
    EXPECT_LE(epsilons, most_epsilons) << what;
  }

  void expect_orthonormal(const char* what, const Matrix& q) const {
    const Matrix x = probes(q.columns);
    expect_small(what, adjoint(adjoint(q * x) * q) - x, norm(x));
  }

  /// The error in each row and column is relative to its own diagonal element.
  void cholesky() const {
    const Index n = job_.n;
    const Matrix stored = job_.triangle() == 'U' ? found_.a : adjoint(found_.a);
    std::vector<int> halves(n);
    for (Index i = 0; i < n; ++i) {
      halves[i] = std::ilogb(given_.a(i, i).real()) / 2;
      EXPECT_TRUE(stored(i, i).real() > 0 && stored(i, i).imag() == 0) << stored(i, i);
    }
    const Matrix a = lowered(adjoint(lowered(given_.a, halves)), halves);
    const Matrix u = lowered({n, n, [&](Index i, Index j) { return i <= j ? stored(i, j) : 0; }}, halves);
    const Matrix x = probes(n);
    expect_small("A - U^H U", a * x - adjoint(adjoint(u * x) * u), norm(a), 2 * std::ranges::min(halves));
  }

  /// In this factorisation and the next, the error in each column is relative to its own size.
  void lu() const {
    const Index k = std::min(job_.m, job_.n);
    const std::vector<int> exponents = column_exponents(given_.a);
    const Matrix a = lowered(given_.a, exponents);
    const Matrix l{job_.m, k, [&](Index i, Index j) { return i > j ? found_.a(i, j) : i == j ? 1 : 0; }};
    const Matrix x = probes(job_.n);
    Matrix swapped = a * x;
    int first_zero = 0;
    for (Index i = 0; i < k; ++i) {
      if (first_zero == 0 && found_.a(i, i) == 0.0) first_zero = static_cast<int>(i + 1);
      const Index other = found_.pivots.rows > 0 ? static_cast<Index>(found_.pivots(i).real()) - 1 : i;
      ASSERT_TRUE(other >= i && other < job_.m) << "pivot " << i << " is " << other + 1;
      for (Index j = 0; j < x.columns; ++j) std::swap(swapped(i, j), swapped(other, j));
    }
    EXPECT_EQ(found_.info, first_zero);
    expect_small("P A - L U", swapped - l * (upper_factor(k, exponents) * x), norm(a), std::ranges::min(exponents));
    if (found_.pivots.rows == 0) return;
    // A complex pivot is chosen by the sum of its parts.
    const double most = (job_.settings.precision.is_complex() ? 2 : 1) * (1 + 8 * job_.settings.precision.epsilon());
    EXPECT_TRUE(std::ranges::all_of(l.elements, [&](Number y) {
      return y.real() * y.real() + y.imag() * y.imag() <= most;
    })) << "a pivot is not its column's largest";
  }

  void qr() const {
    const Index m = job_.m;
    const Index k = std::min(m, job_.n);
    const std::vector<int> exponents = column_exponents(given_.a);
    const Matrix a = lowered(given_.a, exponents);
    const Matrix x = probes(job_.n);
    const Matrix y = probes(m);
    Matrix product = upper_factor(m, exponents) * x;
    Matrix there_and_back = y;
    for (Index step = 0; step < 2 * k; ++step) {
      const Index j = step < k ? k - 1 - step : step - k;
      const Matrix v{m, 1, [&](Index i, Index) { return i > j ? found_.a(i, j) : i == j ? 1 : 0; }};
      reflect(v, step < k ? found_.tau(j) : std::conj(found_.tau(j)), there_and_back);
      if (step < k) reflect(v, found_.tau(j), product);
      EXPECT_EQ(found_.a(j, j).imag(), 0);
    }
    expect_small("A - Q R", a * x - product, norm(a), std::ranges::min(exponents));
    expect_small("I - Q^H Q", there_and_back - y, norm(y));
  }

  Matrix upper_factor(Index rows, const std::vector<int>& exponents) const {
    return lowered({rows, job_.n, [&](Index i, Index j) { return i <= j ? found_.a(i, j) : 0; }}, exponents);
  }

  void solution() const {
    Matrix a = lowered(given_.a, exponent_);
    if (job_.option(0) == 'C') a = adjoint(a);
    if (job_.option(0) == 'T') a = {a.columns, a.rows, [&](Index i, Index j) { return a(j, i); }};
    const Matrix mix = probes(job_.settings.nrhs);
    const Matrix b = lowered(corner(given_.b, a.rows, mix.rows), exponent_) * mix;
    const Matrix x = corner(found_.b, a.columns, mix.rows);
    const Matrix residual = b - a * (x * mix);
    const double size = norm(a) * norm(x) + norm(b);
    if (a.rows <= a.columns) return expect_small("B - A X", residual, size, exponent_);
    expect_small("A^H (B - A X)", adjoint(residual) * a, norm(a) * size, exponent_);
  }

  /// A stable method keeps only one of the two residuals small.
  void inverse() const {
    const Matrix& stored = found_.b.rows > 0 ? found_.b : found_.a;
    const Matrix a = lowered(given_.a, exponent_);
    const Matrix inverse =
        lowered(job_.routine.takes_triangle() ? mirrored(stored, job_.triangle()) : stored, -exponent_);
    const Matrix x = probes(job_.n);
    const Matrix right = a * (inverse * x) - x;
    const Matrix left = adjoint(x) * inverse * a - adjoint(x);
    expect_small("I - A X or I - X A", norm(left) < norm(right) ? left : right, norm(a) * norm(inverse));
  }

  /// The values times x, at the scale of 1.
  Matrix weighted(const Matrix& x) const {
    const Matrix values = lowered(found_.values, exponent_);
    return {x.rows, x.columns, [&](Index i, Index j) { return values(i) * x(i, j); }};
  }

  void eigen() const {
    EXPECT_TRUE(std::ranges::is_sorted(found_.values.elements, {}, [](Number x) { return x.real(); }));
    if (job_.option(0) == 'N') return;
    const Matrix a = lowered(given_.a, exponent_);
    const Matrix x = probes(job_.n);
    expect_small("A Z - Z W", a * (found_.a * x) - found_.a * weighted(x), norm(a), exponent_);
    expect_orthonormal("Z", found_.a);
  }

  void svd() const {
    const Index k = found_.values.rows;
    EXPECT_TRUE(std::ranges::is_sorted(found_.values.elements, {}, [](Number x) { return -x.real(); }));
    EXPECT_GE(found_.values(k - 1).real(), 0);
    const Matrix a = lowered(given_.a, exponent_);
    const Matrix u = job_.option(0) == 'O' ? corner(found_.a, job_.m, k) : found_.u;
    const Matrix v = adjoint(job_.option(1) == 'O' ? corner(found_.a, k, job_.n) : found_.v);
    if (u.columns > 0) expect_orthonormal("U", u);
    if (v.columns > 0) expect_orthonormal("V", v);
    if (u.columns > 0 && v.columns > 0) {
      const Matrix x = probes(job_.n);
      const Matrix product = corner(u, job_.m, k) * weighted(adjoint(adjoint(x) * corner(v, job_.n, k)));
      return expect_small("A - U S V^H", a * x - product, norm(a), exponent_);
    }
    if (u.columns + v.columns == 0) return;
    // A stretches each vector by its value.
    const Matrix images = v.columns > 0 ? a * v : adjoint(a) * u;
    const Matrix lengths{k, 1, [&](Index j, Index) {
                           return norm({images.rows, 1, [&](Index i, Index) { return images(i, j); }});
                         }};
    expect_small("S - |A V|", lengths - lowered(found_.values, exponent_), norm(a), exponent_);
  }

  const Job& job_;
  Member given_;
  Member found_;
  int exponent_;
};

}  // namespace

void expect_right(const Job& job, Index member) {
  SCOPED_TRACE(job.describe() + ", in member " + std::to_string(member));
  Judge(job, member).judge();
}

void expect_right(const Routine& routine, const Settings& settings, const std::vector<Matrix>& matrices) {
  const auto goes_on = [&](Index member) { return member < std::ssize(matrices) && !testing::Test::HasFailure(); };
  Job job(routine, settings, matrices);
  job.run();
  for (Index member = 0; goes_on(member); ++member) expect_right(job, member);
  if (!routine.is_spectral() || settings.options.find('N') == std::string_view::npos) return;

  Job full(routine, {settings.precision, routine.variants[0]}, matrices);
  full.run();
  SCOPED_TRACE(job.describe());
  for (Index member = 0; goes_on(member); ++member) {
    expect_right(full, member);
    Judge(job, member).expect_values_near(full.after(member).values);
  }
}

}  // namespace sheaf::test::small
