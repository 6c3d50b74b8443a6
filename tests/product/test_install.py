import re
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, run

sys.path.insert(0, str(SOURCE))
from api.table import LIBRARIES

NAMES = sorted(function.name for library in LIBRARIES for function in library.functions)
INCLUDES = "".join(f"#include <{library.header}>\n" for library in LIBRARIES)
SUMS = "sums:  3.0  7.0 11.0\n"


class Installed(unittest.TestCase):
    """Uses a prefix that was moved after it was installed, to a path with a space in it."""

    @classmethod
    def setUpClass(cls):
        root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, root)
        run("cmake", "--install", BUILD, "--prefix", root / "first")
        cls.prefix = (root / "first").rename(root / "my sheaf")

    def setUp(self):
        self.work = Path(tempfile.mkdtemp(dir=self.prefix.parent))

    def write(self, name, text):
        (self.work / name).write_text(text)
        return self.work / name

    def hipfc(self, *arguments, status=0):
        return run(self.prefix / "bin/hipfc", *arguments, cwd=self.work, status=status)

    def test_exports_the_table_and_nothing_else(self):
        library = self.prefix / "lib/libsheaf.so"
        self.assertEqual(sorted(run("nm", "-D", "--defined-only", "-j", library).split()), NAMES)
        self.assertNotRegex(run("readelf", "-d", library), r"NEEDED.*(cuda|gfortran|blas)")
        for name in ("amdhip64", "rocblas", "hipblas", "hipsparse"):
            self.assertEqual((self.prefix / f"lib/lib{name}.so").resolve(), library.resolve())

    def test_a_program_that_names_every_function_links_and_headers_are_c11_and_cpp11(self):
        uses = "".join(f"  KEEP({name});\n" for name in NAMES)
        c = "#define KEEP(f) sink = (void (*)(void))f\n"
        source = self.write("all.c", f"{INCLUDES}{c}void (*volatile sink)(void);\nint main(void) {{\n{uses}}}\n")
        flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{self.prefix}/include"]
        for defines in ([], ["-DHIPBLAS_V2", "-D__HIP_PLATFORM_AMD__"]):
            run("cc", "-std=c11", *flags, *defines, source, f"-L{self.prefix}/lib", "-lrocblas", cwd=self.work)
            for header in ("hip/hip_runtime.h", "hip/hip_complex.h", *(library.header for library in LIBRARIES)):
                alone = self.write("alone.c", f"#include <{header}>\nint x;\n")
                run("cc", "-std=c11", *flags, *defines, "-fsyntax-only", alone)
                run("c++", "-std=c++11", *flags, *defines, "-fsyntax-only", "-xc++", alone)

    def test_commands_run_from_the_prefix(self):
        self.assertIn("back end", run(self.prefix / "bin/sheaf", "info"))
        self.assertIn("ok", run(self.prefix / "bin/sheaf-legendre", "31", "2"))

    def test_hipfc_builds_the_readmes_example(self):
        example = re.search(r"```fortran\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)[1]
        self.hipfc(self.write("my sums.f90", example), "-o", "sums")
        self.assertEqual(run(self.work / "sums").split(), ["3.00000000", "7.00000000", "11.0000000"])

    def test_hipfc_compiles_and_links_apart_with_hicblas(self):
        for name in ("one_rank.f90", "sphere.f90", "transposition.f90", "transform.F90", "main.f90"):
            self.assertEqual(self.hipfc("--offload-arch=gfx90a", "-c", SOURCE / "examples/legendre" / name), "")
        self.hipfc(*self.work.glob("*.o"), "-o", "legendre")
        self.assertIn("ok", run(self.work / "legendre", "31", "2"))
        self.assertIn("does not compile", self.hipfc("kernel.hip", status=1))

    def test_a_programs_own_modules_come_before_sheafs(self):
        (self.work / "modules").mkdir()
        own = self.write("own.f90", "module ec_parkind\ninteger, parameter :: jpim = 42\nend\n")
        self.hipfc("-Jmodules", own, self.write("main.f90", "use ec_parkind\nprint '(i0)', jpim\nend\n"))
        self.assertEqual(run(self.work / "a.out"), "42\n")

    def test_hipfort_check_prints_the_sentence_and_exits_with_the_code(self):
        program = """use hipfort; use hipfort_check; use hipfort_rocblas
            type(c_ptr) :: h
            real :: a(4, 4)
            call rocblasCheck(rocblas_create_handle(h))
            call rocblasCheck(rocblas_sgemm(h, 111, 111, 4, 4, 4, 1., a, 3, a, 4, 0., a, 4))
            end"""
        self.hipfc(self.write("bad.f90", program))
        output = run(self.work / "a.out", status=4)
        self.assertRegex(output, r"^ ROCBLAS ERROR: Error code = +4\n rocblas_sgemm: lda is 3, but A has 4 rows\n$")

    def test_hipmalloc_stops_on_a_bad_mix_of_keywords(self):
        self.hipfc(self.write("bad.f90", "use hipfort\nreal, pointer :: x(:)\ni = hipMalloc(x, lbounds=[1])\nend\n"))
        self.assertIn("hipMalloc: give exactly one of", run(self.work / "a.out", status=1))

    def test_cmake_finds_rocms_packages(self):
        shutil.copytree(SOURCE / "examples", self.work, dirs_exist_ok=True)
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.25)
            project(Outside CXX Fortran)
            foreach(package Sheaf HIP hip rocblas hipblas hipsparse hipfort)
              find_package(${package} REQUIRED)
            endforeach()
            add_executable(in_cpp cpp/batched_asum.cpp)
            target_link_libraries(in_cpp roc::rocblas roc::hipblas roc::hipsparse hip::host)
            add_executable(in_fortran fortran/batched_asum.f90)
            target_link_libraries(in_fortran hipfort::rocblas)""",
        )
        run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.work)
        run("cmake", "--build", "out", cwd=self.work)
        self.assertEqual(run(self.work / "out/in_cpp"), SUMS)
        self.assertEqual(run(self.work / "out/in_fortran"), SUMS)

    def test_pkg_config_gives_working_flags(self):
        flags = run("pkg-config", "--cflags", "--libs", "rocblas", PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
        run("c++", SOURCE / "examples/cpp/batched_asum.cpp", *shlex.split(flags), cwd=self.work)
        self.assertEqual(run(self.work / "a.out", LD_LIBRARY_PATH=self.prefix / "lib"), SUMS)
