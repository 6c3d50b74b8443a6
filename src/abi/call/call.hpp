// The one way from an entry point to its routine's operation, in every library.
#pragma once

#include <functional>

#include "abi/status.hpp"
#include "catalogue/catalogue.hpp"
#include "catalogue/values.hpp"
#include "ops/blas/mixed.hpp"

namespace sheaf::abi {

using catalogue::Kind;
using runtime::Context;

struct Call;

/// A function with the steps of its calls, which are generated. All but `run` may be null.
struct Entry : catalogue::Function {
  using Check = void(const Call& call);
  using Audit = void(const Context& context, const Call& call);
  using Run = Outcome(const Context& context, const Call& call);

  Check* early_checks;  ///< Those that come before the handle's.
  Check* checks;
  Audit* audit;  ///< For checked mode. It may be given any call that has passed the checks.
  Run* run;
};

/// The words of a call, as the operations take them. The integers are positions among the words.
struct Call {
  const Entry& function;
  const Word* words;

  Index operator[](int at) const { return words[at]; }

  /// As the function's library spells it.
  const char* name(int at) const { return function.routine.parameters[at].spelling; }

  // These refuse a value that the operations do not take.
  Op operation(int at) const { return static_cast<Op>(option(at, Kind::operation, 3)); }
  Triangle triangle(int at) const { return static_cast<Triangle>(option(at, Kind::triangle, 2)); }
  Diagonal diagonal(int at) const { return static_cast<Diagonal>(option(at, Kind::diagonal, 2)); }
  Side side(int at) const { return static_cast<Side>(option(at, Kind::side, 2)); }

  /// One of LAPACK's options.
  Word accepted(int at) const;
  /// That of any option. A transpose is the one that gives the adjoint.
  char letter(int at) const;

  Datatype datatype(int at) const { return static_cast<Datatype>(words[at]); }
  /// Of the numbers that the word points to.
  Datatype type(int at) const { return function.type(function.routine.parameters[at].type, words); }
  catalogue::Value value(int at) const { return catalogue::load(type(at), pointer<const void>(at)); }

  template <class T>
  T* pointer(int at) const {
    return pointer_in<T>(words[at]);
  }

  template <class T>
  Batch<T> spaced(int at, int stride) const {
    return strided(pointer<T>(at), words[stride]);
  }

  template <class T>
  Batch<T> listed(int at, int stride) const {
    return function.form == catalogue::Form::batched ? scattered(pointer<T* const>(at)) : spaced<T>(at, stride);
  }

  blas::Untyped untyped(int at, int stride, Index step, Datatype element) const {
    return {pointer<void>(at), function.form == catalogue::Form::batched, words[stride], step, element};
  }

  // Results that are integers as wide as the sizes. The one that does not apply is null.
  std::int32_t* narrow(void* results) const { return function.is_wide ? nullptr : static_cast<std::int32_t*>(results); }
  std::int64_t* wide(void* results) const { return function.is_wide ? static_cast<std::int64_t*>(results) : nullptr; }

  // Rules for the generated checks.
  void check_letter(int at, Kind kind) const { option(at, kind, std::ssize(catalogue::letters_of(kind).letters)); }
  void check_known(int at) const {
    if (catalogue::is_unknown(words[at])) refuse_enumerator(at);
  }
  /// Of the two transposes, only the one that gives the adjoint passes.
  void check_adjoint(int at) const;

  void check_between(int at, Index least, Index most) const;

  [[noreturn]] void refuse_enumerator(int at) const;

 private:
  [[noreturn]] void refuse_option(int at) const;

  /// The index of the value, if it is among the first `allowed`.
  Word option(int at, Kind kind, Word allowed) const {
    const Word first = catalogue::letters_of(kind).first;
    if (words[at] < first || words[at] >= first + allowed) refuse_option(at);
    return words[at] - first;
  }
};

// What the conditions and extents in the generated steps are written with.

using std::max;
using std::min;

inline Index pick(Op op, Index first, Index second) { return stored_rows(op, first, second); }
inline Index pick(bool condition, Index first, Index second) { return condition ? first : second; }
inline Index pick(Side side, Index first, Index second) { return side == Side::left ? first : second; }

/// Whether each size is positive, each pointer not null, and each condition true.
template <class... Parts>
bool all(Parts... parts) {
  return (std::greater<Parts>()(parts, Parts{}) && ...);
}

/// For a routine that gets its own workspace, and ignores the caller's. A size of zero would make the caller's buffer
/// null, which in some calls means another query.
template <class Size>
void report_token_size(Size* bytes) {
  *bytes = Memory::alignment;
}

/// The audit of a routine whose operands are all in the catalogue. A dry run tells whether it touches them.
Entry::Audit audit_dense;

struct Statuses {
  int (*of_fault)(Fault fault);
  int (*of_outcome)(Outcome outcome);
};

template <class Status>
inline constexpr Statuses statuses{[](Fault fault) -> int { return status_of<Status>(fault); },
                                   [](Outcome outcome) -> int { return status_of<Status>(outcome); }};

/// The body of an entry point, in place of `guard`. It checks the call, logs it and runs it.
int perform(const Entry& entry, void* handle, const Word* words, const Statuses& statuses) noexcept;

}  // namespace sheaf::abi
