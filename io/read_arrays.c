/* Graphs from the caller's memory. */
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"
#include "io/formats/declared.h"
#include "io/ids/bipartite.h"
#include "io/vertices/vertex_files.h"
#include "prims/atomics.h"

gmine_status check_array_options(gmine_context *context, const input_options *options)
{
    const char *flag = option_outside(options, TAKES_SIDES | TAKES_VERTICES);
    return flag ? SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                            "arrays take only directed, bipartite and the options for vertex files, not %s",
                            flag)
                : GMINE_OK;
}

static gmine_status declare(gmine_context *context, const char *where, uint64_t count, edge_list *edges)
{
    gmine_status status = check_vertex_count(context, where, count);
    edges->slot_count = (uint32_t)count;
    edges->every_slot_is_a_vertex = true;
    return status == GMINE_ERROR_INPUT ? GMINE_ERROR_ARGUMENT : status;
}

/* Applies the options, and leaves `edges` empty after any failure. */
static gmine_status finish(gmine_context *context, gmine_status status, const input_options *options,
                           bool declared, edge_list *edges)
{
    if (!status && options->bipartite) {
        const uint32_t counts[] = {edges->slot_count, edges->slot_count};
        status = declared ? separate_declared_sides(context, counts, edges) : separate_sides(context, edges);
    }
    if (!status) {
        status = read_vertex_files(context, options, edges);
    }
    if (status) {
        edge_list_free(edges);
    }
    return status;
}

static gmine_status store_slice(row_store *store, unsigned index, const uint64_t *ends, uint64_t rows)
{
    row_writer *writer = &store->writers[index];
    RETURN_IF_FAILED(store_reserve(store, writer, rows));
    for (uint64_t i = 0; i < 2 * rows; i++) {
        row_end *end = end_of_row(&writer->rows[writer->count + i / 2], i % 2);
        if (store->batches) {
            batch_put(&store->batches[index], &store->dictionary, number_key(ends[i]), end);
        } else {
            *end = (uint32_t)ends[i];
        }
    }
    writer->count += rows;
    if (store->batches) {
        batch_look_up(&store->batches[index], &store->dictionary);
    }
    return GMINE_OK;
}

typedef struct {
    row_store *store;
    const uint64_t *ends;
    uint64_t row_count;
    bool failed; /* Atomic. */
} slicing;

static void take_slice(void *shared, uint64_t slice)
{
    slicing *job = shared;
    uint64_t first = min_u64(slice * SLICE_ROWS, job->row_count);
    if (store_slice(job->store, (unsigned)slice, job->ends + 2 * first,
                    min_u64(job->row_count - first, SLICE_ROWS))) {
        SHARED_STORE(job->failed, true);
    }
}

static gmine_status store_ends(row_store *store, const uint64_t *ends, uint64_t row_count)
{
    for (uint64_t start = 0; start < row_count; start += (uint64_t)store->threads * SLICE_ROWS) {
        RETURN_IF_FAILED(context_progress(store->context, "reading", (double)start / (double)row_count));
        slicing job = {store, ends + 2 * start, row_count - start, false};
        run_items(store->context->pool, store->threads, job.row_count > SLICE_ROWS, take_slice, &job);
        RETURN_IF_FAILED(job.failed ? GMINE_ERROR_MEMORY : GMINE_OK);
        if (store->batches) {
            RETURN_IF_FAILED(dictionary_add_batches(&store->dictionary, store->batches, store->threads));
        }
    }
    return GMINE_OK;
}

typedef struct {
    const uint64_t *ends;
    uint64_t largest; /* Atomic. */
} largest_search;

static void find_largest(void *shared, uint64_t first, uint64_t end)
{
    largest_search *search = shared;
    uint64_t largest = 0;
    for (uint64_t i = first; i < end; i++) {
        largest = max_u64(largest, search->ends[i]);
    }
    atomic_raise_u64(&search->largest, largest);
}

