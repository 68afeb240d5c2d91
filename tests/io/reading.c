#include "tests/io/reading.h"

#include <dirent.h>
#include <pthread.h>
#include <regex.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static void record_message(void *user, gmine_severity severity, const char *message)
{
    reading *test = user;
    size_t used = strlen(test->messages);
    (void)snprintf(test->messages + used, sizeof test->messages - used, "%s: %s\n",
                   severity == GMINE_NOTE ? "note" : "warning", message);
}

int start_reading_test(void **state)
{
    reading *test = calloc(1, sizeof *test);
    *state = test;
    if (!test || !(test->context = context_create())) {
        return -1;
    }
    test->context->on_message = record_message;
    test->context->message_user = test;
    test->context->settings.threads = 3;
    (void)signal(SIGPIPE, SIG_IGN); /* A reader that fails leaves its pipe unread. */
    (void)snprintf(test->folder, sizeof test->folder, "%s/gmine-XXXXXX", P_tmpdir);
    return mkdtemp(test->folder) ? 0 : -1;
}

int end_reading_test(void **state)
{
    reading *test = *state;
    forget_graph(test);
    bool leaked = test->context->host_bytes != 0;
    struct dirent **entries = NULL;
    for (int i = scandir(test->folder, &entries, NULL, NULL); i-- > 0;) {
        (void)snprintf(test->path, sizeof test->path, "%s/%s", test->folder, entries[i]->d_name);
        (void)unlink(test->path);
        free(entries[i]);
    }
    free((void *)entries);
    (void)rmdir(test->folder);
    context_free(test->context);
    free(test);
    return leaked ? -1 : 0;
}

const char *write_bytes(reading *test, const char *name, const char *bytes, size_t length)
{
    (void)snprintf(test->path, sizeof test->path, "%s/%s", test->folder, name);
    const char *extension = strrchr(name, '.');
    gzFile file = gzopen(test->path, extension && strcmp(extension, ".gz") == 0 ? "wb1" : "wbT");
    assert_non_null(file);
    assert_int_equal(gzfwrite(bytes, 1, length, file), length);
    assert_int_equal(gzclose(file), Z_OK);
    return test->path;
}

const char *write_text(reading *test, const char *name, const char *text)
{
    return write_bytes(test, name, text, strlen(text));
}

void forget_graph(reading *test)
{
    edge_list_free(&test->edges);
    test->messages[0] = test->context->error[0] = '\0';
}

gmine_status read_path(reading *test, const char *path, const input_options *options)
{
    forget_graph(test);
    return read_graph(test->context, path, options ? options : &(input_options){0}, &test->edges);
}

typedef struct {
    int descriptor;
    const char *bytes;
    size_t length;
} pipe_feed;

static void *feed_pipe(void *argument)
{
    pipe_feed *feed = argument;
    for (ssize_t written = 0;
         feed->length && (written = write(feed->descriptor, feed->bytes, feed->length)) > 0;) {
        feed->bytes += written;
        feed->length -= (size_t)written;
    }
    (void)close(feed->descriptor);
    return NULL;
}

gmine_status read_piped(reading *test, const char *bytes, size_t length, const input_options *options)
{
    int ends[2];
    pthread_t feeder;
    int old_input = dup(STDIN_FILENO);
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(dup2(ends[0], STDIN_FILENO), STDIN_FILENO);
    (void)close(ends[0]);
    pipe_feed feed = {ends[1], bytes, length};
    assert_int_equal(pthread_create(&feeder, NULL, feed_pipe, &feed), 0);
    gmine_status status = read_path(test, "-", options);
    if (old_input >= 0) {
        (void)dup2(old_input, STDIN_FILENO);
        (void)close(old_input);
    }
    assert_int_equal(pthread_join(feeder, NULL), 0);
    return status;
}

static void *zeroed(uint64_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block) {
        abort();
    }
    return block;
}

static int compare_rows(const void *a, const void *b)
{
    return edge_compare(*(const packed_edge *)a, *(const packed_edge *)b);
}

packed_edge *sorted_rows(const edge_list *edges, bool order_ends)
{
    packed_edge *rows = zeroed(edge_list_rows(edges), sizeof *rows);
    size_t count = 0;
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            packed_edge row = edges->blocks[block].rows[i];
            assert_true(edge_first(row) < edges->slot_count && edge_second(row) < edges->slot_count);
            rows[count++] = order_ends ? edge_order_ends(row) : row;
        }
    }
    qsort(rows, count, sizeof *rows, compare_rows);
    return rows;
}

static void print_vertex(FILE *out, const char *before, const edge_list *edges, uint32_t slot)
{
    char digits[NAME_NUMBER_SIZE];
    bool second_side = edges->ids.second_side && slot >= edges->ids.second_side;
    (void)fprintf(out, "%s%s%s", ftell(out) ? before : "", name_text(&edges->ids, slot, digits),
                  second_side ? "'" : "");
}

