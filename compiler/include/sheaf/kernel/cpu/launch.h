// What the rewriter makes a __global__ function and a <<<>>> of.
#pragma once

#include <type_traits>

#include "indices.h"

// A guard such as if (i < n) vectorises only with masked stores, which on x86-64 came with AVX. The library calls the
// loop over a block only where the processor has AVX2. It changes no result, since it brings no fused multiply-add.
#if defined(__x86_64__) && !defined(__AVX2__)
#define SHEAF_BLOCK_LOOP __attribute__((flatten, target("avx2")))
#else
#define SHEAF_BLOCK_LOOP __attribute__((flatten))
#endif

namespace sheaf {
namespace kernel {

/// The configuration of a <<<>>>, from before its arguments are evaluated until the kernel takes it.
class PendingLaunch {
 public:
  PendingLaunch(dim3 grid, dim3 block, size_t shared_bytes = 0, hipStream_t stream = nullptr)
      : configuration_{grid, block, shared_bytes, stream, false}, outer_(sheaf_kernel_state.pending) {
    sheaf_kernel_state.pending = this;
  }

  PendingLaunch(const PendingLaunch&) = delete;
  PendingLaunch& operator=(const PendingLaunch&) = delete;

  ~PendingLaunch() {
    if (sheaf_kernel_state.pending != this) return;
    sheaf_kernel_state.pending = outer_;
    sheaf_kernel_set_error(hipErrorInvalidDeviceFunction, "hipLaunchKernel",
                           "<<<>>> has reached no __global__ function");
  }

  static const Configuration* take() {
    const PendingLaunch* launch = sheaf_kernel_state.pending;
    if (launch == nullptr) sheaf_kernel_abort("a __global__ function has been called without <<<>>>");
    sheaf_kernel_state.pending = launch->outer_;
    return &launch->configuration_;
  }

 private:
  Configuration configuration_;
  PendingLaunch* outer_;
};

template <class Threads = int, class... Hints>
constexpr unsigned int launch_bound(Threads threads = max_block_threads, Hints...) {
  return threads > 0 && static_cast<size_t>(threads) < max_block_threads ? threads : max_block_threads;
}

/// An object that is copied as a GPU copies an argument: byte by byte, with no constructor or destructor.
template <class T>
struct __attribute__((may_alias)) Bytes {
  alignas(T) unsigned char bytes[sizeof(T)];

  SHEAF_INTRINSIC operator T&() { return *reinterpret_cast<T*>(bytes); }
};

template <class T>
struct Reference {
  T* address;

  SHEAF_INTRINSIC operator T&() const { return *address; }
};

/// How an argument of type T is `Stored` in a launch, and how a thread is `Passed` its own copy of that.
template <class T, bool = std::is_trivially_copy_constructible<T>::value&& std::is_trivially_destructible<T>::value>
struct Argument {
  using Stored = typename std::remove_cv<T>::type;
  using Passed = typename std::conditional<std::is_const<T>::value && std::is_class<T>::value, T&, T>::type;

  static const T& stored(const T& value) { return value; }
  static SHEAF_INTRINSIC const Stored& for_thread(const Stored& value) { return value; }
};

template <class T>
struct Argument<T, false> {
  using Stored = Bytes<typename std::remove_cv<T>::type>;
  using Passed = T&;

  static const T& stored(const T& value) { return value; }
  static SHEAF_INTRINSIC Stored for_thread(const Stored& value) { return value; }
};

template <class T>
struct Argument<T&, true> {
  using Stored = Reference<T>;
  using Passed = T&;

  static Stored stored(T& value) { return {__builtin_addressof(value)}; }
  static SHEAF_INTRINSIC Stored for_thread(Stored value) { return value; }
};

template <class T>
struct Unrestricted {
  using Type = T;
};

template <class T>
struct Unrestricted<T* __restrict__> {
  using Type = T*;
};

template <class T>
struct Unrestricted<T& __restrict__> {
  using Type = T&;
};

/// A parameter's type as the function's type has it. In a template, GCC would not drop a __restrict__ by itself.
template <class T>
using InSignature = typename Unrestricted<typename std::remove_cv<T>::type>::Type;

template <class T>
using Passed =
    typename Argument<typename std::conditional<std::is_reference<T>::value, InSignature<T>, T>::type>::Passed;

template <size_t...>
struct Indices {};

template <size_t count, size_t... indices>
struct IndicesBelow : IndicesBelow<count - 1, count - 1, indices...> {};

template <size_t... indices>
struct IndicesBelow<0, indices...> {
  using Type = Indices<indices...>;
};

/// The two ways in which the library runs the threads of the kernel K.
template <class K, class Numbers, class... A>
struct Threads;

template <class K, size_t... numbers, class... A>
struct Threads<K, Indices<numbers...>, A...> {
  __attribute__((noinline)) static void run_one(void* const* addresses) {
    K::sheaf_thread(Argument<A>::for_thread(*static_cast<const typename Argument<A>::Stored*>(addresses[numbers]))...);
  }

