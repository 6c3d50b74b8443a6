"""The arguments that are not arrays."""

from dataclasses import dataclass, replace

from api.routines.routine import TYPE_CODES, Word

# The word for the first value of each option of BLAS. These are CBLAS's numbers.
FIRST_VALUES = {"operation": 111, "triangle": 121, "diagonal": 131, "side": 141}

# The same for LAPACK's options, with the letters of their values. src/catalogue/catalogue.hpp has them too.
LAPACK_OPTIONS = {
    "direct": (171, "FB"),
    "storev": (181, "CR"),
    "svect": (191, "ASON"),
    "workmode": (201, "OI"),
    "evect": (211, "VIN"),
    "eform": (221, "123"),
    "erange": (231, "AVI"),
    "eorder": (241, "BE"),
    "esort": (251, "NA"),
    "srange": (261, "AVI"),
}


def size(name: str, flag: str = "") -> Word:
    return Word(name, "size", flag=flag or "-" * min(2, len(name)) + name)


def number(name: str, type: str = "integer", flag: str = "") -> Word:
    """It may have any value."""
    return Word(name, "number", type, flag=flag)


@dataclass(frozen=True)
class Count:
    """The number of members, which the plain form lacks. The operation knows it as `count`."""

    flag: str = "--batch_count"

    def words(self) -> tuple[Word, ...]:
        return Word("batch_count", "count", default="1", flag=self.flag), view("count", "batch_count")


def view(name: str, value: str, audit: str = "") -> Word:
    return Word(name, "", value=value, audit=audit)


def option(name: str, kind: str, flag: str) -> Word:
    return Word(name, kind, kind, value=f"call.{kind}(at)", default=str(FIRST_VALUES[kind]), flag=flag)


def lapack_option(name: str, kind: str = "", accepted: str = "") -> Word:
    """Its name stands for its word."""
    kind = kind or name
    first, letters = LAPACK_OPTIONS[kind]
    accepted = accepted or letters
    return Word(name, kind, kind, default=str(first), rule="call.accepted(at)", flag=f"--{name}", accepted=accepted)


def word_of(kind: str, letter: str) -> int:
    first, letters = LAPACK_OPTIONS[kind]
    return first + letters.index(letter)


def is_(option: Word, letter: str) -> str:
    """The condition that one of LAPACK's options has a value."""
    return f"({option.name} == {word_of(option.kind, letter)})"


def bounded(word: Word, least: str = "0", most: str = "INT64_MAX") -> Word:
    """The bounds may mention the words before it."""
    return replace(word, rule=f"call.check_between(at, {least}, {most})")


def real(name: str) -> Word:
    return Word(name, "value", "R", flag=f"--{name}")


def transpose(name: str) -> Word:
    return option(name, "operation", "--transposeB" if name == "transB" else "--transposeA")


def choice(name: str, type: str, inner: str) -> Word:
    """Any other enumeration. Its words are the values of the C++ type `inner`."""
    return Word(name, "choice", type, value=f"static_cast<{inner}>(call[at])")


def datatype(name: str, flag: str = "", kind: str = "datatype") -> Word:
    """The kind may also be "compute_type", which some libraries spell in an enumeration of its own."""
    return Word(name, kind, kind, value="call.datatype(at)", flag=flag)


def scalar(name: str, type: str = "T", held_as: str = "") -> Word:
    """It is where the pointer mode says. `held_as` is the type in which the operation takes its address."""
    held = held_as or (type if type in TYPE_CODES else "void")
    value = "call.pointer<void>(at)" if held == "void" else f"Scalar<{held}>{{call.pointer<const {held}>(at)}}"
    return Word(name, "scalar", type, "in", value, needed_if="", flag=f"--{name}" * (name in ("alpha", "beta")))


def output(name: str, type: str) -> Word:
    """A variable on the host, whose type is the same in C and C++."""
    return Word(name, "output", type, "out", f"call.pointer<{type}>(at)", needed_if="")


def address(name: str, type: str = "void", access: str = "in") -> Word:
    """A pointer that is never followed."""
    return Word(name, "address", type, access)


TRANS, TRANS_A, TRANS_B = transpose("trans"), transpose("transA"), transpose("transB")
UPLO = option("uplo", "triangle", "--uplo")
DIAG = option("diag", "diagonal", "--diag")
SIDE = option("side", "side", "--side")
M, N, K, COUNT = size("m"), size("n"), size("k"), Count()
NRHS = size("nrhs", "-k")
ALPHA, BETA = scalar("alpha"), scalar("beta")
