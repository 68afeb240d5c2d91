/* Compressed files and archives, as libarchive writes them. */
#include <archive.h>
#include <archive_entry.h>
#include <string.h>

#include "tests/io/reading.h"

typedef struct {
    const char *name;
    int format, filter;
} packing;

static const packing packings[] = {
    {"xz", ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_XZ},
    {"bzip2", ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_BZIP2},
    {"zstd", ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_ZSTD},
    {"lz4", ARCHIVE_FORMAT_RAW, ARCHIVE_FILTER_LZ4},
    {"zip", ARCHIVE_FORMAT_ZIP, ARCHIVE_FILTER_NONE},
    {"tar", ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_NONE},
    {"tar.gz", ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_GZIP},
    {"tar.bz2", ARCHIVE_FORMAT_TAR_USTAR, ARCHIVE_FILTER_BZIP2},
};

enum { COMPRESSORS = 4, ZIP = 4 };

typedef struct {
    char bytes[1 << 14];
    size_t length;
} packed;

/* `members` holds names and texts in turn. */
static packed pack(packing kind, const char *const *members)
{
    packed result = {0};
    struct archive *archive = archive_write_new();
    assert_int_equal(archive_write_set_format(archive, kind.format), ARCHIVE_OK);
    assert_int_equal(archive_write_add_filter(archive, kind.filter), ARCHIVE_OK);
    assert_int_equal(archive_write_set_bytes_in_last_block(archive, 1), ARCHIVE_OK);
    assert_int_equal(archive_write_open_memory(archive, result.bytes, sizeof result.bytes, &result.length),
                     ARCHIVE_OK);
    for (; *members; members += 2) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, members[0]);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)strlen(members[1]));
        assert_int_equal(archive_write_header(archive, entry), ARCHIVE_OK);
        assert_int_equal(archive_write_data(archive, members[1], strlen(members[1])), strlen(members[1]));
        archive_entry_free(entry);
    }
    assert_int_equal(archive_write_free(archive), ARCHIVE_OK);
    return result;
}

#define MEMBERS(...) ((const char *const[]){__VA_ARGS__, NULL})

static gmine_status read_packed(reading *test, const char *name, const packed *file)
{
    return read_path(test, write_bytes(test, name, file->bytes, file->length), NULL);
}

static void every_packing_is_read_from_a_file_and_a_pipe(void **state)
{
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(packings); i++) {
        packed file = pack(packings[i], MEMBERS("data/graph.txt", "1 2\n2 3\n"));
        assert_int_equal(read_packed(test, "a", &file), GMINE_OK);
        assert_graph(test, packings[i].name, "1>2 2>3");
        assert_int_equal(read_piped(test, file.bytes, file.length, NULL), GMINE_OK);
        assert_graph(test, packings[i].name, "1>2 2>3");
        assert_int_equal(read_packed(test, "twice.gz", &file), GMINE_OK);
        assert_graph(test, packings[i].name, "1>2 2>3");
    }
}

static void joined_streams_are_read_to_their_end(void **state)
{
    reading *test = *state;
    for (size_t i = 0; i < COMPRESSORS; i++) {
        packed file = pack(packings[i], MEMBERS("a", "1 2\n"));
        packed second = pack(packings[i], MEMBERS("a", "2 3\n"));
        memcpy(file.bytes + file.length, second.bytes, second.length);
        file.length += second.length;
        assert_int_equal(read_packed(test, "a", &file), GMINE_OK);
        assert_graph(test, packings[i].name, "1>2 2>3");
    }
}

/* A cut may spare the graph, as one in a zip's directory does, but must never leave a part of it. */
static void a_cut_gives_no_part_of_a_graph(void **state)
{
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(packings); i++) {
        packed whole = pack(packings[i], MEMBERS("graph.el", "1 2\n2 3\n3 4\n4 5\n"));
        size_t refusals = 0;
        for (packed file = whole; file.length > 8; file.length -= file.length > 600 ? 100 : 1) {
            gmine_status status = read_packed(test, "a", &file);
            refusals += status == GMINE_ERROR_INPUT;
            if (status != GMINE_ERROR_INPUT) {
                assert_graph(test, packings[i].name, "1>2 2>3 3>4 4>5");
            }
        }
        assert_true(refusals > 8);
    }
}

static void the_name_inside_tells_the_format(void **state)
{
    reading *test = *state;
    packed file = pack(packings[ZIP], MEMBERS("mesh.graph", "3 1\n2\n1\n"));
    assert_int_equal(read_packed(test, "a.zip", &file), GMINE_OK);
    assert_graph(test, "a member", "1=2 3");
    file = pack(packings[0], MEMBERS("a", "3 1\n2\n1\n"));
    assert_int_equal(read_packed(test, "mesh.graph.xz", &file), GMINE_OK);
    assert_graph(test, "a compressed file", "1=2 3");
}

static void an_archive_must_hold_one_graph(void **state)
{
    const struct {
        const char *const *members;
        const char *graph, *message;
    } cases[] = {
        {MEMBERS("x/README.x", "by us\n", "x/meta.x", "a: b\n", "x/ent.x", "c d\n", "x/out.x", "1 2\n"),
         "1>2", "only \"x/out.x\""},
        {MEMBERS("__MACOSX/._a.el", "junk", "a.txt", "About it\n", "a.el", "1 2\n", "z.txt", "More\n"), "1>2",
         "only \"a.el\""},
        {MEMBERS("readme.html", "<html>", "links.csv", "1,2\n", "LICENSE", "Free\n"), "1>2",
         "only \"links.csv\""},
        {MEMBERS("nodes.csv", "1\n", "links.csv", "1,2\n"), NULL, "both \"nodes.csv\" and \"links.csv\""},
        {MEMBERS("a.el", "1 2\n", "b.el", "2 3\n"), NULL, "both \"a.el\" and \"b.el\""},
        {MEMBERS("readme.txt", "1 2\n"), NULL, "no file that could be a graph"},
        {MEMBERS("[Content_Types].xml", "<x/>", "xl/s.xml", "<x/>"), NULL, "spreadsheet"},
    };
    reading *test = *state;
    for (size_t i = 0; i < ARRAY_LENGTH(cases); i++) {
        for (size_t kind = ZIP; kind < ARRAY_LENGTH(packings); kind++) {
            packed file = pack(packings[kind], cases[i].members);
            assert_int_equal(read_packed(test, "a", &file), cases[i].graph ? GMINE_OK : GMINE_ERROR_INPUT);
            assert_graph(test, cases[i].message, cases[i].graph ? cases[i].graph : "");
            assert_matches(packings[kind].name, cases[i].graph ? test->messages : test->context->error,
                           cases[i].message);
        }
    }
}

static void every_allocation_may_fail(void **state)
{
    reading *test = *state;
    packed file = pack(packings[ARRAY_LENGTH(packings) - 1], MEMBERS("graph.txt", "1 2\n"));
    for (uint64_t turn = 1; !test->context->failing_allocation; turn++) {
        test->context->failing_allocation = turn;
        gmine_status status = read_packed(test, "a", &file);
        assert_int_equal(status, test->context->failing_allocation ? GMINE_OK : GMINE_ERROR_MEMORY);
    }
    assert_graph(test, "after the failures", "1>2");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(every_packing_is_read_from_a_file_and_a_pipe),
        READING_TEST(joined_streams_are_read_to_their_end),
        READING_TEST(a_cut_gives_no_part_of_a_graph),
        READING_TEST(the_name_inside_tells_the_format),
        READING_TEST(an_archive_must_hold_one_graph),
        READING_TEST(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
