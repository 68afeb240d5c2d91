/* libgmine: exact graph pattern mining on a GPU or on all CPU cores.
 *
 * A context holds settings and the last error, a graph belongs to a context, and every job returns
 * a table. Use a context and its graphs from one thread at a time; separate contexts are
 * independent. The library never prints or exits. A forked child can go on using it on the CPU, but gets
 * GMINE_ERROR_DEVICE for work that needs a GPU if its parent had started one.
 *
 * Options are NULL-terminated lists named like the command's flags, such as {"directed", "columns=3,1",
 * NULL}, or NULL for none. Out-parameters are NULL after a failure. Every function that returns a status
 * gives GMINE_ERROR_ARGUMENT for a NULL that it cannot use. */
#ifndef GMINE_GMINE_H
#define GMINE_GMINE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define GMINE_API __attribute__((visibility("default")))

#define GMINE_SCRATCH_SIZE 32

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gmine_status {
    GMINE_OK = 0,
    GMINE_ERROR_ARGUMENT = 1, /**< A wrong argument, option or setting. */
    GMINE_ERROR_INPUT = 2,    /**< A file is missing, unreadable or malformed. */
    GMINE_ERROR_MEMORY = 3,   /**< Memory or a budget ran out; the message gives the bytes needed. */
    GMINE_ERROR_DEVICE = 4,   /**< The GPU asked for is absent or unsupported, or it failed. */
    GMINE_ERROR_OUTPUT = 5,   /**< A write failed. */
    GMINE_ERROR_OVERFLOW = 6, /**< A count does not fit the width asked for. */
    GMINE_CANCELLED = 7       /**< Stopped on request. The context and its graphs stay usable. */
} gmine_status;

typedef struct gmine_context gmine_context;
typedef struct gmine_graph gmine_graph;
typedef struct gmine_table gmine_table;

typedef enum gmine_severity { GMINE_NOTE = 0, GMINE_WARNING = 1 } gmine_severity;

/** Receives one line of text with no newline, on the thread that called the library. */
typedef void (*gmine_message_callback)(void *user, gmine_severity severity, const char *message);

/** Called about ten times a second during long work, on the thread that called the library. `fraction` runs
 * from 0 to 1 within each stage. Return nonzero to cancel.
 */
typedef int (*gmine_progress_callback)(void *user, const char *stage, double fraction);

typedef enum gmine_format {
    GMINE_FORMAT_TABLE = 0, /**< Aligned columns under a caption, for people. */
    GMINE_FORMAT_TSV = 1,
    GMINE_FORMAT_CSV = 2,
    GMINE_FORMAT_JSON = 3, /**< The rows and the report. Counts are decimal strings. */
    GMINE_FORMAT_NPY = 4   /**< Counts by vertex or edge as a NumPy array of uint64, without the ids. */
} gmine_format;

/** The library's version, such as "1.2.3". */
GMINE_API const char *gmine_version(void);

/** A few words for a status. Functions on tables, which have no context, leave no other message. */
GMINE_API const char *gmine_status_text(gmine_status status);

/* Contexts */

/** Makes a context with every setting at `auto`. It starts no GPU and no thread.
 *
 * @param[out] context  Free with gmine_context_free(), after its graphs.
 * @retval GMINE_ERROR_MEMORY  There was no memory for it.
 */
GMINE_API gmine_status gmine_context_create(gmine_context **context);

/** NULL is allowed. Tables stay valid. */
GMINE_API void gmine_context_free(gmine_context *context);

/** Why the latest call on this context or its graphs failed, if it did. Never NULL, even for a NULL context.
 * The text is valid until the next such call.
 */
GMINE_API const char *gmine_context_error(const gmine_context *context);

/** Changes one setting, such as "memory.mode" to "combined". Letter case is ignored, and `_` equals `-`.
 * Device and memory settings bind to a graph when it is loaded.
 *
 * @retval GMINE_ERROR_ARGUMENT  The key or value is wrong; the message gives the nearest valid one.
 */
GMINE_API gmine_status gmine_context_set(gmine_context *context, const char *key, const char *value);

/** Changes the settings that a YAML file names. After a failure none has changed.
 *
 * @retval GMINE_ERROR_INPUT     The file is unreadable or malformed, is above 1 MiB or 8 levels, or
 *                               has an alias.
 * @retval GMINE_ERROR_ARGUMENT  A key is unknown or repeated, or a value is wrong.
 * @retval GMINE_ERROR_MEMORY    There was no memory to parse it.
 */
GMINE_API gmine_status gmine_context_load_config(gmine_context *context, const char *path);

