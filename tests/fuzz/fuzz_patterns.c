/* A libFuzzer target for --pattern and --pattern-labels.
 *
 * An input is a pattern, optionally followed by a form feed and its labels. It is read as the option's value
 * and as a file, with direction and without. A pattern that is accepted must print as text that gives it
 * back. */
#include <sys/stat.h>

#include "io/pattern/pattern_input.h"
#include "tests/fuzz/fuzzing.h"

static void require_to_print_back(gmine_context *context, const pattern_id *pattern, bool directed)
{
    pattern_id shape = {.size = pattern->size, .arcs = pattern->arcs};
    require(shape.size >= 1 && shape.size <= MAX_PATTERN_SIZE);
    pattern_id canonical = pattern_canonical(&shape);
    char text[PATTERN_TEXT_SIZE];
    pattern_text(&canonical, directed, text);
    given_pattern again;
    require(!pattern_read(context, &(pattern_source){text, NULL, directed}, NULL, &again));
    require(again.pattern.size == canonical.size && again.pattern.arcs == canonical.arcs);
}

static void read_pattern(const gmine_graph *graph, const char *shape, const char *labels)
{
    gmine_context *context = graph->context;
    for (int directed = 0; directed < 2; directed++) {
        given_pattern given;
        context->error[0] = '\0';
        if (pattern_read(context, &(pattern_source){shape, labels, directed}, graph, &given)) {
            require(*context->error);
        } else {
            require_to_print_back(context, &given.pattern, directed);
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
