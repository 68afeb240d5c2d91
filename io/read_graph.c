#include "io/read_graph.h"

#include <sys/stat.h>

#include "io/collections/collections.h"
#include "io/formats/file_format.h"
#include "io/formats/readers.h"
#include "io/gmg/read_stored.h"
#include "io/vertices/vertex_files.h"

const char *const input_format_names[] = {"auto",    "edges", "mtx", "lg",    "dimacs", "metis",
                                          "graphml", "gexf",  "gml", "pajek", "graph6", NULL};
const char *const id_kind_names[] = {"auto", "number", "text", NULL};

static gmine_status (*const readers[])(text_source *, const input_options *, edge_list *) = {
    [INPUT_EDGES] = read_edge_list, [INPUT_MTX] = read_matrix_market, [INPUT_LG] = read_labelled_graph,
    [INPUT_DIMACS] = read_dimacs,   [INPUT_METIS] = read_metis,       [INPUT_GRAPHML] = read_xml_graph,
    [INPUT_GEXF] = read_xml_graph,  [INPUT_GML] = read_gml,           [INPUT_PAJEK] = read_pajek,
    [INPUT_GRAPH6] = read_graph6,
};

const char *option_outside(const input_options *options, unsigned taken)
{
    bool has_vertex_file = options->vertex_labels || options->vertices;
    const struct {
        bool is_given;
        unsigned needs;
        const char *flag;
    } flags[] = {
        {options->format != INPUT_AUTO, TAKES_TEXT, "--input-format"},
        {options->skip_lines != 0, TAKES_TEXT, "--skip-lines"},
        {options->comment && !has_vertex_file, TAKES_TEXT, "--comment"},
        {options->encoding && !has_vertex_file, TAKES_TEXT, "--encoding"},
        {options->has_min_weight, TAKES_TEXT, "--min-weight"},
        {options->delimiter != NULL, TAKES_LIST, "--delimiter"},
        {options->graph_column != NULL, TAKES_LIST, "--graph-column"},
        {options->time != NULL, TAKES_LIST, "--time"},
        {options->ids == IDS_TEXT, TAKES_LIST, "--ids text"},
        {options->columns != NULL, TAKES_LIST | TAKES_ATTRIBUTES, "--columns"},
        {options->keep.count != 0, TAKES_KEEP, "--keep"},
        {reads_edge_labels(options), TAKES_KEEP, "--edge-labels"},
        {options->bipartite, TAKES_SIDES, "--bipartite"},
        {options->vertices != NULL, TAKES_VERTICES, "--vertices"},
        {options->label_column && !has_vertex_file, TAKES_ATTRIBUTES,
         "--label-column without --vertices or --vertex-labels"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(flags); i++) {
        if (flags[i].is_given && !(flags[i].needs & taken)) {
            return flags[i].flag;
        }
    }
    return NULL;
}

static gmine_status check_options(const text_source *source, const input_options *options,
                                  input_format format)
{
    unsigned taken = TAKES_TEXT | TAKES_VERTICES | (format == INPUT_METIS ? 0 : TAKES_KEEP) |
                     (format == INPUT_EDGES ? TAKES_LIST : 0) |
                     (format == INPUT_EDGES || format == INPUT_MTX ? TAKES_SIDES : 0) |
                     (format >= INPUT_GRAPHML ? TAKES_ATTRIBUTES : 0);
    const char *flag = option_outside(options, taken);
    if (flag) {
        return SET_ERROR(source->context, GMINE_ERROR_ARGUMENT,
                         "%s is read as %s, to which %s does not apply%s", source->name,
                         input_format_names[format], flag,
                         format == INPUT_EDGES ? "" : "; if it is an edge list, pass --input-format edges");
    }
    return GMINE_OK;
}

static bool is_standard_input(const char *path)
{
    return path && !strcmp(path, "-");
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
    if (is_standard_input(path) + is_standard_input(options->vertex_labels) +
            is_standard_input(options->vertices) >
        1) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "only one of the graph, --vertices and --vertex-labels can be standard input");
    }
    struct stat file;
    if (!is_standard_input(path) && !stat(path, &file) && S_ISDIR(file.st_mode)) {
        TRY(read_tudataset(context, path, options, edges));
        TRY(read_vertex_files(context, options, edges));
        goto done;
    }
    TRY(source_open(context, path, (source_options){options->encoding, options->byte_limit, options->copy},
                    &source));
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
    edges->times = options->time && !edges->times ? TIMES_AS_NUMBERS : edges->times;
    TRY(source_check_unchanged(&source));
    source_close(&source);
    /* Those of --graph-column have been read, before the graphs were separated. */
    TRY(edges->collection.first_slots && options->graph_column ? GMINE_OK
                                                               : read_vertex_files(context, options, edges));
done:
    source_close(&source);
    if (status) {
        edge_list_free(edges);
    }
    return status;
}
