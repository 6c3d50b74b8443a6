"""The Fortran generic of one C function: its binding, and the wrappers that take Fortran's own arrays."""

import enum
from collections.abc import Iterator
from dataclasses import dataclass

from api.emit.fortran_text import POINTER, TYPES, Procedure, generic, indented
from api.model import Function, Param, Role

# What the wrappers take from the module sheaf_array_arguments.
ARRAY_HELPERS = "lacks_members, member_stride"


class Arrays(enum.Enum):
    """How a wrapper takes the function's arrays."""

    ADDRESSES = "addresses"  # as the binding does
    POINTER_LISTS = "lists"  # a batch's pointers as a rank-1 array
    TYPED = "arrays"  # the data itself, of any rank


@dataclass(frozen=True)
class Interface:
    declarations: list[str]
    wrappers: list[Procedure]


def interface(function: Function, bad_size: str, extra: tuple[Procedure, ...] = ()) -> Interface:
    """`bad_size` names the status of a wrapper that refuses a call. `extra` are more wrappers for the generic."""
    dummies = {param.keyword: _bound(param) for param in function.params}
    bound = Procedure(function.name + "_", dummies, binding=function.name)
    roles = {param.role for param in function.params}
    result_types = (False, True) if Role.RESULT in roles else (False,)
    array_wrappers = []
    if roles & {Role.ARRAY, Role.POINTERS}:
        array_wrappers = [_wrapper(function, Arrays.TYPED, typed, bad_size) for typed in result_types]
    wrappers = [*extra, *array_wrappers]
    # gfortran 12 ignores the rank of a c_ptr and takes the last match. So the binding comes last, being the one scalar
    # form that it hands an array to correctly, and typed results have no scalar form beside the list.
    if Role.POINTERS in roles:
        wrappers += (_wrapper(function, Arrays.POINTER_LISTS, typed, bad_size) for typed in result_types)
    elif Role.RESULT in roles:
        wrappers.append(_wrapper(function, Arrays.ADDRESSES, True, bad_size))
    if function.spare_dummy:
        spare = {function.spare_dummy.keyword: _bound(function.spare_dummy)}
        call = f"status = {bound.name}({', '.join(dummies)})"
        wrappers.append(Procedure(function.name + "_spare", dummies | spare, (call,)))

    declarations = ["interface", *indented(bound.lines()), "end interface"]
    declarations += generic(function.name, (each.name for each in (*wrappers, bound)))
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


def _wrapper(function: Function, arrays: Arrays, typed_results: bool, bad_size: str) -> Procedure:
    typed = {Role.RESULT} if typed_results else set()
    typed |= {Role.ARRAY, Role.POINTERS} if arrays is Arrays.TYPED else set()
    dummies, actuals = {}, {}
    for param in function.params:
        name = param.keyword
        dummies[name], actuals[name] = _bound(param), name
        if param.role in typed:
            # Without `contiguous`, the compiler never copies the data, which may be on a GPU.
            dummies[name], actuals[name] = f"{TYPES[param.element]}, target, dimension(..)", f"c_loc({name})"
        elif param.role is Role.POINTERS and arrays is Arrays.POINTER_LISTS:
            # Not of assumed rank: gfortran 12 would pass a scalar c_ptr's value in place of its address.
            dummies[name], actuals[name] = f"{POINTER}, dimension(*)", f"{name}(1)"

    prologue = []
    target = function
    if arrays is Arrays.TYPED and function.strided_twin:
        target = function.strided_twin
        prologue = list(_counting_members(function, bad_size))
        strides = (param for param in target.params if param.keyword not in actuals)
        batches = (param for param in function.params if param.members)
        for stride, batch in zip(strides, batches, strict=True):
            assert batch.members
            actuals[stride.keyword] = f"member_stride({batch.name}, {batch.members.rank}, {batch.members.packed_size})"

    call = f"status = {target.name}_({', '.join(actuals[param.keyword] for param in target.params)})"
    suffix = f"_{arrays.value}" + "_typed" * typed_results
    return Procedure(function.name + suffix, dummies, (*prologue, call))


def _counting_members(function: Function, bad_size: str) -> Iterator[str]:
    count = next(param.name for param in function.params if param.name in ("batch_count", "batchCount"))
    yield f"status = {bad_size}"
    for param in function.params:
        if param.members:
            arguments = f"'{function.name}', '{param.name}', {param.name}, {param.members.rank}"
            yield f"if (lacks_members({arguments}, {count})) return"
