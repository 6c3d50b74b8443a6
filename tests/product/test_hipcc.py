"""hipcc and the builds that call it, from a prefix that has been moved to a path with a space in it.

A test that names no target gets the one that hipcc chooses, so it runs on the GPU where there is one.
"""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, run

CACHE = (BUILD / "CMakeCache.txt").read_text()
NVCC = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", CACHE, re.MULTILINE)
HAS_GPU = run(BUILD / "bin/rocm_agent_enumerator", "-t", "GPU") != "cpu\n"
CPU, HOPPER = "--offload-arch=cpu", "--offload-arch=sm_90"
ROOT = Path(tempfile.mkdtemp())
PREFIX = ROOT / "my sheaf"


def setUpModule():
    unittest.addModuleCleanup(shutil.rmtree, ROOT)
    run("cmake", "--install", BUILD, "--prefix", ROOT / "first")
    (ROOT / "first").rename(PREFIX)


class InAProject(unittest.TestCase):
    def setUp(self):
        self.work = Path(tempfile.mkdtemp(prefix="a project ", dir=ROOT))
        self.temporary = Path(tempfile.mkdtemp(prefix="a folder ", dir=ROOT))
        shutil.copytree(Path(__file__).parent / "hip", self.work, dirs_exist_ok=True)

    def tearDown(self):
        self.assertEqual(list(self.temporary.iterdir()), [])

    def write(self, name, text):
        (self.work / name).write_text(text)
        return name

    def tool(self, name, *arguments, **settings):
        return run(PREFIX / "bin" / name, *arguments, cwd=self.work, TMPDIR=self.temporary, **settings)

    def hipcc(self, *arguments, **settings):
        return self.tool("hipcc", *arguments, **settings)

    def output(self, program="a.out", *arguments, **settings):
        return run(self.work / program, *arguments, **settings)

    def script(self, name, text):
        self.write(name, f"#!/bin/sh\n{text}\n")
        (self.work / name).chmod(0o755)
        return self.work / name

    def link_without_hipcc(self, *inputs):
        run("c++", *inputs, f"-L{PREFIX}/lib", "-lamdhip64", f"-Wl,-rpath,{PREFIX}/lib", cwd=self.work)


