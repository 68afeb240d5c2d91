#include "io/text/text_source.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "io/text/fields.h"
#include "io/text/unicode.h"
#include "prims/integers.h"

/* A stream's window, and each thread's part of a mapped one. Fuzzers must reach a second window. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { WINDOW_BYTES = 512 };
#else
enum { WINDOW_BYTES = 4 << 20 };
#endif

enum { LINE_END_PROBE = 1 << 16 };

static void describe(const text_source *source, uint64_t line, const char *format, va_list arguments,
                     char message[MESSAGE_SIZE])
{
    int used = line ? snprintf(message, MESSAGE_SIZE, "%.500s, line %" PRIu64 ": ", source->name, line)
                    : snprintf(message, MESSAGE_SIZE, "%.500s: ", source->name);
    (void)vsnprintf(message + used, MESSAGE_SIZE - (size_t)used, format, arguments);
}

void source_set_message(const text_source *source, uint64_t line, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(source, line, format, arguments, message);
    va_end(arguments);
    context_set_message(source->context, "%s", message);
}

void source_tell(const text_source *source, gmine_severity severity, uint64_t line, const char *format, ...)
{
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    describe(source, line, format, arguments, message);
    va_end(arguments);
    context_tell(source->context, severity, "%s", message);
}

static gmine_status system_error(const text_source *source, int code)
{
    char reason[128];
    return SET_ERROR(source->context, GMINE_ERROR_INPUT, "cannot read %s: %s", source->name,
                     strerror_r(code, reason, sizeof reason));
}

static gmine_status line_too_long(const text_source *source)
{
    return INPUT_ERROR(source, source->lines_read + 1, "the line is longer than the limit of 64 MiB");
}

static bool only_returns_end_lines(const char *text, uint64_t length)
{
    span start = {text, min_u64(length, LINE_END_PROBE)};
    /* A return at the very end may be half of a CRLF. */
    return length && span_holds((span){text, start.length - 1}, '\r') && !span_holds(start, '\n');
}

static bool must_be_streamed(span bytes, source_options options)
{
    if (starts_like_stored(bytes)) {
        return options.copies_stored;
    }
    return options.encoding || options.byte_limit || starts_packed(bytes) ||
           only_returns_end_lines(bytes.start, bytes.length);
}

static bool may_cut_lines(text_source *source, span start)
{
    start = source->window_count ? span_of("")
                                 : span_after(start, span_holds_at(start, 0, "\xEF\xBB\xBF") ? 3 : 0);
    source->cuts_lines |= span_holds_at(start, 0, "<?xml") || span_holds_at(start, 0, "<graphml") ||
                          span_holds_at(start, 0, "<gexf");
    return source->cuts_lines;
}

/* Leaves `mapping` NULL for a file that must be streamed, such as one too large for the address space. */
static void try_to_map(text_source *source)
{
    /* The file is laid over zero pages, which supply the padding. */
    size_t padded = source->size + TEXT_PADDING;
    char *start = mmap(NULL, padded, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return;
    }
    if (mmap(start, source->size, PROT_READ, MAP_PRIVATE | MAP_FIXED, source->descriptor, 0) == MAP_FAILED ||
        must_be_streamed((span){start, source->size}, source->options)) {
        (void)munmap(start, padded);
        return;
    }
    source->mapping = start;
}

static void advise_part(span text, uint64_t part, unsigned parts, int advice)
{
    uint64_t step = divide_up(text.length, parts);
    if (part * step < text.length) {
        host_advise(text.start + part * step, min_u64(step, text.length - part * step), advice);
    }
}

typedef struct {
    span old, new;
    unsigned parts;
} page_exchange;

static void exchange_part(void *shared, uint64_t part)
{
    const page_exchange *job = shared;
    advise_part(job->old, part, job->parts, MADV_DONTNEED);
#ifdef MADV_POPULATE_READ
    advise_part(job->new, part, job->parts, MADV_POPULATE_READ);
#endif
}

/* Faulting pages in one by one, and unmapping them all on one thread, would each rival the parsing. */
static void exchange_pages(const text_source *source, span old, span new)
{
    unsigned parts = (unsigned)min_u64(context_threads(source->context),
                                       max_u64(old.length, new.length) / (WINDOW_BYTES / 2) + 1);
    run_items(source->context->pool, parts, true, exchange_part, &(page_exchange){old, new, parts});
}

