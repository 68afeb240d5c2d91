/* GraphML, GEXF, GML and Pajek. */
#include "tests/io/reading.h"

#include <string.h>

#define GRAPHML(keys, direction, body)                                                                       \
    "<?xml version='1.0'?>\n<graphml>" keys "\n<graph edgedefault='" direction "'>\n" body                   \
    "</graph></graphml>\n"
#define KEYS                                                                                                 \
    "<key id='k' for='node' attr.name='kind'><default>z</default></key><key id='w' for='edge' "              \
    "attr.name='weight'/>"
#define NODES                                                                                                \
    "<node id='a'><data key='k'> x &amp; <![CDATA[y]]> </data></node><node id='b'/><node id='&lt;c&gt;'/>"
#define EDGE(source, target, body) "<edge source='" source "' target='" target "'>" body "</edge>"
#define WEIGHT(value) "<data key='w'>" value "</data>"
#define GEXF_START(settings) "<gexf><graph " settings ">"
#define GEXF(settings, edges)                                                                                \
    GEXF_START(settings)                                                                                     \
    "<attributes class='node'><attribute id='0' "                                                            \
    "title='kind'><default>other</default></attribute></attributes>"                                         \
    "<attributes class='edge'><attribute id='0' title='calls'/></attributes><nodes><node id='0' "            \
    "label='Ann'><attvalues><attvalue for='0' value='x'/></attvalues></node>"                                \
    "<node id='1' label='Bo'><viz:size value='3'/></node></nodes><edges>" edges "</edges></graph></gexf>"

static gmine_status read_repeated(reading *test, const char *start, const char *part, size_t times,
                                  const char *end)
{
    char *text = test_malloc(strlen(start) + times * strlen(part) + strlen(end) + 1);
    char *at = stpcpy(text, start);
    for (size_t i = 0; i < times; i++) {
        at = stpcpy(at, part);
    }
    size_t length = (size_t)(stpcpy(at, end) - text);
    gmine_status status = read_path(test, write_bytes(test, "a", text, length), NULL);
    assert_int_equal(read_piped(test, text, length, NULL), status);
    test_free(text);
    return status;
}

static void limits(void **state)
{
    static const char padding[] = "                                                                ";
    const size_t over_64_mib = (1 << 20) + (1 << 15);
    reading *test = *state;
    assert_int_equal(
        read_repeated(test, "<graphml><graph>", padding, over_64_mib, "<node id='a'/></graph></graphml>"),
        GMINE_OK);
    assert_graph(test, "XML on one long line", "a");
    assert_int_equal(read_repeated(test, "<graphml>", "<a>", 300, ""), GMINE_ERROR_INPUT);
    assert_matches("deep XML", test->context->error, "limit of 256");
    assert_int_equal(read_repeated(test, "graph [ ", "a [ ", 100000, ""), GMINE_ERROR_INPUT);
    assert_matches("deep GML", test->context->error, "not closed");
    test->context->settings.host_budget = 1 << 30;
    assert_int_equal(read_repeated(test, "*Vertices 4000000000\n", "", 0, ""), GMINE_ERROR_MEMORY);
}

