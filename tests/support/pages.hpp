// Host memory that touches a page which cannot be read or written. It is registered, so it passes checked mode.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "support/device.hpp"

namespace sheaf::test {

class Fenced {
 public:
  /// The block ends at a guard page, or else starts after one.
  Fenced(std::size_t bytes, bool at_end)
      : bytes_(bytes),
        open_bytes_((bytes + page() - 1) / page() * page()),
        open_(
            static_cast<char*>(mmap(nullptr, open_bytes_ + 2 * page(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) +
            page()),
        data_(at_end ? open_ + open_bytes_ - bytes : open_) {
    open();
  }
  Fenced(const Fenced&) = delete;
  Fenced& operator=(const Fenced&) = delete;
  ~Fenced() {
    EXPECT_TRUE(bytes_ == 0 || hipHostUnregister(data_) == hipSuccess);
    munmap(open_ - page(), open_bytes_ + 2 * page());
  }

  void* data() const { return data_; }

  /// While `work` runs, the block is not registered, and touching it is fatal.
  void withdraw_for(const auto& work) const {
    if (bytes_ == 0) return work();
    ok(hipHostUnregister(data_));
    ok(mprotect(open_, open_bytes_, PROT_NONE));
    work();
    open();
  }

 private:
  static std::size_t page() { return sysconf(_SC_PAGESIZE); }

  void open() const {
    if (bytes_ == 0) return;  // qemu refuses to protect no pages.
    ok(mprotect(open_, open_bytes_, PROT_READ | PROT_WRITE));
    ok(hipHostRegister(data_, bytes_, 0));
  }

  std::size_t bytes_;
  std::size_t open_bytes_;
  char* open_;
  char* data_;
};

}  // namespace sheaf::test
