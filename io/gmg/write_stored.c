#include "io/gmg/write_stored.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "engine/runtime/host_memory.h"
#include "io/gmg/stored_format.h"
#include "prims/integers.h"

enum { PIECE_BYTES = 8 << 20, NAMES_PER_POLL = 1 << 16 };

static const char stage[] = "storing the graph";

/* The header and each section, with the zeros that follow it. */
enum { PART_COUNT = 2 * (1 + SECTION_COUNT) };

typedef struct {
    const void *start;
    uint64_t bytes;
} file_part;

/* Copies names into a table without gaps, where text lies in order and is not shared. */
static gmine_status pack_names(gmine_context *context, const name_table *names, stored_names *stored,
                               name_table *packed)
{
    stored->kind = names->text && stored->count ? NAMES_TEXT : NAMES_NUMBERS;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, packed->values, stored->count));
    for (uint32_t i = 0; i < stored->count; i++) {
        packed->values[i] = names->text ? stored->text_bytes : name_number(names, i);
        stored->text_bytes += names->text ? strlen(names->text + names->values[i]) + 1 : 0;
        RETURN_IF_FAILED(i % NAMES_PER_POLL ? GMINE_OK : context_progress(context, stage, 0));
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(context, packed->text, stored->text_bytes));
    for (uint32_t i = 0; names->text && i < stored->count; i++) {
        const char *text = names->text + names->values[i];
        memcpy(packed->text + packed->values[i], text, strlen(text) + 1);
        RETURN_IF_FAILED(i % NAMES_PER_POLL ? GMINE_OK : context_progress(context, stage, 0));
    }
    return GMINE_OK;
}

static stored_header describe(const gmine_graph *graph)
{
    const graph_facts *facts = &graph->facts;
    stored_header header = {
        .version =
            graph->edge_labels.count || graph->collection.count || graph->events.kind ? STORED_VERSION : 1,
        .flags = facts->directed ? STORED_DIRECTED : 0,
        .vertex_count = facts->vertex_count,
        .edge_count = facts->edge_count,
        .rows = facts->rows,
        .self_loops = facts->self_loops,
        .repeats = facts->repeats,
        .ids.first = graph->ids.values ? 0 : graph->ids.first,
        .labels.count = facts->label_count,
        .second_side = graph->ids.second_side,
    };
    memcpy(header.signature, STORED_SIGNATURE, sizeof header.signature);
    for (uint32_t vertex = 0; vertex < facts->vertex_count; vertex++) {
        header.ids.count = max_u32(header.ids.count, graph->slots[vertex] + 1);
    }
    return header;
}

/* Waits for the last piece to reach the disk, and sends this one. Progress is then true, and the final sync,
 * which nothing can interrupt, is short. Waiting takes a disk's error away from that sync. */
static bool keep_disk_in_step(FILE *stream)
{
    return !sync_file_range(fileno(stream), 0, 0, SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE) ||
           (errno != EIO && errno != ENOSPC && errno != EDQUOT);
}

static gmine_status write_parts(gmine_context *context, const file_part *parts, uint64_t file_bytes,
                                FILE *stream)
{
    uint64_t written = 0;
    for (const file_part *part = parts; part < parts + PART_COUNT; part++) {
        for (uint64_t offset = 0; offset < part->bytes; offset += PIECE_BYTES) {
            RETURN_IF_FAILED(context_progress(context, stage, (double)written / (double)file_bytes));
            size_t bytes = min_u64(PIECE_BYTES, part->bytes - offset);
            if (fwrite((const char *)part->start + offset, 1, bytes, stream) != bytes) {
                return GMINE_ERROR_OUTPUT;
            }
            written += bytes;
            if (bytes == PIECE_BYTES && !keep_disk_in_step(stream)) {
                return GMINE_ERROR_OUTPUT;
            }
        }
    }
    return fflush(stream) ? GMINE_ERROR_OUTPUT : GMINE_OK;
}