class CommandLine(InAProject):
    def test_builds_several_sources_from_a_response_file(self):
        self.write("my options", '\'-DOFFSET=sizeof "a, $b `c`"\' -o my\\ program\n"square.hip"')
        self.assertEqual(self.hipcc("-std=c++11", "-Wall", "-Wextra", "-Werror", "@my options", "main.cpp"), "")
        self.assertEqual(self.output("my program"), "59\n")

    def test_a_makefile_with_the_options_of_clang(self):
        self.write(
            "Makefile",
            "main: main.cpp square.o\n"
            "\t$(CXX) $(shell hipconfig --cpp_config) -include hip/hip_runtime.h -c main.cpp\n"
            '\t"$(shell hipconfig --path)/bin/hipcc" main.o square.o -o $@\n'
            "square.o: square.hip\n"
            "\thipcc -Werror -Wshorten-64-to-32 -Wno-error=pass-failed -fcolor-diagnostics -c $<\n",
        )
        appended = {"HIPCC_COMPILE_FLAGS_APPEND": "'-DOFFSET=1 + 2'", "HIPCC_LINK_FLAGS_APPEND": "-Wl,-Map=main.map"}
        run("make", cwd=self.work, PATH=f"{PREFIX}/bin:{os.environ['PATH']}", **appended)
        self.assertEqual(self.output("main"), "52\n")
        self.assertTrue((self.work / "main.map").exists())
        self.write("unused.c", "static int unused;\n")
        self.assertIn("-Werror=unused-variable", self.hipcc("-Werror=unused-variable", "-c", "unused.c", status=1))

    def test_compiles_apart_with_dependencies_for_any_linker(self):
        (self.work / "square.hip").rename(self.work / "square.txt")
        amd = ("--offload-arch=gfx90a:xnack-", "-munsafe-fp-atomics", "-mllvm", "-amdgpu-early-inline-all=true")
        self.hipcc(*amd, "-MMD", "-x", "hip", "-c", "square.txt", "-o", "my square.o")
        self.assertRegex((self.work / "my square.d").read_text(), r"(?s)^my\\ square.o: square.txt .*square.h\b")
        self.link_without_hipcc("main.cpp", "my square.o")
        self.assertEqual(self.output(), "49\n")

    def test_stops_at_each_stage(self):
        self.assertIn("square_kernel", self.hipcc("-E", "square.hip"))
        self.assertRegex(self.hipcc("-M", "square.hip"), r"(?s)^square.o: square.hip .*square.h\b")
        macros = self.hipcc("-E", "-dM", "-x", "hip", os.devnull)
        for name in ("__HIP__", "__HIPCC__", "__HIP_PLATFORM_AMD__"):
            self.assertIn(f"#define {name} 1\n", macros)
        self.hipcc(CPU, "-O0", "-S", "square.hip")
        self.assertIn("square_kernel", (self.work / "square.s").read_text())

    def test_device_functions_in_a_static_library(self):
        self.write("triple.hip", "__device__ int triple(int x) { return 3 * x; }")
        self.write("triple.h", "__device__ int triple(int);\n#define OFFSET triple(2)\n")
        self.hipcc("-fgpu-rdc", "-c", "triple.hip")
        run("ar", "rcs", "libtriple.a", "triple.o", cwd=self.work)
        # ROCm's linker lets a library come before its user.
        self.hipcc("-fgpu-rdc", "-include", "triple.h", "-L.", "-ltriple", "square.hip", "main.cpp")
        self.assertEqual(self.output(), "55\n")

    def test_emits_a_static_library_and_leaves_c_as_c(self):
        self.write("plain.c", "int class = sizeof 'a';\n")
        self.hipcc("-std=c++17", "--emit-static-lib", "square.hip", "plain.c", "-o", "libsquare.a")
        self.link_without_hipcc("main.cpp", "libsquare.a")
        self.assertEqual(self.output(), "49\n")

    def test_errors_name_the_line_and_leave_no_output(self):
        self.write("bad.hip", "#include <hip/hip_runtime.h>\n__global__ void f() {\n  hipTextureDesc texture;\n}\n")
        self.assertRegex(self.hipcc("-c", "bad.hip", status=2 if HAS_GPU else 1), r"bad.hip[:(]3\b.*hipTextureDesc")
        self.assertFalse((self.work / "bad.o").exists())

    def test_the_libraries_that_are_left_out_fail_to_compile(self):
        for header in ("hip/hiprtc.h", "rocprim/rocprim.hpp", "hipcub/hipcub.hpp"):
            self.assertIn(header, self.hipcc(CPU, "-c", self.write("bad.hip", f"#include <{header}>\n"), status=1))

    def test_lanes_meet_again_at_a_shuffle(self):
        self.hipcc("-O1", "divergence.hip")
        self.assertEqual(self.output(), "0 " * 8)

    def test_a_program_may_define_the_warp_functions_that_rocm_lacks(self):
        self.hipcc("own_sync.hip")
        self.assertEqual(self.output(), "300 10\n")

    def test_refuses_what_it_cannot_do(self):
        source = (self.work / "square.hip").read_text()
        for arguments, message in (
            (("--offload-arch=volta", "square.hip"), '"volta", which is not cpu'),
            (("--offload-arch=cpu,sm_90", "square.hip"), "both cpu and sm_90"),
            (("--genco", "square.hip"), "code object"),
            (("-c", "square.hip", "main.cpp", "-o", "both.o"), "-o names one file"),
            (("square.hip", "-o", "./square.hip"), "would overwrite the source"),
            (("square.hip", "-o"), "-o needs a value"),
            (("@missing",), "cannot read missing"),
            ((f"@{self.write('loop', '@loop')}",), "names itself"),
            ((), "no input files"),
        ):
            self.assertIn(message, self.hipcc(*arguments, status=1))
        self.assertIn("not a compiler", self.hipcc("square.hip", status=1, SHEAF_CXX=PREFIX / "llvm/bin/clang++"))
        self.assertEqual((self.work / "square.hip").read_text(), source)

    def test_a_signal_ends_the_compiler_and_leaves_no_files(self):
        settings = {
            "SHEAF_CXX": str(self.script("slow", "echo started; exec sleep 600")),
            "TMPDIR": str(self.temporary),
        }
        command = (PREFIX / "bin/hipcc", CPU, self.work / "square.hip")
        with subprocess.Popen(command, env=os.environ | settings, stdout=subprocess.PIPE) as hipcc:
            self.assertEqual(hipcc.stdout.readline(), b"started\n")
            hipcc.terminate()
            self.assertEqual(hipcc.wait(), -signal.SIGTERM)

    def test_the_sanitizer_names_the_line_of_an_overrun(self):
        self.write(
            "overrun.hip",
            """#include <hip/hip_runtime.h>
            __global__ void device(int* x) { x[threadIdx.x] = 1; }
            __global__ void shared(int* x) { __shared__ int s[64]; s[threadIdx.x] = 1; __syncthreads(); *x = s[*x]; }
            int main(int count, char**) {
              int* x;
              if (hipMalloc(&x, 256) || hipMemset(x, 0, 256)) return 2;
              (count == 1 ? device : shared)<<<1, 65>>>(x);
            }""",
        )
        self.hipcc(CPU, "-g", "-fsanitize=address", "overrun.hip")
        self.assertRegex(self.output(status=1), r"#0 .*overrun.hip:2\b")
        self.assertRegex(self.output("a.out", "shared", status=1), r"#0 .*overrun.hip:3\b")

    def test_thrust(self):
        self.hipcc("-O0", "-std=c++14", "thrust.hip", "-lrocblas")
        for checks in (0, 1):
            self.assertEqual(self.output(SHEAF_CHECK=checks), "6 15150\n")

    def test_hipconfig_answers_without_a_newline(self):
        answers = {"--rocmpath": PREFIX, "-l": PREFIX / "llvm/bin", "--platform": "amd", "--version": "6.2.41134-0"}
        for option, answer in answers.items():
            self.assertEqual(self.tool("hipconfig", option), str(answer))
        self.assertIn("no option --colour", self.tool("hipconfig", "--colour", status=1))
        self.assertRegex(self.hipcc("--version"), r"^HIP version: 6\.2\.41134-0\n")

    def test_the_target_follows_the_gpus_and_the_variable(self):
        path = f"{self.work}:{os.environ['PATH']}"
        for gpus, variable, expected in (
            ("echo 9.0; echo 8.6; echo 9.0", "", "sm_86 sm_90" if NVCC else "cpu"),
            ("echo 9.0", "cpu", "cpu"),
            ("echo 7.5", "", "cpu"),
            ("echo No devices; exit 6", "gfx90a", "cpu"),
        ):
            self.script("nvidia-smi", gpus)
            listed = self.tool("rocm_agent_enumerator", PATH=path, SHEAF_OFFLOAD_ARCH=variable)
            self.assertEqual(" ".join(listed.split()), f"gfx000 {expected}")

    @unittest.skipUnless(shutil.which("clang++"), "there is no clang++")
    def test_drives_clang(self):
        self.assertEqual(self.hipcc(CPU, "-Wall", "-Werror", "square.hip", "main.cpp", SHEAF_CXX="clang++"), "")
        self.assertEqual(self.output(), "49\n")

    def test_hipfc_builds_the_mixed_example(self):
        example = SOURCE / "examples/hip"
        self.tool("hipfc", example / "main.f90", example / "kernels.cpp")
        self.assertIn("u(1/2) = 0.250000", self.output(SHEAF_CHECK=1))
        self.tool("hipfc", "-fgpu-rdc", "-c", example / "main.f90", example / "kernels.cpp")
        self.tool("hipfc", "-fgpu-rdc", "main.o", "kernels.o", "-o", "apart")
        self.assertIn("u(1/2) = 0.250000", self.output("apart"))
        self.assertIn("would overwrite", self.tool("hipfc", "main.o", "square.hip", "-o", "./square.hip", status=1))


