/* METIS: `vertices edges [format [weights]]`, and then a line of neighbours for each vertex. A line's place
 * says whose it is, so one thread reads them. */
#include "io/formats/declared.h"
#include "io/rows/pair_weights.h"
#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "io/text/scan.h"
#include "io/text/unicode.h"

static const char not_metis[] = "for a plain list, pass --input-format edges";

typedef struct {
    text_source *source;
    row_store store;
    uint64_t edge_count;
    uint64_t leading_fields; /* The vertex's size and weights. */
    bool has_edge_weights;
    uint64_t entries;
    uint64_t imbalance; /* Hashes of the upward entries, less those of the downward ones. */
} metis_reader;

static gmine_status read_header(metis_reader *reader, const input_options *options, edge_list *edges)
{
    text_source *source = reader->source;
    span line = {0};
    uint64_t header[4] = {0, 0, 0, 1};
    RETURN_IF_FAILED(source_next_row(source, comment_marks(options), &line));
    size_t count = line.start ? parse_counts(line, 0, header, 4) : 0;
    uint64_t format = header[2];
    if (count < 2 || count > 4 || format > 111 || format % 10 > 1 || format / 10 % 10 > 1 ||
        header[3] > MAX_LINE_BYTES) {
        return INPUT_ERROR(source, source->lines_read,
                           "METIS needs `vertices edges [format [weights]]` here; %s", not_metis);
    }
    reader->edge_count = header[1];
    reader->leading_fields = format / 100 + (format / 10 % 10 ? max_u64(header[3], 1) : 0);
    reader->has_edge_weights = format % 10;
    if (options->has_min_weight && !reader->has_edge_weights) {
        return INPUT_ERROR(source, source->lines_read,
                           "--min-weight needs edge weights, and none are declared");
    }
    edges->symmetric = true;
    return declare_vertices(source, header[0], edges);
}

/* Each edge is listed at both ends and kept at the lower one. */
static gmine_status add_neighbour(metis_reader *reader, uint32_t vertex, uint32_t neighbour, double weight)
{
    uint64_t hash = mix_bits(edge_order_ends(edge_pack(vertex, neighbour)));
    reader->entries++;
    if (neighbour < vertex) {
        reader->imbalance -= hash;
        return GMINE_OK;
    }
    reader->imbalance += neighbour > vertex ? hash : 0;
    return store_add_row(&reader->store, edge_pack(vertex, neighbour), weight);
}

static gmine_status read_neighbours(metis_reader *reader, uint32_t vertex, span line)
{
    const text_source *source = reader->source;
    uint32_t vertex_count = reader->store.edges->slot_count;
    field_reader fields = fields_of(line, ' ');
    field next;
    for (uint64_t i = 0; i < reader->leading_fields; i++) {
        if (!next_field(&fields, &next) || !looks_numeric(next.text)) {
            return INPUT_ERROR(source, source->lines_read,
                               "the METIS line lacks the declared vertex weights");
        }
    }
    while (next_field(&fields, &next)) {
        uint64_t neighbour = 0;
        double weight = 0;
        if (scan_number(next.text.start, &neighbour) != span_end(next.text) || !neighbour ||
            neighbour > vertex_count) {
            excerpt text = excerpt_of(next.text);
            return INPUT_ERROR(source, source->lines_read,
                               "%s is not one of the METIS vertices 1 to %" PRIu32 "; %s", text.text,
                               vertex_count, not_metis);
        }
        if (reader->has_edge_weights &&
            !(next_field(&fields, &next) && parse_weight(next.text, false, &weight))) {
            return INPUT_ERROR(source, source->lines_read,
                               "a METIS neighbour lacks the declared edge weight");
        }
        RETURN_IF_FAILED(add_neighbour(reader, vertex, (uint32_t)(neighbour - 1), weight));
    }
    return GMINE_OK;
}

static gmine_status read_lists(metis_reader *reader, const char *comment)
{
    text_source *source = reader->source;
    uint64_t header_line = source->lines_read;
    uint32_t vertex_count = reader->store.edges->slot_count;
    span line = {0};
    for (uint32_t vertex = 0; vertex < vertex_count;) {
        RETURN_IF_FAILED(source_next_line(source, &line));
        if (!line.start) {
            break; /* Editors trim the empty lines of the last vertices. The checks below catch a cut. */
        }
        line = span_trim(line);
        if (!line.length || !is_one_of(*line.start, comment)) {
            RETURN_IF_FAILED(read_neighbours(reader, vertex++, line));
        }
    }
    RETURN_IF_FAILED(source_next_row(source, comment, &line));
    if (line.start) {
        return INPUT_ERROR(source, source->lines_read,
                           "the METIS header declares only %" PRIu32 " vertices; %s", vertex_count,
                           not_metis);
    }
    if (reader->entries % 2 || reader->entries / 2 != reader->edge_count) {
        return INPUT_ERROR(source, header_line,
                           "%" PRIu64 " METIS edges are declared, each with two ends, but %" PRIu64
                           " ends are listed; the file may be truncated, or, %s",
                           reader->edge_count, reader->entries, not_metis);
    }
    if (reader->imbalance) {
        return INPUT_ERROR(
            source, 0,
            "METIS lists each edge at both its ends, but these lists disagree; an empty line may "
            "have been lost or added");
    }
    return GMINE_OK;
}

gmine_status read_metis(text_source *source, const input_options *options, edge_list *edges)
{
    metis_reader reader = {.source = source};
    gmine_status status = GMINE_OK;

    TRY(read_header(&reader, options, edges));
    TRY(store_create(source->context, options->has_min_weight, edges, &reader.store));
    TRY(read_lists(&reader, comment_marks(options)));
    TRY(store_close_blocks(&reader.store));
    TRY(drop_pairs(&reader.store, min_weight_rule(options, edges)));
done:
    store_free(&reader.store);
    return status;
}
