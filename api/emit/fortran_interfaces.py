"""The Fortran generic of one C function: its binding, and the wrappers that take Fortran's own arrays."""

import enum
import re
from collections.abc import Iterator
from dataclasses import dataclass

from api.emit import fortran_blas
from api.emit.fortran_text import POINTER, TYPES, Procedure, generic, indented
from api.model import Function, Param, Role

# What the wrappers take from the module sheaf_array_arguments.
ARRAY_HELPERS = "lacks_members, leading_dimension, member_stride, member_list, release_list"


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
    array_wrappers = list(fortran_blas.transfers(function))
    if any(_is_data(param) for param in function.params):
        has_secondary = any(param.is_secondary for param in function.params)
        typings = (False, True) if has_secondary else result_types
        array_wrappers += (_wrapper(function, Arrays.TYPED, typed, bad_size) for typed in typings)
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
    if function.family == "trmm":
        if function.name.startswith("rocblas"):
            name = function.name.replace("trmm", "trmm_outofplace")
            declarations += _generics(name, [*wrappers, bound], array_wrappers)
            declarations += generic(name + "_", [bound.name])
        in_place = [fortran_blas.in_place(function, each) for each in (*array_wrappers, bound)]
        array_wrappers += in_place[:-1]
        wrappers = [*in_place, *(fortran_blas.in_place(function, each) for each in wrappers[1:]), *wrappers]
    declarations += _generics(function.name, [*wrappers, bound], array_wrappers)
    if wrappers:
        declarations.append("private :: " + ", ".join(each.name for each in wrappers))
    return Interface([*declarations, ""], wrappers)


def _generics(name: str, specifics: list[Procedure], array_wrappers: list[Procedure]) -> Iterator[str]:
    yield from generic(name, (each.name for each in specifics))
    for alias in ("full_rank", "rank_0", "rank_1") if array_wrappers else ():
        yield from generic(f"{name}_{alias}", (each.name for each in array_wrappers))


def _is_data(param: Param) -> bool:
    return param.role is Role.ARRAY or (param.role is Role.POINTERS and bool(param.members) and not param.is_secondary)


def _bound(param: Param) -> str:
    if param.role is Role.REFERENCE:
        return TYPES[param.element]
    if param.role is Role.POINTERS:
        return POINTER
    return (POINTER if "*" in param.ctype else TYPES[param.element]) + ", value"


def _wrapper(function: Function, arrays: Arrays, typed_results: bool, bad_size: str) -> Procedure:
    def is_typed(param: Param) -> bool:
        if param.role is Role.RESULT:
            return typed_results
        return arrays is Arrays.TYPED and (_is_data(param) or (param.is_secondary and typed_results))

    dummies, actuals = {}, {}
    for param in function.params:
        name = param.keyword
        dummies[name], actuals[name] = _bound(param), name
        if is_typed(param):
            # Without `contiguous`, the compiler never copies the data, which may be on a GPU.
            dummies[name], actuals[name] = f"{TYPES[param.element]}, target, dimension(..)", f"c_loc({name})"
        elif param.role is Role.POINTERS:
            # Not of assumed rank: gfortran 12 would pass a scalar c_ptr's value in place of its address.
            dummies[name], actuals[name] = f"{POINTER}, dimension(*)", f"{name}(1)"

    batches = [param for param in function.params if param.role is Role.POINTERS]
    typed_batches = [param for param in batches if is_typed(param)]
    body = _batched_call(function, typed_batches, actuals, bad_size) if typed_batches else [_call(function, actuals)]
    return Procedure(function.name + f"_{arrays.value}" + "_typed" * typed_results, dummies, tuple(body))


def _call(target: Function, actuals: dict[str, str]) -> str:
    return f"status = {target.name}_({', '.join(actuals[param.keyword] for param in target.params)})"


def _packed_size(param: Param) -> str:
    assert param.members
    chosen = re.sub(
        r"pick\((\w+), (\w+), (\w+)\)",
        lambda pick: f"merge({pick[2]}, {pick[3]}, {pick[1]} == {141 if pick[1] == 'side' else 'untransposed'})",
        param.members.packed_size,
    )
    return chosen if "c_int64_t" in chosen else f"int({chosen}, c_int64_t)"


def _stride(param: Param) -> str:
    assert param.members
    return f"member_stride({param.name}, {param.members.rank}, {_packed_size(param)})"


def _member_list(param: Param, count: str) -> str:
    return f"member_list(c_loc({param.name}), {_stride(param)}, storage_size({param.name}), {count})"


def _batched_call(function: Function, batches: list[Param], actuals: dict[str, str], bad_size: str) -> list[str]:
    """Passes the data of a batch to the strided twin or, where that cannot take it, as lists of pointers."""
    count = next(param.name for param in function.params if param.name in ("batch_count", "batchCount"))
    checks = [f"status = {bad_size}"]
    for param in batches:
        assert param.members
        checks.append(
            f"if (lacks_members('{function.name}', '{param.name}', {param.name}, {param.members.rank}, {count})) return"
        )

    twin = function.strided_twin
    if twin and all(param in batches for param in function.params if param.role is Role.POINTERS):
        # The twin may name its arguments differently.
        shared = (param for param in twin.params if not param.stride_of)
        pairs = list(zip(shared, function.params, strict=True))
        own = {theirs.name: ours for theirs, ours in pairs}
        passed = {theirs.keyword: actuals[ours.keyword] for theirs, ours in pairs}
        for stride in (param for param in twin.params if param.stride_of):
            array = own[stride.stride_of]
            passed[stride.keyword] = _stride(array) if array in batches else _packed_size(array)
        return [*checks, _call(twin, passed)]

    lists = {param.name: f"list_{param.name}" for param in batches}
    return [
        *(f"{POINTER}, pointer :: {name}(:)" for name in lists.values()),
        *checks,
        *(f"{lists[each.name]} => {_member_list(each, count)}" for each in batches),
        _call(function, actuals | {name: f"{listed}(1)" for name, listed in lists.items()}),
        *(f"call release_list(handle, {name})" for name in lists.values()),
    ]
