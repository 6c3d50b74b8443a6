// What its description gives every function, in every domain and library: refusals that name the argument, and logs.
#include <filesystem>
#include <fstream>

#include "support/checked.hpp"
#include "support/oracle.hpp"
#include "support/sparse.hpp"
#include "support/variable.hpp"

namespace sheaf::test {
namespace {

struct Refusals {
  int handle;
  int pointer;
  int size;
  int option;
  int type;
};

/// The numbers are those of ROCm's headers.
const std::map<std::string_view, Refusals> refusals{
    {"hipsolver", {1, 3, 3, 10, 7}},
    {"hipsparse", {3, 3, 3, 3, 10}},
    {"rocsparse", {1, 3, 4, 7, 7}},
};

/// A call of no size whose pointers all lead to zeros. With one word spoilt it must not get as far as following them.
Call empty_call(const harness::Function& function) {
  static std::array<Value, 64> zeros{};
  Call call(function);
  for (const int at : function.order) {
    const Kind kind = function.routine.parameters[at].kind;
    const auto pointers = {Kind::scalar, Kind::value,  Kind::array,  Kind::indexed,
                           Kind::buffer, Kind::object, Kind::output, Kind::address};
    if (std::ranges::count(pointers, kind) > 0) call.words[at] = reinterpret_cast<Word>(zeros.data());
  }
  return call;
}

/// BlasStatuses and SolverStatuses have the functions whose operands can be made up, and the sparse trials have the
/// null arrays.
TEST(Catalogue, EachSizeOptionAndOutputIsRefusedByItsName) {
  const Blas blas;
  const Sparse sparse;
  int checked = 0;
  for (const harness::Function& function : harness::all_functions().subspan(harness::dense_functions().size())) {
    SCOPED_TRACE(function.name);
    const Refusals& expected = refusals.at(function.library);
    void* const handle = function.routine.domain == "sparse" ? hipsparseHandle_t{sparse} : rocblas_handle{blas};
    const Call call = empty_call(function);
    EXPECT_TRUE(refuses(function.call(nullptr, call.words.data()), expected.handle, "handle is null"));
    for (const int at : function.order) {
      const harness::Parameter& parameter = function.routine.parameters[at];
      const auto expect = [&](std::initializer_list<Kind> kinds, Word word, int status, const char* value) {
        if (std::ranges::count(kinds, parameter.kind) == 0) return;
        std::vector<Word> words = call.words;
        words[at] = word;
        EXPECT_TRUE(refuses(function.call(handle, words.data()), status,
                            function.name + std::string(": ") + parameter.spelling + " is " + value));
        ++checked;
      };
      expect({Kind::size, Kind::count, Kind::step}, -1, expected.size, "-1");
      expect({Kind::operation, Kind::triangle, Kind::choice}, 99, expected.option, "99");
      expect({Kind::datatype}, 99, expected.type, "99");
      expect({Kind::output}, 0, expected.pointer, "null");
    }
  }
  EXPECT_GT(checked, 1000);
}

TEST(Catalogue, ASparseCallIsTracedEvenIfItIsRefused) {
  const std::string path = testing::TempDir() + "sheaf-sparse-trace-" + std::to_string(getpid());
  const Variable layers("ROCSPARSE_LAYER", "1");
  const Variable file("ROCSPARSE_LOG_TRACE_PATH", path);
  const Sparse handle;
  const double alpha = 2.5;
  EXPECT_EQ(hipsparseDaxpyi(handle, -3, &alpha, nullptr, nullptr, nullptr, HIPSPARSE_INDEX_BASE_ONE),
            HIPSPARSE_STATUS_INVALID_VALUE);
  std::string line;
  std::getline(std::ifstream(path), line);
  EXPECT_EQ(line, "hipsparseDaxpyi,-3,2.5,0,0,0,1");
  std::filesystem::remove(path);
}

/// Known answers, so that the oracle's 16-bit numbers rest on nothing of the library's.
TEST(Catalogue, TheOraclesNarrowNumbersFollowTheirDefinitions) {
  using harness::bfloat16;
  using harness::half;
  const std::vector<std::pair<double, int>> halves{{1, 0x3c00},       {-2.5, 0xc100},    {65504, 0x7bff},
                                                   {0x1p-14, 0x0400}, {0x1p-24, 0x0001}, {INFINITY, 0x7c00}};
  for (const auto& [value, bits] : halves) {
    EXPECT_EQ(half.encode(value), bits);
    EXPECT_EQ(half.decode(static_cast<std::uint16_t>(bits)), value);
  }
  EXPECT_EQ(half.encode(1 + 0x1p-11), 0x3c00);
  EXPECT_EQ(half.encode(1 + 0x3p-11), 0x3c02);
  EXPECT_EQ(half.encode(65520), 0x7c00);
  EXPECT_TRUE(std::isnan(half.decode(half.encode(nan<double>))));
  for (std::uint32_t bits = 0; bits <= 0x7f80; ++bits) {
    const double value = std::bit_cast<float>(bits << 16);
    ASSERT_EQ(bfloat16.decode(static_cast<std::uint16_t>(bits)), value);
    ASSERT_EQ(bfloat16.encode(value), bits);
  }
}

}  // namespace
}  // namespace sheaf::test
