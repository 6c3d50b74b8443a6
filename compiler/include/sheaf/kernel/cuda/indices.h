// threadIdx and blockIdx are CUDA's uint3, so HIP's must convert from that, and to dim3.
#pragma once

#undef uint3

struct sheaf_index : sheaf_uint3 {
  using sheaf_uint3::sheaf_uint3;
  sheaf_index() = default;
  __host__ __device__ constexpr sheaf_index(sheaf_uint3 vector) : sheaf_uint3(vector) {}
  __host__ __device__ constexpr sheaf_index(uint3 index) : sheaf_uint3(index.x, index.y, index.z) {}
  __host__ __device__ constexpr operator dim3() const { return {x, y, z}; }
};

#define uint3 sheaf_index
