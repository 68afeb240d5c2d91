/* Host memory, charged to the context's budget. Safe from worker threads. */
#pragma once

#include "engine/runtime/context.h"

BEGIN_C_LINKAGE

/* Zeroed and aligned to 64 bytes. A count of 0 gives a block too; NULL means that the error is set.
 * Large blocks are fresh pages, which cost nothing until they are touched. */
void *host_allocate(gmine_context *context, uint64_t count, size_t item_size);

/* Keeps the contents, and zeroes what is added. After a failure the old block is still valid. */
void *host_resize(gmine_context *context, void *block, uint64_t count, size_t item_size);

/* NULL is allowed. The context must still be alive. */
void host_free(void *block);

/* Allocates `count` items for a typed pointer, and yields a status. */
#define HOST_ALLOCATE(context, pointer, count)                                                               \
    (((pointer) = (__typeof__(pointer))host_allocate(context, count, sizeof *(pointer)))                     \
         ? GMINE_OK                                                                                          \
         : GMINE_ERROR_MEMORY)

/* The same for resizing. After a failure the pointer is as it was. */
#define HOST_RESIZE(context, pointer, count)                                                                 \
    host_resize_at(context, (void *)&(pointer), count, sizeof *(pointer))
gmine_status host_resize_at(gmine_context *context, void *pointer_address, uint64_t count, size_t item_size);

/* Makes an array that has `capacity` items hold at least `count`, by doubling. */
#define HOST_GROW(context, pointer, capacity, count)                                                         \
    host_grow_at(context, (void *)&(pointer), &(capacity), count, sizeof *(pointer))
gmine_status host_grow_at(gmine_context *context, void *pointer_address, uint64_t *capacity, uint64_t count,
                          size_t item_size);

/* For memory that is taken in another way, such as pinned pages. */
gmine_status host_charge(gmine_context *context, uint64_t bytes);
void host_refund(gmine_context *context, uint64_t bytes);

/* The bytes that the budget still allows. */
uint64_t host_bytes_left(const gmine_context *context);

/* madvise() for the pages that hold these bytes. It is only a hint, so it cannot fail. */
void host_advise(const void *start, uint64_t bytes, int advice);

/* A hint before memory is first written, which saves a fault for each page. */
void host_take_pages(void *start, uint64_t bytes);

/* Whether a test has asked for this allocation to fail. */
bool allocation_must_fail(gmine_context *context);

END_C_LINKAGE