char *graph_as_text(const edge_list *edges)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    packed_edge *rows = sorted_rows(edges, false);
    bool *in_row = zeroed(edges->slot_count, sizeof *in_row);
    for (uint64_t i = 0; i < edge_list_rows(edges); i++) {
        print_vertex(out, " ", edges, edge_first(rows[i]));
        print_vertex(out, edges->symmetric ? "=" : ">", edges, edge_second(rows[i]));
        in_row[edge_first(rows[i])] = in_row[edge_second(rows[i])] = true;
    }
    for (uint32_t slot = 0; edges->every_slot_is_a_vertex && slot < edges->slot_count; slot++) {
        if (!in_row[slot]) {
            print_vertex(out, " ", edges, slot);
        }
    }
    const char *before = " | ";
    for (uint32_t slot = 0; edges->labels && slot < edges->slot_count; slot++) {
        assert_true(edges->labels[slot] < edges->label_count);
        if (in_row[slot] || edges->every_slot_is_a_vertex) {
            char digits[NAME_NUMBER_SIZE];
            print_vertex(out, before, edges, slot);
            (void)fprintf(out, ":%s", name_text(&edges->label_names, edges->labels[slot], digits));
            before = " ";
        }
    }
    free(in_row);
    free(rows);
    (void)fclose(out);
    return text;
}

void assert_graph(const reading *test, const char *why, const char *expected)
{
    char *text = graph_as_text(&test->edges);
    if (strcmp(text, expected) != 0) {
        fail_msg("%s: got [%s], expected [%s]; %s%s", why, text, expected, test->context->error,
                 test->messages);
    }
    free(text);
}

static bool matches(const char *text, const char *pattern)
{
    regex_t expression;
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB), 0);
    int result = regexec(&expression, text, 0, NULL, 0);
    regfree(&expression);
    return result == 0;
}

void assert_matches(const char *why, const char *text, const char *pattern)
{
    if (!matches(text, pattern)) {
        fail_msg("%s: [%s] does not match [%s]", why, text, pattern);
    }
}

graph_size measure_graph(const edge_list *edges)
{
    graph_size size = {0};
    packed_edge *rows = sorted_rows(edges, true);
    bool *in_row = zeroed(edges->slot_count, sizeof *in_row);
    for (uint64_t i = 0, count = edge_list_rows(edges); i < count; i++) {
        in_row[edge_first(rows[i])] = in_row[edge_second(rows[i])] = true;
        if (!edge_is_loop(rows[i]) && (!size.edges || rows[size.edges - 1] != rows[i])) {
            rows[size.edges++] = rows[i];
        }
    }
    for (uint32_t slot = 0; slot < edges->slot_count; slot++) {
        size.vertices += in_row[slot] || edges->every_slot_is_a_vertex;
    }
    for (uint64_t i = 0; i < size.edges; i++) {
        for (uint64_t j = i + 1; j < size.edges && edge_first(rows[j]) == edge_first(rows[i]); j++) {
            packed_edge closing = edge_pack(edge_second(rows[i]), edge_second(rows[j]));
            size.triangles += bsearch(&closing, rows, size.edges, sizeof *rows, compare_rows) != NULL;
        }
    }
    free(in_row);
    free(rows);
    return size;
}

static bool has_outcome(const reading *test, const text_case *example, gmine_status status)
{
    char *graph = graph_as_text(&test->edges);
    const char *said = example->graph ? test->messages : test->context->error;
    bool right = (example->graph ? status == GMINE_OK
                                 : status == GMINE_ERROR_INPUT || status == GMINE_ERROR_ARGUMENT) &&
                 !strcmp(graph, example->graph ? example->graph : "") &&
                 matches(said, example->message ? example->message : "^$");
    if (!right) {
        print_error("ERROR: %s: status %d, graph [%s]; %s%s\n", example->why, status, graph,
                    test->context->error, test->messages);
    }
    free(graph);
    return right;
}

input_options options_of_case(reading *test, const text_case *example)
{
    input_options options = example->options;
    if (example->labels) {
        (void)snprintf(test->labels_path, sizeof test->labels_path, "%s",
                       write_text(test, "labels.txt", example->labels));
        options.vertex_labels = test->labels_path;
    }
    if (example->vertices) {
        (void)snprintf(test->vertices_path, sizeof test->vertices_path, "%s",
                       write_text(test, "vertices.txt", example->vertices));
        options.vertices = test->vertices_path;
    }
    return options;
}

void check_cases(reading *test, const text_case *cases, size_t count)
{
    size_t wrong = 0;
    for (const text_case *example = cases; example < cases + count; example++) {
        char compressed[64];
        input_options options = options_of_case(test, example);
        const char *name = example->name ? example->name : "graph.txt";
        (void)snprintf(compressed, sizeof compressed, "%s.gz", name);
        wrong +=
            !has_outcome(test, example, read_path(test, write_text(test, name, example->text), &options)) ||
            !has_outcome(test, example,
                         read_path(test, write_text(test, compressed, example->text), &options)) ||
            (!example->name &&
             !has_outcome(test, example, read_piped(test, example->text, strlen(example->text), &options)));
    }
    assert_int_equal(wrong, 0);
}
