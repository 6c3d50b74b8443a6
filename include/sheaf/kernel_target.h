/* What the code that hipcc makes tells the library, on either target. Programs do not call these themselves. */
#ifndef SHEAF_SHEAF_KERNEL_TARGET_H
#define SHEAF_SHEAF_KERNEL_TARGET_H

#include "../hip/hip_runtime_api.h"

#pragma GCC visibility push(default)
#ifdef __cplusplus
extern "C" {
#endif

/* Says that the program has kernels for `backend`, which is "cpu" or "cuda". If it comes before the first HIP call, it
   decides the back end. */
void sheaf_kernel_register_target(const char* backend, int warp_size);

/* Whether kernels for `backend` can run in this process. If not, the reason has been printed, and the result is HIP's
   last error. */
hipError_t sheaf_kernel_check_target(const char* backend);

/* Makes `error` HIP's last error, with a message for sheaf_last_error, and returns it. */
hipError_t sheaf_kernel_set_error(hipError_t error, const char* routine, const char* message);

#ifdef __cplusplus
}
#endif
#pragma GCC visibility pop

#endif
