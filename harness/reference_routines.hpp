// The routines of CBLAS and LAPACK that the reference uses. Their headers give the types; no library is linked for
// them.
#pragma once

#include <cblas.h>

#include <complex>
#include <cstddef>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapack.h>

namespace sheaf::harness {

// LAPACK's own additions to BLAS, which not every version of its header has. A character's length comes last.
void zrot_(const int* n, void* x, const int* incx, void* y, const int* incy, const void* c, const void* s) asm("zrot_");
void zspr_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, void* ap,
           std::size_t) asm("zspr_");
void zsyr_(const char* uplo, const int* n, const void* alpha, const void* x, const int* incx, void* a, const int* lda,
           std::size_t) asm("zsyr_");
void zsymv_(const char* uplo, const int* n, const void* alpha, const void* a, const int* lda, const void* x,
            const int* incx, const void* beta, void* y, const int* incy, std::size_t) asm("zsymv_");

}  // namespace sheaf::harness

// clang-format off
#define SHEAF_REFERENCE_ROUTINES(macro)                                                                                \
  macro(cblas_drotg) macro(cblas_drotm) macro(cblas_drotmg) macro(cblas_dzasum) macro(cblas_dznrm2)                    \
  macro(cblas_izamax) macro(cblas_zaxpy) macro(cblas_zcopy) macro(cblas_zdotc_sub) macro(cblas_zdotu_sub)              \
  macro(cblas_zgbmv) macro(cblas_zgemm) macro(cblas_zgemv) macro(cblas_zgerc) macro(cblas_zgeru) macro(cblas_zhbmv)    \
  macro(cblas_zhemm) macro(cblas_zhemv) macro(cblas_zher) macro(cblas_zher2) macro(cblas_zher2k) macro(cblas_zherk)    \
  macro(cblas_zhpmv) macro(cblas_zhpr) macro(cblas_zhpr2) macro(cblas_zrotg) macro(cblas_zscal) macro(cblas_zswap)     \
  macro(cblas_zsymm) macro(cblas_zsyr2k) macro(cblas_zsyrk) macro(cblas_ztbmv) macro(cblas_ztbsv) macro(cblas_ztpmv)   \
  macro(cblas_ztpsv) macro(cblas_ztrmm) macro(cblas_ztrmv) macro(cblas_ztrsm) macro(cblas_ztrsv)                       \
  macro(zrot_) macro(zspr_) macro(zsymv_) macro(zsyr_)                                                                 \
  macro(zgels_) macro(zgeqrf_) macro(zgesvd_) macro(zgetrf_) macro(zgetri_) macro(zgetrs_) macro(zheev_) macro(zhegv_) \
  macro(zpotrf_) macro(ztrtri_)
// clang-format on
