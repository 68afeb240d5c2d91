// The sizes of neighbourhood that get a kernel of their own, and the launches over them.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/graph/stream/vertex_range.h"
#include "engine/runtime/cuda/size_classes.cuh"
#include "engine/runtime/cuda/tasks.cuh"

namespace gmine
{

template <unsigned INDEX, unsigned THREADS, unsigned CAPACITY>
struct size_class {
    static constexpr unsigned index = INDEX;
    static constexpr unsigned threads = THREADS;
    static constexpr unsigned capacity = CAPACITY; // 0 for the class that takes all the rest.
    static constexpr unsigned block_threads = thread_group<THREADS>::block_threads;

    // For __launch_bounds__: fewer threads on a multiprocessor leave more registers for each.
    static constexpr unsigned blocks_for(unsigned resident_threads)
    {
        return blocks_that_fit(block_threads, resident_threads / block_threads);
    }
};

// Largest first, so that the small ones fill the gaps at the end.
template <class Visit>
void for_each_size_class(Visit visit)
{
    visit(size_class<7, 768, 0>{});
    visit(size_class<6, 1024, 2048>{});
    visit(size_class<5, 768, 1024>{});
    visit(size_class<4, 384, 512>{});
    visit(size_class<3, 256, 256>{});
    visit(size_class<2, 128, 128>{});
    visit(size_class<1, 32, 64>{});
}

constexpr unsigned packed_class = 0; // Its roots share warps; see packed_roots.cuh.
using packed_size_class = size_class<packed_class, warp_size, warp_size>;
constexpr unsigned unbounded_class = most_size_classes - 1;

// The most out-neighbours that each class takes. A card with little shared memory lowers these.
struct size_limits {
    uint32_t least;
    uint32_t most[unbounded_class];
};

// The roots of a range that are in a partition, and that have a middle corner among the probed vertices.
struct root_choice {
    vertex_range range;
    partition roots;
    uint32_t first_probed = 0, end_probed = UINT32_MAX;

    static root_choice of(const cuda_graph &graph, work_unit work)
    {
        return {roots_of(work, &graph.view), work.roots};
    }

    static root_choice of_join(const vertex_range &range, const vertex_range &probed, partition roots)
    {
        return {range, roots, static_cast<uint32_t>(probed.first[BY_VERTEX]),
                static_cast<uint32_t>(probed.end[BY_VERTEX])};
    }
};

size_classes classify_by_size(cuda_graph &graph, const root_choice &choice, const size_limits &limits);

// Where the thread groups of a launch keep what they need for one root.
struct group_memory {
    uint64_t bytes;   // For each thread group; a multiple of 16.
    uint32_t *global; // Only for the unbounded class.

    template <class Class>
    __device__ uint32_t *words() const
    {
        return Class::capacity ? thread_group<Class::threads>::shared_words(bytes)
                               : global + blockIdx.x * (bytes / 4);
    }
};

// Runs one kernel over all roots of at least `least_size` out-neighbours. Kernel::of<Class> is the kernel,
// which takes (queue, roots, group_memory, arguments...), and Kernel::bytes(size) is what a thread group
// needs for a root. Kernel::of_packs takes (queue, root_list, arguments...).
template <class Kernel>
class neighbourhood_launch
{
public:
    neighbourhood_launch(cuda_graph &graph, const root_choice &roots, uint32_t least_size)
        : graph_(graph), limits_(fit_limits(graph, least_size)),
          classes_(classify_by_size(graph, roots, limits_))
    {
        uint64_t blocks =
            min_u64(classes_[unbounded_class].count, 2 * uint64_t{graph.device.description.multiprocessors});
        spilled_ =
            scratch_for_blocks(graph.memory, spilled_shape_, blocks, bytes_for(graph.facts.max_out_degree));
    }

    template <class... Arguments>
    void start(concurrent_kernels &kernels, const Arguments &...arguments) const
    {
        for_each_size_class([&](auto size) {
            using Class = decltype(size);
            uint64_t bytes = bytes_for(most_neighbours(Class::index));
            launch_shape shape = shape_of<Class::threads>(Class::capacity ? bytes : 0);
            shape.most_blocks = Class::capacity ? shape.most_blocks : spilled_shape_.most_blocks;
            root_list list = classes_[Class::index];
            kernels.launch(Kernel::template of<Class>(), shape, list.count, list.roots,
                           group_memory{bytes, spilled_.data()}, arguments...);
        });
        root_list smallest = classes_[packed_class];
        kernels.launch(Kernel::of_packs(), shape_of<warp_size>(0), divide_up(smallest.count, warp_size),
                       smallest, arguments...);
    }

private:
    static uint64_t bytes_for(uint32_t size) { return round_up(Kernel::bytes(size), 16); }

    uint32_t most_neighbours(unsigned index) const
    {
        return min_u32(graph_.facts.max_out_degree,
                       index == unbounded_class ? UINT32_MAX : limits_.most[index]);
    }

    static size_limits fit_limits(const cuda_graph &graph, uint32_t least_size)
    {
        size_limits limits{least_size, {warp_size}};
        for_each_size_class([&](auto size) {
            using Class = decltype(size);
            if constexpr (Class::capacity != 0) {
                uint32_t &most = limits.most[Class::index] = Class::capacity;
                // Asking about a kernel loads it, which is wasted on a class with no roots.
                if (graph.facts.max_out_degree <= Class::capacity / 2) {
                    most = 0;
                    return;
                }
                unsigned available = shared_bytes_per_group(
                    graph.device, reinterpret_cast<const void *>(Kernel::template of<Class>()),
                    shape_of<Class::threads>(0), 0);
                while (most && bytes_for(most) > available) {
                    most -= 32;
                }
            }
        });
        return limits;
    }

    cuda_graph &graph_;
    size_limits limits_;
    size_classes classes_;
    launch_shape spilled_shape_{};
    buffer<uint32_t> spilled_;
};

} // namespace gmine
