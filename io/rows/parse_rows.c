#include "io/rows/parse_rows.h"

#include <omp.h>

#include "engine/runtime/host_memory.h"
#include "io/text/unicode.h"

enum { MAX_CHUNKS = 256 };

typedef struct {
    text_source *source;
    const row_layout *layout;
    row_store *store;
    row_totals *totals;
} parse_job;

static size_t cut_chunks(span *unread, text_chunk *chunks)
{
    size_t count = 0;
    for (; count < MAX_CHUNKS && unread->length; count++) {
        const char *start = unread->start;
        *unread = span_after(*unread, min_u64(unread->length, CHUNK_BYTES) - 1);
        (void)take_line(unread);
        chunks[count] = (text_chunk){.unread = span_between(start, unread->start)};
    }
    return count;
}

static gmine_status add_up(const parse_job *job, const text_chunk *chunk)
{
    text_source *source = job->source;
    if (chunk->status == GMINE_ERROR_INPUT) {
        excerpt culprit = excerpt_of(chunk->culprit);
        return INPUT_ERROR(source, source->lines_read + chunk->lines_read + 1, "%s: %s", culprit.text,
                           chunk->problem);
    }
    text_row_tally *tally = &job->totals->text_rows;
    if (!tally->count && chunk->text_rows.count) {
        tally->first_line = source->lines_read + chunk->text_rows.first_line;
        tally->first_id = chunk->text_rows.first_id;
    }
    tally->count += chunk->text_rows.count;
    tally->negative |= chunk->text_rows.negative;
    job->totals->rows += chunk->rows;
    source->lines_read += chunk->lines_read;
    return chunk->status;
}

/* Any thread may take any chunk: it is the order of the batches that numbers new ids. */
static void parse_on_all_threads(const parse_job *job, text_chunk *chunks, size_t count)
{
    row_store *store = job->store;
#pragma omp parallel for num_threads(store->threads) schedule(dynamic) if (count > 1)
    for (size_t i = 0; i < count; i++) {
        if (!chunks[i].status) {
            parse_chunk(job->layout, store, &store->writers[omp_get_thread_num()],
                        store->batches ? &store->batches[i] : NULL, &chunks[i]);
        }
    }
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

gmine_status parse_rows(text_source *source, const row_layout *layout, row_store *store, row_totals *totals)
{
    parse_job job = {source, layout, store, totals};
    text_chunk *chunks = NULL;
    gmine_status status = GMINE_OK;

    *totals = (row_totals){0};
    TRY(HOST_ALLOCATE(source->context, chunks, MAX_CHUNKS));
    if (layout->text_ids) {
        TRY(store_start_dictionary(store, true));
    }
    TRY(source_fill(source));
    while (source->unread.length) {
        TRY(parse_chunks(&job, chunks, cut_chunks(&source->unread, chunks)));
        TRY(source_fill(source));
    }
done:
    host_free(chunks);
    return status;
}
