#include "engine/expand/expansion_reads.h"

/* Each list is trimmed by a search, and its candidates are read. */
static void note_lists(read_sample *sample, const csr_view *graph, const embedding *parent, bool directed,
                       double times)
{
    for (const embedded_vertex *at = parent->at; at < parent->at + parent->size; at++) {
        const uint32_t *list = graph->neighbours + at->list;
        note_reads(sample, graph->offsets + at->vertex, 1, times);
        note_searches(sample, list, at->degree, times);
        note_reads(sample, list + at->first, at->count * sizeof *list, times);
        if (directed) {
            note_reads(sample, graph->directions + at->list + at->first, at->count, times);
        }
    }
}

/* As sibling_pass.h reads a candidate. */
static void note_sibling(read_sample *sample, const csr_view *graph, uint32_t vertex, double times)
{
    note_reads(sample, graph->offsets + vertex, 1, times);
    note_reads(sample, graph->out_offsets + vertex, 1, times);
    note_reads(sample, graph->out_neighbours + graph->out_offsets[vertex],
               out_degree_of(graph, vertex) * sizeof *graph->out_neighbours, times);
    note_searches(sample, graph->neighbours + graph->offsets[vertex], in_degree_of(graph, vertex), times);
}

/* The path is a table with one row at each level. */
void follow_expansion_path(const void *job, const csr_view *graph, read_sample *sample)
{
    const expansion_outline *outline = job;
    embedding_row rows[MAX_LEVELS];
    table_view table = {0};
    double times = 0;
    bool is_valid = write_start(graph, outline->steps, sample_root(sample, &times), rows);
    for (unsigned level = 1; is_valid && level < min_u32(outline->step_count, MAX_LEVELS); level++) {
        const expansion_step *step = &outline->steps[level];
        embedded_vertex at[MAX_PATTERN_SIZE] = {0};
        embedding parent = {.at = at};
        table.rows[level - 1] = &rows[level - 1];
        uint64_t candidates =
            embedding_prepare(&parent, graph, &table, level - 1, 0, step) - has_free_candidate(step);
        note_lists(sample, graph, &parent, step->directed, times);
        if (!candidates) {
            return;
        }
        times *= (double)candidates;
        is_valid = write_candidate(&parent, graph, step, 0, sample_below(sample, candidates), &rows[level]);
        if (outline->pairs_siblings && level + 2 == outline->step_count) {
            note_sibling(sample, graph, rows[level].vertex, times);
            return;
        }
        /* The candidate is looked up in the other lists. */
        for (unsigned position = 0; position < parent.size; position++) {
            note_searches(sample, graph->neighbours + at[position].list, at[position].degree,
                          position == rows[level].from ? 0 : times);
        }
        if (outline->reads_labels || step->labelled) {
            note_reads(sample, graph->labels + rows[level].vertex, 1, times);
        }
    }
}
