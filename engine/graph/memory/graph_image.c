#include "engine/graph/memory/graph_image.h"

#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { PART_BYTES = 16 << 20 };

static void drop_pages(void *start, uint64_t first, uint64_t end)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    (void)madvise((char *)start + first * page, (end - first) * page, MADV_DONTNEED);
}

void graph_image_drop_from(graph_image *image, const void *first)
{
    uint64_t page = (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t kept = round_up((uint64_t)((const char *)first - image->start), page);
    if (kept >= image->mapped_bytes) {
        return;
    }
    char *start = image->start + kept;
    uint64_t bytes = image->mapped_bytes - kept;
    /* One thread would take longer to unmap the pages than all took to check them. */
    run_ranges(image->context->pool, divide_up(bytes, page), PART_BYTES / page, drop_pages, start);
    (void)munmap(start, bytes);
    image->mapped_bytes = kept;
    uint64_t refund = image->charged_bytes - min_u64(image->charged_bytes, kept);
    host_refund(image->context, refund);
    image->charged_bytes -= refund;
}

void graph_image_evict(const graph_image *image, const void *start, uint64_t bytes)
{
    if (image && image->uncharged_bytes && (uintptr_t)start - (uintptr_t)image->start < image->mapped_bytes) {
        host_advise(start, bytes, MADV_DONTNEED);
    }
}

void graph_image_evict_all(const graph_image *image)
{
    if (image) {
        graph_image_evict(image, image->start, image->mapped_bytes);
    }
}

gmine_status graph_image_charge_in_full(graph_image *image)
{
    if (!image || !image->uncharged_bytes) {
        return GMINE_OK;
    }
    if (host_charge(image->context, image->uncharged_bytes) != GMINE_OK) {
        return SET_ERROR(
            image->context, GMINE_ERROR_MEMORY,
            "out of host memory: this job needs all %" PRIu64 " bytes of the .gmg file at once, and "
            "memory.host_budget leaves %" PRIu64 "; cliques and censuses of up to 4 vertices need less",
            image->uncharged_bytes, host_bytes_left(image->context));
    }
    image->charged_bytes += image->uncharged_bytes;
    image->uncharged_bytes = 0;
    return GMINE_OK;
}

void graph_image_free(graph_image *image)
{
    if (!image) {
        return;
    }
    if (image->start) {
        (void)munmap(image->start, image->mapped_bytes);
    }
    host_refund(image->context, image->charged_bytes);
    host_free(image->labels);
    name_table_free(&image->label_names);
    host_free(image);
}
