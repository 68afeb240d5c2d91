/* graph6, as nauty writes it: a graph on each line, as its size and the upper triangle of its matrix, six
 * bits to a letter. */
#include "io/collections/collection_builder.h"
#include "io/collections/collections.h"
#include "prims/integers.h"

enum { FIRST_LETTER = 63, LAST_LETTER = 126, LETTER_BITS = 6 };

static const char header[] = ">>graph6<<";

/* Leaves the matrix in the line. Returns what is wrong with it, or NULL. */
static const char *take_size(span *line, uint64_t *size)
{
    *line = span_after(*line, span_holds_at(*line, 0, header) ? strlen(header) : 0);
    if (line->length && is_one_of(*line->start, ":;&>")) {
        return "this is sparse6 or digraph6, which is not supported; nauty's `copyg -g` makes graph6 of the "
               "first";
    }
    for (size_t i = 0; i < line->length; i++) {
        if (line->start[i] < FIRST_LETTER || line->start[i] > LAST_LETTER) {
            return "a graph6 line has only the letters from ? to ~";
        }
    }
    size_t marks = (size_t)span_holds_at(*line, 0, "~") + span_holds_at(*line, 0, "~~");
    size_t end = marks ? 4 * marks : 1;
    *size = 0;
    for (size_t i = marks; i < min_u64(end, line->length); i++) {
        *size = *size << LETTER_BITS | (uint64_t)(line->start[i] - FIRST_LETTER);
    }
    if (*size > MAX_VERTICES || line->length != end + divide_up(*size * (*size - 1) / 2, LETTER_BITS)) {
        return "the line's length does not fit the number of vertices that it starts with; it may be "
               "truncated";
    }
    *line = span_after(*line, end);
    return NULL;
}

/* A word may happen to be one, but hardly two in a row. */
bool looks_like_graph6(span text)
{
    bool fits = text.length != 0;
    uint64_t size = 0;
    if (span_holds_at(text, 0, header)) {
        return true;
    }
    for (unsigned i = 0; i < 2 && fits && text.length; i++) {
        span line = take_line(&text);
        fits = !take_size(&line, &size);
    }
    return fits;
}

static gmine_status read_one(collection_builder *builder, const text_source *source, span line)
{
    uint64_t size = 0;
    const char *problem = take_size(&line, &size);
    if (problem) {
        return INPUT_ERROR(source, source->lines_read, "%s", problem);
    }
    uint32_t first = builder->edges->slot_count;
    uint64_t bit = 0;
    RETURN_IF_FAILED(builder_add_graph(builder));
    for (uint32_t v = 0; v < size; v++) {
        RETURN_IF_FAILED(builder_add_vertex(builder, source, v, NULL));
        for (uint32_t u = 0; u < v; u++, bit++) {
            if ((line.start[bit / LETTER_BITS] - FIRST_LETTER) >> (LETTER_BITS - 1 - bit % LETTER_BITS) & 1) {
                RETURN_IF_FAILED(builder_add_edge(builder, source, edge_pack(first + u, first + v), NULL));
            }
        }
    }
    return GMINE_OK;
}

gmine_status read_graph6(text_source *source, const input_options *options, edge_list *edges)
{
    collection_builder builder = {0};
    span line = {0};
    gmine_status status = GMINE_OK;
    TRY(check_collection_options(source->context, source->name, options));
    TRY(builder_create(source->context, options, edges, &builder));
    edges->symmetric = true;
    TRY(source_next_row(source, comment_marks(options), &line));
    while (line.start) {
        TRY(span_equals(span_trim(line), span_of(header)) ? GMINE_OK
                                                          : read_one(&builder, source, span_trim(line)));
        TRY(source_next_row(source, comment_marks(options), &line));
    }
    TRY(builder_finish(&builder));
done:
    builder_free(&builder);
    return status;
}
