#include "io/write/grid_plot.h"

#include <string.h>

#include "engine/pattern/event_pattern.h"
#include "io/write/text_output.h"
#include "prims/real_text.h"

enum { CELL = 112, MARGIN = 20, TOP = 62, COUNT_COLUMN = 1, LONGEST_FIGURE = 13 };

bool is_motif_grid(const gmine_table *table)
{
    return gmine_table_report(table, "within") && gmine_table_row_count(table) == MOTIF_COUNT &&
           !strcmp(gmine_table_column_name(table, 0), "pattern");
}

static double magnitude(const gmine_table *table, unsigned motif)
{
    char scratch[GMINE_SCRATCH_SIZE];
    return log10(1 + real_value(gmine_table_text(table, motif, COUNT_COLUMN, scratch), NULL));
}

/* Events on one pair bend apart. */
static void put_events(text_output *output, unsigned motif)
{
    static const int seats[3][2] = {{24, 24}, {CELL - 24, 24}, {CELL / 2, 76}};
    event_pattern pattern = pattern_of_motif(motif);
    for (unsigned event = 0; event < pattern.event_count; event++) {
        role_arc arc = pattern.arcs[event];
        int bend = 0;
        for (unsigned other = 0; other < pattern.event_count; other++) {
            if (other != event && pattern.arcs[other].from + pattern.arcs[other].to == arc.from + arc.to) {
                bend += other < event ? 1 : -1;
            }
        }
        bend = arc.from < arc.to ? bend : -bend;
        const int *from = seats[arc.from];
        const int *to = seats[arc.to];
        int x = (from[0] + to[0]) / 2;
        int y = (from[1] + to[1]) / 2;
        int aside[] = {bend * (from[1] - to[1]) / 10, bend * (to[0] - from[0]) / 10};
        put_format(
            output,
            "<path d=\"M%d %dQ%d %d %d %d\" fill=\"none\" stroke=\"#555\" marker-end=\"url(#arrow)\"/>\n"
            "<circle cx=\"%d\" cy=\"%d\" r=\"6\" fill=\"white\"/><text x=\"%d\" y=\"%d\" "
            "font-size=\"10\">%u</text>\n",
            from[0], from[1], x + 2 * aside[0], y + 2 * aside[1], to[0], to[1], x + aside[0], y + aside[1],
            x + aside[0], y + aside[1] + 4, event + 1);
    }
    for (unsigned role = 0; role < pattern.role_count; role++) {
        put_format(output, "<circle cx=\"%d\" cy=\"%d\" r=\"3.5\"/>\n", seats[role][0], seats[role][1]);
    }
}

gmine_status plot_motif_grid(const gmine_table *table, FILE *stream)
{
    text_output output = {.stream = stream};
    double highest = 1;
    for (unsigned motif = 0; motif < MOTIF_COUNT; motif++) {
        highest = fmax(highest, magnitude(table, motif));
    }
    put_svg_start(&output, 2 * MARGIN + MOTIF_GRID_SIDE * CELL, TOP + MOTIF_GRID_SIDE * CELL + MARGIN);
    put_format(&output,
               "<text x=\"20\" y=\"28\" font-size=\"16\" font-weight=\"bold\">Counts of temporal patterns "
               "within %.40s</text>\n"
               "<text x=\"20\" y=\"47\" fill=\"#666\">Events are numbered by time, and shades are on a "
               "logarithmic scale</text>\n",
               gmine_table_report(table, "within"));
    for (unsigned motif = 0; motif < MOTIF_COUNT; motif++) {
        char scratch[GMINE_SCRATCH_SIZE];
        char real[REAL_TEXT_SIZE];
        const char *figure = gmine_table_text(table, motif, COUNT_COLUMN, scratch);
        long shade = lround(100 * magnitude(table, motif) / highest);
        put_format(
            &output,
            "<g transform=\"translate(%u %u)\" text-anchor=\"middle\">\n<rect width=\"%d\" height=\"%d\" "
            "fill=\"rgb(%ld,%ld,%ld)\" stroke=\"white\"/>\n<text x=\"%d\" y=\"100\">%s</text>\n",
            MARGIN + motif % MOTIF_GRID_SIDE * CELL, TOP + motif / MOTIF_GRID_SIDE * CELL, CELL, CELL,
            247 - 3 * shade / 2, 249 - 4 * shade / 5, 252 - shade / 4, CELL / 2,
            strlen(figure) > LONGEST_FIGURE ? real_text(real_value(figure, NULL), 3, real) : figure);
        put_events(&output, motif);
        put_text(&output, "</g>\n");
    }
    put_text(&output, "</svg>\n");
    return output_flush(&output);
}
