// The last step of expansion: counts every candidate under its pattern, and writes none.
//
// Work split: a warp claims a range of candidates, wherever in the rows it starts and ends. Its lanes load 32
// rows into shared memory, and then share out those rows' candidates evenly, one position's lists at a time.
// A lane sums a run of equal patterns in a register before it touches the block's cache.
#include <algorithm>
#include <cmath>

#include "embedding_table.cuh"
#include "segment_walk.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 8;

struct aggregation {
    graph_view graph;
    table_view table;
    unsigned level;
    unsigned width; // Of the rows that are extended.
    expansion_step step;
    pattern_coding coding;
    counters_view counters;
    const uint64_t *starts;
    uint64_t row_count;
    uint64_t first, end; // This launch's candidates.
    uint32_t candidates_per_task;
};

// A row in shared memory. Its vertices follow it, and make its size an odd number of double words.
struct staged_row {
    embedding e;
    uint64_t labels;
    uint64_t taken_from_unread;
};

__host__ __device__ unsigned staged_row_bytes(unsigned width)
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
        job.counters.add(labelled_pattern(&job.graph, &e, shape, vertex), amount);
    }

    const aggregation &job_;
    code_cache &cache_;
    uint64_t code_ = 0;
    int64_t count_ = 0;
};

// The lanes take rows from `first_row` on, and count those of their candidates that lie in [first, end).
__device__ void count_rows(const aggregation &job, char *staging, segment_walk<warp_size> &walk,
                           lane_counter &counter, uint64_t first_row, uint64_t first, uint64_t end)
{
    auto staged = [&](unsigned lane) {
        return reinterpret_cast<staged_row *>(staging + size_t{lane} * staged_row_bytes(job.width));
    };
    staged_row &mine = *staged(lane_id());
    uint64_t row = min_u64(first_row + lane_id(), job.row_count);
    uint64_t row_first = max_u64(job.starts[row], first);
    uint64_t row_end = min_u64(job.starts[min_u64(row + 1, job.row_count)], end);
    bool has_row = row_first < row_end;
    uint64_t skipped = row_first - job.starts[row];
    uint32_t left = has_row ? row_end - row_first : 0;
    int64_t free_count = 0;
    if (has_row) {
        mine.e.at = reinterpret_cast<embedded_vertex *>(&mine + 1);
        embedding_prepare(&mine.e, &job.graph, &job.table, job.level, row, &job.step);
        mine.labels = label_code(&job.coding, &job.graph, &mine.e);
        mine.taken_from_unread = 0;
        if (has_free_candidate(&job.step) && skipped) {
            skipped--;
        } else if (has_free_candidate(&job.step)) {
            free_count = unread_count(&mine.e);
            left--;
        }
    }
    for (unsigned from = 0; from < job.width; from++) {
        uint64_t start = 0;
        uint32_t count = 0;
        if (has_row && from < mine.e.size) {
            const embedded_vertex &at = mine.e.at[from];
            uint32_t passed = min_u64(skipped, at.count);
            start = at.list + at.first + passed;
            count = min_u32(left, at.count - passed);
            skipped -= passed;
            left -= count;
        }
        walk.run(job.graph.neighbours + start, count,
                 [&](uint32_t vertex, uint32_t owner, const uint32_t *address) {
                     staged_row &owned = *staged(owner);
                     // Naming the place again lets the compiler see that it is in shared memory.
                     embedding e = owned.e;
                     e.at = reinterpret_cast<embedded_vertex *>(&owned + 1);
                     extension grown =
                         extend(&e, &job.graph, &job.step, from, vertex, address - job.graph.neighbours);
                     if (grown.taken_from_unread) {
                         atomicAdd(reinterpret_cast<uint32_t *>(&owned.taken_from_unread), 1);
                     }
                     if (grown.valid) {
                         counter.add(owned, grown, vertex, 1);
                     }
                 });
    }
    if (has_row && has_free_candidate(&job.step)) {
        counter.add(mine, extension{true, false, 0, free_shape(&mine.e)}, mine.e.at[0].vertex,
                    free_count - static_cast<int64_t>(mine.taken_from_unread));
    }
    __syncwarp();
}

__global__ void __launch_bounds__(warps_per_block *warp_size, 4)
    aggregate_candidates(task_queue queue, const __grid_constant__ aggregation job)
{
    __shared__ code_cache cache;
    __shared__ segment_walk<warp_size> walks[warps_per_block];
    auto *staging =
        reinterpret_cast<char *>(team<warp_size>::shared_words(warp_size * staged_row_bytes(job.width)));
    cache.clear();
    lane_counter counter(job, cache);
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t first = job.first + task * job.candidates_per_task;
        uint64_t end = min_u64(first + job.candidates_per_task, job.end);
        for (uint64_t row = segment_of(job.starts, job.row_count, first);
             row < job.row_count && job.starts[row] < end; row += warp_size) {
            count_rows(job, staging, walks[warp_id()], counter, row, first, end);
        }
    });
    counter.flush();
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
    if (!counters || !tasks) {
        counters.emplace(graph,
                         most_raw_patterns(min_u32(width + 1, MAX_PATTERN_SIZE), coding, step.directed));
        tasks.emplace(graph, "expanding");
    }
    counters->expect_total(tally, 2 * rows.candidates + rows.row_count * graph.facts.max_degree);
    aggregation job{graph.view,         view,           level, width, step, coding, counters->view(),
                    rows.starts.data(), rows.row_count, 0,     0,     0};
    launch_shape shape{warps_per_block * warp_size, warps_per_block, warp_size * staged_row_bytes(width)};
    auto part = [&](uint64_t candidate) {
        return static_cast<double>(candidate) / static_cast<double>(rows.candidates);
    };
    for (; job.first < rows.candidates; job.first = job.end) {
        // The one row that a launch starts inside may add its free shape as well.
        job.end = job.first + min_u64(rows.candidates - job.first, counters->room(tally) - 1);
        uint64_t even_share =
            (job.end - job.first) / (256 * uint64_t{graph.device.description.multiprocessors});
        job.candidates_per_task = std::clamp<uint64_t>(even_share, 128, 16384);
        tasks->launch(aggregate_candidates, shape, divide_up(job.end - job.first, job.candidates_per_task),
                      job);
        tasks->wait(part(job.first), part(job.end));
    }
}

} // namespace gmine
