"""Expands a dialect's entries into C functions."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from api.dialects.dialect import Dialect, Entry, Twin
from api.model import Function, Param, Role, Shape
from api.routines.arrays import Array, Batching
from api.routines.routine import ELEMENTS, TYPE_CODES, Form, Precision, Word, complex_name

FORTRAN_LACKS = "hb"  # the 16-bit types


@dataclass(frozen=True)
class Spelling:
    """What tells the functions of an entry apart."""

    dialect: Dialect
    entry: Entry
    precision: Precision
    form: Form
    twins: tuple[Twin, ...] = ()

    def for_precision(self, name: str) -> str:
        is_renamed = self.entry.routine.has_complex_name and self.precision.letter("T") in "cz"
        return complex_name(name) if is_renamed else name

    @cached_property
    def name(self) -> str:
        name, prefix = self.for_precision(self.entry.name or self.entry.routine.name), self.precision.prefix
        stem = self.dialect.naming(name.format(prefix) if "{}" in name else prefix + name, self.form)
        return self.dialect.prefix + stem + self.entry.suffix + "".join(twin.suffix for twin in self.twins)

    @cached_property
    def logged(self) -> "Spelling":
        """The function as which it appears in the logs."""
        plain = replace(self, twins=tuple(twin for twin in self.twins if not twin.takes_over))
        other = self.dialect.forwards_to
        for entry in other.entries if other and not self.entry.is_query else ():
            if other and (entry.routine, entry.title) == (self.entry.routine, self.entry.title):
                return replace(plain, dialect=other, entry=entry)
        return plain

    def ctype(self, type: str) -> str:
        for types in (*(twin.types for twin in self.twins), self.dialect.types):
            if type in types:
                return types[type]
        if type in ("T", "R", "S"):
            return self.ctype(self.precision.letter(type))
        return ELEMENTS[type].inner if type in ELEMENTS else type

    @cached_property
    def keywords(self) -> dict[str, str]:
        """The names of the parameters."""
        chosen = dict(self.entry.spellings)
        for pattern, pairs in self.dialect.keywords:
            if re.match(pattern, self.name.removeprefix(self.dialect.prefix)):
                chosen |= {
                    ours: theirs for ours, theirs in (pair.split(":") for pair in pairs.split()) if ours in chosen
                }
        return chosen

    def renamed(self, text: str) -> str:
        return re.sub(r"\w+", lambda name: self.keywords.get(name[0], name[0]), text)

    @cached_property
    def params(self) -> dict[str, Param]:
        """By their words, in C's order."""
        return {word.name: self._param(word) for word in self.entry.taken(self.form)}

    def _param(self, word: Word) -> Param:
        name, ctype = self.keywords[word.name], self.entry.ctypes.get(word.name)
        if word.kind == "object":
            return Param(ctype or self.ctype("const " * (word.access == "in") + word.type), name)
        if word.access:
            return self._pointer(word, name)
        stride_of = self.keywords[word.array.name] if word.array and word.kind == "stride" else ""
        return Param(ctype or self.ctype(word.type), name, stride_of=stride_of, is_count=word.kind == "count")

    def _pointer(self, word: Word, name: str) -> Param:
        def is_among(*lists: str) -> bool:
            return word.name in " ".join(lists).split()

        entry, array = self.entry, word.array
        element = "void" if word.type in entry.names and word.type not in TYPE_CODES else self.ctype(word.type)
        is_const = is_among(entry.const) or (word.access == "in" and not is_among(entry.mutable))
        ctype = "const " * is_const + element + "*"
        is_typed = element != "void" and not (word.type in "TRS" and self.precision.letter(word.type) in FORTRAN_LACKS)
        is_untyped = is_among(entry.untyped, self.dialect.untyped)
        shape = self._shape(array) if is_typed else None

        is_listed = self.form is Form.BATCHED and array and array.batching is Batching.LISTED
        if is_listed and (element != "void" or is_among(entry.bare_lists)):  # Most untyped lists are a plain void*.
            ctype += "*" if is_among(entry.bare_lists) else " const*"
            return Param(ctype, name, Role.POINTERS, shape, is_secondary=is_untyped)
        if not is_typed:
            return Param(ctype, name)
        if is_among(entry.by_reference, self.dialect.by_reference):
            return Param(ctype, name, Role.REFERENCE)
        return Param(
            ctype, name, Role.ARRAY if word.kind in ("array", "indexed") and not is_untyped else Role.RESULT, shape
        )

    def _shape(self, array: Array | None) -> Shape | None:
        """What the call touches. A sparse routine takes its vectors whole."""
        if self.entry.is_query:
            return Shape("general(0, 0, 0)")
        if not array or (self.entry.routine.domain == "sparse" and not (array.step or array.spaced_by)):
            return None

        layout = re.sub(
            r"pick\((\w+)", lambda name: f"pick(({name[1]} == {self.entry.names[name[1]].default})", array.layout
        )
        layout = re.sub(r"\((\w+) == (\d+)\)", lambda parts: self._has_word(parts[1], int(parts[2])), layout)
        return Shape(self.renamed(layout), self.renamed(array.step or array.spaced_by), array.rank)

    def _has_word(self, name: str, wanted: int) -> str:
        """Fortran's test of whether an argument has the value that stands for a word."""
        word = self.entry.names[name]
        if name not in self.keywords:
            return ".true." if self.entry.lacks.get(name, word.default) == str(wanted) else ".false."
        ctype = self.ctype(word.type)
        value = next((value for value, meaning in self.dialect.enumerators.get(ctype, ()) if meaning == wanted), wanted)
        return f"ichar({name}) == {value}" if ctype.endswith("char") else f"{name} == {value}"

    def function(self) -> "Spelled":
        params = (Param(self.dialect.handle, "handle"), *self.params.values())
        family = self.entry.family or self.entry.title
        module = "" if self.dialect.has_fortran and not self.twins else None
        function = Spelled(
            self.name, family, params, (), self.dialect.status, module, spare_dummy=self.entry.spare, spelling=self
        )
        if not self.twins and self.form is Form.BATCHED and Form.STRIDED in self.entry.each_form():
            function = replace(function, strided_twin=replace(self, form=Form.STRIDED).function())
        for twin in _twins(self.entry, self.precision):
            if twin.takes_over and twin not in self.twins:
                function = replace(function, v2_twin=replace(self, twins=(twin, *self.twins)).name)
        return function


@dataclass(frozen=True, kw_only=True)
class Spelled(Function):
    """A function that hands its arguments to a routine. The emitters write its body."""

    spelling: Spelling


def _twins(entry: Entry, precision: Precision) -> list[Twin]:
    return [twin for twin in entry.twins if twin.exists(entry.routine, precision)]


def functions(dialect: Dialect) -> Iterator[Spelled]:
    for entry in dialect.entries:
        for precision, form in itertools.product(entry.routine.each_precision(), entry.each_form()):
            twins = _twins(entry, precision)
            for mask in range(1 << len(twins)):
                chosen = tuple(twin for bit, twin in enumerate(twins) if mask >> bit & 1)
                yield Spelling(dialect, entry, precision, form, chosen).function()