static gmine_status next_mapped_window(text_source *source)
{
    span rest = span_between(span_end(source->window), source->mapping + source->size);
    RETURN_IF_FAILED(
        context_progress(source->context, "reading", 1 - (double)rest.length / (double)source->size));
    size_t wanted =
        min_u64(max_u64((uint64_t)WINDOW_BYTES * context_threads(source->context), 2 * source->carried),
                MAX_LINE_BYTES);
    if (may_cut_lines(source, rest)) {
        rest.length = min_u64(rest.length, wanted);
    } else if (rest.length > wanted) {
        span fresh = span_after(rest, source->carried);
        const char *newline = memrchr(fresh.start, '\n', wanted - source->carried);
        newline = newline ? newline : memchr(fresh.start, '\n', min_u64(fresh.length, MAX_LINE_BYTES + 1));
        if (!newline && rest.length > MAX_LINE_BYTES) {
            return line_too_long(source);
        }
        rest = newline ? span_between(rest.start, newline + 1) : rest;
    }
    exchange_pages(source, source->window, rest);
    source->window = rest;
    return GMINE_OK;
}

static gmine_status fill_buffer(text_source *source)
{
    size_t start = source->filled;
    while (!source->stream_ended && source->filled < source->capacity) {
        size_t added = 0;
        RETURN_IF_FAILED(byte_stream_read(source->stream, source->buffer + source->filled,
                                          source->capacity - source->filled + BYTE_STREAM_STEP, &added));
        source->filled += added;
        source->stream_ended = !added;
        source->bytes_streamed += added;
        if (source->options.byte_limit && source->bytes_streamed > source->options.byte_limit) {
            return INPUT_ERROR(source, 0, "the file is larger than the limit of %" PRIu64 " bytes",
                               source->options.byte_limit);
        }
    }
    memset(source->buffer + source->filled, 0, TEXT_PADDING);
    if (!source->window_count && !start) {
        source->returns_end_lines = only_returns_end_lines(source->buffer, source->filled);
    }
    for (size_t i = start; source->returns_end_lines && i < source->filled; i++) {
        source->buffer[i] = (char)(source->buffer[i] == '\r' ? '\n' : source->buffer[i]);
    }
    return GMINE_OK;
}

static gmine_status resize_buffer(text_source *source, size_t capacity)
{
    RETURN_IF_FAILED(
        HOST_RESIZE(source->context, source->buffer, capacity + BYTE_STREAM_STEP + TEXT_PADDING));
    source->capacity = capacity;
    return GMINE_OK;
}

static gmine_status next_streamed_window(text_source *source)
{
    source->filled -= source->window.length;
    memmove(source->buffer, source->buffer + source->window.length, source->filled);
    for (;;) {
        RETURN_IF_FAILED(fill_buffer(source));
        span fresh =
            span_after((span){source->buffer, min_u64(source->filled, MAX_LINE_BYTES + 1)}, source->carried);
        /* A window of nothing but what was carried over would be carried over for ever. */
        bool takes_all = (may_cut_lines(source, fresh) && fresh.length) || source->stream_ended;
        const char *newline = memrchr(fresh.start, '\n', fresh.length);
        if (!newline && source->filled > MAX_LINE_BYTES) {
            return line_too_long(source);
        }
        if (newline || takes_all) {
            source->window = takes_all ? (span){source->buffer, source->filled}
                                       : span_between(source->buffer, newline + 1);
            return GMINE_OK;
        }
        RETURN_IF_FAILED(resize_buffer(source, min_u64(2 * source->capacity, MAX_LINE_BYTES + 1)));
    }
}

bool source_on_last_window(const text_source *source)
{
    return source->mapping ? span_end(source->window) == source->mapping + source->size
                           : source->stream_ended;
}

gmine_status source_fill(text_source *source)
{
    if (source->unread.length || source_on_last_window(source)) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(source->mapping ? next_mapped_window(source) : next_streamed_window(source));
    source->unread = source->window;
    source->window_count++;
    source->carried = 0;
    return GMINE_OK;
}

bool source_carry_over(text_source *source)
{
    if (source_on_last_window(source) || source->unread.length > MAX_LINE_BYTES / 2) {
        return false;
    }
    source->carried = source->unread.length;
    source->window.length -= source->carried;
    source->unread.length = 0;
    return true;
}

static gmine_status start_reading(text_source *source)
{
    if (!source->mapping) {
        byte_origin origin = {source->context, source->name, source->descriptor, source->size,
                              source->options.encoding};
        RETURN_IF_FAILED(byte_stream_open(origin, &source->stream));
        RETURN_IF_FAILED(resize_buffer(source, WINDOW_BYTES));
    }
    source->window = source->unread = (span){source->mapping ? source->mapping : source->buffer, 0};
    source->window_count = source->filled = source->bytes_streamed = 0;
    source->stream_ended = false;
    return source_fill(source);
}

