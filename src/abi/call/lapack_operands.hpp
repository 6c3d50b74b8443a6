// What the generated steps of the LAPACK routines use. The integers named `at` are positions among a call's words.
#pragma once

#include "abi/call/call.hpp"
#include "ops/lapack/forward.hpp"
#include "ops/lapack/operations.hpp"

namespace sheaf::abi {

/// An array of pivots or infos, which may be as wide as the sizes.
inline Integers integers(const Call& call, int at, Index stride) {
  return {call.pointer<void>(at), stride, call.type(at) == Datatype::i64};
}

inline lapack::Pencil pencil(const Call& call, int at) { return static_cast<lapack::Pencil>(call.letter(at) - '1'); }

/// What a range asks for among n values, with the words vl, vu, il and iu.
Selection selection(const Call& call, int at, Index n);

// Rules for the generated checks.
void check_selection(const Call& call, int at, Index n);
void check_jobs(const Call& call, int left, int right);
void check_element_type(const Call& call, int at);

/// An output that is not wanted is null, whatever the caller has passed.
template <class View>
View only_if(bool is_wanted, View view) {
  return is_wanted ? view : View{};
}

template <class T>
Matrices<T> typed(const blas::Untyped& matrices) {
  return {strided(static_cast<T*>(matrices.data)), matrices.ld};
}

/// Calls `use` with a value of the type that two words must agree on. Each has passed check_element_type.
void with_element_type(const Call& call, int at, int other, auto use) {
  require(call[at] == call[other], Fault::not_supported, ArgumentName{call.name(other)}, " must be the same as ",
          call.name(at));
  with_type(call.datatype(at), [&]<class T>(T element) {
    if constexpr (std::is_floating_point_v<Real<T>>) use(element);
  });
}

/// For a routine whose number of values is a variable on the host.
void count_on_host(const Context& context, int* variable, auto solve) {
  if (context.dry_run == nullptr) context.require_waiting_allowed();
  const auto on_device = context.scratch<int>(1);
  solve(on_device.data());
  if (context.dry_run == nullptr) *variable = context.fetch(on_device.data());
}

/// The last solve that one of hipSOLVER's Jacobi settings was given to.
enum class JacobiSolve { none, single, batch };

inline void record_solve(const Context& context, const Call& call, int at) {
  const bool is_batch = call.function.form != catalogue::Form::plain;
  if (context.dry_run == nullptr) *call.pointer<JacobiSolve>(at) = is_batch ? JacobiSolve::batch : JacobiSolve::single;
}

/// What a workspace holds: elements, their real parts, or integers.
enum class Of { elements, reals, reals_if_complex, ints };

/// Builds the call of a routine that is forwarded whole, from the arguments in LAPACK's order.
class Forwarding {
 public:
  Forwarding(const Call& call, std::string_view real_name, std::string_view complex_name, Index count);

  /// A word of any kind. An array brings its leading dimension or increment.
  Forwarding& word(int at);
  Forwarding& finite(int at);
  Forwarding& letter(char given);
  Forwarding& integer(Index given);

  Forwarding& work(Of type, Index size);
  /// The routine is asked for its length, which may exceed a block of columns by `more`.
  Forwarding& queried(Of type, Index more = 0);

  /// The routine's info, which `entries` gets unless it is null.
  Forwarding& info(int* entries = nullptr);

  /// An empty problem only has its info and its counts cleared.
  void run(const Context& context, bool has_work);

 private:
  Forwarding& add(Of type, LapackWork work);

  const Call& call_;
  LapackCall made_;
  Index longest_side_ = 0;
};

}  // namespace sheaf::abi
