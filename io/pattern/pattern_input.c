#include "io/pattern/pattern_input.h"

#include <sys/stat.h>

#include "engine/runtime/host_memory.h"
#include "io/formats/file_format.h"
#include "io/formats/readers.h"
#include "io/pattern/constraints.h"
#include "io/pattern/pattern_names.h"
#include "io/text/fields.h"
#include "io/text/unicode.h"

enum { MAX_PATTERN_FILE_BYTES = 16 << 20 };

typedef struct {
    const pattern_source *source;
    const gmine_graph *graph;
    pattern_taker take;
    void *state;
    input_options options; /* For a file. */
    edge_list file;
    pattern_draft draft;
    given_pattern given;
} pattern_reader;

static void write_key(const pattern_draft *draft, char key[PATTERN_KEY_SIZE])
{
    bool is_plain = true;
    *key = '\0';
    for (unsigned v = 0; v < draft->query.size; v++) {
        char digits[2][NAME_NUMBER_SIZE];
        const char *name = draft_vertex_name(draft, v, digits[0]);
        size_t used = strlen(key);
        is_plain &= !strcmp(name, name_text(&(name_table){0}, v, digits[1]));
        (void)snprintf(key + used, PATTERN_KEY_SIZE - used, "%sv%u is %s", v ? ", " : "", v,
                       strlen(name) == 1 ? name : excerpt_of(span_of(name)).text);
    }
    key[is_plain ? 0 : PATTERN_KEY_SIZE - 1] = '\0';
}

static gmine_status draft_file(pattern_draft *draft, const edge_list *edges)
{
    unsigned vertex = 0;
    draft->ids = &edges->ids;
    for (uint32_t slot = 0; edges->every_slot_is_a_vertex && slot < edges->slot_count; slot++) {
        RETURN_IF_FAILED(draft_add_vertex(draft, slot, &vertex));
    }
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            packed_edge row = edges->blocks[block].rows[i];
            RETURN_IF_FAILED(draft_add_link(draft, edge_first(row), edge_second(row), edges->symmetric));
        }
    }
    return GMINE_OK;
}

/* The pattern is in the draft, or else in the file. */
static gmine_status hand_over(pattern_reader *reader, bool is_in_file)
{
    pattern_draft *draft = &reader->draft;
    gmine_status status = is_in_file ? draft_file(draft, &reader->file) : GMINE_OK;
    status = status ? status : draft_finish(draft);
    status = status ? status : apply_constraints(reader->source, &reader->file, reader->graph, draft);
    if (status == GMINE_ERROR_ARGUMENT && reader->given.number) {
        context_set_message(draft->context, "query %" PRIu64 ": %s", reader->given.number,
                            draft->context->error);
    }
    RETURN_IF_FAILED(status);
    write_key(draft, reader->given.key);
    reader->given.query = &draft->query;
    return reader->take(reader->state, &reader->given);
}

/* Files of t/v/e graphs */

typedef struct {
    char *text;
    uint64_t length, capacity;
    uint64_t lines_before;
    char edge_label[HEADING_SIZE]; /* The first one, and whether any differs from it. */
    bool has_edges, edge_labels_differ;
} gathered_rows;

/* Blank lines stand for the comments, so that lines keep their numbers. */
static gmine_status gather_row(const text_source *source, span row, uint64_t skipped_lines,
                               gathered_rows *rows)
{
    RETURN_IF_FAILED(HOST_GROW(source->context, rows->text, rows->capacity,
                               rows->length + skipped_lines + row.length + 1 + TEXT_PADDING));
    memset(rows->text + rows->length, '\n', skipped_lines + row.length + 1);
    memcpy(rows->text + rows->length + skipped_lines, row.start, row.length);
    rows->length += skipped_lines + row.length + 1;
    memset(rows->text + rows->length, 0, TEXT_PADDING);
    if (has_tag(row, 'e')) {
        span label = field_at(row, ' ', 3);
        if (!rows->has_edges) {
            (void)snprintf(rows->edge_label, HEADING_SIZE, "%.*s", (int)label.length, label.start);
        }
        rows->has_edges = true;
        rows->edge_labels_differ |= !span_equals(label, span_of(rows->edge_label));
    }
    return GMINE_OK;
}

static gmine_status take_gathered(pattern_reader *reader, const text_source *source, gathered_rows *rows)
{
    text_source part = source_of_text(source->context, source->name, (span){rows->text, rows->length});
    part.lines_read = rows->lines_before;
    edge_list_free(&reader->file);
    draft_start(source->context, reader->source->directed, reader->source->edge_labels != NULL,
                &reader->draft);
    RETURN_IF_FAILED(read_labelled_graph(&part, &reader->options, &reader->file));
    rows->length = 0;
    return hand_over(reader, true);
}

