// Squares the sparse matrix [1 2; 0 3].
#include <hipsparse/hipsparse.h>

#include "common.hpp"

int main() {
  constexpr int n = 2;
  constexpr int nnz = 3;
  constexpr auto plain = HIPSPARSE_OPERATION_NON_TRANSPOSE;
  int* rows = on_device<int>({0, 2, 3});
  int* columns = on_device<int>({0, 1, 1});
  auto* values = on_device<double>({1, 2, 3});
  hipsparseHandle_t handle = nullptr;
  hipsparseMatDescr_t descr = nullptr;
  check(hipsparseCreate(&handle));
  check(hipsparseCreateMatDescr(&descr));

  // The first call says how large the result is, and the second fills it.
  int* c_rows = on_device(std::vector<int>(n + 1));
  int c_nnz = 0;
  check(hipsparseXcsrgemmNnz(handle, plain, plain, n, n, n, descr, nnz, rows, columns, descr, nnz, rows, columns, descr,
                             c_rows, &c_nnz));
  std::vector<double> square(c_nnz);
  int* c_columns = on_device(std::vector<int>(c_nnz));
  double* c_values = on_device(square);
  check(hipsparseDcsrgemm(handle, plain, plain, n, n, n, descr, nnz, values, rows, columns, descr, nnz, values, rows,
                          columns, descr, c_values, c_rows, c_columns));

  check(hipMemcpy(square.data(), c_values, square.size() * sizeof(double), hipMemcpyDeviceToHost));
  std::printf("entries of the square: %g %g %g\n", square[0], square[1], square[2]);

  for (void* array : std::vector<void*>{rows, columns, values, c_rows, c_columns, c_values}) check(hipFree(array));
  check(hipsparseDestroyMatDescr(descr));
  check(hipsparseDestroy(handle));
}
