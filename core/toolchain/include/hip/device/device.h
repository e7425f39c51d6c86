// What device code can use.
#pragma once
#pragma clang system_header

#include <hip/device/base.h>

// These overload functions of the C++ library, and must come before it: clang takes a constexpr function for device
// code too, unless it has already seen a device function with that signature.
#include <hip/device/c_library.h>
#include <hip/device/maths.h>

#include <hip/device/atomics.h>
#include <hip/device/conversions.h>
#include <hip/device/coordinates.h>
#include <hip/device/heap.h>
#include <hip/device/integers.h>
#include <hip/device/synchronisation.h>
#include <hip/device/warp.h>

// Programs count on HIP to include these. A kernel alone compiles without them.
// Clang has wrappers of its own for some, so their presence would say nothing.
#if __has_include(<cstdio>) && __has_include(<stdio.h>)
#include <algorithm>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <math.h>
#include <stdlib.h>
#endif
