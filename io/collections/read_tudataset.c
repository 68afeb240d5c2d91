/* A TUDataset folder (Morris et al. 2020). NAME_A.txt has the edges, between vertices that are numbered from
 * 1 through all graphs, and the other files have a line for each vertex, edge or graph. */
#include <dirent.h>
#include <limits.h>
#include <unistd.h>

#include "engine/runtime/host_memory.h"
#include "io/collections/collection_builder.h"
#include "io/collections/collections.h"
#include "io/formats/declared.h"
#include "io/text/numbers.h"

/* Each file of labels follows the file whose lines it labels. */
enum { FILE_INDICATOR, FILE_VERTEX_LABELS, FILE_EDGES, FILE_EDGE_LABELS, FILE_GRAPH_LABELS, FILE_COUNT };

static const char *const endings[FILE_COUNT] = {"_graph_indicator.txt", "_node_labels.txt", "_A.txt",
                                                "_edge_labels.txt", "_graph_labels.txt"};

typedef struct {
    gmine_context *context;
    collection_builder builder;
    char paths[FILE_COUNT][PATH_MAX];
    text_source sources[FILE_COUNT]; /* Without a context if the file is not there. */
} dataset_reader;

static gmine_status find_files(dataset_reader *reader, const char *folder)
{
    unsigned found = 0;
    DIR *listing = opendir(folder);
    // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has this listing.
    for (const struct dirent *entry = NULL; listing && (entry = readdir(listing));) {
        span name = span_of(entry->d_name);
        if (*name.start != '.' && span_ends_with(name, span_of(endings[FILE_EDGES]))) {
            found++;
            for (unsigned file = 0; file < FILE_COUNT; file++) {
                (void)snprintf(reader->paths[file], PATH_MAX, "%s/%.*s%s", folder,
                               (int)(name.length - strlen(endings[FILE_EDGES])), name.start, endings[file]);
            }
        }
    }
    if (listing) {
        (void)closedir(listing);
    }
    return found == 1
               ? GMINE_OK
               : SET_ERROR(reader->context, GMINE_ERROR_INPUT,
                           "%.500s: is a directory, but no TUDataset folder, which has one file NAME_A.txt",
                           folder);
}

static gmine_status open_files(dataset_reader *reader, const input_options *options)
{
    for (unsigned file = 0; file < FILE_COUNT; file++) {
        bool is_needed = file == FILE_INDICATOR || file == FILE_EDGES ||
                         (file == FILE_EDGE_LABELS && reads_edge_labels(options));
        bool is_wanted = file != FILE_EDGE_LABELS || wants_own_edge_labels(options);
        if (is_needed || (is_wanted && !access(reader->paths[file], F_OK))) {
            RETURN_IF_FAILED(source_open(reader->context, reader->paths[file],
                                         (source_options){.encoding = options->encoding},
                                         &reader->sources[file]));
        }
    }
    return GMINE_OK;
}

/* A file's next line, and the label that its file of labels has for it. Both end together. */
static gmine_status next_labelled_line(dataset_reader *reader, unsigned file, span *line, field *label)
{
    text_source *source = &reader->sources[file];
    text_source *labels = source + 1;
    span label_line = {0};
    RETURN_IF_FAILED(source_next_row(source, "", line));
    if (!labels->context) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(source_next_row(labels, "", &label_line));
    if (!line->start != !label_line.start) {
        const text_source *longer = line->start ? source : labels;
        return INPUT_ERROR(longer, longer->lines_read, "%.500s ends before it has a line for this one",
                           (line->start ? labels : source)->name);
    }
    *label = (field){.text = line->start ? span_trim(label_line) : span_of("")};
    return GMINE_OK;
}

/* The graphs after the last vertex are known only from their labels. */
static gmine_status count_graphs(dataset_reader *reader, uint64_t *count)
{
    text_source *labels = &reader->sources[FILE_GRAPH_LABELS];
    span line = {0};
    for (*count = 0; labels->context; ++*count) {
        RETURN_IF_FAILED(source_next_row(labels, "", &line));
        if (!line.start) {
            break;
        }
    }
    return GMINE_OK;
}

static gmine_status add_graphs_up_to(dataset_reader *reader, uint64_t count)
{
    while (reader->builder.edges->collection.count < count) {
        RETURN_IF_FAILED(builder_add_graph(&reader->builder));
    }
    return GMINE_OK;
}

