// What sparse products do with bad arguments and with huge sizes.
#include <functional>

#include "support/memory_cap.hpp"
#include "support/sparse.hpp"

namespace sheaf::test {
namespace {

// There are 2.2e9 products: more than 32 bits count, and more than a gigabyte could hold at a byte each.
TEST(CsrgemmLimits, WorkspaceAndCountersDoNotGrowWithTheProducts) {
  const auto warm_up = all_ones<float>(200, 200);  // Starts the threads, whose stacks are not workspace.
  SparseProduct(warm_up, warm_up).result();
  auto expected = all_ones<float>(1300, 1300);
  const SparseProduct product(expected, expected);
  std::ranges::fill(expected.values, 1300);
  const MemoryCap cap(std::size_t{1} << 30);
  EXPECT_TRUE(product.result() == expected);
}

TEST(CsrgemmLimits, ACountPast32BitsIsAStatus) {
  for (const bool on_device : {false, true}) {
    const SparseProduct product(all_ones<float>(46341, 1), all_ones<float>(1, 46341), {.count_on_device = on_device});
    int entries = 0;
    const DeviceArray<int> device_entries{0};
    EXPECT_EQ(product.count(on_device ? device_entries.get() : &entries), HIPSPARSE_STATUS_INVALID_VALUE);
    EXPECT_EQ(
        last_error(),
        "hipsparseXcsrgemmNnz: the product has 2147488281 entries, but 32-bit row pointers hold at most 2147483647");
    EXPECT_EQ(device_entries.host()[0], on_device ? -1 : 0);
  }
}

TEST(CsrgemmLimits, RowPointersThatLeaveTooLittleRoomCauseNoStrayWrite) {
  for (const auto& [length, width] : {std::pair{20, 20}, {100, 100}, {5000, 5000}, {100, 1 << 26}, {4, 1 << 26}}) {
    Csr<float> b = all_ones<float>(1, length);
    b.columns = width;
    const SparseProduct product(all_ones<float>(1, 1), b);
    const DeviceArray<int> columns(std::vector<int>(length, -1));
    const DeviceArray<float> values(std::vector<float>(length, -1));
    product.starts.assign({0, 3});
    // A GPU finds out only after the call has returned.
    EXPECT_EQ(product.fill(columns.get(), values.get()),
              on_cpu() ? HIPSPARSE_STATUS_INVALID_VALUE : HIPSPARSE_STATUS_SUCCESS);
    EXPECT_EQ(columns.host(3, length - 3), std::vector<int>(length - 3, -1));
    EXPECT_EQ(values.host(3, length - 3), std::vector<float>(length - 3, -1));
  }
}

struct Arguments {
  hipsparseHandle_t handle;
  hipsparseOperation_t op;
  std::array<int, 5> sizes;  ///< m, n, k, nnzA and nnzB
  std::array<hipsparseMatDescr_t, 3> descriptors;
  std::array<int*, 5> indices;  ///< A's and B's two arrays, and C's row pointers

  hipsparseStatus_t count(int* entries) const {
    return hipsparseXcsrgemmNnz(handle, op, op, sizes[0], sizes[1], sizes[2], descriptors[0], sizes[3], indices[0],
                                indices[1], descriptors[1], sizes[4], indices[2], indices[3], descriptors[2],
                                indices[4], entries);
  }

  hipsparseStatus_t fill(float* a, float* b, float* c, int* columns) const {
    return hipsparseScsrgemm(handle, op, op, sizes[0], sizes[1], sizes[2], descriptors[0], sizes[3], a, indices[0],
                             indices[1], descriptors[1], sizes[4], b, indices[2], indices[3], descriptors[2], c,
                             indices[4], columns);
  }
};

TEST(ArgumentsOfCsrgemm, GiveHipsparseStatuses) {
  const SparseProduct p(all_ones<float>(2, 2), all_ones<float>(2, 2));
  const Arguments good{p.handle,
                       HIPSPARSE_OPERATION_NON_TRANSPOSE,
                       {2, 2, 2, 4, 4},
                       {p.a.descriptor, p.b.descriptor, p.c},
                       {p.a.starts.get(), p.a.indices.get(), p.b.starts.get(), p.b.indices.get(), p.starts.get()}};
  const DeviceArray<int> columns(4);
  const DeviceArray<float> values(4);
  float* in = p.a.values.get();
  int entries = 0;
  const auto expect = [&](hipsparseStatus_t status, const std::function<void(Arguments&)>& change) {
    Arguments x = good;
    change(x);
    EXPECT_EQ(x.count(&entries), status);
    EXPECT_EQ(x.fill(in, in, values.get(), columns.get()), status);
  };
  constexpr auto invalid = HIPSPARSE_STATUS_INVALID_VALUE;
  expect(invalid, [](Arguments& x) { x.handle = nullptr; });
  expect(invalid, [](Arguments& x) { x.op = static_cast<hipsparseOperation_t>(3); });
  for (int i = 0; i < 5; ++i) {
    expect(invalid, [&](Arguments& x) { x.sizes.at(i) = -1; });
    expect(invalid, [&](Arguments& x) { x.descriptors.at(i % 3) = nullptr; });
    expect(invalid, [&](Arguments& x) { x.indices.at(i) = nullptr; });
  }
  EXPECT_EQ(last_error(), "hipsparseScsrgemm: csrRowPtrC is null");

  const Descriptor symmetric;
  ok(hipsparseSetMatType(symmetric, HIPSPARSE_MATRIX_TYPE_SYMMETRIC));
  for (int i = 0; i < 3; ++i) {
    expect(HIPSPARSE_STATUS_NOT_SUPPORTED, [&](Arguments& x) { x.descriptors.at(i) = symmetric; });
  }
  expect(HIPSPARSE_STATUS_SUCCESS, [&](Arguments& x) { x.descriptors[0] = symmetric, x.sizes[3] = 0; });
  expect(HIPSPARSE_STATUS_SUCCESS, [](Arguments& x) { x.sizes = {}, x.indices = {}; });

  expect(HIPSPARSE_STATUS_SUCCESS, [](Arguments& /*unchanged*/) {});
  EXPECT_EQ(good.count(nullptr), invalid);
  EXPECT_EQ(good.fill(nullptr, in, values.get(), columns.get()), invalid);
  EXPECT_EQ(good.fill(in, nullptr, values.get(), columns.get()), invalid);
  EXPECT_EQ(good.fill(in, in, nullptr, columns.get()), invalid);
  EXPECT_EQ(good.fill(in, in, values.get(), nullptr), invalid);
}

}  // namespace
}  // namespace sheaf::test
