#include "engine/jobs/rows/row_counts.h"

#include <math.h>
#include <string.h>

#include "engine/clique/big_counts.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { ROWS_PER_THREAD = 4096 };

static const char stage[] = "making rows";

static uint64_t cell_count(const row_counts *counts)
{
    return counts->rows * counts->columns;
}

gmine_status row_counts_create(gmine_context *context, uint64_t rows, uint32_t columns, double bits,
                               row_counts *counts)
{
    *counts =
        (row_counts){.rows = rows, .columns = columns, .limbs_each = (uint32_t)ceil(fmax(bits, 1) / 64)};
    return HOST_ALLOCATE(context, counts->limbs, cell_count(counts) * counts->limbs_each);
}

void row_counts_free(row_counts *counts)
{
    host_free(counts->limbs);
    *counts = (row_counts){0};
}

gmine_status row_counts_widen(gmine_context *context, row_counts *counts, double bits)
{
    row_counts wider;
    RETURN_IF_FAILED(
        row_counts_create(context, counts->rows, counts->columns, 64.0 * counts->limbs_each + bits, &wider));
    for (uint64_t cell = 0; cell < cell_count(counts); cell++) {
        mpn_copyi(wider.limbs + cell * wider.limbs_each, counts->limbs + cell * counts->limbs_each,
                  counts->limbs_each);
    }
    row_counts_free(counts);
    *counts = wider;
    return GMINE_OK;
}

typedef struct {
    const row_counts *counts;
    uint32_t column;
    uint64_t factor, divisor;
} scaling;

static void scale_rows(const void *shared, uint64_t first, uint64_t end)
{
    const scaling *s = shared;
    for (uint64_t row = first; row < end; row++) {
        mp_limb_t *count = row_count_at(s->counts, row, s->column);
        (void)mpn_divrem_1(count, 0, count, s->counts->limbs_each, s->divisor);
        (void)mpn_mul_1(count, count, s->counts->limbs_each, s->factor);
    }
}

gmine_status row_counts_scale(work_unit work, const row_counts *counts, uint32_t column, uint64_t factor,
                              uint64_t divisor)
{
    return run_steps(work, stage, factor == divisor ? 0 : counts->rows, ROWS_PER_THREAD, scale_rows,
                     &(scaling){counts, column, factor, divisor});
}

gmine_status row_counts_add(gmine_context *context, row_counts *counts, uint32_t column,
                            const row_counts *more, uint64_t factor)
{
    mp_size_t added = more->limbs_each;
    RETURN_IF_FAILED(added > counts->limbs_each
                         ? row_counts_widen(context, counts, 64.0 * (double)(added - counts->limbs_each))
                         : GMINE_OK);
    for (uint64_t row = 0; row < counts->rows; row++) {
        mp_limb_t *sum = row_count_at(counts, row, column);
        mp_limb_t carry = mpn_addmul_1(sum, row_count_at(more, row, 0), added, factor);
        carry = added < counts->limbs_each
                    ? mpn_add_1(sum + added, sum + added, counts->limbs_each - added, carry)
                    : carry;
        if (carry) {
            RETURN_IF_FAILED(row_counts_widen(context, counts, 1));
            row_count_at(counts, row, column)[counts->limbs_each - 1] = carry;
        }
    }
    return GMINE_OK;
}

gmine_status row_counts_sum_by_graph(const gmine_graph *graph, row_counts *counts)
{
    uint32_t *graphs = NULL;
    row_counts by_vertex = *counts;
    gmine_status status = GMINE_OK;
    TRY(row_counts_create(graph->context, graph->collection.count, by_vertex.columns,
                          64.0 * by_vertex.limbs_each + 32, counts));
    TRY(graphs_of_vertices(graph, &graphs));
    for (uint64_t vertex = 0; vertex < by_vertex.rows; vertex++) {
        for (uint32_t column = 0; column < by_vertex.columns; column++) {
            mp_limb_t *sum = row_count_at(counts, graphs[vertex], column);
            (void)mpn_add(sum, sum, counts->limbs_each, row_count_at(&by_vertex, vertex, column),
                          by_vertex.limbs_each);
        }
    }
done:
    host_free(graphs);
    row_counts_free(&by_vertex);
    return status;
}

