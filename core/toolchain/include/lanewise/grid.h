// How many workgroups the grid has along an axis, which is given by its letter and its number.
#pragma once
#pragma clang system_header

// The hidden arguments start with the counts from code object version 5 on, which is the default.
#ifdef __LANEWISE_OLD_CODE_OBJECT
#define __LANEWISE_GROUPS_ALONG(letter, number) \
  (__builtin_amdgcn_grid_size_##letter() / __builtin_amdgcn_workgroup_size_##letter())
#elif defined(__OPENCL_C_VERSION__)
#define __LANEWISE_GROUPS_ALONG(letter, number) (((__constant unsigned *)__builtin_amdgcn_implicitarg_ptr())[number])
#else
#define __LANEWISE_GROUPS_ALONG(letter, number) \
  (((const __attribute__((address_space(4))) unsigned *)__builtin_amdgcn_implicitarg_ptr())[number])
#endif
