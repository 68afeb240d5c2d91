// Cliques of all sizes by pivoting; engine/clique/pivoting.h has the method.
//
// Work split: a warp searches one node depth first, a lane to a candidate. The tree is very uneven, so work
// goes in rounds: once a round has no task left to claim, every busy warp hands its stack over, and those
// nodes are the tasks of the next round.
//
// A listing pauses when its buffer is full. Each warp then keeps its stack, and the round goes on in another
// launch.
//
// Limits: a warp hands over once a round, and its stack is no deeper than the layout allows, so the list of
// nodes cannot overflow.
#include <algorithm>

#include "engine/clique/cliques.h"
#include "engine/clique/cuda/root_matrices.cuh"
#include "engine/clique/pivot_leaves.h"
#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/cuda/totals.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 4;
template <bool TRACKS>
constexpr unsigned resident_blocks = blocks_that_fit(warps_per_block *warp_size, TRACKS ? 6 : 10);
constexpr unsigned nodes_between_looks = 32;

// A stored node is these words and then its sets.
enum : unsigned { stored_root, stored_held, stored_pivots, stored_pairs, stored_set };

struct round_state {
    uint32_t handed_over;
    uint32_t too_deep;
    uint32_t record_words;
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

    csr_view graph;
    row_counters counters;
    count128 *running_sums; // For each warp.

    uint32_t *records; // With room for one more from each warp than the capacity.
    uint32_t record_capacity;
    uint32_t *paused_levels; // By warp.
    task_counter *lasting_claims;

    __host__ __device__ uint32_t node_sets() const { return tracks_vertices(&layout) ? NODE_SETS : 1; }
    __host__ __device__ uint64_t node_words() const { return stored_set + node_sets() * set_words; }

    // A node's sets, its new pivots and almost pivots, and those of the last leaf.
    __host__ __device__ unsigned shared_bytes() const
    {
        return 4 * set_words * (node_sets() > 1 ? 2 + 2 * NODE_SETS : 3);
    }
};

template <bool TRACKS>
class search
{
    static constexpr unsigned node_sets = TRACKS ? NODE_SETS : 1;

public:
    __device__ search(const pivot_round &round, const uint32_t (*binomials)[PAIRS_PER_LAYER])
        : round_(round), binomials_(binomials),
          set_(thread_group<warp_size>::shared_words(round.shared_bytes())),
          pivots_(set_ + size_t{node_sets} * round.set_words), almost_pivots_(pivots_ + round.set_words),
          stack_(round.stacks + warp_in_grid() * round.layout.depth * node_words())
    {
        for (uint32_t x = lane_id(); TRACKS && x < node_sets * round.set_words; x += warp_size) {
            almost_pivots_[round.set_words + x] = 0;
        }
    }

    // `launch` hears a request to stop. A listing's claims outlast it.
    __device__ void serve(const task_queue &launch)
    {
        bool lists = TRACKS && round_.layout.goal == CLIQUE_ROWS;
        task_queue queue = lists ? task_queue{{round_.lasting_claims, launch.count, 1}} : launch;
        levels_ = lists ? round_.paused_levels[warp_in_grid()] : 0;
        while (!is_full_ && !(lists && __any_sync(all_lanes, launch.stopped()))) {
            if (levels_) {
                enter(stack_[--levels_ * node_words() + stored_root]);
                load(stack_ + levels_ * node_words());
            } else if (uint64_t claimed = queue.claim<warp_size>(); claimed >= queue.count) {
                break;
            } else if (!start(queue.count - 1 - claimed)) {
                continue;
            }
            run(queue, launch);
            if (TRACKS && round_.layout.goal == CLIQUES_BY_VERTEX && !round_.layout.maximal) {
                leaf_sink sink = leaves();
                settle_credits(&sink);
            }
        }
        __syncwarp();
        if (lists && lane_id() == 0) {
            round_.paused_levels[warp_in_grid()] = levels_;
        }
    }

private:
    __device__ static uint64_t warp_in_grid() { return uint64_t{blockIdx.x} * warps_per_block + warp_id(); }
    __device__ uint64_t node_words() const { return stored_set + node_sets * round_.set_words; }

