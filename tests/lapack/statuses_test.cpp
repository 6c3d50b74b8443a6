// Every function of rocSOLVER and hipSOLVER with each of its arguments bad in turn, and the order of the checks.
#include <hipsolver/hipsolver.h>
#include <rocsolver/rocsolver.h>

#include "lapack/solver_calls.hpp"
#include "support/checked.hpp"

namespace sheaf::test {
namespace {

struct Refusal {
  rocblas_status rocsolver;
  hipsolverStatus_t hipsolver;
};

constexpr Refusal bad_handle{rocblas_status_invalid_handle, HIPSOLVER_STATUS_NOT_INITIALIZED};
constexpr Refusal bad_enumerator{rocblas_status_invalid_value, HIPSOLVER_STATUS_INVALID_ENUM};
constexpr Refusal bad_value{rocblas_status_invalid_value, HIPSOLVER_STATUS_INVALID_VALUE};
constexpr Refusal bad_size{rocblas_status_invalid_size, HIPSOLVER_STATUS_INVALID_VALUE};
constexpr Refusal bad_pointer{rocblas_status_invalid_pointer, HIPSOLVER_STATUS_INVALID_VALUE};

/// The message must start with the argument's name.
void expect_refusal(void* handle, const Call& call, Refusal refusal, std::string_view culprit) {
  const harness::Function& function = call.function();
  const int at = function.routine.find(culprit);
  const std::string name(at < 0 ? culprit : function.routine.parameters[at].spelling);
  EXPECT_TRUE(refuses(function.call(handle, call.words.data()),
                      has_rocblas_statuses(function) ? int{refusal.rocsolver} : int{refusal.hipsolver},
                      function.name + (": " + name) + ' '))
      << describe(call);
}

Call without_arrays(Call call) {
  for (const harness::Operand& operand : call.routine().operands) call.words[operand.data] = 0;
  return call;
}

/// All its sizes are 3, and it wants all that it can give.
Call full_call(const harness::Function& function) {
  Call call(function);
  for (const int at : function.order) {
    if (function.routine.parameters[at].kind == Kind::size) call.words[at] = 3;
  }
  return call.set("batch_count", 2).set("k2", 3).pack();
}

void check_option(void* handle, const Call& call, const harness::Parameter& parameter) {
  const std::string_view name = parameter.name;
  const Call worse = without_arrays(call).set("n", -1);  // The option comes first.
  expect_refusal(handle, Call(worse).set(name, 7), parameter.kind == Kind::svect ? bad_value : bad_enumerator, name);
  if (!has_rocblas_statuses(call.function())) return;
  for (const char letter : letters_of(parameter.kind).letters) {
    const bool is_refused = parameter.accepted.empty() ? letter == 'F' || letter == 'B'
                                                       : parameter.accepted.find(letter) == std::string_view::npos;
    if (is_refused) expect_refusal(handle, Call(worse).set_letter(name, letter), bad_value, name);
  }
}

void check_array(void* handle, const Call& call, const harness::Operand& operand) {
  const bool is_hipsolver = !has_rocblas_statuses(call.function());
  const std::string_view family = call.routine().name;
  const bool is_optional =
      is_hipsolver && ((family == "getrf" && operand.name == "ipiv") || (family == "gesvd" && operand.name == "E"));
  const Call spoilt = Call(call).set(operand.name, 0);
  if (is_optional) {
    EXPECT_EQ(call.function().call(handle, spoilt.words.data()), 0) << describe(call);
  } else {
    expect_refusal(handle, spoilt, bad_pointer, operand.name);
  }
  if (!call.is_matrix(operand)) return;
  const std::string_view ld = call.routine().parameters[operand.step].name;
  expect_refusal(handle, without_arrays(call).set(ld, call[ld] - 1), bad_size, ld);
}

TEST(SolverStatuses, OfEveryFunction) {
  const Blas handle;
  for (const harness::Function& function : harness::solvers()) {
    const Operands operands(full_call(function), Numbers::varied, false);
    const Call& call = operands.call;
    expect_refusal(nullptr, without_arrays(call).set("n", -1), bad_handle, "handle");
    for (const int at : function.order) {
      const harness::Parameter& parameter = function.routine.parameters[at];
      if (letters_of(parameter.kind).first != 0) check_option(handle, call, parameter);
      if (parameter.kind == Kind::array) check_array(handle, call, operand_of(call, parameter.name));
      if (parameter.kind == Kind::size || parameter.kind == Kind::count)
        expect_refusal(handle, without_arrays(call).set(parameter.name, -1), bad_size, parameter.name);
    }
    if (HasFailure()) return;
  }
}

TEST(SolverStatuses, OfBatchesWithoutMembersAndOfSizeQueries) {
  const Blas handle;
  const Blas querying;
  ok(rocblas_start_device_memory_size_query(querying));
  for (const harness::Function& function : harness::solvers()) {
    const Operands operands(full_call(function), Numbers::varied, false);
    Call call = without_arrays(operands.call);
    if (has_rocblas_statuses(function)) {
      EXPECT_EQ(function.call(querying, call.words.data()), rocblas_status_size_unchanged) << function.name;
      expect_refusal(querying, Call(call).set("n", -1), bad_size, "n");
    }
    if (function.form == catalogue::Form::plain) continue;
    EXPECT_EQ(function.call(handle, call.set("batch_count", 0).words.data()), 0) << function.name << last_error();
  }
}

TEST(SolverStatuses, OfArgumentsThatDisagree) {
  const Blas handle;
  const auto expect = [&](const char* name, Refusal refusal, const char* culprit, auto spoil) {
    Call call = full_call(Call::named(name).function());
    spoil(call);
    // The arrays may be too small for the spoilt call.
    const Operands operands(call, Numbers::varied, false);
    expect_refusal(handle, without_arrays(operands.call), refusal, culprit);
  };
  const auto with = [](const char* name, Word word) { return [=](Call& call) { call.set(name, word); }; };
  expect("rocsolver_dorgqr", bad_size, "n", with("n", 4));
  expect("rocsolver_cunglq", bad_size, "k", with("k", 4));
  expect("rocsolver_sormql", bad_size, "k", with("k", 4));
  expect("rocsolver_dorgbr", bad_size, "k", with("n", 2));
  expect("rocsolver_zlarft", bad_size, "k", with("k", 0));
  expect("rocsolver_dlabrd", bad_size, "k", with("m", 2));
  expect("rocsolver_slasyf", bad_size, "nb", with("nb", 4));
  expect("rocsolver_dlaswp", bad_size, "k2", with("k1", 4));
  expect("rocsolver_dlaswp", bad_size, "incx", with("incx", 0));
  expect("rocsolver_clacgv", bad_size, "incx", with("incx", 0));
  expect("rocsolver_dlarfg", bad_size, "incx", with("incx", -1));
  expect("rocsolver_cheevj_batched", bad_size, "max_sweeps", with("max_sweeps", 0));
  expect("rocsolver_dgesvd", bad_size, "ldu", [](Call& call) { call.set_letter("left_svect", 'N').set("ldu", 0); });
  expect("rocsolver_dormqr", bad_value, "trans", [](Call& call) { call.set_letter("trans", 'C'); });
  expect("rocsolver_zgels", bad_value, "trans", [](Call& call) { call.set_letter("trans", 'T'); });
  for (const char* name : {"rocsolver_sgesvd", "hipsolverZgesvd"}) {
    expect(name, bad_value, "right_svect",
           [](Call& call) { call.set_letter("left_svect", 'O').set_letter("right_svect", 'O'); });
  }
  for (const char* name : {"rocsolver_dsyevx", "rocsolver_sstebz", "hipsolverDnChegvdx", "rocsolver_zgesvdx"}) {
    const auto range = [](Call& call, char letter) -> Call& {
      return call.set_letter("erange", letter).set_letter("srange", letter);
    };
    expect(name, bad_size, "il", [&](Call& call) { range(call, 'I').set("il", 0); });
    expect(name, bad_size, "iu", [&](Call& call) { range(call, 'I').set("iu", 4); });
    expect(name, bad_size, "iu", [&](Call& call) { range(call, 'I').set("il", 2); });
    expect(name, bad_size, "vl", [&](Call& call) { range(call, 'V').set_scalar("vl", 1); });
    expect(name, bad_size, "vl", [&](Call& call) { range(call, 'V').set_scalar("vu", nan<double>); });
  }
  expect("rocsolver_dbdsvdx", bad_size, "vl", [](Call& call) { call.set_letter("srange", 'V').set_scalar("vl", -1); });
}

/// The call then shows that the size was true.
TEST(SolverStatuses, OfAWorkspaceForMoreElementsThanAnIntCounts) {
  const Blas handle;
  const Owned<hipsolverSyevjInfo_t, hipsolverCreateSyevjInfo, hipsolverDestroySyevjInfo> settings;
  int bytes = -1;
  ok(hipsolverCheevjBatched_bufferSize(handle, HIPSOLVER_EIG_MODE_VECTOR, HIPSOLVER_FILL_MODE_LOWER, 4, nullptr, 4,
                                       nullptr, &bytes, settings, 1 << 24));
  ASSERT_GT(bytes, 0);
  const Index count = on_cpu() ? 1 << 16 : 1 << 24;
  const DeviceArray<char> work(bytes);
  Operands operands(sized(Call::named("hipsolverCheevjBatched"), 4, 4, 0, count), Numbers::varied, false);
  operands.call.set("work", std::bit_cast<Word>(work.get())).set("lwork", bytes);
  solve(operands);
  EXPECT_TRUE(is_right(operands));
}

}  // namespace
}  // namespace sheaf::test
