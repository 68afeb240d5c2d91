/* Compressors and archives, through libarchive. Each layer enables only the one reader that its mark calls
 * for, and none that would start another program. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

#include "engine/runtime/host_memory.h"
#include "io/bytes/layers.h"
#include "io/text/unicode.h"

static const struct {
    const char *name;
    int (*enable)(struct archive *archive);
} packings[NOT_PACKED] = {
    [PACKED_XZ] = {"xz", archive_read_support_filter_xz},
    [PACKED_BZIP2] = {"bzip2", archive_read_support_filter_bzip2},
    [PACKED_ZSTD] = {"zstd", archive_read_support_filter_zstd},
    [PACKED_LZ4] = {"lz4", archive_read_support_filter_lz4},
    [PACKED_ZIP] = {"zip", archive_read_support_format_zip},
    [PACKED_TAR] = {"tar", archive_read_support_format_tar},
};

typedef struct {
    byte_stream *layer;
    struct archive *archive;
    packing kind;
    member_kind chosen;
    gmine_status failure_below;
} unpacker;

static bool is_archive(packing kind)
{
    return kind == PACKED_ZIP || kind == PACKED_TAR;
}

static la_ssize_t read_below(struct archive *archive, void *user, const void **block)
{
    (void)archive;
    unpacker *state = user;
    span bytes = {0};
    state->failure_below = layer_look_ahead(state->layer->below, 1, &bytes);
    state->layer->below->start += bytes.length;
    *block = bytes.start;
    return state->failure_below ? ARCHIVE_FATAL : (la_ssize_t)bytes.length;
}

/* A zip's directory is at its end, and passing over a member is then quick too. */
static la_int64_t seek_in_file(struct archive *archive, void *user, la_int64_t offset, int whence)
{
    (void)archive;
    byte_stream *file = ((unpacker *)user)->layer->below;
    off_t position = lseek(file->origin.descriptor, offset, whence);
    file->start = file->end = 0;
    file->ended = false;
    file->position = (uint64_t)position;
    return position < 0 ? ARCHIVE_FATAL : position;
}

static gmine_status read_error(const unpacker *state)
{
    byte_origin origin = state->layer->origin;
    RETURN_IF_FAILED(state->failure_below);
    const char *reason = archive_error_string(state->archive);
    return SET_ERROR(origin.context,
                     archive_errno(state->archive) == ENOMEM ? GMINE_ERROR_MEMORY : GMINE_ERROR_INPUT,
                     "%s: the %s data cannot be read; it may be truncated or damaged (%s)", origin.name,
                     packings[state->kind].name, reason ? reason : "no reason given");
}

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_CASEFOLD)) {
        patterns++;
    }
    return *patterns != NULL;
}

static member_kind kind_of_member(const char *path)
{
    static const char *const documents[] = {
        ".*",   "readme*", "licen[cs]e*", "copying*", "citation*", "meta.*",    "*.htm",       "*.html",
        "*.md", "*.pdf",   "*.png",       "*.jpg",    "*.bib",     "thumbs.db", "desktop.ini", NULL};
    static const char *const graphs[] = {"out.*", "*.el",    "*.edges", "*.edgelist", "*.mtx",
                                         "*.lg",  "*.graph", "*.clq",   "*.graphml",  "*.gexf",
                                         "*.gml", "*.net",   "*.gmg",   "*.metis",    NULL};
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (matches_any(name, documents)) {
        return MEMBER_IGNORED;
    }
    return matches_any(name, graphs) ? MEMBER_NAMED_AS_GRAPH : MEMBER_POSSIBLE;
}

/* Goes on to the next member that is not ignored. `path` is NULL at the end. */
static gmine_status next_member(const unpacker *state, const char **path)
{
    static const char *const of_documents[] = {
        "\\[Content_Types].xml", "_rels/*", "xl/*", "docProps/*", "mimetype", NULL};
    byte_origin origin = state->layer->origin;
    for (;;) {
        struct archive_entry *entry = NULL;
        int result = archive_read_next_header(state->archive, &entry);
        *path = NULL;
        /* A name that the locale cannot spell gives a warning. */
        if (result != ARCHIVE_OK && result != ARCHIVE_WARN) {
            return result == ARCHIVE_EOF ? GMINE_OK : read_error(state);
        }
        *path =
            archive_entry_pathname(entry) ? archive_entry_pathname(entry) : "(a name in another alphabet)";
        if (matches_any(*path, of_documents)) {
            return SET_ERROR(origin.context, GMINE_ERROR_INPUT,
                             "%s: this is a spreadsheet such as xlsx, or another document; save it as CSV",
                             origin.name);
        }
        if (archive_entry_filetype(entry) == AE_IFREG && kind_of_member(*path)) {
            return GMINE_OK;
        }
    }
}