static void graphml(void **state)
{
    static const text_case cases[] = {
        {"undirected", GRAPHML(KEYS, "undirected", NODES EDGE("a", "b", "")), .graph = "a=b <c>"},
        {"directed", GRAPHML(KEYS, "directed", NODES EDGE("b", "a", "")), .graph = "b>a <c>"},
        {"edges before their ends",
         GRAPHML("", "directed", EDGE("b", "a", "") "<node id='z'/><node id='a'/><node id='b'/>"),
         .graph = "b>a z"},
        {"edges among arcs",
         GRAPHML("", "undirected",
                 "<node id='1'/><node id='2'/><node id='3'/>" EDGE(
                     "1", "2", "") "<edge source='2' target='3' directed='true'/>" EDGE("3", "3", "")),
         "1>2 2>1 2>3 3>3 3>3", .options = {.directed = true}},
        {"labels", GRAPHML(KEYS, "directed", NODES), "a b <c> | a:x & y b:z <c>:z",
         .options = {.label_column = "kind"}},
        {"weights",
         GRAPHML(KEYS, "undirected",
                 NODES EDGE("a", "b", WEIGHT("3")) EDGE("b", "a", WEIGHT("2")) EDGE("a", "a", WEIGHT("4"))),
         "a=b b=a <c>", "dropped 1 of 3", .options = {AT_LEAST(5)}},
        {"--keep",
         GRAPHML(KEYS, "directed",
                 NODES EDGE("a", "b", WEIGHT("3")) EDGE("b", "a", WEIGHT("2")) EDGE("a", "a", "")),
         "a>b <c>", "dropped 2 of 3", .options = {KEEP("weight>2")}},
        {"a weight of zero", GRAPHML(KEYS, "directed", NODES EDGE("a", "b", WEIGHT("0.0"))), "a>b <c>",
         .message = "^warning: .*'weight!=0'"},
        {"an attribute called source",
         GRAPHML("<key id='s' for='edge' attr.name='source'/>", "directed",
                 NODES EDGE("a", "b", "<data key='s'>b</data>")),
         .graph = "a>b <c>"},
        {"groups, and drawings in values",
         GRAPHML(
             "",
             "directed",
             "<node id='g'><data key='d'><y:node id='no'/></data><graph><node id='a'/></graph></node>" EDGE(
                 "a", "g", "")),
         .graph = "a>g"},
        {"prefixes, after empty lines",
         "\n <?xml version='1.0'?><g:graphml xmlns:g='x'><g:graph><g:node id='a'/></g:graph></g:graphml>",
         .graph = "a"},
        {"a declared encoding",
         "<?xml version='1.0' encoding='ISO-8859-1'?><graphml><graph><node id='\xE9'/></graph></graphml>",
         .graph = "\xC3\xA9"},
        {"--encoding",
         "<?xml version='1.0' encoding='windows-1252'?><graphml><graph><node id='\x80'/></graph></graphml>",
         "\xE2\x82\xAC", .options = {.encoding = "CP1252"}},
        {"an absent label", GRAPHML(KEYS, "directed", NODES), NULL, "--label-column .*\"age\"",
         .options = {.label_column = "age"}},
        {"a missing weight", GRAPHML(KEYS, "directed", NODES EDGE("a", "b", "")), NULL,
         "line 4: --min-weight", .options = {AT_LEAST(1)}},
        {"an undeclared vertex", GRAPHML("", "directed", EDGE("a", "b", "")), NULL,
         .message = "line 4: .*\"a\".*no such"},
        {"a vertex twice", GRAPHML("", "directed", "<node id='a'/>\n<node id='a'/>"), NULL,
         .message = "line 5: .*second time"},
        {"an edge with one end", GRAPHML("", "directed", "<node id='a'/><edge source='a'/>"), NULL,
         .message = "needs a source and a target"},
        {"two graphs", "<graphml><graph/>\n<graph/></graphml>", NULL, .message = "line 2: .*second graph"},
        {"no graph", "<graphml/>", NULL, .message = "no <graph>"},
        {"a hyperedge", GRAPHML("", "directed", "<hyperedge/>"), NULL, .message = "hyperedge"},
        {"cut off", "<graphml><graph><node id='a'/>", NULL, .message = "truncated"},
        {"a web page", "<?xml version='1.0'?><html/>", NULL, .message = "HTML"},
        {"an external entity",
         "<?xml version='1.0'?><!DOCTYPE graphml [<!ENTITY e SYSTEM 'labels.txt'>]><graphml>&e;</graphml>",
         NULL, .message = "DOCTYPE"},
        {"an external DTD",
         "<!DOCTYPE graphml SYSTEM 'absent.dtd'><graphml><graph><node id='a'/></graph></graphml>", "a",
         .message = "^note: .*not read"},
        {"an option for lists", "<graphml/>", NULL, "graphml.*--bipartite", .options = {.bipartite = true}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void gexf(void **state)
{
    static const text_case cases[] = {
        {"undirected by default", GEXF("", "<edge source='0' target='1'/>"), .graph = "0=1"},
        {"directed", GEXF("defaultedgetype='directed'", "<edge source='1' target='0'/>"), .graph = "1>0"},
        {"a mutual edge",
         GEXF("defaultedgetype='directed'",
              "<edge source='0' target='0'/><edge source='1' target='0' type='mutual'/>"),
         "0>0 0>1 1>0", .options = {.directed = true}},
        {"labels from an attribute", GEXF("", ""), "0 1 | 0:x 1:other", .options = {.label_column = "kind"}},
        {"labels from the label", GEXF("", ""), "0 1 | 0:Ann 1:Bo", .options = {.label_column = "label"}},
        {"a weight is 1 by default",
         GEXF("", "<edge source='0' target='1'/><edge source='0' target='1' weight='1.5'/>"), "0=1 0=1",
         "^note", .options = {AT_LEAST(2.5)}},
        {"another weight",
         GEXF("", "<edge source='0' target='1' weight='9'><attvalues><attvalue for='0' "
                  "value='1'/></attvalues></edge>"),
         "0 1", "^note", .options = {AT_LEAST(2), .columns = "source,target,calls"}},
        {"times", GEXF("", "<edge source='0' target='1' start='5' end='6'/>"), "0=1",
         .message = "^warning: .*times are ignored"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void gml(void **state)
{
    static const text_case cases[] = {
        {"names",
         "graph [\n node [ id 1 label \"a &amp; &#233;&#x41;&b;\" ] node [ id 0 label \"c\" ]\n edge [ "
         "source 0 target 1 ]\n]",
         .graph = "c=a & \xC3\xA9"
                  "A&b;"},
        {"ids where names repeat", "graph[node[id 1 label \"a\"]node[id 2 label \"a\"]]", "1 2",
         .message = "^note: .*by their ids"},
        {"direction, said last",
         "Creator \"x [\"\n# y\ngraph\n[\n edge [ source 2 target 1 ] node [ id 1 ] node [ id 2 ] directed 1 "
         "]",
         "2>1", .options = {.directed = true}},
        {"drawings",
         "graph [ node [ id 1 graphics [ id 5 label \"x\" ] ] edge [ source 1 target 1 Line [ point [ source "
         "7 ] ] ] ]",
         .graph = "1=1"},
        {"a string of two lines", "graph [ comment \"a\n# ] b\" node [ id 1 ] ]", .graph = "1"},
        {"values as weights and labels",
         "graph [ node [ id 1 value 7 ] node [ id 2 ] edge [ source 1 target 2 value 3 ] edge [ source 1 "
         "target 1 value 9 weight 1 ] ]",
         "1=2 | 1:7 2:0", "^note", .options = {AT_LEAST(3), .label_column = "value", .default_label = "0"}},
        {"a vertex with no label", "graph [ node [ id 1 k 7 ]\nnode [ id 2 ] ]", NULL,
         "line 2: vertex \"2\" .*--default-label", .options = {.label_column = "k"}},
        {"cut off", "graph [ node [ id 1 ]\n", NULL, .message = "truncated"},
        {"cut inside a string", "graph [\nnode [ label \"a\n", NULL, .message = "line 2: .*not closed"},
        {"one bracket too many", "graph [ ] ]", NULL, .message = "closes no list"},
        {"two graphs", "graph [ ]\ngraph [ ]", NULL, .message = "line 2: .*second graph"},
        {"Latin-1", "graph [ node [ id 1 label \"\xE9\" ] ]", NULL, .message = "--encoding"},
        {"a list by that name", "1 2\n", NULL, "--input-format edges", .name = "a.gml"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void pajek(void **state)
{
    static const text_case cases[] = {
        {"names", "% x\n*Network n\n*Vertices 3\n2 b\n1 \"a a\" 0.1 0.2\n3 c\n*Edges\n1 2 5\n",
         .graph = "a a=b c"},
        {"no lines for vertices", "*vertices 3\n*arcs\n3 1\n*edges\n", .graph = "3>1 2"},
        {"edges among arcs", "*Vertices 3\n*Arcs\n3 1\n*Edges\n1 2\n", "1>2 2>1 3>1",
         .options = {.directed = true}},
        {"lists", "*Vertices 3\n*Arcslist\n1 2 3\n2\n", .graph = "1>2 1>3"},
        {"a matrix", "*Vertices 2\n*Matrix\n0 2\n0 0\n", .graph = "1>2"},
        {"two modes", "*Vertices 3 1\n*Edges\n1 3\n", .graph = "1=3' 2'"},
        {"a matrix of two modes", "*Vertices 3 1\n*Matrix\n0 1\n", .graph = "1=3' 2'"},
        {"weights", "*Vertices 2\n*Edges\n1 2 2.5 c Red\n1 1\n", "1=2", "^note", .options = {AT_LEAST(2)}},
        {"relations", "*Vertices 2\n*Arcs :1 \"likes\"\n1 2\n*Arcs :2 \"fears\"\n2 1\n", "2>1", "^note",
         .options = {KEEP("relation=fears")}},
        {"labels", "*Vertices 2\n1 a 0 0 box ic Red\n2 b ic Blue\n*Edges\n", "a b | a:Red b:Blue",
         .options = {.label_column = "ic"}},
        {"a project", "*Network n\n*Vertices 2\n*Edges\n1 2\n*Partition p\n*Vertices 2\n1\n2\n",
         .graph = "1=2"},
        {"no edges", "*Vertices 1\n1 a\n", "a", .message = "^warning: .*cut short"},
        {"an edge within a mode", "*Vertices 3 1\n*Edges\n2 3\n", NULL, .message = "line 3: .*two modes"},
        {"a vertex too high", "*Vertices 2\n*Edges\n1 3\n", NULL, .message = "line 3: \"3\" .*1 to 2"},
        {"a cut matrix", "*Vertices 2\n*Matrix\n0 1\n", NULL, .message = "truncated"},
        {"two networks", "*Vertices 1\n*Edges\n*Network m\n", NULL, .message = "line 3: .*second graph"},
        {"an unknown section", "*Vertices 1\n*Events\n", NULL, .message = "line 2: expected"},
        {"a list called .net", "1 2\n", "1>2", .name = "a.net"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(limits), READING_TEST(graphml), READING_TEST(gexf),
        READING_TEST(gml),    READING_TEST(pajek),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
