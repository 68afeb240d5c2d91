// K-clique listing in each root's bit matrix.
//
// Idea: each chosen vertex's neighbours are renumbered into a smaller matrix of their own, until the tensor
// cores can count the rest: four more vertices in any matrix, and five or six in a narrow one.
//
// Work split: a warp has one part of one root: some of its first vertices, or some of the tensor cores' work.
//
// Limits: none on degree, since matrices too large for shared memory go to a scratch array.
#include "engine/clique/cliques.h"
#include "engine/clique/cuda/narrow_cliques.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/product_choice.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/totals.cuh"
#include "prims/cuda/bit_packing.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 4;
constexpr unsigned resident_blocks = 5;
constexpr uint32_t shared_matrix_words = sizeof(narrow_storage::extended) / 4;
constexpr unsigned most_levels = MAX_LISTING_SIZE - 4;

struct warp_storage {
    narrow_storage narrow;
    uint32_t members[warp_size];
    struct {
        bit_rows matrix;
        uint32_t next;
    } levels[most_levels];
};

// Each lane renumbers the row of one vertex, for up to 32 vertices.
__device__ void pack_rows(bit_rows source, const uint32_t *set, const bit_packer &first_packers,
                          uint32_t first_word, uint32_t bits_before, uint32_t member, uint32_t *row,
                          uint32_t row_words)
{
    uint32_t written = 0;
    for (; row && written < bits_before / 32; written++) {
        row[written] = 0;
    }
    uint64_t pending = 0;
    uint32_t pending_bits = bits_before % 32;
    bit_packer packers = first_packers;
    for (uint32_t x = first_word; x < source.row_words(); x++) {
        if (x >= warp_size && (x == first_word || x % warp_size == 0)) {
            uint32_t own = x / warp_size * warp_size + lane_id();
            packers = bit_packer::of(own < source.row_words() ? set[own] : 0);
        }
        bit_packer packer = packers.from_lane(x % warp_size);
        pending |= uint64_t{packer.pack(source.row(member)[x])} << pending_bits;
        pending_bits += __popc(packer.mask);
        if (pending_bits >= 32) {
            if (row) {
                row[written++] = static_cast<uint32_t>(pending);
            }
            pending >>= 32;
            pending_bits -= 32;
        }
    }
    if (row && written < row_words) {
        row[written] = static_cast<uint32_t>(pending);
    }
}

// Fills `target` with the rows and columns of the set's vertices.
__device__ void extract(bit_rows source, const uint32_t *set, bit_rows target, uint32_t *members)
{
    bit_packer packers = bit_packer::of(lane_id() < source.row_words() ? set[lane_id()] : 0);
    uint32_t first_word = 0;
    uint32_t bits_before = 0;
    for (uint32_t first = 0; first < target.size; first += warp_size) {
        while (bits_before + __popc(set[first_word]) <= first) {
            bits_before += __popc(set[first_word++]);
        }
        for (uint32_t x = first_word, number = bits_before;
             x < source.row_words() && number < first + warp_size; x++) {
            uint32_t own = number + __popc(set[x] & lanes_below()) - first;
            if (set[x] >> lane_id() & 1U && own < warp_size) {
                members[own] = 32 * x + lane_id();
            }
            number += __popc(set[x]);
        }
        __syncwarp();
        bool has_row = first + lane_id() < target.size;
        pack_rows(source, set, packers, first_word, bits_before, members[has_row ? lane_id() : 0],
                  has_row ? target.row(first + lane_id()) : nullptr, target.row_words());
        __syncwarp();
    }
}

__host__ __device__ bool is_last(uint32_t size, unsigned wanted)
{
    return wanted == 4 || (wanted <= 6 && size <= narrow_size);
}

template <class Product>
class lister
{
public:
    __device__ lister(const task_queue &queue, warp_storage &storage, uint32_t *scratch, uint64_t level_words,
                      count_total *total)
        : queue_(queue), storage_(storage), arena_(scratch), level_words_(level_words), total_(total)
    {
    }

    __device__ void count(bit_rows root, unsigned wanted, uint32_t part, uint32_t parts)
    {
        if (is_last(root.size, wanted)) {
            count_in_last(root, wanted, part, parts);
            return;
        }
        bit_rows matrix = root;
        uint32_t next = part;
        for (unsigned level = 0; level || next < matrix.size;) {
            if (next >= matrix.size || stopped()) {
                if (!level--) {
                    return;
                }
                matrix = storage_.levels[level].matrix;
                next = storage_.levels[level].next;
                __syncwarp();
                continue;
            }
            const uint32_t *set = matrix.row(next);
            next += level ? 1 : parts;
            unsigned left = wanted - level - 1;
            bit_rows inner{arena_ + level * level_words_, size_of(set, matrix.row_words())};
            if (inner.size < left) {
                continue;
            }
            bool last = is_last(inner.size, left);
            inner.words = last && bit_rows::words_for(inner.size) <= shared_matrix_words
                              ? &storage_.narrow.extended[0][0]
                              : inner.words;
            if (lane_id() == 0) {
                storage_.levels[level] = {matrix, next};
            }
            extract(matrix, set, inner, storage_.members);
            if (last) {
                count_in_last(inner, left, 0, 1);
            } else {
                matrix = inner;
                next = 0;
                level++;
            }
        }
    }

