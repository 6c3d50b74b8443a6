"""hip_vector_types.h: dim3, and the vectors from char1 to double4. include/sheaf/vector.h has their C++ operators."""

from collections.abc import Iterator

COMPONENTS = {
    "char": "char",
    "uchar": "unsigned char",
    "short": "short",
    "ushort": "unsigned short",
    "int": "int",
    "uint": "unsigned int",
    "long": "long",
    "ulong": "unsigned long",
    "longlong": "long long",
    "ulonglong": "unsigned long long",
    "float": "float",
    "double": "double",
}
VECTORS = tuple((f"{name}{size}", ctype, "xyzw"[:size]) for name, ctype in COMPONENTS.items() for size in (1, 2, 3, 4))

BEFORE_CUDA = """\
/* CUDA has the same names, and a source file may include both. Whichever comes first declares them for both. */
#if defined(__VECTOR_TYPES_H__) && !defined(SHEAF_TARGET_CUDA)
#include "../sheaf/vector.h"
#else

#ifdef SHEAF_TARGET_CUDA
/* nvcc has declared CUDA's vectors, and does so again in the code that it generates. So HIP's go by other names. */"""

BEFORE_HOST = """\
/* CUDA's other headers may follow. They need the rest of its vector_types.h, which is therefore read now, with the
   common names changed. The make_ functions below take the place of its vector_functions.h. */
#elif __has_include(<vector_types.h>) && __has_include(<crt/host_defines.h>)"""

DIM3 = """
#ifndef SHEAF_TARGET_CUDA
typedef struct dim3 {
  unsigned int x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned int nx = 1, unsigned int ny = 1, unsigned int nz = 1) : x(nx), y(ny), z(nz) {}
#endif
} dim3;
#endif
"""


def lines() -> Iterator[str]:
    names = ("dim3", *(name for name, _, _ in VECTORS))
    yield BEFORE_CUDA
    yield from (f"#define {make}{name} sheaf_{make}{name}" for name, _, _ in VECTORS for make in ("", "make_"))
    yield BEFORE_HOST
    yield from (f"#define {name} sheaf_cuda_{name}" for name in names)
    yield "#include <vector_types.h>"
    yield from (f"#undef {name}" for name in names)
    yield from ("#define __VECTOR_FUNCTIONS_H__", "#endif", "")
    yield from ('#include "../sheaf/host_device.h"', '#include "../sheaf/vector.h"', DIM3)
    yield "#ifdef __cplusplus"
    for name, ctype, fields in VECTORS:
        yield f"typedef HIP_vector_type<{ctype}, {len(fields)}> {name};"
        yield f"{_maker(name, ctype, fields)} {{ return {name}({', '.join(fields)}); }}"
    yield "#else"
    for name, ctype, fields in VECTORS:
        yield f"typedef struct {name} {{ {ctype} {', '.join(fields)}; }} {name};"
        yield f"{_maker(name, ctype, fields)} {{ return ({name}){{{', '.join(fields)}}}; }}"
    yield "#endif\n\n#endif"


def _maker(name: str, ctype: str, fields: str) -> str:
    return f"static inline SHEAF_ANYWHERE {name}\nmake_{name}({', '.join(f'{ctype} {field}' for field in fields)})\n "