static gmine_status copy_edge_array(row_store *store, const uint64_t *ends, uint64_t row_count,
                                    uint64_t vertex_count)
{
    if (row_count && (!ends || row_count > SIZE_MAX / (2 * sizeof *ends))) {
        return SET_ERROR(store->context, GMINE_ERROR_ARGUMENT, "the edge array cannot hold %" PRIu64 " edges",
                         row_count);
    }
    largest_search search = {ends, 0};
    run_ranges(store->context->pool, 2 * row_count, (uint64_t)4 * SLICE_ROWS, find_largest, &search);
    uint64_t largest = search.largest;
    for (uint64_t i = 0; vertex_count && largest >= vertex_count && i < 2 * row_count; i++) {
        if (ends[i] >= vertex_count) {
            return SET_ERROR(store->context, GMINE_ERROR_ARGUMENT,
                             "edge %" PRIu64 " names vertex %" PRIu64 ", but the vertices are 0 to %" PRIu64,
                             i / 2, ends[i], vertex_count - 1);
        }
    }
    if (vertex_count) {
        RETURN_IF_FAILED(declare(store->context, "the edge array", vertex_count, store->edges));
    } else if (largest >= MAX_VERTICES) {
        RETURN_IF_FAILED(store_start_dictionary(store, false));
    }
    store->writers[0].largest = (uint32_t)largest;
    RETURN_IF_FAILED(store_ends(store, ends, row_count));
    return vertex_count ? store_close_blocks(store) : store_finish(store, true);
}

gmine_status read_edge_array(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                             uint64_t vertex_count, const input_options *options, edge_list *edges)
{
    row_store store = {0};
    gmine_status status = GMINE_OK;

    *edges = (edge_list){0};
    TRY(check_array_options(context, options));
    TRY(store_create(context, false, edges, &store));
    TRY(copy_edge_array(&store, ends, row_count, vertex_count));
done:
    store_free(&store);
    return finish(context, status, options, vertex_count != 0, edges);
}

static gmine_status check_offsets(gmine_context *context, const uint64_t *offsets, const uint32_t *neighbours,
                                  uint64_t vertex_count)
{
    if (!offsets || offsets[0]) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "the CSR offsets must start with 0");
    }
    for (uint64_t vertex = 0; vertex < vertex_count; vertex++) {
        if (offsets[vertex + 1] < offsets[vertex]) {
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                             "the CSR offsets fall from %" PRIu64 " to %" PRIu64 " after vertex %" PRIu64,
                             offsets[vertex], offsets[vertex + 1], vertex);
        }
    }
    return neighbours || !offsets[vertex_count]
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT, "the CSR neighbours are NULL");
}

typedef struct {
    const uint64_t *offsets;
    const uint32_t *neighbours;
    packed_edge *rows;
    uint32_t largest; /* Of the neighbours. Atomic. */
} csr_copy;

static void copy_lists(void *shared, uint64_t first, uint64_t end)
{
    csr_copy *copy = shared;
    uint32_t largest = 0;
    for (uint64_t vertex = first; vertex < end; vertex++) {
        for (uint64_t i = copy->offsets[vertex], list_end = copy->offsets[vertex + 1]; i < list_end; i++) {
            copy->rows[i] = edge_pack((uint32_t)vertex, copy->neighbours[i]);
            largest = max_u32(largest, copy->neighbours[i]);
        }
    }
    atomic_raise_u32(&copy->largest, largest);
}

static gmine_status copy_csr_arrays(gmine_context *context, const uint64_t *offsets,
                                    const uint32_t *neighbours, edge_list *edges)
{
    uint32_t vertex_count = edges->slot_count;
    uint64_t count = offsets[vertex_count];
    RETURN_IF_FAILED(context_progress(context, "reading", 0));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->blocks, 1));
    edges->block_count = 1;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, edges->blocks[0].rows, count));
    edges->blocks[0].count = count;
    packed_edge *rows = edges->blocks[0].rows;
    csr_copy copy = {offsets, neighbours, rows, 0};
    run_ranges(count > SLICE_ROWS ? context->pool : NULL, vertex_count, 1, copy_lists, &copy);
    uint64_t first_wrong = copy.largest < vertex_count ? count : 0;
    while (first_wrong < count && neighbours[first_wrong] < vertex_count) {
        first_wrong++;
    }
    if (first_wrong < count) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "vertex %" PRIu32 " has the neighbour %" PRIu32
                         ", but the vertices are 0 to %" PRIu32,
                         edge_first(rows[first_wrong]), neighbours[first_wrong], vertex_count - 1);
    }
    return GMINE_OK;
}

gmine_status read_csr_arrays(gmine_context *context, const uint64_t *offsets, const uint32_t *neighbours,
                             uint64_t vertex_count, const input_options *options, edge_list *edges)
{
    gmine_status status = GMINE_OK;

    *edges = (edge_list){0};
    TRY(check_array_options(context, options));
    TRY(declare(context, "the CSR arrays", vertex_count, edges));
    if (vertex_count) {
        TRY(check_offsets(context, offsets, neighbours, vertex_count));
        TRY(copy_csr_arrays(context, offsets, neighbours, edges));
    }
done:
    return finish(context, status, options, true, edges);
}
