/* What the code that hipcc makes for NVIDIA's GPUs asks of the library. Programs do not call this themselves. */
#ifndef SHEAF_SHEAF_CUDA_KERNELS_H
#define SHEAF_SHEAF_CUDA_KERNELS_H

#ifdef __cplusplus
extern "C" {
#endif

/* A function of CUDA's runtime, which is loaded from the path `library`. Without it the process ends with a message. */
__attribute__((visibility("default"))) void* sheaf_kernel_cuda_function(const char* library, const char* name);

#ifdef __cplusplus
}
#endif

#endif