static gmine_status write_file(gmine_context *context, stored_header *header, const stored_columns *columns,
                               const void *const sections[SECTION_COUNT], FILE *stream)
{
    static const char zeros[STORED_ALIGNMENT];
    stored_layout layout = stored_layout_of(header, columns);
    file_part parts[PART_COUNT] = {{header, sizeof *header}};
    for (unsigned i = 0; i < PART_COUNT; i += 2) {
        parts[i] = i ? (file_part){sections[i / 2 - 1], layout.bytes[i / 2 - 1]} : parts[0];
        parts[i + 1] = (file_part){zeros, round_up(parts[i].bytes, STORED_ALIGNMENT) - parts[i].bytes};
    }
    /* The sums come first, so that a pipe can be written too. */
    for (const file_part *part = parts + 1; part < parts + PART_COUNT; part++) {
        RETURN_IF_FAILED(extend_checksum(work_step(whole_work(context), 0, 0, 1), stage, part->start,
                                         part->bytes, &header->body_checksum));
    }
    header->header_checksum = header_checksum_of(header);
    return write_parts(context, parts, layout.file_bytes, stream);
}

gmine_status write_stored_graph(const gmine_graph *graph, const csr_view *lists, FILE *stream)
{
    gmine_context *context = graph->context;
    stored_header header = describe(graph);
    name_table ids = {0};
    name_table labels = {0};
    name_table edge_labels = {0};
    name_table graphs = {0};
    const edge_label_table *table = &graph->edge_labels;
    const event_table *events = &graph->events;
    stored_columns columns = {
        .times = {(uint8_t)events->kind,
                  (uint8_t)events->decimals,
                  0,
                  events->ticks.high_words ? STORED_WIDE_TICKS : 0,
                  {(uint64_t)events->origin, (uint64_t)((count128)events->origin >> 64)}},
        .graphs.count = graph->collection.count,
        .edge_labels.count = table->count,
        .edge_label_items = table->count ? table->starts[lists->edge_count] : 0};
    gmine_status status = GMINE_OK;
    TRY(graph->ids.values ? pack_names(context, &graph->ids, &header.ids, &ids) : GMINE_OK);
    TRY(pack_names(context, &graph->label_names, &header.labels, &labels));
    TRY(pack_names(context, &table->names, &columns.edge_labels, &edge_labels));
    TRY(columns.graphs.count ? pack_names(context, &graph->collection.names, &columns.graphs, &graphs)
                             : GMINE_OK);
    columns.checksum = columns_checksum_of(&columns);
    const void *const sections[SECTION_COUNT] = {
        [SECTION_COLUMNS] = &columns,
        [SECTION_IDS] = ids.values,
        [SECTION_ID_TEXT] = ids.text,
        [SECTION_LABEL_NAMES] = labels.values,
        [SECTION_LABEL_TEXT] = labels.text,
        [SECTION_LABELS] = graph->labels,
        [SECTION_EDGE_LABEL_NAMES] = edge_labels.values,
        [SECTION_EDGE_LABEL_TEXT] = edge_labels.text,
        [SECTION_EDGE_LABEL_STARTS] = table->starts,
        [SECTION_EDGE_LABEL_ITEMS] = table->items,
        [SECTION_GRAPH_NAMES] = graphs.values,
        [SECTION_GRAPH_TEXT] = graphs.text,
        [SECTION_FIRST_SLOTS] = graph->collection.first_slots,
        [SECTION_EVENT_ENDS] = events->ends,
        [SECTION_EVENT_TICKS] = events->ticks.low_words,
        [SECTION_EVENT_HIGH_TICKS] = events->ticks.high_words,
        [SECTION_EVENT_LABELS] = events->labels,
        [SECTION_SLOTS] = graph->slots,
        [SECTION_OFFSETS] = lists->offsets,
        [SECTION_OUT_OFFSETS] = lists->out_offsets,
        [SECTION_OUT_NEIGHBOURS] = lists->out_neighbours,
        [SECTION_NEIGHBOURS] = lists->neighbours,
        [SECTION_DIRECTIONS] = lists->directions,
    };
    TRY(write_file(context, &header, &columns, sections, stream));
done:
    name_table_free(&ids);
    name_table_free(&labels);
    name_table_free(&edge_labels);
    name_table_free(&graphs);
    return status;
}
