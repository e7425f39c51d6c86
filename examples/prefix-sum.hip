// A whole HIP program: the running totals of an array, in two kernels.
// Press F5. It needs Linux with clang and lld, but no GPU and no ROCm.
#include <hip/hip_runtime.h>

#include <cstdio>
#include <numeric>
#include <vector>

constexpr int BLOCK = 64;
constexpr int BLOCKS = 4;

// Each workgroup sums its own part, and records what the part adds up to.
__global__ void scan_parts(const int *input, int *output, int *part_totals) {
  __shared__ int sums[BLOCK];
  const int item = threadIdx.x;
  const int index = blockIdx.x * BLOCK + item;
  int total = input[index];

  for (int distance = 1; distance < BLOCK; distance *= 2) {
    sums[item] = total;
    __syncthreads();
    if (item >= distance) total += sums[item - distance];
    __syncthreads();
  }

  // Each lane has its own `total`. To see another's, type "lane 5" in the debug console.
  output[index] = total; // Break here
  if (item == BLOCK - 1) part_totals[blockIdx.x] = total;
}

__device__ int sum_before(const int *values, int end) {
  int sum = 0;
  for (int index = 0; index < end; index++) sum += values[index];
  return sum;
}

// Then each part is raised by all that came before it.
__global__ void add_earlier_parts(int *output, const int *part_totals) {
  const int earlier = sum_before(part_totals, blockIdx.x);
  output[blockIdx.x * BLOCK + threadIdx.x] += earlier;
}

static void check(hipError_t error) {
  if (error == hipSuccess) return;
  std::fprintf(stderr, "%s\n", hipGetErrorString(error));
  std::exit(1);
}

int main() {
  std::vector<int> values(BLOCKS * BLOCK);
  std::iota(values.begin(), values.end(), 1);
  const size_t bytes = values.size() * sizeof(int);

  int *input, *output, *part_totals;
  check(hipMalloc(&input, bytes));
  check(hipMalloc(&output, bytes));
  check(hipMalloc(&part_totals, BLOCKS * sizeof(int)));
  check(hipMemcpy(input, values.data(), bytes, hipMemcpyHostToDevice));

  std::printf("Summing 1 to %zu\n", values.size());
  scan_parts<<<BLOCKS, BLOCK>>>(input, output, part_totals);
  add_earlier_parts<<<BLOCKS, BLOCK>>>(output, part_totals);
  check(hipGetLastError());

  std::vector<int> sums(values.size()), expected(values.size());
  check(hipMemcpy(sums.data(), output, bytes, hipMemcpyDeviceToHost));
  std::partial_sum(values.begin(), values.end(), expected.begin());
  std::printf("The total is %d, and the host %s\n", sums.back(), sums == expected ? "agrees" : "disagrees");

  for (int *buffer : {input, output, part_totals}) check(hipFree(buffer));
  return sums == expected ? 0 : 1;
}
