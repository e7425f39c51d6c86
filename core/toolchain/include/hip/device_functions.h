// What programs expect here is part of the main header.
#pragma once
#pragma clang system_header

#include <hip/hip_runtime.h>