/** Writes every setting as YAML that gmine_context_load_config() reads, and flushes the stream.
 *
 * @retval GMINE_ERROR_OUTPUT  A write failed; errno says why.
 */
GMINE_API gmine_status gmine_context_write_config(gmine_context *context, FILE *stream);

/** Sends notes and warnings to `callback`. With NULL, the default, they are dropped. */
GMINE_API void gmine_context_on_message(gmine_context *context, gmine_message_callback callback, void *user);

/** Sends progress to `callback`. NULL, the default, turns that off. */
GMINE_API void gmine_context_on_progress(gmine_context *context, gmine_progress_callback callback,
                                         void *user);

/** About how many seconds the job in progress has left, or a negative number if it has no estimate. Call it
 * from the progress callback. NULL is allowed.
 */
GMINE_API double gmine_context_seconds_left(const gmine_context *context);

/** Makes the load or job in progress, or else the next one, return GMINE_CANCELLED. One request cancels one
 * call. Safe from any thread and from a signal handler; NULL is allowed.
 */
GMINE_API void gmine_context_cancel(gmine_context *context);

/* Teams
 *
 * Several contexts, usually one to a process, can divide the work of counting patterns, cliques, matches and
 * orbits, and of finding motifs. Each loads the same graph and makes the same call, and each gets the whole
 * result; only rank 0 writes a plot. If one fails or is cancelled, all return its status and message. Every
 * other call, a listing too, involves no other context.
 *
 * The callbacks run on the thread that called the library, and in the same order on every rank. Their counts
 * are the same on every rank and fit an int. Return nonzero to cancel, and see that the other ranks do too.
 */

/** Replaces each word by its sum over all ranks, modulo 2^64, as MPI_Allreduce does. */
typedef int (*gmine_sum_callback)(void *user, uint64_t *words, size_t count);

/** Lays every rank's `own` bytes end to end in `all`, rank 0 first, as MPI_Allgather does. */
typedef int (*gmine_gather_callback)(void *user, const void *own, size_t bytes, void *all);

/** Makes the context one of a team of `size`. A size of 1 leaves the team, and needs no callbacks.
 *
 * @retval GMINE_ERROR_ARGUMENT  The rank is not below the size, or the size is above 2^31 - 1.
 * @retval GMINE_ERROR_MEMORY    There was no memory for it.
 */
GMINE_API gmine_status gmine_context_join_team(gmine_context *context, unsigned rank, unsigned size,
                                               gmine_sum_callback sum, gmine_gather_callback gather,
                                               void *user);

/* Graphs
 *
 * A graph is simple: repeated edges merge and self-loops go. Direction is dropped unless the option
 * "directed" keeps it. Each load ends with a note of what was read and dropped. */

/** Reads a graph file, which may be compressed or in an archive. The path "-" is standard input. A .gmg file
 * is used where it lies, so while the graph lives it may be replaced or deleted, but not written over. The
 * option "copy" reads it into memory instead. A file of several graphs, or a TUDataset folder, gives a
 * collection.
 *
 * @param options     Those of the scope "load".
 * @param[out] graph  Free with gmine_graph_free().
 * @retval GMINE_ERROR_ARGUMENT  An option is wrong, or settings contradict each other.
 * @retval GMINE_ERROR_INPUT     The file is missing or malformed; the message gives the line and cause.
 * @retval GMINE_ERROR_MEMORY    A budget is too small; the message gives the bytes needed.
 * @retval GMINE_ERROR_DEVICE    The GPU that the settings ask for cannot be used.
 * @retval GMINE_CANCELLED       A stop was asked for.
 */
GMINE_API gmine_status gmine_graph_load(gmine_context *context, const char *path, const char *const *options,
                                        gmine_graph **graph);

/** Copies a graph from an array of edges. Fails as gmine_graph_load() does, and with GMINE_ERROR_ARGUMENT for
 * an id beyond vertex_count.
 *
 * @param ends          2 * edge_count ids: edge i runs from ends[2 * i] to ends[2 * i + 1].
 * @param vertex_count  The vertices are 0 to vertex_count - 1; with 0, they are the ids that appear.
 * @param options       Of the scope "load", only "directed", "bipartite", "vertices", "vertex-labels", and
 *                      those that say how to read these two files.
 */
GMINE_API gmine_status gmine_graph_from_edges(gmine_context *context, const uint64_t *ends,
                                              uint64_t edge_count, uint64_t vertex_count,
                                              const char *const *options, gmine_graph **graph);

