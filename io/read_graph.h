/* The entrance to the readers: a file, or arrays in memory, becomes an edge list. */
#pragma once

#include <string.h>

#include "engine/graph/edge_list.h"

typedef enum {
    INPUT_AUTO,
    INPUT_EDGES,
    INPUT_MTX,
    INPUT_LG,
    INPUT_DIMACS,
    INPUT_METIS,
    INPUT_GRAPHML,
    INPUT_GEXF,
    INPUT_GML,
    INPUT_PAJEK,
    INPUT_GRAPH6
} input_format;
typedef enum { IDS_AUTO, IDS_NUMBER, IDS_TEXT } id_kind;

/* The words that users type, in the order of the enums, each list ending in NULL. */
extern const char *const input_format_names[];
extern const char *const id_kind_names[];

enum { MAX_CONDITIONS = 16 };

typedef struct {
    const char *items[MAX_CONDITIONS];
    size_t count;
} condition_texts;

/* Zeroed means the defaults. Strings are as the user typed them; the readers check them. */
typedef struct {
    input_format format;
    const char *columns; /* "A,B" or "A,B,WEIGHT": names, or numbers from 1. */
    uint64_t skip_lines;
    const char *delimiter; /* One character, or "tab", "\t" or "space". */
    const char *comment;   /* The characters that start a comment line; "" for none. */
    id_kind ids;
    bool bipartite;
    const char *encoding; /* A name that iconv knows. */
    bool has_min_weight;
    double min_weight;
    bool directed;             /* Weights are then summed for each direction apart. */
    const char *vertex_labels; /* A file of `id label` rows. */
    condition_texts keep;
    const char *vertices; /* A file that lists them. */
    const char *label_column, *default_label;
    const char *edge_labels; /* A column, or "none". */
    const char *graph_column;
    const char *time;    /* A column. */
    bool copy;           /* A .gmg file is read into memory, and not mapped. */
    uint64_t byte_limit; /* On the unpacked file; 0 for none. */
} input_options;

static inline const char *comment_marks(const input_options *options)
{
    return options->comment ? options->comment : "#%";
}

static inline bool reads_edge_labels(const input_options *options)
{
    return options->edge_labels && strcmp(options->edge_labels, "none") != 0;
}

/* The groups of options that a kind of source may take. */
enum {
    TAKES_TEXT = 1,
    TAKES_LIST = 2,
    TAKES_ATTRIBUTES = 4,
    TAKES_KEEP = 8, /* And --edge-labels: the rows have further columns. */
    TAKES_SIDES = 16,
    TAKES_VERTICES = 32
};

/* The flag of an option that is given and would have no effect, or NULL. It is refused, so that nobody trusts
 * it. */
const char *option_outside(const input_options *options, unsigned taken);

/* The path "-" is standard input. On failure `edges` is left empty. */
gmine_status read_graph(gmine_context *context, const char *path, const input_options *options,
                        edge_list *edges);

/* The same, unless the file is a .gmg: then `stored` gets its graph, built but not yet placed. The caller
 * frees that after a failure too. */
gmine_status read_any_graph(gmine_context *context, const char *path, const input_options *options,
                            edge_list *edges, gmine_graph **stored);

/* Refuses the options that do not apply to arrays. */
gmine_status check_array_options(gmine_context *context, const input_options *options);

/* `ends` holds the two ids of each row in turn. With a vertex_count the vertices are 0 to
 * vertex_count - 1; with 0 they are the ids that appear. */
gmine_status read_edge_array(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                             uint64_t vertex_count, const input_options *options, edge_list *edges);

/* Each array has a string for every vertex or row, or is NULL. */
typedef struct {
    uint64_t vertex_count;
    const char *const *ids;
    const char *const *labels;
    const char *const *edge_labels;
    uint64_t graph_count;           /* Of a collection. */
    const uint64_t *first_vertices; /* NULL for a single graph. */
    const char *const *graph_names;
    const int64_t *times; /* For events, either this or their texts. */
    const char *const *time_texts;
} given_names;

gmine_status read_named_edges(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                              given_names names, const input_options *options, edge_list *edges);

gmine_status read_csr_arrays(gmine_context *context, const uint64_t *offsets, const uint32_t *neighbours,
                             uint64_t vertex_count, const input_options *options, edge_list *edges);
