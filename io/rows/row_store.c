#include "io/rows/row_store.h"

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "io/ids/label_codes.h"

/* A writer's blocks double up to this size, so that little of the last one is left unused. */
static const uint64_t largest_block_rows = (uint64_t)1 << 21;

/* A thread that stalls on a page fault takes fewer chunks, instead of keeping the others waiting. */
enum { BATCHES_PER_THREAD = 4 };

/* The engine keeps several arrays by slot, so gaps are worth closing once they outnumber the ends. */
static bool is_dense(uint32_t largest, uint64_t rows)
{
    return largest < 2 * rows + 1024;
}

gmine_status store_create(gmine_context *context, bool weighted, edge_list *edges, row_store *store)
{
    *store = (row_store){context, edges, weighted, .threads = context_threads(context)};
    return HOST_ALLOCATE(context, store->writers, store->threads);
}

gmine_status store_expect_labels(row_store *store)
{
    store->labelled = true;
    return dictionary_create(store->context, true, &store->label_drafts);
}

gmine_status store_label_row(row_writer *writer, const field *label)
{
    return look_up_field(&writer->label_drafts, label, true, &writer->labels[writer->count - 1]);
}

static char *append_field(char *end, const field *name)
{
    return name->doubled_quotes ? end + undouble_quotes(name->text, end).length
                                : mempcpy(end, name->text.start, name->text.length);
}

gmine_status store_graph_of_row(row_writer *writer, const field *graph, const field *label)
{
    char short_text[4 * TEXT_PADDING];
    size_t bytes = graph->text.length + 1 + (label ? label->text.length : 0) + TEXT_PADDING;
    char *text =
        bytes <= sizeof short_text ? short_text : host_allocate(writer->label_drafts.context, bytes, 1);
    if (!text) {
        return GMINE_ERROR_MEMORY;
    }
    char *end = append_field(text, graph);
    *end++ = AFTER_GRAPH;
    gmine_status status =
        store_label_row(writer, &(field){.text = span_between(text, label ? append_field(end, label) : end)});
    host_free(text == short_text ? NULL : text);
    return status;
}

gmine_status store_settle_labels(row_store *store)
{
    return store->label_drafts.count ? settle_edge_labels(&store->label_drafts, false, store->edges)
                                     : GMINE_OK;
}

static void free_open_block(row_writer *writer)
{
    host_free(writer->rows);
    host_free(writer->weights);
    host_free(writer->labels);
    host_free(writer->times);
    dictionary_free(&writer->label_drafts);
}

static void free_batches(row_store *store)
{
    for (unsigned i = 0; store->batches && i < store->batch_count; i++) {
        batch_free(&store->batches[i]);
    }
    host_free(store->batches);
    store->batches = NULL;
}

void store_free(row_store *store)
{
    for (unsigned i = 0; store->writers && i < store->threads; i++) {
        free_open_block(&store->writers[i]);
    }
    for (size_t i = 0; store->weights && i < store->edges->block_count; i++) {
        host_free(store->weights[i]);
    }
    host_free(store->weights);
    host_free(store->writers);
    free_batches(store);
    dictionary_free(&store->dictionary);
    dictionary_free(&store->label_drafts);
    *store = (row_store){0};
}

static span draft_text(const id_dictionary *drafts, uint32_t draft)
{
    return span_of(drafts->names.text + drafts->names.values[draft]);
}

/* Replaces the block's own drafts by the store's. */
static gmine_status share_drafts(row_store *store, row_writer *writer)
{
    uint32_t *shared = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(store->context, shared, writer->label_drafts.count));
    for (uint32_t own = 0; own < writer->label_drafts.count; own++) {
        TRY(dictionary_add(&store->label_drafts, text_key(draft_text(&writer->label_drafts, own)),
                           &shared[own]));
    }
    for (uint64_t i = 0; i < writer->count; i++) {
        writer->labels[i] = shared[writer->labels[i]];
    }
    dictionary_free(&writer->label_drafts);
done:
    host_free(shared);
    return status;
}

static gmine_status append_block(row_store *store, row_writer *writer)
{
    RETURN_IF_FAILED(store->labelled ? share_drafts(store, writer) : GMINE_OK);
    edge_list *edges = store->edges;
    size_t count = edges->block_count;
    RETURN_IF_FAILED(HOST_RESIZE(store->context, edges->blocks, count + 1));
    if (store->weighted) {
        RETURN_IF_FAILED(HOST_RESIZE(store->context, store->weights, count + 1));
        store->weights[count] = writer->weights;
    }
    edges->blocks[edges->block_count++] =
        (edge_block){writer->rows, writer->count, writer->labels, writer->times};
    return GMINE_OK;
}

static gmine_status close_block(row_store *store, row_writer *writer)
{
    if (writer->count) {
        pthread_mutex_lock(&store->block_lock);
        gmine_status status = append_block(store, writer);
        pthread_mutex_unlock(&store->block_lock);
        RETURN_IF_FAILED(status);
    } else {
        free_open_block(writer);
    }
    *writer = (row_writer){.closed_rows = writer->closed_rows + writer->count, .largest = writer->largest};
    return GMINE_OK;
}

gmine_status store_reserve(row_store *store, row_writer *writer, uint64_t rows)
{
    if (writer->capacity - writer->count >= rows) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(close_block(store, writer));
    uint64_t capacity = max_u64(rows, min_u64(rows + writer->closed_rows, largest_block_rows));
    RETURN_IF_FAILED(HOST_ALLOCATE(store->context, writer->rows, capacity));
    if (store->weighted) {
        RETURN_IF_FAILED(HOST_ALLOCATE(store->context, writer->weights, capacity));
    }
    if (store->labelled) {
        RETURN_IF_FAILED(HOST_ALLOCATE(store->context, writer->labels, capacity));
        RETURN_IF_FAILED(dictionary_create(store->context, true, &writer->label_drafts));
    }
    RETURN_IF_FAILED(store->timed ? HOST_ALLOCATE(store->context, writer->times, capacity) : GMINE_OK);
    writer->capacity = capacity;
    return GMINE_OK;
}