/** Copies a graph as gmine_graph_from_edges() does, and gives its vertices, 0 to vertex_count - 1, the ids
 * that results show and their labels. Both are UTF-8 and not empty, and no id comes twice on one side.
 *
 * @param ids      vertex_count strings, or NULL to keep the numbers.
 * @param labels   vertex_count strings, or NULL for none.
 * @param options  As above. With "bipartite", all first ends must come before all second ends among the
 *                 vertices.
 */
GMINE_API gmine_status gmine_graph_from_named_edges(gmine_context *context, const uint64_t *ends,
                                                    uint64_t edge_count, uint64_t vertex_count,
                                                    const char *const *ids, const char *const *labels,
                                                    const char *const *options, gmine_graph **graph);

/** Copies a graph as gmine_graph_from_named_edges() does, and labels its edges. A pair that comes several
 * times has each of its labels.
 *
 * @param edge_labels  edge_count strings, UTF-8 and not empty, or NULL for none.
 */
GMINE_API gmine_status gmine_graph_from_labelled_edges(gmine_context *context, const uint64_t *ends,
                                                       uint64_t edge_count, uint64_t vertex_count,
                                                       const char *const *ids, const char *const *labels,
                                                       const char *const *edge_labels,
                                                       const char *const *options, gmine_graph **graph);

/** The names of a collection in memory. Each array is NULL, or has UTF-8 strings that are not empty. */
typedef struct gmine_collection_names {
    const char *const *graphs; /**< For each graph, all different. By default they are numbered from 0. */
    const char *const *ids;    /**< For each vertex, different within a graph. By default its number. */
    const char *const *labels; /**< For each vertex. */
    const char *const *edge_labels; /**< For each edge. */
} gmine_collection_names;

/** Copies a collection of graphs, as gmine_graph_from_edges() does one. Jobs take it as they take a graph.
 *
 * @param ends            Vertices are numbered from 0 through all graphs. No edge joins two graphs.
 * @param first_vertices  graph_count + 1 numbers: where each graph's vertices start, and then their total.
 * @param names           May be NULL.
 * @param options         "directed".
 */
GMINE_API gmine_status gmine_collection_from_edges(gmine_context *context, const uint64_t *ends,
                                                   uint64_t edge_count, const uint64_t *first_vertices,
                                                   uint64_t graph_count, const gmine_collection_names *names,
                                                   const char *const *options, gmine_graph **graph);

/** What events in memory have beside their ends. Exactly one of the first two is given; any other may be
 * NULL. */
typedef struct gmine_event_columns {
    const int64_t *times;           /**< For each event. */
    const char *const *time_texts;  /**< The same as in a file: numbers with any decimals, or ISO 8601. */
    const char *const *ids;         /**< For each vertex, as in gmine_graph_from_labelled_edges(). */
    const char *const *labels;      /**< For each vertex. */
    const char *const *edge_labels; /**< For each event. */
} gmine_event_columns;

/** Copies events, in any order, as gmine_graph_from_labelled_edges() does edges. The graph serves the
 * temporal jobs, and all others as the graph of those edges. */
GMINE_API gmine_status gmine_graph_from_events(gmine_context *context, const uint64_t *ends,
                                               uint64_t event_count, uint64_t vertex_count,
                                               const gmine_event_columns *columns, const char *const *options,
                                               gmine_graph **graph);

/** Copies a graph from compressed sparse rows. Lists need not be sorted, and an undirected edge may be in one
 * list or in both. Takes options and fails as gmine_graph_from_edges() does.
 *
 * @param offsets  vertex_count + 1 positions: the list of v is neighbours[offsets[v]] up to, and not
 *                 including, neighbours[offsets[v + 1]].
 */
GMINE_API gmine_status gmine_graph_from_csr(gmine_context *context, const uint64_t *offsets,
                                            const uint32_t *neighbours, uint64_t vertex_count,
                                            const char *const *options, gmine_graph **graph);

/** Applies the rules for a file of edges to a table that the caller holds: which columns are the ends, and
 * which rows count. A binding calls this, and then makes the graph with vertices of its own. It gives the
 * notes and warnings that a file would, and fails as gmine_graph_load() does.
 *
 * @param csv        The table as CSV, header first. The first 1,000 rows decide the columns.
 * @param options    Of the scope "load", only "columns", "keep", "min-weight", "edge-labels", "bipartite"
 * and "directed".
 * @param[out] rows  Columns `row light`: each row that "keep" keeps, from 0, and 1 if "min-weight" drops it.
 * The report's `source` and `target` are the columns of the ends, from 1, and `edge_labels` is that of
 * the labels, if they were asked for.
 */
GMINE_API gmine_status gmine_select_rows(gmine_context *context, const char *csv, const char *const *options,
                                         gmine_table **rows);

