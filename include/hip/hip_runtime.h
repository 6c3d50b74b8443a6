/* The host side of the runtime. hipcc itself includes the kernel language, in every source that it compiles. */
#ifndef SHEAF_HIP_HIP_RUNTIME_H
#define SHEAF_HIP_HIP_RUNTIME_H

/* Programs rely on these coming with ROCm's header. */
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
extern "C++" {
#include <array>
#include <iosfwd>
#include <thread>
}
#endif

#include "hip_runtime_api.h"

#endif
