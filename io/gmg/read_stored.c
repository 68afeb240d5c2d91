#include "io/gmg/read_stored.h"

#include <sys/mman.h>

#include "engine/graph/memory/graph_image.h"
#include "engine/runtime/host_memory.h"
#include "io/collections/collection_builder.h"
#include "io/gmg/stored_checks.h"
#include "io/vertices/vertex_files.h"
#include "prims/decimal.h"
#include "prims/integers.h"

/* No sum of sizes can wrap below this. */
static const uint64_t count_limit = (uint64_t)1 << 56;

static gmine_status check_options(const text_source *source, const input_options *options)
{
    const char *flag = options->ids ? "--ids" : option_outside(options, 0);
    if (flag) {
        return SET_ERROR(source->context, GMINE_ERROR_ARGUMENT,
                         "%.500s is a .gmg file, which takes only --directed, --vertex-labels and "
                         "--edge-labels none, and not "
                         "%s; options for text apply when the text is converted",
                         source->name, flag);
    }
    return options->vertex_labels ? GMINE_OK : refuse_idle_default_label(source->context, options);
}

static gmine_status wrong_size(const text_source *source, uint64_t found, uint64_t file_bytes)
{
    if (found > file_bytes) {
        return DAMAGED(source->context, source->name, "more bytes follow its end");
    }
    return INPUT_ERROR(source, 0,
                       "the .gmg file is truncated: it ends after %" PRIu64 " of %" PRIu64 " bytes", found,
                       file_bytes);
}

static bool names_are_possible(const stored_names *names)
{
    return names->kind <= NAMES_TEXT && names->count <= MAX_VERTICES &&
           names->text_bytes < (names->kind == NAMES_TEXT ? count_limit : 1) &&
           (!names->count || names->first <= UINT64_MAX - (names->count - 1));
}

static bool header_is_possible(const stored_header *header)
{
    return header->version && header->flags <= STORED_DIRECTED && header->edge_count < count_limit &&
           names_are_possible(&header->ids) && names_are_possible(&header->labels) &&
           header->labels.kind != NAMES_CONSECUTIVE && header->vertex_count <= header->ids.count &&
           header->second_side <= header->ids.count && header->self_loops <= header->rows &&
           header->edge_count <= header->rows - header->self_loops &&
           header->repeats <= header->rows - header->self_loops - header->edge_count;
}

static gmine_status read_header(const text_source *source, stored_header *header)
{
    span start = source_start(source);
    *header = (stored_header){0};
    memcpy(header, start.start, min_u64(start.length, sizeof *header));
    if (memcmp(header->signature, STORED_SIGNATURE, min_u64(start.length, sizeof header->signature)) != 0) {
        return DAMAGED(source->context, source->name, "its line ends were changed, as if it were text");
    }
    if (header->version > STORED_VERSION) {
        return INPUT_ERROR(source, 0,
                           "this .gmg file has version %" PRIu32
                           ", and is newer than this gmine, which reads up to version %d; upgrade gmine, or "
                           "convert the graph again",
                           header->version, STORED_VERSION);
    }
    if (start.length < sizeof *header) {
        return INPUT_ERROR(source, 0, "the .gmg file is truncated: it ends within its header");
    }
    if (header->header_checksum != header_checksum_of(header)) {
        return DAMAGED(source->context, source->name, "the checksum of its header is wrong");
    }
    return header_is_possible(header) ? GMINE_OK
                                      : DAMAGED(source->context, source->name, "its header is impossible");
}

static bool times_are_possible(const stored_header *header, const stored_columns *columns)
{
    const stored_times *times = &columns->times;
    return times->kind <= TIMES_WITH_ZONES && times->decimals <= MAX_EXACT_DIGITS && !times->unused &&
           times->flags <= STORED_WIDE_TICKS && stored_event_count(header, columns) < count_limit &&
           !(times->kind && columns->graphs.count);
}

static gmine_status read_columns(const text_source *source, const stored_header *header,
                                 stored_columns *columns)
{
    static const stored_columns none;
    span start = source_start(source);
    uint64_t offset = round_up(sizeof(stored_header), STORED_ALIGNMENT);
    if (start.length < offset + sizeof *columns) {
        return INPUT_ERROR(source, 0, "the .gmg file is truncated: it ends within its header");
    }
    memcpy(columns, start.start + offset, sizeof *columns);
    if (columns->checksum != columns_checksum_of(columns)) {
        return DAMAGED(source->context, source->name, "the checksum of its header is wrong");
    }
    if (memcmp(columns->further, none.further, sizeof none.further) != 0) {
        return INPUT_ERROR(source, 0,
                           "this .gmg file holds columns that are newer than this gmine; upgrade gmine, or "
                           "convert the graph again");
    }
    bool is_possible = times_are_possible(header, columns) && names_are_possible(&columns->graphs) &&
                       names_are_possible(&columns->edge_labels) &&
                       columns->edge_labels.kind != NAMES_CONSECUTIVE &&
                       columns->edge_labels.count <= MAX_EDGE_LABELS &&
                       columns->edge_label_items < (columns->edge_labels.count ? count_limit : 1);
    return is_possible ? GMINE_OK : DAMAGED(source->context, source->name, "its header is impossible");
}

