"""The dense operands. Their extents are expressions in the routine's other words.

`pick(option, a, b)` is a if the option is "not transposed" or "left", and otherwise b. In place of the option it takes
a comparison in brackets. `min` and `max` exist too.
"""

import enum
from collections.abc import Iterator
from dataclasses import dataclass, replace

from api.routines.arguments import datatype
from api.routines.routine import TYPE_CODES, Word


class Batching(enum.Enum):
    LISTED = "listed"  # the batched form takes an array of pointers
    SPACED = "spaced"  # only the strided form takes a stride; otherwise the members lie back to back
    PACKED = "packed"  # they always do


@dataclass(frozen=True)
class Array:
    name: str
    layout: str  # a function of catalogue/formulas.hpp with its arguments
    rows: str  # with `columns`, says when it is empty. It is also the least leading dimension.
    columns: str
    rank: int  # of a Fortran array that holds one member
    access: str = "in"  # or "out", or "in_out"
    step: str = ""  # the name of its increment or leading dimension
    spaced_by: str = ""  # in its place, a size that several arrays share
    view: str = "Batch"  # what the operation gets
    type: str = "T"
    datatype: Word | None = None  # follows the pointer
    factor: str = ""  # a scalar whose being zero leaves the array unread
    batching: Batching = Batching.LISTED
    follows_pointer_mode: bool = False
    may_be: str = ""  # the input that a call in place passes for it
    keeps_stride: bool = False  # the batched form takes its stride too
    step_rule: str = ""  # checks its step, beyond what the rows require

    @property
    def stride(self) -> str:
        return "" if self.batching is Batching.PACKED else f"stride_{self.name}"

    def words(self) -> list[Word]:
        return [replace(word, array=self) for word in self._words()]

    def _words(self) -> Iterator[Word]:
        needed_if = ", ".join(dict.fromkeys(extent for extent in (self.rows, self.columns) if not extent.isdigit()))
        yield Word(self.name, "array", self.type, self.access, self._value(), needed_if=needed_if)
        if self.datatype:
            yield self.datatype
        if self.step:
            yield Word(self.step, "step", rule=self.step_rule, flag="--" + self.step.replace("invA", "b"))
        if self.stride:
            has_flag = self.name in ("A", "B", "C", "D", "x", "y") and not self.keeps_stride
            flag = f"--stride_{self.name.lower()}" * has_flag
            packed = "0" if self.batching is Batching.LISTED or self.keeps_stride else self.rows
            yield Word(self.stride, "stride", "stride", default=packed, flag=flag)

    def _value(self) -> str:
        if self.view == "Untyped":
            type = f"datatype<{self.type}>" if self.type in TYPE_CODES else self.type
            return f"call.untyped(at, at_{self.stride}, {self.step or 0}, {type})"
        if self.view == "Integers":
            return f"integers(call, at, {self.stride or 1})"
        if self.view.startswith("sparse::"):
            extents = f"{self.rows}, {self.columns}, {self.step}" if self.step else self.rows
            return f"{self.view}{{{extents}, values_at(call, at)}}"
        element = "const " * (self.access == "in") + (self.type if self.type in (*"TRS", "int") else "void")
        if self.batching is Batching.PACKED:
            return f"call.pointer<{element}>(at)"
        batch = f"call.{self.batching.value}<{element}>(at, at_{self.stride})"
        if self.view == "Batch":
            return batch
        return f"{self.view}<{element}>{{{batch}, {'blas::' + self.layout if self.view == 'Stored' else self.step}}}"

    def written(self, factor: str = "") -> "Array":
        return replace(self, access="in_out", factor=factor)

    def output(self, may_be: str = "") -> "Array":
        return replace(self, access="out", may_be=may_be)

    def strided(self) -> "Array":
        """Its members are a stride apart in both forms of a batch."""
        return replace(self, batching=Batching.SPACED, keeps_stride=True)

    def times(self, factor: str) -> "Array":
        return replace(self, factor=factor)

    def of(self, code: str) -> "Array":
        """For an operation that takes any type."""
        return replace(self, type=code, view="Untyped")

    def typed_by(self, name: str, flag: str) -> "Array":
        return replace(self.of(name), datatype=datatype(name, flag))


def vector(name: str, length: str = "n") -> Array:
    return Array(name, f"vector({length}, inc{name})", "1", length, 1, step=f"inc{name}", view="Vectors")


def _columns(name: str, layout: str, rows: str, columns: str, view: str) -> Array:
    ld = "ld" + (name if len(name) > 1 else name.lower())
    return Array(name, layout.format(ld), rows, columns, 2, step=ld, view=view)


def matrix(name: str, rows: str, columns: str, op: str = "", view: str = "Matrices") -> Array:
    """`rows` and `columns` are those after `op`."""
    if op:
        rows, columns = f"pick({op}, {rows}, {columns})", f"pick({op}, {columns}, {rows})"
    return _columns(name, f"general({rows}, {columns}, {{}})", rows, columns, view)


def triangle(name: str, order: str = "n", view: str = "Matrices") -> Array:
    return _columns(name, f"triangle(uplo, {order}, {{}})", order, order, view)


def fixed(name: str, length: str = "1", access: str = "in_out", code: str = "T") -> Array:
    """A few contiguous elements for each member."""
    return Array(name, f"vector({length}, 1)", length, "1", int(length != "1"), access, type=code)


def results(code: str, name: str = "result") -> Array:
    """One number for each member, where the pointer mode says."""
    return replace(fixed(name, access="out", code=code), batching=Batching.PACKED, follows_pointer_mode=True)


# Level 2's matrices, which reach the operation with their checked Layout.
GENERAL = matrix("A", "m", "n", view="Stored")
TRIANGLE = triangle("A", view="Stored")
BAND = _columns("A", "band(m, n, kl, ku, {})", "kl + ku + 1", "n", "Stored")
TRIANGULAR_BAND = _columns("A", "triangular_band(uplo, n, k, {})", "k + 1", "n", "Stored")
PACKED = Array("A", "packed(uplo, n)", "n", "1", 1, view="Stored")
