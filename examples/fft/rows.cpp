// Two real rows to their Fourier coefficients, as a spectral model does for each latitude.
#include <hipfft/hipfft.h>

#include "../cpp/common.hpp"

int main() {
  constexpr int n = 4;
  constexpr int rows = 2;
  auto* values = on_device<double>({1, 1, 1, 1, 1, 2, 3, 4});
  std::vector<hipfftDoubleComplex> host(rows * (n / 2 + 1));
  hipfftDoubleComplex* coefficients = on_device(host);

  hipfftHandle plan = nullptr;
  check(hipfftPlan1d(&plan, n, HIPFFT_D2Z, rows));
  check(hipfftExecD2Z(plan, values, coefficients));

  check(hipMemcpy(host.data(), coefficients, host.size() * sizeof host[0], hipMemcpyDeviceToHost));
  std::printf("means: %g %g\n", host[0].x / n, host[n / 2 + 1].x / n);

  check(hipfftDestroy(plan));
  check(hipFree(values));
  check(hipFree(coefficients));
}
