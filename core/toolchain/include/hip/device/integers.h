// Intrinsics for bits and integers.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

__LANEWISE_DEVICE unsigned __popc(unsigned x) { return __builtin_popcount(x); }
__LANEWISE_DEVICE unsigned __popcll(unsigned long long x) { return __builtin_popcountll(x); }
__LANEWISE_DEVICE int __clz(int x) { return x == 0 ? 32 : __builtin_clz(x); }
__LANEWISE_DEVICE int __clzll(long long x) { return x == 0 ? 64 : __builtin_clzll(x); }
__LANEWISE_DEVICE unsigned __ffs(int x) { return __builtin_ffs(x); }
__LANEWISE_DEVICE unsigned __ffsll(long long x) { return __builtin_ffsll(x); }
__LANEWISE_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
__LANEWISE_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }

// A field that runs past the top bit has no defined value.
__LANEWISE_DEVICE unsigned __bitextract_u32(unsigned x, unsigned offset, unsigned width) {
  return width % 32 == 0 ? 0 : x << (-(offset + width) % 32) >> (-width % 32);
}
__LANEWISE_DEVICE uint64_t __bitextract_u64(uint64_t x, unsigned offset, unsigned width) {
  return width % 64 == 0 ? 0 : x << (-(offset + width) % 64) >> (-width % 64);
}
__LANEWISE_DEVICE unsigned __bitinsert_u32(unsigned x, unsigned field, unsigned offset, unsigned width) {
  return x ^ (__bitextract_u32((x >> (offset & 31)) ^ field, 0, width) << (offset & 31));
}
__LANEWISE_DEVICE uint64_t __bitinsert_u64(uint64_t x, uint64_t field, unsigned offset, unsigned width) {
  return x ^ (__bitextract_u64((x >> (offset & 63)) ^ field, 0, width) << (offset & 63));
}

// Each of the selector's four low nibbles picks one of the eight bytes of high:low.
__LANEWISE_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const unsigned spread = (selector & 7) | (selector & 0x70) << 4 | (selector & 0x700) << 8 | (selector & 0x7000) << 12;
  return __builtin_amdgcn_perm(high, low, spread);
}

__LANEWISE_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  return ((uint64_t)high << 32 | low) << (shift < 32 ? shift : 32) >> 32;
}
__LANEWISE_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  return ((uint64_t)high << 32 | low) >> (shift < 32 ? shift : 32);
}
__LANEWISE_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift & 31);
}
__LANEWISE_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift & 31);
}

__LANEWISE_DEVICE int __mul24(int x, int y) { return (int64_t)(x << 8 >> 8) * (y << 8 >> 8); }
__LANEWISE_DEVICE unsigned __umul24(unsigned x, unsigned y) { return (x & 0xffffff) * (y & 0xffffff); }
__LANEWISE_DEVICE int __mulhi(int x, int y) { return (int64_t)x * y >> 32; }
__LANEWISE_DEVICE unsigned __umulhi(unsigned x, unsigned y) { return (uint64_t)x * y >> 32; }
__LANEWISE_DEVICE long long __mul64hi(long long x, long long y) { return (__int128)x * y >> 64; }
__LANEWISE_DEVICE unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return (unsigned __int128)x * y >> 64;
}

__LANEWISE_DEVICE int __hadd(int x, int y) { return ((int64_t)x + y) >> 1; }
__LANEWISE_DEVICE int __rhadd(int x, int y) { return ((int64_t)x + y + 1) >> 1; }
__LANEWISE_DEVICE unsigned __uhadd(unsigned x, unsigned y) { return ((uint64_t)x + y) >> 1; }
__LANEWISE_DEVICE unsigned __urhadd(unsigned x, unsigned y) { return ((uint64_t)x + y + 1) >> 1; }
__LANEWISE_DEVICE unsigned __sad(int x, int y, unsigned sum) { return sum + (x < y ? 0u + y - x : 0u + x - y); }
__LANEWISE_DEVICE unsigned __usad(unsigned x, unsigned y, unsigned sum) { return sum + (x < y ? y - x : x - y); }
