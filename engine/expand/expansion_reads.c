#include "engine/expand/expansion_reads.h"

/* A step takes its candidates from the lists of the vertices so far, and looks each up in the others. */
void follow_expansion_path(const void *job, const csr_view *graph, read_sample *sample)
{
    const expansion_program *program = job;
    uint32_t vertices[MAX_LEVELS] = {graph->neighbours[sample_below(sample, 2 * graph->edge_count)]};
    double times = 1.0 / degree_of(graph, vertices[0]);
    uint64_t candidates = 0;
    for (unsigned size = 1; size < min_u32(program->step_count, MAX_LEVELS); size++) {
        const expansion_step *step = &program->steps[size - 1];
        if (step->labelled && graph->labels[vertices[size - 1]] != step->label) {
            return;
        }
        candidates += degree_of(graph, vertices[size - 1]);
        uint64_t place = sample_below(sample, candidates);
        for (unsigned i = 0; i < size; i++) {
            uint32_t degree = degree_of(graph, vertices[i]);
            note_list_reads(sample, vertices[i], times);
            if (program->steps[size].directed) {
                note_reads(sample, graph->directions + graph->offsets[vertices[i]], degree, times);
            }
            vertices[size] =
                place < degree ? graph->neighbours[graph->offsets[vertices[i]] + place] : vertices[size];
            place -= degree;
        }
        times *= (double)candidates;
        if (program->by_labels || program->steps[size].labelled) {
            note_reads(sample, graph->labels + vertices[size], sizeof *graph->labels, times);
        }
    }
}