    __device__ leaf_sink leaves() const
    {
        return {&round_.layout,
                {root_, matrix_.size, matrix_.row_words(), members_, matrix_.words, round_.counters, nullptr},
                matrix_.row(matrix_.size),
                lower_words_,
                round_.set_words,
                almost_pivots_ + round_.set_words,
                round_.running_sums + warp_in_grid() * VERTEX_KINDS * round_.counters.columns};
    }

    // Leaves a stack only if the buffer of records is full.
    __device__ void run(const task_queue &queue, const task_queue &launch)
    {
        for (unsigned visited = 1;; visited++) {
            uint32_t sparsest = 0;
            node_fate fate = visit(simplify(sparsest));
            if (fate == NODE_TOO_DEEP) {
                round_.state->too_deep = 1;
                levels_ = 0;
                return;
            }
            if (fate == NODE_BRANCHES) {
                branch(sparsest);
            } else if (levels_ && !is_full_) {
                load(stack_ + --levels_ * node_words());
            } else {
                return;
            }
            if (visited % nodes_between_looks == 0 &&
                __any_sync(all_lanes, queue.exhausted() || launch.stopped())) {
                hand_over();
                return;
            }
        }
    }

    __device__ node_fate visit(remainder_size left)
    {
        if constexpr (TRACKS) {
            leaf_sink sink = leaves();
            node_fate fate = tracked_fate_of(&sink, &node_, set_, left);
            if (fate == NODE_IS_LEAF) {
                take_tracked_leaf(sink, left);
            }
            __syncwarp();
            return fate;
        } else {
            node_fate fate = fate_of(&round_.layout, &node_, left);
            uint32_t pairs = node_.pairs % PAIRS_PER_LAYER;
            if (fate == NODE_IS_LEAF && lane_id() <= pairs) {
                record_leaf_summand(&round_.layout, round_.cells, &node_, left, lane_id(),
                                    binomials_[pairs][lane_id()]);
            }
            return fate;
        }
    }

    __device__ void take_tracked_leaf(const leaf_sink &sink, remainder_size left)
    {
        if (round_.layout.goal == CLIQUE_TOTALS) {
            if (lane_id() == 0) {
                atomic_add_u64(round_.cells[node_.held + node_.pivots].words, 1);
            }
        } else if (round_.layout.goal == CLIQUE_ROWS) {
            uint32_t words = leaf_record_words(&node_);
            uint32_t first =
                __shfl_sync(all_lanes, lane_id() ? 0 : atomicAdd(&round_.state->record_words, words), 0);
            write_leaf_record(&sink, &node_, set_, round_.records + first);
            is_full_ = first + words >= round_.record_capacity;
        } else if (round_.layout.maximal) {
            credit_maximal_clique(&sink, &node_, set_);
        } else {
            credit_leaf(&sink, &node_, set_, left);
        }
    }

    __device__ void enter(uint32_t root)
    {
        root_ = root;
        matrix_ = round_.matrices.of(root);
        if constexpr (TRACKS) {
            members_ = round_.graph.out_neighbours + round_.graph.out_offsets[root];
            lower_words_ = lower_row_words(round_.graph, root);
        }
    }

    __device__ bool start(uint64_t task)
    {
        const uint32_t *stored = round_.tasks ? round_.tasks + task * node_words() : nullptr;
        enter(stored ? stored[stored_root] : round_.matrices.first_root + task);
        if (stored) {
            load(stored);
            return true;
        }
        node_ = {1, 0, 0};
        __syncwarp();
        for_each_word(
            [&](uint32_t x) { set_[x] = x < matrix_.row_words() ? low_bits(matrix_.size - 32 * x) : 0; });
        __syncwarp();
        return matrix_.size;
    }

    // Of all the node's sets.
    template <class Visit>
    __device__ void for_each_word(Visit visit_word) const
    {
        for (unsigned set = 0; set < node_sets; set++) {
            for (uint32_t x = lane_id(); x < matrix_.row_words(); x += warp_size) {
                visit_word(set * round_.set_words + x);
            }
        }
    }

    __device__ void load(const uint32_t *stored)
    {
        __syncwarp();
        node_ = {stored[stored_held], stored[stored_pivots], stored[stored_pairs]};
        for_each_word([&](uint32_t x) { set_[x] = stored[stored_set + x]; });
        __syncwarp();
    }

