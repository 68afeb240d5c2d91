#include "io/pattern/pattern_input.h"

#include <sys/stat.h>

#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"
#include "io/pattern/pattern_notation.h"
#include "io/read_graph.h"
#include "io/text/fields.h"
#include "io/text/text_source.h"
#include "io/text/unicode.h"
#include "io/text/words.h"

enum { LARGEST_NAMED_SIZE = 5, MAX_NAMES = 64, FAMILY_NAME_SIZE = 16, MAX_PATTERN_FILE_BYTES = 1 << 20 };

/* Names */

typedef enum { FAMILY_PATH, FAMILY_CYCLE, FAMILY_STAR, FAMILY_CLIQUE, FAMILY_COUNT } family;

static const char *const family_names[FAMILY_COUNT] = {"path", "cycle", "star", "clique"};

typedef struct {
    const char *names[MAX_NAMES + 1];
    pattern_id patterns[MAX_NAMES];
    char spelt[MAX_NAMES][FAMILY_NAME_SIZE];
    size_t count;
} name_list;

static pattern_id family_member(family kind, unsigned size)
{
    pattern_id pattern = {.size = size, .arcs = kind == FAMILY_CYCLE ? edge_bits(0, size - 1) : 0};
    for (unsigned v = 1; v < size; v++) {
        for (unsigned u = 0; u < v; u++) {
            bool joined = kind == FAMILY_CLIQUE || u == (kind == FAMILY_STAR ? 0 : v - 1);
            pattern.arcs |= joined ? edge_bits(u, v) : 0;
        }
    }
    return pattern_canonical(&pattern);
}

static gmine_status list_names(gmine_context *context, bool directed, name_list *list)
{
    pattern_tally shapes = {0};
    gmine_status status = GMINE_OK;
    for (unsigned size = directed ? 3 : 2; size <= (directed ? 3 : LARGEST_NAMED_SIZE); size++) {
        TRY(catalogue_add(context, size, directed, &shapes));
    }
    for (; list->count < shapes.row_count; list->count++) {
        list->patterns[list->count] = shapes.rows[list->count].pattern;
        list->names[list->count] = (directed ? triad_name : pattern_name)(&list->patterns[list->count]);
    }
    for (unsigned size = 3; size <= MAX_PATTERN_SIZE && !directed; size++) {
        for (family kind = 0; kind < FAMILY_COUNT; kind++, list->count++) {
            (void)snprintf(list->spelt[list->count], FAMILY_NAME_SIZE, "%u-%s", size, family_names[kind]);
            list->names[list->count] = list->spelt[list->count];
            list->patterns[list->count] = family_member(kind, size);
        }
    }
done:
    tally_free(&shapes);
    return status;
}

/* Leaves the pattern empty if the text is no name. `meant` then gets the nearest one, if any. */
static gmine_status find_name(gmine_context *context, const char *text, bool directed, pattern_id *pattern,
                              char meant[MESSAGE_SIZE])
{
    name_list list = {0};
    RETURN_IF_FAILED(list_names(context, directed, &list));
    int position = find_word(text, list.names);
    const char *nearest = nearest_word(text, list.names);
    if (position >= 0) {
        *pattern = list.patterns[position];
    } else if (nearest) {
        (void)snprintf(meant, MESSAGE_SIZE, "%s", nearest);
    }
    return GMINE_OK;
}

/* Such as "4-cylce", which starts as an edge does. */
static bool is_like_family_name(const char *text)
{
    const char *rest = text + strspn(text, "0123456789");
    return rest > text && *rest == '-' && is_letter(rest[1]) && is_letter(rest[2]);
}

static bool names_large_family_member(const char *text)
{
    size_t digits = strspn(text, "0123456789");
    for (family kind = 0; kind < FAMILY_COUNT && digits && text[digits] == '-'; kind++) {
        if (same_word(text + digits + 1, family_names[kind])) {
            return digits > 1 || *text == '9';
        }
    }
    return false;
}

static gmine_status refuse_unknown(gmine_context *context, const char *text, bool directed, const char *meant)
{
    pattern_id other = {0};
    char unused[MESSAGE_SIZE];
    RETURN_IF_FAILED(find_name(context, text, !directed, &other, unused));
    if (other.size) {
        context_set_message(context,
                            directed ? "'%s' is undirected, and --directed needs arcs such as 0>1,1>2"
                                     : "'%s' is a directed pattern, which needs --directed",
                            text);
    } else if (names_large_family_member(text)) {
        context_set_message(context, "the pattern is too large: it has more than 8 vertices");
    } else {
        context_set_message(context, "pattern %s is not a name, edges such as %s, or a file that exists",
                            excerpt_of(span_of(text)).text, directed ? "0>1,1>2" : "0-1,1-2");
        if (*meant) {
            context_set_message(context, "%s; did you mean '%s'?", context->error, meant);
        }
    }
    return GMINE_ERROR_ARGUMENT;
}

