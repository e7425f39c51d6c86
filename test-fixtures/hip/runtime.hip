// Uses the runtime's functions, and checks each against what the host computes. Prints the name of each part.
#include <hip/hip_ext.h>
#include <hip/hip_runtime.h>

#include <thread>
#include <vector>

#define EXPECT(condition) \
  if (!(condition)) printf("line %d: %s\n", __LINE__, #condition)
#define OK(call) EXPECT((call) == hipSuccess)

struct Scale {
  char tag;
  double factor;
};

struct Node {
  int value;
  Node *next;
};

__constant__ int table[4];
__device__ int counter = 40;
__managed__ int shared_total = 5;

template <class T, int Offset> __global__ void scale(char unused, T *values, Scale by, short count) {
  int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] = values[index] * by.factor + Offset;
}
template <class Function> __global__ void apply(int *values, Function function) {
  values[threadIdx.x] = function(threadIdx.x);
}
__global__ void increment(int *values) { values[blockIdx.x * blockDim.x + threadIdx.x]++; }
__global__ void sum_list(Node *node, int *sum) {
  for (; node; node = node->next) *sum += node->value;
}
__global__ void follow(int **pointer) { **pointer = 77; }
__global__ void use_symbols() { counter += table[1] + table[3], shared_total += counter; }
__global__ void __launch_bounds__(64) reverse(int *values) {
  extern __shared__ int copy[];
  copy[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = copy[blockDim.x - 1 - threadIdx.x];
}

template <class T> std::vector<T> fetch(const T *pointer, size_t count) {
  std::vector<T> result(count);
  OK(hipMemcpy(result.data(), pointer, count * sizeof(T), hipMemcpyDeviceToHost));
  return result;
}

using Ints = std::vector<int>;

void launches() {
  int *values;
  OK(hipMalloc(&values, 16));
  OK(hipMemcpy(values, Ints{1, 2, 3, 4}.data(), 16, hipMemcpyDefault));
  scale<int, 1><<<2, 2>>>('x', values, Scale{'y', 2.0}, 3);
  EXPECT(fetch(values, 4) == (Ints{3, 5, 7, 4}));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(scale<int, 0>), 1, 4, 0, 0, 'x', values, Scale{'y', 3.0}, 4);
  reverse<<<1, 4, 16>>>(values);
  EXPECT(fetch(values, 4) == (Ints{12, 21, 15, 9}));
  int base = 10;
  apply<<<1, 4>>>(values, [=] __device__(int index) { return base + index; });
  void *args[] = {&values};
  OK(hipLaunchKernel((const void *)increment, 1, 2, args, 0, 0));
  EXPECT(fetch(values, 4) == (Ints{11, 12, 12, 13}));
  OK(hipFree(values));
}

void copies() {
  char *rows, *other, host[3][4] = {"abc", "def", "ghi"}, back[2][3] = {};
  size_t pitch;
  OK(hipMallocPitch(&rows, &pitch, 4, 3));
  OK(hipMemcpy2D(rows, pitch, host, 4, 4, 3, hipMemcpyHostToDevice));
  OK(hipMemset2D(rows + 1, pitch, '-', 1, 2));
  OK(hipMemcpy2D(back, 3, rows + pitch, pitch, 2, 2, hipMemcpyDeviceToHost));
  EXPECT(pitch > 4 && !strcmp(back[0], "d-") && !strcmp(back[1], "gh"));
  OK(hipMalloc(&other, 8));
  OK(hipMemsetD16(other, 0x4142, 4));
  OK(hipMemcpyDtoD(other + 1, rows, 3));
  EXPECT(!memcmp(fetch(other, 8).data(), "Ba-cBABA", 8));

  hipPitchedPtr box;
  char corner[2][1][2];
  OK(hipMalloc3D(&box, make_hipExtent(3, 3, 3)));
  OK(hipMemset3D(box, 'x', make_hipExtent(2, 3, 2)));
  hipMemcpy3DParms part = {};
  part.srcPtr = box, part.srcPos = make_hipPos(1, 2, 1), part.extent = make_hipExtent(2, 1, 2);
  part.dstPtr = make_hipPitchedPtr(corner, 2, 2, 1), part.kind = hipMemcpyDeviceToHost;
  OK(hipMemcpy3D(&part));
  EXPECT(!memcmp(corner, "x\0\0\0", 4));

  Ints large(3 << 20);
  for (size_t index = 0; index < large.size(); index++) large[index] = index * 2654435761u;
  int *copy;
  OK(hipMalloc(&copy, large.size() * 4));
  OK(hipMemcpy(copy, large.data(), large.size() * 4, hipMemcpyHostToDevice));
  EXPECT(fetch(copy, large.size()) == large);
}

