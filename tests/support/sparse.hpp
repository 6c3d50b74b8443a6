// Sparse matrices on the host and on the device, and the two calls of a product.
#pragma once

#include <hipsparse/hipsparse.h>

#include <complex>

#include "support/device.hpp"

namespace sheaf::test {

using Sparse = Owned<hipsparseHandle_t, hipsparseCreate, hipsparseDestroy>;
using Descriptor = Owned<hipsparseMatDescr_t, hipsparseCreateMatDescr, hipsparseDestroyMatDescr>;

/// Zero-based.
template <class T>
struct Csr {
  int rows;
  int columns;
  std::vector<int> starts;
  std::vector<int> indices;
  std::vector<T> values;

  bool operator==(const Csr&) const = default;
};

template <class T>
Csr<T> all_ones(int rows, int columns) {
  Csr<T> matrix{rows, columns, {0}, {}, std::vector<T>(Index{rows} * columns, 1)};
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) matrix.indices.push_back(column);
    matrix.starts.push_back((row + 1) * columns);
  }
  return matrix;
}

inline std::vector<int> shifted(std::vector<int> indices, int by) {
  for (int& index : indices) index += by;
  return indices;
}

template <class T>
struct DeviceCsr {
  explicit DeviceCsr(const Csr<T>& matrix, int base = 0)
      : entries(static_cast<int>(matrix.indices.size())),
        starts(shifted(matrix.starts, base)),
        indices(shifted(matrix.indices, base)),
        values(matrix.values) {
    ok(hipsparseSetMatIndexBase(descriptor, static_cast<hipsparseIndexBase_t>(base)));
  }

  Descriptor descriptor;
  int entries;
  DeviceArray<int> starts;
  DeviceArray<int> indices;
  DeviceArray<T> values;
};

struct ProductOptions {
  hipsparseOperation_t op_a = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  hipsparseOperation_t op_b = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  int base_a = 0;
  int base_b = 0;
  int base_c = 0;
  bool count_on_device = false;
};

/// op(A) op(B), ready for its two calls.
template <class T>
struct SparseProduct {
  SparseProduct(const Csr<T>& left, const Csr<T>& right, ProductOptions chosen = {})
      : options(chosen),
        m(options.op_a == HIPSPARSE_OPERATION_NON_TRANSPOSE ? left.rows : left.columns),
        n(options.op_b == HIPSPARSE_OPERATION_NON_TRANSPOSE ? right.columns : right.rows),
        k(options.op_a == HIPSPARSE_OPERATION_NON_TRANSPOSE ? left.columns : left.rows),
        a(left, options.base_a),
        b(right, options.base_b),
        starts(std::vector<int>(Index{m} + 2, poison)) {
    ok(hipsparseSetMatIndexBase(c, static_cast<hipsparseIndexBase_t>(options.base_c)));
    if (options.count_on_device) ok(hipsparseSetPointerMode(handle, HIPSPARSE_POINTER_MODE_DEVICE));
  }

  hipsparseStatus_t count(int* entries) const {
    return hipsparseXcsrgemmNnz(handle, options.op_a, options.op_b, m, n, k, a.descriptor, a.entries, a.starts.get(),
                                a.indices.get(), b.descriptor, b.entries, b.starts.get(), b.indices.get(), c,
                                starts.get(), entries);
  }

  hipsparseStatus_t fill(int* indices, T* values) const {
    if constexpr (std::is_same_v<T, std::complex<float>>) {
      return fill_as<hipComplex>(hipsparseCcsrgemm, indices, values);
    } else if constexpr (std::is_same_v<T, std::complex<double>>) {
      return fill_as<hipDoubleComplex>(hipsparseZcsrgemm, indices, values);
    } else {
      return fill_as<T>(pick<T>(hipsparseScsrgemm, hipsparseDcsrgemm), indices, values);
    }
  }

  /// Both calls, into poisoned arrays that have one element to spare.
  Csr<T> result() const {
    int entries = poison;
    const DeviceArray<int> device_entries{poison};
    ok(count(options.count_on_device ? device_entries.get() : &entries));
    if (options.count_on_device) entries = device_entries.host()[0];
    const DeviceArray<int> indices(std::vector<int>(entries + 1, poison));
    const DeviceArray<T> values(std::vector<T>(entries + 1, poison));
    ok(fill(indices.get(), values.get()));
    EXPECT_EQ(starts.host(m + 1, 1)[0], poison);
    EXPECT_EQ(indices.host(entries, 1)[0], poison);
    EXPECT_EQ(values.host(entries, 1)[0], T{poison});
    return {m, n, shifted(starts.host(0, m + 1), -options.base_c), shifted(indices.host(0, entries), -options.base_c),
            values.host(0, entries)};
  }

  static constexpr int poison = -77;

  ProductOptions options;
  int m;
  int n;
  int k;
  Sparse handle;
  DeviceCsr<T> a;
  DeviceCsr<T> b;
  Descriptor c;
  DeviceArray<int> starts;

 private:
  template <class Element>
  hipsparseStatus_t fill_as(auto routine, int* indices, T* values) const {
    const auto cast = [](T* pointer) { return reinterpret_cast<Element*>(pointer); };
    return routine(handle, options.op_a, options.op_b, m, n, k, a.descriptor, a.entries, cast(a.values.get()),
                   a.starts.get(), a.indices.get(), b.descriptor, b.entries, cast(b.values.get()), b.starts.get(),
                   b.indices.get(), c, cast(values), starts.get(), indices);
  }
};

/// Rows of `length()` entries, unsorted and with duplicates.
template <class T, class Length>
Csr<T> random_csr(int rows, int columns, Length length, Random& random) {
  Csr<T> matrix{rows, columns, {0}, {}, {}};
  for (int row = 0; row < rows; ++row) {
    for (int left = length(); left > 0; --left) {
      matrix.indices.push_back(random.integer(0, columns - 1));
      if constexpr (std::is_floating_point_v<T>) {
        matrix.values.push_back(random.real<T>());
      } else {
        matrix.values.push_back({random.real<typename T::value_type>(), random.real<typename T::value_type>()});
      }
    }
    matrix.starts.push_back(static_cast<int>(matrix.indices.size()));
  }
  return matrix;
}

}  // namespace sheaf::test
