// Cliques of all sizes by pivoting; engine/clique/pivoting.h has the method.
//
// Work split: a warp searches one node depth first, a lane to a candidate. The tree is very uneven, so work
// goes in rounds: once a round has no task left to claim, every busy warp hands its stack over, and those
// nodes are the tasks of the next round.
//
// Limits: a warp hands over once a round, and its stack is no deeper than the layout allows, so the list of
// nodes cannot overflow.
#include "engine/clique/cliques.h"
#include "engine/clique/cuda/root_matrices.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/cuda/totals.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 4;
constexpr unsigned resident_blocks = 10;
constexpr unsigned nodes_between_looks = 32;

// A stored node is these words and then its set.
enum : unsigned { stored_root, stored_held, stored_pivots, stored_pairs, stored_set };

struct round_state {
    uint32_t handed_over;
    uint32_t too_deep;
};

struct pivot_round {
    matrices_view matrices;
    leaf_layout layout;
    uint32_t set_words;    // For the widest root.
    const uint32_t *tasks; // Null in the first round, whose tasks are the roots.
    uint32_t *stacks;
    uint32_t *next_tasks;
    round_state *state;
    count_total *cells;

    __host__ __device__ uint64_t node_words() const { return stored_set + set_words; }
};

class search
{
public:
    __device__ search(const pivot_round &round, const uint32_t (*binomials)[PAIRS_PER_LAYER])
        : round_(round), binomials_(binomials),
          set_(thread_group<warp_size>::shared_words(12 * round.set_words)), pivots_(set_ + round.set_words),
          almost_pivots_(pivots_ + round.set_words),
          stack_(round.stacks + (uint64_t{blockIdx.x} * warps_per_block + warp_id()) * round.layout.depth *
                                    round.node_words())
    {
    }

    __device__ void run(const task_queue &queue, uint64_t task)
    {
        if (!start(task)) {
            return;
        }
        for (unsigned visited = 1;; visited++) {
            uint32_t sparsest = 0;
            remainder_size left = simplify(sparsest);
            node_fate fate = fate_of(&round_.layout, &node_, left);
            if (fate == NODE_TOO_DEEP) {
                round_.state->too_deep = 1;
                return;
            }
            uint32_t pairs = node_.pairs % PAIRS_PER_LAYER;
            if (fate == NODE_IS_LEAF && lane_id() <= pairs) {
                record_leaf_summand(&round_.layout, round_.cells, &node_, left, lane_id(),
                                    binomials_[pairs][lane_id()]);
            }
            if (fate == NODE_BRANCHES) {
                branch(sparsest);
            } else if (levels_) {
                load(stack_ + --levels_ * round_.node_words());
            } else {
                return;
            }
            if (visited % nodes_between_looks == 0 &&
                __any_sync(all_lanes, queue.exhausted() || queue.stopped())) {
                hand_over();
                return;
            }
        }
    }

private:
    __device__ bool start(uint64_t task)
    {
        const uint32_t *stored = round_.tasks ? round_.tasks + task * round_.node_words() : nullptr;
        root_ = stored ? stored[stored_root] : round_.matrices.first_root + task;
        matrix_ = round_.matrices.of(root_);
        levels_ = 0;
        if (stored) {
            load(stored);
            return true;
        }
        node_ = {1, 0, 0};
        __syncwarp();
        for (uint32_t x = lane_id(); x < matrix_.row_words(); x += warp_size) {
            set_[x] = low_bits(matrix_.size - 32 * x);
        }
        __syncwarp();
        return matrix_.size;
    }

    __device__ void load(const uint32_t *stored)
    {
        __syncwarp();
        node_ = {stored[stored_held], stored[stored_pivots], stored[stored_pairs]};
        for (uint32_t x = lane_id(); x < matrix_.row_words(); x += warp_size) {
            set_[x] = stored[stored_set + x];
        }
        __syncwarp();
    }

    __device__ uint32_t *push_node()
    {
        uint32_t *stored = stack_ + levels_++ * round_.node_words();
        if (lane_id() == 0) {
            stored[stored_root] = root_;
            stored[stored_held] = node_.held;
            stored[stored_pivots] = node_.pivots;
            stored[stored_pairs] = node_.pairs;
        }
        return stored + stored_set;
    }

    // Keeps the node without the vertex for later, and goes on with the one that holds it.
    __device__ void branch(uint32_t vertex)
    {
        uint32_t *kept = push_node();
        for (uint32_t x = lane_id(); x < matrix_.row_words(); x += warp_size) {
            kept[x] = set_[x] & ~(x == vertex / 32 ? 1U << vertex % 32 : 0);
            set_[x] &= matrix_.row(vertex)[x];
        }
        node_.held++;
        __syncwarp();
    }

    __device__ void hand_over()
    {
        uint32_t *kept = push_node();
        for (uint32_t x = lane_id(); x < matrix_.row_words(); x += warp_size) {
            kept[x] = set_[x];
        }
        uint32_t first = lane_id() == 0 ? atomicAdd(&round_.state->handed_over, levels_) : 0;
        uint32_t *target = round_.next_tasks + __shfl_sync(all_lanes, first, 0) * round_.node_words();
        __syncwarp();
        for (uint64_t word = lane_id(); word < levels_ * round_.node_words(); word += warp_size) {
            target[word] = stack_[word];
        }
    }

    __device__ uint32_t neighbours_in(const uint32_t *set, uint32_t vertex) const
    {
        const uint32_t *row = matrix_.row(vertex);
        uint32_t count = 0;
        for (uint32_t x = 0; x < matrix_.row_words(); x++) {
            count += __popc(row[x] & set[x]);
        }
        return count;
    }

