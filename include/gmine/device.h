/* Filters that run as the user's own CUDA kernels. Valid as C11, C++ and CUDA, with or without a toolkit. */
#ifndef GMINE_DEVICE_H
#define GMINE_DEVICE_H

#include "gmine.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUstream_st; /* cudaStream_t is a pointer to this. */

/**
 * Called on the thread that called the library, with the graph's GPU current. `batch` itself is in host
 * memory and may be passed to a kernel by value; its arrays are addresses on the GPU. Launch on `stream`, and
 * there is no need to wait. Return nonzero to cancel the run.
 */
typedef int (*gmine_device_filter)(void *user, const gmine_batch *batch, struct CUstream_st *stream);

/**
 * As gmine_expansion_add_filter(), but the embeddings never leave the GPU. With `device: auto` the expansion
 * then runs on a GPU whatever its size; a run without one gives GMINE_ERROR_DEVICE.
 */
GMINE_API gmine_status gmine_expansion_add_device_filter(gmine_expansion *expansion,
                                                         gmine_device_filter filter, void *user);

#ifdef __cplusplus
}
#endif

#endif
