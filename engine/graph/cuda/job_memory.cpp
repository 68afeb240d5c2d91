#include "engine/backend/copy_operators.h"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{
namespace
{

gmine_status copy_lists(gmine_graph *graph, const csr_view *target)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        if (target->offsets) {
            g.arrays.offsets.copy_to(target->offsets, uint64_t{g.facts.vertex_count} + 1);
        }
        if (target->neighbours) {
            g.arrays.neighbours.copy_to(target->neighbours, 2 * g.facts.edge_count);
        }
        if (target->out_neighbours) {
            g.arrays.out_offsets.copy_to(target->out_offsets, uint64_t{g.facts.vertex_count} + 1);
            g.arrays.out_neighbours.copy_to(target->out_neighbours, g.facts.edge_count);
        }
        if (target->directions) {
            g.arrays.directions.copy_to(target->directions, 2 * g.facts.edge_count);
        }
    });
}

} // namespace
} // namespace gmine

extern "C" const copy_operators cuda_copies{gmine::copy_lists};
