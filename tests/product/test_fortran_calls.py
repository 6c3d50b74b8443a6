"""Every routine that the C headers declare can be called from Fortran, by keyword, with arrays of whatever ranks.

The calls come from the headers and from hipfort's conventions, which are written out here, and not from the generator.
"""

import itertools
import re
import signal
import tempfile
import unittest
from pathlib import Path

from programs import BUILD, run

# An element, and arrays of ranks 1 to 3, of which the last is a section.
SHAPES = ("(1, 1, 1)", "(:, 1, 1)", "(:, :, 1)", "(1:1, :, :)")
ADDRESS = "type(c_ptr)"
NUMBERS = {
    "float|hipfftReal": "real(c_float)",
    "double|hipfftDoubleReal": "real(c_double)",
    "roc(blas|sparse)_float_complex|hip(blas|fft)?Complex": "complex(c_float_complex)",
    "roc(blas|sparse)_double_complex|hip(blas|fft)?DoubleComplex": "complex(c_double_complex)",
    "(unsigned )?int|roc(blas|solver|sparse)_int|u?int32_t": "integer(c_int)",
    "int64_t|(unsigned )?long long|rocblas_stride|hipblasStride": "integer(c_int64_t)",
    "size_t": "integer(c_size_t)",
    "unsigned short": "integer(c_short)",
    "(un)?signed char": "character(kind=c_char)",
}
# hipfort takes these as variables, and puts "my" before a name that means something in Fortran.
VARIABLES = "alpha|beta|[cs]|tol|boost_val|position|nnzTotalDevHostPtr|pBufferSize.*|size|threshold|ncolors"
RENAMED = ("data", "format", "info", "kind", "precision", "result", "size", "stop", "type", "value")


def declarations(header, status, variables):
    """Each function that returns a status, with the Fortran type of each parameter, and whether it may be an array."""
    text = " ".join((BUILD / "include" / header).read_text().split())
    included = "".join(path.read_text() for path in (BUILD / "include").glob("*/*.h"))
    enums = re.findall(r"typedef enum[^{;]*{[^}]*} (\w+);", text + included)
    enums += re.findall(rf"typedef (?:{'|'.join(enums)}) (\w+);", text + included)
    numbers = NUMBERS | {"|".join(enums): "integer(c_int)"}

    def parameter(declared):
        *words, name = declared.replace("*", " ").split()
        element = " ".join(word for word in words if word != "const")
        ftype = next((ftype for pattern, ftype in numbers.items() if re.fullmatch(pattern, element)), ADDRESS)
        is_array = "*" in declared and ftype != ADDRESS and not re.fullmatch(variables, name)
        if name.endswith("array") and declared.count("*") == 2:  # The groups of a grouped GEMM differ in shape.
            ftype, is_array = ADDRESS, False
        return "my" * (name in RENAMED) + name, ftype, is_array

    found = re.findall(rf"\b{status} (\w+)\((.*?)\);", text)
    has_fortran = ((name, listed) for name, listed in found if not re.search(r"(_v2|_64|_uint4)$|^hipsolverDn", name))
    return {name: [parameter(each) for each in listed.split(",") if each != "void"] for name, listed in has_fortran}


def variable(ftype):
    return "v_" + "".join(letter for letter in ftype if letter.isalnum())


def program(module, functions):
    shapes = itertools.cycle(SHAPES)
    calls = []
    for function, parameters in functions.items():
        actuals = (
            f"{name}={variable(ftype)}{next(shapes) if is_array else SHAPES[0]}" for name, ftype, is_array in parameters
        )
        calls.append(f"  print *, {function}(" + ", &\n".join(actuals) + ")")
    variables = [f"  {ftype}, pointer :: {variable(ftype)}(:, :, :)" for ftype in (ADDRESS, *NUMBERS.values())]
    head = ["program calls", "  use iso_c_binding", f"  use {module}", "  implicit none"]
    return "\n".join([*head, *variables, *calls, "end program", ""])


