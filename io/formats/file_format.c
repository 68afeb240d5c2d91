#include "io/formats/file_format.h"

#include "io/collections/collections.h"
#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "prims/integers.h"

enum { START_BYTES = 512, XML_PROLOGUE_BYTES = 4096 };

typedef struct {
    const char *start, *name;
} signature;

static const signature binary_signatures[] = {
    {"\xD0\xCF\x11\xE0", "an Excel or Word document"},
    {"\x1F\x9D", "compressed with compress"},
    {"7z\xBC\xAF", "a 7-Zip archive"},
    {"Rar!\x1A", "a RAR archive"},
    {"\x93NUMPY", "a NumPy array"},
    {"\x89HDF", "HDF5"},
    {"PAR1\x15", "Parquet (the Python package takes it as an Arrow table)"},
    {"\x89GMG", "a .gmg file in the place of text"},
    {"%PDF-", "a PDF document"},
};

/* Matched without regard to letter case or white space. A 9 stands for any digit, and ~ for any name. */
static const signature text_signatures[] = {
    {"versionhttps://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces by the data"},
    {"<!doctypehtml", "an HTML web page"},
    {"<html", "an HTML web page"},
    {"<head>", "an HTML web page"},
    {"graph~{", "Graphviz DOT"},
    {"digraph~{", "Graphviz DOT"},
    {"strict~{", "Graphviz DOT"},
    {"{\"", "JSON"},
    {"[{", "JSON"},
    {"[[", "JSON"},
    {"[\"", "JSON"},
    {"[9", "JSON"},
    {"[(", "a list of Python tuples"},
    {"(9", "a list of Python tuples"},
    {"('", "a list of Python tuples"},
};

static const struct {
    const char *start;
    input_format format;
} format_signatures[] = {
    {"<?xml", INPUT_GRAPHML},    {"<!--", INPUT_GRAPHML},
    {"<graphml", INPUT_GRAPHML}, {"<!doctypegraphml", INPUT_GRAPHML},
    {"<gexf", INPUT_GEXF},       {"graph[", INPUT_GML},
    {"creator\"", INPUT_GML},    {"version9graph[", INPUT_GML},
    {"*vertices", INPUT_PAJEK},  {"*network", INPUT_PAJEK},
};

static const struct {
    const char *ending;
    input_format format;
    const char *unsupported;
} extensions[] = {
    {".mtx", INPUT_MTX, NULL},         {".lg", INPUT_LG, NULL},
    {".clq", INPUT_DIMACS, NULL},      {".col", INPUT_DIMACS, NULL},
    {".gr", INPUT_DIMACS, NULL},       {".dimacs", INPUT_DIMACS, NULL},
    {".graph", INPUT_METIS, NULL},     {".metis", INPUT_METIS, NULL},
    {".mgraph", INPUT_METIS, NULL},    {".gml", INPUT_GML, NULL},
    {".graphml", INPUT_GRAPHML, NULL}, {".gexf", INPUT_GEXF, NULL},
    {".g6", INPUT_GRAPH6, NULL},       {".graph6", INPUT_GRAPH6, NULL},
    {".s6", INPUT_GRAPH6, NULL},       {".d6", INPUT_GRAPH6, NULL},
    {".sif", INPUT_AUTO, "SIF"},       {".dot", INPUT_AUTO, "Graphviz DOT"},
    {".lgl", INPUT_AUTO, "LGL"},       {".adjlist", INPUT_AUTO, "an adjacency list"},
};

static bool starts_loosely(span text, const char *pattern)
{
    for (size_t i = 0; *pattern && i < text.length && i < START_BYTES; i++) {
        char byte = to_lower(text.start[i]);
        bool in_name = is_letter(byte) || is_digit(byte) || is_one_of(byte, "_\"");
        if (is_one_of(byte, " \t\r\n") || (*pattern == '~' && in_name)) {
            continue;
        }
        pattern += *pattern == '~';
        if (*pattern++ != (is_digit(byte) ? '9' : byte)) {
            return false;
        }
    }
    return !*pattern;
}

/* Moves `rest` past the next row, which is empty at the end of the window. */
static span take_row(span *rest, const char *comment)
{
    while (rest->length) {
        span line = take_line(rest);
        if (!is_ignored_line(line, ' ', comment)) {
            return line;
        }
    }
    return *rest;
}

static gmine_status unsupported_text(const text_source *source, const char *name)
{
    return INPUT_ERROR(source, 0,
                       "this looks like %s, which is not supported; save the graph as an edge list, or pass "
                       "--input-format edges if it is one",
                       name);
}

