// What an object that nvcc has compiled needs of CUDA's runtime. hipcc compiles this file once for each such object and
// joins the two, so that any linker can link the result with Sheaf's library alone. It defines
//
//   SHEAF_CUDA_RUNTIME  the path of the toolkit's libcudart.so
//   SHEAF_IMPORTS(X)    X(name) for each of its functions that is needed
//   SHEAF_HAS_KERNELS   whether the object has kernels or device variables
//
// Everything here is weak and hidden: each program or library keeps one copy, and a static runtime that it links for
// CUDA sources of its own takes the imports' place.
#include "../../cuda_kernels.h"
#include "../../kernel_target.h"

#define SHEAF_SHARED_BY_OBJECTS extern "C" __attribute__((weak, visibility("hidden")))

// An import jumps to the runtime's function, whatever its arguments. It starts with a landing pad for indirect calls.
#if defined(__x86_64__)
#define SHEAF_JUMP(address) "endbr64\n jmp *" address "(%rip)\n"
#elif defined(__aarch64__)
#define SHEAF_JUMP(address) "hint 34\n adrp x16, " address "\n ldr x16, [x16, :lo12:" address "]\n br x16\n"
#else
#error CUDA runs only on x86-64 and AArch64.
#endif

#define SHEAF_DEFINE_IMPORT(name)                                                                                  \
  static void* address_of_##name asm("address_of_" #name) __attribute__((used));                                   \
  asm(".pushsection .text\n .balign 16\n .weak " #name "\n .hidden " #name "\n .type " #name ", %function\n" #name \
      ":\n" SHEAF_JUMP("address_of_" #name) ".popsection");
#define SHEAF_BIND_IMPORT(name) address_of_##name = sheaf_kernel_cuda_function(SHEAF_CUDA_RUNTIME, #name);

SHEAF_IMPORTS(SHEAF_DEFINE_IMPORT)

// nvcc's own constructor, which registers the kernels with CUDA, comes later.
__attribute__((constructor(101))) static void bind_imports() {
  if (SHEAF_HAS_KERNELS) sheaf_kernel_register_target("cuda", 32);
  SHEAF_IMPORTS(SHEAF_BIND_IMPORT)
}

// hipcc has the linker send the object's calls of a few functions to their __wrap_ forms, so that a launch checks the
// back end first, and the program has one last error. HIP numbers its errors as CUDA does.

using Launch = hipError_t(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, hipStream_t);

extern "C" {
__attribute__((weak)) Launch __real___cudaLaunchKernel;  // Since CUDA 13.
Launch __real_cudaLaunchKernel;
hipError_t __real_cudaLaunchKernelExC(const void* configuration, const void* kernel, void** arguments);
hipError_t __real_cudaGetLastError();
const char* cudaGetErrorString(hipError_t error);
}

static hipError_t reported(hipError_t error) {
  if (error == hipSuccess) return error;
  __real_cudaGetLastError();
  return sheaf_kernel_set_error(error, "hipLaunchKernel", cudaGetErrorString(error));
}

/// CUDA has more than one error for these, and HIP has one.
static bool is_possible(dim3 grid, dim3 block) {
  const double threads = 1.0 * block.x * block.y * block.z;
  return threads >= 1 && threads <= 1024 && block.z <= 64 && grid.x >= 1 && grid.x <= 0x7fffffff && grid.y >= 1 &&
         grid.y <= 65535 && grid.z >= 1 && grid.z <= 65535;
}

static hipError_t checked(Launch* launch, const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared,
                          hipStream_t stream) {
  if (const hipError_t refusal = sheaf_kernel_check_target("cuda")) return refusal;
  if (!is_possible(grid, block)) return reported(hipErrorInvalidConfiguration);
  return reported(launch(kernel, grid, block, arguments, shared, stream));
}

SHEAF_SHARED_BY_OBJECTS hipError_t __wrap___cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block,
                                                             void** arguments, size_t shared, hipStream_t stream) {
  return checked(__real___cudaLaunchKernel, kernel, grid, block, arguments, shared, stream);
}

SHEAF_SHARED_BY_OBJECTS hipError_t __wrap_cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                                           size_t shared, hipStream_t stream) {
  return checked(__real_cudaLaunchKernel, kernel, grid, block, arguments, shared, stream);
}

SHEAF_SHARED_BY_OBJECTS hipError_t __wrap_cudaLaunchKernelExC(const void* configuration, const void* kernel,
                                                              void** arguments) {
  if (const hipError_t refusal = sheaf_kernel_check_target("cuda")) return refusal;
  return reported(__real_cudaLaunchKernelExC(configuration, kernel, arguments));
}

SHEAF_SHARED_BY_OBJECTS hipError_t __wrap_cudaGetLastError() { return hipGetLastError(); }
SHEAF_SHARED_BY_OBJECTS hipError_t __wrap_cudaPeekAtLastError() { return hipPeekAtLastError(); }
