/* A table of patterns as an SVG bar chart. Coordinates are whole numbers, so no locale can spoil them. */
#include <string.h>

#include "io/table/table.h"
#include "io/text/unicode.h"
#include "io/write/grid_plot.h"
#include "io/write/text_output.h"
#include "prims/pattern_id.h"
#include "prims/real_text.h"

enum {
    MOST_ROWS = 40,
    WIDTH = 760,
    TOP = 62,
    ROW_HEIGHT = 56,
    RADIUS = 20,
    BAR_LEFT = 300,
    BAR_WIDTH = 340,
    CAPTION_LETTERS = 28
};

#define NO_COLUMN SIZE_MAX

typedef struct {
    const gmine_table *table;
    size_t name, pattern, count, labels;
    size_t score; /* The profile or the z-score, if the table has one. */
    size_t rows[MOST_ROWS];
    double values[MOST_ROWS];
    size_t row_count;
    double lowest, highest;
    text_output output;
} chart;

/* XML has no way to write most control characters, or U+FFFE and U+FFFF. */
static void put_caption(chart *c, const char *text)
{
    span rest = span_of(text);
    for (unsigned letters = 0; rest.length && letters < CAPTION_LETTERS; letters++) {
        const char *start = rest.start;
        int32_t character = take_character(&rest);
        if (character < ' ' || character == 0xfffe || character == 0xffff) {
            put_format(&c->output, "&#65533;");
        } else if (is_one_of(*start, "<>&")) {
            put_format(&c->output, "&#%d;", character);
        } else {
            put_bytes(&c->output, start, (size_t)(rest.start - start));
        }
    }
    put_text(&c->output, rest.length ? "&#8230;" : "");
}

static size_t column_named(const gmine_table *table, const char *name)
{
    for (size_t column = 0; column < gmine_table_column_count(table); column++) {
        if (!strcmp(gmine_table_column_name(table, column), name)) {
            return column;
        }
    }
    return NO_COLUMN;
}

static bool has_profile(const gmine_table *table)
{
    return column_named(table, "profile") != NO_COLUMN;
}

/* A count of 1 has a bar of one unit, so that it differs from none. */
static double bar_value(const chart *c, size_t row)
{
    char scratch[GMINE_SCRATCH_SIZE];
    double value = real_value(
        gmine_table_text(c->table, row, c->score == NO_COLUMN ? c->count : c->score, scratch), NULL);
    return c->score == NO_COLUMN && value > 0 ? 1 + log10(value) : value;
}

/* Keeps the longest bars, in the table's order. */
static void choose_rows(chart *c)
{
    for (size_t row = 0; row < gmine_table_row_count(c->table); row++) {
        double value = bar_value(c, row);
        if (c->row_count == MOST_ROWS) {
            size_t shortest = 0;
            for (size_t i = 1; i < MOST_ROWS; i++) {
                shortest = fabs(c->values[i]) <= fabs(c->values[shortest]) ? i : shortest;
            }
            if (fabs(value) <= fabs(c->values[shortest])) {
                continue;
            }
            c->row_count--;
            memmove(c->rows + shortest, c->rows + shortest + 1, (c->row_count - shortest) * sizeof *c->rows);
            memmove(c->values + shortest, c->values + shortest + 1,
                    (c->row_count - shortest) * sizeof *c->values);
        }
        c->rows[c->row_count] = row;
        c->values[c->row_count++] = value;
        c->lowest = fmin(c->lowest, value);
        c->highest = fmax(c->highest, value);
    }
}

typedef struct {
    double x, y;
} point;

static point vertex_at(int vertex, int size, long middle)
{
    double angle = 2 * M_PI * vertex / size;
    return (point){44 + (double)RADIUS * sin(angle), (double)middle - (double)RADIUS * cos(angle)};
}

static unsigned vertex_of(char digit)
{
    return (unsigned)(digit - '0') % MAX_PATTERN_SIZE;
}

static int total_length(const char *edges, const int *seats, int size)
{
    int length = 0;
    for (size_t i = 0; i + 2 < strlen(edges); i += 4) {
        int apart = abs(seats[vertex_of(edges[i])] - seats[vertex_of(edges[i + 2])]);
        length += apart < size - apart ? apart : size - apart;
    }
    return length;
}

/* Exchanges seats while that shortens the edges, so that a cycle looks like one. */
static void untangle(const char *edges, int *seats, int size)
{
    for (int pair = 0; pair < size * size; pair++) {
        int tried[MAX_PATTERN_SIZE];
        memcpy(tried, seats, sizeof tried);
        tried[pair / size] = seats[pair % size];
        tried[pair % size] = seats[pair / size];
        if (total_length(edges, tried, size) < total_length(edges, seats, size)) {
            memcpy(seats, tried, sizeof tried);
            pair = 0;
        }
    }
}

/* A query may have more vertices, or forbidden edges. */
static bool can_be_drawn(const char *edges)
{
    bool can = true;
    for (size_t i = 0; edges[i]; i++) {
        can &= is_one_of(edges[i], i % 2 ? "->," : "01234567");
    }
    return can;
}

