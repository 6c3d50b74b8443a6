// What roctx's entry points forward to. None of them starts a back end.
#pragma once

#include <cstdint>

namespace sheaf::abi {

void mark(const char* text);
/// These two return the range's depth on the calling thread, from 0, or -1 if there is none to pop.
int push_range(const char* text);
int pop_range();
std::uint64_t start_range(const char* text);
void stop_range(std::uint64_t id);

}  // namespace sheaf::abi
