// Calls, inlined calls and divergence, for tests of stepping and breakpoints.
#include <hip/hip_runtime.h>

namespace maths {

template <int Factor> __device__ int scaled(int value) {
  int product = value * Factor;
  return product;
}

__device__ __forceinline__ int bumped(int value) {
  int next = value + 1;
  return scaled<3>(next);
}

} // namespace maths

__device__ int factorial(int n) {
  if (n <= 1)
    return 1;
  int rest = factorial(n - 1);
  return n * rest;
}

void onlyOnTheHost() {
  int hostVariable = 1;
}

// The kernel.
__global__ void
flow(int *out, int rounds) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int result = 0;

  // The lanes part here.
  if (id % 2 == 0) {
    result = maths::bumped(id);
    result += 100;
  } else {
    result = maths::scaled<2>(id);
  }
  __syncthreads();
  for (int round = 0; round < rounds + id % 2; round++)
    result += round;
  if (id > 1000)
    result = -1;
  out[id] = result + factorial(3);
}
