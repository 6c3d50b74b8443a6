"""The public C headers."""

import textwrap
from collections.abc import Iterable, Iterator

from api.dialects import LIBRARIES
from api.emit import NOTICE, Files, vector_types
from api.model import Enum, Function, Library

# ROCm keeps these in a header of their own, which programs include directly.
LIBRARY_TYPES = ("hipDataType", "hipLibraryPropertyType")

# ROCm's other headers that programs include directly, under the header of Sheaf's that has their contents.
ALIASES = {
    "hip/hip_runtime_api.h": ("hip/driver_types.h", "hip/hip_deprecated.h"),
    "hip/hip_common.h": ("hip/amd_detail/host_defines.h",),
    "hip/hip_complex.h": ("hip/amd_detail/amd_hip_complex.h",),
    "hip/hip_vector_types.h": ("hip/amd_detail/amd_hip_vector_types.h",),
    "hiprand/hiprand-version.h": ("hiprand/hiprand_version.h",),
    "rocrand/rocrand-version.h": ("rocrand/rocrand_version.h",),
    "rocrand/rocrand_kernel.h": tuple(
        f"rocrand/rocrand_{part}.h"
        for part in ["xorwow", "philox4x32_10", "mrg32k3a", "mrg31k3p", "uniform", "normal", "log_normal", "poisson"]
    ),
    "roctracer/roctx.h": ("rocprofiler-sdk-roctx/roctx.h",),
    "rocblas/rocblas-export.h": ("rocblas/internal/rocblas-export.h",),
    "rocblas/rocblas-version.h": ("rocblas/internal/rocblas-version.h",),
    "rocblas/rocblas.h": tuple(
        f"rocblas/internal/rocblas{part}.h"
        for part in ("-auxiliary", "-complex-types", "-functions", "-macros", "-types", "_bfloat16")
    ),
}


def files() -> Files:
    yield "include/hip/hip_vector_types.h", header("hip/hip_vector_types.h", vector_types.lines())
    for target, aliases in ALIASES.items():
        for alias in aliases:
            yield f"include/{alias}", header(alias, [_include("../" * (alias.count("/") - 1) + target)])
    for library in LIBRARIES:
        yield f"include/{library.header}", header(library.header, _main(library))
        if library.version:
            macros = (f"#define {name} {value}" for name, value in library.version)
            yield f"include/{_version_header(library)}", header(_version_header(library), macros)
        for export in _export_headers(library):
            yield f"include/{export}", header(export, _export_macros(library))
        if library.name == "hip":
            types = (_enum(library, enum) for enum in library.enums if enum.name in LIBRARY_TYPES)
            yield "include/hip/library_types.h", header("hip/library_types.h", types)


def signature(library: Library, function: Function) -> str:
    params = ", ".join(f"{param.ctype} {param.name}" for param in function.params) or "void"
    return f"{function.result or library.status} {function.name}({params})"


def wrapped(line: str, indent: str = "") -> str:
    if len(indent + line) <= 120 and "\n" not in line:  # Most are, and textwrap is slow.
        return indent + line
    return textwrap.fill(line, 120, initial_indent=indent, subsequent_indent=indent + "    ", break_on_hyphens=False)


def _version_header(library: Library) -> str:
    return "hip/hip_version.h" if library.name == "hip" else f"{library.name}/{library.name}-version.h"


def _export_headers(library: Library) -> list[str]:
    """Each of ROCm's maths libraries has one."""
    return [f"{library.name}/{library.name}-export.h"] if library.version and library.name != "hip" else []


def _export_macros(library: Library) -> Iterator[str]:
    attributes = {"EXPORT": 'visibility("default")', "NO_EXPORT": 'visibility("hidden")', "DEPRECATED": "deprecated"}
    for suffix, text in attributes.items():
        yield f"#define {library.name.upper()}_{suffix} __attribute__(({text}))"


def header(path: str, lines: Iterable[str]) -> str:
    guard = "SHEAF_" + "".join(letter if letter.isalnum() else "_" for letter in path).upper()
    return "\n".join([f"/* {NOTICE} */", f"#ifndef {guard}", f"#define {guard}", "", *lines, "", "#endif", ""])


def _include(path: str) -> str:
    """Relative, so that a program may put either the prefix's include folder or a library's own on its path."""
    return f'#include "../{path}"'


def _main(library: Library) -> Iterator[str]:
    yield from ("#include <stddef.h>", "#include <stdint.h>", "")
    generated = [_version_header(library)] * bool(library.version) + ["hip/library_types.h"] * (library.name == "hip")
    yield from (_include(path) for path in (*generated, *_export_headers(library), *library.includes))
    yield ""
    yield from (f"typedef {pointer} {name};" for name, pointer in library.handles)
    yield from (_enum(library, enum) for enum in library.enums if enum.name not in LIBRARY_TYPES)
    for flags in library.flags:
        yield f"\n/* {flags.name} */"
        yield from (f"#define {name} ({value:#x})" for name, value in flags.items())
    for struct in library.structs:
        fields = "".join(f"  {ctype} {declarator};\n" for ctype, declarator in struct.fields())
        yield f"\ntypedef struct {struct.name} {{\n{fields}}} {struct.name};"

    if library.name == "hip":
        yield "\ntypedef void (*hipStreamCallback_t)(hipStream_t stream, hipError_t status, void* userData);"

    yield '\n#ifdef __cplusplus\nextern "C" {\n#endif\n#pragma GCC visibility push(default)\n'
    yield from (wrapped(signature(library, function) + ";") for function in library.functions)
    yield "\n#pragma GCC visibility pop\n#ifdef __cplusplus\n}\n#endif"

    if redirections := [f"#define {each.name} {each.v2_twin}" for each in library.functions if each.v2_twin]:
        yield from ("\n#ifdef HIPBLAS_V2", *redirections, "#endif")
    if library.epilogue:
        yield "\n" + _include(library.epilogue)


def _enum(library: Library, enum: Enum) -> str:
    items = ",\n".join(f"  {name} = {value}" for name, value in enum.items())
    if not enum.name:
        return f"\nenum {{\n{items}\n}};"
    text = f"\ntypedef enum {library.enum_tag.format(enum.name)} {{\n{items}\n}} {enum.name};"
    if enum.name != "hipblasDatatype_t":
        return text
    return "\n".join(["\n#ifdef HIPBLAS_V2", *_v2_datatypes(enum), f"#else{text}", "#endif"])


def _v2_datatypes(enum: Enum) -> Iterator[str]:
    yield f"typedef hipDataType {enum.name};"
    for name, value in enum.items():
        alias = name.replace("HIPBLAS_", "HIP_").replace("16B", "16BF")
        yield f"#define {name} " + (f"((hipDataType){value})" if name.endswith("INVALID") else alias)
