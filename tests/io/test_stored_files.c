/* The .gmg format: files of every released version, and files that are cut, damaged or contradictory. */
#include <stdlib.h>
#include <string.h>

#include "io/gmg/stored_format.h"
#include "tests/io/reading.h"
#include "tests/support/resealing.h"

#define STORED(name) SOURCE_DIR "/tests/io/stored/" name
enum { TEXT_SIZE = 512 };

typedef struct {
    _Alignas(8) char bytes[2048];
    size_t length;
} small_file;

static small_file read_small_file(const char *path)
{
    small_file file = {{0}, 0};
    FILE *stream = fopen(path, "rbe");
    if (!stream) {
        abort();
    }
    file.length = fread(file.bytes, 1, sizeof file.bytes, stream);
    assert_int_equal(fclose(stream), 0);
    assert_in_range(file.length, 1, sizeof file.bytes - 1);
    return file;
}

static void describe_labels(const gmine_graph *graph, uint32_t from, uint32_t to, FILE *stream)
{
    const edge_label_table *table = &graph->edge_labels;
    uint64_t edge = edge_number(host_csr(graph), from, to);
    char digits[NAME_NUMBER_SIZE];
    for (uint64_t i = table->starts[edge]; i < table->starts[edge + 1]; i++) {
        if (!graph->facts.directed ||
            arcs_of_item(table->items[i]) & (from < to ? ARC_FORWARD : ARC_BACKWARD)) {
            (void)fprintf(stream, "[%s]", name_text(&table->names, label_of_item(table->items[i]), digits));
        }
    }
}

/* Each vertex in degree order as `id=label:neighbour,...`, less those that only point at it; then the
 * facts. */
static void describe(const gmine_graph *graph, FILE *stream)
{
    const csr_view *view = host_csr(graph);
    const graph_facts *facts = &graph->facts;
    char scratch[GMINE_SCRATCH_SIZE];
    for (uint32_t v = 0; v < facts->vertex_count; v++) {
        bool second = graph->ids.second_side && graph->slots[v] >= graph->ids.second_side;
        (void)fprintf(stream, "%s%s", gmine_graph_vertex_id(graph, v, scratch), second ? "'" : "");
        if (facts->label_count) {
            (void)fprintf(stream, "=%s", gmine_graph_vertex_label(graph, v, scratch));
        }
        for (uint64_t i = view->offsets[v]; i < view->offsets[v + 1]; i++) {
            if (!view->directions || view->directions[i] & ARC_FORWARD) {
                (void)fprintf(stream, ">%s", gmine_graph_vertex_id(graph, view->neighbours[i], scratch));
                if (graph->edge_labels.count) {
                    describe_labels(graph, v, view->neighbours[i], stream);
                }
            }
        }
        (void)fputc(' ', stream);
    }
    (void)fprintf(stream, "rows %" PRIu64 " loops %" PRIu64 " repeats %" PRIu64 " arcs %" PRIu64, facts->rows,
                  facts->self_loops, facts->repeats, facts->arc_count);
}

static void assert_loads(reading *test, const char *path, const char *const *options, const char *expected)
{
    gmine_graph *graph = NULL;
    if (gmine_graph_load(test->context, path, options, &graph)) {
        fail_msg("%s", test->context->error);
        return;
    }
    char text[TEXT_SIZE] = "";
    FILE *stream = fmemopen(text, sizeof text, "w");
    describe(graph, stream);
    assert_int_equal(fclose(stream), 0);
    assert_string_equal(text, expected);
    gmine_graph_free(graph);
}

static void assert_refused(reading *test, const char *path, const char *const *options, gmine_status status,
                           const char *message)
{
    gmine_graph *graph = NULL;
    forget_graph(test);
    gmine_status actual = gmine_graph_load(test->context, path, options, &graph);
    assert_matches(path, test->context->error, message);
    assert_int_equal(actual, status);
    assert_true(!graph && !test->context->host_bytes);
}

/* Both mapped and streamed. */
static void assert_bytes_refused(reading *test, const char *why, const small_file *file, const char *message)
{
    static const char *const names[] = {"bad.gmg", "bad.gmg.gz"};
    for (size_t i = 0; i < ARRAY_LENGTH(names); i++) {
        const char *path = write_bytes(test, names[i], file->bytes, file->length);
        assert_refused(test, path, OPTIONS("directed"), GMINE_ERROR_INPUT, ".");
        assert_matches(why, test->context->error, message);
        assert_non_null(strstr(test->context->error, names[i]));
        assert_int_equal(remove(path), 0); /* Writing over a file would wait for the disk. */
    }
}

