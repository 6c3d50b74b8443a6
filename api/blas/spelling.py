"""What tells the functions of a family apart."""

import enum
from dataclasses import dataclass

from api.model import COMPLEX_TYPES


@dataclass(frozen=True)
class Element:
    inner: str
    datatype: str
    real: str  # the letter of its real part's type


ELEMENTS = {
    "s": Element("float", "f32", "s"),
    "d": Element("double", "f64", "d"),
    "c": Element("Complex<float>", "c32", "s"),
    "z": Element("Complex<double>", "c64", "d"),
    "h": Element("Half", "f16", "h"),
    "b": Element("BFloat16", "bf16", "b"),
}
NARROW_TYPES = {"h": ("rocblas_half", "hipblasHalf"), "b": ("rocblas_bfloat16", "hipblasBfloat16")}

# How an argument names its type, in the order of the catalogue's list: the element, its real part, a second type that
# the precision chooses, float, int, and the integer of the sizes. Any other name is that of a datatype argument.
TYPE_CODES = ("T", "R", "S", "float", "int", "integer")


class Form(enum.Enum):
    PLAIN = ""
    BATCHED = "batched"
    STRIDED = "strided_batched"


@dataclass(frozen=True)
class Precision:
    """Written `prefix`, or `prefix:letters` with the letters of T and, if it differs, of S."""

    prefix: str
    letters: str

    @staticmethod
    def parse(text: str) -> "Precision":
        prefix, _, letters = text.partition(":")
        return Precision(prefix, letters or prefix)

    def letter(self, code: str) -> str:
        return {"T": self.letters[0], "R": ELEMENTS[self.letters[0]].real, "S": self.letters[-1]}[code]


@dataclass(frozen=True)
class Spelling:
    library: str
    precision: Precision
    form: Form
    wide: bool = False  # the _64 twin
    v2: bool = False
    suffix: str = ""  # of a further hipBLAS name

    def pick(self, rocblas: str, hipblas: str) -> str:
        return rocblas if self.library == "rocblas" else hipblas

    def ctype(self, code: str) -> str:
        if code == "integer":
            return "int64_t" if self.wide else self.pick("rocblas_int", "int")
        if code not in TYPE_CODES[:3]:
            return code if code in TYPE_CODES else "void"
        letter = self.precision.letter(code)
        if letter in NARROW_TYPES:
            return self.pick(*NARROW_TYPES[letter])
        return COMPLEX_TYPES["hip" if self.v2 else self.library].get(letter, ELEMENTS[letter].inner)

    def has_fortran_type(self, code: str) -> bool:
        return code in TYPE_CODES[3:] or (code in TYPE_CODES and self.precision.letter(code) not in NARROW_TYPES)
