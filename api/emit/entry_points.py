"""The exported C functions, which only forward, and the linker's list of them."""

import re
from collections.abc import Iterator

from api.emit import NOTICE, Files
from api.emit.headers import signature, wrapped
from api.model import Function, Library
from api.table import LIBRARIES


def files() -> Files:
    for library in LIBRARIES:
        yield f"src/{library.name}.cpp", "\n".join(_source(library))
    yield "src/status_names.cpp", "\n".join(_status_names())
    names = "".join(f"    {function.name};\n" for library in LIBRARIES for function in library.functions)
    yield "src/exports.map", f"/* {NOTICE} */\n{{\n  global:\n{names}  local: *;\n}};\n"


def _source(library: Library) -> Iterator[str]:
    yield f"// {NOTICE}"
    yield f"#include <{library.header}>\n"
    yield f'#include "abi/{"blas" if library.name in ("rocblas", "hipblas") else library.name}.hpp"\n'
    if library.name == "hip":
        yield "#undef hipChooseDevice\n#undef hipGetDeviceProperties\n"
    yield "using namespace sheaf;\n"
    yield from (_definition(library, function) for function in library.functions)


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
    yield f'// {NOTICE}\n#include "abi/status.hpp"\n\nnamespace sheaf::abi {{\n'
    for library in LIBRARIES:
        for enum in (enum for enum in library.enums if enum.name == library.status):
            yield f"StatusText text_of({enum.name} status) {{\n  switch (status) {{"
            # Of several names for one value, the first counts.
            for name in reversed({value: name for name, value in reversed(list(enum.items()))}.values()):
                yield f'    case {name}: return {{"{name}", "{_words(name.removeprefix(enum.prefix))}"}};'
            yield '  }\n  return {"(unknown status)", "unknown status"};\n}\n'
    yield "}  // namespace sheaf::abi\n"


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", name.removeprefix("Error"))
    return spaced.lower()