    __device__ uint32_t *push_node()
    {
        uint32_t *stored = stack_ + levels_++ * node_words();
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
            uint32_t bit = x == vertex / 32 ? 1U << vertex % 32 : 0;
            for (unsigned set = HELD; set < node_sets; set++) {
                kept[set * round_.set_words + x] = set_[set * round_.set_words + x];
            }
            kept[x] = set_[x] & ~bit;
            set_[x] &= matrix_.row(vertex)[x];
            if constexpr (TRACKS) {
                set_[HELD * round_.set_words + x] |= bit;
            }
        }
        node_.held++;
        __syncwarp();
    }

    __device__ void hand_over()
    {
        uint32_t *kept = push_node();
        for_each_word([&](uint32_t x) { kept[x] = set_[x]; });
        uint32_t first = lane_id() == 0 ? atomicAdd(&round_.state->handed_over, levels_) : 0;
        uint32_t *target = round_.next_tasks + __shfl_sync(all_lanes, first, 0) * node_words();
        __syncwarp();
        for (uint64_t word = lane_id(); word < levels_ * node_words(); word += warp_size) {
            target[word] = stack_[word];
        }
        levels_ = 0;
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
            degrees += sum_of_lanes(degree);
            unsigned pivots = __ballot_sync(all_lanes, is_member && degree + 1 == count);
            bool finds_pairs = !TRACKS || removes_pairs(&round_.layout);
            unsigned almost = __ballot_sync(all_lanes, finds_pairs && is_member && degree + 2 == count);
            pivot_count += __popc(pivots);
            almost_count += __popc(almost);
            if (lane_id() == 0) {
                pivots_[x] = pivots;
                almost_pivots_[x] = almost;
            }
        }
        sparsest = least_of_lanes(fewest == least_of_lanes(fewest) ? sparsest : UINT32_MAX);
        __syncwarp();
        uint32_t paired = 0;
        for (uint32_t x = 0; x < words && (pivot_count || almost_count > 1); x++) {
            bool is_paired = almost_pivots_[x] >> lane_id() & 1U &&
                             neighbours_in(almost_pivots_, 32 * x + lane_id()) + 2 == almost_count;
            unsigned in_pairs = __ballot_sync(all_lanes, is_paired);
            paired += __popc(in_pairs);
            if (lane_id() == 0) {
                set_[x] &= ~(pivots_[x] | in_pairs);
                if constexpr (TRACKS) {
                    set_[PIVOTS * round_.set_words + x] |= pivots_[x];
                    set_[PAIRED * round_.set_words + x] |= in_pairs;
                }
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
    const uint32_t *members_ = nullptr;
    uint32_t lower_words_ = 0;
    bool is_full_ = false;
};

template <bool TRACKS>
__global__ void __launch_bounds__(warps_per_block *warp_size, resident_blocks<TRACKS>)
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
    search<TRACKS>(round, binomials).serve(queue);
}

// The rounds of one call, with their memory.
class pivot_rounds
{
public:
    pivot_rounds(cuda_graph &graph, const leaf_layout &layout, result_sink sink)
        : graph_(graph), sink_(sink),
          cells_(graph.memory, leaf_cell_count(&layout), residence::prefer_device), state_(graph.memory, 1)
    {
        constexpr uint64_t most_node_bytes = uint64_t{1} << 30;
        bool tracks = tracks_vertices(&layout);
        kernel_ = tracks ? search_nodes<true> : search_nodes<false>;
        round_.layout = layout;
        // The compiler reads sets four words at a time, which must not reach into the next one.
        round_.set_words = 4 * divide_up(graph.facts.max_out_degree, 128);
        round_.cells = cells_.data();
        round_.state = state_.data();
        round_.graph = graph.view;
        round_.counters = sink.rows;
        shape_ = {warps_per_block * warp_size, warps_per_block, round_.shared_bytes()};
        // The stacks, and the tasks of this round and of the next.
        uint64_t block_bytes = 3 * sizeof(uint32_t) * warps_per_block * layout.depth * round_.node_words();
        uint64_t blocks = (tracks ? resident_blocks<true> : resident_blocks<false>)*uint64_t{
            graph.device.description.multiprocessors};
        nodes_ = scratch_for_blocks(graph.memory, shape_, min_u64(blocks, most_node_bytes / block_bytes + 1),
                                    block_bytes);
        round_.stacks = nodes_.data() + nodes_.size() / 3 * 2;
        uint64_t warps = uint64_t{shape_.most_blocks} * warps_per_block;
        if (layout.goal == CLIQUES_BY_VERTEX) {
            running_sums_ = zeroed_buffer<count128>(graph.memory, warps * VERTEX_KINDS * sink.rows.columns,
                                                    residence::prefer_device);
            round_.running_sums = running_sums_.data();
        } else if (layout.goal == CLIQUE_ROWS) {
            prepare_listing(warps);
        }
    }

