/* DIMACS: `c` comments, `p kind vertices edges`, and then `e u v` edges or `a u v length` arcs. */
#include "io/formats/declared.h"
#include "io/formats/file_format.h"

static const char *other_line_problem(span line)
{
    /* A comment needs no space after its `c`. An `n` line gives a vertex a weight or a role, and `d`, `v` and
     * `x` lines say how a geometric graph was made. */
    line = span_trim(line);
    bool is_remark = line.length && *line.start == 'c';
    return is_remark || has_tag(line, 'n') || has_tag(line, 'd') || has_tag(line, 'v') || has_tag(line, 'x')
               ? NULL
               : "expected a `c`, `n`, `d`, `v` or `x` line, or an edge with the same tag as the first";
}

static gmine_status next_statement(text_source *source, const input_options *options, span *line)
{
    do {
        RETURN_IF_FAILED(source_next_row(source, comment_marks(options), line));
    } while (line->start && !other_line_problem(*line));
    return GMINE_OK;
}

gmine_status read_dimacs(text_source *source, const input_options *options, edge_list *edges)
{
    span line = {0};
    uint64_t counts[2] = {0};
    RETURN_IF_FAILED(next_statement(source, options, &line));
    uint64_t problem_line = source->lines_read;
    if (!line.start || !has_tag(line, 'p') || parse_counts(line, 2, counts, 2) != 2) {
        return INPUT_ERROR(source, problem_line,
                           "DIMACS needs `p edge VERTICES EDGES` here; for a plain list, pass --input-format "
                           "edges");
    }
    if (span_matches(field_at(line, ' ', 1), span_of("cnf"))) {
        return INPUT_ERROR(source, problem_line, "this is a DIMACS CNF formula, not a graph");
    }
    RETURN_IF_FAILED(declare_vertices(source, counts[0], edges));

    /* The PACE dialect leaves out the tag. */
    RETURN_IF_FAILED(next_statement(source, options, &line));
    bool tagged = !line.start || !is_digit(*span_trim(line).start);
    edges->symmetric = line.start && !has_tag(line, 'a');
    source_put_back(source, line);
    const char *tag = edges->symmetric ? "e" : "a";
    row_layout layout;
    RETURN_IF_FAILED(declared_layout(source, options, tagged ? tag : NULL,
                                     (const char *const[]){"weight", NULL}, edges, &layout));
    layout.other_line_problem = other_line_problem;
    layout.comment = tagged ? layout.comment : "c";
    uint64_t rows = 0;
    RETURN_IF_FAILED(read_declared_rows(source, options, &layout, (declared_shape){0}, edges, &rows));

    /* Published files count an edge once and list it twice, or the reverse. */
    if (rows != counts[1] && edges->symmetric &&
        (counts[1] == 2 * rows || (rows % 2 == 0 && counts[1] == rows / 2))) {
        source_tell(source, GMINE_WARNING, problem_line,
                    "%" PRIu64 " edges are declared and %" PRIu64
                    " are listed; one of these was taken to count "
                    "both directions",
                    counts[1], rows);
        return GMINE_OK;
    }
    return rows == counts[1] ? GMINE_OK : wrong_count(source, problem_line, "edges", counts[1], rows);
}
