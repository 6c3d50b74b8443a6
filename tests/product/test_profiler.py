"""roctx reaches a profiler through NVTX. A mock stands in for Nsight."""

import re
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, run

PROGRAM = """use hipfort_roctx
use iso_c_binding
integer(c_size_t) :: range
range = roctxRangeStart('step'//c_null_char)
i = roctxRangePush('physics'//c_null_char)
call roctxMark('halfway'//c_null_char)
i = roctxRangePop()
i = roctxRangePop()
call roctxRangeStop(range)
end
"""


class Profiler(unittest.TestCase):
    def test_gets_the_marks_and_ranges(self):
        nvcc = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[1]
        headers = Path(nvcc).resolve().parents[1] / "include"
        with tempfile.TemporaryDirectory() as folder:
            mock = Path(folder) / "mock.so"
            run("cc", "-shared", "-fPIC", f"-I{headers}", Path(__file__).with_name("mock_profiler.c"), "-o", mock)
            (Path(folder) / "main.f90").write_text(PROGRAM)
            run(BUILD / "bin/hipfc", "main.f90", "-lroctx64", cwd=folder)
            printed = run(Path(folder) / "a.out", NVTX_INJECTION64_PATH=mock)
        self.assertEqual(printed.splitlines(), ["start step", "push physics", "mark halfway", "pop", "end 77"])