/* Files */

bool pattern_can_be_read_twice(const char *pattern)
{
    struct stat file;
    return stat(pattern, &file) || S_ISREG(file.st_mode) || S_ISDIR(file.st_mode);
}

static size_t count_words(span row)
{
    static const char between[] = " \t,;->";
    size_t words = 0;
    for (size_t i = 0; i < row.length; i++) {
        words += !is_one_of(row.start[i], between) && (!i || is_one_of(row.start[i - 1], between));
    }
    return words;
}

/* A whole pattern on one row, in some other notation, would pass for one edge with further columns. */
static gmine_status refuse_lone_long_row(text_source *source, span row)
{
    enum { WORDS_IN_WEIGHTED_EDGE = 3 };
    if (count_words(row) <= WORDS_IN_WEIGHTED_EDGE) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(source_next_row(source, "#%", &row));
    if (row.start) {
        return GMINE_OK;
    }
    source_set_message(source, 0, "the pattern is malformed; write one edge a row, or edges such as 0-1,1-2");
    return GMINE_ERROR_ARGUMENT;
}

/* Reads the rows if they are in the notation, or if no other reader could have them afterwards. */
static gmine_status read_notation_file(const char *path, pattern_draft *draft, bool *was_read)
{
    text_source source = {0};
    span row = {0};
    gmine_status status = GMINE_OK;
    TRY(source_open(draft->context, path, (source_options){.byte_limit = MAX_PATTERN_FILE_BYTES}, &source));
    TRY(source_next_row(&source, "#%", &row));
    *was_read = !row.start || is_pattern_notation(row) || !pattern_can_be_read_twice(path);
    TRY(*was_read ? GMINE_OK : refuse_lone_long_row(&source, row));
    while (*was_read && row.start) {
        const char *comment = memchr(row.start, '#', row.length);
        status = draft_add_text(draft, comment ? span_between(row.start, comment) : row);
        if (status != GMINE_OK) {
            source_set_message(&source, source.lines_read, "%s", draft->context->error);
            goto done;
        }
        TRY(source_next_row(&source, "#%", &row));
    }
done:
    source_close(&source);
    return status;
}

static gmine_status read_graph_file(const char *path, pattern_draft *draft, edge_list *edges)
{
    RETURN_IF_FAILED(read_graph(
        draft->context, path,
        &(input_options){.directed = draft->directed, .byte_limit = MAX_PATTERN_FILE_BYTES}, edges));
    unsigned vertex = 0;
    for (uint32_t slot = 0; edges->every_slot_is_a_vertex && slot < edges->slot_count; slot++) {
        RETURN_IF_FAILED(draft_add_vertex(draft, slot, &vertex));
    }
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            packed_edge row = edges->blocks[block].rows[i];
            RETURN_IF_FAILED(draft_add_link(draft, edge_first(row), edge_second(row), edges->symmetric));
        }
    }
    for (vertex = 0; edges->labels && vertex < draft->pattern.size; vertex++) {
        draft->pattern.labels[vertex] = edges->labels[draft->keys[vertex]];
    }
    return GMINE_OK;
}

/* `ids` are those of a graph file, or NULL for the notation. */
static void write_key(const pattern_draft *draft, const name_table *ids, char key[PATTERN_KEY_SIZE])
{
    uint8_t order[MAX_PATTERN_SIZE];
    bool is_plain = true;
    draft_order(draft, order);
    for (unsigned v = 0; v < draft->pattern.size; v++) {
        char digits[NAME_NUMBER_SIZE];
        uint64_t own = draft->keys[order[v]];
        const char *name = ids ? name_text(ids, (uint32_t)own, digits) : draft_key_text(own, digits);
        size_t used = strlen(key);
        is_plain &= *name == (char)('0' + v) && !name[1];
        (void)snprintf(key + used, PATTERN_KEY_SIZE - used, "%sv%u is %s", v ? ", " : "", v,
                       strlen(name) == 1 ? name : excerpt_of(span_of(name)).text);
    }
    key[is_plain ? 0 : PATTERN_KEY_SIZE - 1] = '\0';
}

