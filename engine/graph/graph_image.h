/* The bytes of a stored graph, which its arrays and names point into. The lists lie last. */
#pragma once

#include "engine/graph/name_table.h"

typedef struct graph_image {
    gmine_context *context;
    char *start; /* Pages from mmap(). */
    uint64_t mapped_bytes;
    uint64_t charged_bytes;
    /* Labels that replace the stored ones, in blocks of their own. */
    uint32_t *labels;
    name_table label_names;
} graph_image;

/* Gives back the whole pages from `first` on. */
void graph_image_drop_from(graph_image *image, const void *first);

/* NULL is allowed. */
void graph_image_free(graph_image *image);
