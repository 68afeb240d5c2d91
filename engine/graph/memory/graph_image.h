/* The bytes of a stored graph, which its arrays and names point into. The lists lie last. */
#pragma once

#include "engine/graph/attributes/name_table.h"

typedef struct graph_image {
    gmine_context *context;
    char *start; /* Pages from mmap(). */
    uint64_t mapped_bytes;
    uint64_t charged_bytes;
    /* Of a mapped file that is too large for the host budget, whose pages are given back after each use. */
    uint64_t uncharged_bytes;
    /* Labels that replace the stored ones, in blocks of their own. */
    uint32_t *labels;
    name_table label_names;
} graph_image;

/* Gives back the whole pages from `first` on. */
void graph_image_drop_from(graph_image *image, const void *first);

/* These allow NULL. The first two give back pages if the image is not charged: all, or those of some bytes.
 */
void graph_image_evict_all(const graph_image *image);
void graph_image_evict(const graph_image *image, const void *start, uint64_t bytes);
gmine_status graph_image_charge_in_full(graph_image *image);
void graph_image_free(graph_image *image);
