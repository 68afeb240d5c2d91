/* A libFuzzer target for the reader that FUZZED_READER names: an --input-format, "labels", "vertices",
 * "table" or "arrays". Archives are among the seeds of "auto".
 *
 * An input is a file, optionally followed by two form feeds and letters that set options. Besides not
 * crashing or leaking, a reader must hand over a sound edge list, and the same one on any number of threads
 * and through the careful path as through the quick one. */
#include "engine/runtime/host_memory.h"
#include "io/read_graph.h"
#include "io/select_rows.h"
#include "prims/integers.h"
#include "tests/fuzz/fuzzing.h"

/* Within the first window, so that every reading draws the same sample. */
enum { COMPARED_BYTES = 250 };

static void set_option(input_options *options, char letter)
{
    static const char *const columns[] = {"2,3", "3,1,2", "a,b", "2,b,c"};
    static const char *const encodings[] = {"UTF-8", "UTF-16", "latin1"};
    static const char *const delimiters[] = {"tab", "space", ":"};
    options->bipartite |= letter == 'b';
    options->directed |= letter == 'd';
    options->has_min_weight |= letter == 'w';
    options->skip_lines += letter == 's';
    options->keep = letter == 'k' ? (condition_texts){{"weight>1"}, 1} : options->keep;
    options->keep = letter == 'K' ? (condition_texts){{"3!=a", "2<5"}, 2} : options->keep;
    options->label_column = letter == 'l' ? "kind" : options->label_column;
    options->default_label = letter == 'e' ? "none" : options->default_label;
    options->edge_labels = letter == 'E' ? "3" : options->edge_labels;
    options->edge_labels = letter == 'F' ? "4" : options->edge_labels;
    options->graph_column = letter == 'g' ? "3" : options->graph_column;
    options->time = letter == 'T' ? "3" : options->time;
    options->comment = letter == 'c' ? "" : options->comment;
    if (letter >= '0' && letter <= '3') {
        options->columns = columns[letter - '0'];
    } else if (letter >= '4' && letter <= '6') {
        options->encoding = encodings[letter - '4'];
    } else if (letter >= '7' && letter <= '9') {
        options->delimiter = delimiters[letter - '7'];
    } else if (letter == 'n' || letter == 't') {
        options->ids = letter == 'n' ? IDS_NUMBER : IDS_TEXT;
    }
}

static uint64_t hash_name(const name_table *names, uint32_t index)
{
    char digits[NAME_NUMBER_SIZE];
    uint64_t hash = index;
    for (const char *text = name_text(names, index, digits); *text; text++) {
        hash = mix_bits(hash + (unsigned char)*text);
    }
    return hash;
}

/* Checks the list, and hashes all but the order of its rows. */
static uint64_t digest(const edge_list *edges)
{
    uint64_t hash = edges->slot_count;
    for (size_t block = 0; block < edges->block_count; block++) {
        for (uint64_t i = 0; i < edges->blocks[block].count; i++) {
            packed_edge row = edges->blocks[block].rows[i];
            require(edge_first(row) < edges->slot_count && edge_second(row) < edges->slot_count);
            hash += mix_bits(hash_name(&edges->ids, edge_first(row)) +
                             3 * hash_name(&edges->ids, edge_second(row)));
        }
    }
    for (uint32_t slot = 0; edges->labels && slot < edges->slot_count; slot++) {
        require(edges->labels[slot] < edges->label_count);
        hash = mix_bits(hash + hash_name(&edges->label_names, edges->labels[slot]));
    }
    return hash;
}

static gmine_status read_as_arrays(gmine_context *context, const char *bytes, size_t length,
                                   const input_options *options, edge_list *edges)
{
    uint64_t words[64] = {0};
    uint32_t neighbours[256] = {0};
    size_t count = min_u64(length, ARRAY_LENGTH(words));
    for (size_t i = 0; i < count; i++) {
        neighbours[i] = (unsigned char)bytes[i] % 8;
        words[i] = (unsigned char)bytes[i];
    }
    if (options->directed) {
        return read_csr_arrays(context, words, neighbours, count / 2, options, edges);
    }
    for (size_t i = 0; i < count; i++) {
        words[i] = words[i] % 32 << words[i] / 32 * 8;
    }
    return read_edge_array(context, words + 1, count ? (count - 1) / 2 : 0, words[0], options, edges);
}

