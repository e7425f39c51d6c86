// hip_bfloat16, the older of the two bfloat16 types.
#pragma once
#pragma clang system_header

#include <hip/device/narrow_base.h>

struct hip_bfloat16 {
  uint16_t data;

  enum truncate_t { truncate };

  hip_bfloat16() = default;
  __LANEWISE_ANYWHERE constexpr explicit hip_bfloat16(float value) : data(__lanewise::toBfloatBits(value)) {}
  __LANEWISE_ANYWHERE constexpr explicit hip_bfloat16(float value, truncate_t)
      : data(value != value ? __lanewise::toBfloatBits(value) : __builtin_bit_cast(uint32_t, value) >> 16) {}

  __LANEWISE_ANYWHERE hip_bfloat16 &operator=(float value) { return *this = hip_bfloat16(value); }
  __LANEWISE_ANYWHERE constexpr operator float() const { return __lanewise::fromBfloatBits(data); }

  static __LANEWISE_ANYWHERE hip_bfloat16 round_to_bfloat16(float value) { return hip_bfloat16(value); }
  static __LANEWISE_ANYWHERE hip_bfloat16 round_to_bfloat16(float value, truncate_t) {
    return hip_bfloat16(value, truncate);
  }
};

__LANEWISE_NARROW_OPERATORS(hip_bfloat16)
