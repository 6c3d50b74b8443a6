// The datatypes of hipBLAS's _v2 twins, beside rocBLAS's.
#pragma once

#include <hipblas/hipblas.h>

#include <utility>

namespace sheaf::catalogue {

/// hipBLAS's own enumeration has rocBLAS's values.
inline constexpr std::pair<hipDataType, hipblasDatatype_t> hip_datatypes[] = {
    {HIP_R_16F, HIPBLAS_R_16F}, {HIP_R_32F, HIPBLAS_R_32F}, {HIP_R_64F, HIPBLAS_R_64F},  {HIP_C_16F, HIPBLAS_C_16F},
    {HIP_C_32F, HIPBLAS_C_32F}, {HIP_C_64F, HIPBLAS_C_64F}, {HIP_R_8I, HIPBLAS_R_8I},    {HIP_R_8U, HIPBLAS_R_8U},
    {HIP_R_32I, HIPBLAS_R_32I}, {HIP_R_32U, HIPBLAS_R_32U}, {HIP_C_8I, HIPBLAS_C_8I},    {HIP_C_8U, HIPBLAS_C_8U},
    {HIP_C_32I, HIPBLAS_C_32I}, {HIP_C_32U, HIPBLAS_C_32U}, {HIP_R_16BF, HIPBLAS_R_16B}, {HIP_C_16BF, HIPBLAS_C_16B}};

}  // namespace sheaf::catalogue
