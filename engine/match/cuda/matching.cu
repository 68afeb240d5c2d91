// Counting and listing by plans. backtracking.cuh has the search; here are its sinks, and the cutting into
// tasks.
//
// All plans of a batch run in one launch. A listing runs in short launches: when the row buffer is full or
// some time has passed, each warp saves where it stands, and the next launch goes on from there.
#include <algorithm>
#include <cmath>

#include "engine/graph/cuda/hub_bitmap.cuh"
#include "engine/match/cuda/backtracking.cuh"
#include "engine/match/cuda/pair_tables.cuh"
#include "engine/runtime/cuda/totals.cuh"
#include "engine/runtime/host_memory.h"

namespace gmine
{
namespace
{

using warp_group = thread_group<warp_size>;

constexpr unsigned blocks_per_multiprocessor = 5;
constexpr uint64_t most_table_slots = 1 << 29;
constexpr uint64_t table_slots_per_round = 1 << 28;
constexpr uint64_t usual_set_capacity = 8192;

struct counting_sink {
    static constexpr bool only_counts = true;

    count_total *totals;
    uint32_t plan = 0;
    count128 sum = 0;

    __device__ void flush()
    {
        warp_add_to(totals + plan, sum);
        sum = 0;
    }

    __device__ void begin(uint32_t next_plan)
    {
        if (next_plan != plan) {
            flush();
            plan = next_plan;
        }
    }

    __device__ void take(const partial_match & /*match*/, count128 weight) { sum = count_add(sum, weight); }
    __device__ static bool wants_pause(uint32_t /*rounds*/) { return false; }
};

template <unsigned KNOWN>
__global__ void __launch_bounds__(warp_group::block_threads, blocks_per_multiprocessor)
    count_matches(task_queue queue, const __grid_constant__ plan_tasks cut, count_total *totals)
{
    __shared__ search_shared shared[warp_group::per_block];
    search_frame frames[MAX_PATTERN_SIZE - 1];
    search_place place{};
    counting_sink sink{totals};
    warp_backtracker<counting_sink, KNOWN>(cut, queue, frames, shared[warp_id()], sink).run(place);
    sink.flush();
}

struct row_sink : counting_sink {
    static constexpr bool only_counts = false;

    const plan_inputs &in;
    pending_row pending{};

    __device__ void take(const partial_match &match, count128 weight)
    {
        counting_sink::take(match, weight);
        credit_match(&in, &pending, &match, weight);
    }
};

__global__ void __launch_bounds__(warp_group::block_threads, blocks_per_multiprocessor)
    credit_matches(task_queue queue, const __grid_constant__ plan_tasks cut, count_total *totals)
{
    __shared__ search_shared shared[warp_group::per_block];
    search_frame frames[MAX_PATTERN_SIZE - 1];
    search_place place{};
    row_sink sink{{totals}, cut.in};
    warp_backtracker<row_sink>(cut, queue, frames, shared[warp_id()], sink).run(place);
    sink.flush();
    flush_row(&cut.in, &sink.pending);
}

struct listing_counters {
    uint32_t rows;
    uint32_t paused_warps;
};

// The buffer can take 32 more rows from each warp, which learns only afterwards that it is full.
struct listing_sink {
    static constexpr bool only_counts = false;
    static constexpr uint32_t rounds_per_launch = 1 << 14;

    listing_counters *counters;
    uint32_t *rows;
    uint32_t capacity;
    bool is_full;

    __device__ static void begin(uint32_t /*plan*/) {}

    __device__ void take(const partial_match &match, count128 weight)
    {
        unsigned found = __ballot_sync(all_lanes, weight != 0);
        if (!found) {
            return;
        }
        uint32_t first = __shfl_sync(all_lanes, lane_id() ? 0 : atomicAdd(&counters->rows, __popc(found)), 0);
        is_full = first + __popc(found) >= capacity;
        unsigned width = match.plan->step_count;
        for (unsigned level = 0; weight && level < width; level++) {
            rows[(first + __popc(found & lanes_below())) * width + level] = *vertex_at(&match, level);
        }
    }

