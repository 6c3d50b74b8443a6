"""The catalogue of BLAS routines, the functions that run a list of words, and those with which clients call one."""

import re
from collections.abc import Iterator
from dataclasses import replace

from api.blas.arguments import Word
from api.blas.arrays import Array
from api.blas.family import Family
from api.blas.spelling import ELEMENTS, TYPE_CODES, Spelling
from api.emit import NOTICE, Files
from api.emit.headers import wrapped
from api.model import Param
from api.table.blas import FAMILIES

ROUTINES = [(family, spelling) for family in FAMILIES for spelling in family.spellings()]

# How a client's words become the arguments that hipBLAS spells differently.
HIPBLAS_VALUES = {
    "hipDataType": "hip_datatype({})",
    "hipblasComputeType_t": "hipblas_compute_type({})",
    "hipblasGemmAlgo_t": "hipblasGemmAlgo_t(HIPBLAS_GEMM_DEFAULT + {})",
}


def files() -> Files:
    yield "catalogue/routines.hpp", _file(['"catalogue/catalogue.hpp"'], "catalogue", _declarations(), once=True)
    yield (
        "catalogue/routines.cpp",
        _file(['"catalogue/routines.hpp"', '"catalogue/formulas.hpp"'], "catalogue", _tables()),
    )
    yield "catalogue/calls.cpp", _file(['"calls/functions.hpp"', '"catalogue/routines.hpp"'], "calls", _calls())
    runs = [(family, each) for family in FAMILIES for each in family.each_precision()]
    declared = (f"Run run_{family.stem(precision)};" for family, precision in runs)
    yield "catalogue/runs.hpp", _file(['"abi/blas/call.hpp"'], "abi", declared, once=True)
    defined = (line for family in FAMILIES for line in _runs(family))
    yield "src/blas_runs.cpp", _file(['"catalogue/runs.hpp"', '"blas/operations.hpp"'], "abi", defined)


def _file(includes: list[str], namespace: str, lines: Iterator[str], *, once: bool = False) -> str:
    head = [f"// {NOTICE}", *["#pragma once"] * once, *(f"#include {each}" for each in includes)]
    body = (wrapped(line.lstrip(), " " * (len(line) - len(line.lstrip()))) for line in lines)
    return "\n".join([*head, "", f"namespace sheaf::{namespace} {{", "", *body, "", "}", ""])


def _declarations() -> Iterator[str]:
    return (f"extern const Routine {family.function_name(spelling)};" for family, spelling in ROUTINES)


def _positions(family: Family) -> dict[str, int]:
    return {word.name: index for index, word in enumerate(family.words())}


def _formula(family: Family, text: str, cast: str = "") -> str:
    positions = _positions(family)
    text = re.sub(r"\w+", lambda name: f"{cast}(w[{positions[name[0]]}])" if name[0] in positions else name[0], text)
    return text.replace(f"((w[{positions.get('uplo')}])", f"(part(w[{positions.get('uplo')}])")


def _type(family: Family, code: str) -> int:
    return -1 - TYPE_CODES.index(code) if code in TYPE_CODES else _positions(family)[code]


def _profile_key(family: Family, word: Word) -> str:
    if word.kind == "scalar":
        return word.name if family.title in ("gemm", "gemm_ex", "geam_ex") else ""
    key = word.flag.lstrip("-").replace("transpose", "trans") if word.flag != "-r" else word.name
    return key.upper() if len(key) == 1 and family.title not in ("trmm", "trsm") else key


def _operand(family: Family, array: Array) -> str:
    positions = _positions(family)
    may_be = next((index for index, each in enumerate(family.arrays()) if each.name == array.may_be), -1)
    fields = (
        *(positions.get(name, -1) for name in (array.name, array.step, array.stride, array.factor)),
        *(_type(family, array.type), may_be, f"Access::{array.access}", f"Batching::{array.batching.value}"),
        str(array.follows_pointer_mode).lower(),
        str(array.name in family.in_place.split()).lower(),
        f"[]([[maybe_unused]] const Word* w) {{ return Layout::{_formula(family, array.layout)}; }}",
    )
    return f'  {{"{array.name}", {", ".join(map(str, fields))}}},'


