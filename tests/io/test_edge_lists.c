/* The rules of edge lists in docs/formats.md, each at its edges. */
#include "tests/io/reading.h"

#define TEN_ROWS "0 1\n1 2\n2 3\n3 4\n4 5\n5 6\n6 7\n7 8\n8 9\n9 0\n"
#define TEN_ROWS_READ "0>1 1>2 2>3 3>4 4>5 5>6 6>7 7>8 8>9 9>0"

static void separators_and_line_ends(void **state)
{
    static const text_case cases[] = {
        {"no final newline", "1 2\n3 4", .graph = "1>2 3>4"},
        {"only comments", "# a\n  % b\n\n", .graph = ""},
        {"CRLF, doubled too", "1 2\r\n3 4\r\r\n", .graph = "1>2 3>4"},
        {"returns alone", "1 2 9\r3 4 9\r", .graph = "1>2 3>4"},
        {"a return among newlines", "1 2\n3 4 9\r5 6 9\n", NULL, .message = "line 2: .*carriage return"},
        {"a return inside a comment", "1 2\n# x\r5 6\n", NULL, .message = "line 2: .*carriage return"},
        {"a mark on a joined file",
         "a b\n\xEF\xBB\xBF"
         "a c\n",
         .graph = "a>b a>c"},
        {"tabs and spaces mix", "1\t2\n3\t\t4\n5 \t 6\n 7 8\n", .graph = "1>2 3>4 5>6 7>8"},
        {"an empty cell of a table", "1\t2\t9\n3\t\t9\n4\t5\t9\n", NULL, .message = "line 2: .*two ids"},
        {"blanks around commas", "1 , 2\n3, 4\n", .graph = "1>2 3>4"},
        {"bars between numbers", "1|2|x\n3|4|y\n", .graph = "1>2 3>4"},
        {"bars inside text", "sp|x sp|y\n", .graph = "sp|x>sp|y"},
        {"one separator a file", "1 2\n2 3\n3,4\n", NULL, .message = "line 3: \"3,4\": .*--delimiter"},
        {"an empty id", "1,2\n,3\n", NULL, .message = "line 2: .*two ids"},
        {"semicolons outrank commas", "a,x;b\nb;c,y\n", .graph = "a,x>b b>c,y"},
        {"a comma in few names", "a,x b\nb c\nc d\n", .graph = "a,x>b b>c c>d"},
        {"attributes beside text", "a b {'w': 1, 'n': 'x;y'}\nb c {}\n", .graph = "a>b b>c"},
        {"blanks around names", "a ,b\n\" b \", c \n", .graph = "a>b b>c"},
        {"a title above names", "My graph\nAnn Lee,Bo Wu\nBo Wu,Cy\n", NULL,
         .message = "line 1: .*--skip-lines"},
        {"--delimiter", "a b:c\n", "a b>c", .options = {.delimiter = ":"}},
        {"--delimiter by name", "a,b c\n", "a,b>c", .options = {.delimiter = "Space"}},
        {"--delimiter as an escape", "1 2\t3\n", "1 2>3", .options = {.delimiter = "\\t"}},
        {"a long --delimiter", "1::2\n", NULL, "--delimiter takes", .options = {.delimiter = "::"}},
        {"--comment", "// x\n#a b\n", "#a>b", .options = {.comment = "/"}},
        {"no comments", "#a %b\n%b c\n", "#a>%b %b>c", .options = {.comment = ""}},
        {"ids like comments", "a #b\n#b c\n", "a>#b", .message = "^warning: .*line 2: .*--comment"},
        {"quotes", "\"a \"\"b\"\"\",\"c,d\"\na \"b\",e\n", .graph = "a \"b\">c,d a \"b\">e"},
        {"quoted numbers", "\"1\",\"2\"\n", .graph = "1>2"},
        {"a newline in an ignored cell", "a,b,\"x\ny,z\"\n", .graph = "a>b"},
        {"text after a quote", "\"a\"x,b\n", NULL, .message = "line 1: .*closing quote"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void kinds_of_id(void **state)
{
    static const text_case cases[] = {
        {"forms of one number", "007 7.0\n7.0e+00 70e-1\n0.7E1 7.\n", "7>7 7>7 7>7",
         .message = "leading zeros"},
        {"lengths around a word", "1234567 12345678\n123456789 1234567812345678\n",
         .graph = "1234567>12345678 123456789>1234567812345678"},
        {"ids around 2^32", "4294967295 4294967293\n4294967294 4294967296\n",
         .graph = "4294967294>4294967296 4294967295>4294967293"},
        {"the largest id", "18446744073709551615 0000000000000000000000001\n", "18446744073709551615>1",
         .message = "leading zeros"},
        {"beyond 64 bits", "18446744073709551616 01\n", .graph = "18446744073709551616>01"},
        {"2^53 as a float", "9.007199254740992e15 1\n", .graph = "9007199254740992>1"},
        {"a float above 2^53", "1 2\n9007199254740993.0 1\n", NULL, .message = "line 2: .*rounded"},
        {"a spreadsheet's long id", "6.48518E+17,1\n", NULL, .message = "line 1: .*rounded"},
        {"a huge exponent", "1e99999999999999999999999 1\n", NULL, .message = "rounded"},
        {"fractions are names", "1.5 1.50\n", .graph = "1.5>1.50"},
        {"a fraction far down", "1.00000000000000000000001 1\n", .graph = "1.00000000000000000000001>1"},
        {"one negative number", TEN_ROWS "-1 011\n", .graph = TEN_ROWS_READ " -1>011",
         .message = "^warning: .*line 11: .*shares no id"},
        {"a stray row", TEN_ROWS "3 NA\n", NULL, .message = "line 11: \"NA\" .*--ids text"},
        {"a failed formula", TEN_ROWS "#N/A 3\n", NULL, .message = "line 11: \"#N/A\" "},
        {"a stray first row", "3 NA\n" TEN_ROWS, NULL, .message = "line 1: \"NA\" .*--ids text"},
        {"--ids text", TEN_ROWS "03 NA\n", TEN_ROWS_READ " 03>NA", .options = {.ids = IDS_TEXT}},
        {"over a tenth of text", TEN_ROWS "x y\ny z\n", TEN_ROWS_READ " x>y y>z",
         .message = "^warning: .*line 11: \"x\" .*all ids text"},
        {"--ids number", "1 2\n-1 2\n", NULL, "line 2: \"-1\": .*whole number",
         .options = {.ids = IDS_NUMBER}},
        {"lengths around a short key", "abcdefghijk abcdefghijkl\nabcdefghijklm \"abcdefghijkl\"\n",
         .graph = "abcdefghijk>abcdefghijkl abcdefghijklm>abcdefghijkl"},
        {"four-byte characters", "\xF0\x9F\x98\x80 a\n", .graph = "\xF0\x9F\x98\x80>a"},
        {"Latin-1", "a b\nc \xE9\n", NULL, .message = "line 2: \"\\\\xE9\": .*--encoding"},
        {"an overlong form", "a \xE0\x80\xAF\n", NULL, .message = "not UTF-8"},
        {"a surrogate", "a \xED\xA0\x80\n", NULL, .message = "not UTF-8"},
        {"--encoding", "a \xE9", "a>\xC3\xA9", .options = {.encoding = "latin1"}},
        {"a decoder that looks ahead", "x a", "x>a", .options = {.encoding = "CP1258"}},
        {"the wrong --encoding", "a b\n\xE9 c\n", NULL, "line 2: .*not valid ASCII",
         .options = {.encoding = "ASCII"}},
        {"a cut character", "a b\nc \xC3", NULL, "line 2: .*not valid", .options = {.encoding = "UTF-8"}},
        {"an unknown --encoding", "a b\n", NULL, "\"klingon\" is unknown",
         .options = {.encoding = "klingon"}},
        {"--bipartite", "1 1\n1 2\n2 1\n", "1>1' 1>2' 2>1'", .options = {.bipartite = true}},
        {"--bipartite text", "a a\nb c\n", "a>a' b>c'", .options = {.bipartite = true}},
        {"KONECT", "% bip unweighted\n5 5\n", .graph = "5>5'"},
        {"a remark that is not KONECT's", "% bipolar\n5 5\n", .graph = "5>5"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void headers_and_titles(void **state)
{
    static const text_case cases[] = {
        {"words above numbers", "A title, here\nfoo bar\n1 2\n", "1>2",
         .message = "^note: .*line 2: .*header"},
        {"counts with words", "Vertices: 3\nEdges: 1\n1 2\n", "1>2", .message = "^note: .*line 2: "},
        {"a numbered title set apart", "Table 1\n\n1 2\n", "1>2", .message = "^note: .*line 1: "},
        {"a spoilt first id", "NaN 3\n" TEN_ROWS, NULL, .message = "line 1: \"NaN\" .*--skip-lines"},
        {"a title that starts with a year", "2024 survey results\n1 2\n", "1>2", .message = "^note"},
        {"words that are edges", "a b\nb c\n1 2\n", .graph = "a>b b>c 1>2"},
        {"a lone count", "7\n1 2\n", NULL, .message = "line 1: .*--skip-lines"},
        {"words above negative ids", "u v\n-1 2\n", "-1>2", .message = "^note"},
        {"only a header", "source,target\n", "", .message = "^note"},
        {"headings pick columns", "w,To,From\n9,a,b\n", "b>a", .message = "ends are column 3 .*and column 2"},
        {"longer headings", "id,pre_root_id,post_root_id\n9,1,2\n", "1>2",
         .message = "ends are column 2 .*and column 3"},
        {"camel-case headings", "w\tToNodeId\tFromNodeId\n9\ta\tb\n", "b>a", .message = "^note"},
        {"headings with spaces", "Target Node\tSource Node\n1\t2\n", "2>1", .message = "^note"},
        {"bare words come first", "from_x,to_x,from,to\n1,2,3,4\n", "3>4", .message = "^note"},
        {"start and end come last", "start,end,node1,node2\n1,2,3,4\n", "3>4", .message = "^note"},
        {"rival headings", "id,pre_a,pre_b,post_a,post_b\n1,2,3,4,5\n", NULL,
         .message = "line 1: .*--columns"},
        {"words inside words", "prefix postfix\n", .graph = "prefix>postfix"},
        {"numbered headings", "gene_a gene_b\nTP53 MDM2\n", "TP53>MDM2", .message = "^note"},
        {"numbered ids", "node1 node2\nnode3 node14\n", .graph = "node1>node2 node3>node14"},
        {"a title above a header", "Report,2024\n\nsource,target\na,b\n", "a>b",
         .message = "^note: .*line 3"},
        {"an edge above a header", "x y\nfrom to\na b\n", NULL, .message = "line 2: .*--skip-lines 1"},
        {"header words as an edge", "x y\nfrom to\n", "x>y from>to", .options = {.columns = "1,2"}},
        {"a second header", "from,to\na,b\nfrom,to\nb,c\n", NULL, .message = "line 3: .*header comes again"},
        {"pandas without names", ",0,1\n0,5,6\n", "5>6", .message = "ends are column 2 .*and column 3"},
        {"pandas saved twice", "Unnamed: 0,x,y\n0,5,6\n", "5>6",
         .message = "ends are column 2 .*and column 3"},
        {"a missing first id", ",2,5\n1,3,4\n", NULL, .message = "line 1: .*two ids"},
        {"R's row names", "\"x\" \"y\"\n\"4\" \"a\" \"b\"\n", "a>b",
         .message = "ends are column 2 .*and column 3"},
        {"R without quotes", "from to\n1 7 8\n2 8 9\n", "7>8 8>9",
         .message = "ends are column 2 .*and column 3"},
        {"a weight with no heading", "from to\n1 7 0.5\n2 8 0.5\n", "1>7 2>8",
         .message = "ends are column 1 .*and column 2"},
        {"row numbers or ids", "x y\n1 7 8\n2 8 9\n", NULL, .message = "line 1: .*--columns 2,3"},
        {"--columns by name", "p,Q,r\na,b,c\n", "c>b", "^note", .options = {.columns = "r,q"}},
        {"--columns in exact case", "p,P,r\na,b,c\n", "c>b", "^note", .options = {.columns = "r,P"}},
        {"--columns past row names", "\"x\" \"y\"\n\"4\" 5 6\n", "6>5", "^note",
         .options = {.columns = "y,x"}},
        {"--columns beats headings", "from,to,x\na,b,c\n", "a>c", "^note", .options = {.columns = "1,3"}},
        {"--columns below words", "k,x,y\na,1,2\n", "1>2", "^note", .options = {.columns = "2,3"}},
        {"an absent heading", "p,q\na,b\n", NULL, "line 1: .*\"z\".*\"p,q\"", .options = {.columns = "p,z"}},
        {"an absent column", "1 2\n", NULL, "line 1: .*two ids", .options = {.columns = "1,3"}},
        {"column 0", "1 2\n", NULL, "--columns takes", .options = {.columns = "0,1"}},
        {"one column", "1 2\n", NULL, "--columns takes", .options = {.columns = "1"}},
        {"four columns", "1 2\n", NULL, "--columns takes", .options = {.columns = "1,2,3,4"}},
        {"a column twice", "p,q\n1,2\n", NULL, "twice", .options = {.columns = "p,1"}},
        {"skipped lines count", "x\ny\n1 2\n3\n", NULL, "line 4: ", .options = {.skip_lines = 2}},
        {"skipping every line", "1 2\n", "", "^warning: .*--skip-lines",
         .options = {.skip_lines = UINT64_MAX}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void doubtful_files(void **state)
{
    static const text_case cases[] = {
        {"counts", "3 2\n0 1\n1 2\n", "0>1 1>2 3>2",
         .message = "^warning: .*line 1: .*counts.*--skip-lines 1"},
        {"a matrix's sizes", "3 3 2\n1 2\n2 3\n", "1>2 2>3 3>3", .message = "^warning: .*counts"},
        {"ids above the would-be count", "3 2\n4 1\n1 2\n", .graph = "1>2 3>2 4>1"},
        {"words above weights", "p,q,w\na,b,1\n", "p>q a>b", .message = "^warning: .*line 1: .*header"},
        {"header-like words", "Drug Name,Effect\na,b\n", "Drug Name>Effect a>b",
         .message = "^warning: .*header"},
        {"rows set apart", "By,me\nOn,paper\n\na,b\nb,c\nc,a\n", "By>me On>paper a>b b>c c>a",
         .message = "^warning: .*line 1: .*--skip-lines 2"},
        {"names with spaces", "Ann Lee Bo\nBo Cy\n", "Ann>Lee Bo>Cy",
         .message = "^warning: .*first two fields"},
        {"an adjacency list", "1 2 3 4\n2 3\n", "1>2 2>3", .message = "^warning: .*line 1: .*first two"},
        {"words that come once, above ids that recur", "Quelle;Ziel\na;b\nb;c\nc;d\nd;a\n",
         "Quelle>Ziel a>b b>c c>d d>a", .message = "^warning: .*line 1: .*header"},
        {"a total", "a,b\nb,c\nc,d\nd,a\nSum,4\n", "a>b b>c c>d d>a Sum>4",
         .message = "^warning: .*line 5: .*shares no id"},
        {"two lone edges", "p,q\na,b\nb,c\nc,a\nr,s\n", .graph = "p>q a>b b>c c>a r>s"},
        {"the header again in capitals", "from,to\na,b\nFROM,TO\n", "a>b FROM>TO",
         .message = "warning: .*line 3: .*like the header"},
        {"a relation between the ends", "a,is,b\nb,is,c\nc,is,a\n", "a>is b>is c>is",
         .message = "^warning: .*--columns 1,3 takes those"},
        {"row numbers before the ends", "0 2 1\n1 3 2\n2 5 3\n3 1 4\n4 6 5\n5 4 6\n",
         "0>2 1>3 2>5 3>1 4>6 5>4", .message = "^warning: .*--columns 2,3 takes those"},
        {"small weights", "2 2 1\n1 3 2\n2 5 3\n3 1 4\n4 6 5\n5 4 6\n", .graph = "1>3 2>2 2>5 3>1 4>6 5>4"},
        {"weights of a sorted list", "1 9 6\n2 9 5\n3 9 4\n4 8 3\n5 8 2\n6 8 1\n",
         .graph = "1>9 2>9 3>9 4>8 5>8 6>8"},
        {"a row for each end", "1 2 3 4 5 6 7 8\n2 3 4 5 6 7 8 1\n", "1>2 2>3",
         .message = "^warning: .*transpose"},
        {"an empty first column", "\ta\tb\n\tb\tc\n", NULL, .message = "line 1: .*needs two ids"},
        {"letter case", "Zoë,b\nb,ZOË\n", "Zoë>b b>ZOË",
         .message = "^note: .*Zoë. and .ZOË. are two vertices"},
        {"a colon in the ids", "1: 2\n2: 3\n", "1:>2 2:>3", .message = "note: .*are two vertices"},
        {"full-width letters", "a,b\nb,ａ\n", "a>b b>ａ", .message = "^note: .*are two vertices"},
        {"a separate accent", "é,b\nb,e\xCC\x81\n", "é>b b>e\xCC\x81",
         .message = "^note: .*are two vertices"},
        {"other accents and inner points", "é,è\nv1.10,v11.0\n", .graph = "é>è v1.10>v11.0"},
        {"similar ids that are meant", "a,A\n", "a>A", .options = {.ids = IDS_TEXT}},
        {"arrows", "1 -> 2\n", NULL, .message = "line 1: .*--columns 1,3"},
        {"SIF", "a\tpp\tb\n", NULL, .message = "SIF"},
        {"a matrix of floats", "0.0,1.0,1.0\n1.0,0.0,0.0\n1.0,0.0,0.0\n", NULL,
         .message = "adjacency matrix"},
        {"a matrix with an index", ",a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", NULL,
         .message = "adjacency matrix"},
        {"a matrix with names", "n,a,b,c\na,0,1,1\nb,1,0,0\nc,1,0,0\n", NULL, .message = "adjacency matrix"},
        {"a matrix under numbers", "0,1,2\n0,1,1\n1,0,0\n1,0,0\n", NULL, .message = "adjacency matrix"},
        {"a matrix of weights", "0 2 3 4\n2 0 5 6\n3 5 0 7\n4 6 7 0\n", NULL, .message = "adjacency matrix"},
        {"two rows of two", "0 1\n1 0\n", .graph = "0>1 1>0"},
        {"a square that is a list", "0 1 1\n1 0 1\n1 1 0\n", "0>1 1>0 1>1", .options = {.columns = "1,2"}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void light_pairs_go(void **state)
{
    static const text_case cases[] = {
        {"both directions sum", "1 2 3\n2 1 2\n2 9 4\n", "1>2 2>1 9", "dropped 1 of 3",
         .options = {AT_LEAST(5)}},
        {"directions apart", "1 2 5\n2 1 2\n", "1>2", "^note", .options = {AT_LEAST(5), .directed = true}},
        {"sides apart", "1 2 3\n2 1 3\n", "1 2 1' 2'", "^note", .options = {AT_LEAST(5), .bipartite = true}},
        {"decimal sums", "a b 0.1\na b .7\nb c 0.79999999\n", "a>b a>b c", "^note",
         .options = {AT_LEAST(0.8)}},
        {"signs and exponents", "1 2 +1e1\n1 2 -6\n2 3 50e-1\n", "2>3 1", "^note", .options = {AT_LEAST(5)}},
        {"decimal commas", "1;2;0,6\n2;3;0,4\n", "1>2 3", "^note", .options = {AT_LEAST(0.5)}},
        {"a named weight", "pre,post,area,n\n1,2,x,5\n2,3,y,4\n", "1>2 3", "^note",
         .options = {AT_LEAST(5), .columns = "pre,post,n"}},
        {"a weight that is text", "pre,post,area\n1,2,x\n", NULL, "line 2: .*--columns",
         .options = {AT_LEAST(5)}},
        {"a missing weight", "1 2 5\n2 3\n", NULL, "line 2: .*--min-weight", .options = {AT_LEAST(5)}},
        {"an infinite weight", "1 2 1e999\n", NULL, "line 1: .*--min-weight", .options = {AT_LEAST(5)}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(separators_and_line_ends), READING_TEST(kinds_of_id),
        READING_TEST(headers_and_titles),       READING_TEST(doubtful_files),
        READING_TEST(light_pairs_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
