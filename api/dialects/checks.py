"""The orders in which libraries check a call. The rule for each word follows from the routine's description."""

import re
from collections.abc import Iterator

from api.dialects.dialect import Checks, Entry
from api.dialects.spelling import Spelling
from api.routines.arguments import FIRST_VALUES, LAPACK_OPTIONS
from api.routines.arrays import Batching
from api.routines.routine import Word

ENUMERATIONS = (*FIRST_VALUES, *LAPACK_OPTIONS, "choice", "datatype", "compute_type", "algorithm")


def _at(word: Word, rule: str) -> str:
    return re.sub(r"\bat\b", f"at_{word.name}", rule)


def _value(spelling: Spelling, word: Word) -> Iterator[str]:
    """The rule for a word that is no pointer, without regard to the others."""
    if rule := word.rule or spelling.dialect.rules.get(spelling.ctype(word.type)):
        yield _at(word, rule)
    elif word.kind in FIRST_VALUES:
        yield _at(word, word.value)
    elif word.kind in ENUMERATIONS:
        yield _at(word, "call.check_known(at)")
    elif word.kind in ("size", "count"):
        yield _at(word, "check_size(call.name(at), call[at])")


def _leading_dimension(word: Word, least: int = 0) -> Iterator[str]:
    if word.kind == "step" and word.array and word.array.rank == 2:
        rows = f"larger({word.array.rows}, {least})" if least else word.array.rows
        yield _at(word, f"check_leading_dimension(call.name(at), call[at], call.name(at_{word.array.name}), {rows})")


def _needed_if(entry: Entry, word: Word) -> str | None:
    return entry.needed_if.get(word.name, word.needed_if)


def _pointer(entry: Entry, word: Word, *, unless_no_members: bool = False) -> Iterator[str]:
    needed_if = _needed_if(entry, word)
    if needed_if is None:
        return
    counts = unless_no_members and word.array and "count" in entry.names
    conditions = ", ".join(filter(None, (needed_if, "count" if counts else "")))
    yield f"if (all({conditions})) " * bool(conditions) + _at(word, "check_pointer(call.name(at), call[at])")


def enumerators(spelling: Spelling) -> Iterator[str]:
    """That each is one of its enumeration, whether or not the routine accepts it."""
    for word in spelling.entry.taken():
        if word.kind in FIRST_VALUES:
            yield _at(word, f"call.check_letter(at, Kind::{word.kind})")
        elif word.kind in ENUMERATIONS:
            yield from _value(spelling, word)


def by_kind(spelling: Spelling) -> Iterator[str]:
    """The options, then the sizes, then the pointers. A batch of no members needs no arrays, and nor does a query."""
    for word in sorted(spelling.entry.taken(), key=lambda word: word.kind not in ENUMERATIONS):
        yield from (*_value(spelling, word), *_leading_dimension(word))
    for word in spelling.entry.taken():
        if not (spelling.entry.is_query and word.array):
            yield from _pointer(spelling.entry, word, unless_no_members=True)


def in_order(least_ld: int = 0) -> Checks:
    """As the arguments come. Of the arrays, only a result for each member may be null when there are no members."""

    def checks(spelling: Spelling) -> Iterator[str]:
        for word in spelling.entry.taken():
            is_result = bool(word.array and word.array.batching is Batching.PACKED)
            yield from (*_value(spelling, word), *_leading_dimension(word, least_ld))
            yield from _pointer(spelling.entry, word, unless_no_members=is_result)

    return checks


def dependent_last(spelling: Spelling) -> Iterator[str]:
    """As the arguments come, except that a rule which looks at other arguments follows all that do not."""
    for word in sorted(spelling.entry.taken(), key=lambda word: bool(_needed_if(spelling.entry, word))):
        if word.kind == "step":
            yield _at(word, "check_size(call.name(at), call[at])")
        yield from (*_value(spelling, word), *_pointer(spelling.entry, word))
    for word in () if spelling.entry.is_query else spelling.entry.taken():
        yield from _leading_dimension(word)
