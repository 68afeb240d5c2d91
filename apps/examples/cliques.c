/* Counts k-cliques with the expansion engine:  cliques GRAPH K */
#include <inttypes.h>
#include <stdlib.h>

#include <gmine/gmine.h>

static gmine_status count_cliques(const gmine_graph *graph, unsigned long k, uint64_t *count)
{
    gmine_expansion *expansion = NULL;
    gmine_status status = gmine_expansion_create(graph, NULL, &expansion);
    for (unsigned size = 0; size < k && !status; size++) {
        /* Joined to all vertices so far, and higher than them, so that each clique grows in one order. */
        unsigned all = (1U << size) - 1;
        status = gmine_expansion_add_vertex(expansion, &(gmine_rule){.adjacent = all, .above = all});
    }
    if (!status) {
        status = gmine_expansion_count(expansion, count);
    }
    gmine_expansion_free(expansion);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: cliques GRAPH K\n", stderr);
        return 2;
    }
    gmine_context *context = NULL;
    gmine_graph *graph = NULL;
    uint64_t count = 0;
    int failed = gmine_context_create(&context) || gmine_graph_load(context, argv[1], NULL, &graph) ||
                 count_cliques(graph, strtoul(argv[2], NULL, 10), &count);
    if (failed) {
        (void)fprintf(stderr, "cliques: %s\n", gmine_context_error(context));
    } else {
        printf("%" PRIu64 "\n", count);
    }
    gmine_graph_free(graph);
    gmine_context_free(context);
    return failed;
}
