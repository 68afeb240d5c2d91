/* Lets one header serve C11, C++ and CUDA. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define HOST_DEVICE static inline __host__ __device__
/* For long code that is rarely reached. Copies of it would push a kernel out of the instruction cache. */
#define HOST_DEVICE_RARE [[maybe_unused]] static __noinline__ __host__ __device__
#else
#define HOST_DEVICE static inline
#define HOST_DEVICE_RARE static inline
#endif

/* Before a loop whose turns wait for each other, so that unrolling it would only make a kernel longer. */
#ifdef __CUDA_ARCH__
#define NOT_UNROLLED _Pragma("unroll 1")
#else
#define NOT_UNROLLED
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