    __device__ bool wants_pause(uint32_t rounds) const { return is_full || rounds >= rounds_per_launch; }
};

struct paused_lane {
    search_frame frames[MAX_PATTERN_SIZE - 1];
    search_place place;
    uint32_t cells[MATCH_CELLS / warp_size];
};

// The launch's own queue starts afresh each time, so tasks come from `lasting`.
__global__ void __launch_bounds__(warp_group::block_threads)
    list_matches(task_queue /*launch*/, task_queue lasting, const __grid_constant__ plan_tasks cut,
                 paused_lane *paused, listing_sink sink)
{
    __shared__ search_shared shared[warp_group::per_block];
    uint32_t *cells = shared[warp_id()].cells + lane_id();
    paused_lane &saved = paused[blockIdx.x * blockDim.x + threadIdx.x];
    paused_lane mine = saved;
    for (size_t row = 0; row < ARRAY_LENGTH(mine.cells); row++) {
        cells[row * warp_size] = mine.cells[row];
    }
    __syncwarp();
    bool finished =
        warp_backtracker<listing_sink>(cut, lasting, mine.frames, shared[warp_id()], sink).run(mine.place);
    __syncwarp();
    for (size_t row = 0; row < ARRAY_LENGTH(mine.cells); row++) {
        mine.cells[row] = cells[row * warp_size];
    }
    saved = mine;
    if (!finished && lane_id() == 0) {
        atomicAdd(&sink.counters->paused_warps, 1);
    }
}

// Tasks are large enough to repay finding their roots, and otherwise small. The warps then work near each
// other, so that the tables that they read stay in the cache.
task_shape shape_for(const match_plan &plan, uint64_t all_positions, uint64_t first, uint64_t end)
{
    constexpr double least_task_cost = 4096;
    constexpr double enough_tasks = 1 << 23;
    constexpr double most_width = 1 << 14;
    constexpr double most_slices = 32;
    double tasks = std::clamp(plan.cost / least_task_cost, 1024.0, enough_tasks);
    double width = static_cast<double>(max_u64(all_positions, 1)) / tasks;
    double slices = plan.step_count > 3 ? std::clamp(1 / width, 1.0, most_slices) : 1;
    return {first, end, static_cast<uint32_t>(std::clamp(width, 1.0, most_width)),
            static_cast<uint32_t>(slices)};
}

// A batch on the device, with the scratch memory of its searches.
class device_batch
{
public:
    device_batch(cuda_graph &graph, const plan_batch &batch, partition roots, uint64_t most_blocks)
        : graph_(graph), batch_(batch), plans_(graph.memory, batch.plan_count, residence::prefer_device),
          shapes_(graph.memory, batch.plan_count), first_tasks_(graph.memory, batch.plan_count),
          hubs_(device_hub_bitmap::square(graph, batch.budget.hub_count, batch.plans->kind.directed))
    {
        plans_.copy_from(batch.plans, batch.plan_count);

        uint32_t stored_per_warp = 0;
        for (size_t i = 0; i < batch.plan_count; i++) {
            stored_per_warp =
                max_u32(stored_per_warp, batch.plans[i].stored_count * batch.budget.set_capacity);
        }
        launch.most_blocks = min_u64(most_blocks, resident_blocks(graph));
        stored_ = buffer<uint32_t>(graph.memory, uint64_t{stored_per_warp} * warps());
        cut = {{graph.view, hubs_.view(), {}, batch.budget.set_capacity, roots, {}},
               plans_.data(),
               shapes_.data(),
               first_tasks_.data(),
               static_cast<uint32_t>(batch.plan_count),
               stored_.data(),
               stored_per_warp};
    }

    static uint64_t resident_blocks(const cuda_graph &graph)
    {
        return uint64_t{blocks_per_multiprocessor} * graph.device.description.multiprocessors;
    }

    uint64_t warps() const { return uint64_t{launch.most_blocks} * warp_group::per_block; }

    // Cuts the work on these roots into tasks, and returns their number. The items are the slots of their
    // pair tables.
    uint64_t cut_into_tasks(fitting_range roots, uint64_t all_slots)
    {
        uint64_t first_edge = graph_.arrays.offsets.read(roots.first);
        uint64_t end_edge = graph_.arrays.offsets.read(roots.end);
        std::vector<task_shape> shapes;
        std::vector<uint64_t> first_tasks;
        uint64_t tasks = 0;
        for (const match_plan *plan = batch_.plans; plan < batch_.plans + batch_.plan_count; plan++) {
            task_shape shape = shape_for(*plan, 2 * graph_.facts.edge_count, first_edge, end_edge);
            if (plan->step_count == 1) {
                shape = shape_for(*plan, graph_.facts.vertex_count, roots.first, roots.end);
            } else if (plan->steps[1].anchor != NO_LEVEL) {
                shape = shape_for(*plan, all_slots, roots.first_item, roots.end_item);
            }
            shapes.push_back(shape);
            first_tasks.push_back(tasks);
            tasks += divide_up(shape.end_position - shape.first_position, shape.width) * shape.slices;
        }
        shapes_.copy_from(shapes.data(), shapes.size());
        first_tasks_.copy_from(first_tasks.data(), first_tasks.size());
        return tasks;
    }

