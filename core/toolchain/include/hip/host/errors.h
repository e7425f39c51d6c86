#pragma once
#pragma clang system_header

#define __LANEWISE_ERRORS(X)                                                            \
  X(hipSuccess, 0, "no error")                                                          \
  X(hipErrorInvalidValue, 1, "invalid argument")                                        \
  X(hipErrorOutOfMemory, 2, "out of memory")                                            \
  X(hipErrorNotInitialized, 3, "initialization error")                                  \
  X(hipErrorDeinitialized, 4, "driver shutting down")                                   \
  X(hipErrorInvalidConfiguration, 9, "invalid configuration argument")                  \
  X(hipErrorInvalidPitchValue, 12, "invalid pitch argument")                            \
  X(hipErrorInvalidSymbol, 13, "invalid device symbol")                                 \
  X(hipErrorInvalidDevicePointer, 17, "invalid device pointer")                         \
  X(hipErrorInvalidMemcpyDirection, 21, "invalid copy direction")                       \
  X(hipErrorInsufficientDriver, 35, "the driver is too old")                            \
  X(hipErrorMissingConfiguration, 52, "the launch was not configured")                  \
  X(hipErrorInvalidDeviceFunction, 98, "invalid device function")                       \
  X(hipErrorNoDevice, 100, "no device was found")                                       \
  X(hipErrorInvalidDevice, 101, "invalid device ordinal")                               \
  X(hipErrorInvalidImage, 200, "the code object is invalid")                            \
  X(hipErrorInvalidContext, 201, "invalid device context")                              \
  X(hipErrorNoBinaryForGpu, 209, "there is no code for this device")                    \
  X(hipErrorUnsupportedLimit, 215, "the device has no such limit")                      \
  X(hipErrorPeerAccessUnsupported, 217, "these devices cannot reach each other")        \
  X(hipErrorInvalidKernelFile, 218, "invalid kernel file")                              \
  X(hipErrorFileNotFound, 301, "file not found")                                        \
  X(hipErrorInvalidHandle, 400, "invalid resource handle")                              \
  X(hipErrorIllegalState, 401, "the call cannot be made in this state")                 \
  X(hipErrorNotFound, 500, "named symbol not found")                                    \
  X(hipErrorNotReady, 600, "device not ready")                                          \
  X(hipErrorIllegalAddress, 700, "illegal memory access")                               \
  X(hipErrorLaunchOutOfResources, 701, "the launch needs too many resources")           \
  X(hipErrorLaunchTimeOut, 702, "the launch timed out")                                 \
  X(hipErrorPeerAccessAlreadyEnabled, 704, "peer access is already enabled")            \
  X(hipErrorPeerAccessNotEnabled, 705, "peer access is not enabled")                    \
  X(hipErrorAssert, 710, "an assertion failed on the device")                           \
  X(hipErrorHostMemoryAlreadyRegistered, 712, "this host memory is already registered") \
  X(hipErrorHostMemoryNotRegistered, 713, "this host memory is not registered")         \
  X(hipErrorLaunchFailure, 719, "unspecified launch failure")                           \
  X(hipErrorCooperativeLaunchTooLarge, 720, "too many blocks for a cooperative launch") \
  X(hipErrorNotSupported, 801, "operation not supported")                               \
  X(hipErrorUnknown, 999, "unknown error")

enum hipError_t : int {
#define __LANEWISE_ERROR(name, code, text) name = code,
  __LANEWISE_ERRORS(__LANEWISE_ERROR)
#undef __LANEWISE_ERROR
  hipErrorMemoryAllocation = hipErrorOutOfMemory,
  hipErrorInitializationError = hipErrorNotInitialized,
  hipErrorInvalidResourceHandle = hipErrorInvalidHandle,
};

// The names of the driver's interface.
constexpr hipError_t HIP_SUCCESS = hipSuccess;
constexpr hipError_t HIP_ERROR_INVALID_VALUE = hipErrorInvalidValue;
constexpr hipError_t HIP_ERROR_NOT_INITIALIZED = hipErrorNotInitialized;
constexpr hipError_t HIP_ERROR_LAUNCH_OUT_OF_RESOURCES = hipErrorLaunchOutOfResources;

const char *hipGetErrorName(hipError_t error);
const char *hipGetErrorString(hipError_t error);
hipError_t hipGetLastError();
hipError_t hipPeekAtLastError();