/** Stores a graph with its ids, labels and direction as a .gmg file, which gmine_graph_load() reads much
 * faster than text. The file appears whole or not at all: after a failure, an older one is as it was.
 *
 * @retval GMINE_ERROR_OUTPUT  The file cannot be written; the message says why.
 * @retval GMINE_ERROR_MEMORY  The graph is on a GPU, and the host budget has no room for a copy.
 * @retval GMINE_ERROR_DEVICE  The GPU failed.
 * @retval GMINE_CANCELLED     A stop was asked for.
 */
GMINE_API gmine_status gmine_graph_save(const gmine_graph *graph, const char *path);

/** NULL is allowed. The graph's context must still be alive. */
GMINE_API void gmine_graph_free(gmine_graph *graph);

/* Jobs
 *
 * Each gives a table, to be freed with gmine_table_free(). A graph stays usable after any failure but
 * that of its GPU.
 *
 * With an option such as "error=5%", the three that count cliques, patterns and matches give estimates. The
 * columns `low` and `high` then follow `count`, the options "confidence" and "seed" apply, and a census may
 * have 8 vertices.
 *
 * In a collection, counts are totals. With the option "per=graph" each graph has its own rows. Those tables,
 * and all that name vertices, start with the column `graph`. */

#define GMINE_ALL_SIZES 0xffffffffU

/** Counts the cliques of each size from min_size to max_size, each vertex set once. Counts are exact at any
 * magnitude; read those above 2^64 - 1 as text. Fails as gmine_count_patterns() does.
 *
 * @param max_size     GMINE_ALL_SIZES to end at the largest clique.
 * @param options      "maximal", and "per=vertex".
 * @param[out] counts  Columns `size count`; one row a size, zeros included. With "per", `vertex count`, and
 *                     for several sizes `k3 k4 ...`.
 */
GMINE_API gmine_status gmine_count_cliques(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                           const char *const *options, gmine_table **counts);

/** Counts the connected patterns of each size from min_size to max_size vertices, each subgraph once.
 * Subgraphs are vertex-induced unless the option "non-induced" is given. Sizes run from 2 to 7.
 *
 * @param options      "non-induced", "labels", "plot", and "directed" for a graph that was loaded with it.
 * @param[out] counts  Columns `size name pattern count`, and `labels` with that option, in a fixed order.
 *                     Labelled patterns, and directed ones above 4 vertices, have a row only if they occur.
 * @retval GMINE_ERROR_ARGUMENT  The sizes, an option or the setting `strategy` do not apply.
 * @retval GMINE_ERROR_MEMORY    A budget is too small; the message gives the bytes needed.
 * @retval GMINE_ERROR_DEVICE    The GPU failed.
 * @retval GMINE_ERROR_OVERFLOW  A count does not fit 128 bits.
 * @retval GMINE_CANCELLED       A stop was asked for.
 */
GMINE_API gmine_status gmine_count_patterns(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                            const char *const *options, gmine_table **counts);

/** Counts the copies of a connected pattern of up to 64 vertices, each subgraph once. Subgraphs are
 * non-induced unless the option "induced" is given.
 *
 * @param pattern      A name such as "house", edges such as "0-1,1-2", arcs such as "0>1,1>2", or a file.
 * @param options      "induced", "directed", "mappings", "anchor", "pattern-labels", "pattern-edge-labels",
 *                     and "per=vertex" or "per=edge".
 * @param[out] counts  One row: `pattern count`; or for each query of a file of several, with `query` too.
 *                     With "per", `vertex count v0 v1 ...` or `source target count`.
 * @retval GMINE_ERROR_ARGUMENT  The pattern is malformed, disconnected, too large or contradictory, or an
 *                               option or the setting `strategy` does not apply. Otherwise it fails as
 *                               gmine_count_patterns() does.
 */
GMINE_API gmine_status gmine_match(const gmine_graph *graph, const char *pattern, const char *const *options,
                                   gmine_table **counts);

/** Receives some rows of a streamed result, on the thread that called the library. The table is valid only
 * during the call. Return nonzero to stop.
 */
typedef int (*gmine_rows_callback)(void *user, const gmine_table *rows);

/** Streams each copy of a pattern once, in no fixed order and in bounded memory. Column `v0` holds the id of
 * the vertex that plays the pattern's first vertex, and so on. Fails as gmine_match() does.
 *
 * @param options       Those of gmine_match() but "per", and "limit".
 * @param[out] summary  No rows, and the report of the run.
 * @retval GMINE_CANCELLED  The callback returned nonzero, or a stop was asked for.
 */
