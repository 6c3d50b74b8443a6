"""Everything that Sheaf exports. A function that is not listed here is neither declared nor exported."""

from api.dialects.hip import HIP
from api.dialects.hipblas import HIPBLAS
from api.dialects.hipfft import HIPFFT
from api.dialects.hipsolver import HIPSOLVER
from api.dialects.hipsparse import HIPSPARSE
from api.dialects.own import HICBLAS, HICFFT, SHEAF
from api.dialects.random import HIPRAND, ROCRAND
from api.dialects.rocblas import ROCBLAS
from api.dialects.rocfft import ROCFFT
from api.dialects.rocsolver import ROCSOLVER
from api.dialects.rocsparse import ROCSPARSE
from api.dialects.roctx import ROCTX

LIBRARIES = (
    *(HIP, ROCBLAS, HIPBLAS, HIPSPARSE, ROCSPARSE, ROCSOLVER, HIPSOLVER, HIPFFT, ROCFFT, ROCRAND, HIPRAND, ROCTX),
    *(HICBLAS, HICFFT, SHEAF),
)

# What the code that hipcc makes uses, and no program does itself.
KERNEL_PREFIX = "sheaf_kernel_"
