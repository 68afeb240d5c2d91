/* A libFuzzer target for --pattern and --pattern-labels.
 *
 * An input is a pattern, optionally followed by a form feed and its labels. It is read as the option's value
 * and as a file, with direction and without. A pattern that is accepted must print as text that gives it
 * back. */
#include <sys/stat.h>

#include "fuzzing.h"
#include "pattern_input.h"

static void require_to_print_back(gmine_context *context, const match_request *request)
{
    pattern_id shape = {.size = request->pattern.size, .arcs = request->pattern.arcs};
    require(shape.size >= 1 && shape.size <= MAX_PATTERN_SIZE);
    pattern_id canonical = pattern_canonical(&shape);
    char text[PATTERN_TEXT_SIZE];
    pattern_text(&canonical, request->kind.directed, text);
    match_request again;
    require(!pattern_read(context, &(option_values){.pattern = text, .directed = request->kind.directed},
                          NULL, &again));
    require(again.pattern.size == canonical.size && again.pattern.arcs == canonical.arcs);
}

static void read_pattern(const gmine_graph *graph, const char *pattern, const char *labels)
{
    gmine_context *context = graph->context;
    for (int directed = 0; directed < 2; directed++) {
        option_values values = {.pattern = pattern, .pattern_labels = labels, .directed = directed};
        match_request request;
        context->error[0] = '\0';
        if (pattern_read(context, &values, graph, &request)) {
            require(*context->error);
        } else {
            require_to_print_back(context, &request);
        }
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
