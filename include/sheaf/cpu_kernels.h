/* The interface between kernels that hipcc has compiled for the CPU and the library that launches them. Programs do
   not use it themselves. Its layouts are part of the binary interface. */
#ifndef SHEAF_SHEAF_CPU_KERNELS_H
#define SHEAF_SHEAF_CPU_KERNELS_H

#include "kernel_target.h"

#ifdef __cplusplus
#pragma GCC visibility push(default)
extern "C++" {
namespace sheaf {
namespace kernel {

/* An index has a type of its own so that no store to a kernel's integers can alias it. */
enum Coordinate : unsigned int {};

/* The type of threadIdx, blockIdx, blockDim and gridDim. */
struct Coordinates {
  Coordinate x, y, z;

  operator dim3() const { return dim3(x, y, z); }
  operator uint3() const { return make_uint3(x, y, z); }
};

/* One bit for each lane of a warp. */
using Lanes = unsigned long long;

constexpr unsigned int max_block_threads = 1024;
constexpr size_t max_shared_bytes = 65536;
constexpr size_t shared_alignment = 1024;

struct Parameter {
  size_t bytes;
  size_t alignment;
};

/* One instance of a __global__ function. Its arguments travel as in hipLaunchKernel, by an array of their addresses. */
struct Kernel {
  using Code = void(void* const* arguments);

  const void* address;
  const char* name;
  const Parameter* parameters;
  size_t parameter_count;
  size_t static_shared_bytes;
  unsigned int launch_bound;
  /* Runs the thread that threadIdx names. */
  Code* run_thread;
  /* Runs a block's threads in order, until one of them has had to wait for others. It may be null. On x86-64 it
     needs AVX2, and the threads along x of the grid up to the end of the block must number at most INT_MAX. */
  Code* run_block;
};

struct Configuration {
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  hipStream_t stream;
  bool is_cooperative; /* All blocks must run at once, since they may wait for each other. */
};

/* How far a thread has come in a function or a loop. With those around it, this orders the lanes of a warp as a GPU's
   lock step does: of the lanes that wait in warp operations, those that have come least far go on together. */
struct Progress {
  Progress* outer;
  unsigned int depth;
  unsigned int statement;
  unsigned long long step; /* Twice the finished iterations of a loop, and one more inside its body. */
};

/* What the lanes that took part in a warp operation gave. It is valid until the lane next waits. */
struct Exchange {
  Lanes members;
  Lanes nonzero;
  const unsigned long long* values; /* By lane. */
};

enum class Mode : unsigned int { loop, fibers };
enum class PollCount : unsigned int {};

struct Scheduler;
class PendingLaunch;

/* What an operating system's thread knows of the block that it runs. */
struct State {
  Scheduler* scheduler; /* Null outside a kernel. */
  Progress* progress;
  Mode mode;
  PollCount polls;
  PendingLaunch* pending; /* The innermost <<<>>> whose kernel has not been called yet. */
};

extern "C" {

extern __thread Coordinates threadIdx __asm__("sheaf_kernel_thread_index");
extern __thread Coordinates blockIdx __asm__("sheaf_kernel_block_index");
extern __thread Coordinates blockDim __asm__("sheaf_kernel_block_size");
extern __thread Coordinates gridDim __asm__("sheaf_kernel_grid_size");
extern __thread State sheaf_kernel_state;

/* For the host. */
void sheaf_kernel_register(const Kernel* kernel, int warp_size);
void sheaf_kernel_unregister(const Kernel* kernel);
hipError_t sheaf_kernel_find(const char* routine, const void* address, const Kernel** kernel);
hipError_t sheaf_kernel_launch(const Kernel* kernel, const Configuration* configuration, void* const* arguments);
hipError_t sheaf_kernel_occupancy(const Kernel* kernel, int block_size, size_t shared_bytes, int* blocks);

void sheaf_kernel_register_variable(const void* address, size_t bytes);
void sheaf_kernel_unregister_variable(const void* address);
/* Makes the variable device memory, and gives its size. On entry `bytes` is the size of the symbol's type, or 0. That
   serves for the instances of a template, which are not registered. */
hipError_t sheaf_kernel_find_variable(const char* routine, const void* symbol, size_t* bytes);

/* The calling thread's copy of a __shared__ variable, for as long as the thread lives. `kernel` is the one that
   declares it, or null. */
void* sheaf_kernel_static_shared(const Kernel* kernel, size_t bytes);
void* sheaf_kernel_dynamic_shared();

/* For a kernel's threads. */
void sheaf_kernel_barrier(Scheduler* scheduler);
int sheaf_kernel_counting_barrier(Scheduler* scheduler, int counts);
/* Waits for the lanes of `mask` that have not returned or, if it is 0, for those that would be active on a GPU. */
const Exchange* sheaf_kernel_exchange(Scheduler* scheduler, Lanes mask, unsigned long long value);
/* Lets the other threads of the block run. */
void sheaf_kernel_yield(Scheduler* scheduler);
/* Prints the reason, with the kernel and thread if there is one, and aborts. */
[[noreturn]] void sheaf_kernel_abort(const char* reason);
}

}  // namespace kernel
}  // namespace sheaf
}
#pragma GCC visibility pop
#endif

#endif
