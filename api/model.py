"""What the emitters are given: libraries, their types, and their functions."""

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

# hipfort renames the dummies whose C names mean something in Fortran.
FORTRAN_KEYWORDS = {
    name: "my" + name.title()
    for name in ("data", "format", "info", "kind", "precision", "result", "size", "stop", "type", "value")
}

COMPLEX_TYPES = {
    "rocblas": {"c": "rocblas_float_complex", "z": "rocblas_double_complex"},
    "hipblas": {"c": "hipblasComplex", "z": "hipblasDoubleComplex"},
    "rocsparse": {"c": "rocsparse_float_complex", "z": "rocsparse_double_complex"},
    "hip": {"c": "hipComplex", "z": "hipDoubleComplex"},
}


@dataclass(frozen=True)
class Enum:
    """Enumerators that share a prefix. As in C, one without a value follows its predecessor."""

    name: str
    prefix: str
    text: str

    def items(self) -> Iterator[tuple[str, int]]:
        value = -1
        for word in self.text.split():
            suffix, _, given = word.partition("=")
            value = int(given, 0) if given else value + 1
            yield self.prefix + suffix, value


@dataclass(frozen=True)
class Struct:
    name: str
    text: str

    def fields(self) -> Iterator[tuple[str, str]]:
        """Each field's type and declarator."""
        for declaration in self.text.split(";"):
            first, *others = (" ".join(part.split()) for part in declaration.split(","))
            ctype, declarator = first.rsplit(" ", 1)
            for each in (declarator, *others):
                yield ctype, each


class Role(enum.Enum):
    """How Fortran passes a parameter."""

    VALUE = enum.auto()
    REFERENCE = enum.auto()  # a scalar variable
    ARRAY = enum.auto()  # a c_ptr, or in the typed overloads an array of any rank
    RESULT = enum.auto()  # likewise, but typed independently of the arrays, since hipfort takes only the c_ptr
    POINTERS = enum.auto()  # the first c_ptr of an array of them


@dataclass(frozen=True)
class Shape:
    """The elements that a call may touch in an array, or in each of its members."""

    layout: str  # a call that makes a footprint in the module sheaf_array_arguments
    step: str = ""  # the parameter that is its increment or leading dimension
    rank: int = 2  # of a Fortran array that holds one member


@dataclass(frozen=True)
class Param:
    ctype: str
    name: str
    role: Role = Role.VALUE
    shape: Shape | None = None  # without one, a Fortran array must be contiguous
    stride_of: str = ""  # the array whose members this spaces
    is_secondary: bool = False  # an array of POINTERS that is typed only where results are
    is_count: bool = False  # of the members of a batch

    @property
    def keyword(self) -> str:
        return FORTRAN_KEYWORDS.get(self.name, self.name)

    @property
    def element(self) -> str:
        """The type without its qualifiers and indirections."""
        return re.sub(r"\bconst\b|\*", "", self.ctype).strip()


@dataclass(frozen=True)
class Function:
    name: str
    family: str
    params: tuple[Param, ...]
    body: tuple[str, ...]  # C++ statements
    result: str | None = None  # None stands for the library's status, and lets the body throw
    module: str | None = ""  # the Fortran module; empty for the library's own, None for none
    strided_twin: "Function | None" = None
    spare_dummy: Param | None = None  # a last argument that hipfort takes and C does not
    v2_twin: str | None = None  # what HIPBLAS_V2 turns the name into


@dataclass(frozen=True)
class Library:
    name: str
    title: str
    header: str
    includes: tuple[str, ...]
    status: str
    functions: tuple[Function, ...]
    # Each status less its prefix, and the Faults and Outcomes that it stands for. The last is that of any other Fault.
    statuses: tuple[tuple[str, str], ...] = ()
    refusal: str = ""  # the status with which a Fortran wrapper refuses a section
    helpers: str = ""  # the header that declares what its functions forward to, if not abi/NAME/NAME.hpp
    module: str | None = None
    enums: tuple[Enum, ...] = ()
    fortran_enums: tuple[Enum, ...] = ()  # enumerators that hipfort has and C lacks
    flags: tuple[Enum, ...] = ()
    structs: tuple[Struct, ...] = ()
    handles: tuple[tuple[str, str], ...] = ()  # typedef name and pointer type
    enum_tag: str = "{}"
    version: tuple[tuple[str, int | str], ...] = ()
    module_uses: tuple[tuple[str, tuple[str, ...]], ...] = ()  # what its modules use and pass on
    fortran_types: tuple[tuple[str, str], ...] = ()  # Fortran's spelling of C types that only this library uses
    left_out: str = ""  # what the coverage page says is missing
    epilogue: str | None = None  # a hand-written header that needs the declarations


def plain(declaration: str, call: str, *, family: str, module: str | None = "") -> Function:
    """A function outside the typed families, declared as in C.

    Without a result type it returns the library's status. A `&` in place of `*` marks a variable that Fortran passes
    by reference; other pointers to numbers are `c_ptr`s, as in hipfort. `call` is the C++ to forward to, which gets
    all the parameters unless it has an argument list of its own.
    """
    head, _, tail = " ".join(declaration.split()).partition("(")
    result, _, name = head.rpartition(" ")
    params = tuple(_param(text) for text in tail.removesuffix(")").split(", ") if text)
    if not call.endswith(")"):
        call += "(" + ", ".join(param.name for param in params) + ")"
    return Function(name, family, params, (f"return {call};",), result or None, module)


def with_role(function: Function, role: Role, *names: str) -> Function:
    """The function, with another way for Fortran to pass these parameters."""
    params = (replace(param, role=role) if param.name in names else param for param in function.params)
    return replace(function, params=tuple(params))


def _param(text: str) -> Param:
    ctype, name = text.rsplit(" ", 1)
    if ctype.endswith("&"):
        return Param(ctype[:-1] + "*", name, Role.REFERENCE)
    is_result = ctype.endswith("*") and not ctype.startswith("const") and ctype not in ("void*", "char*")
    return Param(ctype, name, Role.RESULT if is_result else Role.VALUE)
