// The host's interface to the device. Each call is over when it returns, so streams have nothing to wait for.
#pragma once
#pragma clang system_header

#include <hip/hip_version.h>
#include <hip/host/devices.h>
#include <hip/host/errors.h>
#include <hip/host/kernels.h>
#include <hip/host/memory.h>
#include <hip/host/streams.h>
#include <hip/host/symbols.h>
