// For a grid of 2 x 2 workgroups of 16 x 4 work-items, with 256 bytes of LDS and a `data` that counts from 0.
#include "check.h"

constant int primes[4] = {2, 3, 5, 7};

kernel void library(global int *counters, global const float *data, local float *shared, int one) {
  int checks = 0;
  const int rank = get_local_id(1) * 16 + get_local_id(0);
  const float unit = one;

  CHECK(get_work_dim() == 2 && get_global_size(0) == 32 && get_num_groups(one) == 2 && get_local_size(one) == 4);
  CHECK(get_global_id(one) == get_group_id(1) * 4 + rank / 16 && get_global_id(3) == 0 && get_global_size(2) == 1);

  CHECK(all(pow((float4)(1, 2, 3, 4) * unit, 2.0f) == (float4)(1, 4, 9, 16)) && native_exp(unit - 1) == 1);
  CHECK(fabs(sin(1.0 * one) - 0.8414709848078965) < 2e-16 && rootn(-27 * unit, 3) == -3 && pown(2 * unit, -2) == 0.25f);
  float2 whole;
  CHECK(all(fract((float2)(1.25f, -0.25f) * unit, &whole) == (float2)(0.25f, 0.75f)) && whole.y == -1);
  CHECK(all(clamp((float3)(-1, 0.5f, 9) * unit, 0.0f, 1.0f) == (float3)(0, 0.5f, 1)) && mix(2.0f, 4.0f, unit / 2) == 3);
  CHECK(smoothstep(0.0f, 2.0f, unit) == 0.5f && step(2.0f, unit) == 0 && sign(-3 * unit) == -1);
  CHECK(length((float3)(2, 3, 6) * unit) == 7 && dot((float4)unit, (float4)(1, 2, 3, 4)) == 10);
  CHECK(all(cross((float3)(unit, 0, 0), (float3)(0, 1, 0)) == (float3)(0, 0, 1)) &&
        normalize((float2)(0, -2 * unit)).y == -1);

  CHECK(add_sat((uchar)(200 * one), (uchar)100) == 255 && sub_sat((ulong)one, 2ul) == 0 &&
        add_sat(LONG_MIN, -1l * one) == LONG_MIN);
  CHECK(abs(INT_MIN * one) == 0x80000000 && abs_diff(-one, 4) == 5 && rhadd(INT_MAX, INT_MAX - one) == INT_MAX);
  CHECK(clz((short)one) == 15 && popcount((char)-one) == 8 && rotate(0x80000001u, (uint)one) == 3);
  CHECK(mul_hi(-1ul, 16ul * one) == 15 && mad24(-one, 3, 1) == -2 && upsample((char)-one, (uchar)2) == -254);
  CHECK(all(max((int2)(one, 9), 4) == (int2)(4, 9)));

  CHECK(isnan(NAN * unit) == 1 && all(isless((float2)(0, 2), (float2)unit) == (int2)(-1, 0)) && signbit(-0.0 * one));
  CHECK(select(1, 2, one) == 2 && all(select((int2)1, (int2)2, (int2)(one, -one)) == (int2)(1, 2)));
  CHECK(bitselect(unit, -2.0f, -0.0f) == -1 && !any((int2)one) && shuffle((int4)(5, 6, 7, 8), (uint2)(one, 7)).y == 8);

  CHECK(all(convert_uchar4_sat_rte((float4)(-1, 2.5f, 300, NAN) * unit) == (uchar4)(0, 2, 255, 0)));
  CHECK(convert_int_rtn(-0.5f * unit) == -1 && convert_int_sat(1e20f * unit) == INT_MAX &&
        convert_uint_sat(-one) == 0);
  CHECK(convert_char_sat(-1ul * one) == 127 && convert_char_sat(-999 * one) == -128 &&
        convert_float2((int2)one).y == 1);

  float own[4];
  vstore3(vload3(one, data), 0, own);
  vstore_half(1.5f * unit, 6, (half *)own);
  CHECK(own[2] == 5 && vload_half(6, (half *)own) == 1.5f && vload2(one, primes).y == 7);

  event_t copied = async_work_group_copy(shared, data, 64, 0);
  wait_group_events(1, &copied);
  CHECK(shared[63 - rank] == 63 - rank);

  local int sum;
  if (rank == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&sum, rank);
  atomic_inc(&counters[0]);
  atomic_max(&counters[1], rank);
  atomic_cmpxchg(&counters[2], 0, 7);
#if __OPENCL_C_VERSION__ >= 200
  atomic_fetch_add_explicit((global atomic_int *)&counters[3], 2, memory_order_relaxed);
#else
  atom_add(&counters[3], 2);
#endif
  barrier(CLK_LOCAL_MEM_FENCE);
  CHECK(sum == 63 * 32);

  if (get_global_linear_id() == 0) printf("%d checks %.1v2hlf %v3hhx\n", checks, whole, (uchar3)(1, 2, 255));
}
