/* What the declarations of hip_runtime_api.h need first. Include that header, not this one. */
#ifndef SHEAF_HIP_HIP_BASE_H
#define SHEAF_HIP_HIP_BASE_H

#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif

typedef int hipDevice_t;
typedef void (*hipHostFn_t)(void* userData);

#endif