static gmine_status refuse_rivals(const unpacker *state, const char *other)
{
    byte_origin origin = state->layer->origin;
    return SET_ERROR(origin.context, GMINE_ERROR_INPUT,
                     "%s: the archive holds both %s and %s; unpack it, and name the file that is the graph",
                     origin.name, excerpt_of(span_of(state->layer->member)).text,
                     excerpt_of(span_of(other)).text);
}

static gmine_status choose_member(unpacker *state, member_kind wanted)
{
    byte_stream *layer = state->layer;
    char rival[MEMBER_NAME_SIZE] = "";
    while (state->chosen < wanted) {
        const char *path = NULL;
        RETURN_IF_FAILED(next_member(state, &path));
        if (!path) {
            RETURN_IF_FAILED(*rival ? refuse_rivals(state, rival) : GMINE_OK);
            return state->chosen
                       ? GMINE_OK
                       : SET_ERROR(layer->origin.context, GMINE_ERROR_INPUT,
                                   "%s: the archive holds no file that could be a graph", layer->origin.name);
        }
        member_kind kind = kind_of_member(path);
        /* The end of a long path says most. */
        path += strlen(path) < MEMBER_NAME_SIZE ? 0 : strlen(path) + 1 - MEMBER_NAME_SIZE;
        (void)snprintf(kind > state->chosen ? layer->member : rival, MEMBER_NAME_SIZE, "%s", path);
        if (kind > state->chosen) {
            state->chosen = kind;
        }
    }
    return GMINE_OK;
}

/* The rest may hold a second graph, and the checksum of the compressor below. */
static gmine_status finish_archive(unpacker *state)
{
    for (const char *path = ""; path;) {
        RETURN_IF_FAILED(next_member(state, &path));
        RETURN_IF_FAILED(path && kind_of_member(path) >= state->chosen ? refuse_rivals(state, path)
                                                                       : GMINE_OK);
    }
    const void *rest = NULL;
    while (state->layer->below->below && read_below(NULL, state, &rest) > 0) {
    }
    return state->failure_below;
}

static gmine_status read_unpacked(byte_stream *layer, char *bytes, size_t capacity, size_t *length)
{
    unpacker *state = layer->state;
    la_ssize_t count = archive_read_data(state->archive, bytes, capacity);
    RETURN_IF_FAILED(count < 0 ? read_error(state) : GMINE_OK);
    *length = (size_t)count;
    return !count && is_archive(state->kind) ? finish_archive(state) : GMINE_OK;
}

static void end_unpacking(void *state)
{
    (void)archive_read_free(((unpacker *)state)->archive);
}

static gmine_status start_stream(unpacker *state)
{
    struct archive *archive = state->archive;
    struct archive_entry *entry = NULL;
    if (archive_read_support_format_raw(archive) || archive_read_support_format_empty(archive) ||
        archive_read_open(archive, state, NULL, read_below, NULL) || archive_filter_count(archive) < 2) {
        return read_error(state);
    }
    int result = archive_read_next_header(archive, &entry);
    state->layer->ended = result == ARCHIVE_EOF;
    return result == ARCHIVE_OK || result == ARCHIVE_EOF ? GMINE_OK : read_error(state);
}

gmine_status start_unpacking(byte_stream *layer, packing kind, member_kind wanted, member_kind *found)
{
    byte_origin origin = layer->origin;
    unpacker *state = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(origin.context, state, 1));
    *state = (unpacker){layer, archive_read_new(), kind, MEMBER_IGNORED, GMINE_OK};
    layer->state = state;
    layer->read = read_unpacked;
    layer->close = end_unpacking;
    if (!state->archive) {
        return SET_ERROR(origin.context, GMINE_ERROR_MEMORY, "out of host memory for unpacking %s",
                         origin.name);
    }
    if (packings[kind].enable(state->archive) != ARCHIVE_OK) {
        return SET_ERROR(origin.context, GMINE_ERROR_INPUT,
                         "%s: this system's libarchive cannot read %s; unpack it", origin.name,
                         packings[kind].name);
    }
    if (!is_archive(kind)) {
        return start_stream(state);
    }
    bool can_seek = kind == PACKED_ZIP && origin.size && !layer->below->below;
    if ((can_seek && archive_read_set_seek_callback(state->archive, seek_in_file)) ||
        archive_read_open(state->archive, state, NULL, read_below, NULL)) {
        return read_error(state);
    }
    RETURN_IF_FAILED(choose_member(state, wanted));
    *found = state->chosen;
    return GMINE_OK;
}