    plan_tasks cut{};
    launch_shape launch = shape_of<warp_size>(0);

private:
    cuda_graph &graph_;
    const plan_batch &batch_;
    buffer<match_plan> plans_;
    buffer<task_shape> shapes_;
    buffer<uint64_t> first_tasks_;
    device_hub_bitmap hubs_;
    buffer<uint32_t> stored_;
};

// The search waits mostly for instructions, so plain patterns get kernels with fewer.
auto counting_kernel(const plan_batch &batch)
{
    if (!is_plain_kind(batch.plans->kind)) {
        return count_matches<0>;
    }
    return batch.tables == TABLES_NONE ? count_matches<ALL_PLAIN | NO_TABLES> : count_matches<ALL_PLAIN>;
}

void count_on_device(cuda_graph &graph, const plan_batch &batch, work_unit work, result_sink sink)
{
    device_batch placed(graph, batch, work.roots, UINT32_MAX);
    device_totals totals(graph.memory, batch.plan_count);
    placed.cut.in.rows = sink.rows;
    auto count = [&](fitting_range roots, uint64_t all_slots, work_unit step) {
        concurrent_kernels kernels(graph.memory, "matching");
        uint64_t tasks = placed.cut_into_tasks(roots, all_slots);
        kernels.launch(sink.rows.words ? credit_matches : counting_kernel(batch), placed.launch, tasks,
                       placed.cut, totals.data());
        kernels.wait(step);
    };
    if (batch.tables == TABLES_NONE) {
        count({0, graph.facts.vertex_count, 0, 0}, 0, work);
    } else {
        uint64_t most_slots = batch.tables == TABLES_ALL ? most_table_slots : table_slots_per_round;
        device_pair_tables tables(graph, table_owners(&batch, work.roots),
                                  min_u64(most_slots, batch.budget.table_slots));
        for_each_fitting_range(graph.memory, work, tables.slots(), tables.capacity(),
                               [&](fitting_range roots, work_unit step) {
                                   placed.cut.in.tables = tables.fill(roots, work_step(step, 0, 0, 1));
                                   count(roots, tables.slots().total, step);
                               });
    }
    totals.give_to(sink);
}

void list_on_device(cuda_graph &graph, const plan_batch &batch, work_unit work, result_sink sink)
{
    constexpr uint64_t most_rows = 1 << 20;
    constexpr uint64_t rows_per_delivery = 1 << 14;
    constexpr uint64_t threads = warp_group::block_threads;
    uint64_t width = batch.plans->step_count;
    uint64_t part = graph.memory.largest_block(0.2);
    device_batch placed(graph, batch, work.roots, max_u64(1, part / (threads * sizeof(paused_lane))));
    uint64_t spare_rows = placed.warps() * warp_size;
    uint64_t capacity = std::clamp<uint64_t>(part / 2 / (width * sizeof(uint32_t)), 1, most_rows);
    capacity = min_u64(capacity, sink.embeddings_wanted);

    auto paused = zeroed_buffer<paused_lane>(graph.memory, placed.warps() * warp_size);
    buffer<uint32_t> rows(graph.memory, (capacity + spare_rows) * width);
    buffer<listing_counters> counters(graph.memory, 1);
    device_scalar<task_counter> claims(graph.memory);
    auto delivery = allocate_on_host<uint32_t>(work.context, rows_per_delivery * width);

    task_queue lasting{{claims.data(), placed.cut_into_tasks({0, graph.facts.vertex_count, 0, 0}, 0), 1}};
    concurrent_kernels kernels(graph.memory, "listing");
    for (listing_counters after{0, 1}; after.paused_warps;) {
        double done = static_cast<double>(claims.read().claimed) / static_cast<double>(lasting.count + 1);
        counters.fill_bytes(0);
        kernels.launch(list_matches, placed.launch, lasting.count, lasting, placed.cut, paused.data(),
                       listing_sink{counters.data(), rows.data(), static_cast<uint32_t>(capacity), false});
        kernels.wait(work_step(work, done, done, 1));
        after = counters.read(0);
        for (uint64_t first = 0; first < after.rows; first += rows_per_delivery) {
            uint64_t count = min_u64(rows_per_delivery, after.rows - first);
            rows.copy_to(delivery.get(), count * width, first * width);
            throw_if_failed(sink.take_embeddings(sink.state, delivery.get(), count));
            throw_if_failed(work_progress(work, "listing", done));
        }
    }
}

} // namespace
} // namespace gmine

using namespace gmine;

scratch_budget cuda_match_budget(const gmine_graph *graph)
{
    const cuda_graph &g = *graph->placement->cuda;
    uint64_t part = g.memory.largest_block(0.125);
    uint64_t sets = device_batch::resident_blocks(g) * warp_group::per_block * MAX_STORED_SETS;
    uint64_t useful_capacity = min_u64(usual_set_capacity, uint64_t{warp_size} * g.facts.max_degree);
    auto hubs = static_cast<uint64_t>(std::sqrt(8 * static_cast<double>(part)));
    return {static_cast<uint32_t>(min_u64(MAX_HUBS, hubs / 32 * 32)),
            static_cast<uint32_t>(min_u64(useful_capacity, part / sizeof(uint32_t) / sets)),
            min_u64(most_table_slots, part / sizeof(pair_slot))};
}

gmine_status cuda_run_plans(const gmine_graph *graph, const plan_batch *plan, work_unit work,
                            result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &placed) {
        (sink.take_embeddings ? list_on_device : count_on_device)(placed, *plan, work, sink);
    });
}
