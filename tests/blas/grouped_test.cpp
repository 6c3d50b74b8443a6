// hipblas?gemmGroupedBatched.
#include <hipblas/hipblas.h>

#include <deque>

#include "support/gemm_calls.hpp"

namespace sheaf::test {
namespace {

/// Groups, each with arrays of its own, and the argument lists that describe them all.
template <class T>
struct Groups {
  void add(const typename Products<T>::Layout& layout, Shape shape, int size, Random& random) {
    const Products<T>& group = products.emplace_back(layout, std::vector(std::max(size, 1), shape), random);
    const auto op = [](char letter) { return static_cast<hipblasOperation_t>(111 + std::string("NTC").find(letter)); };
    const auto& first = group.members.front();
    op_a.push_back(op(layout.op_a));
    op_b.push_back(op(layout.op_b));
    for (auto [list, value] : {std::pair(&m, shape.m),
                               {&n, shape.n},
                               {&k, shape.k},
                               {&lda, first.a.ld},
                               {&ldb, first.b.ld},
                               {&ldc, first.c.ld},
                               {&sizes, size}}) {
      list->push_back(value);
    }
    alpha.push_back(layout.alpha);
    beta.push_back(layout.beta);
    T* in_a = arrays.emplace_back(group.a).get();
    T* in_b = arrays.emplace_back(group.b).get();
    T* in_c = arrays.emplace_back(group.c).get();
    for (int i = 0; i < size; ++i) {
      a.push_back(in_a + group.members[i].a.offset);
      b.push_back(in_b + group.members[i].b.offset);
      c.push_back(in_c + group.members[i].c.offset);
    }
  }

  hipblasStatus_t multiply(hipblasHandle_t handle, bool on_device = false) const {
    const DeviceArray<T*> listed_c(c);
    const DeviceArray<T> alphas(alpha);
    const DeviceArray<T> betas(beta);
    ok(hipblasSetPointerMode(handle, on_device ? HIPBLAS_POINTER_MODE_DEVICE : HIPBLAS_POINTER_MODE_HOST));
    return pick<T>(hipblasSgemmGroupedBatched, hipblasDgemmGroupedBatched)(
        handle, op_a.data(), op_b.data(), m.data(), n.data(), k.data(), on_device ? alphas.get() : alpha.data(),
        a.data(), lda.data(), b.data(), ldb.data(), on_device ? betas.get() : beta.data(), listed_c.get(), ldc.data(),
        static_cast<int>(sizes.size()), sizes.data());
  }

  std::vector<T> result(std::size_t group) const { return arrays[3 * group + 2].host(); }

  std::deque<Products<T>> products;
  std::deque<DeviceArray<T>> arrays;
  std::vector<hipblasOperation_t> op_a, op_b;
  std::vector<int> m, n, k, lda, ldb, ldc, sizes;
  std::vector<T> alpha, beta;
  std::vector<T*> a, b, c;
};

template <class T>
class GemmGrouped : public testing::Test {};
TYPED_TEST_SUITE(GemmGrouped, Reals);

TYPED_TEST(GemmGrouped, MatchesReferenceBlas) {
  const Blas handle;
  for (int round = 0; round < 12; ++round) {
    Random random(round / 2);  // Every other round finds its plans kept, but its arrays moved.
    Groups<TypeParam> groups;
    const auto shared = random_layout<TypeParam>(random);
    for (int i = 0; i < 9; ++i) {
      const Shape shape{random.integer(0, i == 0 ? 6 : 130), random.integer(1, i == 0 ? 6 : 90), random.integer(0, 40)};
      groups.add(i % 3 == 0 ? random_layout<TypeParam>(random) : shared, shape, i == 0 ? 300 : random.integer(1, 3),
                 random);
    }
    ok(groups.multiply(handle, round >= 10));
    for (std::size_t i = 0; i < 9; ++i)
      ASSERT_TRUE(groups.products[i].match(groups.result(i))) << round << ", group " << i;
  }
}

TYPED_TEST(GemmGrouped, AnEmptySumStillScalesAndAnEmptyGroupHasNoMembers) {
  Random random;
  Groups<TypeParam> groups;
  for (const auto& [k, size] : {std::pair(2, 1), {0, 1}, {2, 0}, {2, 2}}) groups.add({}, {2, 2, k}, size, random);
  ok(groups.multiply(Blas()));
  for (const int i : {0, 1, 3}) EXPECT_TRUE(groups.products[i].match(groups.result(i)));
  EXPECT_EQ(groups.result(1)[groups.products[1].members[0].c.offset], 0);
}

TYPED_TEST(GemmGrouped, ABadGroupIsNamedBeforeAnythingIsWritten) {
  Random random;
  Groups<TypeParam> groups;
  for (int i = 0; i < 2; ++i) groups.add({}, {3, 3, 3}, 300, random);
  const Blas handle;
  groups.ldc[1] = 2;
  EXPECT_EQ(groups.multiply(handle), HIPBLAS_STATUS_INVALID_VALUE);
  EXPECT_TRUE(last_error().ends_with("in group 2 of 2, ldc is 2, but C has 3 rows")) << last_error();
  groups.ldc[1] = 3;
  groups.sizes[1] = -1;
  EXPECT_EQ(groups.multiply(handle), HIPBLAS_STATUS_INVALID_VALUE);
  groups.op_b[1] = static_cast<hipblasOperation_t>(0);
  EXPECT_EQ(groups.multiply(handle), HIPBLAS_STATUS_INVALID_ENUM);
  EXPECT_TRUE(std::isnan(groups.result(0)[groups.products[0].members[0].c.offset]));

  const auto without_arrays = [](hipblasHandle_t given, int count) {
    return pick<TypeParam>(hipblasSgemmGroupedBatched, hipblasDgemmGroupedBatched)(given, {}, {}, {}, {}, {}, {}, {},
                                                                                   {}, {}, {}, {}, {}, {}, count, {});
  };
  EXPECT_EQ(without_arrays(nullptr, 0), HIPBLAS_STATUS_NOT_INITIALIZED);
  EXPECT_EQ(without_arrays(handle, 0), HIPBLAS_STATUS_SUCCESS);
  EXPECT_EQ(without_arrays(handle, -1), HIPBLAS_STATUS_INVALID_VALUE);
  EXPECT_EQ(without_arrays(handle, 1), HIPBLAS_STATUS_INVALID_VALUE);
}

}  // namespace
}  // namespace sheaf::test
