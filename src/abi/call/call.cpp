#include "abi/call/call.hpp"

#include "abi/call/checked.hpp"
#include "abi/call/handle.hpp"
#include "abi/call/numerics.hpp"
#include "abi/call/workspace.hpp"

namespace sheaf::abi {
namespace {

using catalogue::Parameter;

/// In ROCm, gemm_ex has a workspace only for 16-bit elements.
bool uses_workspace(const Call& call) {
  const catalogue::Routine& routine = call.function.routine;
  if (routine.name != "gemm_ex") return routine.uses_workspace;
  const Datatype type = call.datatype(routine.find("a_type"));
  return type == Datatype::f16 || type == Datatype::bf16;
}

void check_arguments(const Call& call) {
  if (call.function.checks != nullptr) call.function.checks(call);
}

/// Runs the call dry, with scalars that are unknown, which needs the most, and says whether it has any work. Its
/// pointers may all be null, and none is followed.
bool run_blind(const Context& context, const Call& call, Arena& tally) {
  std::vector<Word> words;
  for (const Parameter& parameter : call.function.routine.parameters) {
    const Word word = call.words[words.size()];
    const bool is_pointer = parameter.kind == Kind::array || parameter.kind == Kind::scalar;
    words.push_back(is_pointer && word == 0 ? reinterpret_cast<Word>(&parameter) : word);
  }
  const Call blind{call.function, words.data()};
  check_arguments(blind);
  runtime::DryRun dry_run{.has_operands = false};
  call.function.run({context.backend, context.stream, runtime::PointerMode::device, &tally, &dry_run}, blind);
  return dry_run.has_work;
}

/// An operation that checks for itself, and has no workspace, is not even asked.
Outcome measure(Handle& handle, const Call& call) {
  Arena tally;
  if (uses_workspace(call) || call.function.checks != nullptr) run_blind(handle, call, tally);
  if (!uses_workspace(call) || tally.most_used <= *handle.workspace.query) return Outcome::size_unchanged;
  handle.workspace.query = tally.most_used;
  return Outcome::size_increased;
}

void audit(const Context& context, const Call& call) {
  try {
    check_arguments(call);
  } catch (const Error&) {
    return;  // It is refused once it has been logged.
  }
  if (call.function.audit != nullptr) call.function.audit(context, call);
}

[[gnu::noinline]] Outcome run_watched(Handle& handle, const Call& call) {
  if (handle.workspace.query) return measure(handle, call);
  if (handle.backend.is_checked) audit(handle, call);  // Before the logs, which read the scalars.
  handle.logs.write(handle, handle.allows_atomics, call);
  check_arguments(call);

  bool scans = handle.numerics != 0 && !call.function.routine.is_judged_by_residuals && !handle.is_capturing();
  if (scans) {
    // The inputs are scanned only if the arguments pass their checks.
    Arena tally;
    runtime::DryRun dry_run{.has_operands = true};
    call.function.run({handle.backend, handle.stream, handle.pointer_mode, &tally, &dry_run}, call);
    scans = dry_run.has_work;
  }
  if (scans && !numbers_pass(handle, handle.numerics, call, Stage::input)) return Outcome::abnormal_numbers;

  Context context = handle;
  Arena arena = workspace_arena(handle);
  if (arena.memory != nullptr && uses_workspace(call)) context.arena = &arena;
  const Outcome outcome = call.function.run(context, call);
  if (arena.most_used > 0) handle.workspace.fixed.retain(handle.stream);
  if (scans && !numbers_pass(handle, handle.numerics, call, Stage::output)) return Outcome::abnormal_numbers;
  return outcome;
}

inline Outcome run(Handle& handle, const Call& call) {
  if (handle.is_watched() || handle.backend.is_checked || handle.workspace.query || handle.workspace.memory) {
    return run_watched(handle, call);
  }
  check_arguments(call);
  return call.function.run(handle, call);
}

/// Counts from 1 after the handle, and is 0 if the error is about no argument.
int position_of_culprit(const Call& call, const Error& error) {
  const auto order = call.function.order;
  const auto found = std::ranges::find(order, error.argument(), [&](int at) { return call.name(at); });
  return found == order.end() ? 0 : static_cast<int>(found - order.begin()) + 1;
}

/// For the solvers that also report on their arguments in an integer.
[[gnu::noinline]] Outcome run_reporting(Handle& handle, const Call& call, int at) {
  int& info = pointee(call.name(at), call.pointer<int>(at));
  if (handle.backend.is_checked) {
    check::audit(handle.backend, nullptr,
                 {.name = call.name(at), .data = &info, .element_bytes = sizeof info, .reader = check::Reader::host});
  }
  try {
    info = 0;
    return run(handle, call);
  } catch (const Error& error) {
    info = -position_of_culprit(call, error);
    throw;
  }
}

}  // namespace

void Call::refuse_enumerator(int at) const {
  fail(Fault::bad_enumerator, ArgumentName{name(at)}, " is ", catalogue::given_value(words[at]),
       ", which is not one of its enumerators");
}

void Call::refuse_option(int at) const {
  const Kind kind = function.routine.parameters[at].kind;
  const auto [first, letters] = catalogue::letters_of(kind);
  if (words[at] < first || words[at] - first >= std::ssize(letters)) refuse_enumerator(at);
  fail(Fault::bad_value, ArgumentName{name(at)},
       kind == Kind::side ? " must be left or right" : " must be upper or lower");
}

void Call::check_adjoint(int at) const {
  const bool is_complex = catalogue::is_complex(function.types[0]);
  require(operation(at) != (is_complex ? Op::transpose : Op::conjugate_transpose), Fault::bad_value,
          ArgumentName{name(at)}, " must not be a ",
          is_complex ? "plain transpose, since A is complex" : "conjugate transpose, since A is real");
}

Word Call::accepted(int at) const {
  const Parameter& parameter = function.routine.parameters[at];
  const auto [first, letters] = catalogue::letters_of(parameter.kind);
  if (words[at] < first || words[at] - first >= std::ssize(letters)) {
    if (parameter.kind != Kind::svect) refuse_enumerator(at);  // In hipSOLVER that is a character.
  } else if (parameter.accepted.find(letters[words[at] - first]) != std::string_view::npos) {
    return words[at];
  }
  fail(Fault::bad_value, ArgumentName{name(at)}, " is ", catalogue::given_value(words[at]),
       ", but must stand for one of LAPACK's letters ", parameter.accepted);
}

char Call::letter(int at) const {
  const Kind kind = function.routine.parameters[at].kind;
  if (kind == Kind::operation && operation(at) != Op::none) return catalogue::is_complex(function.types[0]) ? 'C' : 'T';
  const auto [first, letters] = catalogue::letters_of(kind);
  return letters[words[at] - first];
}

void Call::check_between(int at, Index least, Index most) const {
  require(words[at] >= least, Fault::bad_size, ArgumentName{name(at)}, " is ", words[at], ", but must be at least ",
          least);
  require(words[at] <= most, Fault::bad_size, ArgumentName{name(at)}, " is ", words[at], ", but must be at most ",
          most);
}

void audit_dense(const Context& context, const Call& call) {
  Arena tally;
  bool has_work = false;
  try {
    has_work = run_blind(context, call, tally);
  } catch (const Error& error) {
    if (error.fault() == Fault::out_of_memory) throw;
    return;  // The operation itself refuses its arguments, the null ones too, in ROCm's order.
  }
  check::Audit regions(context.backend, context.stream);
  add_operands(regions, context, call, has_work);
  regions.finish();
}

int perform(const Entry& entry, void* handle, const Word* words, const Statuses& statuses) noexcept {
  const DefaultFloatMode float_mode;
  try {
    const Call call{entry, words};
    if (entry.early_checks != nullptr) entry.early_checks(call);
    Handle& state = state_of(handle);
    const int report = entry.routine.report;
    const Outcome outcome = report < 0 ? run(state, call) : run_reporting(state, call, report);
    return outcome == Outcome::done ? 0 : statuses.of_outcome(outcome);
  } catch (...) {
    return statuses.of_fault(explain(entry.name));
  }
}

}  // namespace sheaf::abi
