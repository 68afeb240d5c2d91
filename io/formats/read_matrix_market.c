/* Matrix Market: a banner, `rows columns entries`, and then one `row column [value]` an entry. */
#include "io/formats/declared.h"
#include "io/formats/file_format.h"

typedef struct {
    bool has_values, complex, skew;
} matrix_kind;

static gmine_status read_banner(text_source *source, matrix_kind *kind, edge_list *edges)
{
    static const char *const mirrored[] = {"symmetric", "skew-symmetric", "hermitian", NULL};
    span line = {0};
    RETURN_IF_FAILED(source_next_row(source, "", &line));
    if (!line.start || !is_matrix_market_banner(line)) {
        source_put_back(source, line);
        return GMINE_OK;
    }
    if (!span_matches(field_at(line, ' ', 1), span_of("matrix")) ||
        !span_matches(field_at(line, ' ', 2), span_of("coordinate"))) {
        return INPUT_ERROR(
            source, source->lines_read,
            "of Matrix Market, only `matrix coordinate` is supported, not dense arrays or vectors");
    }
    edges->symmetric = span_is_among(field_at(line, ' ', 4), mirrored);
    *kind = (matrix_kind){!span_matches(field_at(line, ' ', 3), span_of("pattern")),
                          span_matches(field_at(line, ' ', 3), span_of("complex")),
                          span_matches(field_at(line, ' ', 4), span_of("skew-symmetric"))};
    return GMINE_OK;
}

gmine_status read_matrix_market(text_source *source, const input_options *options, edge_list *edges)
{
    span line = {0};
    uint64_t sizes[3] = {0};
    matrix_kind kind = {.has_values = true};
    RETURN_IF_FAILED(read_banner(source, &kind, edges));
    RETURN_IF_FAILED(source_next_row(source, comment_marks(options), &line));
    uint64_t size_line = source->lines_read;
    if (!line.start || parse_counts(line, 0, sizes, 3) != 3) {
        return INPUT_ERROR(source, size_line,
                           "Matrix Market needs `rows columns entries` here; for a plain list, pass "
                           "--input-format edges");
    }
    bool bipartite = options->bipartite || sizes[0] != sizes[1];
    if (bipartite && edges->symmetric) {
        return INPUT_ERROR(source, size_line, "a symmetric matrix cannot be rectangular or --bipartite");
    }
    RETURN_IF_FAILED(declare_vertices(source, max_u64(sizes[0], sizes[1]), edges));
    RETURN_IF_FAILED(bipartite ? declare_vertices(source, sizes[0] + sizes[1], edges) : GMINE_OK);

    row_layout layout;
    RETURN_IF_FAILED(declared_layout(source, options, NULL, (const char *const[]){"value", "weight", NULL},
                                     edges, &layout));
    layout.weights = kind.complex ? WEIGHT_COMPLEX : WEIGHT_REAL;
    layout.watch = kind.has_values && !layout.weighted && !layout.labelled && !layout.filter.count
                       ? WATCH_ZEROS
                       : WATCH_NOTHING;
    if (kind.complex && layout.weighted) {
        source_tell(source, GMINE_NOTE, 0, "the weight of a complex entry is its magnitude");
    }
    layout.declared_counts[0] = (uint32_t)sizes[0];
    layout.declared_counts[1] = (uint32_t)sizes[1];
    uint64_t rows = 0;
    RETURN_IF_FAILED(read_declared_rows(
        source, options, &layout, (declared_shape){bipartite, kind.skew && !kind.complex}, edges, &rows));
    return rows == sizes[2] ? GMINE_OK : wrong_count(source, size_line, "entries", sizes[2], rows);
}
