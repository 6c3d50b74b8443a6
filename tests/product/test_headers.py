"""The public headers, as C and C++ programs that were written for ROCm include them."""

import re
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, run

INCLUDE = BUILD / "include"
STRICT = ("-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror")
C, CPP = ("cc", "-std=c11", "-xc"), ("c++", "-std=c++11", "-xc++")
NVCC = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)
# The parts that say to include another header.
PARTS = ("hip_conveniences.h", "rocblas_macros.h")


def includes(*headers):
    return "".join(f"#include <{header}>\n" for header in headers)


def same(*pairs):
    return "".join(f'static_assert(std::is_same<{a}, {b}>::value, "");\n' for a, b in pairs)


class Headers(unittest.TestCase):
    def compile(self, compiler, text, *flags):
        with tempfile.TemporaryDirectory() as folder:
            (Path(folder) / "source").write_text(text)
            run(*compiler, *flags, f"-I{INCLUDE}", "-c", "source", cwd=folder)

    def test_each_is_c11_and_cpp11_alone(self):
        for path in INCLUDE.rglob("*.h"):
            is_for_hipcc = (SOURCE / "compiler/include" / path.relative_to(INCLUDE)).exists()
            for compiler in () if is_for_hipcc or path.name in PARTS else (C, CPP):
                with self.subTest(path=path, compiler=compiler):
                    self.compile(compiler, includes(path.relative_to(INCLUDE)) + "int x;\n", *STRICT)

    def test_names_that_c_and_cpp_share(self):
        text = includes("hip/driver_types.h", "rocblas/internal/rocblas-types.h", "rocm-core/rocm_version.h")
        text += """#include <assert.h>
            static_assert(ROCM_VERSION_MAJOR == HIP_VERSION_MAJOR && ROCM_VERSION_MINOR == HIP_VERSION_MINOR, "");
            static_assert(sizeof(rocblas_float) == 4 && sizeof(rocblas_double) == 8, "");
            static_assert(sizeof(rocblas_union_t) == 16 && sizeof(dim3) == 12 && sizeof(short3) == 6, "");
            __global__ void kernel(float4* values);
            static __host__ __device__ __forceinline__ float last(void) { return make_float4(1, 2, 3, 4).w; }
            bool fits(hipMemcpyKind kind) { return kind + HIP_SUCCESS + last() < make_hipExtent(1, 2, 3).depth; }
            """
        for compiler in (C, CPP):
            self.compile(compiler, text, *STRICT)

    def test_macros_choose_hips_scalar_types(self):
        headers = includes("rocblas/rocblas.h", "hipblas/hipblas.h")
        complexes = (("rocblas_float_complex", "float2"), ("rocblas_double_complex", "double2"))
        complexes += (("hipblasComplex", "float2"), ("hipblasDoubleComplex", "double2"))
        self.compile(CPP, headers + same(*complexes), *STRICT, "-DROCM_MATHLIBS_API_USE_HIP_COMPLEX")
        self.compile(CPP, headers + same(("hipblasHalf", "__half")), *STRICT, "-DHIPBLAS_USE_HIP_HALF")
        self.compile(CPP, headers + same(("hipblasBfloat16", "hip_bfloat16")), *STRICT, "-DHIPBLAS_USE_HIP_BFLOAT16")
        call = "void f(hipComplex* x) { rocblas_cscal(0, 1, x, x, 1); hipblasCscal(0, 1, x, x, 1); }\n"
        self.compile(C, headers + call, *STRICT, "-DROCM_MATHLIBS_API_USE_HIP_COMPLEX")
        # Otherwise programs overload on the three libraries' types.
        overloads = "void f(hipComplex) {}\nvoid f(hipblasComplex) {}\nvoid f(rocblas_float_complex) {}\n"
        self.compile(CPP, headers + overloads, *STRICT)

    def test_a_programs_own_operators_take_precedence(self):
        own = """constexpr int operator*(hipComplex, hipComplex) { return 7; }
            static_assert(hipComplex(1, 2) * hipComplex(3, 4) == 7, "");"""
        self.compile(CPP, 'extern "C" {\n#include <hip/hip_complex.h>\n}\n' + own, *STRICT)

    @unittest.skipUnless(NVCC, "the CUDA back end was not built")
    def test_cudas_headers_may_come_before_or_after(self):
        hip = includes("hip/hip_runtime.h", "hipblas/hipblas.h", "rocblas/rocblas.h")
        cuda = includes("cuda_runtime.h", "cublas_v2.h", "cufftXt.h", "cuda_fp8.h", "device_launch_parameters.h")
        uses = """float f(const void* kernel, hipStream_t stream) {
              cudaLaunchKernel(kernel, dim3(2), dim3(3, 4), nullptr, 0, (cudaStream_t)stream);
              const cuComplex z = make_float2(1, 2);
              return hipCabsf(hipComplex(z.x, z.y) * 2);
            }"""
        folder = Path(NVCC[1]).resolve().parents[1] / "include"
        for text in (hip + cuda, cuda + hip):
            self.compile(("c++", "-std=c++17", "-xc++"), text + uses, "-Werror", f"-I{folder}")
        kernel = "__global__ void twice(hipComplex* z) { z[threadIdx.x] *= 2; }\n"
        self.compile(
            (NVCC[1], "-x", "cu"), hip + includes("cuComplex.h") + kernel + uses, "-arch=sm_80", "-Werror=all-warnings"
        )
