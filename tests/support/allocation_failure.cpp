#include "support/allocation_failure.hpp"

#include <malloc.h>
#include <omp.h>

#include <atomic>
#include <cerrno>
#include <thread>

#include "support/device.hpp"

namespace {

// These are relaxed, so that ThreadSanitizer does not take every allocation for a synchronisation.
constexpr auto relaxed = std::memory_order_relaxed;
std::atomic<std::int64_t> live = 0;
std::atomic<std::int64_t> allowed = 0;  // Before one fails.
std::atomic<bool> is_failing = false;
std::atomic<bool> keeps_failing = false;

void* allocate(std::size_t bytes, std::size_t alignment) {
  if (is_failing.load(relaxed)) {
    const std::int64_t left = allowed.fetch_sub(1, relaxed);
    if (left == 0 || (left < 0 && keeps_failing.load(relaxed))) return nullptr;
  }
  return memalign(alignment, bytes);
}

void* make_object(std::size_t bytes, std::align_val_t alignment = std::align_val_t{alignof(std::max_align_t)}) {
  void* const block = allocate(bytes, static_cast<std::size_t>(alignment));
  if (block != nullptr) live.fetch_add(1, relaxed);
  return block;
}

void* or_throw(void* block) { return block != nullptr ? block : throw std::bad_alloc(); }

void drop_object(void* block) {
  if (block != nullptr) live.fetch_sub(1, relaxed);
  std::free(block);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" int posix_memalign(void** memptr, std::size_t alignment, std::size_t size) noexcept {
  // The back end's blocks are aligned like a GPU's. Other libraries' are not, and they may abort if they lack one.
  *memptr = alignment >= 256 ? allocate(size, alignment) : memalign(alignment, size);
  return *memptr != nullptr ? 0 : ENOMEM;
}

// A sanitizer brings its own of each form, so none can be left to the default.
void* operator new(std::size_t bytes) { return or_throw(make_object(bytes)); }
void* operator new[](std::size_t bytes) { return or_throw(make_object(bytes)); }
void* operator new(std::size_t bytes, std::align_val_t alignment) { return or_throw(make_object(bytes, alignment)); }
void* operator new[](std::size_t bytes, std::align_val_t alignment) { return or_throw(make_object(bytes, alignment)); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return make_object(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return make_object(bytes); }
void operator delete(void* block) noexcept { drop_object(block); }
void operator delete[](void* block) noexcept { drop_object(block); }
void operator delete(void* block, std::size_t /*bytes*/) noexcept { drop_object(block); }
void operator delete[](void* block, std::size_t /*bytes*/) noexcept { drop_object(block); }
void operator delete(void* block, std::align_val_t /*alignment*/) noexcept { drop_object(block); }
void operator delete[](void* block, std::align_val_t /*alignment*/) noexcept { drop_object(block); }
void operator delete(void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  drop_object(block);
}
void operator delete[](void* block, std::size_t /*bytes*/, std::align_val_t /*alignment*/) noexcept {
  drop_object(block);
}
#pragma GCC visibility pop

namespace sheaf::test {

namespace {

bool tells_of_memory(const std::string& message) {
  return message.ends_with("out of memory") || message.find("no room for") != std::string::npos;
}

void on_new_thread(int threads, const std::function<void()>& work) {
  std::thread([&] {
    omp_set_num_threads(threads);
    try {
      work();
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  }).join();
}

}  // namespace

int fail_each_allocation(int status, const std::function<int()>& call, const std::function<void(bool)>& undo,
                         int threads) {
  int failures = 0;
  for (const bool stays : {false, true}) {
    bool has_lacked = true;
    for (int granted = 0; has_lacked && !testing::Test::HasFailure(); ++granted) {
      int found = 0;
      std::string message;
      on_new_thread(threads, [&] {
        allowed = granted;
        keeps_failing = stays;
        is_failing = true;
        found = call();
        is_failing = false;
        message = last_error();
      });
      has_lacked = allowed < 0;
      failures += found != 0 ? 1 : 0;
      EXPECT_TRUE(found == 0 || (has_lacked && found == status && tells_of_memory(message)))
          << "status " << found << " after " << granted << " allocations: " << message;
      undo(found == 0);
    }
  }
  return failures;
}

void expect_no_leak(const std::function<void()>& work) {
  on_new_thread(1, work);
  const std::int64_t before = live;
  on_new_thread(1, work);
  EXPECT_LE(live, before) << "memory has leaked";
}

}  // namespace sheaf::test
