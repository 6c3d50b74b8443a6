#include "support/products.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

extern "C" void dgemm_(const char* op_a, const char* op_b, const int* m, const int* n, const int* k,
                       const double* alpha, const double* a, const int* lda, const double* b, const int* ldb,
                       const double* beta, double* c, const int* ldc, std::size_t, std::size_t);

namespace sheaf::test {
namespace {

template <class T>
std::vector<double> widened(const std::vector<T>& values, bool magnitudes) {
  std::vector<double> wide(values.begin(), values.end());
  if (magnitudes) std::ranges::transform(wide, wide.begin(), [](double value) { return std::abs(value); });
  return wide;
}

/// The products in double precision, or those of the magnitudes of everything.
template <class T>
std::vector<double> reference(const Products<T>& products, bool magnitudes) {
  const auto a = widened(products.a, magnitudes);
  const auto b = widened(products.b, magnitudes);
  auto c = widened(products.c, magnitudes);
  const auto scalars = widened<T>({products.layout.alpha, products.layout.beta}, magnitudes);
  for (const auto& [shape, in_a, in_b, in_c] : products.members) {
    dgemm_(&products.layout.op_a, &products.layout.op_b, &shape.m, &shape.n, &shape.k, scalars.data(),
           a.data() + in_a.offset, &in_a.ld, b.data() + in_b.offset, &in_b.ld, &scalars[1], c.data() + in_c.offset,
           &in_c.ld, 1, 1);
  }
  return c;
}

/// Each of k + 2 operations rounds once, here and in the reference, and a product may underflow.
template <class T>
double bound(int k, double magnitude) {
  const double rounding = (std::numeric_limits<T>::epsilon() + std::numeric_limits<double>::epsilon()) / 2;
  return (k + 2) * (rounding * magnitude + std::numeric_limits<T>::denorm_min());
}

bool agrees(double found, double expected, double tolerance) {
  if (std::isnan(expected)) return std::isnan(found);
  return std::isinf(expected) ? found == expected : std::abs(found - expected) <= tolerance;
}

}  // namespace

template <class T>
Products<T>::Products(const Layout& chosen, const std::vector<Shape>& shapes, Random& random, bool shared_lda)
    : layout(chosen), a(chosen.lead, nan<T>), b(a), c(a) {
  const auto append = [&](std::vector<T>& array, int rows, int columns, int least_ld, bool is_read) {
    const int unit = layout.ld_unit;
    const Place place{std::ssize(array) + layout.gap,
                      (std::max(least_ld, 1) + layout.ld_extra + unit - 1) / unit * unit};
    array.resize(place.offset + Index{place.ld} * columns, nan<T>);
    for (Index j = 0; j < columns && is_read; ++j) {
      for (Index i = 0; i < rows; ++i) array[place.offset + i + j * place.ld] = random.real<T>();
    }
    return place;
  };
  const int deepest = std::ranges::max(shapes, {}, &Shape::k).k;
  for (const auto& [m, n, k] : shapes) {
    const bool reads = layout.alpha != 0;
    members.push_back(
        {{m, n, k},
         layout.op_a == 'N' ? append(a, m, k, m, reads) : append(a, k, m, shared_lda ? deepest : k, reads),
         layout.op_b == 'N' ? append(b, k, n, k, reads) : append(b, n, k, n, reads),
         append(c, m, n, m, layout.beta != 0)});
  }
  for (std::vector<T>* array : {&a, &b, &c}) array->resize(array->size() + layout.gap + 1, nan<T>);
}

template <class T>
testing::AssertionResult Products<T>::match(const std::vector<T>& result) const {
  const auto expected = reference(*this, false);
  const auto magnitudes = reference(*this, true);
  std::vector<T> outside = result;
  for (const Member& member : members) {
    for (Index j = 0; j < member.shape.n; ++j) {
      for (Index i = 0; i < member.shape.m; ++i) {
        const Index at = member.c.offset + i + j * member.c.ld;
        if (!agrees(result[at], expected[at], bound<T>(member.shape.k, magnitudes[at]))) {
          return testing::AssertionFailure()
                 << "element (" << i << ", " << j << ") of member " << &member - members.data() << " is " << result[at]
                 << ", not " << expected[at] << "; " << member.shape.m << " x " << member.shape.n << " x "
                 << member.shape.k << ' ' << layout.op_a << layout.op_b << ", alpha " << layout.alpha << ", beta "
                 << layout.beta << ", lda " << member.a.ld << ", gap " << layout.gap << ", lead " << layout.lead;
        }
        outside[at] = c[at];
      }
    }
  }
  if (std::memcmp(outside.data(), c.data(), c.size() * sizeof(T)) == 0) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "memory outside C's matrices was written";
}

template class Products<float>;
template class Products<double>;

}  // namespace sheaf::test
