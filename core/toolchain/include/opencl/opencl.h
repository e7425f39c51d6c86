// OpenCL C's built-in functions for the Lanewise simulator. Every .cl file is compiled with this header. Clang itself
// declares the types, the constants and all other functions, so one that is missing here fails to link, by name.
#pragma once
#pragma clang system_header

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#include <opencl/atomics.h>
#include <opencl/conversions.h>
#include <opencl/geometry.h>
#include <opencl/integers.h>
#include <opencl/maths.h>
#include <opencl/memory.h>
#include <opencl/printf.h>
#include <opencl/relations.h>
#include <opencl/work_items.h>

#pragma OPENCL EXTENSION cl_khr_fp16 : disable
