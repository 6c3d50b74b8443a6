import re
import shlex
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, SOURCE, run

sys.path.insert(0, str(SOURCE))
from api.dialects import KERNEL_PREFIX, LIBRARIES

FORTRAN = re.search(r"^CMAKE_Fortran_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
INCLUDES = "".join(f"#include <{library.header}>\n" for library in LIBRARIES)
SUMS = "sums:  3.0  7.0 11.0\n"


def names_in(*libraries):
    return [function.name for library in libraries for function in library.functions]


def exports(path):
    return run("nm", "-D", "--defined-only", "-j", path).split()


class Installed(unittest.TestCase):
    """Uses the tarball of the installed tree, unpacked to a path with a space in it."""

    @classmethod
    def setUpClass(cls):
        root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, root)
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", root)
        (tarball,) = root.glob("sheaf-*.tar.gz")
        run("tar", "-xf", tarball, cwd=root)
        cls.prefix = (root / tarball.name.removesuffix(".tar.gz")).rename(root / "my sheaf")

    def setUp(self):
        self.work = Path(tempfile.mkdtemp(dir=self.prefix.parent))

    def write(self, name, text):
        (self.work / name).write_text(text)
        return self.work / name

    def hipfc(self, *arguments, status=0):
        return run(self.prefix / "bin/hipfc", *arguments, cwd=self.work, status=status)

    def test_exports_the_table_and_nothing_else(self):
        library = self.prefix / "lib/libsheaf.so"
        public = [name for name in exports(library) if not name.startswith(KERNEL_PREFIX)]
        self.assertCountEqual(public, names_in(*LIBRARIES))
        self.assertNotRegex(run("readelf", "-d", library), r"NEEDED.*(cuda|gfortran|blas|fftw)")
        for name in (
            "amdhip64",
            *(maker + kind for maker in ("roc", "hip") for kind in ("blas", "sparse", "solver", "fft")),
        ):
            self.assertEqual((self.prefix / f"lib/lib{name}.so").resolve(), library.resolve())

    def test_nothing_leads_back_to_the_checkout(self):
        for path in filter(Path.is_file, self.prefix.rglob("*")):
            content = path.read_bytes()
            if content.startswith(b"\x7fELF"):
                content = run("readelf", "-d", path).encode()
            elif path.suffix in (".a", ".mod"):
                continue
            for folder in (SOURCE, BUILD):
                self.assertNotIn(bytes(folder), content, path)

    def test_a_program_that_names_every_function_links_and_headers_are_c11_and_cpp11(self):
        uses = "".join(f"  KEEP({name});\n" for name in names_in(*LIBRARIES))
        c = "#define KEEP(f) sink = (void (*)(void))f\n"
        source = self.write("all.c", f"{INCLUDES}{c}void (*volatile sink)(void);\nint main(void) {{\n{uses}}}\n")
        flags = ["-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{self.prefix}/include"]
        links = [f"-L{self.prefix}/lib", "-lrocblas", "-lhipfft", "-lrocfft"]
        for defines in ([], ["-DHIPBLAS_V2", "-D__HIP_PLATFORM_AMD__"]):
            run("cc", "-std=c11", *flags, *defines, source, *links, cwd=self.work)
            for header in (library.header for library in LIBRARIES):
                alone = self.write("alone.c", f"#include <{header}>\nint x;\n")
                run("cc", "-std=c11", *flags, *defines, "-fsyntax-only", alone)
                run("c++", "-std=c++11", *flags, *defines, "-fsyntax-only", "-xc++", alone)

    def test_no_generated_line_is_too_long_for_fortran(self):
        sources = [path for pattern in ("*.f90", "*.h", "*.cpp") for path in (BUILD / "generated").rglob(pattern)]
        widths = {path.name: max(map(len, path.read_text().splitlines())) for path in sources}
        self.assertIn("hipfort.f90", widths)
        self.assertEqual({name: width for name, width in widths.items() if width > 132}, {})

    def test_commands_run_from_the_prefix(self):
        self.assertIn("back end", run(self.prefix / "bin/sheaf", "info"))
        self.assertIn("ok", run(self.prefix / "bin/sheaf-legendre", "31", "2"))

    def test_hipfc_builds_the_readmes_example(self):
        example = re.search(r"```fortran\n(.*?)```", (SOURCE / "README.md").read_text(), re.DOTALL)[1]
        self.hipfc(self.write("my sums.f90", example), "-o", "sums")
        for checks in (0, 1):
            self.assertEqual([float(word) for word in run(self.work / "sums", SHEAF_CHECK=checks).split()], [3, 7, 11])

    def test_hipfc_compiles_and_links_apart_with_hicblas(self):
        for name in ("one_rank.f90", "sphere.f90", "stages.f90", "transposition.f90", "transform.F90", "main.f90"):
            self.assertEqual(self.hipfc("--offload-arch=gfx90a", "-c", SOURCE / "examples/legendre" / name), "")
        self.hipfc("-lhipblas", "-lrocsolver", *self.work.glob("*.o"), "-o", "legendre")
        self.assertIn("ok", run(self.work / "legendre", "31", "2"))

    def test_a_programs_own_modules_come_before_sheafs(self):
        (self.work / "modules").mkdir()
        own = self.write("own.f90", "module ec_parkind\ninteger, parameter :: jpim = 42\nend\n")
        self.hipfc("-Jmodules", own, self.write("main.f90", "use ec_parkind\nprint '(i0)', jpim\nend\n"))
        self.assertEqual(run(self.work / "a.out"), "42\n")

    def test_hipfort_check_prints_the_message_and_exits_with_the_code(self):
        program = """use hipfort; use hipfort_check; use hipfort_rocblas
            type(c_ptr) :: h
            real :: a(4, 4)
            call rocblasCheck(rocblas_create_handle(h))
            call rocblasCheck(rocblas_sgemm(h, 111, 111, 4, 4, 4, 1., a, 3, a, 4, 0., a, 4))
            end"""
        self.hipfc(self.write("bad.f90", program))
        output = run(self.work / "a.out", status=4)
        self.assertRegex(output, r"^ ROCBLAS ERROR: Error code = +4\n rocblas_sgemm: lda is 3, but A has 4 rows\n$")

    def test_a_fortran_program_with_a_kernel_a_transform_and_a_solver(self):
        self.hipfc(*(Path(__file__).parent / "whole").iterdir())
        self.assertEqual(run(self.work / "a.out"), "ok\n")

    def test_hipmalloc_stops_on_a_bad_mix_of_keywords(self):
        self.hipfc(self.write("bad.f90", "use hipfort\nreal, pointer :: x(:)\ni = hipMalloc(x, lbounds=[1])\nend\n"))
        self.assertIn("hipMalloc: give exactly one of", run(self.work / "a.out", status=1))

    def build(self):
        run("cmake", "-G", "Ninja", "-B", "out", f"-DCMAKE_PREFIX_PATH={self.prefix}", cwd=self.work, FC=FORTRAN)
        run("cmake", "--build", "out", cwd=self.work)

    def test_the_examples_build_as_an_outside_project(self):
        shutil.copytree(SOURCE / "examples", self.work, dirs_exist_ok=True)
        self.build()
        self.assertEqual(run(self.work / "out/batched_asum_cpp"), SUMS)
        self.assertIn("ok", run(self.work / "out/sheaf-legendre", "31", "2"))

    def test_a_build_like_ectranss_needs_no_flags_and_its_wrappers_can_be_interposed(self):
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.25)
            project(Outside CXX Fortran)
            foreach(package HIP hipblas hipfft rocblas rocfft)
              find_package(${package} REQUIRED)
              list(APPEND libraries ${${package}_LIBRARIES})
            endforeach()
            add_library(wrappers SHARED wrappers.cpp queue.f90)
            set_source_files_properties(wrappers.cpp PROPERTIES COMPILE_FLAGS "-x hip ${CMAKE_HIP_FLAGS}")
            target_link_libraries(wrappers PRIVATE ${libraries})
            add_executable(model main.f90)
            target_link_libraries(model wrappers)""",
        )
        self.write(
            "wrappers.cpp",
            """#include <hip/hip_runtime.h>
            #include <hipblas.h>
            #include <hipfft.h>
            extern "C" void clean_gemm(int) { printf("own %d\\n", hipfftDestroy(nullptr) + hipInit(0)); }""",
        )
        self.write("queue.f90", "subroutine queue\nuse openacc_lib\nprint '(i0)', acc_get_hip_stream(1)\nend\n")
        self.write(
            "main.f90",
            """interface; subroutine clean_gemm(id) bind(c); integer, value :: id; end; end interface
            call clean_gemm(1)
            call queue
            end""",
        )
        self.build()
        self.assertIn("own 0\n", run(self.work / "out/model"))
        self.assertEqual(
            run(self.work / "out/model", LD_PRELOAD="libsheaf.so", LD_LIBRARY_PATH=self.prefix / "lib"), "0\n"
        )

    def test_cmake_finds_rocms_packages(self):
        shutil.copytree(SOURCE / "examples", self.work, dirs_exist_ok=True)
        self.write(
            "CMakeLists.txt",
            """cmake_minimum_required(VERSION 3.25)
            project(Outside CXX Fortran)
            foreach(package Sheaf HIP hip rocblas hipblas hipsparse rocsparse rocsolver hipsolver rocfft hipfort
                            rocrand hiprand)
              find_package(${package} REQUIRED)
            endforeach()
            add_executable(in_cpp cpp/batched_asum.cpp)
            target_link_libraries(in_cpp roc::rocblas roc::hipblas roc::hipsparse hip::host)
            target_link_libraries(in_cpp roc::rocsparse roc::rocsolver roc::hipsolver roc::rocfft Sheaf::hipfft)
            target_link_libraries(in_cpp roc::rocrand hip::hiprand)
            add_executable(in_fortran fortran/batched_asum.f90)
            target_link_libraries(in_fortran hipfort::rocblas hipfort::hipfft hipfort::hiprand hipfort::roctx)""",
        )
        self.build()
        self.assertEqual(run(self.work / "out/in_cpp"), SUMS)
        self.assertEqual(run(self.work / "out/in_fortran"), SUMS)

    def test_packages_set_rocms_variables(self):
        expected = {"HIP_PLATFORM": "amd", "HIP_COMPILER": "clang", "HIP_RUNTIME": "rocclr", "ROCM_PATH": self.prefix}
        expected |= {"hip_VERSION": "6.2.41134", "hip_VERSION_MINOR": 2, "HIP_LIBRARIES": "hip::host"}
        expected |= {"hip_INCLUDE_DIR": self.prefix / "include", "HIP_LIB_INSTALL_DIR": self.prefix / "lib"}
        own = {"ROCBLAS_LIBRARY": "roc::rocblas", "rocblas_INCLUDE_DIR": self.prefix / "include"}
        self.write("main.cpp", "#include <hip/hip_version.h>\nstatic_assert(__HIP_PLATFORM_AMD__);\nint main() {}\n")
        for package, variables in (("hip", expected), ("rocblas", expected | own)):
            references = "|".join(f"${{{name}}}" for name in variables)
            self.write(
                "CMakeLists.txt",
                f"""cmake_minimum_required(VERSION 3.25)
                project(Outside CXX)
                find_package({package} REQUIRED)
                file(WRITE found "{references}")
                find_file(header hip/hip_runtime.h PATHS ${{HIP_INCLUDE_DIRS}} NO_DEFAULT_PATH NO_CACHE REQUIRED)
                add_executable(main main.cpp)
                target_link_libraries(main ${{{package}_LIBRARIES}})""",
            )
            self.build()
            self.assertEqual((self.work / "found").read_text().split("|"), list(map(str, variables.values())))
        self.assertEqual((self.prefix / ".info/version").read_text(), "6.2.2-0\n")

    def test_pkg_config_gives_working_flags(self):
        flags = run("pkg-config", "--cflags", "--libs", "rocblas", PKG_CONFIG_PATH=self.prefix / "lib/pkgconfig")
        run("c++", SOURCE / "examples/cpp/batched_asum.cpp", *shlex.split(flags), cwd=self.work)
        self.assertEqual(run(self.work / "a.out", LD_LIBRARY_PATH=self.prefix / "lib"), SUMS)