    // Removes the pivots and pairs from the set, and finds the candidate with the fewest neighbours.
    __device__ remainder_size simplify(uint32_t &sparsest)
    {
        uint32_t words = matrix_.row_words();
        uint32_t count = 0;
        for (uint32_t x = 0; x < words; x++) {
            count += __popc(set_[x]);
        }
        uint32_t fewest = UINT32_MAX;
        uint64_t degrees = 0;
        uint32_t pivot_count = 0;
        uint32_t almost_count = 0;
        for (uint32_t x = 0; x < words; x++) {
            bool is_member = set_[x] >> lane_id() & 1U;
            uint32_t degree = is_member ? neighbours_in(set_, 32 * x + lane_id()) : 0;
            if (is_member && degree < fewest) {
                fewest = degree;
                sparsest = 32 * x + lane_id();
            }
            degrees += __reduce_add_sync(all_lanes, degree);
            unsigned pivots = __ballot_sync(all_lanes, is_member && degree + 1 == count);
            unsigned almost = __ballot_sync(all_lanes, is_member && degree + 2 == count);
            pivot_count += __popc(pivots);
            almost_count += __popc(almost);
            if (lane_id() == 0) {
                pivots_[x] = pivots;
                almost_pivots_[x] = almost;
            }
        }
        sparsest = __reduce_min_sync(all_lanes,
                                     fewest == __reduce_min_sync(all_lanes, fewest) ? sparsest : UINT32_MAX);
        __syncwarp();
        uint32_t paired = 0;
        for (uint32_t x = 0; x < words && (pivot_count || almost_count > 1); x++) {
            bool is_paired = almost_pivots_[x] >> lane_id() & 1U &&
                             neighbours_in(almost_pivots_, 32 * x + lane_id()) + 2 == almost_count;
            unsigned in_pairs = __ballot_sync(all_lanes, is_paired);
            paired += __popc(in_pairs);
            if (lane_id() == 0) {
                set_[x] &= ~(pivots_[x] | in_pairs);
            }
        }
        __syncwarp();
        return remove_free_vertices(&node_, count, degrees, pivot_count, paired / 2);
    }

    const pivot_round &round_;
    const uint32_t (*binomials_)[PAIRS_PER_LAYER];
    uint32_t *set_, *pivots_, *almost_pivots_;
    uint32_t *stack_;
    uint32_t levels_ = 0;
    uint32_t root_ = 0;
    bit_rows matrix_{};
    clique_node node_{};
};

__global__ void __launch_bounds__(warps_per_block *warp_size, resident_blocks)
    search_nodes(task_queue queue, const __grid_constant__ pivot_round round)
{
    static_assert(PAIRS_PER_LAYER == warp_size);
    __shared__ uint32_t binomials[PAIRS_PER_LAYER][PAIRS_PER_LAYER];
    if (warp_id() == 0) {
        uint32_t entry = lane_id() == 0;
        for (auto &row : binomials) {
            row[lane_id()] = entry;
            uint32_t before = __shfl_up_sync(all_lanes, entry, 1);
            entry += lane_id() ? before : 0;
        }
    }
    __syncthreads();
    search warp(round, binomials);
    queue.for_each<warp_size>([&](uint64_t task) { warp.run(queue, task); });
}

void fill_histogram(cuda_graph &graph, const leaf_layout &layout, work_unit work, result_sink sink)
{
    device_totals cells(graph.memory, leaf_cell_count(&layout), residence::prefer_device);
    pivot_round round{};
    round.layout = layout;
    // The compiler reads sets four words at a time, which must not reach into the next one.
    round.set_words = 4 * divide_up(graph.facts.max_out_degree, 128);
    round.cells = cells.data();

    launch_shape shape{warps_per_block * warp_size, warps_per_block, 12 * round.set_words};
    uint64_t block_words = uint64_t{warps_per_block} * layout.depth * round.node_words();
    // The stacks, and the tasks of this round and of the next.
    buffer<uint32_t> nodes = scratch_for_blocks(
        graph.memory, shape, resident_blocks * uint64_t{graph.device.description.multiprocessors},
        3 * block_words * sizeof(uint32_t));
    uint64_t list_words = nodes.size() / 3;
    buffer<round_state> state(graph.memory, 1);
    round.stacks = nodes.data() + 2 * list_words;
    round.state = state.data();

    round_state last{};
    for_each_matrix_range(
        graph, work, layout.min_size - 1, true, [&](const matrices_view &matrices, work_unit step) {
            concurrent_kernels kernels(graph.memory, "counting cliques");
            round.matrices = matrices;
            round.tasks = nullptr;
            for (uint64_t count = matrices.end_root - matrices.first_root; count && !last.too_deep;
                 count = last.handed_over) {
                round.next_tasks = round.tasks == nodes.data() ? nodes.data() + list_words : nodes.data();
                state.fill_bytes(0);
                kernels.launch(search_nodes, shape, count, round);
                kernels.wait(work_step(step, round.tasks ? 1 : 0, 1, 1));
                last = state.read(0);
                round.tasks = round.next_tasks;
            }
        });
    cells.give_to(sink);
    sink.counts[leaf_cell_count(&layout)] = last.too_deep;
}

} // namespace

} // namespace gmine

gmine_status cuda_count_cliques_by_pivoting(const gmine_graph *graph, const leaf_layout *plan, work_unit work,
                                            result_sink sink)
{
    return gmine::with_cuda_graph(graph, [&](cuda_graph &g) { gmine::fill_histogram(g, *plan, work, sink); });
}