HICBLAS_SECTIONS = """
program sections
  use growing_allocator_mod
  use hicblas_mod
  use tpm_hicfft
  implicit none
  type(growing_allocation_type), pointer :: alloc => null()
  real(c_double), target :: a(8) = 1, b(4, 4) = 1, c(8) = 0
  integer(jpib) :: offsets(1) = 0, rows(3) = [0, 0, 4]
  character :: which

  call get_command_argument(1, which)
  select case (which)
  case ('1')
    call batched(a(::2), b, 2, c)
  case ('2')
    call batched(a, b(2:3, 2:3), 2, c)
  case ('3')
    call batched(a, b(::2, :), 4, c)
  case ('4')
    call batched(a, b, 2, c(8:1:-1))
  case ('5')
    call hip_dgemm_grouped_overload(1, 1, 'N', 'N', 2, [2], [2], 1d0, a, 2, offsets, b, [2], offsets, 0d0, c(::2), 2, &
                                    offsets, 1, 1, alloc)
  case ('6')
    call execute_dir_fft(a, c(::2), 1, 1, [2], rows(2:), alloc)
  case ('7')
    call execute_inv_fft(a, c, 1, 1, [2], rows(::2), alloc)
  end select
contains
  subroutine batched(x, y, ldy, z)
    real(c_double) :: x(:), y(:, :), z(:)
    integer :: ldy
    call hip_dgemm_batched_overload('N', 'N', 2, 2, 2, 1d0, x, 2, 0, y, ldy, 0, 0d0, z, 2, 0, 1, 1, alloc)
  end subroutine
end program
"""


class Calls(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def build(self, text):
        (self.folder / "calls.f90").write_text(text)
        run(BUILD / "bin/hipfc", "calls.f90", "-o", "calls", cwd=self.folder)

    def check(self, name, status, least, variables=VARIABLES):
        functions = declarations(f"{name}/{name}.h", status, variables)
        self.assertGreater(len(functions), least)
        self.build(program(f"hipfort_{name}", functions))

    def test_rocblas(self):
        self.check("rocblas", "rocblas_status", 500)

    def test_hipblas(self):
        self.check("hipblas", "hipblasStatus_t", 500)

    def test_hipsparse(self):
        self.check("hipsparse", "hipsparseStatus_t", 250)

    def test_rocsparse(self):
        others = "|boost_tol|fraction_to_color|nnz_total_dev_host_ptr|.*buffer_size.*|nmaxiter|niter"
        self.check("rocsparse", "rocsparse_status", 500, VARIABLES + others)

    def test_rocsolver(self):
        self.check("rocsolver", "rocblas_status", 700, variables="info|alpha|tau")

    def test_hipsolver(self):
        self.check("hipsolver", "hipsolverStatus_t", 230, variables="devInfo|lwork|tau|nev|residual|executed_sweeps")

    def test_hipfft(self):
        self.check("hipfft", "hipfftResult", 30)

    def test_rocfft(self):
        self.check("rocfft", "rocfft_status", 15, variables="size_in_bytes")

    def test_rocrand(self):
        self.check("rocrand", "rocrand_status", 20)

    def test_hiprand(self):
        self.check("hiprand", "hiprandStatus_t", 19)

    def test_hicblas_and_hicfft_abort_on_a_section_that_they_would_misread(self):
        self.build(HICBLAS_SECTIONS)
        messages = (
            "HICBLAS: the elements in a column of AARRAY must be adjacent in memory",
            "HICBLAS: LDB steps by 2, but BARRAY is a section whose step in memory is 4",
            "HICBLAS: the elements in a column of BARRAY must be adjacent in memory",
            "HICBLAS: the elements in a column of CARRAY must be adjacent in memory",
            "HICBLAS: CARRAY must be contiguous",
            "HICFFT: PREEL_COMPLEX must be contiguous",
            "HICFFT: OFFSETS must be contiguous",
        )
        for case, message in enumerate(messages, 1):
            printed = run(self.folder / "calls", case, status=-signal.SIGABRT, SHEAF_BACKEND="cpu")
            self.assertIn(f"{message}\n", printed)
