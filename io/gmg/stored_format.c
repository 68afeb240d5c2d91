#include "io/gmg/stored_format.h"

#include <sys/mman.h>
#include <zlib.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

/* Fuzzers must reach a second block. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { BLOCK_BYTES = 512 };
#else
enum { BLOCK_BYTES = 2 << 20 };
#endif

static uint64_t value_bytes(const stored_names *names)
{
    return names->kind == NAMES_CONSECUTIVE ? 0 : names->count * sizeof(uint64_t);
}

stored_layout stored_layout_of(const stored_header *header, const stored_columns *columns)
{
    uint64_t vertices = header->vertex_count;
    uint64_t edges = header->edge_count;
    uint64_t events = stored_event_count(header, columns);
    stored_layout layout = {
        .bytes = {[SECTION_COLUMNS] = header->version > 1 ? sizeof *columns : 0,
                  [SECTION_IDS] = value_bytes(&header->ids),
                  [SECTION_ID_TEXT] = header->ids.text_bytes,
                  [SECTION_LABEL_NAMES] = value_bytes(&header->labels),
                  [SECTION_LABEL_TEXT] = header->labels.text_bytes,
                  [SECTION_LABELS] = header->labels.count ? vertices * sizeof(uint32_t) : 0,
                  [SECTION_EDGE_LABEL_NAMES] = value_bytes(&columns->edge_labels),
                  [SECTION_EDGE_LABEL_TEXT] = columns->edge_labels.text_bytes,
                  [SECTION_EDGE_LABEL_STARTS] =
                      columns->edge_labels.count ? (edges + 1) * sizeof(uint64_t) : 0,
                  [SECTION_EDGE_LABEL_ITEMS] = columns->edge_label_items * sizeof(uint32_t),
                  [SECTION_GRAPH_NAMES] = value_bytes(&columns->graphs),
                  [SECTION_GRAPH_TEXT] = columns->graphs.text_bytes,
                  [SECTION_FIRST_SLOTS] =
                      columns->graphs.count ? (columns->graphs.count + (uint64_t)1) * sizeof(uint64_t) : 0,
                  [SECTION_EVENT_ENDS] = events * sizeof(packed_edge),
                  [SECTION_EVENT_TICKS] = events * sizeof(uint64_t),
                  [SECTION_EVENT_HIGH_TICKS] =
                      columns->times.flags & STORED_WIDE_TICKS ? events * sizeof(uint64_t) : 0,
                  [SECTION_EVENT_LABELS] = columns->edge_labels.count ? events * sizeof(uint32_t) : 0,
                  [SECTION_SLOTS] = vertices * sizeof(uint32_t),
                  [SECTION_OFFSETS] = (vertices + 1) * sizeof(uint64_t),
                  [SECTION_OUT_OFFSETS] = (vertices + 1) * sizeof(uint64_t),
                  [SECTION_OUT_NEIGHBOURS] = edges * sizeof(uint32_t),
                  [SECTION_NEIGHBOURS] = 2 * edges * sizeof(uint32_t),
                  [SECTION_DIRECTIONS] = header->flags & STORED_DIRECTED ? 2 * edges : 0},
        .file_bytes = round_up(sizeof *header, STORED_ALIGNMENT),
    };
    for (stored_section section = 0; section < SECTION_COUNT; section++) {
        layout.starts[section] = layout.file_bytes;
        layout.file_bytes += round_up(layout.bytes[section], STORED_ALIGNMENT);
    }
    return layout;
}

uint32_t header_checksum_of(const stored_header *header)
{
    return (uint32_t)crc32(0, (const Bytef *)header, offsetof(stored_header, header_checksum));
}

uint32_t columns_checksum_of(const stored_columns *columns)
{
    return (uint32_t)crc32(0, (const Bytef *)columns, offsetof(stored_columns, checksum));
}

typedef struct {
    const Bytef *bytes;
    uint64_t length, block_count;
    uint32_t *checksums;
} summed_blocks;

static uInt block_length(const summed_blocks *blocks, uint64_t block)
{
    return (uInt)min_u64(BLOCK_BYTES, blocks->length - block * BLOCK_BYTES);
}

static gmine_status sum_blocks(task_claim *claim, void *job)
{
    summed_blocks *blocks = job;
    for (uint64_t task = 0; !poll_tasks(claim) && next_task(claim, &task);) {
        /* Tasks count down, and a disk reads ahead. */
        uint64_t block = blocks->block_count - 1 - task;
        const Bytef *start = blocks->bytes + block * BLOCK_BYTES;
#ifdef MADV_POPULATE_READ
        host_advise(start, block_length(blocks, block), MADV_POPULATE_READ);
#endif
        blocks->checksums[block] = (uint32_t)crc32(0, start, block_length(blocks, block));
    }
    return GMINE_OK;
}

gmine_status extend_checksum(work_unit work, const char *stage, const void *bytes, uint64_t length,
                             uint32_t *checksum)
{
    summed_blocks blocks = {bytes, length, divide_up(length, BLOCK_BYTES), NULL};
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, blocks.checksums, blocks.block_count));
    gmine_status status = run_tasks(work, stage, blocks.block_count, 1, sum_blocks, &blocks);
    for (uint64_t block = 0; block < blocks.block_count; block++) {
        *checksum = (uint32_t)crc32_combine(*checksum, blocks.checksums[block], block_length(&blocks, block));
    }
    host_free(blocks.checksums);
    return status;
}
