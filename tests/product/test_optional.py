"""That Sheaf builds without what is optional, also where that is only partly installed."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from programs import SOURCE, run


class Optional(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.work = Path(folder.name)
        self.environment = {"PATH": f"{self.work}:{os.environ['PATH']}", "PKG_CONFIG_PATH": self.work}

    def program(self, name, text):
        (self.work / name).write_text(f"#!/bin/sh\n{text}\n")
        (self.work / name).chmod(0o755)

    def module(self, name, libraries):
        text = f"Name: {name}\nDescription: -\nVersion: 1\nCflags: -I{self.work}/gone\nLibs: {libraries}\n"
        (self.work / f"{name}.pc").write_text(text)

    def test_partly_installed_libraries_are_left_out(self):
        # As Open MPI's wrapper without its development files: it names a folder and libraries that are not there.
        self.program(
            "mpif90",
            f"case $1 in -showme:compile) echo -I{self.work}/gone ;; -showme:link) echo -lgone ;; *) exit 1 ;; esac",
        )
        for name in ("fftw3f", "openblas", "GraphBLAS", "libxsmmext", "mkl-dynamic-lp64-gomp"):
            self.module(name, "-lgone")
        report = run("cmake", "-G", "Ninja", "-S", SOURCE, "-B", self.work / "out", **self.environment)
        self.assertIn("sheaf-legendre-mpi is not built", report)
        self.assertIn("FFTW was not found", report)
        commands = run("ninja", "-C", self.work / "out", "-t", "commands", "all")
        self.assertIn("bin/sheaf-legendre", commands)
        self.assertIn("bin/sheaf-benchmark", commands)
        self.assertNotRegex(commands, r"-lgone|/gone|mpi_ranks|bench/peers/|accuracy_test")

    def test_a_toolkit_that_cannot_build_sheaf_is_not_chosen(self):
        self.program("nvidia-smi", "echo GPU 0")
        # It has only nvcc's preprocessor.
        self.program("nvcc", f"exec cpp -I{self.work} -")
        for name in ("cufftXt.h", "cusparse.h"):
            (self.work / name).touch()
        for header, is_chosen in (
            ("#define CUDART_VERSION 12050", 1),
            ("#define CUDART_VERSION 11080", 0),
            ("#include <gone.h>", 0),
        ):
            (self.work / "cublas_v2.h").write_text(header + "\n")
            output = run(SOURCE / "scripts/find-gpu", CUDACXX=self.work / "nvcc", **self.environment)
            self.assertEqual(output.splitlines()[-1], str(is_chosen))

    @unittest.skipUnless(shutil.which("dpkg"), "the packages have Debian's names")
    def test_only_a_required_package_that_cannot_be_installed_stops_make(self):
        for name in ("apt-get", "sudo"):
            self.program(name, "exit 1")
        for lacking, status, message in (("fftw3", 0, "Going on without"), ("libhwy", 1, "Sheaf needs")):
            self.program("pkg-config", f'[ "$2" != {lacking} ]')
            self.assertIn(message, run(SOURCE / "scripts/install-packages", "build", status=status, **self.environment))
