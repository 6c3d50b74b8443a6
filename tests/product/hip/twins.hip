// Kernels that are both HIP and CUDA, so that the code from hipcc can be held against that from nvcc.
extern "C" __global__ void axpy(int n, float alpha, const float4* __restrict__ x, float4* __restrict__ y) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const float4 a = x[i];
  const float4 b = y[i];
  y[i] = make_float4(alpha * a.x + b.x, alpha * a.y + b.y, alpha * a.z + b.z, alpha * a.w + b.w);
}

extern "C" __global__ void __launch_bounds__(256) transpose(int n, const double* from, double* to) {
  __shared__ double tile[16][17];
  tile[threadIdx.y][threadIdx.x] = from[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x];
  __syncthreads();
  to[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
