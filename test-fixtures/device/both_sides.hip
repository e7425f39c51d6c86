// Prints the same as a kernel and, built as plain C++, on the host: C's formats, vectors and 16-bit floats.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <math.h>
#include <stdio.h>

__host__ __device__ void printFormats() {
  char word[] = "private";
  printf("%d %i %u %x %X %o %c %% %s %s é\n", -1, 2, -3, 255, 255, 8, 'c', "constant", word);
  printf("[%5d] [%-5d] [%05d] [%+d] [% d] [%.3d] [%8.3d] [%.0d]\n", 42, 42, -42, 42, 42, 7, -7, 0);
  printf("%#x %#X %#o %#x %#o %#08x\n", 255, 255, 8, 0, 0, 255);
  printf("%hhd %hu %ld %llu %zu %llx %p\n", 200, -1, -1L << 40, ~0ull, sizeof word, 1ull << 63, (void *)0x1234);
  printf("[%*d] [%*d] [%.*f] [%.3s] [%-9s] [%3c]\n", 4, 1, -4, 2, 2, 3.14159, word, word, 'x');
  const double values[] = {0.0, -0.0, 0.5, 1.5, 2.5, 0.1, 999999.5, 9.9999e-5, 1e15, 1e100, 5e-324, -INFINITY, NAN};
  for (const double x : values) {
    printf("%f %.0f %#.0f %.30f %010.2f %e %.0E %+.20e ", x, x, x, x, x, x, x, x);
    printf("%g %G %.0g %.17g %12.3g %a %.2A\n", x, x, x, x, x, x, x);
  }
  printf("%#g %#.3g\n", 1.0, 1e-9);
  printf("%d\n", printf("%5.1f|", 2.25f));
}

__host__ __device__ void printNarrowFloats() {
  const double values[] = {1, -2.5, 0.1, 1.00048828125001, 1.00390625000001, 65519, 1e9, -3e-8};
  for (const double x : values) {
    const half h = x;
    const __hip_bfloat16 b = x;
    const half2 pair = __hfma2(__floats2half2_rn(x, 3), __half2half2(h), make_half2(1, 2));
    printf("%x %x %x ", __half_as_ushort(h), __bfloat16_as_ushort(b), hip_bfloat16(x).data);
    printf("%a %a %a %a ", (float)(h / half(3)), (float)(b * b), __low2float(pair), __high2float(pair));
    printf("%a %a %d\n", (float)__float2half_rd(x), (float)__float2bfloat16_ru(x), __half2int_rn(h));
  }
}

__host__ __device__ void printAll() {
  printFormats();
  printNarrowFloats();
  const float4 v = 2 * make_float4(1, 2, 3, 4) - float4(0.5f);
  const int3 w = (make_int3(1, 2, 3) << 2) % 5;
  printf("%g %g %d %d %zu %zu\n", v.x, (v / v).w, w.x, w.z, sizeof(float3), alignof(double2));
}

#ifdef __HIP__
__global__ void print() { printAll(); }
#else
int main() { printAll(); }
#endif
