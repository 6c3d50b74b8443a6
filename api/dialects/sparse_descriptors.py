"""The functions on the descriptors of the generic sparse routines, in either library's spelling.

They are declared as in C, and forward to src/abi. A size must not be negative, and a pointer must not be null, unless
brackets follow it and hold nothing or a size that is zero.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from api.model import Function, plain

INNER = {"SpVec": "SparseVector", "SpMat": "SparseMatrix", "DnVec": "DenseVector", "DnMat": "DenseMatrix"}
FAMILIES = {"SpVec": "sparse vectors", "SpMat": "sparse matrices", "DnVec": "dense vectors", "DnMat": "dense matrices"}
SHAPE = "int64_t rows, int64_t cols, int64_t nnz"


@dataclass(frozen=True)
class Descriptors:
    """Kinds and forms are named as in hipSPARSE, and `const` is "Const" or empty."""

    ctype: Callable[[str, str], str]  # from the kind and const
    parameter: Callable[[str], str]  # from the kind
    create: Callable[[str, str], str]  # a function's name, from the form and const
    get: Callable[[str, str], str]

    def pointers(self, element: Callable[[str], str]) -> dict[str, str]:
        """Each C type, and the pointer that it is."""
        pairs = ((kind, const) for kind in INNER for const in ("", "Const"))
        return {self.ctype(kind, const): "const " * bool(const) + f"{element(kind)}*" for kind, const in pairs}

    def types(self) -> dict[str, str]:
        """For a dialect."""
        pairs = ((kind, const) for kind in INNER for const in ("", "Const"))
        return {"const " * bool(const) + INNER[kind]: self.ctype(kind, const) for kind, const in pairs}

    def accessor(self, kind: str, name: str, parameters: str, call: str, const: str = "") -> Function:
        """Its first parameter is a descriptor. Its call knows that as `it`, and enumerators by meaning."""
        it, is_made = self.parameter(kind), call.startswith("abi::adopt")
        declaration = f"{self.ctype(kind, const)}{'&' * is_made} {it}" + f", {parameters}" * bool(parameters)
        conditions = dict(re.findall(r"(\w+)\[(.*?)\]", declaration))
        declaration = re.sub(r"\[.*?\]", "", declaration)
        function = plain(f"{name}({declaration})", "", family=FAMILIES[kind])

        body, meanings = [], {"it": it if is_made else f"abi::object<sparse::{INNER[kind]}>({it})"}
        for param in sorted(function.params, key=lambda param: param.name in conditions):
            arguments, condition = f'"{param.name}", {param.name}', conditions.get(param.name)
            if param.name == it or "*" in param.ctype:
                guard = f"if (abi::all({condition})) " if condition else ""
                body += [f"{guard}check_pointer({arguments});"] * (condition != "")
            elif param.ctype in ("int", "int64_t"):
                body.append(f"check_size({arguments});")
            elif param.ctype != "size_t":
                meanings[param.name] = f"decoded_{param.name}"
                body.append(f"const auto decoded_{param.name} = abi::meaning({arguments});")
        call = re.sub(r"(?<![\w.:])\w+", lambda word: meanings.get(word[0], word[0]), " ".join(call.split()))
        return replace(function, body=(*body, f"{call};"))

    def getter(self, kind: str, name: str, parameters: str, parts: str, const: str = "Const") -> Function:
        """`parts` is a tuple with a field for each parameter."""
        names = ", ".join(each.split()[-1] for each in parameters.split(", "))
        return self.accessor(kind, name, parameters, f"abi::unpack({parts}, {names})", const)

    def form(self, kind: str, name: str, fields: str, make: str, parts: str, lacks: str = "") -> Iterator[Function]:
        """Create and Get. `make` has a {} for each field by position, and `lacks` names the const ones left out."""
        made = make.format(*re.findall(r"(\w+)(?:\[.*?\])?(?:,|$)", fields))
        for const in ("", "Const"):
            given = fields.replace("void*", "const void*") if const else fields
            wanted = re.sub(r"(\S+) (\w+)(?:\[.*?\])?(?=,|$)", r"\1* \2", given).replace("void**", "void*&")
            if not (const and "create" in lacks):
                yield self.accessor(kind, self.create(name, const), given, f"abi::adopt(it, {made})", const)
            if not (const and "get" in lacks):
                yield self.getter(kind, self.get(name, const), wanted, parts, const)

    def set_pointers(self, name: str, format: str, arrays: str) -> Function:
        """`arrays` are in C's order."""
        names = arrays.split()
        if len(names) == 2:
            ordered = ["nullptr", *names] if format == "ell" else [names[0], "nullptr", names[1]]
        else:
            ordered = [names[1], names[0], names[2]] if format == "csc" else names
        call = f"abi::set_pointers(it, abi::MatrixFormat::{format}, {', '.join(ordered)})"
        return self.accessor("SpMat", name, ", ".join(f"void* {each}[]" for each in names), call)


# What makes each form, from its fields in the order that both libraries have.
SPARSE_VECTOR = "abi::sparse_vector({0}, {1}, abi::any_indices({2}, {4}, {5}), abi::values({3}, {6}))"
DENSE_VECTOR = "sparse::DenseVector{{{0}, abi::values({1}, {2})}}"
DENSE_MATRIX = "abi::dense_matrix({0}, {1}, {2}, abi::values({3}, {4}), {5})"
CSR = """abi::sparse_matrix({{Format::csr, {0}, {1}, {2}, abi::any_indices({3}, {6}, {8}),
    abi::any_indices({4}, {7}, {8})}}, abi::values({5}, {9}))"""
CSC = """abi::sparse_matrix({{Format::csc, {0}, {1}, {2}, abi::any_indices({4}, {7}, {8}),
    abi::any_indices({3}, {6}, {8})}}, abi::values({5}, {9}))"""
COO = """abi::sparse_matrix({{Format::coo, {0}, {1}, {2}, abi::any_indices({3}, {6}, {7}),
    abi::any_indices({4}, {6}, {7})}}, abi::values({5}, {8}))"""
COO_AOS = "abi::sparse_matrix(abi::interleaved({0}, {1}, {2}, abi::any_indices({3}, {5}, {6})), abi::values({4}, {7}))"
