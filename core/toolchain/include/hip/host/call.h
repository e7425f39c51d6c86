// How a HIP function reaches the simulator: as its name and a list of 64-bit words.
#pragma once
#pragma clang system_header

#include <hip/host/errors.h>
#include <hip/qualifiers.h>
#include <stddef.h>
#include <stdint.h>

struct dim3 {
  uint32_t x, y, z;
  __host__ __device__ constexpr dim3(uint32_t x = 1, uint32_t y = 1, uint32_t z = 1) : x(x), y(y), z(z) {}
};

typedef struct ihipStream_t *hipStream_t;

namespace __lanewise {

/** Makes a failure the thread's last error. */
hipError_t record(hipError_t error);
hipError_t send(const char *name, const uint64_t *words, size_t count);

template <class... Words> hipError_t call(const char *name, Words... words) {
  const uint64_t list[] = {(uint64_t)words..., 0};
  return send(name, list, sizeof...(words));
}

inline size_t length(const char *text) { return text ? __builtin_strlen(text) : 0; }

/** Says that the simulator can't do something, and fails. */
inline hipError_t lack(const char *what) { return call("lack", what, length(what)); }

template <class Result, class Value> hipError_t give(Result *result, Value value) {
  if (!result) return record(hipErrorInvalidValue);
  *result = static_cast<Result>(value);
  return hipSuccess;
}

struct Site {
  const char *file;
  unsigned line;
  Site(const char *file, unsigned line) : file(file), line(line) {}
};

} // namespace __lanewise

/** A last parameter that holds the place of the call. */
#define __LANEWISE_CALLER __lanewise::Site site = __lanewise::Site(__builtin_FILE(), __builtin_LINE())
