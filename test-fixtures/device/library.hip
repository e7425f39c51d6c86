// For a grid of 2 x 1 x 2 workgroups of 32 x 2 x 2 work-items, with 512 bytes of dynamic LDS.
#include "check.h"
#include <complex>
#include <hip/hip_bf16.h>
#include <hip/hip_complex.h>
#include <hip/hip_cooperative_groups.h>
#include <hip/hip_fp16.h>

__constant__ int primes[4] = {2, 3, 5, 7};
__device__ double total;

struct Counters {
  int sum, least, exchanged;
  unsigned wrapped, bits;
  unsigned long long wide;
  float real, most;
  half2 pair;
};

// `one` is 1, which the compiler doesn't know.
__device__ void checkIntegers(int &checks, int one) {
  CHECK(__popc(0xf0 * one) == 4 && __popcll(-one) == 64 && __brev(one) == 0x80000000);
  CHECK(__clz(one) == 31 && __clz(one - 1) == 32 && __clzll(one) == 63 && __ffs(8 * one) == 4 && __ffs(one - 1) == 0);
  CHECK(__byte_perm(0x33221100 * one, 0x77665544, 0x7250) == 0x77225500);
  CHECK(__bitextract_u32(0xabcd * one, 4, 8) == 0xbc && __bitinsert_u32(0xabcd * one, 0x112, 4, 8) == 0xa12d);
  CHECK(__funnelshift_l(0xf0000000, one, 36) == 0x1f && __funnelshift_rc(0, one, 99) == 1);
  CHECK(__mul24(-3 * one, 0x1000005) == -15 && __mulhi(-one, 5) == -1 && __umul64hi(-one, 16) == 15);
  CHECK(__hadd(INT_MAX, INT_MAX * one) == INT_MAX && __urhadd(one, 2) == 2 && __sad(-one, 3, 10) == 14);
  CHECK(min(one, -2) == -2 && max(3u, one) == 3 && min(NAN, 2.0f * one) == 2 && std::abs(-one) == 1);
}

__device__ void checkConversions(int &checks, int one) {
  CHECK(__float2int_rn(2.5f * one) == 2 && __float2int_rd(-0.5f * one) == -1 && __double2ll_ru(0.1 * one) == 1);
  CHECK(__float2uint_rz(-1.0f * one) == 0 && __float2int_rz(1e20f * one) == INT_MAX && __float2int_rn(NAN * one) == 0);
  CHECK(__int2float_rz(INT_MAX * one) == 0x1.fffffep30f && __int2float_ru(0x1000001 * one) == 0x1000002);
  CHECK(__int2float_rd(-0x1000001 * one) == -0x1000002 && __ull2double_rd(-one) == 0x1.fffffffffffffp63);
  CHECK(__double2float_rd(0.1 * one) == 0x1.999998p-4f && __double2float_rz(1e99 * one) == 0x1.fffffep127f);
  CHECK(__float_as_uint(one) == 0x3f800000 && __hiloint2double(0x40000000 * one, 0) == 2);
  CHECK(__half_as_ushort(1.00048828125001 * one) == 0x3c01 && __half_as_ushort(__float2half_rz(1e9f * one)) == 0x7bff);
  CHECK(__bfloat16_as_ushort(1.01171875f * one) == 0x3f82 && hsqrt(half(9 * one)) == half(3));
}

__device__ void checkMaths(int &checks, int one) {
  CHECK(std::pow(2, one + 2) == 8 && std::pow(-2.0f, 3 * one) == -8 && std::exp(one - 1) == 1 && sqrt(4 * one) == 2);
  CHECK(sizeof(std::sin(1.0f)) == 4 && sizeof(std::sin(1)) == 8 && std::isnan(logf(-one)) && tgamma(6.0 * one) == 120);
  CHECK(fabsf(__sinf(one) - 0.84147098f) < 1e-5f && fabsf(__expf(one) - 2.7182818f) < 1e-5f);
  CHECK(__fadd_rn(__fmul_rn(1 + 0x1p-12f * one, 1 + 0x1p-12f), -1) == 0x1p-11f);
  int quotient;
  CHECK(remquof(-7 * one, 2, &quotient) == 1 && quotient == -4 && ilogb(9.0 * one) == 3 && lroundf(-2.5f * one) == -3);
  CHECK(hipCdivf(hipCmulf(make_hipComplex(0, one), hipConjf({2, -4})), {0, 2}) == make_float2(1, 2));
  using Complex = std::complex<double>;
  CHECK(Complex(0, one) * Complex(2, 4) / Complex(0, 2 * one) == Complex(1, 2));
}