gmine_status refuse_unsupported(const text_source *source, bool text_too)
{
    span start = {source->unread.start, min_u64(source->unread.length, START_BYTES)};
    const char *name = NULL;
    for (size_t i = 0; i < ARRAY_LENGTH(binary_signatures); i++) {
        name = span_holds_at(start, 0, binary_signatures[i].start) ? binary_signatures[i].name : name;
    }
    if (name) {
        return INPUT_ERROR(source, 0, "this is %s, which is not supported; unpack it or save it as text",
                           name);
    }
    if (span_holds(start, '\0') || span_holds_at(start, 0, "\xFF\xFE") ||
        span_holds_at(start, 0, "\xFE\xFF")) {
        return INPUT_ERROR(source, 0,
                           "this holds zero bytes or is otherwise not UTF-8 text; if it is text, name its "
                           "encoding, as in --encoding UTF-16");
    }
    span rest = source->unread;
    span row = take_row(&rest, "#%");
    for (size_t i = 0; text_too && i < ARRAY_LENGTH(text_signatures); i++) {
        if (starts_loosely(span_between(row.start, span_end(rest)), text_signatures[i].start)) {
            return unsupported_text(source, text_signatures[i].name);
        }
    }
    return GMINE_OK;
}

static bool has_extension(const text_source *source, const char *ending)
{
    static const char *const packings[] = {".gz", ".xz", ".bz2", ".zst", ".lz4"};
    span name = span_of(source_file_name(source));
    for (size_t i = 0; i < ARRAY_LENGTH(packings); i++) {
        name.length -= span_ends_with(name, span_of(packings[i])) ? strlen(packings[i]) : 0;
    }
    return span_ends_with(name, span_of(ending));
}

gmine_status refuse_false_stored(const text_source *source)
{
    if (!has_extension(source, ".gmg") || starts_like_stored(source_start(source))) {
        return GMINE_OK;
    }
    if (!source->unread.length) {
        return INPUT_ERROR(source, 0, "the .gmg file is truncated: it is empty");
    }
    RETURN_IF_FAILED(span_holds(source_start(source), '\0') ? GMINE_OK : refuse_unsupported(source, true));
    return INPUT_ERROR(source, 0,
                       "this does not start as a .gmg file does: it is damaged, or in another format, which "
                       "--input-format can name");
}

bool is_matrix_market_banner(span line)
{
    span word = field_at(line, ' ', 0);
    return span_matches(word, span_of("%%MatrixMarket")) || span_matches(word, span_of("%MatrixMarket"));
}

bool has_tag(span line, char tag)
{
    line = span_trim(line);
    return line.length && *line.start == tag && (line.length == 1 || is_blank(line.start[1]));
}

static bool holds_number(span line, size_t column)
{
    return looks_numeric(field_at(line, ' ', column));
}

static bool is_vertex_line(span line)
{
    return has_tag(line, 'v') && holds_number(line, 1) && field_at(line, ' ', 2).length;
}

static input_format format_by_content(span text, const char *comment)
{
    span rest = text;
    span first = take_row(&rest, "");
    if (is_matrix_market_banner(first)) {
        return INPUT_MTX;
    }
    rest = text;
    first = take_row(&rest, comment);
    for (size_t i = 0; i < ARRAY_LENGTH(format_signatures); i++) {
        if (starts_loosely(span_between(first.start, span_end(text)), format_signatures[i].start)) {
            bool is_gexf =
                *format_signatures[i].start == '<' &&
                memmem(text.start, min_u64(text.length, XML_PROLOGUE_BYTES), "<gexf", strlen("<gexf"));
            return is_gexf ? INPUT_GEXF : format_signatures[i].format;
        }
    }
    span after_first = rest;
    span second = take_row(&after_first, comment);
    bool opens_graph = has_tag(first, 't') && span_equals(field_at(first, ' ', 1), span_of("#"));
    if (opens_graph || ((has_tag(first, 't') || is_vertex_line(first)) && is_vertex_line(second))) {
        return INPUT_LG;
    }
    while (first.length && *span_trim(first).start == 'c') {
        first = take_row(&rest, comment);
    }
    bool states_problem =
        has_tag(first, 'p') && !holds_number(first, 1) && holds_number(first, 2) && holds_number(first, 3);
    return states_problem ? INPUT_DIMACS : INPUT_AUTO;
}

gmine_status choose_format(const text_source *source, const input_options *options, input_format *format)
{
    if (!options->format && looks_like_graph6(source->unread)) {
        *format = INPUT_GRAPH6;
        return GMINE_OK;
    }
    RETURN_IF_FAILED(refuse_unsupported(source, !options->format));
    *format = options->format ? options->format : format_by_content(source->unread, comment_marks(options));
    for (size_t i = 0; !*format && i < ARRAY_LENGTH(extensions); i++) {
        if (has_extension(source, extensions[i].ending)) {
            if (extensions[i].unsupported) {
                return unsupported_text(source, extensions[i].unsupported);
            }
            *format = extensions[i].format;
        }
    }
    *format = *format ? *format : INPUT_EDGES;
    return GMINE_OK;
}
