"""How a library spells routines: its names, types, enumerators, and order of checks."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from api.model import Enum, Param
from api.routines.routine import Argument, Form, Precision, Routine, Word

if TYPE_CHECKING:
    from api.dialects.spelling import Spelling

# An order of checks gives the statements that refuse a bad call, in terms of the entry's words.
Checks = Callable[["Spelling"], Iterable[str]]

# Each value of a C enumeration, with the word that it stands for.
Meanings = tuple[tuple[int, int], ...]


def no_checks(spelling: "Spelling") -> Iterable[str]:
    return ()


@dataclass(frozen=True, eq=False)
class Twin:
    """A further name for a function, with some types replaced. Fortran has none."""

    suffix: str
    types: Mapping[str, str]
    exists: Callable[[Routine, Precision], bool] = lambda routine, precision: True
    takes_over: bool = False  # a macro of the library's turns the plain name into this one


@dataclass(frozen=True, eq=False)
class Entry:
    """A routine as one library offers it. That is a function for each precision, form and combination of twins.

    The other fields say where the library departs from the routine. Those that list words use the routine's names.
    """

    routine: Routine
    name: str = ""
    # All of them after the handle, in C's order. `theirs:ours` renames one, and a word left out has its default.
    parameters: str = ""
    extras: tuple[Argument, ...] = ()  # the arguments that only this library has
    suffix: str = ""  # of the name, after the form
    family: str = ""  # its row on the coverage page
    forms: tuple[Form, ...] = ()
    twins: tuple[Twin, ...] = ()

    lacks: Mapping[str, str] = field(default_factory=dict)  # words left out, and the word or number in their place
    ctypes: Mapping[str, str] = field(default_factory=dict)
    const: str = ""  # pointers that are declared const, although they are written
    mutable: str = ""  # and the reverse
    bare_lists: str = ""  # arrays of pointers that are T**, and not T* const*
    by_reference: str = ""  # pointers for which hipfort takes a scalar variable
    untyped: str = ""  # pointers for which it takes only a c_ptr
    spare: Param | None = None  # a last argument that it takes and C does not

    checks: Checks | None = None
    needed_if: Mapping[str, str | None] = field(default_factory=dict)
    rules: tuple[str, ...] = ()  # further checks, after the others
    operation: str = "{}"  # around the routine's, or in place of it
    is_query: bool = False  # it follows no pointer to the device
    audited_if: str = ""  # when it does

    @property
    def title(self) -> str:
        return (self.name or self.routine.name).format("")

    @cached_property
    def names(self) -> dict[str, Word]:
        """All that its C++ may mention."""
        words = (*self.routine.words, *(word for extra in self.extras for word in extra.words()))
        named = {word.name: word for word in words}
        assert len(named) == len(words), f"two words of {self.title} have one name"
        return named

    @cached_property
    def positions(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(name for name, word in self.names.items() if word.kind)}

    @cached_property
    def spellings(self) -> dict[str, str]:
        """The library's name for each word that it takes in some form, in C's order."""
        listed = self.parameters.split() or [name for name in self.positions if name not in self.lacks]
        return {each.split(":")[-1]: each.split(":")[0] for each in listed}

    def taken(self, form: Form = Form.STRIDED) -> list[Word]:
        absent = {Form.PLAIN: ("stride", "count"), Form.BATCHED: ("stride",), Form.STRIDED: ()}[form]
        words = (self.names[name] for name in self.spellings)
        is_batch = form is not Form.PLAIN
        return [
            word for word in words if word.kind not in absent or (is_batch and word.array and word.array.keeps_stride)
        ]

    def each_form(self) -> tuple[Form, ...]:
        return self.forms or self.routine.forms


@dataclass(frozen=True, eq=False)
class Dialect:
    prefix: str  # of every name
    # The rest of a name, from the precision's prefix with the entry's name, such as "sgemm", and the form.
    naming: Callable[[str, Form], str]
    handle: str
    status: str
    # The C type for each type of word and each letter of a precision. Any other stands for itself.
    types: Mapping[str, str]
    entries: tuple[Entry, ...]

    enumerators: Mapping[str, Meanings] = field(default_factory=dict)  # by C type, unless its values are the words
    # For a C type whose word depends on other parameters too: C++ around what `enumerators` gives.
    adjustments: Mapping[str, str] = field(default_factory=dict)
    rules: Mapping[str, str] = field(default_factory=dict)  # by C type, in place of the check of the word's kind
    early_checks: Checks = no_checks  # before the handle is looked at
    checks: Checks = no_checks  # after the call is logged. BLAS's operations check for themselves.

    by_reference: str = ""  # as in an entry, for all of them
    untyped: str = ""
    # Names that only the header and Fortran's keywords have: a pattern for the functions, and pairs `ours:theirs`. Of
    # several rules the last counts.
    keywords: tuple[tuple[str, str], ...] = ()
    forwards_to: "Dialect | None" = None  # the library under whose names ROCm would log its calls
    has_fortran: bool = True


def snake_case(stem: str, form: Form) -> str:
    return form.named(stem)


def camel_case(stem: str, form: Form) -> str:
    return "".join(part[0].upper() + part[1:] for part in form.named(stem).split("_"))


def meanings(enums: Iterable[Enum], ctype: str, first: int = 0, names: str = "") -> dict[str, Meanings]:
    """For an enumeration whose values, or those that are named, stand for the words from `first` on."""
    enum = next(enum for enum in enums if enum.name == ctype)
    values = dict(enum.items())
    chosen = [values[enum.prefix + name] for name in names.split()] or list(values.values())
    return {ctype: tuple((value, word) for word, value in enumerate(chosen, first))}