GMINE_API gmine_status gmine_list_matches(const gmine_graph *graph, const char *pattern,
                                          const char *const *options, gmine_rows_callback callback,
                                          void *user, gmine_table **summary);

/** Streams each clique of these sizes once, in no fixed order and in bounded memory. Fails as
 * gmine_list_matches() does. With one size, the columns are `v0 v1 ...`. With several, they are `size
 * vertices`, and the second holds the ids as one CSV row.
 *
 * @param options  "maximal" and "limit".
 */
GMINE_API gmine_status gmine_list_cliques(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                          const char *const *options, gmine_rows_callback callback,
                                          void *user, gmine_table **summary);

/** Counts temporal patterns in a graph that has times. An instance has an event for each arc, at rising times
 * and within the span, on distinct vertices. Fails as gmine_count_patterns() does, and with
 * GMINE_ERROR_ARGUMENT for a graph with no times.
 *
 * @param options      "within", such as "within=1h", which is required; "pattern", such as
 * "pattern=0>1,1>2,2>0" or "pattern=5-cycle"; "pattern-labels", "pattern-edge-labels", "ties", "per=vertex"
 * and "plot".
 * @param[out] counts  Columns `pattern count`: one row, or without a pattern the 36 of three events. With
 * "per", `vertex count`, and then `v0 v1 ...` by role, or `p0` to `p35` by pattern.
 */
GMINE_API gmine_status gmine_count_temporal(const gmine_graph *graph, const char *const *options,
                                            gmine_table **counts);

/** Streams each instance of a temporal pattern once, as gmine_list_matches() does subgraphs. The columns are
 * `v0 v1 ...` and then the events' times `t0 t1 ...`, as text.
 *
 * @param options  Those of gmine_count_temporal() but "pattern", "per" and "plot"; and "limit".
 */
GMINE_API gmine_status gmine_list_temporal(const gmine_graph *graph, const char *pattern,
                                           const char *const *options, gmine_rows_callback callback,
                                           void *user, gmine_table **summary);

/** Finds every connected labelled pattern whose support reaches min_support. Support is the minimum
 * image: over the pattern's vertices, the fewest distinct graph vertices that play one of them in a
 * non-induced embedding. Fails as gmine_count_patterns() does, and with GMINE_ERROR_ARGUMENT for a graph with
 * no labels. In a collection, support is the number of graphs that hold the pattern.
 *
 * @param options        "directed", "list-graphs", and "max-edges", 3 by default. Patterns have at most 64
 *                       vertices.
 * @param[out] patterns  Columns `edges pattern labels support`, by rising edges, or in a collection depth
 *                       first. Edge labels add `edge_labels`, and "list-graphs" adds `graphs`.
 */
GMINE_API gmine_status gmine_find_frequent(const gmine_graph *graph, uint64_t min_support,
                                           const char *const *options, gmine_table **patterns);

/** Compares the induced census of one size, or one pattern's count, with those of random graphs. The result
 * depends only on the graph and the options. Fails as gmine_count_patterns() does.
 *
 * @param size         From 3 to 5, or 0 with the option "pattern".
 * @param options      "directed", "labels", "null", "samples" (100), "seed" (1), "profile" and "plot"; or
 *                     "pattern", with "pattern-labels" and "induced".
 * @param[out] motifs  Columns `size name pattern count mean sd z p`; then `p_low q profile` and `labels` if
 *                     those are asked for. Read the figures from `mean` on as text, which has a point in
 *                     every locale; `z` and `profile` are empty where `sd` is 0.
 */
GMINE_API gmine_status gmine_find_motifs(const gmine_graph *graph, unsigned size, const char *const *options,
                                         gmine_table **motifs);

/** Draws the random graphs that gmine_find_motifs() compares with, and fails as it does.
 *
 * @param options     "directed", "null", "samples" (1), "first" (1) and "seed" (1).
 * @param[out] edges  Columns `sample source target`.
 */
GMINE_API gmine_status gmine_draw_null_graphs(const gmine_graph *graph, const char *const *options,
                                              gmine_table **edges);

/** Describes a graph and what loading dropped from it.
 *
 * @param[out] info  One row: `vertices edges max_degree self_loops repeats rows labels`, and `arcs` with
 *                   the option "directed".
 * @retval GMINE_ERROR_ARGUMENT  An option is wrong, or is "directed" for a graph loaded without it.
 * @retval GMINE_ERROR_MEMORY    There was no memory for the table.
 */
GMINE_API gmine_status gmine_graph_info(const gmine_graph *graph, const char *const *options,
                                        gmine_table **info);

