// The last step of expansion: counts every candidate under its pattern, and writes none.
//
// Work split: a warp claims a range of candidates, wherever in the rows it starts and ends. Its lanes load 32
// rows into shared memory, and then divide those rows' candidates evenly, one position's lists at a time.
// A lane sums a run of equal patterns in a register before it touches the block's cache.
//
// Most candidates are leaves, joined to one position only, which the neighbour filter shows without a search.
// Without labels or direction, a list's leaves are then just its length less the others. Those others wait
// until there are enough to keep a whole warp searching.
#include <algorithm>
#include <cmath>

#include "engine/expand/cuda/code_cache.cuh"
#include "engine/expand/cuda/embedding_table.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/cuda/balance/chunk_walk.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 16;
constexpr unsigned most_candidates_per_task = 1U << 14;

struct aggregation {
    csr_view graph;
    table_view table;
    unsigned level;
    unsigned width; // Of the rows that are extended.
    expansion_step step;
    pattern_coding coding;
    counters_view counters;
    const uint64_t *starts;
    const uint32_t *filter; // May be null.
    bool leaves_are_alike;
    uint64_t row_count;
    uint64_t first, end; // This launch's candidates.
    uint32_t candidates_per_task;
    uint32_t rows_at_once;
};

// A row in shared memory. Its vertices follow it, and make its size an odd number of double words.
struct staged_row {
    embedding e;
    uint64_t labels;
    uint32_t taken_from_unread;
    uint32_t leaves; // Of the list that is being read.
};

__host__ __device__ constexpr unsigned staged_row_bytes(unsigned width)
{
    return sizeof(staged_row) + width * sizeof(embedded_vertex);
}

class lane_counter
{
public:
    __device__ lane_counter(const aggregation &job, code_cache &cache) : job_(job), cache_(cache) {}

    __device__ void add(const staged_row &row, extension grown, uint32_t vertex, int64_t amount)
    {
        if (!job_.coding.fits_a_word) {
            add_wide(job_, row.e, grown.shape, vertex, amount);
            return;
        }
        uint64_t code =
            pattern_code(&job_.coding, &job_.graph, row.labels, grown.shape, grown.position, vertex);
        if (code != code_) {
            flush();
            code_ = code;
        }
        count_ += amount;
    }

    __device__ void flush()
    {
        if (count_) {
            cache_.add(job_.counters, job_.coding, code_, count_);
        }
        count_ = 0;
    }

private:
    __device__ __noinline__ static void add_wide(const aggregation &job, const embedding &e, shape_bits shape,
                                                 uint32_t vertex, int64_t amount)
    {
        add_pattern(job.counters, labelled_pattern(&job.graph, &e, shape, vertex), amount);
    }

    const aggregation &job_;
    code_cache &cache_;
    uint64_t code_ = 0;
    int64_t count_ = 0;
};

// A candidate that needs a closer look.
struct waiting_candidate {
    uint32_t index : 16; // Among this task's candidates in its list.
    uint32_t owner : 8;
    uint32_t apart : 8;
};

// Lives in shared memory, one for each warp.
struct warp_storage {
    chunk_walk<warp_size> walk;
    uint32_t waiting_count;
    waiting_candidate waiting[warp_size + chunk_walk<warp_size>::items_per_round];
};

class row_counter
{
public:
    __device__ row_counter(const aggregation &job, code_cache &cache, warp_storage &storage, char *staging)
        : job_(job), storage_(storage), staging_(staging), counter_(job, cache)
    {
    }

    // The lanes take rows from `first_row` on, and count those of their candidates that lie in [first, end).
    __device__ void count_rows(uint64_t first_row, uint64_t first, uint64_t end)
    {
        staged_row &mine = *staged(lane_id());
        int64_t free_count = 0;
        bool has_row =
            lane_id() < job_.rows_at_once && stage(mine, first_row + lane_id(), first, end, free_count);
        for (unsigned from = 0; from < job_.width; from++) {
            count_list(mine, has_row && from < mine.e.size, from);
        }
        if (has_row && has_free_candidate(&job_.step)) {
            counter_.add(mine, extension{true, false, 0, free_shape(&mine.e)}, mine.e.at[0].vertex,
                         free_count - mine.taken_from_unread);
        }
        __syncwarp();
    }

    __device__ void finish() { counter_.flush(); }

private:
    __device__ staged_row *staged(unsigned lane) const
    {
        return reinterpret_cast<staged_row *>(staging_ + size_t{lane} * staged_row_bytes(job_.width));
    }

    // Naming the place again lets the compiler see that it is in shared memory.
    __device__ static embedding embedding_of(staged_row &row)
    {
        embedding e = row.e;
        e.at = reinterpret_cast<embedded_vertex *>(&row + 1);
        return e;
    }

