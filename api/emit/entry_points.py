"""The exported C functions, which only forward, and the linker's list of them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from api.dialects import KERNEL_PREFIX, LIBRARIES
from api.dialects.spelling import Spelled, Spelling
from api.emit import NOTICE, Files
from api.emit.catalogue import description
from api.emit.cxx import Definitions, enumerators, source, within
from api.emit.headers import signature, wrapped
from api.emit.steps import steps
from api.model import Enum, Function, Library


def files() -> Files:
    for library in LIBRARIES:
        yield f"src/{library.name}.cpp", "\n".join(_source(library))
    yield "src/status_names.cpp", "\n".join(_status_names())
    yield "src/exports.map", _exports()


def _exports() -> str:
    names = (function.name for library in LIBRARIES for function in library.functions)
    listed = "".join(f"    {name};\n" for name in (*names, f"{KERNEL_PREFIX}*"))
    return f"/* {NOTICE} */\n{{\n  global:\n{listed}  local: *;\n}};\n"


def _source(library: Library) -> Iterator[str]:
    definitions = Definitions()
    functions = [_definition(library, _with_body(definitions, library, each)) for each in library.functions]
    shared = within("sheaf", definitions.lines) if definitions.lines else ()
    helpers = library.helpers or f"abi/{library.name}/{library.name}.hpp"
    yield source([f"<{library.header}>", f'"{helpers}"'], shared)
    if library.name == "hip":
        yield "#undef hipChooseDevice\n#undef hipGetDeviceProperties\n"
    yield from ("using namespace sheaf;\n", *functions)


def _with_body(definitions: Definitions, library: Library, function: Function) -> Function:
    if not isinstance(function, Spelled):
        return function
    spelling = function.spelling
    entry = f"{description(definitions, library.name, spelling)}, {steps(definitions, spelling)}"
    words = ", ".join(_word(definitions, spelling, name) for name in spelling.entry.positions)
    body = (
        f"static constexpr abi::Entry entry{{{entry}}};",
        f"const Word words[] = {{{words}}};",
        f"return {library.status}(abi::perform(entry, handle, words, abi::statuses<{library.status}>));",
    )
    return replace(function, body=body)


def _word(definitions: Definitions, spelling: Spelling, name: str) -> str:
    word, param, dialect = spelling.entry.names[name], spelling.params.get(name), spelling.dialect
    if param is None:
        other = spelling.entry.lacks.get(name, word.default)
        return _word(definitions, spelling, other) if other in spelling.entry.positions else spelling.renamed(other)
    if param.ctype in dialect.enumerators:
        found = f"catalogue::word_for({enumerators(definitions, dialect, param.ctype)}, {param.name})"
        return spelling.renamed(dialect.adjustments.get(param.ctype, "{}")).format(found)
    return f"Word(&{param.name})" if word.kind == "value" else f"Word({param.name})" if word.access else param.name


def _definition(library: Library, function: Function) -> str:
    if function.result:
        lines = [wrapped(statement, "  ") for statement in function.body]
    else:
        lines = [
            f'  return abi::guard<{library.status}>("{function.name}", [&] {{',
            *(wrapped(statement, "    ") for statement in function.body),
            "  });",
        ]
    return "\n".join([wrapped(signature(library, function) + " {"), *lines, "}\n"])


def _status_names() -> Iterator[str]:
    headers = (f"<{library.header}>" for library in LIBRARIES if library.enums)
    yield source([*headers, '"abi/status.hpp"'], ["namespace sheaf::abi {"])
    for library in LIBRARIES:
        for enum in (enum for enum in library.enums if enum.name == library.status):
            yield f"template <>\nStatusText text_of({enum.name} status) {{\n  switch (status) {{"
            # Of several names for one value, the first counts.
            for name in reversed({value: name for name, value in reversed(list(enum.items()))}.values()):
                yield f'    case {name}:\n      return {{"{name}", "{_words(name.removeprefix(enum.prefix))}"}};'
            yield '  }\n  return {"(unknown status)", "unknown status"};\n}\n'
            yield from _translations(library, enum) if library.statuses else ()
    yield "}  // namespace sheaf::abi\n"


def _translations(library: Library, enum: Enum) -> Iterator[str]:
    """An Outcome that the library has no status for is success."""
    otherwise = {"Fault": enum.prefix + library.statuses[-1][0], "Outcome": "{}"}
    for kind in ("Fault", "Outcome"):
        yield f"template <>\n{enum.name} status_of({kind} what) {{\n  switch (what) {{"
        for status, causes in library.statuses:
            for cause in (each if "::" in each else f"Fault::{each}" for each in causes.split()):
                if cause.startswith(kind):
                    yield f"    case {cause}:\n      return {enum.prefix}{status};"
        yield f"    default:\n      return {otherwise[kind]};\n  }}\n}}\n"


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", name.removeprefix("Error"))
    return spaced.lower()