gmine_status source_open(gmine_context *context, const char *path, source_options options,
                         text_source *source)
{
    bool standard = strcmp(path, "-") == 0;
    *source = (text_source){.context = context, .name = standard ? "standard input" : path};
    source->options = options;
    source->descriptor = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    source->owns_descriptor = !standard && source->descriptor >= 0;
    struct stat facts;
    if (source->descriptor < 0 || fstat(source->descriptor, &facts)) {
        return system_error(source, errno);
    }
    if (S_ISDIR(facts.st_mode)) {
        return system_error(source, EISDIR);
    }
    source->seekable = S_ISREG(facts.st_mode) && lseek(source->descriptor, 0, SEEK_CUR) == 0;
    source->size = source->seekable ? (uint64_t)facts.st_size : 0;
    source->modified = facts.st_mtim;
    if (source->size) {
        try_to_map(source);
    }
    RETURN_IF_FAILED(start_reading(source));
    const char *member = byte_stream_member(source->stream);
    if (member) {
        source_tell(source, GMINE_NOTE, 0, "of the archive, only %s is read",
                    excerpt_of(span_of(member)).text);
    }
    return GMINE_OK;
}

const char *source_file_name(const text_source *source)
{
    const char *member = byte_stream_member(source->stream);
    return member ? member : source->name;
}

gmine_status source_check_unchanged(const text_source *source)
{
    struct stat now;
    if (!source->seekable || fstat(source->descriptor, &now) ||
        (now.st_mtim.tv_sec == source->modified.tv_sec && now.st_mtim.tv_nsec == source->modified.tv_nsec)) {
        return GMINE_OK;
    }
    if ((uint64_t)now.st_size > source->size) {
        source_tell(source, GMINE_WARNING, 0,
                    "the file changed while it was read: it has grown, and its end may be missing");
        return GMINE_OK;
    }
    return INPUT_ERROR(source, 0, "the file changed while it was read");
}

void source_close(text_source *source)
{
    if (source->mapping) {
        exchange_pages(source, source->window, (span){0});
        (void)munmap(source->mapping, source->size + TEXT_PADDING);
    }
    byte_stream_close(source->stream);
    host_free(source->buffer);
    if (source->owns_descriptor) {
        (void)close(source->descriptor);
    }
    *source = (text_source){0};
}

bool source_can_rewind(const text_source *source)
{
    return source->seekable || source->window_count == 1;
}

gmine_status source_rewind(text_source *source)
{
    source->lines_read = 0;
    if (source->window_count == 1) {
        source->unread = source->window;
        return GMINE_OK;
    }
    byte_stream_close(source->stream);
    source->stream = NULL;
    return lseek(source->descriptor, 0, SEEK_SET) ? system_error(source, errno) : start_reading(source);
}

gmine_status source_skip_lines(text_source *source, uint64_t count)
{
    for (; count && source->unread.length; count--) {
        (void)take_line(&source->unread);
        source->lines_read++;
        RETURN_IF_FAILED(source_fill(source));
    }
    return GMINE_OK;
}

gmine_status source_next_line(text_source *source, span *line)
{
    *line = (span){0};
    RETURN_IF_FAILED(source_fill(source));
    if (!source->unread.length) {
        return GMINE_OK;
    }
    *line = take_line(&source->unread);
    source->lines_read++;
    const char *problem = line_problem(*line);
    return problem ? INPUT_ERROR(source, source->lines_read, "%s", problem) : GMINE_OK;
}

gmine_status source_next_row(text_source *source, const char *comment, span *line)
{
    do {
        RETURN_IF_FAILED(source_next_line(source, line));
    } while (line->start && is_ignored_line(*line, ' ', comment));
    return GMINE_OK;
}

gmine_status source_next_record(text_source *source, char separator, const char *comment, span *record)
{
    for (;;) {
        RETURN_IF_FAILED(source_next_row(source, comment, record));
        if (!record->start) {
            return GMINE_OK;
        }
        source_put_back(source, *record);
        span rest = source->unread;
        if (take_record(&rest, separator, comment, record) || !source_carry_over(source)) {
            source->unread = rest;
            source->lines_read += 1 + count_bytes(*record, '\n');
            const char *problem = line_problem(*record);
            return problem ? INPUT_ERROR(source, source->lines_read, "%s", problem) : GMINE_OK;
        }
    }
}

void source_put_back(text_source *source, span line)
{
    if (line.start) {
        source->unread = span_between(line.start, span_end(source->unread));
        source->lines_read--;
    }
}