def _family(family: Family) -> Iterator[str]:
    key = family.key
    yield f"constexpr Parameter {key}_parameters[] = {{"
    for word in family.words():
        texts = f'"{word.name}", "{word.flag}", "{_profile_key(family, word)}"'
        yield f"  {{Kind::{word.kind}, {texts}, {_type(family, word.type)}}},"
    yield from ("};", f"constexpr Operand {key}_operands[] = {{")
    yield from (*(_operand(family, array) for array in family.arrays()), "};")
    flags = [each.split(":") for each in family.type_flags.split()]
    listed = ", ".join(f'{{"{flag}", {_type(family, code)}}}' for flag, code in flags)
    if flags:
        yield f"constexpr TypeFlag {key}_type_flags[] = {{{listed}}};"
    flops = f"[]([[maybe_unused]] const Word* w) -> double {{ return {_formula(family, family.flops, 'double')}; }}"
    yield (
        f'constexpr Family {key}{{"{family.title}", {key}_parameters, {key}_operands,'
        f" {key + '_type_flags' if flags else '{}'}, {str(family.uses_workspace).lower()}, {flops}}};"
    )


def _routine(family: Family, spelling: Spelling) -> str:
    name = family.function_name(spelling)
    logged = replace(spelling, library=family.libraries[0], v2=False, suffix="")
    types = [ELEMENTS[spelling.precision.letter(code)].datatype for code in "TRS"]
    types += ["f32", "i32", "i64" if spelling.wide else "i32"]
    dialect = "hipblas_v2" if spelling.v2 else spelling.library
    return (
        f'constexpr Routine {name}{{"{name}", "{family.function_name(logged)}",'
        f' "{family.with_form(family.bench_name or family.title, spelling.form)}", {family.key},'
        f" Form::{spelling.form.name.lower()}, Dialect::{dialect}, {str(spelling.wide).lower()},"
        f" {{{', '.join('Datatype::' + each for each in types)}}}}};"
    )


def _tables() -> Iterator[str]:
    yield from ("namespace {", *(line for family in FAMILIES for line in _family(family)), "}")
    yield from (_routine(family, spelling) for family, spelling in ROUTINES)


def _runs(family: Family) -> Iterator[str]:
    positions = _positions(family)
    # Options come first, since a bad one is reported before a bad size.
    arguments = sorted(family.arguments, key=lambda each: each.words()[0].kind in ("array", "scalar"))
    for precision in family.each_precision():
        yield f"void run_{family.stem(precision)}(const Context& context, const Call& call) {{"
        for code in "TRS":
            yield f"  using {code} [[maybe_unused]] = {ELEMENTS[precision.letter(code)].inner};"
        for argument in arguments:
            local = argument.local(positions[argument.words()[0].name])
            yield "  [[maybe_unused]] " * bool(local) + re.sub(
                r"\bat_(\w+)", lambda name: str(positions[name[1]]), local
            )
        yield from (f"  blas::{family.call};", "}")


def _calls() -> Iterator[str]:
    yield "const Function all[] = {"
    for family, spelling in ROUTINES:
        arguments = [spelling.pick("rocblas_handle(handle)", "handle")]
        for index, value in enumerate(family.values(spelling)):
            if isinstance(value, Param):
                arguments.append(HIPBLAS_VALUES.get(value.ctype, f"({value.ctype}){{}}").format(f"w[{index}]"))
        name = family.function_name(spelling)
        body = f"return ::{name}({', '.join(arguments)});"
        yield f"  {{catalogue::{name}, [](void* handle, const Word* w) -> int {{ {body} }}}},"
    yield from ("};", "std::span<const Function> functions() { return all; }")
