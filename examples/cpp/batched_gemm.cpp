// A thousand small products in one call: C[i] = A[i] B, where A[i] is i + 1 times the identity.
#include <hipblas/hipblas.h>

#include "common.hpp"

int main() {
  constexpr int count = 1000;
  std::vector<float> host;
  for (int i = 1; i <= count; ++i) host.insert(host.end(), {static_cast<float>(i), 0, 0, static_cast<float>(i)});
  float* a = on_device(host);
  auto* b = on_device<float>({5, 7, 6, 8});
  float* c = on_device(host);

  hipblasHandle_t handle = nullptr;
  check(hipblasCreate(&handle));
  const float alpha = 1;
  const float beta = 0;
  // A stride of 0 uses the same B for every member.
  check(hipblasSgemmStridedBatched(handle, HIPBLAS_OP_N, HIPBLAS_OP_N, 2, 2, 2, &alpha, a, 2, 4, b, 2, 0, &beta, c, 2,
                                   4, count));

  check(hipMemcpy(host.data(), c, host.size() * sizeof(float), hipMemcpyDeviceToHost));
  const float* last = &host[host.size() - 4];
  std::printf("last product, by rows: %g %g %g %g\n", last[0], last[2], last[1], last[3]);

  for (float* matrices : {a, b, c}) check(hipFree(matrices));
  check(hipblasDestroy(handle));
}
