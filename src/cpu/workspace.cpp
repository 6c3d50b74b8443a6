#include "cpu/workspace.hpp"

#include <pthread.h>

#include <memory>
#include <utility>

#include "core/error.hpp"

namespace sheaf::cpu {

// A key's destructor runs after those of the thread_local objects, and not at all in a thread that calls exit.
void Workspace::grow(std::size_t lines) {
  static const pthread_key_t list = [] {
    pthread_key_t key{};
    require(pthread_key_create(&key, release_all) == 0, Fault::out_of_memory, "the process has no thread key left");
    return key;
  }();
  auto fresh = std::make_unique_for_overwrite<Line[]>(lines);
  if (lines_ == nullptr) {
    next_ = static_cast<Workspace*>(pthread_getspecific(list));
    if (pthread_setspecific(list, this) != 0) throw std::bad_alloc();
  }
  delete[] std::exchange(lines_, fresh.release());
  capacity_ = lines;
}

void Workspace::release_all(void* first) {
  for (auto* each = static_cast<Workspace*>(first); each != nullptr; each = each->next_) {
    delete[] std::exchange(each->lines_, nullptr);
    each->capacity_ = 0;
  }
}

}  // namespace sheaf::cpu