gmine_status store_add_row(row_store *store, packed_edge row, double weight)
{
    row_writer *writer = &store->writers[0];
    RETURN_IF_FAILED(writer->count < writer->capacity ? GMINE_OK : store_reserve(store, writer, SLICE_ROWS));
    if (writer->weights) {
        writer->weights[writer->count] = weight;
    }
    writer->rows[writer->count++] = row;
    return GMINE_OK;
}

gmine_status store_mirror_rows(row_store *store, double factor)
{
    RETURN_IF_FAILED(store_close_blocks(store));
    for (size_t block = 0, count = store->edges->block_count; block < count; block++) {
        edge_block rows = store->edges->blocks[block];
        for (uint64_t i = 0; i < rows.count; i++) {
            RETURN_IF_FAILED(store_add_row(store, edge_swap_ends(rows.rows[i]),
                                           store->weighted ? factor * store->weights[block][i] : 0));
            if (store->labelled) {
                field label = {.text = draft_text(&store->label_drafts, rows.labels[i])};
                RETURN_IF_FAILED(store_label_row(store->writers, &label));
            }
        }
    }
    return store_close_blocks(store);
}

typedef struct {
    const row_store *store;
    edge_block *blocks;
    bool failed; /* Atomic. */
} trimming;

static void trim_block(void *shared, uint64_t index)
{
    trimming *job = shared;
    edge_block *block = &job->blocks[index];
    if (HOST_RESIZE(job->store->context, block->rows, block->count) ||
        (job->store->timed && HOST_RESIZE(job->store->context, block->times, block->count))) {
        __atomic_store_n(&job->failed, true, __ATOMIC_RELAXED);
    }
}

gmine_status store_trim_blocks(row_store *store)
{
    size_t count = store->edges->block_count - store->trimmed_blocks;
    if (!count) {
        return GMINE_OK;
    }
    trimming job = {store, store->edges->blocks + store->trimmed_blocks, false};
    store->trimmed_blocks += count;
    run_items(store->context->pool, count, true, trim_block, &job);
    return job.failed ? GMINE_ERROR_MEMORY : GMINE_OK;
}

gmine_status store_close_blocks(row_store *store)
{
    for (unsigned i = 0; i < store->threads; i++) {
        RETURN_IF_FAILED(close_block(store, &store->writers[i]));
    }
    return store_trim_blocks(store);
}

typedef struct {
    row_store *store;
    edge_block block;
    uint64_t start;
} block_look_up;

static void look_up_slice(void *shared, uint64_t slice)
{
    const block_look_up *job = shared;
    row_store *store = job->store;
    id_batch *batch = &store->batches[slice];
    uint64_t first = job->start + slice * SLICE_ROWS;
    for (uint64_t i = first; i < min_u64(first + SLICE_ROWS, job->block.count); i++) {
        for (unsigned side = 0; side < 2; side++) {
            row_end *end = end_of_row(&job->block.rows[i], side);
            batch_put(batch, &store->dictionary, number_key(*end), end);
        }
    }
    batch_look_up(batch, &store->dictionary);
}

static gmine_status look_up_block(row_store *store, edge_block block)
{
    for (uint64_t start = 0; start < block.count; start += (uint64_t)store->threads * SLICE_ROWS) {
        run_items(store->context->pool, store->threads, block.count - start > SLICE_ROWS, look_up_slice,
                  &(block_look_up){store, block, start});
        RETURN_IF_FAILED(dictionary_add_batches(&store->dictionary, store->batches, store->threads));
    }
    return GMINE_OK;
}

gmine_status store_start_dictionary(row_store *store, bool holds_text)
{
    RETURN_IF_FAILED(store_close_blocks(store));
    RETURN_IF_FAILED(dictionary_create(store->context, holds_text, &store->dictionary));
    store->batch_count = store->threads * BATCHES_PER_THREAD;
    RETURN_IF_FAILED(HOST_ALLOCATE(store->context, store->batches, store->batch_count));
    for (size_t i = 0; i < store->edges->block_count; i++) {
        double fraction = (double)i / (double)store->edges->block_count;
        RETURN_IF_FAILED(context_progress(store->context, "numbering the vertices", fraction));
        RETURN_IF_FAILED(look_up_block(store, store->edges->blocks[i]));
    }
    return GMINE_OK;
}

gmine_status store_finish(row_store *store, bool gaps_allowed)
{
    edge_list *edges = store->edges;
    RETURN_IF_FAILED(store_close_blocks(store));
    if (!edges->block_count) {
        return GMINE_OK;
    }
    if (!store->batches) {
        uint32_t largest = 0;
        for (unsigned i = 0; i < store->threads; i++) {
            largest = max_u32(largest, store->writers[i].largest);
        }
        if (gaps_allowed && is_dense(largest, edge_list_rows(edges))) {
            edges->slot_count = largest + 1;
            return GMINE_OK;
        }
        RETURN_IF_FAILED(store_start_dictionary(store, false));
    }
    free_batches(store);
    edges->slot_count = store->dictionary.count;
    edges->every_slot_is_a_vertex = true;
    dictionary_take_names(&store->dictionary, &edges->ids);
    return names_are_numbers(&edges->ids) ? sort_slots(store->context, edges) : GMINE_OK;
}
