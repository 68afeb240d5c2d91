/* Every option and setting. Flags, help, option lists and the YAML file are all read against this. */
#include "api/options/options.h"

#include "engine/null/null_model.h"

static const char *const device_names[] = {"auto", "cpu", "cuda", NULL};
static const char *const format_names[] = {"table", "tsv", "csv", "json", "npy", NULL};
static const char *const vertex_or_graph[] = {"vertex", "graph", NULL};
static const char *const only_graph[] = {"graph", NULL};
static const char *const only_vertex[] = {"vertex", NULL};
static const char *const only_auto[] = {"auto", NULL};

const char *const tie_names[] = {"apart", "rows", NULL};

#define STORED(type, member) &type##_type, offsetof(option_values, member)

/* clang-format off */
#define SAMPLING_OPTIONS(scope) \
    {{scope, "error", "error", "E%", \
      "estimate by sampling, to within this share, instead of counting exactly", NULL, NULL}, \
     STORED(fraction, sampling.error)}, \
    {{scope, "confidence", "confidence", "P", \
      "with --error, the chance that a count lies between its low and high", "0.99", NULL}, \
     STORED(fraction, sampling.confidence)}, \
    {{scope, "seed", "seed", "S", \
      "with --error, the same seed gives the same table on any device", "1", NULL}, STORED(whole, sampling.seed)}

