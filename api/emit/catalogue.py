"""The catalogue, which describes the routines to the library and to the harness, and the harness's way to call them."""

import re
from collections.abc import Iterator
from functools import cache

from api.dialects import LIBRARIES
from api.dialects.dialect import Entry
from api.dialects.spelling import Spelling
from api.emit import Files
from api.emit.cxx import Definitions, enumerators, source, spellings, within
from api.routines.arrays import Array
from api.routines.routine import ELEMENTS, TYPE_CODES, Word


def files() -> Files:
    routines, _ = _routines()
    includes = ['"catalogue/catalogue.hpp"', '"catalogue/formulas.hpp"']
    yield "catalogue/routines.cpp", source(includes, within("sheaf::catalogue", routines.lines))
    headers = (f"<{library.header}>" for library in LIBRARIES if spellings(library))
    yield "catalogue/calls.cpp", source([*headers, '"harness/functions.hpp"'], within("sheaf", _calls()))


def description(definitions: Definitions, library: str, spelling: Spelling) -> str:
    """Initialises a catalogue::Function, in namespace sheaf."""
    entry, routine = spelling.entry, spelling.entry.routine

    def order(of: Spelling) -> str:
        positions = ", ".join(str(of.entry.positions[word.name]) for word in of.entry.taken(of.form))
        return definitions.add(f"{spelling.name}_order", f"constexpr std::uint8_t $[] = {{{positions}}};")

    described = _routines()[1][entry]
    definitions.add(f"declared_{described}", f"namespace catalogue {{ extern const Routine {described}; }}")
    is_wide = spelling.ctype("integer") == "int64_t"
    types = [ELEMENTS[spelling.precision.letter(code)].datatype for code in "TRS"]
    types += ["f32", "i32", "i64" if is_wide else "i32"]
    listed = ", ".join("Datatype::" + each for each in types)
    bench_name = spelling.form.named(spelling.for_precision(routine.bench_name or entry.title))
    bench_name *= has_dense_operands(entry)
    return (
        f'{{"{spelling.name}", "{library}", "{spelling.logged.name}", "{bench_name}", catalogue::{described},'
        f" catalogue::Form::{spelling.form.name.lower()}, {str(is_wide).lower()},"
        f" {definitions.add(f'{spelling.name}_types', f'constexpr Datatype $[] = {{{listed}}};')},"
        f" {order(spelling)}, {order(spelling.logged)}}}"
    )


def has_dense_operands(entry: Entry) -> bool:
    """Whether the words alone say what a call does, so that the harness can make one up."""
    return entry.routine.domain != "sparse" and not entry.is_query


@cache
def _routines() -> tuple[Definitions, dict[Entry, str]]:
    definitions = Definitions()
    entries = dict.fromkeys(spelling.entry for library in LIBRARIES for spelling in spellings(library))
    return definitions, {entry: _routine(definitions, entry) for entry in entries}


def _routine(definitions: Definitions, entry: Entry) -> str:
    routine = entry.routine

    def table(kind: str, rows: list[str]) -> str:
        lines = (f"constexpr {kind} $[] = {{", *(f"  {{{row}}}," for row in rows), "};")
        return definitions.add(f"{routine.title}_{kind.lower()}s", "\n".join(lines)) if rows else "{}"

    words = [entry.names[name] for name in entry.positions]
    arrays = [word.array for word in words if word.array and word.kind == "array"]
    flags = (each.split(":") for each in routine.type_flags.split())
    flops = f"static double $([[maybe_unused]] const Word* w) {{ return {_formula(entry, routine.flops, 'double')}; }}"
    fields = (
        f'"{routine.title}", "{routine.domain}"',
        table("Parameter", [_parameter(entry, word) for word in words]),
        table("Operand", [_operand(definitions, entry, array, arrays) for array in arrays]),
        table("TypeFlag", [f'"{flag}", {_type(entry, code)}' for flag, code in flags]),
        f"{str(routine.uses_workspace).lower()}, {entry.positions.get('report', -1)}",
        definitions.add(f"{routine.title}_flops", flops),
        str(routine.is_judged_by_residuals).lower(),
    )
    return definitions.add(f"{routine.title}_routine", f"extern constexpr Routine ${{{', '.join(fields)}}};")


