"""Expands one table entry into every precision of a hipSPARSE family."""

from collections.abc import Iterator
from dataclasses import dataclass
from string import Template

from api.families import INNER_TYPES, Argument, Size, Spelling, decoding
from api.model import Function, Param, Role


@dataclass(frozen=True)
class SparseArray:
    """An array of indices or, if `ctype` has a {}, of elements."""

    ctype: str
    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param(self.ctype.format(spelling.element), self.name, Role.ARRAY)]

    def expression(self, spelling: Spelling) -> str:
        return spelling.inner(self.name) if "{}" in self.ctype else self.name


@dataclass(frozen=True)
class SparseCount:
    """A count that the routine reports."""

    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param("int*", self.name, Role.REFERENCE)]

    def expression(self, spelling: Spelling) -> str:
        return self.name


@dataclass(frozen=True)
class Descriptor:
    name: str

    def params(self, spelling: Spelling) -> list[Param]:
        return [Param("const hipsparseMatDescr_t", self.name)]

    def expression(self, spelling: Spelling) -> str:
        return f"abi::descriptor({self.name})"


def csr_input(letter: str, *, values: bool) -> tuple[Argument, ...]:
    return (
        Descriptor(f"descr{letter}"),
        Size(f"nnz{letter}"),
        *[SparseArray("const {}*", f"csrVal{letter}")] * values,
        SparseArray("const int*", f"csrRowPtr{letter}"),
        SparseArray("const int*", f"csrColInd{letter}"),
    )


@dataclass(frozen=True)
class SparseFamily:
    """In `call`, `$name` stands for the argument of that name, and `$T` for the element type."""

    name: str
    prefixes: str  # "x" if there are no elements
    arguments: tuple[Argument, ...]
    call: str

    def functions(self) -> Iterator[Function]:
        for prefix in self.prefixes.split():
            spelling = Spelling("hipsparse", prefix.replace("x", "s"))
            params = [param for argument in self.arguments for param in argument.params(spelling)]
            values = {each.params(spelling)[0].name: each.expression(spelling) for each in self.arguments}
            call = Template(self.call).substitute(values, T=INNER_TYPES[spelling.precision])
            body = ("const auto& context = abi::context(handle);", *decoding(self.arguments), call + ";")
            name = f"hipsparse{prefix.upper()}{self.name}"
            yield Function(name, self.name, (Param("hipsparseHandle_t", "handle"), *params), body)