const option_row option_table[] = {
    /* scope, name, flag, value name, help, default, choices; then the type and the field */
    {{SCOPE_EXPANSION, "labels", NULL, NULL,
      "aggregate by labelled pattern", NULL, NULL}, STORED(switch, labels)},
    {{SCOPE_EXPANSION, "directed", NULL, NULL,
      "let rules, filters and patterns see each edge's direction", NULL, NULL}, STORED(switch, directed)},

    {{"count-cliques", "size", "size", "K|A-B|all",
      "vertices in a clique; all is every size from 3 up", "4", NULL}, STORED(clique_sizes, size)},
    {{"count-cliques", "maximal", "maximal", NULL,
      "only the cliques that lie in no larger one", NULL, NULL}, STORED(switch, maximal)},
    {{"count-cliques", "per", "per", "WHAT",
      "the cliques that hold each vertex, or lie in each graph of a collection", NULL, vertex_or_graph}, STORED(per, per)},
    {{"count-cliques", "list", "list", NULL,
      "print each clique instead of their number", NULL, NULL}, STORED(switch, list)},
    {{"count-cliques", "limit", "limit", "N",
      "stop listing after N cliques", NULL, NULL}, STORED(positive, limit)},
    SAMPLING_OPTIONS("count-cliques"),

    {{"count-patterns", "size", "size", "K|A-B",
      "vertices in a pattern, from 2 to 7, or to 8 with --error", "3-4", NULL}, STORED(sizes, size)},
    {{"count-patterns", "plot", "plot", "FILE.svg",
      "also draw each pattern beside a bar for its count", NULL, NULL}, STORED(text, plot)},
    {{"count-patterns", "labels", "labels", NULL,
      "tell patterns apart by their vertex labels", NULL, NULL}, STORED(switch, labels)},
    {{"count-patterns", "directed", "directed", NULL,
      "keep each edge's direction, and count directed patterns", NULL, NULL}, STORED(switch, directed)},
    {{"count-patterns", "non-induced", "non-induced", NULL,
      "also count subgraphs with further edges among their vertices", NULL, NULL}, STORED(switch, non_induced)},
    {{"count-patterns", "per", "per", "WHAT",
      "the counts of each graph of a collection", NULL, only_graph}, STORED(per, per)},
    SAMPLING_OPTIONS("count-patterns"),

    {{"match", "pattern", "pattern", "PATTERN",
      "a name such as house, edges such as 0-1,1-2,0!-2, or a file of edges or of queries", NULL, NULL}, STORED(text, pattern)},
    {{"match", "pattern-labels", "pattern-labels", "A,B,...",
      "the labels of the pattern's vertices, in order, as one CSV row; * is any", NULL, NULL},
     STORED(text, pattern_labels)},
    {{"match", "pattern-edge-labels", "pattern-edge-labels", "X,Y,...",
      "the labels of its edges, in the order written; * is any", NULL, NULL}, STORED(text, pattern_edge_labels)},
    {{"match", "anchor", "anchor", "V=ID",
      "this vertex of the pattern is this vertex of the graph; may be repeated", NULL, NULL}, STORED(anchor, anchors)},
    {{"match", "mappings", "mappings", NULL,
      "count or list every mapping of the pattern, not each subgraph once", NULL, NULL}, STORED(switch, mappings)},
    {{"match", "induced", "induced", NULL,
      "leave out subgraphs with further edges among their vertices", NULL, NULL}, STORED(switch, induced)},
    {{"match", "directed", "directed", NULL,
      "keep each edge's direction, and match arcs such as 0>1,1>2", NULL, NULL}, STORED(switch, directed)},
    {{"match", "per", "per", "WHAT",
      "the subgraphs that hold each vertex or edge, or lie in each graph of a collection", NULL, per_names}, STORED(per, per)},
    {{"match", "list", "list", NULL,
      "print each subgraph instead of their number", NULL, NULL}, STORED(switch, list)},
    {{"match", "limit", "limit", "N",
      "stop listing after N subgraphs", NULL, NULL}, STORED(positive, limit)},
    SAMPLING_OPTIONS("match"),

    {{"frequent", "min-support", "min-support", "N|P%",
      "the fewest vertices that must play each vertex of a pattern; in a collection, graphs that must hold it", NULL, NULL}, STORED(support, min_support)},
    {{"frequent", "max-edges", "max-edges", "E|all",
      "edges in the largest pattern", "3", NULL}, STORED(positive_or_all, max_edges)},
    {{"frequent", "directed", "directed", NULL,
      "keep each edge's direction, and find directed patterns", NULL, NULL}, STORED(switch, directed)},
    {{"frequent", "list-graphs", "list-graphs", NULL,
      "in a collection, name the graphs that hold each pattern", NULL, NULL}, STORED(switch, list_graphs)},

    {{"motifs", "size", "size", "K",
      "vertices in a pattern, from 3 to 5", "3", NULL}, STORED(sizes, size)},
    {{"motifs", "directed", "directed", NULL,
      "keep each edge's direction, and count directed patterns", NULL, NULL}, STORED(switch, directed)},
    {{"motifs", "labels", "labels", NULL,
      "tell patterns apart by their vertex labels", NULL, NULL}, STORED(switch, labels)},
    {{"motifs", "pattern", "pattern", "PATTERN",
      "score this one pattern, as match counts it, instead of all of a size", NULL, NULL}, STORED(text, pattern)},
    {{"motifs", "pattern-labels", "pattern-labels", "A,B,...",
      "the labels of its vertices, in order, as one CSV row; * is any", NULL, NULL}, STORED(text, pattern_labels)},
    {{"motifs", "induced", "induced", NULL,
      "count only its induced copies, as is always done without --pattern", NULL, NULL}, STORED(switch, induced)},
    {{"motifs", "null", "null", "MODEL",
      "what the random graphs keep", NULL, null_kind_names}, STORED(choice, null)},
    {{"motifs", "samples", "samples", "N",
      "random graphs to compare with", "100", NULL}, STORED(positive, samples)},
    {{"motifs", "seed", "seed", "S",
      "the same seed gives the same table on any machine", "1", NULL}, STORED(whole, seed)},
    {{"motifs", "profile", "profile", NULL,
      "add the columns p_low, q and profile", NULL, NULL}, STORED(switch, profile)},
    {{"motifs", "plot", "plot", "FILE.svg",
      "also draw each pattern beside a bar for its z-score, or its profile", NULL, NULL}, STORED(text, plot)},

    {{"null-graphs", "directed", "directed", NULL,
      "keep each edge's direction, and print arcs", NULL, NULL}, STORED(switch, directed)},
    {{"null-graphs", "null", "null", "MODEL",
      "what the random graphs keep", NULL, null_kind_names}, STORED(choice, null)},
    {{"null-graphs", "samples", "samples", "N",
      "random graphs to draw", "1", NULL}, STORED(positive, samples)},
    {{"null-graphs", "first", "first", "N",
      "the number of the first, so that several runs can share the samples", "1", NULL}, STORED(positive, first_sample)},
    {{"null-graphs", "seed", "seed", "S",
      "the same seed gives the same graphs as in motifs, on any machine", "1", NULL}, STORED(whole, seed)},

    {{"temporal", "within", "within", "SPAN",
      "the most time from the first event to the last: a number, or such as 90s, 1h or 7d", NULL, NULL}, STORED(text, within)},
    {{"temporal", "pattern", "pattern", "PATTERN",
      "up to 10 arcs in the order of time, such as 0>1,1>2,2>0, or K-cycle or K-path; by default, all 36 of three events", NULL, NULL},
     STORED(text, pattern)},
    {{"temporal", "pattern-labels", "pattern-labels", "A,B,...",
      "the labels of the pattern's vertices, in order, as one CSV row; * is any", NULL, NULL}, STORED(text, pattern_labels)},
    {{"temporal", "pattern-edge-labels", "pattern-edge-labels", "X,Y,...",
      "the labels of its events, in order; * is any", NULL, NULL}, STORED(text, pattern_edge_labels)},
    {{"temporal", "ties", "ties", "RULE",
      "whether events at one time are never in one instance, or follow each other as their rows do", "apart", tie_names},
     STORED(choice, ties)},
    {{"temporal", "per", "per", "WHAT",
      "the instances that hold each vertex", NULL, only_vertex}, STORED(per, per)},
    {{"temporal", "list", "list", NULL,
      "print each instance's vertices and times instead of their number", NULL, NULL}, STORED(switch, list)},
    {{"temporal", "limit", "limit", "N",
      "stop listing after N instances", NULL, NULL}, STORED(positive, limit)},
    {{"temporal", "plot", "plot", "FILE.svg",
      "also draw the 36 patterns as a grid, shaded by their counts", NULL, NULL}, STORED(text, plot)},

    {{"info", "directed", "directed", NULL,
      "keep each edge's direction, and count the arcs", NULL, NULL}, STORED(switch, directed)},

    {{"convert", "directed", "directed", NULL,
      "keep each edge's direction, for jobs that ask for it", NULL, NULL}, STORED(switch, directed)},

    {{"orbits", "size", "size", "4|5",
      "vertices in the largest graphlet; with --directed, 3 or 4", "4", NULL}, STORED(sizes, size)},
    {{"orbits", "directed", "directed", NULL,
      "keep each edge's direction, and count directed orbits", NULL, NULL}, STORED(switch, directed)},
    {{"orbits", "edges", "edges", NULL,
      "count the orbits of edges instead of vertices", NULL, NULL}, STORED(switch, edges)},
    {{"orbits", "per", "per", "WHAT",
      "a row for each vertex, as by default, or their sums for each graph of a collection", NULL, vertex_or_graph}, STORED(per, per)},

    /* This is a flag only of the jobs that use direction, so that no other can seem to. */
    {{SCOPE_LOAD, "directed", NULL, NULL,
      "keep each edge's direction", NULL, NULL}, STORED(switch, input.directed)},
    {{SCOPE_LOAD, "input-format", "input-format", "FORMAT",
      "the file's format", NULL, input_format_names}, STORED(choice, input.format)},
    {{SCOPE_LOAD, "columns", "columns", "A,B[,W]",
      "the columns of the two ends and the weight: names, or numbers from 1", NULL, NULL}, STORED(text, input.columns)},
    {{SCOPE_LOAD, "skip-lines", "skip-lines", "N",
      "ignore the first N lines", NULL, NULL}, STORED(whole, input.skip_lines)},
    {{SCOPE_LOAD, "delimiter", "delimiter", "C",
      "what separates fields: one character, tab or space", NULL, NULL}, STORED(text, input.delimiter)},
    {{SCOPE_LOAD, "comment", "comment", "CHARS",
      "the characters that start a comment line, in place of # and %", NULL, NULL}, STORED(text, input.comment)},
    {{SCOPE_LOAD, "ids", "ids", "KIND",
      "how to read vertex ids", NULL, id_kind_names}, STORED(choice, input.ids)},
    {{SCOPE_LOAD, "bipartite", "bipartite", NULL,
      "give each column its own ids", NULL, NULL}, STORED(switch, input.bipartite)},
    {{SCOPE_LOAD, "encoding", "encoding", "NAME",
      "the text's encoding if not UTF-8, as iconv names it", NULL, NULL}, STORED(text, input.encoding)},
    {{SCOPE_LOAD, "min-weight", "min-weight", "W",
      "keep the pairs whose weights sum to at least W", NULL, NULL}, STORED(min_weight, input)},
    {{SCOPE_LOAD, "vertex-labels", "vertex-labels", "FILE",
      "read labels from rows of id and label", NULL, NULL}, STORED(text, input.vertex_labels)},
    {{SCOPE_LOAD, "keep", "keep", "CONDITION",
      "keep only the rows that meet it, such as type=chemical or 4>=0.5; may be repeated", NULL, NULL},
     STORED(condition, input.keep)},
    {{SCOPE_LOAD, "vertices", "vertices", "FILE",
      "a table of all vertices in the order wanted, those with no edge too", NULL, NULL}, STORED(text, input.vertices)},
    {{SCOPE_LOAD, "label-column", "label-column", "C",
      "the column of the vertices or vertex labels, or the attribute, that is the label", NULL, NULL},
     STORED(text, input.label_column)},
    {{SCOPE_LOAD, "default-label", "default-label", "L",
      "the label of a vertex that has none", NULL, NULL}, STORED(text, input.default_label)},
    {{SCOPE_LOAD, "edge-labels", "edge-labels", "C",
      "the column or attribute that labels the edges, or none", NULL, NULL}, STORED(text, input.edge_labels)},
    {{SCOPE_LOAD, "graph-column", "graph-column", "C",
      "the column that says to which graph of a collection a row belongs", NULL, NULL}, STORED(text, input.graph_column)},
    {{SCOPE_LOAD, "time", "time", "C",
      "the column with each row's time, which makes the rows events", NULL, NULL}, STORED(text, input.time)},
    {{SCOPE_LOAD, "copy", NULL, NULL,
      "read a .gmg file into memory, so that it may be written over afterwards", NULL, NULL}, STORED(switch, input.copy)},

    /* The keys of a section stay together. */
    {{SCOPE_SETTINGS, "device", "device", "DEVICE",
      "where jobs run; cuda:N picks a GPU", NULL, device_names}, STORED(device, settings)},
    {{SCOPE_SETTINGS, "threads", "threads", "N",
      "CPU threads; auto is all cores", NULL, only_auto}, STORED(threads, settings.threads)},
    {{SCOPE_SETTINGS, "strategy", NULL, "STRATEGY",
      "how to mine", NULL, strategy_names}, STORED(choice, settings.strategy)},
    {{SCOPE_SETTINGS, "tensor_cores", NULL, "INPUT",
      "what a GPU multiplies to count cliques", NULL, tensor_input_names}, STORED(choice, settings.tensor_cores)},
    {{SCOPE_SETTINGS, "memory.mode", "memory-mode", "MODE",
      "where a GPU job's large arrays live", NULL, memory_mode_names}, STORED(choice, settings.mode)},
    {{SCOPE_SETTINGS, "memory.device_budget", NULL, "BYTES",
      "GPU memory to use, such as 512MiB or 8GB; auto is most of what is free", NULL, only_auto},
     STORED(bytes, settings.device_budget)},
    {{SCOPE_SETTINGS, "memory.host_budget", NULL, "BYTES",
      "host memory to use; auto is most of the machine's", NULL, only_auto}, STORED(bytes, settings.host_budget)},
    {{SCOPE_SETTINGS, "memory.device_share", NULL, "SHARE",
      "in combined mode, the part of each large array on the GPU, from 0 to 1", NULL, only_auto},
     STORED(device_share, settings)},
    {{SCOPE_SETTINGS, "memory.batch", NULL, "N",
      "embeddings in one expansion step", NULL, only_auto}, STORED(batch, settings.batch)},

    {{SCOPE_COMMAND, "config", "config", "FILE",
      "read settings from a YAML file", NULL, NULL}, STORED(text, unused)},
    {{SCOPE_COMMAND, "set", "set", "KEY=VALUE",
      "change a setting; `gmine config` lists them", NULL, NULL}, STORED(text, unused)},
    {{SCOPE_COMMAND, "format", "format", "FORMAT",
      "by default, table on a terminal and tsv elsewhere", NULL, format_names}, STORED(choice, unused)},
    {{SCOPE_COMMAND, "output", "output", "FILE",
      "write the result to FILE", NULL, NULL}, STORED(text, unused)},
    {{SCOPE_COMMAND, "stats", "stats", NULL,
      "print what ran, its memory and its times to standard error", NULL, NULL}, STORED(switch, unused)},
    {{SCOPE_COMMAND, "quiet", "quiet", NULL,
      "print no notes and no progress", NULL, NULL}, STORED(switch, unused)},
    {{SCOPE_COMMAND, "help", "help", NULL,
      "print this help", NULL, NULL}, STORED(switch, unused)},
};
/* clang-format on */

const size_t option_count = ARRAY_LENGTH(option_table);

_Static_assert(ARRAY_LENGTH(option_table) <= MAX_OPTIONS, "raise MAX_OPTIONS");

const gmine_option *gmine_option_at(size_t index)
{
    return index < option_count ? &option_table[index].about : NULL;
}
