// The fibers that blocks run on, which the whole process shares and reuses.
//
// A guarded stack costs two memory mappings, and Linux allows a process 65,530 by default: too few for 128 threads with
// 1024 fibers each. So the pool keeps to half of the system's limit, and a thread that finds it empty waits.
#pragma once

#include <memory>
#include <vector>

#include "cpu/launch/fiber.hpp"

namespace sheaf::cpu {

/// A fiber for each thread of a block. They move between the system's threads, so a function that stays suspended on
/// one must not use a thread_local variable.
struct FiberSet {
  std::vector<Fiber> fibers;
  std::size_t stack_bytes = 0;
  std::size_t counted = 0;  ///< How many of the pool's fibers it stands for.
  void* user = nullptr;     ///< Who has it, or had it last.
};

struct ReturnToPool {
  void operator()(FiberSet* set) const noexcept;
};

using BorrowedFibers = std::unique_ptr<FiberSet, ReturnToPool>;

/// How many fibers the pool lends at a time, unless one set is larger.
std::size_t most_fibers();

/// A set of at least `count` fibers, if possible the one that `user` had before. New fibers start in `body`, whose
/// argument is the set. The caller must hold no other set.
BorrowedFibers borrow_fibers(void* user, std::size_t count, std::size_t stack_bytes, Fiber::Body* body);

}  // namespace sheaf::cpu
