/* Lists cliques. Each leaf of the pivoting search stands for all that hold its held vertices and some of its
 * pivots, and only the host spells those out. */
#include "engine/jobs/cliques/tracking.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

enum { CLIQUES_BETWEEN_FLUSHES = 2048 };

typedef struct {
    const running_job *job;
    clique_request request;
    const clique_consumer *consumer;
    uint64_t listed;
    bool is_complete;        /* The last row that was wanted has gone out. */
    uint32_t *slots, *picks; /* Room for a largest clique. */
} listing;

static bool is_sated(const listing *list)
{
    return list->consumer->limit && list->listed == list->consumer->limit;
}

static gmine_status flush(listing *list)
{
    RETURN_IF_FAILED(list->consumer->flush(list->consumer->state));
    list->is_complete = is_sated(list);
    return list->is_complete ? GMINE_CANCELLED : work_progress(list->job->work, "listing", 0);
}

/* Steps through the rising choices among so many. Returns false after the last. */
static bool next_picks(uint32_t *picks, uint32_t count, uint32_t choices)
{
    uint32_t moved = count;
    while (moved && picks[moved - 1] == choices - (count - moved) - 1) {
        moved--;
    }
    for (uint32_t i = moved; moved && i <= count; i++) {
        picks[i - 1] = (i == moved ? picks[i - 1] : picks[i - 2]) + 1;
    }
    return moved;
}

static gmine_status list_size(listing *list, const uint32_t *vertices, uint32_t held, uint32_t pivots,
                              uint32_t size)
{
    const uint32_t *slot_of = list->job->graph->slots;
    for (uint32_t i = 0; i < size - held; i++) {
        list->picks[i] = i;
    }
    do {
        for (uint32_t i = 0; i < size; i++) {
            list->slots[i] = slot_of[vertices[i < held ? i : held + list->picks[i - held]]];
        }
        sort_u32(list->slots, size);
        RETURN_IF_FAILED(list->consumer->take(list->consumer->state, list->slots, size));
        list->listed++;
        RETURN_IF_FAILED(list->listed % CLIQUES_BETWEEN_FLUSHES && !is_sated(list) ? GMINE_OK : flush(list));
    } while (next_picks(list->picks, size - held, pivots));
    return GMINE_OK;
}

static gmine_status take_records(void *state, const uint32_t *record, uint64_t word_count)
{
    listing *list = state;
    for (const uint32_t *end = record + word_count; record < end;
         record += LEAF_RECORD_HEADER + record[0] + record[1]) {
        uint32_t held = record[0];
        uint32_t largest = min_u32(list->request.max_size, held + record[1]);
        for (uint32_t size = max_u32(max_u32(list->request.min_size, 2), held); size <= largest; size++) {
            RETURN_IF_FAILED(list_size(list, record + LEAF_RECORD_HEADER, held, record[1], size));
        }
    }
    return flush(list);
}

gmine_status list_cliques(running_job *job, clique_request request, const clique_consumer *consumer)
{
    const graph_facts *facts = &job->graph->facts;
    leaf_layout layout = tracking_layout(facts, request, CLIQUE_ROWS);
    listing list = {.job = job, .request = request, .consumer = consumer};
    result_sink sink = {.take_embeddings = take_records,
                        .embeddings_wanted = consumer->limit ? consumer->limit : UINT64_MAX,
                        .state = &list};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->work.context, list.slots, 2 * (uint64_t)layout.pivot_limit));
    list.picks = list.slots + layout.pivot_limit;
    for (uint32_t vertex = 0; vertex < lone_vertices(facts, request); vertex++) {
        TRY(list_size(&list, &vertex, 1, 0, 1));
    }
    TRY(flush(&list));
    TRY(layout.min_size <= layout.max_size ? count_cliques_by_pivoting(job->graph, &layout, job->work, sink)
                                           : GMINE_OK);
done:
    host_free(list.slots);
    return status == GMINE_CANCELLED && list.is_complete && !context_cancelled(job->work.context) ? GMINE_OK
                                                                                                  : status;
}
