/* What the readers' tests share: a context that records messages, scratch files, and graphs as text. */
#pragma once

#include "io/read_graph.h"
#include "tests/support/testing.h"

typedef struct {
    gmine_context *context;
    char messages[4096]; /* "note: ..." and "warning: ..." lines from the last reading. */
    char folder[256];
    char path[512]; /* The last file written. */
    char labels_path[512], vertices_path[512];
    edge_list edges;
} reading;

/* cmocka's set-up and tear-down. The latter fails if any memory is still charged to the context. */
int start_reading_test(void **state);
int end_reading_test(void **state);

#define READING_TEST(function) cmocka_unit_test_setup_teardown(function, start_reading_test, end_reading_test)

/* Into the scratch folder, compressed if the name ends in .gz. Returns test->path. */
const char *write_bytes(reading *test, const char *name, const char *bytes, size_t length);
const char *write_text(reading *test, const char *name, const char *text);

/* Both replace test->edges. */
gmine_status read_path(reading *test, const char *path, const input_options *options);
gmine_status read_piped(reading *test, const char *bytes, size_t length, const input_options *options);

/* Frees the last graph and forgets its messages. */
void forget_graph(reading *test);

/* The rows in slot order, as "u>v", then each vertex in no row, then "| id=label ...". A vertex of a second
 * side ends in an apostrophe. The caller frees the text. */
char *graph_as_text(const edge_list *edges);

void assert_graph(const reading *test, const char *why, const char *expected);

/* The pattern is an extended regular expression, and ignores letter case. */
void assert_matches(const char *why, const char *text, const char *pattern);

/* Of the simple graph. */
typedef struct {
    uint64_t vertices, edges, triangles;
} graph_size;

graph_size measure_graph(const edge_list *edges);

/* The rows, sorted. The caller frees them. */
packed_edge *sorted_rows(const edge_list *edges, bool order_ends);

/* A file for one reading, and what must come of it. */
typedef struct {
    const char *why;
    const char *text;
    const char *graph;   /* As graph_as_text() gives it; NULL for an error. */
    const char *message; /* What the error, or else the notes and warnings, must match; NULL for silence. */
    input_options options;
    const char *name;     /* Of the file; NULL for "graph.txt". */
    const char *labels;   /* The text of a --vertex-labels file. */
    const char *vertices; /* And of a --vertices file. */
} text_case;

#define AT_LEAST(weight) .has_min_weight = true, .min_weight = (weight)
#define KEEP(condition) .keep = {{condition}, 1}

/* Writes the case's further files, and names them in its options. */
input_options options_of_case(reading *test, const text_case *example);

/* Reads each case from a file, from a compressed file and, unless its name matters, from a pipe. */
void check_cases(reading *test, const text_case *cases, size_t count);
