"""Everything that Sheaf exports. A function that is not listed here is neither declared nor exported."""

from api.dialects.hip import HIP
from api.dialects.hipblas import HIPBLAS
from api.dialects.hipfft import HIPFFT
from api.dialects.hipsolver import HIPSOLVER
from api.dialects.hipsparse import HIPSPARSE
from api.dialects.own import HICBLAS, SHEAF
from api.dialects.rocblas import ROCBLAS
from api.dialects.rocsolver import ROCSOLVER
from api.dialects.rocsparse import ROCSPARSE

LIBRARIES = (HIP, ROCBLAS, HIPBLAS, HIPSPARSE, ROCSPARSE, ROCSOLVER, HIPSOLVER, HIPFFT, HICBLAS, SHEAF)

# hipFFT has a shared object of its own, which reaches the back end through one more symbol of libsheaf.so.
IN_LIBSHEAF = tuple(library for library in LIBRARIES if library is not HIPFFT)
PRIVATE_ENTRY_POINT = "sheaf_private_backend"

# What the code that hipcc makes uses, and no program does itself.
KERNEL_PREFIX = "sheaf_kernel_"