/* The vertices sit on a circle; labelled ones clockwise from the top. `edges` is "0-1,0-2" or "0>1,0>2". */
static void put_pattern(chart *c, const char *edges, long middle)
{
    if (!can_be_drawn(edges)) {
        return;
    }
    int size = 1;
    for (const char *letter = edges; *letter; letter++) {
        size = *letter <= '9' && *letter - '0' >= size ? *letter - '0' + 1 : size;
    }
    int seats[MAX_PATTERN_SIZE] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (c->labels == NO_COLUMN) {
        untangle(edges, seats, size);
    }
    for (size_t i = 0; i + 2 < strlen(edges); i += 4) {
        point from = vertex_at(seats[vertex_of(edges[i])], size, middle);
        point to = vertex_at(seats[vertex_of(edges[i + 2])], size, middle);
        put_format(&c->output, "<path d=\"M%ld %ldL%ld %ld\" stroke=\"#555\" stroke-width=\"1.4\"%s/>\n",
                   lround(from.x), lround(from.y), lround(to.x), lround(to.y),
                   edges[i + 1] == '>' ? " marker-end=\"url(#arrow)\"" : "");
    }
    for (int vertex = 0; vertex < size; vertex++) {
        point at = vertex_at(vertex, size, middle);
        put_format(&c->output, "<circle cx=\"%ld\" cy=\"%ld\" r=\"3.5\"/>\n", lround(at.x), lround(at.y));
    }
}

static long x_of(const chart *c, double value)
{
    return BAR_LEFT + (c->highest > c->lowest
                           ? lround((double)BAR_WIDTH * (value - c->lowest) / (c->highest - c->lowest))
                           : 0);
}

static void put_row(chart *c, size_t index)
{
    size_t row = c->rows[index];
    long middle = TOP + ROW_HEIGHT * (long)index + ROW_HEIGHT / 2;
    char scratch[GMINE_SCRATCH_SIZE];
    const char *edges = gmine_table_text(c->table, row, c->pattern, scratch);
    const char *name = gmine_table_text(c->table, row, c->name, scratch);
    put_pattern(c, edges, middle);
    put_format(&c->output, "<text x=\"84\" y=\"%ld\">", middle + (c->labels == NO_COLUMN ? 5 : -3));
    put_caption(c, *name ? name : edges);
    if (c->labels != NO_COLUMN) {
        put_format(&c->output, "</text>\n<text x=\"84\" y=\"%ld\" fill=\"#666\">", middle + 13);
        put_caption(c, gmine_table_text(c->table, row, c->labels, scratch));
    }
    double value = c->values[index];
    long left = x_of(c, fmin(0, value));
    long right = x_of(c, fmax(0, value));
    put_format(&c->output, "</text>\n<rect x=\"%ld\" y=\"%ld\" width=\"%ld\" height=\"20\" fill=\"%s\"/>\n",
               left, middle - 10, right - left, value < 0 ? "#d9822b" : "#3572a5");

    char real[REAL_TEXT_SIZE];
    const char *figure =
        gmine_table_text(c->table, row, c->score == NO_COLUMN ? c->count : c->score, scratch);
    if (*figure && (c->score != NO_COLUMN || strlen(figure) > 13)) {
        figure = real_text(real_value(figure, NULL), 3, real);
    }
    put_format(&c->output, "<text x=\"%ld\" y=\"%ld\">%s</text>\n", right + 6, middle + 5,
               *figure ? figure : "no variation");
}

static const char *null_model_text(const gmine_table *table)
{
    static const char *const models[][2] = {{"bipartite", "the same degrees and sides"},
                                            {"labels", "the same degrees by label"},
                                            {"edges", "as many edges"}};
    const char *name = gmine_table_report(table, "null");
    for (size_t i = 0; name && i < ARRAY_LENGTH(models); i++) {
        if (!strcmp(name, models[i][0])) {
            return models[i][1];
        }
    }
    return "the same degrees";
}

static void put_heading(chart *c)
{
    size_t height = TOP + ROW_HEIGHT * c->row_count + 12;
    const char *counted = gmine_table_report(c->table, "counted");
    const char *counts = table_has_estimates(c->table) ? "Estimated counts" : "Counts";
    const char *scores = has_profile(c->table) ? "Significance profile" : "Z-scores";
    put_svg_start(&c->output, WIDTH, height);
    put_format(
        &c->output,
        "<text x=\"20\" y=\"28\" font-size=\"16\" font-weight=\"bold\">%s of %s</text>\n<text x=\"20\" "
        "y=\"47\" fill=\"#666\">%s%s",
        c->score == NO_COLUMN ? counts : scores, counted ? counted : "patterns",
        c->score == NO_COLUMN ? "On a logarithmic scale" : "Against random graphs with ",
        c->score == NO_COLUMN ? "" : null_model_text(c->table));
    if (c->row_count < gmine_table_row_count(c->table)) {
        put_format(&c->output, "; the %zu largest of %zu patterns", c->row_count,
                   gmine_table_row_count(c->table));
    }
    put_format(&c->output, "%s</text>\n<path d=\"M%ld %dV%zu\" stroke=\"#999\"/>\n",
               c->labels == NO_COLUMN ? "" : "; labels run clockwise from the top", x_of(c, 0), TOP,
               height - 12);
}

gmine_status gmine_table_plot(const gmine_table *table, FILE *stream)
{
    chart c = {
        .table = table,
        .name = column_named(table, "name"),
        .pattern = column_named(table, "pattern"),
        .count = column_named(table, "count"),
        .labels = column_named(table, "labels"),
        .score = column_named(table, has_profile(table) ? "profile" : "z"),
        .output.stream = stream,
    };
    if (stream && is_motif_grid(table)) {
        return plot_motif_grid(table, stream);
    }
    if (!stream || c.name == NO_COLUMN || c.pattern == NO_COLUMN || c.count == NO_COLUMN) {
        return GMINE_ERROR_ARGUMENT;
    }
    choose_rows(&c);
    put_heading(&c);
    for (size_t index = 0; index < c.row_count; index++) {
        put_row(&c, index);
    }
    put_text(&c.output, "</svg>\n");
    return output_flush(&c.output);
}
