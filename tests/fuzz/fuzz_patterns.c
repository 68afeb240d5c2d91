/* A libFuzzer target for --pattern, --pattern-labels and --anchor.
 *
 * An input is a pattern, optionally followed by a form feed and its labels or an anchor. It is read as the
 * option's value and as a file, with direction and without. A pattern that is accepted must print as text
 * that gives it back. */
#include <sys/stat.h>

#include "io/pattern/pattern_input.h"
#include "tests/fuzz/fuzzing.h"

static gmine_status require_same_edges(void *original, const given_pattern *again)
{
    const query_graph *query = original;
    require(again->query->size == query->size && again->query->edge_count == query->edge_count);
    require(!memcmp(again->query->edges, query->edges, query->edge_count * sizeof *query->edges));
    return GMINE_OK;
}

static gmine_status require_to_print_back(void *context, const given_pattern *given)
{
    static char text[QUERY_TEXT_SIZE];
    static query_graph query;
    require(given->query->size >= 2 && given->query->size <= MAX_QUERY_SIZE);
    query_renumber(given->query, NULL, &query);
    query_text(&query, text);
    require(!patterns_read(context, &(pattern_source){.shape = text, .directed = query.directed}, NULL,
                           require_same_edges, &query));
    return GMINE_OK;
}

static void read_pattern(const gmine_graph *graph, const char *shape, const char *labels)
{
    gmine_context *context = graph->context;
    for (int directed = 0; directed < 2; directed++) {
        pattern_source source = {.shape = shape, .directed = directed};
        if (labels && strchr(labels, '=')) {
            source.anchors = (anchor_texts){{labels, "0=1"}, 2};
        } else {
            source.labels = labels;
        }
        context->error[0] = '\0';
        require(!patterns_read(context, &source, graph, require_to_print_back, context) || *context->error);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    gmine_context *context = start_context(1);
    gmine_graph *graph = NULL;
    const char *const *graph_labels =
        size % 2 ? (const char *const[]){"a", "b"} : (const char *const[]){"1", "7"};
    require(!gmine_graph_from_named_edges(context, (const uint64_t[]){0, 1}, 1, 2, NULL, graph_labels, NULL,
                                          &graph));
    const uint8_t *mark = memchr(data, '\f', size);
    size_t length = mark ? (size_t)(mark - data) : size;
    char *pattern = text_of(data, length);
    char *labels = mark ? text_of(mark + 1, size - length - 1) : NULL;

    /* No file may be read but the input's own. */
    struct stat other;
    if (!strchr(pattern, '/') && stat(pattern, &other)) {
        read_pattern(graph, pattern, labels);
    }
    char path[FILE_PATH_SIZE];
    int file = write_file(path, data, length);
    read_pattern(graph, path, labels);
    (void)close(file);
    free(labels);
    free(pattern);
    gmine_graph_free(graph);
    end_context(context);
    return 0;
}