    // Loads a row and trims its lists to the candidates in [first, end). Returns whether it has any.
    __device__ bool stage(staged_row &staged, uint64_t row, uint64_t first, uint64_t end,
                          int64_t &free_count) const
    {
        if (row >= job_.row_count) {
            return false;
        }
        uint64_t row_first = max_u64(job_.starts[row], first);
        uint64_t row_end = min_u64(job_.starts[row + 1], end);
        if (row_first >= row_end) {
            return false;
        }
        uint64_t skipped = row_first - job_.starts[row];
        uint32_t left = row_end - row_first;
        embedding e = embedding_of(staged);
        embedding_prepare(&e, &job_.graph, &job_.table, job_.level, row, &job_.step);
        staged = {e, label_code(&job_.coding, &job_.graph, &e), 0, 0};
        if (has_free_candidate(&job_.step) && skipped) {
            skipped--;
        } else if (has_free_candidate(&job_.step)) {
            free_count = unread_count(&e);
            left--;
        }
        for (embedded_vertex *at = e.at; at < e.at + e.size; at++) {
            uint32_t passed = min_u64(skipped, at->count);
            at->first += passed;
            at->count = min_u32(left, at->count - passed);
            skipped -= passed;
            left -= at->count;
        }
        return true;
    }

    __device__ void count_list(staged_row &mine, bool has_list, unsigned from)
    {
        const uint32_t *list = job_.graph.neighbours;
        uint32_t count = 0;
        bool has_leaves = false;
        if (has_list) {
            const embedded_vertex &at = embedding_of(mine).at[from];
            list += at.list + at.first;
            count = at.count;
            has_leaves = count && job_.leaves_are_alike && !(job_.step.adjacent & ~(1U << from));
            mine.leaves = has_leaves ? count - lower_bound_in_list(list, count, at.least) : 0;
        }
        storage_.walk.run(
            list, count, [&](const item_chunk &chunk) { sift(chunk, from); },
            [&](bool is_last) { count_waiting(from, is_last ? 1 : warp_size); });
        if (has_leaves && mine.leaves) {
            counter_.add(mine, extension{true, false, 0, leaf_shape(&mine.e, from)}, 0, mine.leaves);
        }
    }

    __device__ void sift(const item_chunk &chunk, unsigned from)
    {
        const embedded_vertex *vertices = embedding_of(*staged(chunk.owner)).at;
        unsigned apart[item_chunk::size] = {};
        const filter_key keys[] = {filter_key(chunk.items[0]), filter_key(chunk.items[1]),
                                   filter_key(chunk.items[2]), filter_key(chunk.items[3])};
#pragma unroll 1
        for (unsigned other = 0; job_.filter && other + 1 < job_.width; other++) {
            unsigned position = other < from ? other : other + 1;
            const embedded_vertex &at = vertices[position];
            const uint32_t *words = job_.filter + filter_start(at.vertex, at.list);
#pragma unroll
            for (unsigned i = 0; i < item_chunk::size; i++) {
                apart[i] |= keys[i].bits() & ~__ldg(words + keys[i].word(at.degree)) ? 1U << position : 0;
            }
        }
        unsigned of_a_leaf = job_.leaves_are_alike ? low_bits(job_.width) ^ 1U << from : UINT32_MAX;
        unsigned waits = 0;
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            waits |= chunk.has(i) && apart[i] != of_a_leaf && !(apart[i] & job_.step.adjacent) ? 1U << i : 0;
        }
        if (waits) {
            waiting_candidate *next = storage_.waiting + atomicAdd(&storage_.waiting_count, __popc(waits));
#pragma unroll
            for (unsigned i = 0; i < item_chunk::size; i++) {
                if (waits >> i & 1U) {
                    *next++ = {chunk.index + i, chunk.owner, apart[i]};
                }
            }
        }
    }

    // With the whole warp, until fewer than `least` are waiting.
    __device__ void count_waiting(unsigned from, uint32_t least)
    {
        __syncwarp();
        uint32_t waiting = storage_.waiting_count;
        for (; waiting >= least; waiting -= min_u32(waiting, warp_size)) {
            if (lane_id() < waiting) {
                count_one(storage_.waiting[waiting - 1 - lane_id()], from);
            }
            __syncwarp();
        }
        __syncwarp();
        if (lane_id() == 0) {
            storage_.waiting_count = waiting;
        }
        __syncwarp();
    }

    __device__ void count_one(waiting_candidate candidate, unsigned from)
    {
        staged_row &row = *staged(candidate.owner);
        embedding e = embedding_of(row);
        uint64_t place = e.at[from].list + e.at[from].first + candidate.index;
        uint32_t vertex = job_.graph.neighbours[place];
        if (job_.leaves_are_alike && vertex >= e.at[from].least) {
            atomicSub(&row.leaves, 1);
        }
        extension grown = extend(&e, &job_.graph, &job_.step, from, vertex, place, candidate.apart);
        if (grown.taken_from_unread) {
            atomicAdd(&row.taken_from_unread, 1);
        }
        if (grown.valid) {
            counter_.add(row, grown, vertex, 1);
        }
    }

    const aggregation &job_;
    warp_storage &storage_;
    char *staging_;
    lane_counter counter_;
};

