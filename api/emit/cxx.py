"""What the emitters of C++ share."""

import re
from collections.abc import Iterable, Iterator

from api.dialects.dialect import Dialect, Entry
from api.dialects.spelling import Spelled, Spelling
from api.emit import NOTICE
from api.emit.headers import wrapped
from api.model import Library

# A name that is no member and no namespace.
NAME = re.compile(r"(?<![\w.:])[A-Za-z_]\w*\b(?!::)")


class Definitions:
    """Keeps one copy of each definition, under the first name that was proposed for it."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()
        self.lines: list[str] = []

    def add(self, name: str, text: str) -> str:
        """`text` has a $ for its own name, which is returned."""
        if text not in self._names:
            while name in self._taken:
                name += "x"
            self._taken.add(name)
            self._names[text] = name
            self.lines += text.replace("$", name).split("\n")
        return self._names[text]


def source(includes: Iterable[str], lines: Iterable[str]) -> str:
    body = (wrapped(line.lstrip(), " " * (len(line) - len(line.lstrip()))) for line in lines)
    return "\n".join([f"// {NOTICE}", *(f"#include {each}" for each in includes), "", *body, ""])


def within(namespace: str, lines: Iterable[str]) -> Iterator[str]:
    yield from (f"namespace {namespace} {{", "", *lines, "", f"}}  // namespace {namespace}".rstrip(), "")


def spellings(library: Library) -> list[Spelling]:
    return [function.spelling for function in library.functions if isinstance(function, Spelled)]


def with_positions(entry: Entry, text: str) -> str:
    return re.sub(r"\bat_(\w+)", lambda name: str(entry.positions[name[1]]), text)


def enumerators(definitions: Definitions, dialect: Dialect, ctype: str) -> str:
    """The name of the table that translates the type's values."""
    pairs = ", ".join(f"{{{value}, {word}}}" for value, word in dialect.enumerators[ctype])
    return definitions.add(f"{ctype.replace(' ', '_')}_words", f"constexpr catalogue::Enumerator $[] = {{{pairs}}};")
