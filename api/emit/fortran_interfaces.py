"""The Fortran generic of one C function: its binding, and the wrappers that take Fortran's own arrays."""

from collections.abc import Iterator
from dataclasses import dataclass

from api.emit.fortran_text import POINTER, TYPES, Procedure, generic, indented
from api.model import Function, Param, Role


@dataclass(frozen=True)
class Interface:
    declarations: list[str]
    wrappers: list[Procedure]


def interface(function: Function, bad_size: str, extra: tuple[Procedure, ...] = ()) -> Interface:
    """`bad_size` names the status of a wrapper that refuses a call. `extra` are more wrappers for the generic."""
    dummies = {param.keyword: _bound(param) for param in function.params}
    bound = Procedure(function.name + "_", dummies, binding=function.name)
    roles = {param.role for param in function.params}
    wrappers = list(extra)
    array_wrappers = []
    for typed_results in (False, True) if Role.RESULT in roles else (False,):
        if typed_results or Role.POINTERS in roles:
            wrappers.append(_wrapper(function, typed_results, typed_arrays=False, bad_size=bad_size))
        if roles & {Role.ARRAY, Role.POINTERS}:
            array_wrappers.append(_wrapper(function, typed_results, typed_arrays=True, bad_size=bad_size))
    wrappers += array_wrappers

    # A wrapper of any rank stands in for a binding with pointer arrays: gfortran 12 cannot tell c_ptrs apart by rank.
    in_generic = "" if Role.POINTERS in roles else bound.name
    declarations = ["interface", *indented(bound.lines()), "end interface"]
    declarations += generic(function.name, (each.name for each in wrappers), in_generic)
    for alias in ("full_rank", "rank_0", "rank_1") if array_wrappers else ():
        declarations += generic(f"{function.name}_{alias}", (each.name for each in array_wrappers))
    if wrappers:
        declarations.append("private :: " + ", ".join(each.name for each in wrappers))
    return Interface([*declarations, ""], wrappers)


def _bound(param: Param) -> str:
    if param.role is Role.REFERENCE:
        return TYPES[param.element]
    if param.role is Role.POINTERS:
        return POINTER
    return (POINTER if "*" in param.ctype else TYPES[param.element]) + ", value"


def _wrapper(function: Function, typed_results: bool, *, typed_arrays: bool, bad_size: str) -> Procedure:
    typed = {Role.RESULT} if typed_results else set()
    typed |= {Role.ARRAY, Role.POINTERS} if typed_arrays else set()
    dummies, actuals, prologue = {}, {}, []
    for param in function.params:
        name = param.keyword
        dummies[name], actuals[name] = _bound(param), name
        if param.role in typed:
            # Without `contiguous` or an intent, the compiler never copies the data, which may be on a GPU.
            dummies[name], actuals[name] = f"{TYPES[param.element]}, target, dimension(..)", f"c_loc({name})"
        elif param.role is Role.POINTERS:
            dummies[name], actuals[name] = f"{POINTER}, target, dimension(..)", f"first_pointer({name})"

    target = function
    if typed_arrays and function.strided_twin:
        target = function.strided_twin
        prologue = list(_counting_members(function, bad_size))
        strides = (param for param in target.params if param.keyword not in actuals)
        batches = (param for param in function.params if param.members)
        for stride, batch in zip(strides, batches, strict=True):
            assert batch.members
            actuals[stride.keyword] = f"member_stride({batch.name}, {batch.members.rank}, {batch.members.packed_size})"

    call = f"status = {target.name}_({', '.join(actuals[param.keyword] for param in target.params)})"
    suffix = ("_arrays" if typed_arrays else "_pointers") + "_typed" * typed_results
    return Procedure(function.name + suffix, dummies, (*prologue, call))


def _counting_members(function: Function, bad_size: str) -> Iterator[str]:
    count = next(param.name for param in function.params if param.name in ("batch_count", "batchCount"))
    yield f"status = {bad_size}"
    for param in function.params:
        if param.members:
            arguments = f"'{function.name}', '{param.name}', shape({param.name}, c_int64_t), {param.members.rank}"
            yield f"if (too_few_members({arguments}, {count})) return"
