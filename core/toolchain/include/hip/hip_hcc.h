// An older name.
#pragma once

#include <hip/hip_ext.h>
