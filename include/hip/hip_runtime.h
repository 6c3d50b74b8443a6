/* Sheaf compiles no HIP kernels, so this is the host side of the runtime. */
#ifndef SHEAF_HIP_HIP_RUNTIME_H
#define SHEAF_HIP_HIP_RUNTIME_H

#include "hip_runtime_api.h"

#endif
