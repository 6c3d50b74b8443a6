"""A routine, and the words that a call of it is made of."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from api.routines.arrays import Array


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

# How an argument names the type of its numbers, in the order of the catalogue's list: the element, its real part, a
# second type that the precision chooses, float, int, and the integer of the sizes. The name of a datatype argument may
# stand in their place.
TYPE_CODES = ("T", "R", "S", "float", "int", "integer")


class Form(enum.Enum):
    PLAIN = ""
    BATCHED = "batched"
    STRIDED = "strided_batched"

    def named(self, stem: str) -> str:
        base, ex, _ = stem.partition("_ex")
        return "_".join(filter(None, (base, self.value))) + ex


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
class Word:
    """One word of a call or, without a kind, only a name for something that is made from other words.

    Its C++ may use the names of the routine's other words. In it `at` is the word's own position, and `at_x` is x's.
    """

    name: str
    kind: str  # as in the catalogue
    type: str = "integer"  # a type code, or else something that each dialect has a C type for
    access: str = ""  # "in", "out" or "in_out", if the word is a pointer
    value: str = "call[at]"  # what the name stands for
    default: str = "0"  # the word in a function that lacks the argument
    needed_if: str | None = None  # a pointer must not be null if all of these hold; None lets it be null
    rule: str = ""  # a statement that checks it, where its kind does not say how
    audit: str = ""  # a call of sparse::Audit, for an operand whose extent depends on more than the words
    flag: str = ""  # of `sheaf bench`
    accepted: str = ""  # the letters that the routine takes, for one of LAPACK's options
    array: "Array | None" = None  # the operand that it belongs to

    def words(self) -> Sequence["Word"]:
        return (self,)


class Argument(Protocol):
    def words(self) -> Sequence[Word]: ...


@dataclass(frozen=True, eq=False)
class Routine:
    name: str  # the precision's prefix goes before it, or in place of a {}
    precisions: str  # none if the types are arguments
    arguments: tuple[Argument, ...]
    operation: str  # C++ in terms of the words, `context`, and the types T, R and S. It may return an Outcome.
    flops: str = "0"  # for real elements
    domain: str = "blas"
    forms: tuple[Form, ...] = tuple(Form)
    uses_workspace: bool = False
    in_place: str = ""  # the arrays that may be one and the same
    bench_name: str = ""
    type_flags: str = "-r:T"  # how `sheaf bench` names the precision
    is_judged_by_residuals: bool = False  # and not element by element, against a reference
    has_complex_name: bool = False  # for complex elements, its sy becomes he and its or becomes un

    @property
    def title(self) -> str:
        return self.name.format("")

    @cached_property
    def words(self) -> tuple[Word, ...]:
        return tuple(word for argument in self.arguments for word in argument.words())

    def each_precision(self) -> list[Precision]:
        return [Precision.parse(text) for text in (self.precisions or ":s").split()]


def complex_name(name: str) -> str:
    return {"sy": "he", "or": "un"}[name[:2]] + name[2:]


def by_name(*routines: Routine) -> dict[str, Routine]:
    return {routine.title: routine for routine in routines}
