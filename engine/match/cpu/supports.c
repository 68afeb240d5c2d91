/* Searches for support with one thread to a word of a domain. */
#include "engine/match/supports.h"

#include "engine/runtime/cpu/tasks.h"

enum { WORDS_PER_THREAD = 64 };

static gmine_status worker(task_claim *claim, void *shared)
{
    const support_round *round = shared;
    word_search state = {0};
    for (uint64_t task = 0; next_task(claim, &task);) {
        uint64_t index = segment_of(round->starts, round->search_count, task);
        const support_search *search = &round->searches[index];
        word_search_start(&state, search, &round->bits, (uint32_t)(task - round->starts[index]));
        while (word_search_step(&state, &round->graph, search, &round->bits) && !tasks_stopped(claim)) {
        }
    }
    return GMINE_OK;
}

gmine_status cpu_search_supports(const gmine_graph *graph, const support_round *plan, work_unit work,
                                 result_sink sink)
{
    (void)graph;
    support_round round = *plan;
    RETURN_IF_FAILED(run_tasks(work, "finding frequent patterns", round.starts[round.search_count],
                               WORDS_PER_THREAD, worker, &round));
    for (size_t i = 0; i < round.domain_count; i++) {
        sink.counts[i] = domain_size(round.bits.found, &round.domains[i]);
    }
    return GMINE_OK;
}
