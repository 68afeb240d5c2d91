/* What an embedding is counted under, before any canonical form is taken.
 *
 * A whole pattern_id is slow to hash and compare. Where the shape and the labels fit one word together, that
 * word stands in for it in the small caches that take most additions. */
#pragma once

#include "engine/expand/embedding.h"

typedef struct {
    bool labelled;
    bool fits_a_word;
    unsigned shape_width;
    unsigned label_width;
} pattern_coding;

static inline pattern_coding pattern_coding_for(unsigned most_vertices, uint32_t label_count)
{
    unsigned shape_width = shape_shift(0, most_vertices);
    unsigned label_width = label_count ? bit_width(label_count - 1) : 0;
    pattern_coding coding = {label_count > 0, shape_width + most_vertices * label_width < 64, shape_width,
                             label_width};
    return coding;
}

/* The labels of an embedding's own vertices, as they stand in the code of each extension. */
HOST_DEVICE uint64_t label_code(const pattern_coding *coding, const csr_view *graph, const embedding *e)
{
    uint64_t code = 0;
    for (unsigned p = 0; p < e->size && coding->labelled && coding->fits_a_word; p++) {
        code |= (uint64_t)graph->labels[e->at[p].vertex] << (coding->shape_width + p * coding->label_width);
    }
    return code;
}

/* `position` is that of `vertex`. If the embedding has it already, its label is simply set again. */
HOST_DEVICE uint64_t pattern_code(const pattern_coding *coding, const csr_view *graph, uint64_t labels,
                                  shape_bits shape, unsigned position, uint32_t vertex)
{
    uint64_t label = coding->labelled ? graph->labels[vertex] : 0;
    return shape | labels | label << (coding->shape_width + position * coding->label_width);
}

HOST_DEVICE pattern_id pattern_of_code(const pattern_coding *coding, uint64_t code)
{
    shape_bits shape = code & (((uint64_t)1 << coding->shape_width) - 1);
    pattern_id pattern = {shape_arcs(shape), {0}, shape_size(shape)};
    code >>= coding->shape_width;
    for (unsigned p = 0; p < MAX_PATTERN_SIZE; p++, code >>= coding->label_width) {
        pattern.labels[p] = (uint32_t)(code & (((uint64_t)1 << coding->label_width) - 1));
    }
    return pattern;
}

/* For labels too wide for a code. */
HOST_DEVICE pattern_id labelled_pattern(const csr_view *graph, const embedding *e, shape_bits shape,
                                        uint32_t vertex)
{
    pattern_id pattern = {shape_arcs(shape), {0}, shape_size(shape)};
    for (unsigned p = 0; p < MAX_PATTERN_SIZE; p++) {
        if (p < pattern.size) {
            pattern.labels[p] = graph->labels[p < e->size ? e->at[p].vertex : vertex];
        }
    }
    return pattern;
}
