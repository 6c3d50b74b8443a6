// A call with its arrays and scalars in memory, ready to run.
#pragma once

#include <memory>

#include "harness/inputs.hpp"

namespace sheaf::harness {

class Operands {
 public:
  /// Only this many members of a batch differ. The others repeat them.
  static constexpr Index period = 61;

  /// `on_device` is the pointer mode that the handle will have. Throws if memory is lacking.
  Operands(Call given, Numbers numbers, bool on_device, std::uint64_t seed = 1, bool is_managed = false);

  /// Returns the library's status.
  int run(void* handle) const { return call.function().call(handle, call.words.data()); }

  /// Gives every array its first contents again.
  void reset() const;

  /// The elements of a member, and the padding up to the next one: as they first were, or as they are now.
  std::vector<Value> before(const Operand& operand, Index member) const;
  std::vector<Value> now(const Operand& operand, Index member, Index most = INT64_MAX) const;

  /// Changes an element of what reset() restores.
  void change(std::string_view operand, Index member, Index at, Value value);

  std::byte* address(const Operand& operand, Index member) const;

  /// Whether the call has an output in this operand's memory.
  bool is_overwritten(const Operand& operand) const;

  /// The integer on the host in which a solver reports on its arguments, or counts its values.
  int report() const { return *report_; }

  Call call;  ///< Its words point to the memory.

 private:
  struct Array {
    Datatype type;
    Index stride;
    Index size;     ///< Of a member, with the padding after it.
    Index members;  ///< Of the image.
    std::vector<std::byte> image;
    std::byte* first = nullptr;

    Index bytes(Index elements) const { return elements * size_of(type); }
  };

  const Array& array(const Operand& operand) const;
  std::byte* allocate(Index bytes, bool on_device);
  void place(const Operand& operand, Numbers numbers, bool on_device, std::uint64_t seed);

  bool is_managed_;
  std::vector<Array> arrays_;
  std::vector<std::shared_ptr<std::byte>> memory_;
  std::unique_ptr<int> report_ = std::make_unique<int>(77);
};

}  // namespace sheaf::harness
