#include "harness/operands.hpp"

#include <hipsolver/hipsolver.h>
#include <sheaf/sheaf.h>

#include <algorithm>
#include <stdexcept>

namespace sheaf::harness {
namespace {

void check(hipError_t status) {
  if (status != hipSuccess) throw std::runtime_error(sheaf_last_error());
}

void transfer(void* to, const void* from, Index bytes) {
  if (bytes > 0) check(hipMemcpy(to, from, static_cast<std::size_t>(bytes), hipMemcpyDefault));
}

std::vector<Value> values(Datatype type, const std::byte* bytes, Index size) {
  std::vector<Value> all(size);
  const Index step = size_of(type);
  for (Index i = 0; i < size; ++i) all[i] = load(type, bytes + i * step);
  return all;
}

/// The object that a call of hipSOLVER takes.
std::shared_ptr<std::byte> settings_for(const Call& call) {
  const auto make = [](auto create, auto destroy) {
    void* made = nullptr;
    if (create(&made) != HIPSOLVER_STATUS_SUCCESS) throw std::runtime_error(sheaf_last_error());
    return std::shared_ptr<std::byte>(static_cast<std::byte*>(made), destroy);
  };
  if (call.has("evect") && call.has("uplo")) return make(hipsolverCreateSyevjInfo, hipsolverDestroySyevjInfo);
  if (call.has("evect")) return make(hipsolverCreateGesvdjInfo, hipsolverDestroyGesvdjInfo);
  return make(hipsolverDnCreateParams, hipsolverDnDestroyParams);
}

}  // namespace

Operands::Operands(Call given, Numbers numbers, bool on_device, std::uint64_t seed, bool is_managed)
    : call(std::move(given)), is_managed_(is_managed) {
  const catalogue::Routine& routine = call.routine();
  for (const Operand& operand : routine.operands) {
    if (std::ranges::count(call.function().order, operand.data) == 0) call.is_in_place = true;  // It lacks the output.
  }
  for (const Operand& operand : routine.operands) {
    place(operand, numbers, on_device || !operand.follows_pointer_mode, seed * 16 + arrays_.size());
  }
  for (int at = 0; at < std::ssize(routine.parameters); ++at) {
    const Kind kind = routine.parameters[at].kind;
    if (kind == Kind::report || kind == Kind::output) call.words[at] = reinterpret_cast<Word>(report_.get());
    if (kind == Kind::object) call.words[at] = reinterpret_cast<Word>(memory_.emplace_back(settings_for(call)).get());
    if (kind != Kind::scalar && kind != Kind::value) continue;
    Value typed;
    store(call.function().type(routine.parameters[at].type, call.words.data()), &typed, call.scalars[at]);
    std::byte* memory = allocate(sizeof(typed), on_device && kind == Kind::scalar);
    transfer(memory, &typed, sizeof(typed));
    call.words[at] = reinterpret_cast<Word>(memory);
  }
  reset();
}

std::byte* Operands::allocate(Index bytes, bool on_device) {
  const auto size = static_cast<std::size_t>(larger(bytes, 1));
  if (!on_device) return memory_.emplace_back(new std::byte[size], std::default_delete<std::byte[]>()).get();
  std::byte* block = nullptr;
  check(is_managed_ ? hipMallocManaged(&block, size) : hipMalloc(&block, size));
  return memory_.emplace_back(block, hipFree).get();
}

void Operands::place(const Operand& operand, Numbers numbers, bool on_device, std::uint64_t seed) {
  std::vector<Word>& words = call.words;
  if (call.is_in_place && operand.may_be >= 0) {
    const Operand& source = call.routine().operands[operand.may_be];
    for (const auto position : {&Operand::data, &Operand::step, &Operand::stride})
      words[operand.*position] = words[source.*position];
    arrays_.push_back({});
    return;
  }
  if (!catalogue::is_computed(call.type(operand))) {
    throw std::invalid_argument(std::string("no routine computes with elements of type ") +
                                name_of(call.type(operand)));
  }
  const Index count = larger(1, call.count());
  const Index span = call.span(operand);
  const bool is_listed = call.function().lists(operand);
  const bool is_strided = operand.stride >= 0 && call.function().takes(operand.stride);
  // A gap keeps a list of pointers from being mistaken for a stride.
  const Index stride = is_strided ? words[operand.stride] : span + (is_listed && numbers != Numbers::steady ? 1 : 0);
  const Index distance = std::abs(stride);
  if (static_cast<double>(larger(distance, span)) * static_cast<double>(count) > static_cast<double>(Call::largest))
    throw std::length_error("the operands are too large");

  Array& made =
      arrays_.emplace_back(Array{call.type(operand), stride, span, stride == 0 ? 1 : smaller(count, period), {}});
  if (count > 1 && stride > span && stride - span < 64) made.size = stride;
  made.first = allocate(made.bytes((count - 1) * distance + made.size), on_device) +
               (stride < 0 ? made.bytes((count - 1) * distance) : 0);
  made.image.resize(made.bytes(made.members * made.size));
  for (Index member = 0; member < made.members; ++member) {
    make_member(call, operand, numbers, seed * period + member, made.image.data() + made.bytes(member * made.size),
                made.size);
  }
  words[operand.data] = reinterpret_cast<Word>(made.first);
  if (!is_listed) return;
  std::vector<std::byte*> pointers(count);
  for (Index member = 0; member < count; ++member) pointers[member] = made.first + made.bytes(member * stride);
  std::byte* list = allocate(count * Index{sizeof(void*)}, on_device);
  transfer(list, pointers.data(), count * Index{sizeof(void*)});
  words[operand.data] = reinterpret_cast<Word>(list);
}

void Operands::reset() const {
  const Index count = larger(1, call.count());
  for (const Array& each : arrays_) {
    if (each.first == nullptr) continue;
    if (each.stride != each.size) {
      for (Index member = 0; member < (each.stride == 0 ? 1 : count); ++member) {
        transfer(each.first + each.bytes(member * each.stride),
                 each.image.data() + each.bytes(member % each.members * each.size), each.bytes(each.size));
      }
      continue;
    }
    transfer(each.first, each.image.data(), std::ssize(each.image));
    for (Index done = each.members; done < count; done *= 2) {
      transfer(each.first + each.bytes(done * each.size), each.first,
               each.bytes(smaller(done, count - done) * each.size));
    }
  }
  check(hipDeviceSynchronize());
}

const Operands::Array& Operands::array(const Operand& operand) const {
  return arrays_[call.is_in_place && operand.may_be >= 0 ? operand.may_be : &operand - call.routine().operands.data()];
}

bool Operands::is_overwritten(const Operand& operand) const {
  return std::ranges::any_of(call.routine().operands, [&](const Operand& other) {
    return other.access != catalogue::Access::in && &array(other) == &array(operand);
  });
}

std::byte* Operands::address(const Operand& operand, Index member) const {
  return array(operand).first + array(operand).bytes(member * array(operand).stride);
}

std::vector<Value> Operands::before(const Operand& operand, Index member) const {
  const Array& source = array(operand);
  return values(source.type, source.image.data() + source.bytes(member % source.members * source.size), source.size);
}

std::vector<Value> Operands::now(const Operand& operand, Index member, Index most) const {
  const Array& source = array(operand);
  std::vector<std::byte> bytes(source.bytes(smaller(source.size, most)));
  transfer(bytes.data(), address(operand, member), std::ssize(bytes));
  return values(source.type, bytes.data(), smaller(source.size, most));
}

void Operands::change(std::string_view operand, Index member, Index at, Value value) {
  const auto& operands = call.routine().operands;
  Array& target = arrays_.at(std::ranges::find(operands, operand, &Operand::name) - operands.begin());
  store(target.type, &target.image.at(target.bytes(member * target.size + at)), value);
}

}  // namespace sheaf::harness
