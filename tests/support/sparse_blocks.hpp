// The memory of the sparse trials' arrays.
#pragma once

#include <functional>
#include <memory>

namespace sheaf::test::sparse {

/// A block with a guard band after it, which is checked at its end; or, inside `with_fences`, beside a guard page.
std::shared_ptr<void> guarded(std::size_t bytes, bool on_device);

/// Only for the CPU.
void with_fences(const std::function<void()>& work);

/// Returns what gives the fenced blocks their present contents again.
std::function<void()> remember_blocks();

/// Runs `work` once for each fenced block that stands for device memory, which meanwhile is none and cannot be touched.
/// The blocks then get their contents back.
void without_each_block(const std::function<void()>& work);

/// Runs `work` once, while that holds for all of them.
void without_blocks(const std::function<void()>& work);

}  // namespace sheaf::test::sparse
