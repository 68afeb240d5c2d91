#include "io/read_graph.h"

#include "io/formats/file_format.h"
#include "io/formats/readers.h"
#include "io/formats/vertex_labels.h"
#include "io/gmg/read_stored.h"

const char *const input_format_names[] = {"auto", "edges", "mtx", "lg", "dimacs", "metis", NULL};
const char *const id_kind_names[] = {"auto", "number", "text", NULL};

static gmine_status (*const readers[])(text_source *, const input_options *, edge_list *) = {
    [INPUT_EDGES] = read_edge_list, [INPUT_MTX] = read_matrix_market, [INPUT_LG] = read_labelled_graph,
    [INPUT_DIMACS] = read_dimacs,   [INPUT_METIS] = read_metis,
};

/* An option that would have no effect is refused, so that nobody trusts it. */
static gmine_status check_options(const text_source *source, const input_options *options,
                                  input_format format)
{
    if (format != INPUT_EDGES && (options->columns || options->delimiter || options->ids == IDS_TEXT ||
                                  (options->bipartite && format != INPUT_MTX))) {
        return SET_ERROR(
            source->context, GMINE_ERROR_ARGUMENT,
            "%s is read as %s, but --columns, --delimiter, --ids text and --bipartite are for edge "
            "lists; if it is one, pass --input-format edges",
            source->name, input_format_names[format]);
    }
    return GMINE_OK;
}

gmine_status read_graph(gmine_context *context, const char *path, const input_options *options,
                        edge_list *edges)
{
    return read_any_graph(context, path, options, edges, NULL);
}

gmine_status read_any_graph(gmine_context *context, const char *path, const input_options *options,
                            edge_list *edges, gmine_graph **stored)
{
    text_source source = {0};
    input_format format = INPUT_AUTO;
    gmine_status status = GMINE_OK;

    *edges = (edge_list){0};
    if (options->vertex_labels && strcmp(path, "-") == 0 && strcmp(options->vertex_labels, "-") == 0) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "the graph and --vertex-labels cannot both be standard input");
    }
    TRY(source_open(context, path, options->encoding, &source));
    if (stored && starts_like_stored(source_start(&source))) {
        status = read_stored_graph(&source, options, stored);
        goto done;
    }
    TRY(options->format ? GMINE_OK : refuse_false_stored(&source));
    TRY(source_skip_lines(&source, options->skip_lines));
    if (!source.unread.length && source.lines_read) {
        source_tell(&source, GMINE_WARNING, 0, "--skip-lines leaves nothing to read");
    } else if (source.unread.length) {
        TRY(choose_format(&source, options, &format));
        TRY(check_options(&source, options, format));
        TRY(readers[format](&source, options, edges));
    }
    source_close(&source);
    if (options->vertex_labels) {
        TRY(read_vertex_labels(context, options, edges));
    }
done:
    source_close(&source);
    if (status) {
        edge_list_free(edges);
    }
    return status;
}
