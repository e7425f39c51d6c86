// Device variables. The host knows each by the address of its shadow, which clang makes under the same name.
#pragma once
#pragma clang system_header

#include <hip/host/memory.h>

#define HIP_SYMBOL(name) name

namespace __lanewise {

/** Takes either the variable or its address. */
struct Symbol {
  const void *shadow;
  template <class Variable> Symbol(Variable &variable) : shadow((const void *)__builtin_addressof(variable)) {}
  template <class Variable> Symbol(Variable *&&address) : shadow((const void *)address) {}
  Symbol(const void *&address) : shadow(address) {}
  Symbol(const void *const &address) : shadow(address) {}

  hipError_t find(void **address, size_t *size, size_t offset = 0, size_t bytes = 0) const {
    return call("hipGetSymbol", address, size, shadow, offset, bytes);
  }
};

} // namespace __lanewise

inline hipError_t hipGetSymbolAddress(void **address, __lanewise::Symbol symbol) {
  return symbol.find(address, nullptr);
}
inline hipError_t hipGetSymbolSize(size_t *bytes, __lanewise::Symbol symbol) { return symbol.find(nullptr, bytes); }

inline hipError_t hipMemcpyToSymbolAsync(__lanewise::Symbol symbol, const void *from, size_t bytes, size_t offset = 0,
                                         hipMemcpyKind kind = hipMemcpyHostToDevice, hipStream_t stream = nullptr) {
  void *to;
  if (hipError_t error = symbol.find(&to, nullptr, offset, bytes)) return error;
  return hipMemcpyAsync(to, from, bytes, kind, stream);
}
inline hipError_t hipMemcpyToSymbol(__lanewise::Symbol symbol, const void *from, size_t bytes, size_t offset = 0,
                                    hipMemcpyKind kind = hipMemcpyHostToDevice) {
  return hipMemcpyToSymbolAsync(symbol.shadow, from, bytes, offset, kind);
}
inline hipError_t hipMemcpyFromSymbolAsync(void *to, __lanewise::Symbol symbol, size_t bytes, size_t offset = 0,
                                           hipMemcpyKind kind = hipMemcpyDeviceToHost, hipStream_t stream = nullptr) {
  void *from;
  if (hipError_t error = symbol.find(&from, nullptr, offset, bytes)) return error;
  return hipMemcpyAsync(to, from, bytes, kind, stream);
}
inline hipError_t hipMemcpyFromSymbol(void *to, __lanewise::Symbol symbol, size_t bytes, size_t offset = 0,
                                      hipMemcpyKind kind = hipMemcpyDeviceToHost) {
  return hipMemcpyFromSymbolAsync(to, symbol.shadow, bytes, offset, kind);
}
