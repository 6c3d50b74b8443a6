"""hipfort's names for the arguments, which programs may use as keywords. Letter case does not matter to Fortran."""

import re

# A pattern for the functions, and pairs of the table's name and hipfort's. Of several rules, the last counts.
ROCBLAS = (
    ("(.copy|(.|bf)dot.?|.swap|.axpy|..?(asum|nrm2)|i.am..)_", "stride_x:stridex stride_y:stridey"),
    ("(axpy|scal)_.*ex", "stride_x:stridex stride_y:stridey"),
    ("..?(asum|nrm2)_.*batched|nrm2_", "result:results"),
    (".(gemv|symv|spmv|sbmv|ger.?|syr2?)_", "stride_A:strideA stride_x:stridex stride_y:stridey"),
    (".gemv_strided", "trans:transA"),
    (".(hpmv|[hs]pr|tpsv)", "A:AP"),
    (".(t.mv|trsv)", "n:m"),
    (".t[rp]mv", "stride_A:stridea stride_x:stridex"),
    (".tbmv", "transA:trans"),
    ("ctbmv_batched", "lda:da"),
    (".hemm$", "m:n n:k"),
)
HIPBLAS = (
    ("", "batch_count:batchCount stride_A:strideA stride_B:strideB stride_C:strideC stride_x:stridex stride_y:stridey"),
    ("", "stride_param:strideParam stride_ipiv:strideP"),
    (".([hst]p(mv|sv|r))", "A:AP stride_A:strideAP"),
    (".(t.mv|t[rp]sv)", "n:m"),
    (".tpmv", "stride_x:stride"),
    (".syrStrided", "stride_A:stridey"),
    ("Zhemv$", "lda:da"),
    (".(her|syr)(kx|2k)", "trans:transA"),
    (".hemm", "m:n n:k"),
    ("Cdgmm|(Gemm|Trsm).*Ex", "stride_A:stride_A stride_B:stride_B stride_C:stride_C stride_x:stride_x"),
    (".*Ex", "batch_count:batch_count x_type:xType y_type:yType alpha_type:alphaType cs_type:csType"),
    (".*Ex", "result_type:resultType execution_type:executionType"),
    ("Gemm.*Ex", "transA:trans_a transB:trans_b"),
)


def keywords(function: str, names: list[str]) -> dict[str, str]:
    chosen = {name: name for name in names}
    rules = ROCBLAS if function.startswith("rocblas_") else HIPBLAS
    for pattern, pairs in rules:
        if re.match(pattern, function.removeprefix("rocblas_").removeprefix("hipblas")):
            chosen |= {old: new for old, new in (pair.split(":") for pair in pairs.split()) if old in chosen}
    return chosen
