// The CUDA twins of the kernels that hipcc compiles.
#include "../workloads/twins.hip"
