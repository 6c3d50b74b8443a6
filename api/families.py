"""Expands one table entry into every spelling of a BLAS family.

An entry lists its arguments in C's order. Each argument knows the parameters it stands for, and the C++ expression
that hands them to the operation.
"""

import enum
import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from api.model import Function, Members, Param, Role

INNER_TYPES = {"s": "float", "d": "double", "c": "Complex<float>", "z": "Complex<double>"}
REAL_OF = {"s": "s", "d": "d", "c": "s", "z": "d"}
COMPLEX_TYPES = {
    "rocblas": {"c": "rocblas_float_complex", "z": "rocblas_double_complex"},
    "hipblas": {"c": "hipblasComplex", "z": "hipblasDoubleComplex"},
    "hip": {"c": "hipComplex", "z": "hipDoubleComplex"},
}


class Form(enum.Enum):
    PLAIN = ""
    BATCHED = "batched"
    STRIDED = "strided batched"


@dataclass(frozen=True)
class Spelling:
    """One function of a family."""

    library: str
    precision: str
    form: Form = Form.PLAIN
    wide: bool = False  # the _64 twin
    v2: bool = False

    def pick(self, rocblas: str, hip: str) -> str:
        return rocblas if self.library == "rocblas" else hip

    @property
    def integer(self) -> str:
        return "int64_t" if self.wide else self.pick("rocblas_int", "int")

    @property
    def element(self) -> str:
        names = COMPLEX_TYPES["hip" if self.v2 or self.library == "hipsparse" else self.library]
        return names.get(self.precision, INNER_TYPES[self.precision])

    def inner(self, pointer: str) -> str:
        """The C++ expression for a pointer to elements, in the operation's types."""
        return f"abi::inner({pointer})" if self.precision in "cz" else pointer


class Argument(Protocol):
    def params(self, spelling: Spelling) -> list[Param]: ...

    def expression(self, spelling: Spelling) -> str: ...


@dataclass(frozen=True)
class Size:
    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param(spelling.integer, self.name)]

    def expression(self, spelling: Spelling) -> str:
        return self.name


@dataclass(frozen=True)
class Count:
    """The number of members, which the plain form lacks."""

    def params(self, spelling: Spelling) -> list[Param]:
        return [] if spelling.form is Form.PLAIN else [Param(spelling.integer, self.expression(spelling))]

    def expression(self, spelling: Spelling) -> str:
        return "1" if spelling.form is Form.PLAIN else spelling.pick("batch_count", "batchCount")


@dataclass(frozen=True)
class Transpose:
    """An enumerator. Entry points decode these in statements of their own, since the order of checks is visible."""

    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param(spelling.pick("rocblas_operation", f"{spelling.library}Operation_t"), self.name)]

    def expression(self, spelling: Spelling) -> str:
        return f"decoded_{self.name}"


@dataclass(frozen=True)
class Scalar:
    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param(f"const {spelling.element}*", self.name, Role.REFERENCE)]

    def expression(self, spelling: Spelling) -> str:
        return f"{{{spelling.inner(self.name)}}}"


@dataclass(frozen=True)
class RealResults:
    """One real number for each member."""

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param(INNER_TYPES[REAL_OF[spelling.precision]] + "*", self.expression(spelling), Role.RESULT)]

    def expression(self, spelling: Spelling) -> str:
        return "result" if spelling.form is Form.PLAIN else spelling.pick("results", "result")


@dataclass(frozen=True)
class Dense:
    """A vector or a matrix: its data, its increment or leading dimension, and in the strided form its stride."""

    name: str
    step: str
    strides: tuple[str, str]  # the stride's name in rocBLAS and in hipBLAS
    members: Members
    written: bool
    hipblas_stride_type: str

    def params(self, spelling: Spelling) -> list[Param]:
        pointer = ("" if self.written else "const ") + spelling.element + "*"
        step = Param(spelling.integer, self.step)
        if spelling.form is Form.BATCHED:
            return [Param(pointer + " const*", self.name, Role.POINTERS, self.members), step]
        stride = Param(spelling.pick("rocblas_stride", self.hipblas_stride_type), spelling.pick(*self.strides))
        return [Param(pointer, self.name, Role.ARRAY), step] + [stride] * (spelling.form is Form.STRIDED)

    def expression(self, spelling: Spelling) -> str:
        data = spelling.inner(self.name)
        batch = {
            Form.PLAIN: f"strided({data})",
            Form.BATCHED: f"scattered({data})",
            Form.STRIDED: f"strided({data}, {spelling.pick(*self.strides)})",
        }
        return f"{{{batch[spelling.form]}, {self.step}}}"


def vector(name: str, length: str, *, written: bool = False) -> Dense:
    members = Members(1, f"int({length}, c_int64_t) * abs(inc{name})")
    return Dense(name, f"inc{name}", (f"stride{name}",) * 2, members, written, "hipblasStride")


def matrix(
    name: str, rows: str, columns: str, *, op: str = "", written: bool = False, stride_type: str = "hipblasStride"
) -> Dense:
    """`rows` and `columns` are those after `op`."""
    ld = f"ld{name.lower()}"
    stored_columns = f"merge({columns}, {rows}, {op} == untransposed)" if op else columns
    members = Members(2, f"int({ld}, c_int64_t) * {stored_columns}")
    return Dense(name, ld, (f"stride_{name.lower()}", f"stride{name}"), members, written, stride_type)


def decoding(arguments: tuple[Argument, ...]) -> list[str]:
    options = (argument.name for argument in arguments if isinstance(argument, Transpose))
    return [f'const auto decoded_{name} = abi::decode("{name}", {name});' for name in options]


@dataclass(frozen=True)
class BlasFamily:
    """`arguments` are also the fields of the problem that `blas::<name>` takes, in order."""

    name: str
    prefixes: str  # such as "s d sc dz"; the last letter gives the element type
    arguments: tuple[Argument, ...]
    has_64_bit_twins: bool = False

    def functions(self, library: str) -> Iterator[Function]:
        widths = (False, True) if self.has_64_bit_twins else (False,)
        for prefix, form, wide in itertools.product(self.prefixes.split(), Form, widths):
            spelling = Spelling(library, prefix[-1], form, wide)
            function = self._function(prefix, spelling)
            if form is Form.BATCHED:
                function = replace(function, strided_twin=self._function(prefix, replace(spelling, form=Form.STRIDED)))
            if library == "hipblas" and spelling.precision in "cz":
                twin = self._function(prefix, replace(spelling, v2=True))
                function = replace(function, v2_twin=twin.name)
                yield twin
            yield function

    def _function(self, prefix: str, spelling: Spelling) -> Function:
        form = spelling.form.value.split()
        name = spelling.pick(
            "_".join(["rocblas", prefix + self.name, *form]),
            "".join(["hipblas", (prefix + self.name).capitalize(), *map(str.title, form)]),
        )
        name += "_v2" * spelling.v2 + "_64" * spelling.wide
        handle = Param(spelling.pick("rocblas_handle", "hipblasHandle_t"), "handle")
        params = (handle, *(param for argument in self.arguments for param in argument.params(spelling)))
        context, options = ["const auto& context = abi::context(handle);"], decoding(self.arguments)
        checks = context + options if spelling.library == "rocblas" else options + context
        fields = ", ".join(argument.expression(spelling) for argument in self.arguments)
        call = f"blas::{self.name}<{INNER_TYPES[spelling.precision]}>(context, {{{fields}}});"
        return Function(name, self.name, params, (*checks, call), module=None if spelling.wide or spelling.v2 else "")
