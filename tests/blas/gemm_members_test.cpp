// GEMM on members without gaps between their columns, which a GPU copies whole.
#include "support/gemm_calls.hpp"

namespace sheaf::test {
namespace {

template <class T>
class GemmMembers : public testing::Test {};
TYPED_TEST_SUITE(GemmMembers, Reals, );

// A GPU copies them by cache lines, and chooses its tiles by their height.
TYPED_TEST(GemmMembers, WithoutGapsOfEveryHeightAndAlignment) {
  Random random;
  for (int m = 1; m <= 120; ++m) {
    for (const std::string ops : {"NN", "NT", "TN", "TT"}) {
      const Shape shape{m, random.integer(1, 64), random.integer(1, 64)};
      const auto beta = static_cast<TypeParam>(random.integer(0, 1));
      const Products<TypeParam> products(
          {.op_a = ops[0], .op_b = ops[1], .alpha = 1.5, .beta = -beta, .gap = random.integer(0, 31)},
          std::vector(3, shape), random);
      ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << m << " rows, " << ops;
    }
  }
}

// It sets columns of a round length apart in its copy, in those members whose alignment lets it.
TYPED_TEST(GemmMembers, WithoutGapsOfRoundSizes) {
  Random random;
  for (const Shape shape : {Shape{32, 32, 32}, {48, 25, 7}, {27, 64, 9}, {29, 31, 16}, {64, 48, 64}, {80, 32, 48}}) {
    for (const std::string ops : {"NN", "NT", "TN", "TT"}) {
      for (const int gap : {0, 1, 4}) {
        const Products<TypeParam> products({.op_a = ops[0], .op_b = ops[1], .alpha = 1.5, .beta = -1, .gap = gap},
                                           std::vector(5, shape), random);
        ASSERT_TRUE(products.match(multiply(products, random_call(random)))) << shape.m << " rows, " << ops;
      }
    }
  }
}

// It copies several members as one run if they lie end to end, and the last block has those that are left.
TYPED_TEST(GemmMembers, EndToEndInEveryNumber) {
  Random random;
  for (const Shape shape : {Shape{6, 11, 23},
                            {9, 9, 9},
                            {10, 10, 10},
                            {13, 13, 13},
                            {17, 17, 17},
                            {16, 17, 16},
                            {32, 3, 16},
                            {60, 6, 5},
                            {53, 3, 10},
                            {31, 15, 20},
                            {55, 15, 20}}) {
    for (const std::string ops : {"NN", "NT", "TN", "TT"}) {
      for (int count = 1; count <= 20; ++count) {
        const auto beta = static_cast<TypeParam>(random.integer(0, 1));
        const Products<TypeParam> products({.op_a = ops[0], .op_b = ops[1], .alpha = 1.5, .beta = -beta},
                                           std::vector(count, shape), random);
        ASSERT_TRUE(products.match(multiply(products, {.form = Form::strided})))
            << count << " of " << shape.m << " rows, " << ops;
      }
    }
  }
}

// Threads take the smallest members in patches, whose side depends on every size and on how round it is.
TYPED_TEST(GemmMembers, SmallOnesEndToEndInEveryShape) {
  Random random;
  for (int m = 1; m <= 17; ++m) {
    for (int n = 1; n <= 17; ++n) {
      for (const int k : {random.integer(1, 4), random.integer(5, 100), 16 * random.integer(1, 4)}) {
        auto layout = random_layout<TypeParam>(random);
        layout.ld_unit = 1;
        layout.ld_extra = layout.gap = 0;
        layout.lead = random.integer(0, 32);
        const int count = random.integer(2, 2500 / (m * n + k));
        const Products<TypeParam> products(layout, std::vector(count, Shape{m, n, k}), random);
        ASSERT_TRUE(products.match(multiply(products, {.device_scalars = random.coin()}))) << count << " members";
      }
    }
  }
}

// Once the blocks fill a GPU, each has fewer warps, or more patches than threads.
TYPED_TEST(GemmMembers, EndToEndThatFillADevice) {
  Random random;
  for (const auto& [shape, count] :
       {std::pair<Shape, int>{{11, 11, 11}, 15001}, {{2, 3, 16}, 60001}, {{13, 13, 13}, 7001}, {{39, 33, 35}, 601}}) {
    const Products<TypeParam> products({.beta = -1}, std::vector(count, shape), random);
    EXPECT_TRUE(products.match(multiply(products))) << shape.m << " rows";
  }
}

// Hopper's copy engine fetches these members, and must reach every kind of memory that a load does.
TYPED_TEST(GemmMembers, InManagedAndInPinnedMemory) {
  using T = TypeParam;
  Random random;
  const Blas handle;
  constexpr int side = 19;
  constexpr int size = side * side;
  const Products<T> products({.beta = -1}, std::vector(30, Shape{side, side, side}), random);
  for (const bool is_managed : {true, false}) {
    const auto place = [&](const std::vector<T>& values) {
      T* data = nullptr;
      const std::size_t bytes = values.size() * sizeof(T);
      ok(is_managed ? hipMallocManaged(&data, bytes) : hipHostMalloc(&data, bytes));
      std::ranges::copy(values, data);
      return std::shared_ptr<T>(data, is_managed ? hipFree : hipHostFree);
    };
    const auto a = place(products.a);
    const auto b = place(products.b);
    const auto c = place(products.c);
    ok(pick<T>(rocblas_sgemm_strided_batched, rocblas_dgemm_strided_batched)(
        handle, rocblas_operation_none, rocblas_operation_none, side, side, side, &products.layout.alpha, a.get(), side,
        size, b.get(), side, size, &products.layout.beta, c.get(), side, size, 30));
    ok(hipDeviceSynchronize());
    EXPECT_TRUE(products.match({c.get(), c.get() + products.c.size()})) << (is_managed ? "managed" : "pinned");
  }
}

}  // namespace
}  // namespace sheaf::test
