/* The formats that declare their vertices or their rows, and those that are refused. */
#include "tests/io/reading.h"

#define MATRIX(kind) "%%MatrixMarket matrix coordinate " kind "\n"
#define BANNER(symmetry) MATRIX("real " symmetry)

static void matrix_market(void **state)
{
    static const text_case cases[] = {
        {"general", BANNER("general") "% x\n3 3 1\n2 1 0.5\n", .graph = "2>1 3"},
        {"symmetric", BANNER("Symmetric") "2 2 1\n2 1 0.5\n", .graph = "2=1"},
        {"rectangular", BANNER("general") "2 3 2\n1 1 1\n2 3 1\n", .graph = "1>1' 2>3' 2'"},
        {"square sides", BANNER("general") "1 1 1\n1 1 1\n", "1>1'", .options = {.bipartite = true}},
        {"no banner", "2 2 1\n1 2\n", "1>2", .name = "graph.MTX"},
        {"a remark that is no banner", "% Matrix Market file\n1 2\n", .graph = "1>2"},
        {"weights", BANNER("general") "3 3 2\n1 2 0.5\n2 3 1\n", "2>3 1", "^note",
         .options = {.has_min_weight = true, .min_weight = 1}},
        {"a row too high", BANNER("general") "2 3 1\n3 1 1\n", NULL, .message = "line 3: \"3\": .*no such"},
        {"a column too high", BANNER("general") "3 2 1\n1 3 1\n", NULL,
         .message = "line 3: \"3\": .*no such"},
        {"index 0", BANNER("general") "2 2 1\n0 1 1\n", NULL, .message = "line 3: .*count from 1"},
        {"too many entries", BANNER("general") "2 2 1\n1 2 1\n2 1 1\n", NULL,
         .message = "line 2: 1 entries.* 2$"},
        {"only empty lines", " \n\n", NULL, "line 2: .*rows columns entries", .name = "graph.mtx"},
        {"no sizes", BANNER("general"), NULL, .message = "rows columns entries"},
        {"dense", "%%MatrixMarket matrix array real general\n1 1\n1\n", NULL, .message = "line 1: .*dense"},
        {"symmetric sides", BANNER("symmetric") "2 3 0\n", NULL, .message = "line 2: .*symmetric"},
        {"too many vertices", BANNER("general") "4294967295 4294967295 0\n", NULL,
         .message = "line 2: .*limit is 4294967294"},
        {"stored zeros", BANNER("general") "3 3 3\n1 2 0.5\n2 3 0.0\n3 1 -0e+00\n", "1>2 2>3 3>1",
         .message = "^warning: .*line 4: .*zero.*lines: 2.*--keep '3!=0'"},
        {"the way to drop them", BANNER("general") "3 3 2\n1 2 -0.5\n2 3 0\n", "1>2 3",
         "^note: --keep dropped 1 of 2", .options = {KEEP("value!=0")}},
        {"an imaginary entry", MATRIX("complex general") "2 2 1\n1 2 0 1\n", .graph = "1>2"},
        {"complex weights", MATRIX("complex hermitian") "3 3 2\n2 1 0 -5\n3 2 3 3\n", "2=1 3", "magnitude",
         .options = {AT_LEAST(5)}},
        {"skew weights", BANNER("skew-symmetric") "3 3 3\n2 1 -5\n3 2 5\n3 1 -1\n", "1>2 3>2", "^note",
         .options = {AT_LEAST(5), .directed = true}},
        {"skew weights without direction", BANNER("skew-symmetric") "2 2 1\n2 1 -5\n", "1>2", "^note",
         .options = {AT_LEAST(5)}},
        {"an unknown column", BANNER("general") "2 2 0\n", NULL, "\"x\".*source, target and value",
         .options = {KEEP("x=1")}},
        {"an option for lists", BANNER("general") "2 2 0\n", NULL, "--input-format edges",
         .options = {.columns = "1,2"}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void labelled_graphs(void **state)
{
    static const text_case cases[] = {
        {"numeric labels", "t # 0\nv 0 10\nv 1 9\nv 2 09\ne 0 1 x\nt # -1\n",
         .graph = "0>1 2 | 0:10 1:9 2:9"},
        {"text labels, no t", "v 2 C\nv 1 \"N H\"\ne 2 1\n", .graph = "2>1 | 1:N H 2:C"},
        {"sparse ids", "t # 0\nv 9000000000 1\nv 5 2\ne 9000000000 5\n",
         .graph = "9000000000>5 | 5:2 9000000000:1"},
        {"number and vertices", "t 0 2\nv 0 1\nv 1 1\ne 0 1\n", .graph = "0>1 | 0:1 1:1"},
        {"only comments", "# x\n", "", .name = "graph.lg"},
        {"no vertices", "t # 0\n", .graph = ""},
        {"edges cut off", "t 2 5\nv 0 1\nv 1 1\ne 0 1\n", NULL, .message = "line 1: 5 edges.*truncated"},
        {"vertices cut off", "t 9 5\nv 0 1\n", NULL, .message = "line 1: 9 vertices.*truncated"},
        {"equal counts, cut off", "t 2 2\nv 0 1\nv 1 1\ne 0 1\n", "0>1 | 0:1 1:1",
         .message = "^warning: .*2 edges.*cut"},
        {"edge labels", "v 0 a\nv 1 a\ne 0 1 x\ne 1 0 x\ne 1 1 y\n", "0>1 1>0 1>1 | 0:a 1:a",
         .message = "^warning: .*line 5: .*ignored in all 3"},
        {"one edge label", "v 0 a\nv 1 a\ne 0 1 x\ne 1 1 y\n", "1>1 0 | 0:a 1:a", "^note",
         .options = {KEEP("label=y")}},
        {"a default label", "t # 0\nv 0 a\nv 1\n", "0 1 | 0:a 1:z", .options = {.default_label = "z"}},
        {"an undeclared vertex", "t # 0\nv 0 1\ne 0 1\n", NULL, .message = "line 3: \"1\": .*no such"},
        {"an id in a gap", "t # 0\nv 0 1\nv 7 1\ne 0 1\n", NULL, .message = "line 4: \"1\": .*no such"},
        {"a vertex twice", "t # 0\nv 0 1\nv 2 1\nv 0 1\n", NULL, .message = "line 4: vertex 0 .*second time"},
        {"no label", "t # 0\nv 0 1\nv 1\n", NULL, .message = "line 3: .*no label"},
        {"a late vertex", "t # 0\nv 0 1\ne 0 0\nv 1 1\n", NULL, .message = "line 4: .*before the first"},
        {"a list by that name", "1 2\n", NULL, "line 1: .*--input-format edges", .name = "graph.lg"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void dimacs(void **state)
{
    static const text_case cases[] = {
        {"edges", "c x\np edge 3 1\nn 1 5\ne 1 2\nc y\n", .graph = "1=2 3"},
        {"arcs", "p sp 2 1\na 2 1 7\n", .graph = "2>1"},
        {"PACE", "p tw 2 1\nc x\n1 2\nc y\n", .graph = "1=2"},
        {"counted both ways", "p col 2 2\ne 1 2\n", "1=2", .message = "^warning: .*line 1: 2 edges"},
        {"cut off", "p edge 3 3\ne 1 2\n", NULL, .message = "line 1: 3 edges.*truncated"},
        {"a vertex too high", "p edge 2 1\ne 1 3\n", NULL, .message = "line 2: \"3\""},
        {"edges and arcs", "p edge 2 2\ne 1 2\na 2 1\n", NULL, .message = "line 3: .*same tag"},
        {"a geometric graph", "c---\np edge 2 1\nd 2 L2\nv 0 0\nx R 2\ne 1 2\n", .graph = "1=2"},
        {"a formula", "p cnf 2 1\n1 -2 0\n", NULL, .message = "CNF"},
        {"only comments", "c x\n", NULL, "line 1: .*p edge", .name = "graph.clq"},
        {"no problem line", "e 1 2\n", NULL, "line 1: .*p edge", .name = "graph.clq"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void metis(void **state)
{
    static const text_case cases[] = {
        {"empty lines are vertices", "4 1\n3\n\n% x\n1\n\n", "1=3 2 4", .name = "a.graph"},
        {"trimmed last lines", "4 1\n2\n1", "1=2 3 4", .name = "a.metis"},
        {"sizes and weights", "2 1 111 2\n9 8 7 2 5\n9 8 7 1 5\n", "1=2", .options = {.format = INPUT_METIS}},
        {"a weight counts once", "3 2 1\n2 3\n1 3 3 4\n2 4\n", "2=3 1", "^note",
         .options = {.has_min_weight = true, .min_weight = 4}, .name = "a.graph"},
        {"its own extension", "2 1\n2\n1\n", "1=2", .name = "a.mgraph"},
        {"--keep", "2 1\n2\n1\n", NULL, "metis.*--keep", .options = {KEEP("1=1")}, .name = "a.graph"},
        {"no weights", "2 1\n2\n1\n", NULL, "edge weights", .options = {.has_min_weight = true},
         .name = "a.graph"},
        {"a lost line", "4 1\n3\n1\n", NULL, "disagree", .name = "a.graph"},
        {"cut off", "3 2\n2\n1 3\n", NULL, "line 1: .*truncated", .name = "a.graph"},
        {"too many lines", "2 1\n2\n1\n1\n", NULL, "line 4: .*only 2", .name = "a.graph"},
        {"neighbour 0", "2 1\n0\n1\n", NULL, "line 2: \"0\"", .name = "a.graph"},
        {"a missing weight", "2 1 1\n2\n1 1\n", NULL, "line 2: .*edge weight", .name = "a.graph"},
        {"a list by that name", "0 1\n1 2\n", NULL, "--input-format edges", .name = "a.graph"},
        {"a list, declared", "0 1\n1 2\n", "0>1 1>2", .options = {.format = INPUT_EDGES}, .name = "a.graph"},
        {"only comments", "% x\n", NULL, "line 1: METIS needs", .name = "a.graph"},
        {"an empty file", "", "", .name = "a.graph"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void konect_and_snap(void **state)
{
    static const text_case cases[] = {
        {"both directions", "% sym unweighted\n% 2 3 3\n1 2\n2 3\n", .graph = "1=2 2=3"},
        {"arcs", "% asym positive\n1 2 5\n", .graph = "1>2"},
        {"a weight counts once for both", "% sym posweighted\n1 2 3\n2 1 3\n", "1=2 2=1", "^note",
         .options = {AT_LEAST(5), .directed = true}},
        {"cut short", "% sym unweighted\n% 3 3 3\n1 2\n", "1=2",
         .message = "^warning: .*line 2: 3 edges.*only 1"},
        {"SNAP, cut short", "# A graph\n# Nodes: 3 Edges: 2\n1 2\n", "1>2",
         .message = "^warning: .*line 2: 2 edges"},
        {"removed edges", "% sym dynamic\n1 2 +1 10\n2 3 +1 11\n2 1 -1 12\n", "2=3 1",
         .message = "^note: .*removal.*2 of 3"},
        {"the latest event stands", "% asym dynamic\n1 2 -1 30\n1 2 +1 10\n1 2 +1 20\n2 1 -1 5\n2 1 +1 6\n",
         "2>1 2>1", .message = "^note"},
        {"events with no times", "% asym unweighted\n1 2 +1\n1 2 -1\n1 3 +1\n1 3 -1\n1 3 +1\n",
         "1>3 1>3 1>3 2", .message = "^note"},
        {"signs that are weights", "% sym signed\n1 2 -1\n", .graph = "1=2"},
        {"an event that is none", "% sym dynamic\n1 2 5 10\n", NULL, .message = "line 2: .*-1"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void refusals_by_name(void **state)
{
    static const text_case cases[] = {
        {"SIF by its name", "a binds b c\n", NULL, "SIF", .name = "a.sif"},
        {"JSON", "{\n \"nodes\": []\n}\n", NULL, .message = "JSON"},
        {"JSON pairs", "[1, 2]\n[2, 3]\n", NULL, .message = "JSON"},
        {"tuples", "(1, 2)\n", NULL, .message = "tuples"},
        {"DOT", "graph G {\na -- b\n}\n", NULL, .message = "DOT"},
        {"ids that only start alike", "digraphs trees\n", .graph = "digraphs>trees"},
        {"the way round a refusal", "<html> <body>\n", "<html>><body>", .options = {.format = INPUT_EDGES}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void label_codes_rise(void **state)
{
    reading *test = *state;
    assert_int_equal(read_path(test, write_text(test, "a.lg", "v 0 10\nv 1 9\nv 2 100\n"), NULL), GMINE_OK);
    assert_memory_equal(test->edges.labels, ((uint32_t[]){1, 0, 2}), 3 * sizeof(uint32_t));
    assert_int_equal(read_path(test, write_text(test, "a.lg", "v 0 10\nv 1 9\nv 2 -\n"), NULL), GMINE_OK);
    assert_memory_equal(test->edges.labels, ((uint32_t[]){1, 2, 0}), 3 * sizeof(uint32_t));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(matrix_market),   READING_TEST(labelled_graphs),  READING_TEST(dimacs),
        READING_TEST(metis),           READING_TEST(refusals_by_name), READING_TEST(label_codes_rise),
        READING_TEST(konect_and_snap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
