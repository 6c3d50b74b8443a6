/* Early releases of three routines had further arguments, which programs may still pass. Include rocblas.h, not this
   header. */
#ifndef SHEAF_ROCBLAS_ROCBLAS_MACROS_H
#define SHEAF_ROCBLAS_ROCBLAS_MACROS_H

#define rocblas_gemm_ex(...) rocblas_gemm_ex(SHEAF_FIRST_24(__VA_ARGS__, 0))
#define SHEAF_FIRST_24(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, ...) \
  a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x

#define rocblas_gemm_strided_batched_ex(...) rocblas_gemm_strided_batched_ex(SHEAF_FIRST_29(__VA_ARGS__, 0))
#define SHEAF_FIRST_29(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C, ...) \
  a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z, A, B, C

#define rocblas_trsm_ex(...) rocblas_trsm_ex(SHEAF_FIRST_15(__VA_ARGS__, 0))
#define SHEAF_FIRST_15(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, ...) a, b, c, d, e, f, g, h, i, j, k, l, m, n, o

#endif