gmine_status row_counts_collect(const gmine_graph *graph, work_unit work, row_counter count, void *state,
                                row_counts *counts)
{
    row_counters counters = {counts->limbs, counts->columns, counts->limbs_each};
    job_array words = JOB_ARRAY(counters.words, cell_count(counts) * counts->limbs_each);
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    if (ON_GPU(graph)) {
        TRY(job_memory_allocate(&memory, work, &words, 1));
    } else if (counts->is_used) {
        memset(counts->limbs, 0, words.bytes);
    }
    counts->is_used = true;
    TRY(count(state, work, (result_sink){.rows = counters}));
    TRY(job_to_host(graph, counts->limbs, counters.words, words.bytes));
done:
    job_memory_free(&memory);
    return status;
}

/* A low limb travels in halves, which leaves room for its carries. */
gmine_status allreduce_row_counts(work_unit work, const row_counts *counts)
{
    enum { CELLS_AT_ONCE = 1 << 16 };
    if (counts->limbs_each == 1 || partition_is_whole(work.roots)) {
        return allreduce_words(work, counts->limbs, cell_count(counts));
    }
    uint64_t(*parts)[3] = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, parts, CELLS_AT_ONCE));
    for (uint64_t first = 0; first < cell_count(counts); first += CELLS_AT_ONCE) {
        uint64_t count = min_u64(CELLS_AT_ONCE, cell_count(counts) - first);
        mp_limb_t *limbs = counts->limbs + 2 * first;
        for (uint64_t i = 0; i < count; i++) {
            parts[i][0] = limbs[2 * i] & UINT32_MAX;
            parts[i][1] = limbs[2 * i] >> 32;
            parts[i][2] = limbs[2 * i + 1];
        }
        TRY(allreduce_words(work, *parts, 3 * count));
        for (uint64_t i = 0; i < count; i++) {
            count128 low = parts[i][0] + ((count128)parts[i][1] << 32);
            limbs[2 * i] = (uint64_t)low;
            limbs[2 * i + 1] = parts[i][2] + (uint64_t)(low >> 64);
        }
    }
done:
    host_free(parts);
    return status;
}

typedef struct {
    remainder_basis basis;
    const row_counts *counts;
    row_counts found;
} combining;

static void add_remainders(const void *shared, uint64_t first, uint64_t end)
{
    const combining *c = shared;
    for (uint64_t cell = first; cell < end; cell++) {
        basis_add_remainder(&c->basis, c->counts->limbs + cell * c->counts->limbs_each,
                            mpn_mod_1(c->found.limbs + 2 * cell, 2, c->basis.modulus));
    }
}

gmine_status row_counts_from_remainders(work_unit work, uint64_t rows, uint32_t columns, double bits,
                                        gmine_status (*count)(void *state, uint64_t modulus,
                                                              row_counts *found),
                                        void *state, row_counts *counts)
{
    combining c = {.counts = counts};
    mp_limb_t *product = NULL;
    gmine_status status = GMINE_OK;
    uint32_t moduli = (uint32_t)ceil(bits / (double)BITS_PER_MODULUS);
    TRY(row_counts_create(work.context, rows, columns, 64.0 * moduli, counts));
    TRY(row_counts_create(work.context, rows, columns, 128, &c.found));
    TRY(HOST_ALLOCATE(work.context, product, moduli));
    c.basis = basis_start(product, moduli);
    for (uint32_t i = 0; i < moduli; i++, basis_next_modulus(&c.basis)) {
        TRY(count(state, c.basis.modulus, &c.found));
        TRY(run_steps(work_step(work, 1, 1, 1), stage, cell_count(counts), ROWS_PER_THREAD, add_remainders,
                      &c));
    }
done:
    host_free(product);
    row_counts_free(&c.found);
    return status;
}

typedef struct {
    row_order order;
    const row_counts *counts;
    shown_columns columns;
    uint32_t *has_wide_count;
} delivery;