static const struct {
    const char *path, *option, *graph;
} released_files[] = {
    {STORED("v1_empty.gmg"), NULL, "rows 0 loops 0 repeats 0 arcs 0"},
    {STORED("v1_numbers.gmg"), NULL, "9 7>3 1>2>3 2>1>3 3>7>1>2 rows 6 loops 1 repeats 1 arcs 0"},
    {STORED("v1_bipartite.gmg"), NULL,
     "18446744073709551615=2>5 900000000000'=3>5 5=1>900000000000>5 5'=1>18446744073709551615>5 "
     "rows 3 loops 0 repeats 0 arcs 0"},
    {STORED("v1_names.gmg"), "directed",
     "max=élève>ada Zoë=staff>ada Li, Bo=staff>Zoë ada=guest>Zoë>Li, Bo rows 6 loops 0 repeats 1 arcs 5"},
    {STORED("v1_names.gmg"), NULL,
     "max=élève>ada Zoë=staff>Li, Bo>ada Li, Bo=staff>Zoë>ada ada=guest>max>Zoë>Li, Bo "
     "rows 6 loops 0 repeats 2 arcs 0"},
    {STORED("v2_edge_labels.gmg"), "directed",
     "ada>bo[kin][work, paid] bo>ada[kin]>cy[élan] cy>ada[kin] rows 5 loops 0 repeats 1 arcs 4"},
    {STORED("v2_edge_labels.gmg"), NULL,
     "ada>bo[kin][work, paid]>cy[kin] bo>ada[kin][work, paid]>cy[élan] cy>ada[kin]>bo[élan] "
     "rows 5 loops 0 repeats 2 arcs 0"},
};

static void released_files_stay_readable(void **state)
{
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(released_files); i++) {
        const char *const options[] = {released_files[i].option, NULL};
        assert_loads(test, released_files[i].path, options, released_files[i].graph);
        small_file file = read_small_file(released_files[i].path);
        assert_loads(test, write_bytes(test, "any name.gz", file.bytes, file.length), options,
                     released_files[i].graph);

        gmine_graph *graph = NULL;
        assert_int_equal(gmine_graph_load(test->context, test->path, options, &graph), GMINE_OK);
        assert_int_equal(gmine_graph_save(graph, test->path), GMINE_OK);
        gmine_graph_free(graph);
        assert_loads(test, test->path, options, released_files[i].graph);
    }
}

static void every_cut_is_refused(void **state)
{
    small_file file = read_small_file(STORED("v1_names.gmg"));
    file.length++;
    assert_bytes_refused(*state, "a byte too many", &file, "damaged .more bytes");
    for (file.length--; file.length--;) {
        assert_bytes_refused(*state, "a cut", &file, "truncated");
    }
}

static void every_changed_byte_is_refused(void **state)
{
    const small_file sound = read_small_file(STORED("v1_names.gmg"));
    for (size_t i = 0; i < sound.length; i++) {
        small_file file = sound;
        file.bytes[i] = (char)(file.bytes[i] ^ 1 << i % 7);
        assert_bytes_refused(*state, "a changed bit", &file,
                             i / 4 == 2 ? "version [0-9]+, and is newer" : "damaged");
    }
}

/* Of a field of the header, or of an item of a section. */
#define FIELD(name) SECTION_COUNT, offsetof(stored_header, name), sizeof((stored_header *)0)->name
#define ITEM(section, type, index) SECTION_##section, (index) * sizeof(type), sizeof(type)

