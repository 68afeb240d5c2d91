#include "io/rows/parse_rows.h"

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "io/text/unicode.h"
#include "prims/atomics.h"

enum { MAX_CHUNKS = 256 };

typedef struct {
    text_source *source;
    const row_layout *layout;
    row_store *store;
    row_findings *findings;
} parse_job;

static size_t cut_chunks(span *unread, uint64_t first_number, text_chunk *chunks)
{
    size_t count = 0;
    for (; count < MAX_CHUNKS && unread->length; count++) {
        const char *start = unread->start;
        *unread = span_after(*unread, min_u64(unread->length, CHUNK_BYTES) - 1);
        (void)take_line(unread);
        chunks[count] =
            (text_chunk){.unread = span_between(start, unread->start), .number = first_number + count};
    }
    return count;
}

/* The end of the last record that starts in the text, or else the start of one that the window does not
 * close. */
static const char *end_of_records(const parse_job *job, span text, bool *is_closed)
{
    *is_closed = true;
    if (!span_holds(text, '"')) {
        return span_end(text);
    }
    span rest = span_between(text.start, span_end(job->source->window));
    for (span record; *is_closed && rest.start < span_end(text);) {
        span before = rest;
        *is_closed = take_record(&rest, job->layout->separator, job->layout->comment, &record);
        rest = *is_closed ? rest : before;
    }
    return rest.start;
}

typedef struct {
    const parse_job *job;
    const text_chunk *chunks;
    const char **ends;
    bool *closed;
} record_scan;

static void scan_chunk(void *shared, uint64_t i)
{
    const record_scan *scan = shared;
    scan->ends[i] = end_of_records(scan->job, scan->chunks[i].unread, &scan->closed[i]);
}

/* Moves the cuts that fell inside quotes. Each chunk is first scanned as if it started with a record, side by
 * side; only one that did not is scanned again. Returns the number of chunks that are left. */
static size_t keep_records_whole(const parse_job *job, text_chunk *chunks, size_t count)
{
    const char *ends[MAX_CHUNKS];
    bool closed[MAX_CHUNKS];
    run_items(job->store->context->pool, count, true, scan_chunk, &(record_scan){job, chunks, ends, closed});
    text_source *source = job->source;
    const char *start = chunks[0].unread.start;
    for (size_t i = 0; i < count; i++) {
        span planned = chunks[i].unread;
        if (start != planned.start) {
            ends[i] = end_of_records(
                job, span_between(start, start < span_end(planned) ? span_end(planned) : start), &closed[i]);
        }
        source->unread = span_between(ends[i], span_end(source->window));
        /* Where no more text can close the quote, the parser gets that line and refuses it. */
        if (!closed[i] && !source_carry_over(source)) {
            (void)take_line(&source->unread);
        }
        chunks[i].unread = span_between(start, source->unread.start);
        start = source->unread.start;
        if (!closed[i]) {
            return i + 1;
        }
    }
    return count;
}

static gmine_status add_up(const parse_job *job, const text_chunk *chunk)
{
    text_source *source = job->source;
    if (chunk->status == GMINE_ERROR_INPUT) {
        source->row_problem = chunk->problem;
        excerpt culprit = excerpt_of(chunk->culprit);
        return INPUT_ERROR(source, source->lines_read + chunk->lines_read + 1, "%s: %s", culprit.text,
                           chunk->problem);
    }
    join_findings(job->findings, &chunk->findings, source->lines_read);
    source->lines_read += chunk->lines_read;
    return chunk->status;
}

typedef struct {
    const parse_job *job;
    text_chunk *chunks;
    uint64_t count;
    uint64_t claimed; /* Atomic. */
} chunk_queue;

/* Any thread may take any chunk: it is the order of the batches that numbers new ids. */
static void parse_claimed_chunks(void *shared, unsigned thread, unsigned threads)
{
    (void)threads;
    chunk_queue *queue = shared;
    row_store *store = queue->job->store;
    for (uint64_t i; (i = atomic_add_u64(&queue->claimed, 1)) < queue->count;) {
        if (!queue->chunks[i].status) {
            parse_chunk(queue->job->layout, store, &store->writers[thread],
                        store->batches ? &store->batches[i] : NULL, &queue->chunks[i]);
        }
    }
}

static void parse_on_all_threads(const parse_job *job, text_chunk *chunks, size_t count)
{
    run_on_threads(job->store->context->pool, min_u64(count, job->store->threads), parse_claimed_chunks, NULL,
                   &(chunk_queue){job, chunks, count, 0});
}

/* One round of the dictionary, with a chunk for each batch. */
static gmine_status parse_round(const parse_job *job, text_chunk *chunks, unsigned count)
{
    row_store *store = job->store;
    gmine_status status = GMINE_OK;
    parse_on_all_threads(job, chunks, count);
    for (unsigned i = 0; i < count; i++) {
        TRY(add_up(job, &chunks[i]));
    }
    TRY(dictionary_add_batches(&store->dictionary, store->batches, count));
done:
    for (unsigned i = 0; i < count; i++) {
        host_free(chunks[i].unquoted);
    }
    return status;
}

static gmine_status parse_chunks(const parse_job *job, text_chunk *chunks, size_t count)
{
    size_t finished = 0;
    if (!job->store->batches) {
        parse_on_all_threads(job, chunks, count);
        for (; finished < count && (chunks[finished].status || !chunks[finished].unread.length); finished++) {
            RETURN_IF_FAILED(add_up(job, &chunks[finished]));
        }
        if (finished < count) {
            RETURN_IF_FAILED(store_start_dictionary(job->store, false));
        }
    }
    for (; finished < count; finished += job->store->batch_count) {
        RETURN_IF_FAILED(parse_round(job, chunks + finished,
                                     (unsigned)min_u64(count - finished, job->store->batch_count)));
    }
    return store_trim_blocks(job->store);
}

gmine_status parse_rows(text_source *source, const row_layout *layout, row_store *store,
                        row_findings *findings)
{
    parse_job job = {source, layout, store, findings};
    text_chunk *chunks = NULL;
    gmine_status status = GMINE_OK;

    TRY(HOST_ALLOCATE(source->context, chunks, MAX_CHUNKS));
    TRY(layout->labelled || layout->has_graphs ? store_expect_labels(store) : GMINE_OK);
    store->timed = layout->timed;
    if (layout->text_ids) {
        TRY(store_start_dictionary(store, true));
    }
    TRY(source_fill(source));
    for (uint64_t number = 0; source->unread.length; number += MAX_CHUNKS) {
        size_t count = cut_chunks(&source->unread, number, chunks);
        if (layout->separator != ' ') {
            count = keep_records_whole(&job, chunks, count);
        }
        TRY(parse_chunks(&job, chunks, count));
        TRY(source_fill(source));
    }
done:
    host_free(chunks);
    return status;
}
