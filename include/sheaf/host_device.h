/* Marks an inline function that kernels may call too. Only nvcc needs to be told. */
#ifndef SHEAF_SHEAF_HOST_DEVICE_H
#define SHEAF_SHEAF_HOST_DEVICE_H

#ifdef __CUDACC__
#define SHEAF_ANYWHERE __host__ __device__
#else
#define SHEAF_ANYWHERE
#endif

#endif