/** Lists the vertices in the order of the rows of gmine_count_orbits().
 *
 * @param options        None so far.
 * @param[out] vertices  The column `vertex`, in a collection after `graph`.
 * @retval GMINE_ERROR_ARGUMENT  An option is given.
 * @retval GMINE_ERROR_MEMORY    There was no memory for the table.
 */
GMINE_API gmine_status gmine_graph_vertices(const gmine_graph *graph, const char *const *options,
                                            gmine_table **vertices);

/** Lists the edges in no fixed order; or the arcs, if the graph was loaded with direction. An edge with
 * several labels comes once for each. Takes options and fails as gmine_graph_vertices() does.
 *
 * @param[out] edges  The columns `source` and `target`, which are rows of gmine_graph_vertices() from 0, and
 *                    `label` if the edges have labels.
 */
GMINE_API gmine_status gmine_graph_edges(const gmine_graph *graph, const char *const *options,
                                         gmine_table **edges);

/** Lists a collection's graphs in their order; a single graph gives no rows. Takes options and fails as
 * gmine_graph_vertices() does.
 *
 * @param[out] graphs  The columns `graph` and `vertices`.
 */
GMINE_API gmine_status gmine_collection_graphs(const gmine_graph *graph, const char *const *options,
                                               gmine_table **graphs);

/** Counts, for each vertex or with the option "edges" for each edge, the induced connected subgraphs of up to
 * `size` vertices that hold it in each position. Undirected orbits are numbered as in ORCA.
 *
 * @param size         4 or 5, which give 15 or 73 orbits of a vertex, and 12 or 68 of an edge. With the
 *                     option "directed", 3 or 4, which give 33 or 730 orbits of a vertex.
 * @param[out] orbits  Columns `vertex o0 o1 ...` or `source target o0 ...`. Fails as gmine_count_patterns()
 *                     does.
 */
GMINE_API gmine_status gmine_count_orbits(const gmine_graph *graph, unsigned size, const char *const *options,
                                          gmine_table **orbits);

/** Runs a job by the name of its command, such as "count-patterns", with all of its arguments given as
 * options, such as "size=3-4". Fails as that job's own function does.
 */
GMINE_API gmine_status gmine_run(const gmine_graph *graph, const char *job, const char *const *options,
                                 gmine_table **result);

/** Runs a job as gmine_run() does, and writes its result as gmine_table_write() does. A result that is
 * streamed is written as it is found, and `result` then has only the report. The job "convert" streams the
 * bytes of a .gmg file, whatever the format.
 */
GMINE_API gmine_status gmine_run_and_write(const gmine_graph *graph, const char *job,
                                           const char *const *options, gmine_format format, FILE *stream,
                                           gmine_table **result);

/** Lists the GPUs. Having none is not a failure: the table has no rows, and a note says why.
 * `supported` is `yes` for one that has just run a kernel, and otherwise `no`, with a note.
 *
 * @param[out] devices  Columns `device name memory_bytes multiprocessors capability supported uuid`.
 * @retval GMINE_ERROR_MEMORY  There was no memory for the table.
 */
GMINE_API gmine_status gmine_list_devices(gmine_context *context, gmine_table **devices);

/** As gmine_list_devices(), but it starts no GPU, and `supported` is `untried`. This suits processes that
 * divide a machine's GPUs among them. */
GMINE_API gmine_status gmine_find_devices(gmine_context *context, gmine_table **devices);

/** Starts the GPU that the setting `device` names, or else the first, and tries a kernel there. Jobs do this
 * themselves; it is for a program that wants to know beforehand.
 *
 * @retval GMINE_ERROR_DEVICE  It cannot be used; gmine_context_error() says why.
 * @retval GMINE_ERROR_MEMORY  The card or the host has no memory left for it.
 */
GMINE_API gmine_status gmine_start_device(gmine_context *context);

/* Expansion
 *
 * An expansion is a program for the engine that grows embeddings: sequences of up to 8 distinct vertices,
 * each joined to an earlier one. Add steps and filters, then run it, as often as you like. It runs in
 * batches, so its memory is bounded however many embeddings there are.
 *
 * The engine numbers vertices from 0 by rising degree. Rules compare these ranks, and filters see them. */

typedef struct gmine_expansion gmine_expansion;

/** What a new vertex must satisfy. Bit i of each mask stands for position i of the embedding. */
typedef struct gmine_rule {
    unsigned adjacent;     /**< It is joined to all of these. With no such demand, to any position. */
    unsigned not_adjacent; /**< It is joined to none of these. */
    unsigned arc_from;     /**< These have an arc to it. Needs the option "directed", as does the next. */
    unsigned arc_to;       /**< It has an arc to these. */
    unsigned above;        /**< Its rank is above theirs. */
    unsigned below;        /**< Its rank is below theirs. */
    int canonical; /**< If every step sets this, each connected vertex set is reached in one order only. */
    const char *label; /**< It has this label, unless NULL. */
} gmine_rule;