static gmine_status read_vertex(dataset_reader *reader, span line, const field *label,
                                uint64_t labelled_graphs)
{
    const text_source *source = &reader->sources[FILE_INDICATOR];
    const edge_list *edges = reader->builder.edges;
    uint64_t graph = 0;
    if (!parse_whole(span_trim(line), &graph) || graph < max_u32(1, edges->collection.count) ||
        graph > MAX_VERTICES) {
        return INPUT_ERROR(source, source->lines_read,
                           "%s: expected the number of a graph, from 1 and not below the one before",
                           excerpt_of(line).text);
    }
    if (reader->sources[FILE_GRAPH_LABELS].context && graph > labelled_graphs) {
        return INPUT_ERROR(source, source->lines_read,
                           "this names graph %" PRIu64 ", but %.500s has %" PRIu64 " lines", graph,
                           reader->paths[FILE_GRAPH_LABELS], labelled_graphs);
    }
    RETURN_IF_FAILED(add_graphs_up_to(reader, graph));
    bool has_labels = source[1].context != NULL;
    return builder_add_vertex(&reader->builder, source + has_labels, edges->slot_count + (uint64_t)1,
                              has_labels ? label : NULL);
}

static gmine_status read_edge(dataset_reader *reader, span line, const field *label)
{
    const text_source *source = &reader->sources[FILE_EDGES];
    const edge_list *edges = reader->builder.edges;
    uint32_t slots[2];
    uint32_t graphs[2];
    for (unsigned side = 0; side < 2; side++) {
        uint64_t id = 0;
        if (!parse_whole(field_at(line, ',', side), &id)) {
            return INPUT_ERROR(source, source->lines_read,
                               "%s: expected two whole numbers and a comma between them",
                               excerpt_of(line).text);
        }
        if (id - 1 >= edges->slot_count) {
            return INPUT_ERROR(source, source->lines_read,
                               "this names vertex %" PRIu64 ", but %.500s has the vertices 1 to %" PRIu32, id,
                               reader->paths[FILE_INDICATOR], edges->slot_count);
        }
        slots[side] = (uint32_t)id - 1;
        graphs[side] = graph_of_slot(&edges->collection, slots[side]) + 1;
    }
    if (graphs[0] != graphs[1]) {
        return INPUT_ERROR(source, source->lines_read,
                           "%.500s puts this edge's ends in the graphs %" PRIu32 " and %" PRIu32,
                           reader->paths[FILE_INDICATOR], graphs[0], graphs[1]);
    }
    bool has_labels = source[1].context != NULL;
    return builder_add_edge(&reader->builder, source + has_labels, edge_pack(slots[0], slots[1]),
                            has_labels ? label : NULL);
}

static gmine_status read_lines(dataset_reader *reader, unsigned file, uint64_t labelled_graphs)
{
    span line = {0};
    field label = {0};
    RETURN_IF_FAILED(next_labelled_line(reader, file, &line, &label));
    while (line.start) {
        RETURN_IF_FAILED(file == FILE_EDGES ? read_edge(reader, line, &label)
                                            : read_vertex(reader, line, &label, labelled_graphs));
        RETURN_IF_FAILED(next_labelled_line(reader, file, &line, &label));
    }
    return source_check_unchanged(&reader->sources[file]);
}

gmine_status read_tudataset(gmine_context *context, const char *folder, const input_options *options,
                            edge_list *edges)
{
    dataset_reader *reader = NULL;
    uint64_t labelled_graphs = 0;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, reader, 1));
    reader->context = context;
    TRY(find_files(reader, folder));
    TRY(check_collection_options(context, folder, options));
    if (options->format || options->skip_lines || options->comment) {
        TRY(SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "%.500s is a TUDataset folder, which takes no --input-format, --skip-lines or --comment",
            folder));
    }
    TRY(open_files(reader, options));
    TRY(builder_create(context, options, edges, &reader->builder));
    edges->collection.names.first = 1;
    TRY(count_graphs(reader, &labelled_graphs));
    TRY(read_lines(reader, FILE_INDICATOR, labelled_graphs));
    TRY(add_graphs_up_to(reader, labelled_graphs));
    TRY(read_lines(reader, FILE_EDGES, labelled_graphs));
    TRY(builder_finish(&reader->builder));
done:
    for (unsigned file = 0; file < FILE_COUNT; file++) {
        source_close(&reader->sources[file]);
    }
    builder_free(&reader->builder);
    host_free(reader);
    return status;
}
