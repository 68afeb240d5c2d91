#include "engine/runtime/host_memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "prims/atomics.h"
#include "prims/integers.h"

enum { BLOCK_ALIGNMENT = 64 };

/* Larger blocks are mapped: they get huge pages, and freeing them really returns them. AddressSanitizer
 * watches only the heap. */
#ifdef __SANITIZE_ADDRESS__
static const uint64_t smallest_mapped_block = (uint64_t)1 << 30;
#else
static const uint64_t smallest_mapped_block = (uint64_t)1 << 20;
#endif

typedef struct {
    _Alignas(BLOCK_ALIGNMENT) gmine_context *context;
    uint64_t bytes; /* With this header. */
    bool mapped;
} block_header;

static uint64_t host_budget(const gmine_context *context)
{
    return context->settings.host_budget ? context->settings.host_budget : context->limits.bytes / 10 * 9;
}

uint64_t host_bytes_left(const gmine_context *context)
{
    uint64_t budget = host_budget(context);
    return budget - min_u64(budget, __atomic_load_n(&context->host_bytes, __ATOMIC_RELAXED));
}

bool allocation_must_fail(gmine_context *context)
{
    uint64_t left = __atomic_load_n(&context->failing_allocation, __ATOMIC_RELAXED);
    while (left && !__atomic_compare_exchange_n(&context->failing_allocation, &left, left - 1, true,
                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
    return left == 1;
}

gmine_status host_charge(gmine_context *context, uint64_t bytes)
{
    uint64_t budget = host_budget(context);
    uint64_t held = __atomic_load_n(&context->host_bytes, __ATOMIC_RELAXED);
    do {
        if (bytes > budget || held > budget - bytes) {
            return SET_ERROR(context, GMINE_ERROR_MEMORY,
                             "out of host memory: %" PRIu64 " bytes are needed beside the %" PRIu64
                             " in use, and memory.host_budget allows %" PRIu64,
                             bytes, held, budget);
        }
    } while (!__atomic_compare_exchange_n(&context->host_bytes, &held, held + bytes, true, __ATOMIC_RELAXED,
                                          __ATOMIC_RELAXED));
    atomic_raise_u64(&context->peak_host_bytes, held + bytes);
    return GMINE_OK;
}

void host_refund(gmine_context *context, uint64_t bytes)
{
    __atomic_sub_fetch(&context->host_bytes, bytes, __ATOMIC_RELAXED);
}

/* Absurd sizes come out as a size that no budget allows. */
static uint64_t block_bytes(uint64_t count, size_t item_size)
{
    uint64_t bytes = 0;
    if (__builtin_mul_overflow(count, item_size, &bytes) || bytes > INT64_MAX) {
        return INT64_MAX;
    }
    return bytes + sizeof(block_header);
}

static void *refused_by_system(gmine_context *context, uint64_t bytes)
{
    host_refund(context, bytes);
    context_set_message(context, "out of host memory: the system refused %" PRIu64 " bytes", bytes);
    return NULL;
}

static void *take_zeroed(uint64_t bytes, bool mapped)
{
    void *start = NULL;
    if (!mapped) {
        return posix_memalign(&start, BLOCK_ALIGNMENT, bytes) ? NULL : memset(start, 0, bytes);
    }
    start = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    (void)madvise(start, bytes, MADV_HUGEPAGE);
    return start;
}

void *host_allocate(gmine_context *context, uint64_t count, size_t item_size)
{
    uint64_t bytes = block_bytes(count, item_size);
    if (host_charge(context, bytes)) {
        return NULL;
    }
    bool mapped = bytes >= smallest_mapped_block;
    block_header *header = allocation_must_fail(context) ? NULL : take_zeroed(bytes, mapped);
    if (!header) {
        return refused_by_system(context, bytes);
    }
    *header = (block_header){context, bytes, mapped};
    return header + 1;
}

/* Moves pages instead of copying them, so the old and new block never exist side by side. */
static void *remap(block_header *header, uint64_t bytes)
{
    gmine_context *context = header->context;
    uint64_t old_bytes = header->bytes;
    uint64_t added = bytes - min_u64(bytes, old_bytes);
    if (host_charge(context, added)) {
        return NULL;
    }
    header = allocation_must_fail(context) ? MAP_FAILED : mremap(header, old_bytes, bytes, MREMAP_MAYMOVE);
    if (header == MAP_FAILED) {
        return refused_by_system(context, added);
    }
    /* The last kept page may hold bytes from before an earlier shrink. */
    uint64_t page_end = round_up(old_bytes, (uint64_t)sysconf(_SC_PAGESIZE));
    if (added) {
        memset((char *)header + old_bytes, 0, min_u64(bytes, page_end) - old_bytes);
    }
    host_refund(context, old_bytes + added - bytes);
    header->bytes = bytes;
    return header + 1;
}

void *host_resize(gmine_context *context, void *block, uint64_t count, size_t item_size)
{
    block_header *header = block ? (block_header *)block - 1 : NULL;
    uint64_t bytes = block_bytes(count, item_size);
    if (header && header->mapped) {
        return remap(header, bytes);
    }
    void *resized = host_allocate(context, count, item_size);
    if (resized && header) {
        memcpy(resized, block, min_u64(bytes, header->bytes) - sizeof *header);
        host_free(block);
    }
    return resized;
}

gmine_status host_resize_at(gmine_context *context, void *pointer_address, uint64_t count, size_t item_size)
{
    void *block = NULL;
    memcpy((void *)&block, pointer_address, sizeof block);
    block = host_resize(context, block, count, item_size);
    if (!block) {
        return GMINE_ERROR_MEMORY;
    }
    memcpy(pointer_address, (const void *)&block, sizeof block);
    return GMINE_OK;
}

void host_free(void *block)
{
    if (!block) {
        return;
    }
    block_header *header = (block_header *)block - 1;
    host_refund(header->context, header->bytes);
    if (header->mapped) {
        (void)munmap(header, header->bytes);
    } else {
        free(header);
    }
}

void host_advise(const void *start, uint64_t bytes, int advice)
{
    uintptr_t lead = (uintptr_t)start % (uintptr_t)sysconf(_SC_PAGESIZE);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the page starts outside the object. */
    (void)madvise((void *)((uintptr_t)start - lead), lead + bytes, advice);
}

void host_take_pages(void *start, uint64_t bytes)
{
    enum { BYTES_WORTH_A_CALL = 64 << 10, POPULATE_WRITE = 23 /* Older headers lack its name. */ };
    if (bytes > BYTES_WORTH_A_CALL) {
        host_advise(start, bytes, POPULATE_WRITE);
    }
}

gmine_status host_grow_at(gmine_context *context, void *pointer_address, uint64_t *capacity, uint64_t count,
                          size_t item_size)
{
    if (count > *capacity) {
        uint64_t larger = max_u64(count, 2 * *capacity + 64);
        RETURN_IF_FAILED(host_resize_at(context, pointer_address, larger, item_size));
        *capacity = larger;
    }
    return GMINE_OK;
}
