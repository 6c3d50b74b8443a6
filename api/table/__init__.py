"""Everything that Sheaf exports. A function that is not listed here is neither declared nor exported."""

from api.table.blas import HIPBLAS, ROCBLAS
from api.table.hip import HIP
from api.table.hipfft import HIPFFT
from api.table.own import HICBLAS, SHEAF
from api.table.sparse import HIPSPARSE

LIBRARIES = (HIP, ROCBLAS, HIPBLAS, HIPSPARSE, HIPFFT, HICBLAS, SHEAF)

# hipFFT has a shared object of its own, which reaches the back end through one more symbol of libsheaf.so.
IN_LIBSHEAF = tuple(library for library in LIBRARIES if library is not HIPFFT)
PRIVATE_ENTRY_POINT = "sheaf_private_backend"
