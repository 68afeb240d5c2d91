/* Prints a graph's 3-vertex census, and from it the global clustering coefficient.
 *
 *   clustering datasets/karate.el
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <gmine/gmine.h>

enum { NAME_COLUMN = 1, COUNT_COLUMN = 3 };

/* Read as text, since a count may not fit the 64 bits of gmine_table_u64(). */
static double count_of(const gmine_table *counts, const char *name)
{
    char scratch[GMINE_SCRATCH_SIZE];
    for (size_t row = 0; row < gmine_table_row_count(counts); row++) {
        if (strcmp(gmine_table_text(counts, row, NAME_COLUMN, scratch), name) == 0) {
            return strtod(gmine_table_text(counts, row, COUNT_COLUMN, scratch), NULL);
        }
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fprintf(stderr, "usage: clustering GRAPH\n");
        return 2;
    }
    gmine_context *context = NULL;
    gmine_graph *graph = NULL;
    gmine_table *counts = NULL;
    int result = EXIT_FAILURE;

    if (gmine_context_create(&context) || gmine_graph_load(context, argv[1], NULL, &graph) ||
        gmine_count_patterns(graph, 3, 3, NULL, &counts)) {
        (void)fprintf(stderr, "clustering: %s\n", gmine_context_error(context));
    } else if (gmine_table_write(counts, GMINE_FORMAT_TABLE, stdout)) {
        perror("clustering");
    } else {
        /* A triangle closes three paths of two edges. */
        double closed = 3 * count_of(counts, "triangle");
        double paths = closed + count_of(counts, "wedge");
        printf("\nclustering coefficient: %.4f\n", paths > 0 ? closed / paths : 0);
        result = EXIT_SUCCESS;
    }
    gmine_table_free(counts);
    gmine_graph_free(graph);
    gmine_context_free(context);
    return result;
}
