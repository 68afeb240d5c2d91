#include "engine/jobs/frequent/frequent_growth.h"

#include <string.h>

#include "engine/pattern/canonical.h"
#include "engine/runtime/host_memory.h"

static const char stage[] = "finding frequent patterns";

static gmine_status add_canonical(gmine_context *context, pattern_tally *tally, pattern_id pattern)
{
    pattern = pattern_canonical(&pattern);
    return tally_add(context, tally, &pattern, 0);
}

/* `holders` counts by label, and is zero before and after. Lists are grouped, so each label is one run. */
static gmine_status add_edges_of_label(gmine_context *context, const label_index *by_label, uint32_t label,
                                       uint64_t min_support, uint32_t *holders, uint32_t *touched,
                                       pattern_tally *candidates)
{
    const label_ordered_csr *graph = &by_label->graph;
    uint32_t touched_count = 0;
    for (uint32_t vertex = by_label->starts[label]; vertex < by_label->starts[label + 1]; vertex++) {
        uint32_t run_end = by_label->starts[label];
        for (uint64_t place = graph->offsets[vertex]; place < graph->offsets[vertex + 1]; place++) {
            if (graph->neighbours[place] >= run_end) {
                uint32_t other = lower_bound_in_list(by_label->starts, by_label->label_count,
                                                     graph->neighbours[place] + 1) -
                                 1;
                run_end = by_label->starts[other + 1];
                touched[touched_count] = other;
                touched_count += !holders[other]++;
            }
        }
    }
    for (uint32_t i = 0; i < touched_count; i++) {
        pattern_id edge = {edge_bits(0, 1), {label, touched[i]}, 2};
        RETURN_IF_FAILED(holders[touched[i]] >= min_support ? add_canonical(context, candidates, edge)
                                                            : GMINE_OK);
        holders[touched[i]] = 0;
    }
    return context_progress(context, stage, 0);
}

gmine_status first_candidates(gmine_context *context, const label_index *by_label, uint64_t min_support,
                              pattern_tally *candidates)
{
    uint32_t *holders = NULL;
    uint32_t *touched = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, holders, by_label->label_count));
    TRY(HOST_ALLOCATE(context, touched, (uint64_t)by_label->label_count + 1));
    for (uint32_t label = 0; label < by_label->label_count; label++) {
        TRY(add_edges_of_label(context, by_label, label, min_support, holders, touched, candidates));
    }
done:
    host_free(holders);
    host_free(touched);
    return status;
}

/* The pattern without one edge, and without a vertex that only it held. Vertex i of the canonical result is
 * vertex origins[i] of the pattern. Its size is 0 if it falls apart. */
static pattern_id without_edge(const pattern_id *pattern, unsigned arc, uint8_t origins[MAX_PATTERN_SIZE])
{
    pattern_id sparser = *pattern;
    sparser.arcs &= ~edge_bits(arc / 8, arc % 8);
    uint8_t kept[MAX_PATTERN_SIZE] = {0};
    unsigned size = 0;
    for (unsigned v = 0; v < pattern->size; v++) {
        kept[size] = (uint8_t)v;
        size += arcs_from(sparser.arcs, v) != 0;
    }
    sparser = pattern_renumbered(&sparser, kept, size);
    if (!size || !pattern_is_connected(sparser.arcs, all_vertices(&sparser))) {
        return (pattern_id){0};
    }
    sparser = pattern_canonical_order(&sparser, origins);
    for (unsigned i = 0; i < size; i++) {
        origins[i] = kept[origins[i]];
    }
    return sparser;
}

/* One arc of each edge. */
static uint64_t rising_arcs(const pattern_id *pattern)
{
    return pattern->arcs & 0x0080c0e0f0f8fcfeU;
}

static gmine_status consider(gmine_context *context, const domain_store *parents, pattern_id grown,
                             pattern_tally *candidates)
{
    grown = pattern_canonical(&grown);
    for (uint64_t left = tally_find(candidates, &grown) ? 0 : rising_arcs(&grown); left; left &= left - 1) {
        uint8_t origins[MAX_PATTERN_SIZE];
        pattern_id parent = without_edge(&grown, lowest_one(left), origins);
        if (parent.size && !domain_store_find(parents, &parent)) {
            return GMINE_OK;
        }
    }
    return tally_add(context, candidates, &grown, 0);
}

/* Adds the frequent edge at each vertex that has its first label. */
static gmine_status grow_by_edge(gmine_context *context, const domain_store *parents,
                                 const pattern_id *parent, uint32_t own_label, uint32_t other_label,
                                 pattern_tally *candidates)
{
    for (unsigned u = 0; u < parent->size; u++) {
        for (unsigned v = u + 1; parent->labels[u] == own_label && v <= parent->size && v < MAX_PATTERN_SIZE;
             v++) {
            if (v == parent->size || (parent->labels[v] == other_label && !(parent->arcs & arc_bit(u, v)))) {
                pattern_id grown = *parent;
                grown.arcs |= edge_bits(u, v);
                grown.labels[v] = other_label;
                grown.size += v == parent->size;
                RETURN_IF_FAILED(consider(context, parents, grown, candidates));
            }
        }
    }
    return GMINE_OK;
}

gmine_status grow_candidates(gmine_context *context, const domain_store *parents, const pattern_tally *edges,
                             pattern_tally *candidates)
{
    for (size_t row = 0; row < parents->patterns.row_count; row++) {
        const pattern_id *parent = &parents->patterns.rows[row].pattern;
        for (size_t i = 0; i < edges->row_count; i++) {
            const uint32_t *labels = edges->rows[i].pattern.labels;
            for (unsigned way = 0; way <= (labels[0] != labels[1]); way++) {
                RETURN_IF_FAILED(
                    grow_by_edge(context, parents, parent, labels[way], labels[1 - way], candidates));
            }
        }
        RETURN_IF_FAILED(context_progress(context, stage, 0));
    }
    return GMINE_OK;
}

static void inherit(const domain_store *parents, const pattern_id *pattern, const pattern_domains *domains,
                    uint32_t *bits)
{
    for (unsigned v = 0; v < pattern->size; v++) {
        const domain *d = &domains->of[v];
        memset(bits + d->first_word, 0xff, domain_words(d) * sizeof *bits);
        bits[d->first_word + domain_words(d) - 1] >>= (32 - d->vertex_count % 32) % 32;
    }
    for (uint64_t left = rising_arcs(pattern); left; left &= left - 1) {
        uint8_t origins[MAX_PATTERN_SIZE];
        pattern_id parent = without_edge(pattern, lowest_one(left), origins);
        const pattern_domains *inherited = parent.size ? domain_store_find(parents, &parent) : NULL;
        for (unsigned i = 0; inherited && i < parent.size; i++) {
            const domain *d = &domains->of[origins[i]];
            uint32_t *target = bits + d->first_word;
            const uint32_t *source = parents->bits + inherited->of[i].first_word;
            for (uint32_t word = 0, words = domain_words(d); word < words; word++) {
                target[word] &= source[word];
            }
        }
    }
}

void inherit_domains(gmine_context *context, const domain_store *parents, domain_store *batch)
{
#pragma omp parallel for num_threads(context_threads(context)) if (batch->word_count > 1 << 16)
    for (size_t row = 0; row < batch->patterns.row_count; row++) {
        inherit(parents, &batch->patterns.rows[row].pattern, &batch->domains[row], batch->bits);
    }
}
