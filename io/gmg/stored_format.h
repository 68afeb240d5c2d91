/* The layout of a .gmg file, which docs/gmg-format.md specifies. Files of every version stay readable, so any
 * change here is a new version. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the arrays are used as they lie in the file");

/* As in PNG, the second half shows a transfer that has changed line ends. */
#define STORED_SIGNATURE "\x89GMG\r\n\x1A\n"

enum { STORED_VERSION = 2, STORED_DIRECTED = 1, STORED_ALIGNMENT = 64 };

/* The three forms of a name_table. */
enum { NAMES_CONSECUTIVE, NAMES_NUMBERS, NAMES_TEXT };

typedef struct {
    uint32_t kind, count;
    uint64_t first, text_bytes;
} stored_names;

typedef struct {
    char signature[8];
    uint32_t version;
    uint32_t flags;
    uint64_t vertex_count, edge_count;
    uint64_t rows, self_loops, repeats;
    stored_names ids, labels;
    uint64_t second_side;
    uint32_t body_checksum;   /* Of all that follows the header. */
    uint32_t header_checksum; /* Of all that comes before it. */
} stored_header;

_Static_assert(sizeof(stored_header) == 120, "the header has no padding");

enum { STORED_WIDE_TICKS = 1 };

typedef struct {
    uint8_t kind, decimals; /* A time_kind; with none, all else is 0. */
    uint16_t unused;
    uint32_t flags;
    uint64_t origin[2]; /* The low word first. */
} stored_times;

/* Version 2 adds this, for what the edges and vertices carry beyond version 1. A graph with none of it is
 * written as version 1. */
typedef struct {
    stored_names edge_labels;
    uint64_t edge_label_items;
    stored_names graphs; /* Of a collection. */
    stored_times times;
    /* Room to describe further columns. A reader that finds anything but zeros here lacks a column, and
     * refuses the file. */
    uint32_t further[43];
    uint32_t checksum; /* Of all the above. */
} stored_columns;

_Static_assert(sizeof(stored_columns) == 256, "the columns have no padding");

typedef enum {
    SECTION_COLUMNS,
    SECTION_IDS,
    SECTION_ID_TEXT,
    SECTION_LABEL_NAMES,
    SECTION_LABEL_TEXT,
    SECTION_LABELS,
    SECTION_EDGE_LABEL_NAMES,
    SECTION_EDGE_LABEL_TEXT,
    SECTION_EDGE_LABEL_STARTS,
    SECTION_EDGE_LABEL_ITEMS,
    SECTION_GRAPH_NAMES,
    SECTION_GRAPH_TEXT,
    SECTION_FIRST_SLOTS,
    SECTION_EVENT_ENDS,
    SECTION_EVENT_TICKS,
    SECTION_EVENT_HIGH_TICKS,
    SECTION_EVENT_LABELS,
    SECTION_SLOTS,
    SECTION_OFFSETS,
    SECTION_OUT_OFFSETS,
    SECTION_OUT_NEIGHBOURS,
    SECTION_NEIGHBOURS,
    SECTION_DIRECTIONS,
    SECTION_COUNT
} stored_section;

typedef struct {
    uint64_t starts[SECTION_COUNT], bytes[SECTION_COUNT];
    uint64_t file_bytes;
} stored_layout;

static inline uint64_t stored_event_count(const stored_header *header, const stored_columns *columns)
{
    return columns->times.kind ? header->rows - header->self_loops : 0;
}

/* The counts must be below 2^56. In version 1, the columns are all zero. */
stored_layout stored_layout_of(const stored_header *header, const stored_columns *columns);

uint32_t header_checksum_of(const stored_header *header);
uint32_t columns_checksum_of(const stored_columns *columns);

/* Continues a CRC-32 over more bytes, on all cores. */
gmine_status extend_checksum(work_unit work, const char *stage, const void *bytes, uint64_t length,
                             uint32_t *checksum);

/* For a file whose contents contradict each other. */
#define DAMAGED(context, name, problem)                                                                      \
    SET_ERROR(context, GMINE_ERROR_INPUT, "%.500s: the .gmg file is damaged (%s); convert the graph again",  \
              name, problem)