/* `edges` gets the file's graph, if it was one, for the names of its labels. */
static gmine_status read_shape(gmine_context *context, const char *text, bool directed, given_pattern *given,
                               edge_list *edges)
{
    pattern_id *pattern = &given->pattern;
    char meant[MESSAGE_SIZE] = "";
    RETURN_IF_FAILED(find_name(context, text, directed, pattern, meant));
    if (pattern->size) {
        return GMINE_OK;
    }
    pattern_draft draft = {.context = context, .directed = directed};
    struct stat file;
    bool was_read = true;
    if (!stat(text, &file)) {
        RETURN_IF_FAILED(read_notation_file(text, &draft, &was_read));
        RETURN_IF_FAILED(was_read ? GMINE_OK : read_graph_file(text, &draft, edges));
    } else if (is_pattern_notation(span_of(text)) && !is_like_family_name(text)) {
        RETURN_IF_FAILED(draft_add_text(&draft, span_of(text)));
    } else {
        return refuse_unknown(context, text, directed, meant);
    }
    write_key(&draft, was_read ? NULL : &edges->ids, given->key);
    return draft_finish(&draft, pattern);
}

/* Labels */

static gmine_status split_labels(gmine_context *context, const char *row, unsigned size, char *buffer,
                                 const char **labels)
{
    field_reader reader = fields_of(span_of(row), ',');
    unsigned count = 0;
    for (field label; next_field(&reader, &label); count++) {
        const char *problem = label.text.length ? name_problem(&label) : "a label is empty";
        if (problem) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "pattern-labels: %s", problem);
        }
        if (count < size) {
            labels[count] = buffer;
            memcpy(buffer, label.text.start, label.text.length);
            buffer += label.doubled_quotes ? undouble_quotes(label.text, buffer).length : label.text.length;
            *buffer++ = '\0';
        }
    }
    if (count != size) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "pattern-labels: the pattern has %u vertices, but %u %s", size, count,
                         count == 1 ? "label is given" : "labels are given");
    }
    return GMINE_OK;
}

/* A label that the graph lacks gets a code that no vertex has. */
static gmine_status look_up_labels(const gmine_graph *graph, const char *const *labels, pattern_id *pattern)
{
    uint32_t label_count = graph->facts.label_count;
    if (!label_count && graph->facts.vertex_count) {
        return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                         "the pattern has labels, but the graph has none; give them with --vertex-labels");
    }
    for (unsigned v = 0; v < pattern->size; v++) {
        unsigned first = 0;
        while (strcmp(labels[first], labels[v])) {
            first++;
        }
        if (first < v) {
            pattern->labels[v] = pattern->labels[first];
        } else if (!name_find(&graph->label_names, label_count, labels[v], &pattern->labels[v])) {
            pattern->labels[v] = label_count + v;
            context_tell(graph->context, GMINE_WARNING, "no vertex of the graph has the label %s",
                         excerpt_of(span_of(labels[v])).text);
        }
    }
    return GMINE_OK;
}

gmine_status pattern_read(gmine_context *context, const pattern_source *source, const gmine_graph *graph,
                          given_pattern *given)
{
    pattern_id *pattern = &given->pattern;
    edge_list file = {0};
    char *buffer = NULL;
    const char *labels[MAX_PATTERN_SIZE] = {0};
    char digits[MAX_PATTERN_SIZE][NAME_NUMBER_SIZE];
    gmine_status status = GMINE_OK;
    *given = (given_pattern){0};
    TRY(read_shape(context, source->shape, source->directed, given, &file));
    /* Some formats demand a label, so one label throughout may only be a stand-in. */
    bool file_has_labels = file.label_count > (graph && graph->facts.label_count ? 0 : 1);
    for (unsigned v = 0; v < pattern->size; v++) {
        labels[v] = file_has_labels ? name_text(&file.label_names, pattern->labels[v], digits[v]) : "";
        pattern->labels[v] = 0;
    }
    if (source->labels) {
        TRY(HOST_ALLOCATE(context, buffer, strlen(source->labels) + 1));
        TRY(split_labels(context, source->labels, pattern->size, buffer, labels));
    }
    given->labelled = source->labels || file_has_labels;
    TRY(graph && given->labelled ? look_up_labels(graph, labels, pattern) : GMINE_OK);
done:
    host_free(buffer);
    edge_list_free(&file);
    return status;
}
