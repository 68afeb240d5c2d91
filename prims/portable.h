/* Lets one header serve C11, C++ and CUDA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HOST_DEVICE static inline __host__ __device__
#else
#define HOST_DEVICE static inline
#endif

/* For code that a constant argument specialises. */
#define HOST_DEVICE_INLINED __attribute__((always_inline)) HOST_DEVICE

/* clang-format off */
#ifdef __cplusplus
#define BEGIN_C_LINKAGE extern "C" {
#define END_C_LINKAGE }
#else
#define BEGIN_C_LINKAGE
#define END_C_LINKAGE
#endif
/* clang-format on */

#define ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))