def _formula(entry: Entry, text: str, cast: str = "") -> str:
    positions = entry.positions
    return re.sub(r"\w+", lambda name: f"{cast}(w[{positions[name[0]]}])" if name[0] in positions else name[0], text)


def _type(entry: Entry, code: str) -> int:
    return -1 - TYPE_CODES.index(code) if code in TYPE_CODES else entry.positions.get(code, -1)


def _profile_key(title: str, word: Word) -> str:
    if word.kind == "scalar":
        return word.name if title in ("gemm", "gemm_ex", "geam_ex") else ""
    key = word.flag.lstrip("-").replace("transpose", "trans") if word.flag != "-r" else word.name
    return key.upper() if len(key) == 1 and title not in ("trmm", "trsm") else key


def _parameter(entry: Entry, word: Word) -> str:
    texts = (word.name, entry.spellings.get(word.name, word.name), word.flag, _profile_key(entry.routine.title, word))
    quoted = ", ".join(f'"{text}"' for text in texts)
    type = _type(entry, word.type) if word.access or word.kind == "value" else -1
    return f"Kind::{word.kind}, {quoted}, {type}" + f', "{word.accepted}"' * bool(word.accepted)


def _operand(definitions: Definitions, entry: Entry, array: Array, arrays: list[Array]) -> str:
    may_be = next((index for index, each in enumerate(arrays) if each.name == array.may_be), -1)
    layout = f"static Storage $([[maybe_unused]] const Word* w) {{ return {_formula(entry, array.layout)}; }}"
    fields = (
        *(entry.positions.get(name, -1) for name in (array.name, array.step, array.stride, array.factor)),
        *(_type(entry, array.type), may_be, f"Access::{array.access}", f"Batching::{array.batching.value}"),
        str(array.follows_pointer_mode).lower(),
        str(array.name in entry.routine.in_place.split()).lower(),
        definitions.add(f"{entry.routine.title}_{array.name}_storage", layout),
    )
    return f'"{array.name}", {", ".join(map(str, fields))}'


def _argument(definitions: Definitions, spelling: Spelling, name: str) -> str:
    ctype, word = spelling.params[name].ctype, f"w[{spelling.entry.positions[name]}]"
    if ctype in spelling.dialect.enumerators:
        word = f"catalogue::value_for({enumerators(definitions, spelling.dialect, ctype)}, {word})"
    if spelling.entry.names[name].kind == "value":
        return f"*({ctype}*){word}"
    return f"({ctype.removeprefix('const ') if '*' not in ctype else ctype}){word}"


def _calls() -> Iterator[str]:
    definitions = Definitions()
    compared: list[str] = []
    solvers: list[str] = []
    others: list[str] = []
    for library in LIBRARIES:
        for spelling in spellings(library):
            arguments = ", ".join(_argument(definitions, spelling, name) for name in spelling.params)
            body = f"return {spelling.name}(({spelling.dialect.handle})handle, {arguments});"
            call = definitions.add(f"call_{spelling.name}", f"static int $(void* handle, const Word* w) {{ {body} }}")
            dense = solvers if spelling.entry.routine.is_judged_by_residuals else compared
            rows = dense if has_dense_operands(spelling.entry) else others
            rows.append(f"  {{{description(definitions, library.name, spelling)}, {call}}},")
    yield from (*definitions.lines, "constexpr harness::Function table[] = {", *compared, *solvers, *others, "};")
    for name, span in (
        ("all_functions", "table"),
        ("dense_functions", f"{{table, {len(compared) + len(solvers)}}}"),
        ("functions", f"{{table, {len(compared)}}}"),
        ("solvers", f"{{table + {len(compared)}, {len(solvers)}}}"),
    ):
        yield f"std::span<const harness::Function> harness::{name}() {{ return {span}; }}"
