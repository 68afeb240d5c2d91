// K-clique listing for each vertex; engine/clique/vertex_listing.h has the method.
//
// Work split: a warp has some of one root's first members. A set of up to 64 is renumbered into one word.
// Each lane then keeps the count of one or two members in a register, and the tensor cores count the last
// four vertices.
#include "engine/clique/cuda/lanes.cuh"

#include "engine/clique/vertex_listing.h"

#include "engine/clique/cuda/member_cliques.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/product_choice.cuh"
#include "engine/clique/cuda/root_matrices.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

using warp_group = thread_group<warp_size>;

constexpr unsigned widest_word = 64;
constexpr unsigned sets_between_looks = 256;

struct narrow_storage {
    uint64_t rows[widest_word];
    uint32_t members[widest_word];
};

struct warp_state {
    narrow_storage &storage;
    task_queue queue;
    unsigned sets = 0;
    bool stopped = false;

    __device__ bool is_stopped()
    {
        return stopped =
                   stopped || (++sets % sets_between_looks == 0 && __any_sync(all_lanes, queue.stopped()));
    }
};

__device__ inline unsigned ones_in(uint32_t word)
{
    return __popc(word);
}

__device__ inline unsigned ones_in(uint64_t word)
{
    return __popcll(word);
}

// The cliques of a set whose members fit one Word.
template <class Word, class Product>
class narrow_set
{
    static constexpr unsigned own_members = 8 * sizeof(Word) / warp_size;

public:
    __device__ narrow_set(const root_view &view, const set_word *set, uint32_t size, warp_state &warp)
        : warp_(warp), rows_(reinterpret_cast<Word *>(warp.storage.rows)), size_(size)
    {
        uint32_t *members = warp.storage.members;
        __syncwarp();
        for (uint32_t x = 0, before = 0; before < size; before += __popc(set[x++])) {
            if (own_bits(set[x])) {
                members[before + __popc(set[x] & lanes_below())] = warp_size * x + lane_id();
            }
        }
        __syncwarp();
#pragma unroll
        for (unsigned i = 0; i < own_members; i++) {
            Word gathered = 0;
            const set_word *row = row_of_member(&view, members[own_number(i) < size ? own_number(i) : 0]);
            for (uint32_t other = 0; other < size; other++) {
                gathered |= Word{row[members[other] / 32] >> members[other] % 32 & 1U} << other;
            }
            rows_[own_number(i)] = own_rows_[i] = gathered;
        }
        __syncwarp();
    }

    __device__ uint64_t credit(const root_view &view, unsigned wanted, uint32_t column)
    {
        Word all = size_ < 8 * sizeof(Word) ? (Word{1} << size_) - 1 : ~Word{0};
        uint64_t cliques = count(all, wanted);
#pragma unroll
        for (unsigned i = 0; i < own_members; i++) {
            if (own_counts_[i]) {
                credit_member(&view, warp_.storage.members[own_number(i)], column, own_counts_[i]);
            }
        }
        return cliques;
    }

private:
    __device__ static unsigned own_number(unsigned index)
    {
        return warp_size * index + lane_id();
    }

    __device__ uint32_t count_triangles(Word set)
    {
        uint32_t corners = 0;
#pragma unroll
        for (unsigned i = 0; i < own_members; i++) {
            Word around = set >> own_number(i) & 1U ? set & own_rows_[i] : 0;
            uint32_t found = 0;
#pragma unroll
            for (unsigned half = 0; half < own_members; half++) {
                // Each edge among the neighbours is seen from its higher end.
                Word lower = half ? around & UINT32_MAX : 0;
                for (uint32_t left = around >> warp_size * half; left;) {
                    unsigned bit = warp_size - 1 - __clz(static_cast<int>(left));
                    left ^= 1U << bit;
                    Word row = rows_[warp_size * half + bit];
                    found += __popc(left & static_cast<uint32_t>(row >> warp_size * half)) +
                             (half ? __popc(static_cast<uint32_t>(lower & row)) : 0);
                }
            }
            own_counts_[i] += found;
            corners += found;
        }
        return sum_of_lanes(corners) / 3;
    }

    __device__ uint32_t count_four_cliques(Word set)
    {
        uint32_t corners = 0;
#pragma unroll 1
        for (unsigned word = 0; word < own_members; word++) {
            uint32_t found = member_cliques<Word, Product>(rows_, set).count_at(word);
#pragma unroll
            for (unsigned i = 0; i < own_members; i++) {
                own_counts_[i] += i == word ? found : 0;
            }
            corners += found;
        }
        return sum_of_lanes(corners) / 4;
    }