class CMake(InAProject):
    def build(self, text, *options, **settings):
        self.write("CMakeLists.txt", f"cmake_minimum_required(VERSION 3.25)\nproject(Outside CXX)\n{text}")
        run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={PREFIX}", *options, cwd=self.work, **settings)
        run("cmake", "--build", "out", cwd=self.work)

    def assert_a_header_is_a_dependency(self):
        self.assertIn("no work to do", run("ninja", "-C", self.work / "out", "-n"))
        newest = max(path.stat().st_mtime for path in self.work.rglob("*"))
        os.utime(self.work / "square.h", (newest + 2, newest + 2))
        self.assertIn("square.hip.o", run("ninja", "-C", self.work / "out", "-n"))

    def test_the_hip_language(self):
        self.build(
            """find_package(hip REQUIRED)
            enable_language(HIP)
            add_library(square SHARED square.hip)
            target_compile_definitions(square PRIVATE OFFSET=1)
            add_executable(main main.cpp)
            target_link_libraries(main square)""",
            PATH=f"{PREFIX}/bin:{os.environ['PATH']}",
        )
        self.assertEqual(self.output("out/main"), "50\n")
        self.assert_a_header_is_a_dependency()

    def test_the_device_target(self):
        (self.work / "square.hip").rename(self.work / "square.cpp")
        self.build(
            """find_package(hip REQUIRED)
            add_executable(main main.cpp square.cpp)
            target_link_libraries(main hip::device)""",
            f"-DCMAKE_CXX_COMPILER={PREFIX}/bin/amdclang++",
            "-DGPU_TARGETS=gfx90a;gfx942",
        )
        self.assertEqual(self.output("out/main"), "49\n")

    def test_hip_add_library(self):
        self.build(
            """find_package(HIP 6 MODULE REQUIRED)
            hip_add_library(square SHARED square.hip HIPCC_OPTIONS "-O1 -DONE=1" -fgpu-rdc NVCC_OPTIONS --unknown)
            target_compile_definitions(square PRIVATE OFFSET=ONE+TWO TWO=2)
            add_executable(main main.cpp)
            target_link_libraries(main PRIVATE square)""",
            f"-DCMAKE_MODULE_PATH={PREFIX}/lib/cmake/hip",
        )
        self.assertEqual(self.output("out/main"), "52\n")
        self.assert_a_header_is_a_dependency()