static gmine_status read_as_file(gmine_context *context, const char *bytes, size_t length,
                                 input_options options, edge_list *edges)
{
    char path[FILE_PATH_SIZE];
    char graph_path[FILE_PATH_SIZE];
    int file = write_file(path, bytes, length);
    const char *graph = options.ids == IDS_TEXT ? "a 1\n1 b\n" : "1 2\n2 5\n";
    int graph_file = write_file(graph_path, graph, strlen(graph));
    options.vertex_labels = strcmp(FUZZED_READER, "labels") == 0 ? path : NULL;
    options.vertices = strcmp(FUZZED_READER, "vertices") == 0 ? path : NULL;
    gmine_status status =
        read_graph(context, options.vertex_labels || options.vertices ? graph_path : path, &options, edges);
    (void)close(graph_file);
    (void)close(file);
    return status;
}

/* The text has a block of its own, so that reading past its end shows. */
static void select_from_table(const char *bytes, size_t length, const input_options *options)
{
    gmine_context *context = start_context(1);
    char *text = strndup(bytes, length);
    row_selection selection = {0};
    input_options taken = {.columns = options->columns,
                           .keep = options->keep,
                           .has_min_weight = options->has_min_weight,
                           .min_weight = options->min_weight,
                           .bipartite = options->bipartite};
    gmine_status status = text ? select_rows(context, span_of(text), &taken, &selection) : GMINE_OK;
    require(!status == !*context->error);
    host_free(selection.fates);
    free(text);
    end_context(context);
}

/* 0 for a refusal. */
static uint64_t outcome(const char *bytes, size_t length, const input_options *options, unsigned threads)
{
    gmine_context *context = start_context(threads);
    edge_list edges;
    gmine_status status = strcmp(FUZZED_READER, "arrays") == 0
                              ? read_as_arrays(context, bytes, length, options, &edges)
                              : read_as_file(context, bytes, length, *options, &edges);
    require(status ? *context->error && !context->host_bytes : !*context->error);
    uint64_t hash = status ? 0 : digest(&edges) | 1;
    edge_list_free(&edges);
    end_context(context);
    return hash;
}

/* A leading space means nothing, but the quick path declines it. Returns 0 unless the text is plain. */
static size_t indent(const char *text, size_t length, char *indented)
{
    size_t used = 0;
    bool in_quotes = false;
    for (size_t i = 0; i < length; i++) {
        in_quotes ^= text[i] == '"';
        if (in_quotes && text[i] == '\n') {
            return 0;
        }
        if ((text[i] < ' ' || text[i] > '~') && text[i] != '\n' && text[i] != '\t') {
            return 0;
        }
        if (i && text[i - 1] == '\n') {
            indented[used++] = ' ';
        }
        indented[used++] = text[i];
    }
    return used;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *text = (const char *)data;
    const char *letters = memmem(text, size, "\f\f", 2);
    size_t length = letters ? (size_t)(letters - text) : size;
    input_options options = {.min_weight = 2};
    for (size_t i = length; i < size; i++) {
        set_option(&options, text[i]);
    }
    for (input_format format = INPUT_AUTO; input_format_names[format]; format++) {
        options.format = strcmp(FUZZED_READER, input_format_names[format]) == 0 ? format : options.format;
    }
    if (strcmp(FUZZED_READER, "table") == 0) {
        select_from_table(text, length, &options);
        return 0;
    }
    uint64_t expected = outcome(text, length, &options, 1);
    if (length <= COMPARED_BYTES) {
        require(outcome(text, length, &options, 2) == expected);
        char indented[2 * COMPARED_BYTES];
        /* After skipped lines, a space would hide the signature of a binary file. */
        bool may_indent =
            options.format && options.format < INPUT_GRAPHML && !options.encoding && !options.skip_lines;
        size_t indented_length = may_indent ? indent(text, length, indented) : 0;
        require(!indented_length || outcome(indented, indented_length, &options, 1) == expected);
    }
    return 0;
}
