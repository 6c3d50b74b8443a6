import shutil
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, run

SHEAF = BUILD / "bin/sheaf"
NO_GPU = {"CUDA_VISIBLE_DEVICES": "", "SHEAF_CPU_ISA": "auto"}


class Info(unittest.TestCase):
    def test_shows_the_settings(self):
        output = run(SHEAF, "info", SHEAF_BACKEND="CPU", SHEAF_CPU_ISA="portable", OMP_NUM_THREADS=3)
        self.assertRegex(output, r"back end +cpu\ndevice 0 +\S.*GiB\)\ninstruction set +portable\nthreads +3\n")
        self.assertRegex(output, r"no GPU because +SHEAF_BACKEND is cpu\n")

    def test_takes_no_library_from_the_working_directory(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("libstdc++.so.6", "libgomp.so.1", "libcuda.so.1"):
                Path(folder, name).write_text("not a library")
            self.assertEqual(run(SHEAF, "info", cwd=folder, SHEAF_BACKEND=""), run(SHEAF, "info", SHEAF_BACKEND=""))

    def test_auto_falls_back_and_says_why(self):
        output = run(SHEAF, "info", SHEAF_BACKEND="", **NO_GPU)
        self.assertRegex(output, r"back end +cpu")
        self.assertRegex(output, r"no GPU because .*(without CUDA|driver|no CUDA-capable device)")

    def test_cuda_never_falls_back(self):
        output = run(SHEAF, "info", status=1, SHEAF_BACKEND="cuda", **NO_GPU)
        self.assertRegex(output, r"^sheaf: SHEAF_BACKEND is cuda, but \S")
        output = run(BUILD / "bin/sheaf-legendre", status=100, SHEAF_BACKEND="cuda", **NO_GPU)
        self.assertRegex(output, r"HIP ERROR: Error code = +100\n hipInit: SHEAF_BACKEND is cuda, but \S")

    def test_a_misspelt_setting_is_named(self):
        output = run(SHEAF, "info", status=1, SHEAF_BACKEND="gpu")
        self.assertEqual(output, 'sheaf: SHEAF_BACKEND is "gpu", but must be one of: auto, cpu, cuda\n')
        self.assertIn('SHEAF_CPU_ISA is "avx3"', run(SHEAF, "info", status=1, SHEAF_CPU_ISA="avx3"))
        self.assertIn('SHEAF_CHECK is "yes", but must be one of: 0, 1', run(SHEAF, "info", status=1, SHEAF_CHECK="yes"))
        self.assertIn('SHEAF_VERBOSE is "on"', run(SHEAF, "info", status=1, SHEAF_BACKEND="gpu", SHEAF_VERBOSE="on"))

    def test_a_misspelt_setting_stops_a_program_with_its_name(self):
        for name in ("SHEAF_BACKEND", "SHEAF_CPU_ISA", "SHEAF_CHECK"):
            for backend in ("auto", "cpu", "cuda"):
                output = run(BUILD / "bin/sheaf-legendre", status=3, **{"SHEAF_BACKEND": backend, name: "2"})
                self.assertIn(f'hipInit: {name} is "2", but must be one of', output)

    def test_a_missing_or_broken_plug_in_is_named(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copy(BUILD / "lib/libsheaf.so", folder)
            settings = {"SHEAF_BACKEND": "cuda", "LD_PRELOAD": f"{folder}/libsheaf.so"}
            self.assertIn("built without CUDA", run(SHEAF, "info", status=1, **settings))
            (Path(folder) / "libsheaf-cuda.so").write_text("not a library")
            self.assertIn("plug-in cannot be loaded", run(SHEAF, "info", status=1, **settings))

    def test_verbose_prints_each_failure(self):
        quiet, verbose = (run(SHEAF, "info", status=1, SHEAF_BACKEND="x", SHEAF_VERBOSE=level) for level in (0, 1))
        self.assertEqual(verbose, quiet.replace("sheaf:", "hipGetDeviceCount:") + quiet)

    def test_needs_a_subcommand(self):
        self.assertIn("subcommand is required", run(SHEAF, status=106))