    void run(work_unit work)
    {
        const leaf_layout &layout = round_.layout;
        round_state last{};
        for_each_matrix_range(
            graph_, work, layout.min_size - 1,
            layout.maximal ? matrix_form::with_lower_rows : matrix_form::symmetric,
            [&](const matrices_view &matrices, work_unit step) {
                concurrent_kernels kernels(graph_.memory, "counting cliques");
                round_.matrices = matrices;
                round_.tasks = nullptr;
                for (uint64_t count = matrices.end_root - matrices.first_root; count && !last.too_deep;
                     count = last.handed_over) {
                    bool first_is_taken = round_.tasks && round_.tasks == nodes_.data();
                    round_.next_tasks = first_is_taken ? nodes_.data() + nodes_.size() / 3 : nodes_.data();
                    last = run_round(kernels, count, work_step(step, round_.tasks ? 1 : 0, 1, 1));
                    round_.tasks = round_.next_tasks;
                }
            });
        if (sink_.counts) {
            cells_.give_to(sink_);
            sink_.counts[leaf_cell_count(&layout)] = last.too_deep;
        }
    }

private:
    void prepare_listing(uint64_t warps)
    {
        constexpr uint64_t most_words = 1 << 22;
        uint64_t fitting = std::clamp<uint64_t>(graph_.memory.largest_block(0.125) / 4, 1, most_words);
        round_.record_capacity = min_u64(fitting, sink_.embeddings_wanted);
        records_ = buffer<uint32_t>(
            graph_.memory, round_.record_capacity + warps * (LEAF_RECORD_HEADER + round_.layout.pivot_limit),
            residence::prefer_device);
        paused_levels_ = zeroed_buffer<uint32_t>(graph_.memory, warps);
        lasting_claims_ = buffer<task_counter>(graph_.memory, 1);
        delivery_ = allocate_on_host<uint32_t>(graph_.device.context, records_.size());
        round_.records = records_.data();
        round_.paused_levels = paused_levels_.data();
        round_.lasting_claims = lasting_claims_.data();
    }

    round_state run_round(concurrent_kernels &kernels, uint64_t task_count, work_unit work)
    {
        if (delivery_) {
            lasting_claims_.fill_bytes(0);
        }
        for (round_state state{};; state.record_words = 0) {
            state_.copy_from(&state, 1);
            kernels.launch(kernel_, shape_, task_count, round_);
            kernels.wait(work);
            state = state_.read(0);
            if (state.record_words) {
                records_.copy_to(delivery_.get(), state.record_words);
                throw_if_failed(sink_.take_embeddings(sink_.state, delivery_.get(), state.record_words));
            }
            if (!delivery_ || state.record_words < round_.record_capacity) {
                return state;
            }
        }
    }

    cuda_graph &graph_;
    result_sink sink_;
    void (*kernel_)(task_queue, pivot_round) = nullptr;
    launch_shape shape_{};
    pivot_round round_{};
    device_totals cells_;
    buffer<round_state> state_;
    buffer<uint32_t> nodes_, records_, paused_levels_;
    buffer<count128> running_sums_;
    buffer<task_counter> lasting_claims_;
    host_array<uint32_t> delivery_{nullptr, host_free};
};

} // namespace

} // namespace gmine

gmine_status cuda_count_cliques_by_pivoting(const gmine_graph *graph, const leaf_layout *plan, work_unit work,
                                            result_sink sink)
{
    return gmine::with_cuda_graph(graph,
                                  [&](cuda_graph &g) { gmine::pivot_rounds(g, *plan, sink).run(work); });
}
