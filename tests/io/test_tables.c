/* Which columns and rows of a table count, and what the user hears of the others. */
#include "prims/integers.h"
#include "tests/io/reading.h"

static void what_is_dropped_or_merged_is_told(void **state)
{
    static const text_case cases[] = {
        {"hashtags below a header", "from,to\n#a,#b\nc,#a\n#b,c\n", "c>#a",
         .message = "warning: .*line 2: .*lines: 2.*--comment ''"},
        {"hashtags above the first row", "#a\t#b\n#b\t#c\nc\t#a\n", "c>#a",
         .message = "^warning: .*line 1: .*lines: 2"},
        {"nothing but hashtags", "#a,#b\n#b,#c\n", "", .message = "^warning: .*lines: 2"},
        {"a mark before a number", "1 2\n%3 4\n", "1>2", .message = "^warning: .*line 2: .*--comment"},
        {"marks that were asked for", "a b\n#c d\n", "a>b", "^note: .*lines: 1", .options = {.comment = "#"}},
        {"an edge made a comment", "1 2\n# 3 4\n", "1>2", .message = "^note: .*line 2: .*made a comment"},
        {"remarks", "# Nodes, and edges\n#Directed graph\n##########\n1 2\n# the end\n", .graph = "1>2"},
        {"zeros that merge ids", "07 1\n7 2\n3 007\n", "3>7 7>1 7>2",
         .message = "^warning: .*\"07\".*lines: 2.*--ids text"},
        {"zeros that fill one width", "01 10\n02 11\n", "1>10 2>11", .message = "^note: .*lines: 2[^w]*$"},
        {"zeros that are accepted", "07 7\n", "7>7", .options = {.ids = IDS_NUMBER}},
        {"a rounded id", "4.47701E+11,5\n", "447701000000>5", .message = "^warning: .*4.47701E.11.*rounded"},
        {"a rounded id among names", "a,4.47701E+11\n", "a>4.47701E+11", .message = "warning: .*rounded"},
        {"exact float forms", "1e+05 1.5e+07\n1.200000000000000000e+02 1.234567E7\n",
         .graph = "120>12345670 100000>15000000"},
        {"zeros from the 16th digit on",
         "648518346349538000 648518346349539000\n648518346349540000 648518346349541000\n",
         "648518346349538000>648518346349539000 648518346349540000>648518346349541000",
         .message = "^warning: .*rounded"},
        {"missing values", "a,NA\nNA,b\nb,a\n", "a>NA NA>b b>a",
         .message = "^warning: .*\"NA\".*rows: 2.*--keep '1!=NA' --keep '2!=NA'"},
        {"a weight of zero", "from,to,kind,weight\n1,2,x,0\n2,3,y,0.5\n3,4,z,0.0\n", "1>2 2>3 3>4",
         .message = "warning: .*line 2: .*lines: 2.*'4!=0'"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void quoted_fields_run_over_lines(void **state)
{
    static const text_case cases[] = {
        {"a note", "from,to,note\na,b,\"one\n\n# two, \"\"three\"\"\"\nb,c,x\n", "a>b b>c",
         .message = "^note[^\n]*\n$"},
        {"CRLF", "1,2,\"x\r\ny\"\r\n2,3,z\r\n", .graph = "1>2 2>3"},
        {"before the ends", "note;from;to\n\"x\ny\";1;2\n", "1>2", .message = "^note"},
        {"in an id", "\"a\nb\",c\nc,d\n", .graph = "a\nb>c c>d"},
        {"in the header", "from,to,\"long\nname\"\n1,2,3\n", "1>2", .message = "^note"},
        {"lines are still counted", "1,2,\"x\ny\"\n3\n", NULL, .message = "line 3: "},
        {"a quote inside a bare field", "1,2,5\" nail\n2,3,6\" nail\n", .graph = "1>2 2>3"},
        {"a quote that is never closed", "1,2,x\n2,3,\"y\n3,4,z\n", NULL, .message = "line 2: .*not closed"},
        {"a stray quote that the next one closes", "1\t2\t\"x\n2\t3\t\"y\" z\n", NULL,
         .message = "line 1: .*closing quote"},
        {"rows between two stray quotes", "0,1,w\n1,2,\"x\n2,3,y\n3,4,z\"\n", "0>1 1>2",
         .message = "^warning: .*line 3: .*inside a quoted.*lines: 2"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void headings_choose_the_ends(void **state)
{
    static const text_case cases[] = {
        {"Neo4j", ":START_ID(T),n:int,:END_ID(T)\n1,5,2\n", "1>2", .message = "^note[^\n]*\n$"},
        {"u and v", "osmid,length,u,v\n9,0.5,1,2\n", "1>2",
         .message = "column 3 .\"u\". and column 4 .\"v\"."},
        {"u and v that are no ids", "x,y,u,v\n1,2,0.5,0.25\n", "1>2", .message = "^note[^\n]*\n$"},
        {"u and v that are vertices", "u v\nv w\n", .graph = "u>v v>w"},
        {"tail and head", "onset,terminus,tail,head\n7,8,1,2\n", "1>2", .message = "^note[^\n]*\n$"},
        {"head and tail", "head,relation,tail\nParis,in,France\n", "Paris>France",
         .message = "^note[^\n]*\n$"},
        {"times under start and end", "caller,callee,start_time,end_time\n1,2,70,80\n", "1>2",
         .message = "^note[^\n]*\n$"},
        {"dates under start and end",
         "x,y,start,end\nab,cd,2020-01-01,2020-02-01\ncd,ef,2020-01-02,2020-02-02\n", "ab>cd cd>ef",
         .message = "^note[^\n]*\n$"},
        {"two old indices", ",Unnamed: 0,x,y\n0,0,5,6\n", "5>6", .message = "^note"},
        {"a commented header", "# Made today\n# time,node_a,node_b\n9,1,2\n", "1>2",
         .message = "^note: .*line 2: .*taken for the header"},
        {"names in a commented header", "#p q r\n9 1 2\n", "2>1", "^note", .options = {.columns = "r,q"}},
        {"a remark with as many words", "# from here to there\n1 2 7 8\n2 3 9 6\n", "1>2 2>3",
         .message = "^note"},
        {"the weight by its heading", "from,to,id,Weight\n1,2,9,1\n2,3,1,9\n", "2>3 1",
         "weight is column 4 .\"Weight\".", .options = {AT_LEAST(5)}},
        {"the only amount", "from,to,kind,syn_count\n1,2,x,1\n2,3,y,9\n", "2>3 1", "weight is column 4",
         .options = {AT_LEAST(5)}},
        {"a weight that may be none", "from,to,year,score\n1,2,1999,1\n", "1>2",
         "^warning: .*\"year\".*--columns from,to,WEIGHT", .options = {AT_LEAST(5)}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void values_check_the_ends(void **state)
{
    static const text_case cases[] = {
        {"a source that is provenance", "tf,target,source\na1,b1,x\nb1,c1,x\nc1,a1,y\n", "x>b1 x>c1 y>a1",
         .message = "warning: .*--columns tf,target takes"},
        {"banks and accounts",
         "Time,From Bank,Account,To "
         "Bank,Account,Paid\n0:20,10,8A,10,8B,3.5\n0:21,10,8C,12,8A,1.5\n0:22,10,8D,12,8E,1.5\n",
         "10>10 10>12 10>12",
         .message = "warning: .*column 3 .\"Account\". and column 5.*--columns 3,5 takes"},
        {"payments",
         "step,type,amount,nameOrig,balanceOrig,nameDest,balanceDest\n1,PAY,9.5,C1,1.5,M1,0.0\n1,PAY,1.5,C2,"
         "2.5,M2,0.5\n",
         "C1>M1 C2>M2", .message = "warning: .*--columns nameOrig,nameDest confirms"},
        {"names beside ids", "from,to,from_name,to_name\n1,2,a,b\n2,3,b,c\n3,1,c,a\n", "1>2 2>3 3>1",
         .message = "^note[^\n]*\n$"},
        {"layers", "1 1 2\n1 1 3\n1 1 4\n1 2 3\n1 2 4\n1 3 4\n1 4 1\n", "1>1 1>1 1>1 1>2 1>2 1>3 1>4",
         .message = "^warning: .*--columns 2,3 takes"},
        {"a time first", "0.5 1 2\n0.7 2 3\n0.9 3 1\n", "0.5>1 0.7>2 0.9>3",
         .message = "warning: .*--columns 2,3 takes"},
        {"ends that were named", "tf,target,source\na1,b1,x\nb1,c1,x\nc1,a1,y\n", "x>b1 x>c1 y>a1",
         "^note[^\n]*\n$", .options = {.columns = "source,target"}},
        {"two kinds of thing", "userId,movieId\n1,2\n2,3\n", "1>2 2>3", .message = "warning: .*--bipartite"},
        {"two kinds, kept apart", "userId,movieId\n1,1\n", "1>1'", "^note[^\n]*\n$",
         .options = {.bipartite = true}},
        {"numbered columns", "0,1\n50,60\n60,70\n70,80\n80,50\n", "0>1 50>60 60>70 70>80 80>50",
         .message = "^warning: .*header.*--skip-lines 1"},
        {"an incidence matrix", ",p,q,r,s\na,1,0,1,0\nb,0,0,1,1\nc,1,1,0,0\n", "0>0 1>0 1>1",
         .message = "warning: .*incidence"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void no_advice_leads_to_a_wrong_graph(void **state)
{
    static const text_case cases[] = {
        {"LAD", "3\n2 1 2\n1 0\n1 0\n", NULL, .message = "LAD[^-]*$"},
        {"LAD of a cycle", "3\n2 1 2\n2 0 2\n2 0 1\n", NULL, .message = "LAD[^-]*$"},
        {"LAD without its count", "3\n2 1 2\n1 0\n1 0\n", "1>0 1>0 2>1", "^warning: .*LAD",
         .options = {.skip_lines = 1}},
        {"METIS under another name", "4 4\n2 3\n1 3\n1 2 4\n3 3\n", "1>2 1>3 2>3 3>3 4>4",
         .message = "counts.*--input-format metis[^-]*$"},
        {"SIF with several targets", "a pp b c\n", NULL, .message = "several edges"},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

static void keep_filters_rows(void **state)
{
    static const text_case cases[] = {
        {"text", "from,to,type\n1,2,chemical\n2,3,gap\n", "1>2", "dropped 1 of 2",
         .options = {KEEP("Type=chemical")}},
        {"other text", "a,b,\"x \"\"y\"\"\"\nb,c,z\n", "b>c", "^note", .options = {KEEP("3 != x \"y\"")}},
        {"numbers in any spelling", "1 2 5.0\n2 3 05\n3 4 6\n", "1>2 2>3", "^note",
         .options = {KEEP("3==5")}},
        {"two conditions", "1 2 4\n2 3 5\n3 4 6\n4 5 7\n", "2>3 3>4", "^note",
         .options = {.keep = {{"3>4", "3<=6"}, 2}}},
        {"64-bit numbers", "1 2 18446744073709551614\n2 3 18446744073709551615\n", "1>2", "^note",
         .options = {KEEP("3<18446744073709551615")}},
        {"decimal commas", "1;2;0,5\n2;3;0,25\n", "1>2", "^note", .options = {KEEP("3>=0.5")}},
        {"a missing number", "1,2,NA\n2,3,\n3,4,1\n", "3>4", "^note", .options = {KEEP("3<5")}},
        {"before anything merges", "from,to,w,kind\n1,2,3,a\n2,1,3,b\n", "1 2", "^note",
         .options = {KEEP("kind=a"), AT_LEAST(5)}},
        {"missing ends among numbers", "from,to\n1,NA\n1,\n2,3\n", "2>3", "^note[^\n]*\nnote[^\n]*\n$",
         .options = {.keep = {{"to!=NA", "to!="}, 2}}},
        {"ends by headings all the same", "kind,to,from\na,1,2\n", "2>1", "^note",
         .options = {KEEP("kind=a")}},
        {"nothing left", "1 2 a\n", "", "^warning: --keep dropped 1 of 1", .options = {KEEP("3=b")}},
        {"text where a number is needed", "1 2 5\n2 3 many\n", NULL, "line 2: \"many\": --keep",
         .options = {KEEP("3>1")}},
        {"an absent heading", "p,q\n1,2\n", NULL, "--keep names \"z\"", .options = {KEEP("z=1")}},
        {"no sign", "1 2\n", NULL, "--keep takes", .options = {KEEP("type")}},
        {"an order on text", "1 2\n", NULL, "--keep takes", .options = {KEEP("1<abc")}},
    };
    check_cases(*state, cases, ARRAY_LENGTH(cases));
}

/* In a large sparse graph, the ids of the first rows hardly ever meet. */
static void large_lists_are_judged_by_their_ranges(void **state)
{
    static const struct {
        const char *why;
        uint64_t start, step; /* Of the column that is no end. */
        bool comes_first;
    } cases[] = {
        {"row numbers", 0, 1, true},       {"times", 1700000000, 20, true},       {"a layer", 1, 0, true},
        {"row numbers last", 0, 1, false}, {"times last", 1700000000, 20, false}, {"weights", 1, 0, false}};
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        char text[40000] = "";
        for (uint64_t row = 0, used = 0; row < 1200; row++) {
            uint64_t cells[] = {cases[i].start + row * cases[i].step, mix_bits(2 * row + 1) % 1000000,
                                mix_bits(2 * row + 2) % 1000000, cases[i].start + row * cases[i].step};
            const uint64_t *first = cells + !cases[i].comes_first;
            used += (uint64_t)snprintf(text + used, sizeof text - used,
                                       "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", first[0], first[1], first[2]);
        }
        assert_int_equal(read_path(test, write_text(test, "a", text), NULL), GMINE_OK);
        assert_matches(cases[i].why, test->messages,
                       cases[i].comes_first ? "^warning: .*--columns 2,3 takes" : "^$");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(what_is_dropped_or_merged_is_told),
        READING_TEST(quoted_fields_run_over_lines),
        READING_TEST(headings_choose_the_ends),
        READING_TEST(values_check_the_ends),
        READING_TEST(no_advice_leads_to_a_wrong_graph),
        READING_TEST(keep_filters_rows),
        READING_TEST(large_lists_are_judged_by_their_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