#define GMINE_NO_VERTEX UINT32_MAX

/** Some embeddings of one step. The arrays are valid only during the call that they are passed to. */
typedef struct gmine_batch {
    uint64_t count;
    unsigned width;
    /** `count` rows of `width` ranks. After edge steps, a short row ends in GMINE_NO_VERTEX. */
    const uint32_t *vertices;
    /** For each row, bit 8i + j is set if position i has an arc to j. An undirected edge is both arcs. */
    const uint64_t *arcs;
    /** The user's id of each rank; NULL if ids are text, which gmine_graph_vertex_id() gives. */
    const uint64_t *ids;
    /** All 1 at first. Set a row's flag to 0 to drop it and all that would grow from it. */
    uint8_t *valid;
} gmine_batch;

/** Runs on the thread that called the library. Return nonzero to cancel the run. */
typedef int (*gmine_filter)(void *user, const gmine_batch *batch);

/** Makes an expansion with no steps.
 *
 * @param options         "directed" to see arcs, and "labels" to aggregate by labelled pattern.
 * @param[out] expansion  Free with gmine_expansion_free(), before its graph.
 * @retval GMINE_ERROR_ARGUMENT  An option is wrong, or the graph has no direction or labels for it.
 * @retval GMINE_ERROR_MEMORY    There was no memory for it.
 */
GMINE_API gmine_status gmine_expansion_create(const gmine_graph *graph, const char *const *options,
                                              gmine_expansion **expansion);

/** NULL is allowed. */
GMINE_API void gmine_expansion_free(gmine_expansion *expansion);

/** Adds a step that extends each embedding by each vertex that the rule allows, with all of that vertex's
 * edges into the embedding. As the first step, it starts from every such vertex. A NULL rule demands nothing.
 *
 * @retval GMINE_ERROR_ARGUMENT  The rule names a position that does not exist, contradicts itself, or needs
 * labels or direction that are missing; or there are 8 vertices or two edge steps already.
 */
GMINE_API gmine_status gmine_expansion_add_vertex(gmine_expansion *expansion, const gmine_rule *rule);

/** Adds a step that extends each embedding by one edge, to a new vertex or between two that it has. Each
 * connected set of edges on up to 8 vertices is reached once. As the first step, it starts from every edge,
 * lower rank first.
 *
 * @retval GMINE_ERROR_ARGUMENT  There are 28 edges already, or a vertex step other than the first.
 */
GMINE_API gmine_status gmine_expansion_add_edge(gmine_expansion *expansion);

/** Lets `filter` drop embeddings of the steps so far, in host memory. gmine/device.h has the same for the
 * GPU.
 *
 * @retval GMINE_ERROR_ARGUMENT  There is no step yet, or there are 63 filters already.
 */
GMINE_API gmine_status gmine_expansion_add_filter(gmine_expansion *expansion, gmine_filter filter,
                                                  void *user);

/** Runs the expansion and counts its last step's embeddings by pattern. Fails as gmine_count_patterns() does.
 *
 * @param[out] counts  The columns of gmine_count_patterns(), with a row for each pattern that occurs.
 */
GMINE_API gmine_status gmine_expansion_aggregate(gmine_expansion *expansion, gmine_table **counts);

/** The same, summed over all patterns. GMINE_ERROR_OVERFLOW means that the sum is above 2^64 - 1. */
GMINE_API gmine_status gmine_expansion_count(gmine_expansion *expansion, uint64_t *count);

/** Runs the expansion and streams its last step's embeddings in the user's ids, as columns `v0 v1 ...`. After
 * edge steps a short row ends in empty cells, and a last column, `pattern`, has the edges between positions.
 *
 * @retval GMINE_CANCELLED  A callback returned nonzero, or a stop was asked for.
 */
GMINE_API gmine_status gmine_expansion_list(gmine_expansion *expansion, gmine_rows_callback callback,
                                            void *user);

/** The user's id, or label, of the vertex with this rank. Both may be called from a filter.
 *
 * @return Text that lies in the graph or in `scratch`; NULL if there is no such vertex, or no label.
 */
GMINE_API const char *gmine_graph_vertex_id(const gmine_graph *graph, uint32_t rank,
                                            char scratch[GMINE_SCRATCH_SIZE]);