    __device__ void finish() const { warp_add_to(total_, cliques_.sum); }

private:
    __device__ static uint32_t size_of(const uint32_t *set, uint32_t words)
    {
        uint32_t ones = 0;
        for (uint32_t x = lane_id(); x < words; x += warp_size) {
            ones += __popc(set[x]);
        }
        return sum_of_lanes(ones);
    }

    // Looks now and then, and keeps saying yes once it has.
    __device__ bool stopped()
    {
        constexpr unsigned interval = 256;
        if (++polls_ >= interval) {
            polls_ = __any_sync(all_lanes, queue_.stopped()) ? interval : 0;
        }
        return polls_ == interval;
    }

    __device__ void count_in_last(bit_rows matrix, unsigned wanted, uint32_t part, uint32_t parts)
    {
        __syncwarp();
        cliques_.sum += wanted == 4
                            ? count_four_cliques<Product>(matrix, part, parts)
                            : count_narrow_cliques<Product>(&storage_.narrow, matrix, wanted, part, parts);
        cliques_.flush_if_large(total_);
        polls_ += wanted == 4 ? 0 : matrix.size;
        __syncwarp();
    }

    const task_queue &queue_;
    warp_storage &storage_;
    uint32_t *arena_;
    uint64_t level_words_;
    count_total *total_;
    partial_count cliques_;
    unsigned polls_ = 0;
};

struct scratch_view {
    uint32_t *words;
    uint64_t level_words;
    unsigned levels;
};

template <class Product>
__global__ void __launch_bounds__(warps_per_block *warp_size, resident_blocks)
    list_cliques(task_queue queue, const uint32_t *roots, uint32_t parts, matrices_view matrices,
                 unsigned size, scratch_view scratch, count_total *total)
{
    __shared__ warp_storage storage[warps_per_block];
    uint64_t warp = uint64_t{blockIdx.x} * warps_per_block + warp_id();
    lister<Product> search(queue, storage[warp_id()],
                           scratch.words + warp * scratch.levels * scratch.level_words, scratch.level_words,
                           total);
    queue.for_each<warp_size>([&](uint64_t task) {
        // The parts of a root are a power of two.
        bit_rows matrix = matrices.of(roots[task >> lowest_one(parts)]);
        if (matrix.size) {
            search.count(matrix, size - 1, task & (parts - 1), parts);
        }
    });
    search.finish();
}

const preloaded_kernels preloaded(list_cliques<product_of_bits>);

// One class of roots, with scratch space for as many warps as memory allows.
struct planned_class {
    root_list list{};
    uint32_t parts = 1;
    launch_shape shape{warps_per_block * warp_size, warps_per_block, 0};
    buffer<uint32_t> scratch;
    scratch_view view{};

    void plan(cuda_graph &graph, root_list roots, uint32_t most_neighbours, unsigned size)
    {
        constexpr uint64_t most_scratch_bytes = uint64_t{1} << 30;
        list = roots;
        bool is_one_step = is_last(most_neighbours, size - 1);
        if (most_neighbours <= (is_one_step ? 64 : 32)) {
            shape.largest_claim = 8;
        } else if (size == 5) {
            parts = 1U << bit_width(most_neighbours / 128); // A small matrix has few blocks.
        } else if (is_one_step) {
            parts = size == 7 ? 4 : 1; // Each part gathers all first edges again.
        } else {
            parts = 1U << bit_width(most_neighbours / 4);
        }
        if (is_one_step) {
            return;
        }
        view = {nullptr, bit_rows::words_for(most_neighbours), size - 5};
        uint64_t block_bytes = 4 * view.level_words * view.levels * warps_per_block;
        uint64_t blocks = min_u64(max_u64(1, most_scratch_bytes / max_u64(1, block_bytes)),
                                  resident_blocks * uint64_t{graph.device.description.multiprocessors});
        scratch = scratch_for_blocks(graph.memory, shape, list.count ? blocks : 0, block_bytes);
        view.words = scratch.data();
    }
};

void count_by_listing(cuda_graph &graph, unsigned size, work_unit work, result_sink sink)
{
    const size_limits limits{size - 1, {32, 64, narrow_size, 256, 512, 1024, 2048}};
    size_classes classes = classify_by_size(graph, root_choice::of(graph, work), limits);
    std::array<planned_class, most_size_classes> planned;
    for (unsigned index = 0; index < most_size_classes; index++) {
        uint32_t most =
            min_u32(graph.facts.max_out_degree, index == unbounded_class ? UINT32_MAX : limits.most[index]);
        planned[index].plan(graph, classes[index], most, size);
    }
    auto kernel =
        multiplies_integers(graph) ? list_cliques<product_of_integers> : list_cliques<product_of_bits>;
    device_totals total(graph.memory, 1);
    for_each_matrix_range(
        graph, work, size - 1, matrix_form::upper, [&](const matrices_view &matrices, work_unit step) {
            concurrent_kernels kernels(graph.memory, "counting cliques");
            for (auto one = planned.rbegin(); one != planned.rend(); ++one) {
                kernels.launch(kernel, one->shape, uint64_t{one->list.count} * one->parts, one->list.roots,
                               one->parts, matrices, size, one->view, total.data());
            }
            kernels.wait(step);
        });
    total.give_to(sink);
}

} // namespace

} // namespace gmine

gmine_status cuda_count_cliques_by_listing(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                           result_sink sink)
{
    return gmine::with_cuda_graph(graph,
                                  [&](cuda_graph &g) { gmine::count_by_listing(g, plan->size, work, sink); });
}
