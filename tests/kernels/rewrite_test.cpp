// What the rewriter must leave alone, and how it refuses. The other tests here run what it makes.
#include "rewrite/rewrite.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace sheaf::rewrite {
namespace {

std::string refusal_of(std::string_view text) {
  try {
    return "none: " + for_cpu(text);
  } catch (const SyntaxError& error) {
    return error.what();
  }
}

TEST(Rewriter, LeavesWhatOnlyLooksLikeTheKernelLanguage) {
  for (const std::string_view text : {
           R"(auto s = "k<<<1, 1>>>(\" __shared__";)",
           "auto s = u8R\"x(\n)\" k<<<1, 1>>>( __global__\n)x\";",
           "// k<<<(\n/* __shared__ {\n */ int x;",
           "#pragma message k<<<(\n# 1 \"k<<<(\"\n",
           "int n = 1'000 + f('(', '\\'', '\"') + 0x1'f + 1e+3;",
           "friend S& operator<<<T>(S&, const A<B<C<T>>>(&)[2]);",
           "__attribute__((__noinline__, __cold__)) [[gnu::__noinline__]] void f(); int x = p.blockDim.x;",
       }) {
    EXPECT_EQ(for_cpu(text), text);
  }
}

TEST(Rewriter, KeepsEachLineWhereItWas) {
  const std::string result = for_cpu(
      "__global__ void\nk(int\nn) {\nextern\n__shared__ int s[];\nuse(\n# 7 \"a.h\" 3\n"
      "n); }\nvoid f() { a::\nk<<<\n1, 1>>>\n(last); }");
  const auto line_of = [&](std::string_view part) {
    return std::ranges::count(result.substr(0, result.find(part)), '\n');
  };
  EXPECT_EQ(line_of("use("), 5);
  EXPECT_EQ(line_of("\n# 7 \"a.h\" 3\n"), 5);
  EXPECT_EQ(line_of("1, 1"), 10);
  EXPECT_EQ(line_of("last"), 11);
}

TEST(Rewriter, GivesADeviceFunctionTheBodyAndLinesOfTheDevicesPass) {
  const std::string file = "# 10 \"a.h\" 1 3\n";
  EXPECT_EQ(merge_passes(file + "int h() { a; }\n\n__device__ int f() { b;\n} int x;",
                         file + "int h() { c; }\n__device__ int f() { d; }\n\nint y;"),
            file + "int h() { a; }\n\n__device__ int f() \n# 11 \"a.h\" 3\n{ d; }\n# 13 \"a.h\" 3\n int x;");
}

TEST(Rewriter, DoesNotTakeOneFunctionForAnotherOfItsSignature) {
  const std::string both = "\nstruct B { __device__ int f() { return 2; } };";
  EXPECT_EQ(merge_passes(both, "struct A { __device__ int f() { return 1; } };" + both), both);
}

TEST(Rewriter, FindsRestrictedMemoryThatThreadsMayShare) {
  const auto shares = [](const std::string& body) {
    return restricts_across_barrier(
        "__attribute__((device)) void meet() { __syncthreads(); }\n"
        "__attribute__((global)) void k(const int* __restrict__ in, int* const __restrict__ out) {" +
        body + "}");
  };
  for (const char* body : {"*out = 1; __syncthreads(); f(out[1]);", "int* own = out + i; meet(); *own = 1;",
                           "for (;;) { meet(); ++*out; }", "while (__syncthreads_or(x)) { ++*out; }",
                           "auto f = [] { meet(); }; *out = 1; f(); g(out[1]);"}) {
    EXPECT_TRUE(shares(body)) << body;
  }
  for (const char* body : {"*out += *in;", "s[i] = in[i]; meet(); out[i] += s[j];",
                           "for (int i : all) { s[i] = in[i]; __syncthreads(); } *out = *s;"}) {
    EXPECT_FALSE(shares(body)) << body;
  }
}

TEST(Rewriter, NamesTheLineThatItCannotRead) {
  const std::string start = "# 1 \"other.h\"\n\n# 40 \"my file.hip\" 2\n\n";
  EXPECT_EQ(refusal_of(start + "k<<<1, 1>>(x);"),
            "my file.hip:41: error: expected >>> and the kernel's arguments after <<<");
  EXPECT_EQ(refusal_of(start + "; <<<1, 1>>>(x);"), "my file.hip:41: error: expected a kernel before <<<");
  EXPECT_EQ(refusal_of(start + "__shared__ int x = 1;"),
            "my file.hip:41: error: a __shared__ variable cannot have an initial value");
  EXPECT_EQ(refusal_of(start + "void f() {\n  g(1;\n}"), "my file.hip:42: error: this ( is not closed");
  EXPECT_EQ(refusal_of(start + "}"), "my file.hip:41: error: this } closes nothing");
}

}  // namespace
}  // namespace sheaf::rewrite
