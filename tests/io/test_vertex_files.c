/* --vertices, --vertex-labels, --label-column and --default-label. */
#include "tests/io/reading.h"

static void vertex_labels(void **state)
{
    static const text_case cases[] = {
        {"numbers, with gaps", "1 5\n", "1>5 | 1:7 5:7", .labels = "# x\n5 07\n01 7\n5 07\n"},
        {"text, with a header", "a b\n", "a>b | a:x, \"y\" b:z", "^note: .*line 1: .*rows: 1",
         .labels = "id,label\nb,z\r\n\"a\",\"x, \"\"y\"\"\"\n"},
        {"sparse ids", "9000000000 5\n", "9000000000>5 | 5:b 9000000000:a", .labels = "9e9\ta\n5\tb\n"},
        {"ids outside the graph", "1 5\n", "1>5 | 1:1 5:2", "line 2: .*rows: 2",
         .labels = "1 1\n3 x\n5 2\n9 y\n"},
        {"an index column", "0 1\n", "0>1 | 0:b 1:a", .labels = ",id,label\n0,1,a\n1,0,b\n"},
        {"R's row names", "1 2\n", "1>2 | 1:b 2:a", .labels = "\"id\" \"label\"\n\"1\" 2 a\n\"2\" 1 b\n"},
        {"further fields", "1 2\n", "1>2 | 1:red 2:red", "^warning: .*\"red\"",
         .labels = "1 red fox\n2 red deer\n"},
        {"replacing a file's own", "t # 0\nv 0 a\nv 1 b\n", "0 1 | 0:5 1:5", .labels = "0 5\n1 5\n"},
        {"both sides", "a a\nb c\n", "a>a' b>c' | a:1 b:2 a':1 c':3", .options = {.bipartite = true},
         .labels = "a 1\nb 2\nc 3\n"},
        {"a vertex left out", "1 5\n5 6\n", NULL, "labels.txt: vertex \"5\" has no label.*: 2",
         .labels = "1 a\n"},
        {"an isolated one left out", "p edge 3 1\ne 1 2\n", NULL, "\"3\" has no label",
         .labels = "1 a\n2 a\n"},
        {"an empty label", "1 2\n", NULL, "labels.txt, line 2: .*no label", .labels = "1,a\n2,\n"},
        {"a conflict", "1 2\n", NULL, "line 3: vertex \"1\" .*\"c\" .*\"a\"", .labels = "1 a\n2 b\n1 c\n"},
        {"Latin-1", "1 2\n", NULL, "labels.txt, line 1: .*--encoding", .labels = "1 \xE9\n2 a\n"},
        {"no such file", "1 2\n", NULL, "cannot read /absent/labels",
         .options = {.vertex_labels = "/absent/labels"}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void label_columns_and_defaults(void **state)
{
    static const text_case cases[] = {
        {"by heading", "1 2\n", "1>2 | 1:b 2:a", .options = {.label_column = "Kind"},
         .labels = "id,age,kind\n2,5,a\n1,6,b\n"},
        {"by number", "1 2\n", "1>2 | 1:6 2:5", .options = {.label_column = "3"}, .labels = "2,a,5\n1,b,6\n"},
        {"before the ids", "a b\n", "a>b | a:x b:y", .options = {.label_column = "kind"},
         .labels = "kind,name\nx,a\ny,b\n"},
        {"past R's row names", "1 2\n", "1>2 | 1:b 2:a", .options = {.label_column = "k"},
         .labels = "\"id\" \"w\" \"k\"\n\"1\" 2 9 a\n\"2\" 1 9 b\n"},
        {"past a note of two lines", "1 2\n", "1>2 | 1:a 2:b", .options = {.label_column = "k"},
         .labels = "id,note,k\n1,\"x\ny\",a\n2,,b\n"},
        {"an absent heading", "1 2\n", NULL, "--label-column names \"z\"", .options = {.label_column = "z"},
         .labels = "id,k\n1,a\n"},
        {"nothing to take it from", "1 2\n", NULL, "--label-column without",
         .options = {.label_column = "z"}},
        {"a default", "1 2\n2 3\n", "1>2 2>3 | 1:a 2:? 3:?", "^note: .*\"3\".*default.*: 1",
         .options = {.default_label = "?"}, .labels = "1,a\n2,\n"},
        {"a default for all", "1 2\n", "1>2 | 1:? 2:?", "^warning: .*default",
         .options = {.default_label = "?"}, .labels = "7,a\n"},
        {"a default with no labels", "1 2\n", NULL, "--default-label needs",
         .options = {.default_label = "?"}},
        {"a missing label", "1 2\n", "1>2 | 1:NA 2:Na", "^warning: \"NA\" may be a missing",
         .labels = "1 NA\n2 Na\n"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void vertex_lists(void **state)
{
    static const text_case cases[] = {
        {"rising numbers", "2 4\n", "2>4 1 3", .vertices = "1\n2\n3\n04\n"},
        {"an order of their own", "1 2\n2 9\n", "2>9 1>2 5", .vertices = "9\n5\n2\n1\n"},
        {"a header", "a b\n", "a>b c", "^note: .*header", .vertices = "Id,Label\nc,x\nb,y\na,z\n"},
        {"any word above numbers", "1 2\n", "1>2 3", "^note: .*header", .vertices = "Knoten\n1\n2\n3\n"},
        {"a first row that may be either", "a b\n", "a>b lone", "^warning: .*\"lone\".*heading",
         .vertices = "lone\na\nb\n"},
        {"names with spaces", "Ann Lee,Bo Wu\n", "Ann Lee>Bo Wu Cy Ng",
         .vertices = "Bo Wu\nAnn Lee\nCy Ng\n"},
        {"ids in a later column", "1 2\n", "1>2 7", "ids are column 3",
         .vertices = ",age,id\n0,2,1\n1,1,2\n2,1,7\n"},
        {"pandas' index as the ids", "0 1\n", "0>1 2", "ids are column 1",
         .vertices = ",kind\n0,a\n1,b\n2,a\n"},
        {"labels", "a b\n", "a>b c | c:x b:y a:?", "^note",
         .options = {.label_column = "kind", .default_label = "?"}, .vertices = "name,kind\nc,x\nb,y\na,\n"},
        {"labels from another file", "1 2\n", "1>2 3 | 1:a 2:b 3:c", .labels = "1 a\n2 b\n3 c\n",
         .vertices = "1\n2\n3\n"},
        {"a file's own labels", "v 0 a\nv 1 b\ne 0 1\n", "0>1 5 | 1:b 5:? 0:a",
         .options = {.default_label = "?"}, .vertices = "1\n5\n0\n"},
        {"a new vertex among labelled ones", "v 0 a\nv 1 b\n", NULL, "line 2: .*--default-label",
         .vertices = "1\n5\n0\n"},
        {"no edges", "", "3 1", .vertices = "3\n1\n"},
        {"a vertex left out", "1 2\n2 3\n", NULL, "\"2\" of the graph is not listed.*: 2", .vertices = "1\n"},
        {"a vertex twice", "1 2\n", NULL, "line 3: vertex \"1\" .*second time", .vertices = "1\n2\n01\n"},
        {"two sides", "1 2\n", NULL, "--vertices .*--bipartite", .options = {.bipartite = true},
         .vertices = "1\n2\n"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(vertex_labels),
        READING_TEST(label_columns_and_defaults),
        READING_TEST(vertex_lists),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