static uint32_t source_of(shown_columns columns, uint32_t shown)
{
    return columns.sources ? columns.sources[shown] : shown;
}

/* UINT64_MAX for a count of 2^63 or more. */
static uint64_t narrow_count(const row_counts *counts, uint64_t row, uint32_t column)
{
    if (column >= counts->columns) {
        return 0;
    }
    const mp_limb_t *count = row_count_at(counts, row, column);
    bool fits =
        !(count[0] >> 63) && (counts->limbs_each == 1 || mpn_zero_p(count + 1, counts->limbs_each - 1));
    return fits ? count[0] : UINT64_MAX;
}

static uint32_t summand_count(const delivery *d)
{
    return d->columns.sums_shown ? d->columns.shown : d->counts->columns;
}

static uint32_t summand(const delivery *d, uint32_t index)
{
    return d->columns.sums_shown ? source_of(d->columns, index) : index;
}

static count128 narrow_sum(const delivery *d, uint64_t row)
{
    count128 sum = 0;
    for (uint32_t i = 0; i < summand_count(d); i++) {
        sum += narrow_count(d->counts, row, summand(d, i));
    }
    return sum;
}

static void deliver_rows(const void *shared, uint64_t first, uint64_t end)
{
    const delivery *d = shared;
    for (uint64_t row = first; row < end; row++) {
        uint64_t *cells = row_order_start_row(&d->order, row);
        count128 sum = narrow_sum(d, row);
        if (cells) {
            cells[0] = (uint64_t)sum;
            for (uint32_t i = 0; i < d->columns.shown; i++) {
                cells[1 + i] = narrow_count(d->counts, row, source_of(d->columns, i));
            }
        }
        if (sum >> 63) {
            SHARED_STORE(*d->has_wide_count, 1);
        }
    }
}

/* `number` has one limb more than a count, and is followed by room for its text. */
static gmine_status widen_row(const delivery *d, uint64_t row, mp_limb_t *number)
{
    const row_table *table = d->order.table;
    uint32_t limbs = d->counts->limbs_each;
    uint64_t *cells = row_order_start_row(&d->order, row);
    char *text = (char *)(number + limbs + 1);
    mpn_zero(number, limbs + 1);
    for (uint32_t i = 0; i < summand_count(d); i++) {
        (void)mpn_add(number, number, limbs + 1, row_count_at(d->counts, row, summand(d, i)), limbs);
    }
    RETURN_IF_FAILED(table->widen(table->user, limbs_text(number, limbs + 1, text), cells));
    for (uint32_t i = 0; i < d->columns.shown; i++) {
        if (cells[1 + i] == UINT64_MAX) {
            mpn_copyi(number, row_count_at(d->counts, row, source_of(d->columns, i)), limbs);
            RETURN_IF_FAILED(table->widen(table->user, limbs_text(number, limbs, text), cells + 1 + i));
        }
    }
    return work_progress(work_step(d->order.job->work, 1, 1, 1), stage, 1);
}

gmine_status row_counts_deliver(const running_job *job, row_kind kind, const row_counts *counts,
                                shown_columns columns, const row_table *table)
{
    uint32_t has_wide_count = 0;
    delivery d = {{.job = job, .table = table, .kind = kind, .count_columns = 1 + columns.shown},
                  counts,
                  columns,
                  &has_wide_count};
    size_t limbs = (size_t)counts->limbs_each + 1;
    mp_limb_t *number = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->work.context, number, limbs + divide_up(limbs_text_size(limbs), sizeof *number)));
    TRY(row_order_start(&d.order));
    TRY(run_steps(work_step(job->work, 1, 1, 1), stage, counts->rows, ROWS_PER_THREAD, deliver_rows, &d));
    for (uint64_t row = 0; has_wide_count && row < counts->rows; row++) {
        TRY(narrow_sum(&d, row) >> 63 ? widen_row(&d, row, number) : GMINE_OK);
    }
done:
    host_free(number);
    row_order_free(&d.order);
    return status;
}
