// The handles, descriptors and infos that the sparse libraries share.
#pragma once

#include <cstring>

#include "abi/call/handle.hpp"
#include "abi/call/sparse_descriptors.hpp"
#include "abi/call/sparse_operands.hpp"

namespace sheaf::abi {

inline void write_revision(char* text) {
  check_pointer("rev", text);
  std::strcpy(text, "Sheaf " SHEAF_VERSION);
}

inline void check_hint(const Call& call, int at, int last) {
  if (call[at] < 0 || call[at] > last) call.refuse_enumerator(at);
}

/// Refuses a word that was made from an enumerator without a meaning.
template <class Outer>
void check_meaning(const Call& call, int at) {
  if (catalogue::is_unknown(call[at])) meaning(call.name(at), static_cast<Outer>(catalogue::given_value(call[at])));
}

/// An object of a routine that needs to keep nothing in it.
struct Stateless {};

template <class Object>
Object& object(const void* outer) {
  return *static_cast<Object*>(const_cast<void*>(outer));
}

template <class Object, class Outer>
void create(const char* name, Outer* outer) {
  check_pointer(name, outer);
  *outer = reinterpret_cast<Outer>(new Object);
}

template <class Object>
void destroy(void* outer) {
  delete static_cast<Object*>(outer);
}

template <class Object>
void copy(void* to, const void* from) {
  check_pointer("dest", to);
  check_pointer("src", from);
  if constexpr (std::is_copy_assignable_v<Object>) {
    object<Object>(to) = object<Object>(from);
  } else {
    object<Object>(to).copy(object<Object>(from));
  }
}

/// The enumerators run from 0 to `last`, in the order of the property's values.
template <class Property>
void set_property(const char* owner, void* outer, Property sparse::Descriptor::*property, const char* name, int value,
                  int last) {
  check_pointer(owner, outer);
  object<sparse::Descriptor>(outer).*property = decode_range<Property>(name, value, 0, last);
}

template <class Outer, class Property>
Outer get_property(const void* outer, Property sparse::Descriptor::*property) {
  return static_cast<Outer>(descriptor(outer).*property);
}

}  // namespace sheaf::abi
