// The values that GEMM computes.
#include <cmath>

#include "support/gemm_calls.hpp"

namespace sheaf::test {
namespace {

template <class T>
class Gemm : public testing::Test {};
TYPED_TEST_SUITE(Gemm, Reals, );

/// Between them these reach every kernel of both back ends, with edges in every direction.
const std::vector<Shape> kinds_of_shape{
    {1, 1, 1},       {3, 4, 2},      {7, 7, 7},    {13, 16, 11},  {21, 30, 40},   {32, 32, 33},  {35, 9, 35},
    {8, 64, 8},      {2, 301, 150},  {3, 2, 700},  {24, 200, 90}, {61, 70, 130},  {274, 91, 67}, {700, 3, 50},
    {150, 270, 531}, {24, 500, 130}, {5, 6, 9001}, {2, 1, 40000}, {3, 70, 9},     {7, 7, 60},    {19, 20, 18},
    {23, 22, 21},    {15, 47, 33},   {63, 13, 9},  {61, 15, 40},  {101, 11, 10},  {11, 101, 10}, {21, 50, 11},
    {39, 37, 35},    {47, 49, 33},   {77, 79, 34}, {91, 70, 33},  {141, 125, 67}, {101, 9, 3},   {8, 15, 60},
    {2, 1, 33},      {2, 2, 5},      {1, 7, 16}};

/// Each kind with the gap between its columns. A GPU has other kernels for modest members that have none.
std::vector<std::pair<Shape, int>> kinds_with_gaps() {
  std::vector<std::pair<Shape, int>> all;
  for (const Shape& shape : kinds_of_shape) {
    all.emplace_back(shape, 0);
    if (std::max({shape.m, shape.n, shape.k}) < 150) all.emplace_back(shape, 1);
  }
  return all;
}

template <class T>
void check_random_shapes(int trials, int most_members, Shape largest) {
  Random random(largest.m);
  for (int trial = 0; trial < trials; ++trial) {
    const Shape shape{random.integer(1, largest.m), random.integer(1, largest.n), random.integer(0, largest.k)};
    const auto layout = random_layout<T>(random);
    const Products<T> products(layout, std::vector(random.integer(1, most_members), shape), random);
    ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << "trial " << trial;
  }
}

/// Small members also come as three, which a GPU takes together if they lie end to end.
std::vector<std::vector<Shape>> batches_of(const Shape& shape) {
  if (std::max({shape.m, shape.n, shape.k}) > 64) return {{shape}};
  return {{shape}, {shape, shape, shape}};
}

TYPED_TEST(Gemm, TinyShapes) { check_random_shapes<TypeParam>(200, 70, {5, 5, 5}); }
TYPED_TEST(Gemm, SmallShapes) { check_random_shapes<TypeParam>(500, 9, {50, 50, 70}); }
TYPED_TEST(Gemm, MediumShapes) { check_random_shapes<TypeParam>(60, 2, {310, 310, 310}); }
TYPED_TEST(Gemm, FewRows) { check_random_shapes<TypeParam>(100, 3, {9, 900, 300}); }
TYPED_TEST(Gemm, FewColumns) { check_random_shapes<TypeParam>(60, 3, {900, 9, 300}); }
TYPED_TEST(Gemm, DeepShapes) { check_random_shapes<TypeParam>(60, 3, {7, 7, 30000}); }

// The CPU chooses its vectors by the rows that are left over, and takes 768 or 1,536 rows at a time if k is below 5.
TYPED_TEST(Gemm, EveryHeightWithFewTerms) {
  Random random;
  for (const int above : {0, 760, 1530}) {
    for (int m = above + 1; m <= above + (above == 0 ? 100 : 30); ++m) {
      for (int k = 1; k <= 5; ++k) {
        const Products<TypeParam> products(random_layout<TypeParam>(random), std::vector(2, Shape{m, 9, k}), random);
        ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << m << " rows, " << k << " terms";
      }
    }
  }
}

// The CPU takes up to four rows of a transposed A as dot products, from a k of eight vectors on.
TYPED_TEST(Gemm, FewTransposedRowsAtEveryDepth) {
  Random random;
  for (int m = 1; m <= 5; ++m) {
    for (int k = 15; k <= 145; ++k) {
      auto layout = random_layout<TypeParam>(random);
      layout.op_a = 'T';
      layout.op_b = 'N';
      const Products<TypeParam> products(layout, std::vector(2, Shape{m, random.integer(1, 9), k}), random);
      ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << m << " rows, " << k << " terms";
    }
  }
}

TYPED_TEST(Gemm, EveryKindOfShapeWithEveryTranspose) {
  Random random;
  for (const auto& [shape, extra] : kinds_with_gaps()) {
    for (const std::string ops : {"NN", "NT", "TN", "TT"}) {
      for (const int unit : {1, 8}) {
        const Products<TypeParam> products({.op_a = ops[0],
                                            .op_b = ops[1],
                                            .alpha = -1.5,
                                            .beta = unit == 1 ? 2.F : 0.F,
                                            .ld_unit = unit,
                                            .ld_extra = extra,
                                            .gap = unit},
                                           {shape, shape}, random);
        ASSERT_TRUE(products.match(multiply(products, random_call(random))));
      }
    }
  }
}

// A GPU has a reduction for each of these sides, from a k that depends on the type.
TYPED_TEST(Gemm, AHandfulOfElementsAroundEachKernelsDepth) {
  Random random;
  for (int m = 1; m <= 4; ++m) {
    for (int n = 1; n <= 4; ++n) {
      for (const int k : {33, 51, 52, 64, 65, 100, 300}) {
        const Products<TypeParam> products(random_layout<TypeParam>(random), std::vector(37, Shape{m, n, k}), random);
        ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << m << " by " << n << " by " << k;
      }
    }
  }
}

// A GPU takes other kernels for these, or gives a block several tiles.
TYPED_TEST(Gemm, BatchesThatFillADevice) {
  Random random;
  for (const auto& [shape, count] : {std::pair<Shape, int>{{139, 17, 69}, 140},
                                     {{190, 257, 51}, 45},
                                     {{141, 120, 41}, 134},
                                     {{7, 5, 70}, 2050},
                                     {{17, 20, 66}, 2050}}) {
    for (const std::string ops : {"NN", "NT", "TN", "TT"}) {
      auto layout = random_layout<TypeParam>(random);
      layout.op_a = ops[0];
      layout.op_b = ops[1];
      layout.alpha = 2;
      const Products<TypeParam> products(layout, std::vector(count, shape), random);
      ASSERT_TRUE(products.match(multiply(products)));
    }
  }
}

// The CPU has other kernels for such a batch, and writes it past its caches if C is aligned. The members' inputs
// overlap, to save memory.
TYPED_TEST(Gemm, AHugeBatchEqualsItsHalves) {
  using T = TypeParam;
  struct Trial {
    Shape shape;
    int gap = 0;
    T beta = 0;
    bool transposes_b = false;
  };
  Random random;
  const Blas handle;
  const T alpha = 3;
  for (const Trial& trial : std::vector<Trial>{{{4, 3, 4}},
                                               {{8, 11, 2}},
                                               {{8, 11, 2}, 1},
                                               {{24, 5, 1}},
                                               {{80, 7, 2}},
                                               {{80, 7, 2}, 1},
                                               {{81, 7, 2}},
                                               {{1600, 3, 4}},
                                               {{16, 43, 40}},
                                               {{27, 27, 27}},
                                               {{32, 32, 32}, 1},
                                               {{48, 27, 30}, 0, -2},
                                               {{112, 37, 20}},
                                               {{64, 36, 20}, 0, 0, true}}) {
    const auto [m, n, k] = trial.shape;
    const Index size = Index{m} * n;
    const auto half = static_cast<int>((65 << 20) / sizeof(T) / ((m + n) * k + size));
    const DeviceArray<T> inputs(random.reals<T>(2 * half + 50 + (m + n) * k));
    const auto in_calls_of = [&, m = m, n = n, k = k](int count) {
      const DeviceArray<T> c(std::vector<T>(2 * size * half + 2, 7));
      for (int first = 0; first < 2 * half; first += count) {
        ok(pick<T>(rocblas_sgemm_strided_batched, rocblas_dgemm_strided_batched)(
            handle, rocblas_operation_none, trial.transposes_b ? rocblas_operation_transpose : rocblas_operation_none,
            m, n, k, &alpha, inputs.get() + first, m, 1, inputs.get() + first + 50, trial.transposes_b ? n : k, 1,
            &trial.beta, c.get() + trial.gap + first * size, m, size, count));
      }
      return c.host();
    };
    EXPECT_TRUE(in_calls_of(2 * half) == in_calls_of(half)) << m << " rows, gap " << trial.gap;
  }
}

TYPED_TEST(Gemm, SeveralCacheBlocksInEveryDirection) {
  Random random;
  for (const Shape shape : {Shape{4500, 40, 300}, {60, 1500, 600}, {2, 9000, 40}, {11, 70, 3000}, {3301, 150, 21}}) {
    for (const char op : {'N', 'T'}) {
      const Products<TypeParam> products({.op_a = op, .op_b = op, .beta = 1, .ld_extra = 1}, {shape}, random);
      ASSERT_TRUE(products.match(multiply(products)));
    }
  }
}

TYPED_TEST(Gemm, ZeroAlphaOnTheDeviceLeavesInputsUnread) {
  Random random;
  for (const auto& [shape, extra] : kinds_with_gaps()) {
    const Products<TypeParam> products({.alpha = 0, .beta = 3, .ld_extra = extra}, {shape, shape}, random);
    ASSERT_TRUE(products.match(multiply(products, {.device_scalars = true})));
  }
}

TYPED_TEST(Gemm, InfinityAndNanStayInTheirRowsAndColumns) {
  using T = TypeParam;
  Random random;
  for (const auto& [shape, extra] : kinds_with_gaps()) {
    for (const char op : {'N', 'T'}) {
      Products<T> products({.op_b = op, .ld_extra = extra}, {shape, shape, shape}, random);
      products.a[(shape.m + extra) * shape.k - extra - 1] = infinity<T>;
      products.b[products.members[1].b.offset] = nan<T>;
      products.a[products.members[2].a.offset] = 0;
      products.b[products.members[2].b.offset] = -infinity<T>;
      ASSERT_TRUE(products.match(multiply(products)));
    }
  }
}

TYPED_TEST(Gemm, TinyAndSubnormalValuesKeepTheirAccuracy) {
  using T = TypeParam;
  Random random;
  for (const auto& [shape, extra] : kinds_with_gaps()) {
    for (const auto& batch : batches_of(shape)) {
      for (const int exponent : {20, 0, -10, -20}) {
        Products<T> products({.ld_extra = extra}, batch, random);
        for (T& value : products.b) value = std::ldexp(value * std::numeric_limits<T>::min(), exponent);
        for (T& value : products.a) value = std::ldexp(value, 60);
        ASSERT_TRUE(products.match(multiply(products)));
      }
    }
  }
}

TYPED_TEST(Gemm, ZeroBetaOverwritesNan) {
  Random random;
  Products<TypeParam> products({}, {{17, 5, 3}}, random);
  std::ranges::fill(products.a, 1);
  std::ranges::fill(products.b, 1);
  EXPECT_EQ(std::ranges::count(multiply(products), 3), 17 * 5);
}

TYPED_TEST(Gemm, MoreMembersThanAGridDimensionHolds) {
  constexpr int count = 65539;
  Random random;
  Products<TypeParam> products({}, std::vector(count, Shape{2, 2, 2}), random);
  std::vector<TypeParam> expected;
  products.a.clear();
  products.b.clear();
  for (int member = 1; member <= count; ++member) {
    const auto scale = static_cast<TypeParam>(member);
    products.a.insert(products.a.end(), {scale, 0, 0, scale});
    products.b.insert(products.b.end(), {5, 7, 6, 8});
    expected.insert(expected.end(), {5 * scale, 7 * scale, 6 * scale, 8 * scale});
  }
  for (const Form form : {Form::strided, Form::device_pointers, Form::host_pointers}) {
    auto result = multiply(products, {.form = form});
    result.pop_back();
    EXPECT_EQ(result, expected);
  }
  for (const Shape shape : {Shape{5, 6, 5}, Shape{33, 2, 2}, Shape{1, 1, 130}}) {
    const Products<TypeParam> others({}, std::vector(count, shape), random);
    EXPECT_TRUE(others.match(multiply(others)));
  }
  const Products<TypeParam> wide({}, {{1, 64 * count, 1}}, random);
  EXPECT_TRUE(wide.match(multiply(wide)));
}

TYPED_TEST(Gemm, ThinShapes) {
  Random random;
  Products<TypeParam> deep({}, {{2, 1, 8'000'000}}, random);
  std::ranges::fill(deep.a, 1);
  std::ranges::fill(deep.b, 2);
  EXPECT_EQ(std::ranges::count(multiply(deep), 16'000'000), 2);
  for (const Shape shape : {Shape{80, 800, 2}, Shape{80, 2, 800}, Shape{2, 2, 800}}) {
    const Products<TypeParam> products({}, std::vector(9, shape), random);
    EXPECT_TRUE(products.match(multiply(products)));
  }
}

TYPED_TEST(Gemm, SameBitsOnEveryRunAndAtEveryAlignment) {
  using T = TypeParam;
  for (const auto& [shape, extra] : kinds_with_gaps()) {
    const auto result = [shape = shape, extra = extra](const std::vector<Shape>& batch, int lead, T beta) {
      Random random;
      Products<T> products({.alpha = 0.3F, .beta = beta, .ld_extra = extra, .lead = lead}, batch, random);
      std::ranges::copy(order_sensitive<T>(Index{shape.k + extra} * shape.n - extra), products.b.begin() + lead);
      auto c = multiply(products);
      std::erase_if(c, [](T value) { return std::isnan(value); });  // What lies around the columns.
      EXPECT_EQ(std::ssize(c), std::ssize(batch) * shape.m * shape.n);
      return c;
    };
    for (const auto& batch : batches_of(shape)) {
      for (const T beta : {0.F, 0.7F}) {
        const auto first = result(batch, 0, beta);
        for (const int lead : {0, 1, 3, 4}) EXPECT_EQ(result(batch, lead, beta), first);
      }
    }
  }
}

TYPED_TEST(Gemm, ReplayUsesCapturedScalarsAndNewData) {
  using T = TypeParam;
  Random random;
  const Stream stream;
  const Blas handle;
  ok(rocblas_set_stream(handle, stream));
  for (const auto [m, n, k] : kinds_of_shape) {
    const Products<T> before({.alpha = 2}, {{m, n, k}}, random);
    const DeviceArray<T> a(before.a);
    const DeviceArray<T> b(before.b);
    const DeviceArray<T> c(before.c);
    std::vector<T> scalars{2, 0};
    const DeviceArray<T*> others{b.get(), c.get()};
    const T* const on_host = a.get();
    const Replay replay(stream, [&, m = m, n = n, k = k] {
      ok(pick<T>(rocblas_sgemm_batched, rocblas_dgemm_batched)(handle, rocblas_operation_none, rocblas_operation_none,
                                                               m, n, k, scalars.data(), &on_host, m, others.get(), k,
                                                               &scalars[1], others.get() + 1, m, 1));
    });
    EXPECT_TRUE(std::isnan(c.host()[0])) << "capturing ran the product";
    scalars = {nan<T>, nan<T>};
    for (int turn = 0; turn < 2; ++turn) {
      const Products<T> after({.alpha = 2}, {{m, n, k}}, random);
      a.assign(after.a);
      b.assign(after.b);
      replay();
      ASSERT_TRUE(after.match(c.host()));
    }
  }
}

TEST(GemmOffsets, ReachPast32Bits) {
  constexpr Index far = (Index{1} << 31) + 8;
  constexpr int side = 40;
  float* probe = nullptr;
  if (hipMalloc(&probe, (far + 9999) * sizeof(float)) != hipSuccess) GTEST_SKIP() << last_error();
  ok(hipFree(probe));
  const DeviceArray<float> all(far + 9999);  // Only the pages that are touched become real.
  const Blas handle;
  const float one = 1;
  const float zero = 0;
  const auto none = rocblas_operation_none;
  for (const int n : {2, 9, side}) {
    all.assign(std::vector<float>(3200, 1));
    all.assign(std::vector<float>(3200, 2), far);
    ok(rocblas_sgemm_strided_batched(handle, none, none, n, n, n, &one, all.get(), n, far, all.get() + 1600, n, far,
                                     &zero, all.get() + 3200, n, far, 2));
    EXPECT_EQ(all.host(far + 3200, Index{n} * n), std::vector<float>(Index{n} * n, static_cast<float>(4 * n)));

    // The same distance as two steps of a leading dimension.
    const int ld = far / 2;
    all.assign(std::vector<float>(3200, 4), ld);
    ok(rocblas_sgemm(handle, none, none, n, 3, 3, &one, all.get(), ld, all.get() + 1600, ld, &zero, all.get() + 3200,
                     ld));
    EXPECT_EQ(all.host(far + 3200, n), std::vector<float>(n, (1 + 4 + 2) * 2));
  }
  float sum = 0;
  ok(rocblas_sasum(handle, 3, all.get(), far / 2, &sum));
  EXPECT_EQ(sum, 1 + 4 + 2);
}

}  // namespace
}  // namespace sheaf::test
