"""The exported C functions, which only forward, and the linker's list of them."""

import re
from collections.abc import Iterator

from api.emit import NOTICE, Files
from api.emit.headers import signature, wrapped
from api.model import Function, Library
from api.table import IN_LIBSHEAF, PRIVATE_ENTRY_POINT
from api.table.hipfft import HIPFFT

HELPERS = {"rocblas": "abi/blas.hpp", "hipblas": "abi/blas.hpp", "hipfft": "fft/abi.hpp"}


def files() -> Files:
    for library in IN_LIBSHEAF:
        yield f"src/{library.name}.cpp", "\n".join(_source(library))
    yield "src/status_names.cpp", "\n".join(_status_names())
    yield "src/exports.map", _exports(IN_LIBSHEAF, PRIVATE_ENTRY_POINT)
    yield "src/hipfft/hipfft.cpp", "\n".join(_source(HIPFFT))
    yield "src/hipfft/exports.map", _exports((HIPFFT,))


def _exports(libraries: tuple[Library, ...], *others: str) -> str:
    names = (function.name for library in libraries for function in library.functions)
    listed = "".join(f"    {name};\n" for name in (*names, *others))
    return f"/* {NOTICE} */\n{{\n  global:\n{listed}  local: *;\n}};\n"


def _source(library: Library) -> Iterator[str]:
    yield f"// {NOTICE}"
    yield f"#include <{library.header}>\n"
    yield f'#include "{HELPERS.get(library.name, f"abi/{library.name}.hpp")}"\n'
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
    for library in IN_LIBSHEAF:
        for enum in (enum for enum in library.enums if enum.name == library.status):
            yield f"StatusText text_of({enum.name} status) {{\n  switch (status) {{"
            # Of several names for one value, the first counts.
            for name in reversed({value: name for name, value in reversed(list(enum.items()))}.values()):
                yield f'    case {name}:\n      return {{"{name}", "{_words(name.removeprefix(enum.prefix))}"}};'
            yield '  }\n  return {"(unknown status)", "unknown status"};\n}\n'
    yield "}  // namespace sheaf::abi\n"


def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", " ", name.removeprefix("Error"))
    return spaced.lower()