GMINE_API const char *gmine_graph_vertex_label(const gmine_graph *graph, uint32_t rank,
                                               char scratch[GMINE_SCRATCH_SIZE]);

/* Tables
 *
 * A table needs neither its graph nor its context, never changes, and may be read from many threads.
 * Rows and columns are numbered from 0. A NULL table reads as an empty one. */

GMINE_API size_t gmine_table_row_count(const gmine_table *table);
GMINE_API size_t gmine_table_column_count(const gmine_table *table);

/** NULL if there is no such column. */
GMINE_API const char *gmine_table_column_name(const gmine_table *table, size_t column);

/** Reads a cell that holds a whole number.
 *
 * @param[out] value  0 after a failure.
 * @retval GMINE_ERROR_ARGUMENT  There is no such cell, or it holds text.
 * @retval GMINE_ERROR_OVERFLOW  The number is above 2^64 - 1; gmine_table_text() has all its digits.
 */
GMINE_API gmine_status gmine_table_u64(const gmine_table *table, size_t row, size_t column, uint64_t *value);

/** Reads whole columns of numbers at once. Fails as gmine_table_u64() does for the first cell that it cannot
 * read, and `values` is then incomplete.
 *
 * @param[out] values  Room for column_count numbers of every row, which are written row by row.
 */
GMINE_API gmine_status gmine_table_u64_columns(const gmine_table *table, size_t first_column,
                                               size_t column_count, uint64_t *values);

/** Reads any cell as text, with no escaping, and numbers of any magnitude in decimal.
 *
 * @param scratch  Room in which a short number may be spelled.
 * @return  Text that lies in the table or in `scratch`, and lasts as they do; NULL if there is no such cell.
 */
GMINE_API const char *gmine_table_text(const gmine_table *table, size_t row, size_t column,
                                       char scratch[GMINE_SCRATCH_SIZE]);

/** Reads the report of what was counted and what really ran. Keys are paths in the JSON output, such as
 * "graph.edges", "run.device" and "run.seconds.mine".
 *
 * @return Text that lasts as the table does; NULL if the report has no such key.
 */
GMINE_API const char *gmine_table_report(const gmine_table *table, const char *key);

/** The report's keys in order; NULL past the last. */
GMINE_API const char *gmine_table_report_key(const gmine_table *table, size_t index);

/** Writes the table as the command prints it, and flushes the stream.
 *
 * @retval GMINE_ERROR_ARGUMENT  There is no such format, or it does not suit this table.
 * @retval GMINE_ERROR_OVERFLOW  The format is npy, and a count is above 2^64 - 1. Nothing was written.
 * @retval GMINE_ERROR_OUTPUT    A write failed; errno says why.
 */
GMINE_API gmine_status gmine_table_write(const gmine_table *table, gmine_format format, FILE *stream);

/** Draws a table of patterns as SVG, each beside a bar for its z-score or else its count, and flushes the
 * stream. Of a table with more than 40 rows, the 40 with the longest bars are drawn.
 *
 * @retval GMINE_ERROR_ARGUMENT  The table has no columns `name`, `pattern` and `count`.
 * @retval GMINE_ERROR_OUTPUT    A write failed; errno says why.
 */
GMINE_API gmine_status gmine_table_plot(const gmine_table *table, FILE *stream);

/** NULL is allowed. */
GMINE_API void gmine_table_free(gmine_table *table);

/* The table of options, for front ends and bindings */

/** Only the library makes these, so later versions may add members at the end. */
typedef struct gmine_option {
    /** Who takes it: a job, by name; "load"; "expansion"; "settings", for gmine_context_set(); or
     * "command", for the flags that the program acts on itself. */
    const char *scope;
    const char *name;
    const char *flag;           /**< Its name on the command line, without dashes; NULL if it has none. */
    const char *value_name;     /**< What stands for its value in help; NULL for a switch. */
    const char *help;           /**< One line. */
    const char *default_value;  /**< NULL if leaving it out is like no value. */
    const char *const *choices; /**< The words that it takes, ending in NULL; or NULL. */
} gmine_option;

/** Every option and setting in turn; NULL past the last. */
GMINE_API const gmine_option *gmine_option_at(size_t index);

/** Checks a scope's options as far as is possible without a graph, so that a wrong request can fail before a
 * long load. A job's options are also checked against the context's settings.
 *
 * @retval GMINE_ERROR_ARGUMENT  The scope or an option is wrong; the message gives the nearest valid one.
 */
GMINE_API gmine_status gmine_check_options(gmine_context *context, const char *scope,
                                           const char *const *options);

#ifdef __cplusplus
}
#endif

#endif