/* In v1_names.gmg the lists are 3 | 2 3 | 1 3 | 0 1 2, and the upper lists 3 | 2 3 | 3 |. */
static const struct {
    const char *why;
    stored_section section;
    size_t offset, width;
    uint64_t value;
    const char *message;
} contradictions[] = {
    {"version 0", FIELD(version), 0, "header is impossible"},
    {"an unknown flag", FIELD(flags), 3, "header is impossible"},
    {"more vertices than ids", FIELD(vertex_count), 5, "header is impossible"},
    {"a size that wraps", FIELD(ids.text_bytes), UINT64_MAX, "header is impossible"},
    {"more edges than rows", FIELD(rows), 3, "header is impossible"},
    {"an unknown kind of name", FIELD(labels.kind), 3, "header is impossible"},
    {"an edge too few", FIELD(edge_count), 3, "number of edges"},
    {"a name beyond the text", ITEM(IDS, uint64_t, 3), 1 << 30, "does not end"},
    {"text without an end", ITEM(ID_TEXT, char, 19), 'x', "does not end"},
    {"a broken letter", ITEM(ID_TEXT, char, 3), 'x', "not UTF-8"},
    {"labels out of order", ITEM(LABEL_TEXT, char, 0), 'z', "names are out of order"},
    {"a label beyond the table", ITEM(LABELS, uint32_t, 0), 3, "label has no name"},
    {"an id beyond the table", ITEM(SLOTS, uint32_t, 0), 4, "no id of its own"},
    {"one id for two vertices", ITEM(SLOTS, uint32_t, 0), 0, "no id of its own"},
    {"a list far away", ITEM(OFFSETS, uint64_t, 1), (uint64_t)1 << 40, "out of bounds"},
    {"an upper list far away", ITEM(OUT_OFFSETS, uint64_t, 1), UINT64_MAX, "out of bounds"},
    {"a falling degree", ITEM(OFFSETS, uint64_t, 2), 1, "out of bounds"},
    {"a neighbour that is no vertex", ITEM(NEIGHBOURS, uint32_t, 0), 4, "no vertex"},
    {"a repeated neighbour", ITEM(NEIGHBOURS, uint32_t, 6), 0, "list is out of order"},
    {"a loop", ITEM(NEIGHBOURS, uint32_t, 3), 2, "two lists disagree"},
    {"a wrong upper neighbour", ITEM(OUT_NEIGHBOURS, uint32_t, 0), 2, "two lists disagree"},
    {"an edge listed by one end", ITEM(NEIGHBOURS, uint32_t, 3), 0, "ends of an edge disagree"},
    {"no direction", ITEM(DIRECTIONS, char, 0), 0, "or direction"},
    {"an arc that both ends receive", ITEM(DIRECTIONS, char, 0), ARC_BACKWARD, "ends of an edge disagree"},
};

static void contradictions_are_refused_despite_right_checksums(void **state)
{
    const small_file sound = read_small_file(STORED("v1_names.gmg"));
    stored_header header;
    memcpy(&header, sound.bytes, sizeof header);
    stored_layout layout = stored_layout_of(&header, &(stored_columns){0});
    for (size_t i = 0; i < ARRAY_LENGTH(contradictions); i++) {
        small_file file = sound;
        stored_section section = contradictions[i].section;
        size_t offset = (section == SECTION_COUNT ? 0 : layout.starts[section]) + contradictions[i].offset;
        memcpy(file.bytes + offset, &contradictions[i].value, contradictions[i].width);
        reseal(file.bytes, file.length);
        assert_bytes_refused(*state, contradictions[i].why, &file, contradictions[i].message);
    }
    small_file file = sound;
    memcpy(file.bytes + layout.starts[SECTION_SLOTS], (const uint32_t[]){3, 2, 0, 1}, 4 * sizeof(uint32_t));
    reseal(file.bytes, file.length);
    assert_bytes_refused(*state, "a tie in the wrong order", &file, "not in order of degree");
}

