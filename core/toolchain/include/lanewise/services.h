// Services are what the simulator computes in place of a device library. Each use is one trap instruction, and an entry
// in a section of its own with the address, the name and the registers (core/simulator/services/calls.ts).
#pragma once
#pragma clang system_header

// Nothing built in has a frame or lines of its own, so stepping passes over it.
#define __LANEWISE_INLINE inline __attribute__((always_inline, nodebug))

// The text of an asm statement. Operands are VGPRs of 32 or 64 bits.
#define __LANEWISE_SERVICE(call)                       \
  ".Llanewise_service_%=: s_trap 0x4c\n"               \
  ".pushsection .lanewise.services, \"\", @progbits\n" \
  ".quad .Llanewise_service_%=\n"                      \
  ".asciz \"" call "\"\n"                              \
  ".popsection"

// These replace the variable x, a float or a double, with the result, which is also their value.
#define __LANEWISE_COMPUTE1(name, x)                                 \
  ({                                                                 \
    __asm__(__LANEWISE_SERVICE(#name " %0 %1") : "=v"(x) : "v"(x)); \
    x;                                                               \
  })
#define __LANEWISE_COMPUTE2(name, x, y)                                         \
  ({                                                                            \
    __asm__(__LANEWISE_SERVICE(#name " %0 %1 %2") : "=v"(x) : "v"(x), "v"(y)); \
    x;                                                                          \
  })

// The format is a flat address, and the values are at a flat or private one. Each value has 64 bits.
#define __LANEWISE_PRINTF(length, format, values, count)     \
  __asm__ volatile(__LANEWISE_SERVICE("printf %0 %1 %2 %3") \
                   : "=v"(length)                            \
                   : "v"(format), "v"(values), "v"(count)    \
                   : "memory")
