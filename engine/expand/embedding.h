/* The rows of the embedding table, and an embedding read back from them. Both back ends run this code. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/pattern_id.h"

/* A first vertex, and then every edge of a complete graph on 8. */
enum { MAX_LEVELS = 29 };

/* The edges among an embedding's vertices. Each pair of positions i < j has the two ARC_ bits as seen from i,
 * both set where direction is ignored. Pairs are ordered by j, so a shape grows only at its top. */
typedef uint64_t shape_bits;

HOST_DEVICE unsigned shape_shift(unsigned earlier, unsigned later)
{
    return later * (later - 1) + 2 * earlier;
}

HOST_DEVICE unsigned shape_link(shape_bits shape, unsigned a, unsigned b)
{
    return (unsigned)(shape >> shape_shift(min_u32(a, b), max_u32(a, b))) & 3U;
}

/* Embeddings are connected, so the last vertex has a bit. */
HOST_DEVICE unsigned shape_size(shape_bits shape)
{
    unsigned size = 1;
    while (size < MAX_PATTERN_SIZE && shape >> shape_shift(0, size)) {
        size++;
    }
    return size;
}

/* As in a pattern_id. */
HOST_DEVICE uint64_t shape_arcs(shape_bits shape)
{
    uint64_t arcs = 0;
    for (unsigned later = 1; shape; later++) {
        for (unsigned earlier = 0; earlier < later; earlier++, shape >>= 2) {
            arcs |= (shape & ARC_FORWARD ? arc_bit(earlier, later) : 0) |
                    (shape & ARC_BACKWARD ? arc_bit(later, earlier) : 0);
        }
    }
    return arcs;
}

/* What one step added to its parent: a vertex, or an edge from position `from` that ends at the vertex. */
typedef struct {
    uint64_t parent;
    shape_bits shape; /* Of the whole embedding. */
    uint32_t vertex;
    uint8_t position;
    uint8_t from;
} embedding_row;

typedef struct {
    embedding_row *rows[MAX_LEVELS];
} table_view;

/* One vertex of an embedding, with the part of its list from which candidates come. */
typedef struct {
    uint64_t list;  /* Where its neighbours start. */
    uint64_t least; /* The lowest vertex, or packed edge, that may join here first. */
    uint32_t vertex, degree;
    uint32_t first, count;
} embedded_vertex;

typedef struct {
    embedded_vertex *at; /* The caller provides `size` of them. */
    shape_bits shape;
    uint8_t size;
    uint8_t read;   /* The positions whose lists give candidates. */
    uint8_t unread; /* A position whose candidates are counted without reading them, or MAX_PATTERN_SIZE. */
} embedding;

/* Fills in the shape, the size and the vertices. */
HOST_DEVICE void embedding_load(embedding *loaded, const table_view *table, unsigned level, uint64_t index)
{
    loaded->shape = table->rows[level][index].shape;
    loaded->size = (uint8_t)shape_size(loaded->shape);
    for (unsigned above = level + 1; above; above--) {
        const embedding_row *row = &table->rows[above - 1][index];
        loaded->at[row->position].vertex = row->vertex;
        index = row->parent;
    }
}

/* Embeddings as users see them: `width` vertices to a row, padded with NO_VERTEX. */
typedef struct {
    uint64_t count;
    unsigned width;
    uint32_t *vertices;
    uint64_t *arcs;
    uint8_t *valid;
} flat_rows;

HOST_DEVICE void flatten_row(const flat_rows *flat, const table_view *table, unsigned level, uint64_t index)
{
    embedded_vertex at[MAX_PATTERN_SIZE] = {{0, 0, 0, 0, 0, 0}};
    embedding loaded = {at, 0, 0, 0, 0};
    embedding_load(&loaded, table, level, index);
    for (unsigned position = 0; position < flat->width; position++) {
        flat->vertices[index * flat->width + position] =
            position < loaded.size ? at[position].vertex : NO_VERTEX;
    }
    flat->arcs[index] = shape_arcs(loaded.shape);
    flat->valid[index] = 1;
}