static void version_2_is_checked_too(void **state)
{
    const small_file sound = read_small_file(STORED("v2_edge_labels.gmg"));
    stored_header header;
    stored_columns columns;
    memcpy(&header, sound.bytes, sizeof header);
    size_t start = stored_layout_of(&header, &(stored_columns){0}).starts[SECTION_COLUMNS];
    memcpy(&columns, sound.bytes + start, sizeof columns);
    stored_layout layout = stored_layout_of(&header, &columns);
    for (size_t i = sizeof header; i < sound.length; i++) {
        small_file file = sound;
        file.bytes[i] ^= 4;
        assert_bytes_refused(*state, "a changed bit", &file, "damaged");
        file = sound;
        file.length = i;
        assert_bytes_refused(*state, "a cut", &file, "truncated");
    }
    static const struct {
        stored_section section;
        size_t offset, width;
        uint64_t value;
        const char *message;
    } cases[] = {
        {ITEM(EDGE_LABEL_STARTS, uint64_t, 1), 0, "has no label"},
        {ITEM(EDGE_LABEL_STARTS, uint64_t, 1), 1000, "has no label"},
        {ITEM(EDGE_LABEL_STARTS, uint64_t, 3), 3, "do not fill"},
        {ITEM(EDGE_LABEL_ITEMS, uint32_t, 1), 3 << 2 | 1, "no names"},
        {ITEM(EDGE_LABEL_ITEMS, uint32_t, 1), 1, "out of order"},
        {ITEM(EDGE_LABEL_ITEMS, uint32_t, 0), 1, "direction disagree"},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        small_file file = sound;
        memcpy(file.bytes + layout.starts[cases[i].section] + cases[i].offset, &cases[i].value,
               cases[i].width);
        reseal(file.bytes, file.length);
        assert_bytes_refused(*state, "a contradiction", &file, cases[i].message);
    }
    small_file later = sound;
    columns.further[0] = 1;
    columns.checksum = columns_checksum_of(&columns);
    memcpy(later.bytes + start, &columns, sizeof columns);
    reseal(later.bytes, later.length);
    assert_bytes_refused(*state, "a further column", &later, "newer than this gmine");
}

static stored_layout layout_of_version_2(const small_file *file)
{
    stored_header header;
    stored_columns columns;
    memcpy(&header, file->bytes, sizeof header);
    memcpy(&columns, file->bytes + round_up(sizeof header, STORED_ALIGNMENT), sizeof columns);
    return stored_layout_of(&header, &columns);
}

/* The file's graphs start at the vertices 0, 3 and 3 of 7. */
static void a_collection_is_checked_too(void **state)
{
    const small_file sound = read_small_file(STORED("v2_collection.gmg"));
    size_t starts = layout_of_version_2(&sound).starts[SECTION_FIRST_SLOTS];
    static const struct {
        size_t graph;
        uint64_t first;
        const char *message;
    } cases[] = {{0, 1, "do not hold all"},
                 {3, 8, "do not hold all"},
                 {1, 5, "out of order"},
                 {2, 4, "joins two graphs"}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        small_file file = sound;
        memcpy(file.bytes + starts + cases[i].graph * sizeof(uint64_t), &cases[i].first, sizeof(uint64_t));
        reseal(file.bytes, file.length);
        const char *path = write_bytes(*state, "bad.gmg", file.bytes, file.length);
        assert_refused(*state, path, NULL, GMINE_ERROR_INPUT, cases[i].message);
    }
}

static void events_are_checked_too(void **state)
{
    const small_file sound = read_small_file(STORED("v2_events.gmg"));
    stored_layout layout = layout_of_version_2(&sound);
    static const struct {
        stored_section section;
        size_t offset, width;
        uint64_t value;
    } cases[] = {{ITEM(EVENT_ENDS, packed_edge, 0), 0},
                 {ITEM(EVENT_ENDS, packed_edge, 1), 3},
                 {ITEM(EVENT_LABELS, uint32_t, 1), 2},
                 {ITEM(EVENT_HIGH_TICKS, uint64_t, 0), (uint64_t)1 << 40},
                 {ITEM(EVENT_HIGH_TICKS, uint64_t, 1), UINT64_MAX}};
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        small_file file = sound;
        memcpy(file.bytes + layout.starts[cases[i].section] + cases[i].offset, &cases[i].value,
               cases[i].width);
        reseal(file.bytes, file.length);
        const char *path = write_bytes(*state, "bad.gmg", file.bytes, file.length);
        assert_refused(*state, path, NULL, GMINE_ERROR_INPUT, "an event is impossible");
    }
}

static void a_declared_size_takes_no_memory_beyond_the_budget(void **state)
{
    reading *test = *state;
    small_file file = read_small_file(STORED("v1_numbers.gmg"));
    const uint64_t many = (uint64_t)1 << 50;
    memcpy(file.bytes + offsetof(stored_header, edge_count), &many, sizeof many);
    memcpy(file.bytes + offsetof(stored_header, rows), &(uint64_t){2 * many}, sizeof many);
    reseal(file.bytes, file.length);
    assert_refused(test, write_bytes(test, "a.gmg", file.bytes, file.length), NULL, GMINE_ERROR_INPUT,
                   "truncated");
    assert_refused(test, write_bytes(test, "a.gmg.gz", file.bytes, file.length), NULL, GMINE_ERROR_MEMORY,
                   "host_budget");
}

