#include "graph.h"

uint32_t first_rank_of_degree(const graph_facts *facts, uint64_t degree)
{
    uint32_t run = 0;
    while (run < facts->degree_run_count && facts->degree_runs[run].degree < degree) {
        run++;
    }
    return facts->degree_runs[run].first;
}