/* A stream goes into fresh pages, which cost nothing until it has really filled them. */
static gmine_status copy_stream(text_source *source, uint64_t file_bytes, graph_image *image)
{
    uint64_t mapped = file_bytes + BYTE_STREAM_STEP;
    char *pages = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        return SET_ERROR(source->context, GMINE_ERROR_MEMORY,
                         "out of host memory: the system refused %" PRIu64 " bytes", mapped);
    }
    (void)madvise(pages, mapped, MADV_HUGEPAGE);
    image->start = pages;
    image->mapped_bytes = mapped;

    span start = source_start(source);
    uint64_t filled = start.length;
    memcpy(pages, start.start, min_u64(filled, file_bytes));
    for (size_t added = 1; added && filled <= file_bytes; filled += added) {
        RETURN_IF_FAILED(
            byte_stream_read(source->stream, pages + filled, min_u64(mapped - filled, 1 << 20), &added));
    }
    return filled == file_bytes ? GMINE_OK : wrong_size(source, filled, file_bytes);
}

/* Mapped pages count against the budget too, since mining reads them again and again. A file that would leave
 * too little for a job is read a range at a time instead. */
static gmine_status take_image(text_source *source, uint64_t file_bytes, gmine_graph *graph)
{
    if (source->mapping && source->size != file_bytes) {
        return wrong_size(source, source->size, file_bytes);
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, graph->image, 1));
    graph_image *image = graph->image;
    image->context = graph->context;
    image->uncharged_bytes =
        source->mapping && file_bytes > host_bytes_left(graph->context) / 2 ? file_bytes : 0;
    RETURN_IF_FAILED(host_charge(graph->context, file_bytes - image->uncharged_bytes));
    image->charged_bytes = file_bytes - image->uncharged_bytes;
    if (!source->mapping) {
        return copy_stream(source, file_bytes, image);
    }
    image->start = source->mapping;
    image->mapped_bytes = file_bytes + TEXT_PADDING;
    source->mapping = NULL;
    return GMINE_OK;
}

static name_table names_at(const stored_names *names, void *values, void *text)
{
    return (name_table){.first = names->kind == NAMES_CONSECUTIVE ? names->first : 0,
                        .values = names->kind == NAMES_CONSECUTIVE ? NULL : values,
                        .text = names->kind == NAMES_TEXT ? text : NULL};
}

static void point_into_image(gmine_graph *graph, const stored_header *header, const stored_columns *columns,
                             const stored_layout *layout, bool directed)
{
    void *at[SECTION_COUNT];
    for (stored_section section = 0; section < SECTION_COUNT; section++) {
        at[section] = graph->image->start + layout->starts[section];
    }
    graph->ids = names_at(&header->ids, at[SECTION_IDS], at[SECTION_ID_TEXT]);
    graph->ids.second_side = (uint32_t)header->second_side;
    graph->label_names = names_at(&header->labels, at[SECTION_LABEL_NAMES], at[SECTION_LABEL_TEXT]);
    if (columns->edge_labels.count) {
        graph->edge_labels = (edge_label_table){
            columns->edge_labels.count,
            names_at(&columns->edge_labels, at[SECTION_EDGE_LABEL_NAMES], at[SECTION_EDGE_LABEL_TEXT]),
            at[SECTION_EDGE_LABEL_STARTS], at[SECTION_EDGE_LABEL_ITEMS]};
    }
    if (columns->graphs.count) {
        graph->collection =
            (graph_collection){columns->graphs.count, at[SECTION_FIRST_SLOTS],
                               names_at(&columns->graphs, at[SECTION_GRAPH_NAMES], at[SECTION_GRAPH_TEXT])};
    }
    const stored_times *times = &columns->times;
    if (times->kind) {
        graph->events =
            (event_table){times->kind,
                          times->decimals,
                          (signed128)((count128)times->origin[1] << 64 | times->origin[0]),
                          {stored_event_count(header, columns), at[SECTION_EVENT_TICKS],
                           times->flags & STORED_WIDE_TICKS ? at[SECTION_EVENT_HIGH_TICKS] : NULL},
                          at[SECTION_EVENT_ENDS],
                          columns->edge_labels.count ? at[SECTION_EVENT_LABELS] : NULL};
    }
    graph->slots = at[SECTION_SLOTS];
    graph->labels = header->labels.count ? at[SECTION_LABELS] : NULL;
    graph->placement->host = (csr_view){
        .vertex_count = (uint32_t)header->vertex_count,
        .edge_count = header->edge_count,
        .offsets = at[SECTION_OFFSETS],
        .neighbours = at[SECTION_NEIGHBOURS],
        .out_offsets = at[SECTION_OUT_OFFSETS],
        .out_neighbours = at[SECTION_OUT_NEIGHBOURS],
        .directions = directed ? at[SECTION_DIRECTIONS] : NULL,
        .labels = graph->labels,
    };
    graph->facts = (graph_facts){
        .vertex_count = host_csr(graph)->vertex_count,
        .edge_count = header->edge_count,
        .rows = header->rows,
        .self_loops = header->self_loops,
        /* Once direction is dropped, a reversed row is a repeat too. */
        .repeats = directed ? header->repeats : header->rows - header->self_loops - header->edge_count,
        .directed = directed,
        .label_count = header->labels.count,
    };
}