void sharedMemory() {
  Node *nodes;
  int *sum, *hidden, **indirect, *mapped, ordinary[2] = {1, 2};
  OK(hipMallocManaged(&nodes, 2 * sizeof(Node)));
  OK(hipHostMalloc(&sum, 4));
  nodes[0] = {3, &nodes[1]}, nodes[1] = {4, nullptr}, *sum = 100;
  sum_list<<<1, 1>>>(nodes, sum);
  OK(hipDeviceSynchronize());
  EXPECT(*sum == 107);

  OK(hipHostMalloc(&hidden, 4));
  OK(hipMalloc(&indirect, 8));
  OK(hipMemcpy(indirect, &hidden, 8, hipMemcpyHostToDevice));
  follow<<<1, 1>>>(indirect);
  EXPECT(*hidden == 77);

  OK(hipHostRegister(ordinary, 8, hipHostRegisterMapped));
  OK(hipHostGetDevicePointer(&mapped, ordinary + 1, 0));
  increment<<<1, 1>>>(mapped);
  increment<<<1, 2>>>(ordinary);
  EXPECT(ordinary[0] == 2 && ordinary[1] == 4);
  OK(hipHostUnregister(ordinary));

  hipPointerAttribute_t attributes;
  OK(hipPointerGetAttributes(&attributes, nodes + 1));
  EXPECT(attributes.isManaged && attributes.hostPointer == nodes + 1);
  OK(hipHostFree(sum));
  OK(hipFree(nodes));
}

void symbols() {
  int values[] = {1, 2, 3}, result = 0;
  size_t size;
  OK(hipMemcpyToSymbol(HIP_SYMBOL(table), values, 12, 4));
  shared_total += 1;
  use_symbols<<<1, 1>>>();
  OK(hipMemcpyFromSymbol(&result, &counter, 4));
  OK(hipGetSymbolSize(&size, table));
  EXPECT(result == 44 && size == 16 && shared_total == 50);
}

void streams() {
  hipStream_t stream;
  hipEvent_t start, stop;
  int *values, calls = 0;
  float milliseconds = -1;
  OK(hipStreamCreate(&stream));
  OK(hipEventCreate(&start));
  OK(hipEventCreate(&stop));
  OK(hipMallocAsync(&values, 4, stream));
  OK(hipMemsetAsync(values, 1, 4, stream));
  hipExtLaunchKernelGGL(increment, 1, 1, 0, stream, start, stop, 0, values);
  OK(hipLaunchHostFunc(stream, [](void *count) { ++*(int *)count; }, &calls));
  OK(hipStreamSynchronize(stream));
  OK(hipEventElapsedTime(&milliseconds, start, stop));
  EXPECT(calls == 1 && milliseconds > 0 && fetch(values, 1)[0] == 0x01010102);
  OK(hipStreamDestroy(stream));
}

void threads() {
  auto count = [] {
    int *value;
    OK(hipMallocManaged(&value, 4));
    *value = 0;
    for (int round = 0; round < 50; round++) increment<<<1, 1>>>(value), *value += 2;
    EXPECT(*value == 150);
  };
  std::thread other(count);
  count();
  other.join();
}

/** Together these are several times the device's memory. */
void reuse() {
  size_t before, after, total;
  int *value;
  OK(hipMalloc(&value, 1024));
  increment<<<1, 256>>>(value);
  OK(hipMemGetInfo(&before, &total));
  for (int round = 0; round < 200; round++) increment<<<1, 256>>>(value);
  OK(hipMemGetInfo(&after, &total));
  EXPECT(after == before && fetch(value, 1)[0] == 201);
  for (int round = 0; round < 200; round++) {
    void *block;
    OK(hipMalloc(&block, 64 << 20));
    OK(hipFree(block));
  }
}

void properties() {
  hipDeviceProp_t device;
  int lanes, blocks, gridSize, blockSize;
  OK(hipGetDeviceProperties(&device, 0));
  OK(hipDeviceGetAttribute(&lanes, hipDeviceAttributeWarpSize, 0));
  OK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 64, 20000));
  OK(hipOccupancyMaxPotentialBlockSize(&gridSize, &blockSize, reverse));
  printf("%s %d.%d, %d lanes, %d blocks, of at most %d\n", device.gcnArchName, device.major, device.minor, lanes,
         blocks, blockSize);
}

int main() {
#define RUN(part) part(), printf(#part "\n")
  RUN(launches), RUN(copies), RUN(sharedMemory), RUN(symbols), RUN(streams), RUN(threads), RUN(reuse);
  properties();
  return hipGetLastError();
}
