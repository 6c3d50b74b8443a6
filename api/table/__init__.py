"""Everything that Sheaf exports. A function that is not listed here is neither declared nor exported."""

from api.table.blas import HIPBLAS, ROCBLAS
from api.table.hip import HIP
from api.table.own import HICBLAS, SHEAF
from api.table.sparse import HIPSPARSE

LIBRARIES = (HIP, ROCBLAS, HIPBLAS, HIPSPARSE, HICBLAS, SHEAF)
