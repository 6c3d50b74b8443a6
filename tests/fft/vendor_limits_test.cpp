// Transforms past 65,535 and past 2^20 in each dimension and in the batch. Every element is checked.
#include <complex>
#include <numbers>

#include "fft/calls.hpp"

namespace sheaf::test {
namespace {

using Number = std::complex<double>;

struct Transform {
  Domain domain;
  std::vector<int> sizes;
  int batch;
};

/// A member is an impulse at (1, 1, 1), and so its spectrum is a product of each dimension's roots of unity.
std::vector<Number> spectrum_of_impulse(const std::vector<int>& sizes, bool is_halved) {
  std::vector<Number> spectrum{1};
  for (const int& n : sizes) {
    std::vector<Number> roots(is_halved && &n == &sizes.back() ? n / 2 + 1 : n);
    for (int k = 0; k < std::ssize(roots); ++k) roots[k] = std::polar(1.0, -2 * std::numbers::pi * k / n);
    std::vector<Number> next;
    next.reserve(spectrum.size() * roots.size());
    for (const Number outer : spectrum) {
      for (const Number root : roots) next.push_back(outer * root);
    }
    spectrum = std::move(next);
  }
  return spectrum;
}

/// The reals of a batch in which each member is a multiple of `member`.
template <class T>
std::vector<T> multiples(const std::vector<Number>& member, bool is_real, int batch) {
  std::vector<T> reals;
  reals.reserve(member.size() * 2 * batch);
  for (int i = 0; i < batch; ++i) {
    for (const Number value : member) {
      reals.push_back(static_cast<T>((1 + i % 7) * value.real()));
      if (!is_real) reals.push_back(static_cast<T>((1 + i % 7) * value.imag()));
    }
  }
  return reals;
}

template <class T>
testing::AssertionResult is_right(Transform transform) {
  const bool is_real = transform.domain != Domain::complex;
  Index points = 1;
  Index at = 0;
  for (const int n : transform.sizes) points *= n, at = at * n + 1;
  std::vector<Number> impulse(points);
  impulse[at] = 1;
  std::vector<T> input = multiples<T>(impulse, is_real, transform.batch);
  std::vector<T> expected = multiples<T>(spectrum_of_impulse(transform.sizes, is_real), false, transform.batch);
  if (transform.domain == Domain::to_real) std::swap(input, expected);

  const DeviceArray<T> in(input);
  const DeviceArray<T> out(std::ssize(expected));
  ok(hipMemset(out.get(), 0xff, expected.size() * sizeof(T)));
  const Plan plan;
  ok(hipfftMakePlanMany(plan, static_cast<int>(transform.sizes.size()), transform.sizes.data(), nullptr, 1, 0, nullptr,
                        1, 0, type_of<T>(transform.domain), transform.batch, nullptr));
  ok(execute(plan, transform.domain, in.get(), out.get()));
  const std::vector<T> found = out.host();
  const double scale = transform.domain == Domain::to_real ? 1 / static_cast<double>(points) : 1;
  const double bound = 7 * 4 * std::numeric_limits<T>::epsilon() * std::log2(2 * points);  // A few u log n.
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (std::abs(scale * found[i] - expected[i]) <= bound) continue;
    return testing::AssertionFailure() << "real " << i << " is " << scale * found[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

/// Makes the batch long, and then each dimension.
void check_rank(int rank, int size) {
  for (int axis = -1; axis < rank; ++axis) {
    SCOPED_TRACE(testing::Message() << "rank " << rank << ", size " << size << ", axis " << axis);
    std::vector<int> sizes(rank, 2);
    int batch = 1;
    (axis < 0 ? batch : sizes[axis]) = size;
    for (const Domain domain : {Domain::complex, Domain::from_real, Domain::to_real}) {
      EXPECT_TRUE(is_right<float>({domain, sizes, batch})) << "type " << type_of<float>(domain);
      EXPECT_TRUE(is_right<double>({domain, sizes, batch})) << "type " << type_of<double>(domain);
    }
  }
}

TEST(VendorLimitsFft, Past65535) {
  for (const int rank : {1, 2, 3}) check_rank(rank, 65'610);
}

TEST(VendorLimitsFft, Past2To20) {
  if (on_cpu()) GTEST_SKIP() << "it is for the grids of a GPU";
  for (const int rank : {1, 2, 3}) check_rank(rank, 1'049'760);
}

// These take another algorithm.
TEST(VendorLimitsFft, OfPrimeSizes) {
  check_rank(1, 65'537);
  if (!on_cpu()) check_rank(1, 1'048'583);
}

}  // namespace
}  // namespace sheaf::test
