// The edges among the highest ranks, as a triangular bit matrix in device memory.
//
// Most triangles have two corners there, and those vertices have the longest upper lists. Testing the pairs
// of a neighbourhood against the matrix reads far less than streaming the lists would.
#pragma once

#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

struct hub_bitmap {
    uint32_t first_vertex; // The core runs from here to the last vertex.
    uint32_t row_words;
    uint32_t *bits;
    // For each word that is not zero, the number of its first edge, less `first_edge`. May be null.
    uint32_t *word_edges;
    uint64_t first_edge;

    // Add (w - first_vertex) / 32 to get the word of the edge to a higher vertex w.
    __host__ __device__ uint32_t row_origin(uint32_t vertex) const
    {
        uint32_t row = vertex - first_vertex;
        uint32_t skipped = row / 32;
        return 16 * skipped * (2 * row_words - skipped + 1) + row % 32 * (row_words - skipped) - skipped;
    }
};

class device_hub_bitmap
{
public:
    // Takes about as much memory as the edges do, but at most `part` of what is left. It may be empty.
    device_hub_bitmap(cuda_graph &graph, bool numbers_edges, double part);

    const hub_bitmap &view() const { return view_; }

private:
    buffer<uint32_t> words_;
    hub_bitmap view_{};
};

} // namespace gmine