__global__ void __launch_bounds__(warps_per_block *warp_size, 2)
    aggregate_candidates(task_queue queue, const __grid_constant__ aggregation job)
{
    __shared__ code_cache cache;
    __shared__ warp_storage storage[warps_per_block];
    auto *staging = reinterpret_cast<char *>(
        thread_group<warp_size>::shared_words(job.rows_at_once * staged_row_bytes(job.width)));
    if (lane_id() == 0) {
        storage[warp_id()].waiting_count = 0;
    }
    cache.clear();
    row_counter counter(job, cache, storage[warp_id()], staging);
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t first = job.first + task * job.candidates_per_task;
        uint64_t end = min_u64(first + job.candidates_per_task, job.end);
        for (uint64_t row = segment_of(job.starts, job.row_count, first);
             row < job.row_count && job.starts[row] < end; row += job.rows_at_once) {
            counter.count_rows(row, first, end);
        }
    });
    counter.finish();
    cache.flush(job.counters, job.coding);
}

// Vertex j has some link to the j before it, and any label.
double most_raw_patterns(unsigned width, const pattern_coding &coding, bool directed)
{
    double of_size = std::exp2(coding.label_width);
    double patterns = of_size;
    for (unsigned earlier = 1; earlier < width; earlier++) {
        of_size *= (std::pow(directed ? 4 : 2, earlier) - 1) * std::exp2(coding.label_width);
        patterns += of_size;
    }
    return patterns;
}

} // namespace

void cuda_table::aggregate(unsigned level, const expansion_step &step, const pattern_coding &coding,
                           signed_tally *tally)
{
    const table_level &rows = levels[level];
    unsigned width = min_u32(level + 1, MAX_PATTERN_SIZE);
    if (!counters || !kernels) {
        counters.emplace(graph,
                         most_raw_patterns(min_u32(width + 1, MAX_PATTERN_SIZE), coding, step.directed));
        kernels.emplace(graph.memory, "expanding");
    }
    counters->expect_total(tally, work, 2 * rows.candidates + rows.row_count * graph.facts.max_degree);
    // What the rows leave of a multiprocessor's memory caches the lists and the filter.
    constexpr unsigned most_bytes_for_rows = 3584;
    constexpr unsigned fixed_bytes = sizeof(code_cache) + warps_per_block * sizeof(warp_storage) + 1024;
    static_assert(fixed_bytes + warps_per_block * 2 * staged_row_bytes(MAX_PATTERN_SIZE) <= 64 << 10,
                  "a block must fit the cards with the least shared memory");
    unsigned bytes_for_rows =
        min_u32(most_bytes_for_rows,
                (graph.device.description.shared_bytes_per_block - fixed_bytes) / warps_per_block);
    unsigned rows_at_once = min_u32(warp_size, bytes_for_rows / staged_row_bytes(width) / 2 * 2);
    aggregation job{graph.view,
                    view,
                    level,
                    width,
                    step,
                    coding,
                    counters->view(),
                    rows.starts.data(),
                    step.kind == STEP_VERTEX ? filter.words() : nullptr,
                    step.kind == STEP_VERTEX && !step.directed && !step.labelled && !coding.labelled,
                    rows.row_count,
                    0,
                    0,
                    0,
                    rows_at_once};
    launch_shape shape{warps_per_block * warp_size, warps_per_block, rows_at_once * staged_row_bytes(width)};
    for (; job.first < rows.candidates; job.first = job.end) {
        // The one row that a launch starts inside may add its free shape as well.
        job.end = job.first + min_u64(rows.candidates - job.first, counters->additions_left(tally, work) - 1);
        uint64_t even_split =
            (job.end - job.first) / (256 * uint64_t{graph.device.description.multiprocessors});
        job.candidates_per_task = std::clamp<uint64_t>(even_split, 128, most_candidates_per_task);
        kernels->launch(aggregate_candidates, shape, divide_up(job.end - job.first, job.candidates_per_task),
                        job);
        kernels->wait(work_step(work, static_cast<double>(job.first), static_cast<double>(job.end),
                                static_cast<double>(rows.candidates)));
    }
}

} // namespace gmine