__device__ void checkWave(int &checks, int rank) {
  const int lane = rank % warpSize;
  const unsigned long long everyLane = ~0ull >> (64 - warpSize);
  CHECK(__lane_id() == lane && __activemask() == everyLane && __ballot(lane % 2) == (0xaaaaaaaaaaaaaaaa & everyLane));
  const int votes = __any(lane == 5) + 2 * __all(lane != 5) + 4 * __all_sync(0xf, lane < 4) + 8 * __any_sync(1, lane);
  CHECK(votes == 5);
  CHECK(__shfl(lane * 0.5, 11, 8) == ((lane & -8) + 3) * 0.5);
  CHECK(__shfl_up(lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
  CHECK(__shfl_down_sync(everyLane, (long)lane << 32, 3) == (long)(lane + 3 < warpSize ? lane + 3 : lane) << 32);
  CHECK(__shfl_xor(half(lane), 1) == half(lane ^ 1));
  CHECK(__match_any(lane / 4) == 0xfull << (lane & -4));
  CHECK(__reduce_add_sync(everyLane, lane) == warpSize * (warpSize - 1) / 2);
  const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
  CHECK(tile.ballot(lane % 8 < 3) == 7 && tile.shfl(rank, 0) == tile.meta_group_rank() * 8);
  int doubled;
  asm("v_lshlrev_b32 %0, 1, %1" : "=v"(doubled) : "v"(lane));
  CHECK(doubled == 2 * lane);
}

__device__ void checkAtomics(int &checks, int rank, Counters &counters) {
  if (rank == 0) memset(&counters, 0, sizeof counters);
  __syncthreads();
  atomicAdd(&counters.sum, 3);
  atomicSub_block(&counters.sum, 1);
  atomicMin(&counters.least, -rank);
  atomicInc(&counters.wrapped, 9);
  atomicOr(&counters.bits, 1u << rank % 8);
  atomicAdd_system(&counters.wide, 1ull << 32);
  atomicAdd(&counters.real, 0.5f);
  atomicMax(&counters.most, rank);
  atomicAdd(&counters.pair, make_half2(1, 2));
  CHECK(__syncthreads_count(atomicCAS(&counters.exchanged, 0, rank + 1) == 0) == 1);
  CHECK(counters.sum == 256 && counters.least == -127 && counters.wrapped == 8 && counters.bits == 255);
  CHECK(counters.wide == 128ull << 32 && counters.real == 64 && counters.most == 127);
  CHECK(counters.pair == make_half2(128, 256));
}

__global__ void __launch_bounds__(128, 1) library(Counters *counters, int one) {
  int checks = 0;
  const dim3 block = blockDim;
  CHECK(block.x == 32 && hipBlockDim_y == 2 && blockDim.z == 2 && gridDim.x == 2 && gridDim.z == 2);
  const int rank = hipThreadIdx_x + 32 * threadIdx.y + 64 * threadIdx.z;
  const int group = blockIdx.x + 2 * hipBlockIdx_z;
  const long long started = clock64();

  checkIntegers(checks, one);
  checkConversions(checks, one);
  checkMaths(checks, one);
  checkWave(checks, rank);
  __shared__ Counters shared;
  checkAtomics(checks, rank, shared);
  checkAtomics(checks, rank, counters[group]);

  extern __shared__ int dynamic[];
  memcpy(&dynamic[rank], &primes[rank % 4], sizeof(int));
  const int agreement = __syncthreads_and(rank < 128) + 2 * __syncthreads_and(rank) + 4 * __syncthreads_or(rank == 99);
  CHECK(agreement == 5 && dynamic[127 - rank] == primes[3 - rank % 4]);

  int *own = new int[3]{rank, group, one};
  __threadfence();
  CHECK(own[0] == rank && own[1] == group && atomicAdd(&total, 1) < 512);
  delete[] own;

  CHECK(clock64() != started);
  if (rank == 0) printf("%d checks\n", checks);
}

__global__ void failing(int limit) {
  assert(threadIdx.x != limit);
  if (threadIdx.x == 3) abort();
}
