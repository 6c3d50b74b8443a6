// The __shared__ memory of the blocks that one thread runs, one after another.
#pragma once

#include <sheaf/cpu_kernels.h>

#include <cstdlib>
#include <memory>
#include <vector>

namespace sheaf::cpu {

/// Each variable is an allocation of its own, so that AddressSanitizer sees an overrun. Its address never changes.
class SharedMemory {
 public:
  SharedMemory();

  /// A new variable, which is poisoned. `kernel` is null if any kernel may use it.
  void* add(const kernel::Kernel* kernel, std::size_t bytes);

  void* dynamic() const { return dynamic_.get(); }

  /// Tells the sanitizer how much dynamic memory the next blocks have.
  void resize_dynamic(std::size_t bytes);

  /// Fills all that the kernel can see with bytes that are NaN in every floating-point type.
  void poison(const kernel::Kernel& kernel);

 private:
  struct Free {
    void operator()(char* block) const { std::free(block); }
  };

  using Storage = std::unique_ptr<char, Free>;

  struct Variable {
    const kernel::Kernel* kernel;
    std::size_t bytes;
    Storage storage;
  };

  static Storage allocate(std::size_t bytes);

  Storage dynamic_;
  std::size_t dynamic_bytes_ = kernel::max_shared_bytes;
  std::vector<Variable> variables_;
};

}  // namespace sheaf::cpu
