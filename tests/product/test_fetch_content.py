"""Sheaf as a part of another project. Building it all again takes minutes, so SHEAF_TEST_REBUILD=1 asks for that."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE, run

PROJECT = """cmake_minimum_required(VERSION 3.25)
project(Outside CXX)
include(FetchContent)
FetchContent_Declare(Sheaf GIT_REPOSITORY file://${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(Sheaf)
find_package(rocblas 4 REQUIRED)
add_executable(sums batched_asum.cpp)
target_link_libraries(sums ${rocblas_LIBRARIES} hip::host Sheaf::sheaf)
"""


class FetchContent(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)
        repository = cls.root / "sheaf"
        for folder in ("api", "cmake", "compiler", "fortran", "harness", "include", "src", "tools"):
            shutil.copytree(SOURCE / folder, repository / folder)
        for name in ("CMakeLists.txt", "LICENSE"):
            shutil.copy(SOURCE / name, repository)
        git = ("git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgSign=false")
        for command in (("init", "-b", "main"), ("add", "."), ("commit", "--no-verify", "-m", "Sheaf")):
            run(*git, *command, cwd=repository)

        shutil.copytree(SOURCE / "examples/cpp", cls.root / "outside")
        (cls.root / "outside/CMakeLists.txt").write_text(PROJECT)
        run("cmake", "-G", "Ninja", "-S", "outside", "-B", "out", f"-DREPOSITORY={repository}", cwd=cls.root)
        shutil.rmtree(repository)

    def test_rocms_packages_and_targets_lead_to_the_headers(self):
        run("ninja", "-C", "out", "CMakeFiles/sums.dir/batched_asum.cpp.o", cwd=self.root)

    @unittest.skipUnless(os.environ.get("SHEAF_TEST_REBUILD") == "1", "SHEAF_TEST_REBUILD is not 1")
    def test_the_program_links_and_runs(self):
        run("ninja", "-C", "out", "sums", cwd=self.root)
        self.assertEqual(run(self.root / "out/sums", SHEAF_BACKEND="cpu"), "sums:  3.0  7.0 11.0\n")