static void options_apply_or_are_refused(void **state)
{
    reading *test = *state;
    const char *numbers = STORED("v1_numbers.gmg");
    assert_refused(test, numbers, OPTIONS("directed"), GMINE_ERROR_ARGUMENT, "stored without direction");
    static const char *const for_text[] = {"input-format=edges", "columns=2,1",  "skip-lines=1",
                                           "delimiter=;",        "comment=#",    "ids=text",
                                           "bipartite",          "min-weight=1", "encoding=latin1"};
    for (size_t i = 0; i < ARRAY_LENGTH(for_text); i++) {
        assert_refused(test, numbers, OPTIONS(for_text[i]), GMINE_ERROR_ARGUMENT, "takes only --directed");
    }

    char labels[sizeof test->path + 32];
    (void)snprintf(labels, sizeof labels, "vertex-labels=%s",
                   write_text(test, "labels", "1 a\n2 a\n3 b\n7 a\n"));
    assert_refused(test, numbers, OPTIONS(labels), GMINE_ERROR_INPUT, "vertex \"9\" has no label");
    write_text(test, "labels", "1 a\n2 a\n3 b\n4 unused\n7 a\n9 c\n");
    assert_loads(test, numbers, OPTIONS(labels),
                 "9=c 7=a>3 1=a>2>3 2=a>1>3 3=b>7>1>2 rows 6 loops 1 repeats 1 arcs 0");
    write_text(test, "labels", "Zo\xEB;1\nada;2\nLi, Bo;3\nmax;4\n");
    assert_loads(test, STORED("v1_names.gmg"), OPTIONS(labels, "directed", "encoding=latin1"),
                 "max=4>ada Zoë=1>ada Li, Bo=3>Zoë ada=2>Zoë>Li, Bo rows 6 loops 0 repeats 1 arcs 5");
}

static void only_a_stored_graph_may_be_named_so(void **state)
{
    reading *test = *state;
    assert_refused(test, write_text(test, "a.gmg", "version https://git-lfs.github.com/spec/v1\n"), NULL,
                   GMINE_ERROR_INPUT, "Git LFS");
    assert_refused(test, write_text(test, "a.gmg", "1 2\n"), NULL, GMINE_ERROR_INPUT, "--input-format");
    assert_loads(test, test->path, OPTIONS("input-format=edges"), "1>2 2>1 rows 1 loops 0 repeats 0 arcs 0");
    assert_refused(test, STORED("v1_numbers.gmg"), OPTIONS("vertex-labels=" STORED("v1_numbers.gmg")),
                   GMINE_ERROR_INPUT, "in the place of text");
}

static void every_allocation_may_fail(void **state)
{
    reading *test = *state;
    char labels[sizeof test->path + 32];
    (void)snprintf(labels, sizeof labels, "vertex-labels=%s",
                   write_text(test, "labels", "Zoë;a\nada;b\nLi, Bo;a\nmax;c\n"));
    small_file file = read_small_file(STORED("v1_names.gmg"));
    const char *path = write_bytes(test, "a.gmg.gz", file.bytes, file.length);
    gmine_graph *graph = NULL;
    uint64_t failures = 0;
    while (!graph) {
        forget_graph(test);
        test->context->failing_allocation = ++failures;
        gmine_status status = gmine_graph_load(test->context, path, OPTIONS(labels), &graph);
        assert_true(graph || (status == GMINE_ERROR_MEMORY && !test->context->host_bytes &&
                              strstr(test->context->error, "memory")));
    }
    assert_true(failures > 10 && test->context->failing_allocation);
    gmine_graph_free(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(released_files_stay_readable),
        READING_TEST(every_cut_is_refused),
        READING_TEST(every_changed_byte_is_refused),
        READING_TEST(contradictions_are_refused_despite_right_checksums),
        READING_TEST(version_2_is_checked_too),
        READING_TEST(a_collection_is_checked_too),
        READING_TEST(events_are_checked_too),
        READING_TEST(a_declared_size_takes_no_memory_beyond_the_budget),
        READING_TEST(options_apply_or_are_refused),
        READING_TEST(only_a_stored_graph_may_be_named_so),
        READING_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
