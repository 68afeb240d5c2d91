/* Real graphs as published. They are not part of the project, so this runs only beside a copy of them. */
#include <unistd.h>

#include "tests/io/reading.h"

#define GRAPHS SOURCE_DIR "/../shared/graphs/"

static void published_graphs_load_as_they_are(void **state)
{
    static const struct {
        const char *path;
        graph_size size;
        uint32_t labels;
    } graphs[] = {
        {GRAPHS "karate.mtx", {34, 78, 45}, 0},
        {GRAPHS "coliInterNoAutoRegVec.txt", {418, 519, 42}, 0},
        {GRAPHS "citeseer.lg", {3312, 4536, 1166}, 6},
        {GRAPHS "opsahl-powergrid.txt", {4941, 6594, 651}, 0},
        {GRAPHS "yeast.lg", {3112, 12519, 6590}, 71},
        {GRAPHS "chameleon_edges.csv", {2277, 31371, 343066}, 0},
        {GRAPHS "hprd.lg", {9460, 34998, 20212}, 307},
        {GRAPHS "facebook_combined.txt.gz", {4039, 88234, 1612010}, 0},
        {GRAPHS "wiki-Vote.txt", {7115, 100762, 608389}, 0},
        {GRAPHS "ca-HepPh.txt.gz", {12008, 118489, 3358499}, 0},
        {GRAPHS "email-Enron.txt.gz", {36692, 183831, 727044}, 0},
    };
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(graphs); i++) {
        assert_int_equal(read_path(test, graphs[i].path, NULL), GMINE_OK);
        graph_size size = measure_graph(&test->edges);
        assert_memory_equal(&size, &graphs[i].size, sizeof size);
        assert_int_equal(test->edges.label_count, graphs[i].labels);
        assert_matches(graphs[i].path, test->messages, "^$|^note|^warning: [^\n]*citeseer[^\n]*labels");
    }
}

int main(void)
{
    if (access(GRAPHS, R_OK)) {
        (void)puts("Skipped: " GRAPHS " is absent.");
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {READING_TEST(published_graphs_load_as_they_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
