// The functions of CUDA's runtime that a program's own kernels need. Their objects ask for them before main starts.
#include <dlfcn.h>
#include <sheaf/cuda_kernels.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

void* sheaf_kernel_cuda_function(const char* library, const char* name) {
  // The file's name comes first, so that the program also runs where the toolkit is in another place.
  const char* slash = std::strrchr(library, '/');
  void* runtime = dlopen(slash != nullptr ? slash + 1 : library, RTLD_NOW | RTLD_LOCAL);
  if (runtime == nullptr) runtime = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  if (void* function = runtime != nullptr ? dlsym(runtime, name) : nullptr) return function;
  std::fprintf(stderr, "sheaf: this program has kernels for NVIDIA's GPUs, but CUDA's runtime cannot be loaded: %s\n",
               dlerror());
  std::_Exit(EXIT_FAILURE);
}