/* The reader of labels takes an edge list, in which a loop can stand for each vertex. */
static gmine_status relabel(const input_options *options, uint32_t slot_count, gmine_graph *graph)
{
    const csr_view *view = host_csr(graph);
    graph_image *image = graph->image;
    edge_block loops = {.count = view->vertex_count};
    edge_list edges = {.blocks = &loops, .block_count = 1, .slot_count = slot_count, .ids = graph->ids};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(graph->context, loops.rows, loops.count));
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        loops.rows[vertex] = edge_pack(graph->slots[vertex], graph->slots[vertex]);
    }
    TRY(read_vertex_files(graph->context, options, &edges));
    TRY(HOST_ALLOCATE(graph->context, image->labels, view->vertex_count));
    for (uint32_t vertex = 0; vertex < view->vertex_count; vertex++) {
        image->labels[vertex] = edges.labels[graph->slots[vertex]];
    }
    graph->labels = graph->placement->host.labels = image->labels;
    graph->facts.label_count = edges.label_count;
    graph->label_names = edges.label_names;
done:
    image->label_names = edges.label_names;
    host_free(edges.labels);
    host_free(loops.rows);
    return status;
}

static gmine_status find_body_checksum(const graph_image *image, uint64_t file_bytes, uint32_t *checksum)
{
    enum { LEAST_AT_ONCE = 1 << 20 };
    uint64_t at_once =
        image->uncharged_bytes ? max_u64(LEAST_AT_ONCE, host_bytes_left(image->context) / 2) : file_bytes;
    for (uint64_t first = sizeof(stored_header); first < file_bytes; first += at_once) {
        uint64_t bytes = min_u64(at_once, file_bytes - first);
        work_unit step =
            work_step(whole_work(image->context), (double)first, (double)(first + bytes), (double)file_bytes);
        RETURN_IF_FAILED(extend_checksum(step, "reading", image->start + first, bytes, checksum));
        graph_image_evict(image, image->start + first, bytes);
    }
    return GMINE_OK;
}

gmine_status read_stored_graph(text_source *source, const input_options *options, gmine_graph **stored)
{
    stored_header header;
    stored_columns columns = {0};
    RETURN_IF_FAILED(check_options(source, options));
    RETURN_IF_FAILED(read_header(source, &header));
    RETURN_IF_FAILED(header.version > 1 ? read_columns(source, &header, &columns) : GMINE_OK);
    if (options->directed && !(header.flags & STORED_DIRECTED)) {
        return SET_ERROR(source->context, GMINE_ERROR_ARGUMENT,
                         "%.500s was stored without direction; convert the graph again with --directed",
                         source->name);
    }
    RETURN_IF_FAILED(columns.graphs.count ? check_collection_options(source->context, source->name, options)
                                          : GMINE_OK);
    RETURN_IF_FAILED(graph_allocate(source->context, stored));
    gmine_graph *graph = *stored;
    stored_layout layout = stored_layout_of(&header, &columns);
    RETURN_IF_FAILED(take_image(source, layout.file_bytes, graph));
    uint32_t checksum = 0;
    RETURN_IF_FAILED(find_body_checksum(graph->image, layout.file_bytes, &checksum));
    if (checksum != header.body_checksum) {
        return DAMAGED(graph->context, source->name, "its checksum is wrong");
    }
    point_into_image(graph, &header, &columns, &layout, options->directed);
    RETURN_IF_FAILED(check_stored_names(graph, &header, source->name));
    graph_image_evict_all(graph->image);
    RETURN_IF_FAILED(check_stored_lists(graph, source->name));
    RETURN_IF_FAILED(is_collection(graph) ? check_stored_collection(graph, &header, &columns, source->name)
                                          : GMINE_OK);
    RETURN_IF_FAILED(check_stored_edge_labels(graph, &columns, source->name));
    RETURN_IF_FAILED(check_stored_events(graph, source->name));
    graph_image_evict_all(graph->image);
    if (options->edge_labels) {
        graph->events.labels = NULL;
        graph->edge_labels = (edge_label_table){0};
    }
    return options->vertex_labels ? relabel(options, header.ids.count, graph) : GMINE_OK;
}