static gmine_status read_labelled_patterns(pattern_reader *reader, text_source *source)
{
    gathered_rows rows = {.lines_before = source->lines_read};
    span row = {0};
    gmine_status status = GMINE_OK;
    reader->options.edge_labels = "none";
    uint64_t last_line = source->lines_read;
    TRY(source_next_row(source, "#%", &row));
    while (row.start) {
        if (rows.length && has_tag(row, 't') && !span_equals(field_at(row, ' ', 2), span_of("-1"))) {
            reader->given.number++;
            TRY(take_gathered(reader, source, &rows));
            rows.lines_before = last_line;
        }
        TRY(gather_row(source, row, source->lines_read - last_line - 1, &rows));
        last_line = source->lines_read;
        TRY(source_next_row(source, "#%", &row));
    }
    reader->given.number += reader->given.number != 0;
    TRY(take_gathered(reader, source, &rows));
    if (!reader->source->edge_labels && (rows.edge_labels_differ || (*rows.edge_label && reader->graph &&
                                                                     reader->graph->edge_labels.count))) {
        source_tell(source, GMINE_WARNING, 0,
                    "the labels of the pattern's edges are ignored; --pattern-edge-labels asks for them");
    }
done:
    host_free(rows.text);
    return status;
}

/* Other files */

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

static gmine_status read_notation(pattern_draft *draft, text_source *source, span row)
{
    while (row.start) {
        const char *comment = memchr(row.start, '#', row.length);
        gmine_status status = draft_add_text(draft, comment ? span_between(row.start, comment) : row);
        if (status != GMINE_OK) {
            source_set_message(source, source->lines_read, "%s", draft->context->error);
            return status;
        }
        RETURN_IF_FAILED(source_next_row(source, "#%", &row));
    }
    return GMINE_OK;
}

/* Rows that are not in the notation are read here too if no other reader could have them afterwards. */
static gmine_status read_file(pattern_reader *reader, const char *path)
{
    gmine_context *context = reader->draft.context;
    text_source source = {0};
    span row = {0};
    input_format format = INPUT_AUTO;
    gmine_status status = GMINE_OK;
    reader->options =
        (input_options){.directed = reader->source->directed, .byte_limit = MAX_PATTERN_FILE_BYTES};
    TRY(source_open(context, path, (source_options){.byte_limit = MAX_PATTERN_FILE_BYTES}, &source));
    TRY(source_next_row(&source, "#%", &row));
    bool is_notation = !row.start || is_pattern_notation(row);
    if (!is_notation && (has_tag(row, 't') || has_tag(row, 'v'))) {
        source_put_back(&source, row);
        TRY(choose_format(&source, &reader->options, &format));
        TRY(format == INPUT_LG ? GMINE_OK : source_next_row(&source, "#%", &row));
    }
    if (format == INPUT_LG) {
        TRY(read_labelled_patterns(reader, &source));
    } else if (is_notation || !pattern_can_be_read_twice(path)) {
        TRY(read_notation(&reader->draft, &source, row));
        TRY(hand_over(reader, false));
    } else {
        TRY(refuse_lone_long_row(&source, row));
        TRY(read_graph(context, path, &reader->options, &reader->file));
        if (reader->file.collection.count > 1) {
            TRY(INPUT_ERROR(&source, 0,
                            "this holds several graphs; only a t/v/e file may hold several patterns"));
        }
        TRY(hand_over(reader, true));
    }
done:
    source_close(&source);
    return status;
}

static gmine_status read_shape(gmine_context *context, pattern_reader *reader)
{
    const char *text = reader->source->shape;
    pattern_draft *draft = &reader->draft;
    query_graph *query = &draft->query;
    struct stat file;
    draft_start(context, reader->source->directed, reader->source->edge_labels != NULL, draft);
    RETURN_IF_FAILED(find_named_pattern(context, text, query->directed, query));
    if (query->size) {
        for (unsigned v = 0; v < query->size; v++) {
            draft->keys[v] = v;
        }
        for (; draft->written_edges < query->edge_count; draft->written_edges++) {
            query->edges[draft->written_edges].label = draft->written_edges;
        }
    } else if (!stat(text, &file)) {
        return read_file(reader, text);
    } else if (is_pattern_notation(span_of(text)) && !is_like_family_name(text)) {
        RETURN_IF_FAILED(draft_add_text(draft, span_of(text)));
    } else {
        return refuse_unknown_pattern(context, text, query->directed);
    }
    return hand_over(reader, false);
}

gmine_status patterns_read(gmine_context *context, const pattern_source *source, const gmine_graph *graph,
                           pattern_taker take, void *state)
{
    pattern_reader *reader = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, reader, 1));
    reader->source = source;
    reader->graph = graph;
    reader->take = take;
    reader->state = state;
    gmine_status status = read_shape(context, reader);
    edge_list_free(&reader->file);
    host_free(reader);
    return status;
}