    __device__ uint64_t count(Word set, unsigned wanted)
    {
        if (wanted <= 4) {
            return wanted == 3 ? count_triangles(set) : count_four_cliques(set);
        }
        Word sets[MAX_LISTING_SIZE];
        uint64_t founds[MAX_LISTING_SIZE];
        uint64_t found = 0;
        for (unsigned left = wanted;;) {
            uint64_t cliques = 0;
            if (ones_in(set) < left || warp_.is_stopped()) {
                if (left++ == wanted) {
                    return found;
                }
                cliques = found;
                set = sets[left];
                found = founds[left];
            } else if (Word joined = set & rows_[lowest_one(set)]; left > 5) {
                sets[left] = set;
                founds[left--] = found;
                set = joined;
                found = 0;
                continue;
            } else {
                cliques = ones_in(joined) < 4 ? 0 : count_four_cliques(joined);
            }
#pragma unroll
            for (unsigned i = 0; i < own_members; i++) {
                own_counts_[i] += (set & (0 - set)) >> own_number(i) == 1 ? cliques : 0;
            }
            found += cliques;
            set &= set - 1;
        }
    }

    warp_state &warp_;
    Word *rows_;
    uint32_t size_;
    Word own_rows_[own_members] = {};
    uint64_t own_counts_[own_members] = {};
};

template <class Product>
__device__ __forceinline__ bool count_if_narrow(const root_view *view, void *state, const set_word *set,
                                                unsigned wanted, uint32_t column, uint64_t *cliques)
{
    auto &warp = *static_cast<warp_state *>(state);
    uint32_t size = members_shared(view, set, set);
    if (warp.is_stopped()) {
        return true;
    }
    if (wanted == 2 || size > widest_word) {
        return false;
    }
    *cliques = size <= warp_size
                   ? narrow_set<uint32_t, Product>(*view, set, size, warp).credit(*view, wanted, column)
                   : narrow_set<uint64_t, Product>(*view, set, size, warp).credit(*view, wanted, column);
    return true;
}

struct listing_call {
    csr_view graph;
    matrices_view matrices;
    clique_plan plan;
    row_counters counters;
    unsigned shared_bytes; // For a warp's sets.
};

// A root in one part is one set. Otherwise the parts take its first members in turn.
template <class Product>
__global__ void __launch_bounds__(warp_group::block_threads, 5)
    credit_roots(task_queue queue, const uint32_t *roots, uint32_t parts,
                 const __grid_constant__ listing_call call)
{
    __shared__ narrow_storage storage[warp_group::per_block];
    warp_state warp{storage[warp_id()], queue};
    set_word *sets = warp_group::shared_words(call.shared_bytes);
    queue.for_each<warp_size>([&](uint64_t task) {
        root_view view = call.matrices.view_of(call.graph, roots[task / parts], call.counters);
        bool is_whole = parts == 1;
        uint64_t found = 0;
        for (uint32_t first = task % parts; first < (is_whole ? min_u32(view.size, 1) : view.size);
             first += parts) {
            __syncwarp();
            for (uint32_t x = lane_id(); x < view.words; x += warp_size) {
                uint32_t passed = first + 1 - min_u32(first + 1, warp_size * x);
                sets[x] = is_whole ? low_bits(view.size - warp_size * x)
                                   : row_of_member(&view, first)[x] & ~low_bits(passed);
            }
            __syncwarp();
            uint64_t cliques = credit_cliques(&view, sets, call.plan.size - (is_whole ? 1 : 2),
                                              call.plan.column, count_if_narrow<Product>, &warp);
            credit_member(&view, first, call.plan.column, is_whole || lane_id() ? 0 : cliques);
            found += cliques;
        }
        if (found && lane_id() == 0) {
            credit_member(&view, view.size, call.plan.column, found);
        }
    });
}

const preloaded_kernels preloaded(credit_roots<product_of_bits>);

void credit_by_listing(cuda_graph &graph, const clique_plan &plan, work_unit work, row_counters counters)
{
    const size_limits limits{plan.size - 1, {32, 64, 128, 256, 512, 1024, 2048}};
    size_classes classes = classify_by_size(graph, root_choice::of(graph, work), limits);
    auto credit =
        multiplies_integers(graph) ? credit_roots<product_of_integers> : credit_roots<product_of_bits>;
    for_each_matrix_range(
        graph, work, plan.size - 1, matrix_form::symmetric,
        [&](const matrices_view &matrices, work_unit step) {
            concurrent_kernels kernels(graph.memory, "counting cliques");
            for (unsigned index = most_size_classes; index--;) {
                uint32_t most = min_u32(graph.facts.max_out_degree,
                                        index == unbounded_class ? UINT32_MAX : limits.most[index]);
                uint32_t parts =
                    plan.size == 3 || !index ? 1 : max_u32(2, plan.size > 5 ? most / 4 : most / 16);
                unsigned bytes = round_up(plan.size * divide_up(most, 32) * sizeof(set_word), 16);
                kernels.launch(credit, shape_of<warp_size>(bytes, index ? 1 : 8),
                               uint64_t{classes[index].count} * parts, classes[index].roots, parts,
                               listing_call{graph.view, matrices, plan, counters, bytes});
            }
            kernels.wait(step);
        });
}

} // namespace
} // namespace gmine

gmine_status cuda_credit_cliques_by_listing(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                            result_sink sink)
{
    return gmine::with_cuda_graph(
        graph, [&](cuda_graph &g) { gmine::credit_by_listing(g, *plan, work, sink.rows); });
}