  SHEAF_BLOCK_LOOP static void run_all(void* const* addresses) {
    loop(addresses, *static_cast<const typename Argument<A>::Stored*>(addresses[numbers])...);
  }

  // The shape of this loop is what lets a compiler vectorise it.
  // - The counter is the int that most kernels compute from their indices, so addresses are linear in it.
  // - threadIdx.x is 0 before and after each thread. If the body is all inlined, no store to it remains, and no test
  //   of the mode.
  // - The grid's first thread along x runs apart, and the compiler is told so in the words that kernels use. That
  //   settles a stencil's i > 0, and GCC can spend its one split of the loop on i < n.
  static SHEAF_INTRINSIC void loop(void* const* addresses, const typename Argument<A>::Stored... arguments) {
    const dim3 size = blockDim;
    const int first = static_cast<int>(blockIdx.x * size.x);
    const int end = first + static_cast<int>(size.x);
    sheaf_kernel_state.mode = Mode::loop;
    for (unsigned int z = 0; z < size.z; ++z) {
      for (unsigned int y = 0; y < size.y; ++y) {
        const Coordinates row{Coordinate(0), Coordinate(y), Coordinate(z)};
        if (first == 0) {
          kernel::threadIdx = row;
          run_one(addresses);
          if (sheaf_kernel_state.mode != Mode::loop) return;
        }
        kernel::threadIdx = row;
        for (int x = first > 1 ? first : 1; x < end; ++x) {
          kernel::threadIdx.x = Coordinate(x - first);
          if (static_cast<int>(blockIdx.x * blockDim.x + kernel::threadIdx.x) < 1) __builtin_unreachable();
          K::sheaf_thread(Argument<A>::for_thread(arguments)...);
          kernel::threadIdx.x = Coordinate(0);
          if (sheaf_kernel_state.mode != Mode::loop) return;
        }
      }
    }
  }

  static Kernel::Code* block_code(std::true_type) { return run_all; }
  static Kernel::Code* block_code(std::false_type) { return nullptr; }
};

#ifdef __OPTIMIZE__
constexpr bool is_optimised = true;
#else
constexpr bool is_optimised = false;
#endif

/// The record of the kernel K. It is filled in when the program is loaded, before the program's own initialisers run.
template <class K>
struct Record {
  static Kernel kernel;
};

template <class K>
Kernel Record<K>::kernel;

template <class K, class Signature = typename K::sheaf_signature>
class Launcher;

template <class K, class... A>
class Launcher<K, void(A...)> {
 public:
  template <class... Qualified>
  static void launch(Qualified&... arguments) {
    static_cast<void>(&registration);
    launch_stored(Argument<A>::stored(const_cast<const A&>(arguments))...);
  }

 private:
  template <class... Stored>
  static void launch_stored(const Stored&... arguments) {
    const void* const addresses[] = {__builtin_addressof(arguments)..., nullptr};
    sheaf_kernel_launch(&Record<K>::kernel, PendingLaunch::take(), const_cast<void* const*>(addresses));
  }

  struct Registration {
    Registration() {
      using Code = Threads<K, typename IndicesBelow<sizeof...(A)>::Type, A...>;
      static const Parameter parameters[] = {
          {sizeof(typename Argument<A>::Stored), alignof(typename Argument<A>::Stored)}..., {0, 0}};
      Kernel& record = Record<K>::kernel;
      record.address = reinterpret_cast<const void*>(K::sheaf_address());
      record.name = K::sheaf_name();
      record.parameters = parameters;
      record.parameter_count = sizeof...(A);
      record.launch_bound = K::sheaf_bound();
      record.run_thread = Code::run_one;
      record.run_block = Code::block_code(std::integral_constant < bool, is_optimised && !K::sheaf_has_barrier > ());
      sheaf_kernel_register(&record, warpSize);
    }

    ~Registration() { sheaf_kernel_unregister(&Record<K>::kernel); }
  };

  static Registration registration;
};

template <class K, class... A>
typename Launcher<K, void(A...)>::Registration Launcher<K, void(A...)>::registration
    __attribute__((init_priority(101)));

}  // namespace kernel
}  // namespace sheaf

#undef SHEAF_BLOCK_LOOP