@unittest.skipUnless(NVCC, "the CUDA back end was not built")
class Nvidia(InAProject):
    def test_kernels_link_with_sheaf_alone_and_refuse_the_cpu(self):
        self.hipcc(HOPPER, "-c", "square.hip", '-DOFFSET=sizeof "a, $b `c`"')
        self.link_without_hipcc("main.cpp", "square.o")
        self.assertNotIn("cuda", run("readelf", "-d", self.work / "a.out"))
        self.assertRegex(self.output(SHEAF_BACKEND="cpu"), r"(?s)kernels.*\n-[12]\n$")

    def test_a_source_without_kernels_is_free_of_the_target(self):
        self.write("host.hip", "#include <hip/hip_complex.h>\nint main() { return hipInit(warpSize - 32); }\n")
        self.hipcc(HOPPER, "host.hip")
        self.assertEqual(self.output(SHEAF_BACKEND="cpu"), "")
        self.assertNotIn("cuda", run("nm", self.work / "a.out"))

    def test_device_code_that_calls_the_host_is_refused(self):
        self.write(
            "host.hip",
            """#include <complex>
            int on_host(int);
            template <class T> __host__ __device__ T only_for_host(T x) { return on_host(x); }
            template <class T> __host__ __device__ T anywhere(T x) { return on_host(x); }
            template <class T> constexpr T constant(T x) { return on_host(x); }
            __global__ void f(int* x, std::array<int, 2> a) { *x = anywhere(*x) + constant(a[*x]); if (*x) abort(); }
            __global__ void g(std::complex<double>* z) { z[0] *= z[1]; }
            int h() { return only_for_host(1); }""",
        )
        said = self.hipcc(HOPPER, "-w", "-std=c++20", "-D_GLIBCXX_ASSERTIONS", "-c", "host.hip", status=1)
        places = re.findall(r"([\w.]+(?<=hip):\d+|complex)[:\d]* error: device code calls", said)
        self.assertEqual((sorted(places), said.count("error")), (["complex", "host.hip:4", "host.hip:5"], 3))
        self.assertFalse((self.work / "host.o").exists())

    def test_a_name_that_nvcc_would_expand_is_refused(self):
        (self.work / "square.hip").rename(self.work / "$square.hip")
        self.assertIn("would interpret the $", self.hipcc(HOPPER, "-c", "$square.hip", status=1))

    def test_kernels_are_compiled_as_their_cuda_twins(self):
        ours = self.hipcc(HOPPER, "-S", "twins.hip", "-o", "-")
        theirs = run(NVCC[1], "-x", "cu", "-arch=sm_90", "-ptx", "twins.hip", "-o", "-", cwd=self.work)
        # HIP's vectors are unions, so they move as bits. Giving those a type costs no machine instruction.
        untyped = (re.sub(r"\tmov\.b32.*|(?<=\.v4\.)[fu](?=32)", "", text) for text in (ours, theirs))
        instructions = [sorted(re.findall(r"^\t([a-z][\w.]*)", text, re.MULTILINE)) for text in untyped]
        self.assertIn("ld.global.nc.v4.32", instructions[0])
        self.assertEqual(*instructions)

    def test_only_sources_that_need_it_keep_their_lanes_in_step(self):
        self.write("step.hip", "__global__ void f(volatile int* x) { x[threadIdx.x] += x[threadIdx.x + 1]; }")
        for source, target in (("own_sync.hip", "sm_60"), ("step.hip", "sm_60"), ("square.hip", "sm_90")):
            self.assertIn(f"\n.target {target}\n", self.hipcc(HOPPER, "-S", source, "-o", "-"))

    @unittest.skipUnless(HAS_GPU, "there is no GPU")
    def test_lanes_in_step_go_with_thrust_and_with_other_files(self):
        self.hipcc("-DOWN(value)=__shfl_xor(value, 1)", "thrust.hip", "-lrocblas")
        self.assertEqual(self.output(), "6 15150\n")
        self.write("first.hip", "__device__ int of_first_lane(int x) { return __shfl(x, 0); }")
        self.write("first.h", "__device__ int of_first_lane(int);\n#define OFFSET of_first_lane(2)\n")
        self.hipcc("-fgpu-rdc", "-include", "first.h", "first.hip", "square.hip", "main.cpp")
        self.assertEqual(self.output(), "51\n")

    def test_restricted_memory_is_read_again_after_a_barrier(self):
        body = "int before = *x; __syncthreads(); if (threadIdx.x) *x = 5; __syncthreads(); *y = *x - before;"
        self.write("turns.hip", f"__global__ void f(int* __restrict__ x, int* y) {{ {body} }}")
        self.assertEqual(self.hipcc(HOPPER, "-S", "turns.hip", "-o", "-").count("ld.global"), 2)

    @unittest.skipUnless(HAS_GPU, "there is no GPU")
    def test_a_shuffle_that_needs_64_lanes_stops(self):
        self.hipcc("wide_shuffle.hip")
        self.assertEqual(self.output("a.out", 0), f"{38 + 32}\n")
        for which in (1, 2, 3):
            self.assertIn("needs a warp of 64 lanes", self.output("a.out", which, status=1))
