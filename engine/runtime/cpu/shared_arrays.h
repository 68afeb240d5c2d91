/* Arrays that all threads fill or read together. */
#pragma once

#include "engine/runtime/work.h"

/* Has each thread fault in pages of its own, for a block that is still all zeros. Threads that work side by
 * side would otherwise all wait for the same huge page, one page after another. */
gmine_status touch_pages(work_unit work, void *block, uint64_t bytes);

/* Turns lengths into offsets. Writes `count` + 1 sums, of which the first is 0. */
void running_sums(const gmine_context *context, const uint32_t *values, uint64_t count, uint64_t *sums);

/* 0 if there are none. */
uint32_t largest_of(const gmine_context *context, const uint32_t *values, uint32_t count);
