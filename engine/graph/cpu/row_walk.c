#include "engine/graph/cpu/row_walk.h"

#include "engine/runtime/cpu/tasks.h"
#include "prims/integers.h"

enum { ROWS_PER_PIECE = 1 << 16, PARTS_PER_THREAD = 4 };

typedef struct {
    const edge_list *edges;
    uint64_t rows_per_part;
    row_visitor visit;
    void *job;
} row_walk;

unsigned row_part_count(const gmine_context *context, const edge_list *edges)
{
    return (unsigned)min_u64(edge_list_rows(edges) / ROWS_PER_PIECE + 1,
                             (uint64_t)PARTS_PER_THREAD * context_threads(context));
}

static gmine_status part_worker(task_claim *claim, void *shared)
{
    const row_walk *walk = shared;
    for (uint64_t part = 0; next_task(claim, &part);) {
        uint64_t row = part * walk->rows_per_part;
        uint64_t end = row + walk->rows_per_part;
        uint64_t block_start = 0;
        for (size_t i = 0; i < walk->edges->block_count; i++) {
            edge_block block = walk->edges->blocks[i];
            uint64_t stop = min_u64(end, block_start + block.count);
            while (row < stop && !poll_tasks(claim)) {
                uint64_t count = min_u64(stop - row, ROWS_PER_PIECE);
                walk->visit(walk->job, (unsigned)part, block.rows + (row - block_start), count);
                row += count;
            }
            block_start += block.count;
        }
    }
    return GMINE_OK;
}

gmine_status walk_rows(work_unit work, const edge_list *edges, unsigned part_count, row_visitor visit,
                       void *job)
{
    row_walk walk = {edges, divide_up(edge_list_rows(edges), part_count), visit, job};
    return run_tasks(work, BUILD_STAGE, part_count, 1, part_worker, &walk);
}
